"""What the library needs to know about any frozen SciPy distribution, and how to cut one off."""

import math
import re
from typing import Any

import numpy as np
from scipy import special, stats

from .arguments import HUGE, TINY, Array, Distribution
from .catalogue import CATALOGUE
from .table import as_given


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


def known_value(prior: Any) -> float | None:
    """Return the value of a parameter that is fixed, as a number or as a one-point prior."""
    if isinstance(prior, float):
        return prior
    if is_frozen(prior) and prior.support()[0] == prior.support()[1]:
        return float(prior.support()[0])
    return None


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
    text = {name: as_given(value, digits) for name, value in given.items()}
    text["loc"] = as_given(given["loc"], digits, unit=given.get("scale", 1))
    low, high = (as_given(end, digits) for end in dist.support())
    if hasattr(dist.dist, "xk"):
        points = zip(dist.dist.xk + given["loc"], dist.dist.pk, strict=True)
        return " or ".join(f"{value:g} (probability {p:.3g})" for value, p in points)
    if uncut(dist) is not dist:
        ends = [end for end in (low, high) if "inf" not in end]
        return f"{describe(uncut(dist), digits)} cut off at {' and '.join(ends)}"
    if row := CATALOGUE.get(family):
        words = row.words.format(top=high, **text)
        rate = as_given(1 / given["scale"], digits)
        if "rate" in row.arguments and len(rate) + 2 < len(text["scale"]):  # The rate was typed.
            words = re.sub(r"\w+=[^=]*$", f"rate={rate})", words)
        if row.from_scipy(given) is not None:
            return words
        if "inf" not in high:
            return f"{words} on {low} to {high}"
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


def draw(dist: Distribution, n: int, rng: np.random.Generator) -> Array:
    """Draw n finite values. Half of those of inv_gamma(0.001, 0.001) are beyond any float."""
    with np.errstate(divide="ignore", over="ignore"):
        return np.clip(dist.rvs(n, random_state=rng), -HUGE, HUGE)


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


class _Truncated(stats.rv_continuous):  # type: ignore[misc]
    """The law of `parent`, given that it lies between a and b."""

    def __init__(self, parent: Distribution, **options: Any) -> None:
        super().__init__(**options)
        self.parent = parent
        # Far out on the right the distribution function rounds to 1, so count from that side.
        if self.a > parent.median():
            self._level, self._value = parent.sf, parent.isf
        else:
            self._level, self._value = parent.cdf, parent.ppf
        self._start = self._level(self.a)
        self.span = self._level(self.b) - self._start

    def _updated_ctor_param(self) -> dict[str, Any]:
        """SciPy freezes a distribution by building it again from these."""
        return super()._updated_ctor_param() | {"parent": self.parent}

    def _logpdf(self, x: Array) -> Array:
        return self.parent.logpdf(x) - math.log(abs(self.span))

    def _pdf(self, x: Array) -> Array:
        return np.exp(self._logpdf(x))

    def _cdf(self, x: Array) -> Array:
        return (self._level(x) - self._start) / self.span

    def _ppf(self, p: Array) -> Array:
        return np.clip(self._value(self._start + p * self.span), self.a, self.b)


def truncated(dist: Distribution, low: float, high: float) -> Distribution:
    """Return `dist` cut off at the bounds, or `dist` itself if they cut nothing off."""
    first, last = map(float, dist.support())
    if low <= first and last <= high:
        return dist
    law = _Truncated(dist, a=max(low, first), b=min(high, last), name="truncated")
    if law.a >= law.b or law.span == 0:
        raise ValueError(f"It gives no probability to values from {low:g} to {high:g}.")
    return law()


def uncut(dist: Distribution) -> Distribution:
    """Return the distribution that this one was cut from, or this one if it is whole."""
    if isinstance(dist.dist, _Truncated):
        return dist.dist.parent
    if dist.dist.name == "truncnorm":
        given = dict(zip(("a", "b", "loc", "scale"), dist.args, strict=False)) | dist.kwds
        return stats.norm(given.get("loc", 0.0), given.get("scale", 1.0))
    return dist
