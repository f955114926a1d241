"""The values of a formula's variables in a data frame, checked for what would be misread."""

import ast
import difflib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..support.arguments import Array
from ..support.labels import listed, require_same_rows
from . import rsyntax
from .formulas import Variable

_OPERATORS = {
    ast.Add: (np.add, "+"),
    ast.Sub: (np.subtract, "-"),
    ast.Mult: (np.multiply, "*"),
    ast.Div: (np.divide, "/"),
    ast.Pow: (np.power, "**"),
}


@dataclass(frozen=True, eq=False)
class Values:
    """One variable in every row, and the pandas code that gives it from a frame `df`.

    A factor has `levels`, spelled as R spells them; its `numbers` are places among those,
    and it has one piece of code for each level.
    """

    numbers: Array
    code: tuple[str, ...]
    levels: tuple[str, ...] = ()
    r_code: str = ""  # What gives the column these levels, in this order, in R.


class Data:
    """A data frame, or a mapping of columns."""

    def __init__(self, data: Any) -> None:
        if isinstance(data, Mapping):
            require_same_rows(**{repr(name): column for name, column in data.items()})
            lengths = {name: len(column) for name, column in data.items() if np.ndim(column)}
            if len(set(lengths.values())) != 1:
                raise ValueError(f"The columns must be of one length, but they are {lengths}.")
            data = pd.DataFrame(dict(data))
        if not isinstance(data, pd.DataFrame):
            raise TypeError(
                "data must be a pandas data frame or a mapping of columns, "
                f"not a {type(data).__name__}. For a file, use pd.read_csv(path)."
            )
        if not len(data):
            raise ValueError("data has no rows. A prior is checked on the rows of a design.")
        self.frame, self.rows = data, len(data)

    def has(self, variable: Variable) -> bool:
        """Return whether every column that the variable needs is there."""
        return all(name in self.frame.columns for name in columns_of(variable))

    def column(self, name: str) -> Any:
        """Return one column, with no value missing."""
        names = [str(label) for label in self.frame.columns]
        if names.count(name) > 1:
            raise ValueError(f"data has {names.count(name)} columns named {name!r}. Keep one.")
        if name not in names:
            raise ValueError(f"data has no column {name!r}. {_what_there_is(name, names)}")
        column = self.frame.iloc[:, names.index(name)]
        missing = column.isna()
        if not pd.api.types.is_numeric_dtype(column):
            missing |= column.isin([v for v in column.unique() if not str(v).strip()])
        if missing.any():
            raise ValueError(
                f"Column {name!r} has {missing.sum():,} missing value(s), the first in "
                f"{self.row(missing)}. Drop or fill those rows. If a label such as None or NA "
                "is real, read the file with keep_default_na=False."
            )
        return column.infer_objects()

    def labels(self, name: str, any_case: bool = False) -> Any:
        """Return a column of labels. Unless `any_case`, a short code like "Aa" keeps its case."""
        column = self.column(name)
        if isinstance(column.dtype, pd.CategoricalDtype):
            return column
        spellings: dict[str, Any] = {}
        for label in column.unique():
            plain = unicodedata.normalize("NFKC", str(label)).strip()
            if any_case or len(plain) > 2:
                plain = plain.casefold()
            first = spellings.setdefault(plain, label)
            if first is not label:
                raise ValueError(
                    f"Column {name!r} has both {first!r} and {label!r}. If they are the same, "
                    'spell them the same. If not, convert the column with .astype("category").'
                )
        return column

    def predictor(self, variable: Variable) -> Values:
        """Return a variable as a factor if R would take it for one, and otherwise as numbers."""
        match variable.tree:
            case ast.Call(ast.Name("factor"), [ast.Name(name)], []):
                return self.factor(name)
            case ast.Name(name) if self.column(name).dtype.kind in "bOSUT":
                self._refuse_numbers_as_text(name)
                return self.factor(name)
        return self.numbers(variable)

    def numbers(self, variable: Variable) -> Values:
        """Return a variable that must be numeric."""
        with np.errstate(all="ignore"):
            numbers, code = self._evaluate(variable.tree)
        numbers = np.broadcast_to(numbers, self.rows).copy()
        if not np.isfinite(numbers).all():
            place = self.row(~np.isfinite(numbers))
            raise ValueError(f"{variable.text} is not a finite number in {place}.")
        return Values(numbers, (code,))

    def factor(self, name: str) -> Values:
        """Return a column as a factor. The first level is the reference."""
        column, pandas = self.labels(name), f"df[{name!r}]"
        found = column.drop_duplicates().tolist()
        if isinstance(column.dtype, pd.CategoricalDtype):
            found.sort(key=column.cat.categories.get_loc)
        elif pd.api.types.is_numeric_dtype(column):
            found.sort()
        else:
            found.sort(key=lambda level: rsyntax.collation(str(level)))
        places = pd.Index(found, dtype=object).get_indexer(column.astype(object))

        if all(isinstance(level, bool) for level in found):
            levels = [str(level).upper() for level in found]
            code = [f"({pandas} == {level})" for level in found]
            in_r = f"as.logical(data[[{rsyntax.quoted(name)}]])"
        elif all(isinstance(level, int | float) for level in found):
            levels = [str(v) if isinstance(v, int) else rsyntax.number_text(v) for v in found]
            code = [f"({pandas} == {level!r})" for level in found]
            in_r = f"data[[{rsyntax.quoted(name)}]]"
        else:
            levels = [str(level) for level in found]
            code = [f"({pandas}.astype(str) == {level!r})" for level in levels]
            in_r = f"data[[{rsyntax.quoted(name)}]]"
        r_code = ""
        if column.dtype.kind not in "iuf":  # R sorts numbers as we do, and may need them as such.
            order = ", ".join(map(rsyntax.quoted, levels))
            r_code = f"data[[{rsyntax.quoted(name)}]] <- factor(as.character({in_r}), c({order}))"
        return Values(places.astype(float), tuple(code), tuple(levels), r_code)

    def row(self, faulty: Any) -> str:
        """Name the first faulty row for a message."""
        place = int(np.argmax(np.asarray(faulty)))
        label = self.frame.index[place]
        if label == place:
            return f"row {place} (counting from 0)"
        return f"row {place} (counting from 0; its index is {label})"

    def _evaluate(self, node: ast.expr) -> tuple[Any, str]:
        """Return the value of an expression, and the same expression in pandas."""
        match node:
            case ast.Constant(float(value)):
                return np.float64(value), f"{value:.15g}"
            case ast.Name(name):
                return self._numeric_column(name), f"df[{name!r}].astype(float)"
            case ast.UnaryOp(ast.USub(), operand):
                value, code = self._evaluate(operand)
                return -value, f"(-{code})"
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                (a, a_code), (b, b_code) = self._evaluate(left), self._evaluate(right)
                function, symbol = _OPERATORS[type(operator)]
                return function(a, b), f"({a_code} {symbol} {b_code})"
            case ast.Call(ast.Name("I" | "offset"), [argument], []):
                return self._evaluate(argument)
            case ast.Call(ast.Name("log"), [argument], []):
                value, code = self._evaluate(argument)
                return np.log(value), f"np.log({code})"
            case ast.Call(ast.Name("scale"), [argument], []):
                value, code = self._evaluate(argument)
                if np.ptp(value) == 0:
                    raise ValueError(f"{rsyntax.unparse(node)} divides by an SD of 0.")
                return (value - value.mean()) / value.std(ddof=1), f"scale({code})"
        raise ValueError(
            f"`{rsyntax.unparse(node)}` is not supported. Use + - * / ^, and log() or scale() "
            "with one argument; or compute it as a column of the data."
        )

    def _numeric_column(self, name: str) -> Array:
        column = self.column(name)
        if column.dtype.kind in "biuf":
            return column.to_numpy(dtype=float)
        if column.dtype.kind in "mM":
            raise ValueError(f"Column {name!r} holds dates or durations. Express them as numbers.")
        text = pd.to_numeric(column.astype(str), errors="coerce").isna()
        raise ValueError(
            f"Column {name!r} must hold numbers, but it has text or categories, such as "
            f"{column.iloc[int(np.argmax(text))]!r} in {self.row(text)}."
        )

    def _refuse_numbers_as_text(self, name: str) -> None:
        """One typing slip or a decimal comma turns measurements into text, and so into a factor."""
        column = self.column(name)
        if column.dtype.name == "category" or column.nunique() <= 3:
            return
        text = column.astype(str).str.strip()
        numeric = text.str.fullmatch(r"[-+−]?[\d.,' ]*\d%?")
        odd = ~text.str.fullmatch(r"-?\d+")
        if numeric.mean() > 0.8 and odd.any():
            culprit = odd if numeric.all() else ~numeric
            raise ValueError(
                f"Column {name!r} looks like numbers but is text: see "
                f"{column[culprit].iloc[0]!r} in {self.row(culprit)}. Mend it (for decimal "
                f"commas, read the file with decimal=','), or write factor({name})."
            )


def columns_of(variable: Variable) -> list[str]:
    """Return the names of the columns that a variable reads."""
    nodes = list(ast.walk(variable.tree))
    functions = [node.func for node in nodes if isinstance(node, ast.Call)]
    return [node.id for node in nodes if isinstance(node, ast.Name) and node not in functions]


def near_names(name: str, names: list[str]) -> list[str]:
    """Return the names that differ from this one only in case, or by spaces around them."""
    return [other for other in names if other.strip().casefold() == name.casefold()]


def _what_there_is(name: str, names: list[str]) -> str:
    if len(names) == 1 and any(mark in names[0] for mark in ";\t"):
        return f"Its only column is {names[0]!r}: give pd.read_csv the file's separator, as sep=."
    close = near_names(name, names) or difflib.get_close_matches(name, names, n=1)
    hint = f"Did you mean {close[0]!r}? " if close else ""
    return f"{hint}Its columns are {listed(names)}."
