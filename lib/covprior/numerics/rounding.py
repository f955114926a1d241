"""Correlation matrices in floating point: what counts as rounding, and how to stay clear of it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..support.arguments import EPS, Array

ROUNDING = 1e-6  # Asymmetry or a diagonal error that float32 arithmetic can explain.


def is_correlation(R: Array, floor: float | None = None) -> NDArray[np.bool_]:
    """Return, for each matrix of a batch, whether it is valid."""
    return well_formed(R) & (min_eigenvalue(R) > (floor or singular_below(R)))


def well_formed(R: Array) -> NDArray[np.bool_]:
    """Return whether each matrix is finite and symmetric with a unit diagonal."""
    with np.errstate(invalid="ignore"):
        fine = np.abs(R - R.mT) <= ROUNDING
    np.einsum("...kk->...k", fine)[...] = abs(np.einsum("...kk->...k", R) - 1) <= ROUNDING
    return np.full(R.shape[:-2], True) if fine.all() else np.asarray(fine.all(axis=(-2, -1)))


def singular_below(R: ArrayLike) -> float:
    """Return the eigenvalue that rounding, in R's own precision, can make out of a zero."""
    array = np.asarray(R)
    q = array.shape[-1]
    eps = np.finfo(array.dtype).eps if array.dtype.kind == "f" else EPS
    return 4 * max(q * EPS, q**0.5 * float(eps))


def min_eigenvalue(R: Array) -> Array:
    """Return the smallest eigenvalue of each matrix; NaN where an entry is missing."""
    finite = np.asarray(np.isfinite(R).all(axis=(-2, -1)))
    half = np.where(finite[..., None, None], R, 0) / 2
    return np.where(finite, np.linalg.eigvalsh(half + half.mT)[..., 0], np.nan)


def tidy(R: Array, shrink: float = 1.0) -> Array:
    """Make a nearly valid R exactly symmetric, with exact ones on the diagonal."""
    result = (R + R.mT) * (shrink / 2)
    np.einsum("...kk->...k", result)[...] = 1
    return result


def inside(dim: int) -> float:
    """Return the factor on a drawn correlation that keeps its matrix valid in float64.

    Multiplying by 1 - 8 q eps lifts the smallest eigenvalue to about 8 q eps, clear of
    the rounding error in forming and factoring the matrix.
    """
    return 1 - 8 * dim * EPS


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
