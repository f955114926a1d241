"""What the two kinds of gradebook share: a row for each student, and columns for grades."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from .. import names
from ..homework import Homework
from ..notices import Notice
from ..table import Cells, CsvFile, printable, value

_IDENTITY = {"sis user id", "sis login id", "email address", "id number", "username"}


class Row(NamedTuple):
    """One student's row."""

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
    """An export. `rows` holds the students by id, and `pass_or_fail` the headings of that kind."""

    def __init__(self, table: CsvFile, id_column: int, id_pattern: str) -> None:
        self.table = table
        self.pass_or_fail: set[str] = set()
        self.rows: dict[str, Row] = {}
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

    @abstractmethod
    def is_for(self, column: Column, homework: Homework) -> bool:
        """Return whether a column is plainly that of a homework."""

    @abstractmethod
    def ids(self, row: Row, homework: str) -> dict[str, str]:
        """Return the ids by which a student can be found again, each under its system's name."""

    def upload(self, column: Column, grades: Mapping[str, str]) -> bytes:
        """Return a file that sets these grades, given by id, and has only what that needs."""
        rows = [self.table.header, *self._rows_above_students()]
        for id_, grade in grades.items():
            rows.append(list(self.rows[id_].cells))
            rows[-1][column.position] = grade
        wanted = sorted({*self._needed_in_upload(column), column.position})
        return self.table.content([cells[k] for k in wanted] for cells in rows)

    def grade(self, score: float, points: float, column: Column) -> str:
        """Return a score as a cell, scaled to the column and in its decimal mark."""
        text = f"{score / points * (value(column.out_of) or points):.2f}"
        if "," in column.out_of or ("." not in column.out_of and self.table.separator == ";"):
            return text.replace(".", ",")
        return text

    def known_as(self, row: Row) -> list[str]:
        """Return the name, ids, login and address of a student."""
        cells = zip(self.table.keys, row.cells, strict=False)
        found = [row.name, self._public_id(row), *(cell for key, cell in cells if key in _IDENTITY)]
        return [text for text in found if text.strip()]

    def named(self, name: str) -> list[Row]:
        """Return the rows with this full name, login, address or id."""
        key = names.sorted_key(name)
        return [] if names.is_sheet_number(key) else self._by_name.get(key, [])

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

    @abstractmethod
    def remarks(
        self, column: Column, handed_in: Sequence[Row], grades: Mapping[str, str]
    ) -> Iterator[Notice]:
        """Yield what the instructor should know before uploading these grades."""

    @abstractmethod
    def _name(self, cells: Cells) -> str: ...

    @abstractmethod
    def _public_id(self, row: Row) -> str: ...

    @abstractmethod
    def _needed_in_upload(self, column: Column) -> list[int]: ...

    def _rows_above_students(self) -> list[Cells]:
        return []

    def _add(self, row: Row) -> None:
        if self.rows.setdefault(row.id, row) is not row:
            raise ValueError(f"The gradebook has the ID {row.id} in two rows.")


def titles(heading: str) -> tuple[str, str]:
    """Return a heading with and without the id that Canvas adds."""
    return names.key(heading), re.sub(r" ?\(\d+\)$", "", names.key(heading))


def identity(heading: str) -> str:
    """Return what stays of a heading when its column is renamed: Canvas's id, if it has one."""
    found = re.search(r"\((\d+)\)$", heading.strip())
    return found[1] if found else names.key(heading)
