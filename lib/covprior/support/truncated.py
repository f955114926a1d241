"""Any continuous distribution, cut off at bounds."""

import math
from typing import Any

import numpy as np
from scipy import stats

from .arguments import Array, Distribution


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
