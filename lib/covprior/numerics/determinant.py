"""The determinant of a correlation matrix: its logarithm, and its law under LKJ."""

import numpy as np
from scipy import special

from ..support.arguments import Array
from .gamma import log_gamma_ratio
from .rounding import is_correlation, tidy, well_formed


def log_squared_diagonal(L: Array) -> Array:
    """Return log L[k, k]^2 for Cholesky factors whose rows have unit length.

    Near the identity L[k, k] rounds to 1, and the information is in the rest of the
    row. Near a singular matrix it is the other way round.
    """
    below = np.tril(L, -1)
    rest = np.einsum("...kj,...kj->...k", below, below)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(rest < 0.5, np.log1p(-rest), 2 * np.log(np.einsum("...kk->...k", L)))


def log_determinant(R: Array) -> Array:
    """Return log det R for a batch (n, q, q), and NaN for each invalid matrix."""
    valid = well_formed(R)
    identity = np.eye(R.shape[-1])
    R = tidy(R if valid.all() else np.where(valid[:, None, None], R, identity))
    try:
        L = np.linalg.cholesky(R)
    except np.linalg.LinAlgError:  # NumPy does not say which matrices failed.
        valid &= is_correlation(R)
        R[~valid] = identity
        L = np.linalg.cholesky(R)
    terms = log_squared_diagonal(L)
    result = np.einsum("nk->n", terms)
    delicate = np.unique(np.nonzero(terms < np.log(1e-4))[0])
    valid[delicate] &= is_correlation(R[delicate])
    result[delicate] += _rounding_correction(R[delicate], L[delicate])
    return np.where(valid, result, np.nan)


def _rounding_correction(R: Array, L: Array) -> Array:
    """Return log det R - log det L L', which matters when R is nearly singular.

    With E = R - L L' it is log det(I + inv(L) E inv(L)'). To get E without rounding,
    split L into its leading 26 bits, whose products are exact, and the remainder.
    """
    head = np.round(L * 2**26) / 2**26
    tail = L - head
    E = (R - head @ head.mT) - (head @ tail.mT + tail @ L.mT)
    relative = np.linalg.solve(L, np.linalg.solve(L, E).mT)
    return np.linalg.slogdet(np.eye(R.shape[-1]) + relative).logabsdet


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
