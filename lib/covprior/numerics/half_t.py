"""The half-t distribution, which SciPy lacks."""

import math
from typing import Any

import numpy as np
from scipy import special, stats

from ..support.arguments import Array
from .gamma import log_gamma_ratio


class _HalfT(stats.rv_continuous):  # type: ignore[misc]
    """The standard half-t, with every method in closed form."""

    def _logpdf(self, x: Array, df: Array) -> Array:
        return math.log(2) + stats.t.logpdf(x, df)

    def _pdf(self, x: Array, df: Array) -> Array:
        return np.exp(self._logpdf(x, df))

    def _cdf(self, x: Array, df: Array) -> Array:
        near = np.minimum(x, 1) ** 2
        small = special.betainc(0.5, df / 2, near / (df + near))
        return np.where(x < 1, small, 1 - self._sf(x, df))

    def _sf(self, x: Array, df: Array) -> Array:
        return 2 * special.stdtr(df, -x)

    def _ppf(self, p: Array, df: Array) -> Array:
        share = special.betaincinv(0.5, df / 2, np.minimum(p, 0.01))
        return np.where(p < 0.01, np.sqrt(df * share / (1 - share)), self._isf(1 - p, df))

    def _isf(self, p: Array, df: Array) -> Array:
        return np.abs(special.stdtrit(df, p / 2))

    def _rvs(self, df: Array, size: Any = None, random_state: Any = None) -> Array:
        return np.abs(random_state.standard_t(df, size))

    def _munp(self, k: int, df: Array) -> Array:
        ratio = log_gamma_ratio(np.where(df > k, df - k, 1) / 2, k / 2)
        log_moment = k / 2 * np.log(df) + special.gammaln((k + 1) / 2) - ratio
        return np.where(df > k, np.exp(log_moment) / math.sqrt(math.pi), np.inf)

    def _stats(self, df: Array) -> tuple[Array, Array, None, None]:
        mean = self._munp(1, df)
        return mean, self._munp(2, df) - np.where(df > 1, mean, 0) ** 2, None, None


half_t_law = _HalfT(a=0.0, name="half_t")
