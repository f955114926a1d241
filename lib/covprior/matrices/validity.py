"""Which symmetric arrays are correlation matrices, and why the others are not."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..numerics.rounding import (
    ROUNDING,
    is_correlation,
    min_eigenvalue,
    singular_below,
    well_formed,
)
from ..support.arguments import Array, pair, squares


@dataclass(frozen=True, repr=False)
class CorrelationCheck:
    """What `check_correlation` found. For a batch, each field is an array.

    Attributes
    ----------
    valid : bool
        Whether the matrix is symmetric and positive definite, with a unit diagonal.
    reason : str
        The verdict in plain words.
    determinant, min_eigenvalue : float
        NaN where the matrix has missing entries.
    """

    valid: Any
    reason: Any
    determinant: Any
    min_eigenvalue: Any

    def __bool__(self) -> bool:
        return bool(self.valid)

    def __repr__(self) -> str:
        if isinstance(self.reason, str):
            return self.reason
        return f"{self.valid.sum():,} of {self.valid.size:,} matrices are valid."


class _Reasons:
    """The reasons of a batch, each worded only when it is asked for by index."""

    def __init__(self, R: Array, floor: float) -> None:
        self._R, self._floor = R.copy(), floor

    def __len__(self) -> int:
        return len(self._R)

    def __getitem__(self, index: Any) -> Any:
        R = self._R[index]
        return _reason(R, self._floor) if R.ndim == 2 else _Reasons(R, self._floor)


def check_correlation(R: ArrayLike) -> CorrelationCheck:
    r"""Say whether R is a correlation matrix and, if it is not, why.

    R is valid when it is symmetric, has ones on the diagonal and is positive
    definite: :math:`w^\mathsf{T} R w > 0` for every :math:`w \ne 0`.

    Parameters
    ----------
    R : array_like, shape (..., q, q)
        One matrix or a batch. An invalid matrix gives a report, not an exception.

    Returns
    -------
    CorrelationCheck

    Notes
    -----
    Asymmetry and errors on the diagonal up to 1e-6 count as rounding. A smallest
    eigenvalue of at most 4 q eps counts as singular, with eps = 2.2e-16. For float32
    input that becomes 4 sqrt(q) times float32's eps.

    Examples
    --------
    >>> check_correlation([[1, 0.5], [0.5, 1]])
    Valid: positive definite, with determinant 0.75.
    >>> check_correlation([[1, 1], [1, 1]]).valid
    False
    """
    matrix, floor = squares(R, "R"), singular_below(R)
    lowest = min_eigenvalue(matrix)
    valid = well_formed(matrix) & (lowest > floor)
    with np.errstate(invalid="ignore", over="ignore"):
        determinant = np.linalg.det(matrix)
    if matrix.ndim > 2:
        return CorrelationCheck(valid, _Reasons(matrix, floor), determinant, lowest)
    reason = _reason(matrix, floor)
    return CorrelationCheck(bool(valid), reason, float(determinant), float(lowest))


def correlation_bounds(R: ArrayLike, i: int, j: int) -> tuple[Any, Any]:
    r"""Give the open interval in which entry i, j makes R a correlation matrix.

    Let B be R without effects i and j, and let u and v hold the correlations of i and
    of j with the effects in B. The interval is

    .. math:: u^\mathsf{T} B^{-1} v \pm
        \sqrt{(1 - u^\mathsf{T} B^{-1} u)(1 - v^\mathsf{T} B^{-1} v)}.

    For three effects this is :math:`ab \pm \sqrt{(1 - a^2)(1 - b^2)}`. If the other entries
    already conflict, so that no value will do, it raises an error.

    Parameters
    ----------
    R : array_like, shape (..., q, q)
        Entries i, j and j, i are ignored, and may be NaN.
    i, j : int
        The position of the entry.

    Examples
    --------
    >>> R = [[1, 0.4, np.nan], [0.4, 1, -0.2], [np.nan, -0.2, 1]]
    >>> [round(end, 4) for end in correlation_bounds(R, 0, 2)]
    [-0.978, 0.818]
    """
    matrix = squares(R, "R")
    i, j = pair((i, j), matrix.shape[-1])
    for dropped in (i, j):
        if not is_correlation(_without(matrix, dropped)).all():
            raise ValueError(
                f"No value of R[{i}, {j}] can make R valid: with row and column {dropped} "
                "left out, the rest is already not a correlation matrix. Mend that first."
            )
    low, high = _bounds(matrix, i, j)
    return (float(low), float(high)) if matrix.ndim == 2 else (low, high)


def _without(R: Array, k: int) -> Array:
    return np.delete(np.delete(R, k, axis=-1), k, axis=-2)


def _bounds(R: Array, i: int, j: int) -> tuple[Array, Array]:
    """The formula of `correlation_bounds`. `explained` is [u v]' inv(B) [u v]."""
    rest = np.delete(R, [i, j], axis=-2)
    B, uv = np.delete(rest, [i, j], axis=-1), rest[..., [i, j]]
    explained = uv.mT @ np.linalg.solve(B, uv)
    centre = explained[..., 0, 1]
    reach = np.sqrt((1 - explained[..., 0, 0]) * (1 - explained[..., 1, 1]))
    return centre - reach, centre + reach


