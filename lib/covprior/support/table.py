"""A small table that reads well in a terminal and in a notebook."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any


def short(value: float | str) -> str:
    """Write a number with three significant digits; leave text as it is."""
    if isinstance(value, str):
        return value
    if 1e100 <= abs(value) < math.inf:  # Out here a link has overflowed, and digits mean nothing.
        return "over 1e+100" if value > 0 else "under -1e+100"
    if 999.5 <= abs(value) < 1e7:
        return f"{value:,.0f}"
    return f"{value + 0.0:.3g}"  # Adding zero turns -0 into 0.


def as_given(value: float, digits: int, unit: float = math.inf) -> str:
    """Write a number that somebody typed as they typed it, and round one that was computed.

    A number with at most 9 significant digits counts as typed. A location keeps enough digits
    to resolve the `unit` of its distribution's width.
    """
    if math.isclose(float(f"{value:.9g}"), value, rel_tol=1e-13):
        return f"{value + 0.0:.9g}"
    digits += math.floor(math.log10(max(abs(value) / unit, 1)))
    return f"{float(f'{value:.{digits}g}'):.15g}"


@dataclass(frozen=True, repr=False)
class Table:
    """Named rows of numbers or text. ``table[row][column]`` is one entry, unrounded.

    Parameters
    ----------
    columns : sequence of str
        The column headings.
    rows : mapping
        For each row heading, one value for each column.

    Examples
    --------
    >>> table = Table(["low", "high"], {"slope": [1 / 3, 20]})
    >>> table
             low  high
    slope  0.333    20
    >>> table["slope"]["high"]
    20
    """

    columns: Sequence[str]
    rows: Mapping[str, Sequence[float | str]]

    def __getitem__(self, row: str) -> dict[str, float | str]:
        return dict(zip(self.columns, self.rows[row], strict=True))

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def to_frame(self) -> Any:
        """Give the table as a pandas data frame, with the row headings as its index."""
        import pandas as pd

        values = [list(row) for row in self.rows.values()]
        return pd.DataFrame(values, index=list(self.rows), columns=list(self.columns))

    def _cells(self) -> list[list[str]]:
        body = [[name, *map(short, values)] for name, values in self.rows.items()]
        return [["", *self.columns], *body]

    def __repr__(self) -> str:
        cells = self._cells()
        first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
        return "\n".join(
            "  ".join([name.ljust(first), *map(str.rjust, values, widths)]).rstrip()
            for name, *values in cells
        )

    def _repr_html_(self) -> str:
        (_, *heads), *body = ([escape(cell) for cell in row] for row in self._cells())
        head = "".join(f"<th>{text}</th>" for text in heads)
        rows = "".join(
            f'<tr><th style="text-align: left">{name}</th>'
            + "".join(f"<td>{value}</td>" for value in values)
            + "</tr>"
            for name, *values in body
        )
        # The two "ignore" classes keep MathJax from reading a $ in a name as maths.
        return (
            '<table class="dataframe tex2jax_ignore mathjax_ignore">'
            f"<thead><tr><td></td>{head}</tr></thead><tbody>{rows}</tbody></table>"
        )
