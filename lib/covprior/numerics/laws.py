"""The half-t, which SciPy lacks, and the laws of LKJ's determinant and of one correlation."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special, stats

from ..support.arguments import Array


def log_gamma_ratio(z: ArrayLike, h: ArrayLike) -> NDArray[Any]:
    """Return log Gamma(z + h) - log Gamma(z), for real or complex z and h >= 0.

    At z = 1e12 each term is near 3e13, so subtracting them leaves two good decimals.
    For large z we subtract their Stirling series on paper instead.
    """
    z, h = np.broadcast_arrays(np.asarray(z) + 0.0, h)
    large = np.abs(z) > 40
    w = np.where(large, z, 40)
    stirling = (w - 0.5) * special.log1p(h / w) + h * np.log(w + h) - h
    stirling += _stirling_tail(w + h) - _stirling_tail(w)
    w = np.where(large, 1, z)
    return np.where(large, stirling, special.loggamma(w + h) - special.loggamma(w))


def _stirling_tail(z: NDArray[Any]) -> NDArray[Any]:
    u = (1 / z) ** 2
    return (1 / 12 - u * (1 / 360 - u * (1 / 1260 - u / 1680))) / z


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


def beta_product_cdf(x: Array, a: Array, b: Array) -> Array:
    """Return P(product < x) for independent Beta(a[k], b[k]) factors and 0 < x < 1.

    The moments M(s) = E(product ** s) are ratios of gamma functions, and the
    probability is a contour integral of M(s) x ** -s / s (Mellin inversion). The
    contour starts where that integrand is smallest on the real axis, which keeps far
    tails accurate, and leaves along a ray on which it decays quickly.
    """

    def log_integrand(s: Array) -> Array:
        terms = log_gamma_ratio(a, b) - log_gamma_ratio(a + s[:, None], b)
        return terms.sum(axis=1) - np.log(s + 0j)

    # The poles are at 0 and from -min(a) leftwards. A start between them gives minus
    # the probability; a start right of 0 gives its complement.
    pole, grid = a.min(), np.arange(-30, 30, 0.02)
    starts = np.concatenate([-pole * special.expit(grid), pole * np.exp(2 * grid + 10)])
    heights = log_integrand(starts).real
    y = -np.log(x)
    best = np.array([np.argmin(heights + starts * value) for value in y])

    step, ray = 0.07, np.exp(5j * np.pi / 8)
    result = np.empty_like(x)
    for index in np.unique(best):
        start, here = starts[index], best == index
        offset = min(abs(start), start + pole) * np.exp(np.arange(-36, 10, step)) * ray
        s = start + offset
        values = np.exp(log_integrand(s) + y[here, None] * s)
        integral = (values * offset).sum(axis=1).imag * step / np.pi
        result[here] = 1 - integral if start > 0 else -integral
    return np.clip(result, 0, 1)


class _Correlation(stats.rv_continuous):  # type: ignore[misc]
    """The density proportional to (1 - rho^2) ** (a - 1) on (-1, 1).

    (rho + 1) / 2 is Beta(a, a). SciPy's beta loses digits when a is huge, so we use two
    equivalent forms: rho^2 is Beta(1/2, a), and rho sqrt(2a / (1 - rho^2)) is Student t
    with 2a degrees of freedom.
    """

    def _logpdf(self, rho: Array, a: Array) -> Array:
        kernel = np.where(
            np.abs(rho) < 0.5,
            special.xlog1py(a - 1, -(rho**2)),
            special.xlogy(a - 1, (1 - rho) * (1 + rho)),
        )
        return kernel + log_gamma_ratio(a, 0.5) - math.log(math.pi) / 2

    def _pdf(self, rho: Array, a: Array) -> Array:
        return np.exp(self._logpdf(rho, a))

    def _cdf(self, rho: Array, a: Array) -> Array:
        return special.stdtr(2 * a, rho * np.sqrt(2 * a / ((1 - rho) * (1 + rho))))

    def _sf(self, rho: Array, a: Array) -> Array:
        return self._cdf(-rho, a)

    def _ppf(self, p: Array, a: Array) -> Array:
        square = special.betainccinv(0.5, a, 2 * np.minimum(p, 1 - p))
        return np.sign(p - 0.5) * np.sqrt(square)

    def _isf(self, p: Array, a: Array) -> Array:
        return -self._ppf(p, a)

    def _rvs(self, a: Array, size: Any = None, random_state: Any = None) -> Array:
        z = random_state.standard_normal(size)
        return z / np.sqrt(z**2 + 2 * random_state.standard_gamma(a, size))

    def _stats(self, a: Array) -> tuple[Array, Array, Array, Array]:
        return 0 * a, 1 / (2 * a + 1), 0 * a, -6 / (2 * a + 3)

    def _munp(self, k: int, a: Array) -> Array:
        return 0 * a if k % 2 else absolute_moment(a, k)


def absolute_moment(a: Array | float, k: int) -> Array:
    """Return the mean of abs(rho) ** k."""
    return np.exp(log_gamma_ratio(0.5, k / 2) - log_gamma_ratio(a + 0.5, k / 2))


correlation_law = _Correlation(a=-1.0, b=1.0, name="lkj_marginal")
