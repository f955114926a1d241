"""Types and argument checks that the whole library shares."""

import math
from collections.abc import Iterator, Sequence, Set
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .labels import entry_names, is_labelled, require_same_names

Array: TypeAlias = NDArray[np.floating[Any]]
Seed: TypeAlias = int | np.random.Generator | None
Distribution: TypeAlias = Any  # SciPy's frozen distributions have no public type.

EPS = float(np.finfo(float).eps)
TINY = float(np.finfo(float).tiny)
HUGE = 1e100  # Draws stop here, so that their squares and products stay finite.
MAX_BYTES = 4 * 2**30


def number(value: Any, name: str) -> float:
    """Return one finite real number as a float."""
    is_one = hasattr(value, "__float__") and np.ndim(value) == 0
    if not is_one or isinstance(value, str | bytes | bool):
        raise TypeError(f"{name} must be one number, but it is {value!r}.")
    result = float(value)
    if not math.isfinite(result):
        raise ValueError(f"{name} must be finite, but it is {result}.")
    return result


def positive(value: Any, name: str) -> float:
    """Return a finite number above zero."""
    result = number(value, name)
    if result <= 0:
        raise ValueError(f"{name} must be above 0, but it is {result:g}.")
    return result


def whole(value: Any, name: str, least: int = 1) -> int:
    """Return an integer that is at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be an integer such as 3, but it is {value!r}.")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, but it is {value}.")
    return int(value)


def pair(value: Any, dim: int) -> tuple[int, int]:
    """Return the position (i, j), with i < j, of one correlation."""
    if np.shape(value) != (2,):
        raise TypeError(f"A pair is two indices such as (0, 1), but this is {value!r}.")
    i, j = sorted(whole(k, "An index", least=0) for k in value)
    if i == j or j >= dim:
        raise ValueError(f"A pair needs two different indices from 0 to {dim - 1}, not ({i}, {j}).")
    return i, j


def statement(low: float, high: float, prob: float) -> tuple[float, float, float]:
    """Read "between low and high with probability prob": the ends, and each tail's share."""
    low, high, prob = number(low, "low"), number(high, "high"), number(prob, "prob")
    if low >= high:
        raise ValueError(f"low must be below high, but they are {low:g} and {high:g}.")
    if not 0 < prob < 1:
        raise ValueError(f"prob must lie strictly between 0 and 1, as in 0.9, not {prob:g}.")
    return low, high, (1 - prob) / 2


def floats(value: ArrayLike, name: str) -> Array:
    """Return a float64 array, with NaN where an entry is masked."""
    try:
        _require_plain_numbers(value)
        if _has_mask(value):
            return np.ma.array(value, dtype=float).filled(np.nan)
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold real numbers, in rows of equal length ({error})."
        ) from None


def _has_mask(value: Any) -> bool:
    rows = value if isinstance(value, list | tuple) else [value]
    return any(isinstance(row, np.ma.MaskedArray) for row in rows)


def _require_plain_numbers(value: Any) -> None:
    """NumPy would turn each of these into floats that do not mean what the user sees."""
    if is_labelled(value) and value.ndim == 2:
        types = list(value.dtypes)
    elif hasattr(getattr(value, "dtype", None), "kind"):
        types = [value.dtype]
    else:
        types = [np.asarray(value).dtype]
    for dtype in types:
        if dtype.name == "category":
            raise TypeError("it has categories; code them as numbers, or let a Model do that")
        if dtype.kind in "mM":
            raise TypeError("it has dates or durations; express them in a unit such as days")
        if dtype.kind == "c":
            raise TypeError("it has complex entries")


def squares(value: ArrayLike, name: str, dim: int | None = None) -> Array:
    """Return one square matrix, or a batch of them in the last two axes."""
    array = floats(value, name)
    if is_labelled(value) and array.ndim == 2:
        frame: Any = value
        require_same_names(rows=entry_names(frame.T), columns=entry_names(frame))
    q = dim or (array.shape[-1] if array.ndim else 0)
    if q == 0 or array.shape[-2:] != (q, q):
        side = dim or "q"
        raise ValueError(
            f"{name} must have shape ({side}, {side}), or (..., {side}, {side}) "
            f"for a batch, but its shape is {array.shape}."
        )
    return array


def effect_names(names: Sequence[str] | None, dim: int, **labelled: Any) -> tuple[str, ...]:
    """Return one distinct name for each effect. A `labelled` argument must agree with them."""
    for what, value in labelled.items():
        require_same_names(names=names, **{what: entry_names(value)})
        if names is None:
            names = entry_names(value)
    if names is None:
        return tuple(f"b{k}" for k in range(dim))
    if isinstance(names, str | Set) or not all(isinstance(name, str) for name in names):
        raise TypeError(f"names must be a list of strings, but it is {names!r}.")
    if len(names) != dim or len(set(names)) != dim:
        raise ValueError(f"names must be {dim} different names, but it is {names!r}.")
    return tuple(map(str, names))


def draw_count(n: Any, floats_per_draw: int) -> int:
    """Return the number of draws, unless the result would pass `MAX_BYTES`."""
    count = whole(n, "n", least=0)
    if 8 * count * floats_per_draw > MAX_BYTES:
        raise ValueError(
            f"n = {count:,} draws need {8 * count * floats_per_draw / 2**30:,.1f} GiB, "
            f"and the limit is {MAX_BYTES // 2**30} GiB of memory. Ask for at most "
            f"{MAX_BYTES // (8 * floats_per_draw):,} at a time."
        )
    return count


def chunks(n: int, floats_per_draw: int, budget: int = 2**16) -> Iterator[slice]:
    """Split n draws into runs of about `budget` floats, to stay in the CPU's cache."""
    step = max(1, budget // floats_per_draw)
    return (slice(start, min(start + step, n)) for start in range(0, n, step))


def read_only(array: Array) -> Array:
    """Return a view of the array that cannot be written to."""
    view = array.view()
    view.flags.writeable = False
    return view


def assign(frozen: object, **values: object) -> None:
    """Store checked values on a frozen dataclass."""
    for name, value in values.items():
        object.__setattr__(frozen, name, value)
