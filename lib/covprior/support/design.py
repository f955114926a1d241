"""The rows of a mixed model: predictors and group labels, checked once for all uses."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arguments import Array, floats
from .labels import require_one_spelling


def matrix(value: ArrayLike, name: str, rows: int | None = None) -> Array:
    """Return a design matrix with no missing value, and `rows` rows if that is given."""
    array = _complete(value, name)
    if array.ndim != 2 or not len(array):
        raise ValueError(
            f"{name} must have one row for each observation and one column for each "
            f"effect, but its shape is {array.shape}. Try np.column_stack([np.ones(N), x])."
        )
    _require_rows(array, name, len(array) if rows is None else rows)
    return array


def vector(value: ArrayLike, name: str, rows: int) -> Array:
    """Return one number for each row, with none missing."""
    array = _complete(value, name)
    _require_rows(array, name, rows, flat=True)
    return array


def group_index(groups: ArrayLike, rows: int) -> tuple[tuple[Any, ...], NDArray[np.intp]]:
    """Return the labels, in order of first appearance, and each row's place among them."""
    labels = np.array(groups, dtype=object)
    if isinstance(groups, np.ma.MaskedArray):
        labels[np.ma.getmaskarray(groups)] = None
    _require_rows(labels, "groups", rows, flat=True)
    places: dict[Any, int] = {}
    index = np.empty(rows, dtype=np.intp)
    for row, label in enumerate(labels):
        if _missing(label) or not str(label).strip():
            raise ValueError(f"groups has no label in row {row}. Drop or fill that row.")
        index[row] = places.setdefault(label, len(places))
    if str(getattr(groups, "dtype", "")) != "category":
        require_one_spelling(places, "groups")
    return tuple(places), index


def _missing(value: Any) -> bool:
    """None, NaN and NaT, and pandas' NA, which is neither equal nor unequal to itself."""
    same = value == value
    return value is None or not (same is True or same is np.True_)


def _complete(value: ArrayLike, name: str) -> Array:
    try:
        array = floats(value, name)
    except ValueError:
        for place, entry in np.ndenumerate(np.asarray(value, dtype=object)):
            if place and np.ndim(entry) == 0 and (isinstance(entry, str) or _missing(entry)):
                raise ValueError(
                    f"{name} has {entry!r}, not a number, in row {place[0]}."
                ) from None
        raise
    gaps = np.argwhere(~np.isfinite(np.atleast_1d(array)))
    if len(gaps):
        raise ValueError(
            f"{name} has a missing or infinite value in row {gaps[0, 0]} (counting from 0). "
            "Drop or fill that row."
        )
    return array


def _require_rows(array: NDArray[Any], name: str, rows: int, flat: bool = False) -> None:
    if array.shape[:1] != (rows,) or (flat and array.ndim != 1):
        raise ValueError(
            f"{name} has shape {array.shape}, but Z has {rows} rows: "
            f"{name} needs one entry for each of them."
        )
