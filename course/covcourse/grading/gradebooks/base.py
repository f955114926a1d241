"""What the two kinds of gradebook share: a row for each student, and columns for grades."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from .. import names
from ..notices import Notice
from ..table import Cells, CsvFile, printable, value

_IDENTITY = {"sis user id", "sis login id", "email address", "id number", "username"}


class Row(NamedTuple):
    """One student's row. Changing its cells changes the file."""

    id: str
    name: str
    cells: Cells

    def __str__(self) -> str:
        return f"{printable(self.name)} (ID {self.id})"


class Column(NamedTuple):
    """A column that takes points."""

    position: int
    heading: str
    out_of: str


class Gradebook(ABC):
    """An export. `rows` holds the students by id, and `targets` the column for each sheet."""

    def __init__(self, table: CsvFile, id_column: int, id_pattern: str) -> None:
        self.table = table
        self.rows: dict[str, Row] = {}
        self.targets: dict[str, Column] = {}
        for cells in table.body:
            written = cells[id_column].strip()
            if match := re.fullmatch(id_pattern, written):
                self._add(Row(str(int(match[1])), self._name(cells), cells))
            elif re.search(r"\d", written):
                raise ValueError(
                    f"The gradebook's ID {printable(written)!r} is not a whole number. A "
                    "spreadsheet may have reformatted it; export the gradebook again."
                )

    @abstractmethod
    def columns(self) -> list[Column]:
        """Return the columns that take points."""

    def plan(self, sheets: Sequence[str], choices: Sequence[str]) -> None:
        """Choose a column for each sheet. A choice is "HEADING" or "01=HEADING"."""
        chosen, offered = _chosen(sheets, choices), self.columns()
        for sheet in sheets:
            if sheet in chosen:
                fits = [c for c in offered if names.key(chosen[sheet]) in titles(c.heading)]
            else:
                fits = [c for c in offered if self._is_for(c, sheet)]
            if len(fits) != 1 or fits[0] in self.targets.values():
                headings = ", ".join(repr(printable(column.heading)) for column in offered)
                raise ValueError(
                    f"I cannot tell which gradebook column is for sheet {sheet}. The columns that "
                    f"take points are: {headings or 'none'}. Name one with "
                    f'--column "{sheet}=HEADING", or grade one sheet with --sheet.'
                )
            self.targets[sheet] = fits[0]

    def grade(self, share: float, points: int, column: Column) -> str:
        """Return a share of the points as a cell, scaled to the column and in its decimal mark."""
        text = f"{share * (value(column.out_of) or points):.2f}"
        if "," in column.out_of or ("." not in column.out_of and self.table.separator == ";"):
            return text.replace(".", ",")
        return text

    def known_as(self, row: Row) -> list[str]:
        """Return the name, ids, login and address of a student."""
        cells = zip(self.table.keys, row.cells, strict=False)
        found = [row.name, row.id, *(cell for key, cell in cells if key in _IDENTITY)]
        return [text for text in found if text.strip()]

    def named(self, name: str) -> list[Row]:
        """Return the rows with this full name, login, address or id."""
        return self._by_name.get(names.sorted_key(name), [])

    @cached_property
    def _by_name(self) -> dict[str, list[Row]]:
        found = defaultdict(list)
        for row in self.rows.values():
            for name in set(map(names.sorted_key, self.known_as(row))):
                found[name].append(row)
        return found

    def members(self, group: str) -> list[Row]:
        """Return the students of a group, where the export says who they are."""
        return []

    def is_student(self, row: Row) -> bool:
        """Return whether work is expected from this row."""
        return True

    def remarks(self, handed_in: Sequence[Row]) -> Iterator[Notice]:
        """Yield what the instructor should know before uploading grades for these rows."""
        yield from ()

    @abstractmethod
    def _name(self, cells: Cells) -> str: ...

    @abstractmethod
    def _is_for(self, column: Column, sheet: str) -> bool: ...

    def _add(self, row: Row) -> None:
        if self.rows.setdefault(row.id, row) is not row:
            raise ValueError(f"The gradebook has the ID {row.id} in two rows.")


def titles(heading: str) -> tuple[str, str]:
    """Return a heading with and without the id that Canvas adds."""
    return names.key(heading), re.sub(r" ?\(\d+\)$", "", names.key(heading))


def _chosen(sheets: Sequence[str], choices: Sequence[str]) -> dict[str, str]:
    chosen = {}
    for choice in choices:
        if match := re.fullmatch(r"\s*(\d\d?)\s*=(.*)", choice):
            chosen[match[1].zfill(2)] = match[2]
        elif len(sheets) == 1:
            chosen[sheets[0]] = choice
        else:
            raise ValueError(f'With several sheets, write --column "{sheets[0]}={choice}".')
    return chosen
