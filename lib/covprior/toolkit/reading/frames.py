"""The columns of a data frame, checked for what would be misread."""

import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...support.arguments import Array
from ...support.labels import listed, require_one_spelling, require_same_rows
from ..models.design import Reading
from . import portable

_NUMBER = r"[-+−]?[\d.,' ]*\d(?:[eE][-+]?\d+)?%?"
_PUNCTUATION = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"  # In the order of Unicode's collation.
_GAPS = (".", "-", "?", "na", "n/a", "#n/a", "nan", "null", "missing")


class Data:
    """A data frame. `readings` notes how each column was read."""

    def __init__(self, data: Any) -> None:
        if hasattr(data, "get_columns"):  # polars
            data = {column.name: _from_polars(column) for column in data.get_columns()}
        if isinstance(data, Mapping):
            require_same_rows(**{repr(name): column for name, column in data.items()})
            data = pd.DataFrame(dict(data))
        if not isinstance(data, pd.DataFrame):
            raise TypeError(
                "data must be a pandas or polars data frame, or a mapping of columns, "
                f"not a {type(data).__name__}. For a file, use pd.read_csv(path)."
            )
        if not len(data):
            raise ValueError("data has no rows. A prior is checked on the rows of a design.")
        self.frame, self.rows = data.rename(columns=str), len(data)
        self.names = list(self.frame.columns)
        self.readings: dict[str, Reading] = {}
        self._checked: dict[str, Any] = {}

    def lacks(self, name: str) -> bool:
        """Return whether a column is absent. One that is there under a near name is refused."""
        if name not in self.names and name.casefold() in [x.strip().casefold() for x in self.names]:
            self.column(name)
        return name not in self.names

    def column(self, name: str) -> Any:
        """Return one column, with no value missing."""
        if name in self._checked:
            return self._checked[name]
        if len(self.names) == 1 and ";" in self.names[0]:
            raise ValueError(f"data has only the column {self.names[0]!r}. Read it with sep=';'.")
        if self.names.count(name) != 1:
            raise ValueError(
                f"data needs one column named {name!r}, but its columns are {listed(self.names)}."
            )
        column = self.frame[name]
        missing = column.isna()
        if not pd.api.types.is_numeric_dtype(column):
            missing |= column.isin([v for v in column.unique() if not str(v).strip()])
        if missing.any():
            raise ValueError(
                f"Column {name!r} has {missing.sum():,} missing value(s), the first in "
                f"{self.row(missing)}. Drop or fill those rows. If a label such as None or NA "
                "is real, read the file with keep_default_na=False."
            )
        return self._checked.setdefault(name, column.infer_objects())

    def numbers(self, name: str) -> Array:
        """Return a column that must hold numbers."""
        column = self.column(name)
        if column.dtype.kind not in "biuf":
            text = pd.to_numeric(column.astype(str), errors="coerce").isna()
            raise ValueError(
                f"Column {name!r} must hold numbers, not text, categories, dates or durations. See "
                f"{column.iloc[int(np.argmax(text))]!r} in {self.row(text)}."
            )
        self.note(name)
        return portable.numbers(self.frame, name)

    def levels(self, name: str) -> tuple[str, ...]:
        """Return a column's labels in R's order. The first is the reference."""
        column = self._spelled_once(name, any_case=False)
        first = ~column.duplicated().to_numpy()
        found = dict(
            zip(column[first], portable.labels(self.frame[[name]][first], name), strict=True)
        )
        if isinstance(column.dtype, pd.CategoricalDtype):
            order = sorted(found, key=column.cat.categories.get_loc)
        elif column.dtype.kind in "biufmM":
            order = sorted(found)
        else:
            order = sorted(found, key=lambda level: collation(found[level]))
        levels = tuple(dict.fromkeys(found[level] for level in order))
        self.note(name, levels=levels)
        return levels

    def groups(self, names: list[str]) -> tuple[tuple[Any, ...], Any]:
        """Return the groups' labels, in order of first appearance, and each row's place."""
        columns = [self._spelled_once(name, any_case=True) for name in names]
        keys = pd.MultiIndex.from_arrays(columns) if len(columns) > 1 else pd.Index(columns[0])
        index, labels = keys.factorize()
        return tuple(labels.tolist()), index

    def is_factor(self, name: str) -> bool:
        """Return whether R would take a column for a factor. Refuse one that should not be."""
        column = self.column(name)
        if column.dtype.kind not in "bOSUT":
            return False
        if column.dtype.kind != "b" and column.dtype.name != "category":
            self._require_labels(name, column)
        return True

    def is_ordered(self, name: str) -> bool:
        """Return whether a column is an ordered Categorical."""
        return bool(getattr(self.column(name).dtype, "ordered", False))

    def mark_coding(self, name: str) -> None:
        """Note a predictor's values if they are a coding, on which its prior's meaning rests."""
        reading = self.readings.get(name)
        if reading is None or reading.levels:
            return
        values = self.column(name).unique()
        if 2 <= len(values) <= 3:
            self.note(name, coding=tuple(sorted(map(float, values))))

    def row(self, faulty: Any) -> str:
        """Name the first faulty row for a message."""
        place = int(np.argmax(np.asarray(faulty)))
        label = self.frame.index[place]
        if label == place:
            return f"row {place} (counting from 0)"
        return f"row {place} (counting from 0; its index is {label})"

    def note(self, name: str, **how: Any) -> None:
        """Add to what is known of how a column was read."""
        kind = self.column(name).dtype.kind
        earlier = self.readings.get(name, Reading(numeric=kind in "iuf", logical=kind == "b"))
        self.readings[name] = earlier._replace(**how)

    def _spelled_once(self, name: str, any_case: bool) -> Any:
        column = self.column(name)
        if column.dtype.name != "category" and column.dtype.kind not in "biuf":
            require_one_spelling(column.unique(), f"Column {name!r}", any_case)
        return column

    def _require_labels(self, name: str, column: Any) -> None:
        """One typing slip or a decimal comma turns measurements into text, and so into a factor."""
        text = column.astype(str).str.strip()
        numeric, odd = text.str.fullmatch(_NUMBER), ~text.str.fullmatch(r"-?\d+")
        with_gaps = numeric.any() and (numeric | text.str.lower().isin(_GAPS)).all()
        mostly = numeric.mean() > 0.8 and column.nunique() > 3
        objects = [v for v in column.unique() if not isinstance(v, str | int | float)]
        if objects:
            raise ValueError(
                f"Column {name!r} holds objects such as {objects[0]!r}. Express dates and "
                f"decimals as plain numbers, or write factor({name})."
            )
        if odd.any() and (with_gaps or mostly):
            culprit = odd if numeric.all() else ~numeric
            raise ValueError(
                f"Column {name!r} looks like numbers but is text: see "
                f"{column[culprit].iloc[0]!r} in {self.row(culprit)}. Mend it (for decimal "
                f"commas, read the file with decimal=','), or write factor({name})."
            )


def _from_polars(column: Any) -> Any:
    """An Enum has its own order of levels, as an R factor does."""
    if type(column.dtype).__name__ == "Enum":
        return pd.Categorical(column.to_list(), column.dtype.categories.to_list())
    return column.to_numpy()


def collation(text: str) -> tuple[list[tuple[int, str]], str, str]:
    """Sort as R does in an English locale: by letters first, then accents, then case."""
    folded = unicodedata.normalize("NFD", text.casefold())
    letters = [
        (_PUNCTUATION.index(letter), "") if letter in _PUNCTUATION else (99, letter)
        for letter in folded
        if not unicodedata.combining(letter)
    ]
    return letters, folded, text.swapcase()
