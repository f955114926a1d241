"""What the library needs to know about any frozen SciPy distribution."""

import math

import numpy as np
from scipy import special, stats

from .arguments import TINY, Array, Distribution

_OUR_NAMES = {"halfnorm": "half-normal", "half_t": "half-t", "halfcauchy": "half-Cauchy"}


def is_frozen(value: object) -> bool:
    """Return whether this is a SciPy distribution with its parameters filled in."""
    return isinstance(getattr(value, "dist", None), stats.rv_continuous | stats.rv_discrete)


def is_discrete(dist: Distribution) -> bool:
    """Return whether the distribution puts its mass on separate points."""
    return isinstance(dist.dist, stats.rv_discrete)


def require_frozen(dist: Distribution, name: str, example: str) -> Distribution:
    """Return one frozen distribution with valid parameters, or raise."""
    if isinstance(dist, stats.rv_discrete) and hasattr(dist, "xk"):
        dist = dist()  # rv_discrete(values=...) has no parameters left to fill in.
    if not is_frozen(dist):
        raise TypeError(
            f"{name} must be a frozen SciPy distribution such as {example}, not {dist!r}."
        )
    low, _ = dist.support()
    if np.ndim(low) or np.isnan(low):
        raise ValueError(
            f"{name} has the parameters {parameters(dist)}; each must be one valid number."
        )
    return dist


def require_scale(dist: Distribution, name: str) -> Distribution:
    """Return a frozen distribution on the positive numbers, or raise."""
    dist = require_frozen(dist, name, "half_normal(0.5)")
    if dist.support()[0] < 0 or dist.cdf(0) > 0:
        raise ValueError(
            f"{name} is {describe(dist)}, which allows values of 0 or less. A scale "
            "is positive: use a prior such as half_normal(0.5)."
        )
    return dist


def parameters(dist: Distribution) -> dict[str, float]:
    """Return the shapes, loc and scale by name, however they were passed."""
    shapes = dist.dist.shapes.split(", ") if dist.dist.shapes else []
    rest = {"loc": 0.0} if is_discrete(dist) else {"loc": 0.0, "scale": 1.0}
    if hasattr(dist.dist, "xk"):
        shapes = []
    names = [*shapes, *rest]
    given = rest | dict(zip(names, dist.args, strict=False)) | dist.kwds
    return {name: given[name] for name in names}


def describe(dist: Distribution) -> str:
    """Name a distribution in words, for example ``half-t(3, 2.5)``."""
    family, given = dist.dist.name, parameters(dist)
    if hasattr(dist.dist, "xk"):
        points = zip(dist.dist.xk + given["loc"], dist.dist.pk, strict=True)
        return " or ".join(f"{value:g} (probability {p:.3g})" for value, p in points)
    if given["loc"] == 0:
        del given["loc"]
        if family in _OUR_NAMES:
            return f"{_OUR_NAMES[family]}({', '.join(f'{v:.4g}' for v in given.values())})"
        if family == "expon":
            return f"exponential(mean={given['scale']:.4g})"
    return f"{family}({', '.join(f'{k}={v:.4g}' for k, v in given.items())})"


def tail_index(dist: Distribution) -> float:
    """Return the order from which the moments of a scale prior are infinite.

    A density that falls like x ** -(index + 1) has finite moments only below that
    index. We read the slope far out in the tail, because SciPy's own `moment`
    returns finite numbers for some integrals that diverge.
    """
    if np.isfinite(dist.support()[1]):
        return math.inf
    with np.errstate(all="ignore"):
        x = dist.median() * np.array([1e15, 1e30])
        near, far = dist.logpmf(np.round(x)) if is_discrete(dist) else dist.logpdf(x)
        index = (near - far) / math.log(1e15) - 1
    return round(float(index), 9) if np.isfinite(index) else math.inf


def moment(dist: Distribution, k: int) -> float:
    """Return the k-th moment of a scale prior; inf where it diverges."""
    return float(dist.moment(k)) if k < tail_index(dist) else math.inf


def from_normal(dist: Distribution, z: Array) -> Array:
    """Map standard normal values to the same quantiles of `dist`, in both tails."""
    tail = np.maximum(special.ndtr(-np.abs(z)), TINY)
    result = np.empty_like(z)
    if is_discrete(dist):
        return dist.ppf(np.where(z > 0, 1 - np.maximum(tail, 1e-15), tail)).astype(float)
    result[z <= 0] = dist.ppf(tail[z <= 0])
    result[z > 0] = dist.isf(tail[z > 0])
    return result


def to_normal(dist: Distribution, x: Array) -> Array:
    """Undo `from_normal`, for a continuous distribution."""
    below, above = np.maximum(dist.cdf(x), TINY), np.maximum(dist.sf(x), TINY)
    return np.where(below < above, special.ndtri(below), -special.ndtri(above))