def _first(faults: NDArray[np.bool_]) -> tuple[int, ...]:
    """The row and column of the first fault, or nothing if there is none."""
    return tuple(np.argwhere(faults)[:1].ravel().tolist())


def _is_triangular(R: Array) -> bool:
    below, above = np.abs(np.tril(R, -1)).max(), np.abs(np.triu(R, 1)).max()
    return bool(min(below, above) == 0 and max(below, above) > ROUNDING)


def _reason(R: Array, floor: float) -> str:
    if place := _first(~np.isfinite(R)):
        return f"R{list(place)} is {R[place]}, not a finite number.{_repairs(R, floor)}"
    if _is_triangular(R):
        return (
            "Not symmetric: it is all zeros on one side of the diagonal. If it is a lower "
            "Cholesky factor L, use L @ L.T. Otherwise fill in the other side."
        )
    if place := _first(np.diag(np.abs(np.diag(R) - 1) > ROUNDING)):
        return (
            f"R{list(place)} is {R[place]:.7g}, but the diagonal must be all ones. "
            "If this is a covariance matrix, decompose gives its correlations."
        )
    if place := _first(np.abs(R - R.T) > ROUNDING):
        i, j = place
        return (
            f"Not symmetric: R[{i}, {j}] is {R[i, j]:.7g} but R[{j}, {i}] is "
            f"{R[j, i]:.7g}.{_repairs(R, floor)}"
        )
    if place := _first(np.triu(np.abs(R), 1) > 1 + ROUNDING):
        return f"R{list(place)} is {R[place]:.7g}, outside -1 to 1.{_repairs(R, floor)}"
    lowest = float(min_eigenvalue(R))
    if lowest > floor:
        return f"Valid: positive definite, with determinant {np.linalg.det(R):.4g}."
    fault = (
        "Singular: one effect is an exact linear combination of the others."
        if lowest >= -floor
        else "Not positive definite: some combination of the effects would have a "
        f"negative variance (smallest eigenvalue {lowest:.3g})."
    )
    return fault + (_repairs(R, floor) or " No change to a single entry can mend it.")


def _repairs(R: Array, floor: float, most: int = 3) -> str:
    """Name entries that can mend R alone: R must be valid without either effect."""
    if len(R) < 2:
        return ""
    culprits = [k for k in range(len(R)) if is_correlation(_without(R, k), floor)]
    options = [
        "R[{}, {}] strictly between {:.4f} and {:.4f}".format(i, j, *_bounds(R, i, j))
        for i, j in list(combinations(culprits, 2))[:most]
    ]
    return f" One change would mend it: put {', or '.join(options)}." if options else ""
