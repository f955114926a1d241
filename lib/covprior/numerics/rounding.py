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
