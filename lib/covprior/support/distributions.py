"""What the library needs to know about any frozen SciPy distribution."""

import math

import numpy as np
from scipy import special, stats

from .arguments import TINY, Array, Distribution
from .truncated import uncut

_ANYWHERE = {
    "norm": "normal({loc}, {scale})",
    "t": "Student t({df}, {loc}, {scale})",
    "cauchy": "Cauchy({loc}, {scale})",
    "uniform": "uniform({low}, {high})",
    "beta": "beta({a}, {b}) on {low} to {high}",
}
_FROM_ZERO = {
    "halfnorm": "half-normal({scale})",
    "half_t": "half-t({df}, {scale})",
    "halfcauchy": "half-Cauchy({scale})",
    "expon": "exponential(mean={scale})",
    "lognorm": "lognormal(median={scale}, log-SD={s})",
    "gamma": "gamma(shape={a}, scale={scale})",
    "invgamma": "inverse gamma(shape={a}, scale={scale})",
}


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


def describe(dist: Distribution, digits: int = 4) -> str:
    """Name a distribution in words, for example ``half-t(3, 2.5)``."""
    family, given = dist.dist.name, parameters(dist)
    text = {name: f"{value:.{digits}g}" for name, value in given.items()}
    low, high = (f"{end:.{digits}g}" for end in dist.support())
    if hasattr(dist.dist, "xk"):
        points = zip(dist.dist.xk + given["loc"], dist.dist.pk, strict=True)
        return " or ".join(f"{value:g} (probability {p:.3g})" for value, p in points)
    if uncut(dist) is not dist:
        ends = [end for end in (low, high) if "inf" not in end]
        return f"{describe(uncut(dist), digits)} cut off at {' and '.join(ends)}"
    if family in _ANYWHERE:
        return _ANYWHERE[family].format(low=low, high=high, **text)
    if given["loc"] == 0 and family in _FROM_ZERO:
        return _FROM_ZERO[family].format(**text)
    if given["loc"] == 0:
        del text["loc"]
    return f"{family}({', '.join(f'{name}={value}' for name, value in text.items())})"


def tail_index(dist: Distribution) -> float:
    """Return the order from which the moments of a scale prior are infinite.

    A density that falls like x ** -(index + 1) has finite moments only below that
    index. We read the slope far out in the tail, because SciPy's own `moment`
    returns finite numbers for some integrals that diverge. A slope that keeps getting
    steeper, as a lognormal's does, beats every power in the end.
    """
    if np.isfinite(dist.support()[1]):
        return math.inf
    with np.errstate(all="ignore"):
        x = dist.median() * np.array([1e15, 10**22.5, 1e30])
        logs = dist.logpmf(np.round(x)) if is_discrete(dist) else dist.logpdf(x)
        near, far = -np.diff(logs) / math.log(10**7.5) - 1
    if not np.isfinite(far) or far > 1.05 * near:
        return math.inf
    return round(float(far), 9)


def moment(dist: Distribution, k: int) -> float:
    """Return the k-th moment of a scale prior; inf where it diverges."""
    if k >= tail_index(dist):
        return math.inf
    with np.errstate(over="ignore", invalid="ignore"):
        value = float(dist.moment(k))
    if not math.isfinite(value):
        raise ValueError(
            f"The moment of order {k} of {describe(dist)} is finite, but too large for a float. "
            "Use its quantiles instead."
        )
    return value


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
