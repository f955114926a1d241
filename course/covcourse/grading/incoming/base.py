"""What Canvas, Moodle and plain folders each provide: a gradebook, and a way to name files."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from ..notices import Notice
from . import names
from .files import File
from .table import Cells, CsvFile, printable, value

_IDENTITY = {"sis user id", "sis login id", "email address", "id number", "username"}


class Row(NamedTuple):
    """One student's row. `identifier` is the id as people know it, such as "Participant 12"."""

    id: str
    identifier: str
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
                id_ = str(int(match[1]))
                if id_ in self.rows:
                    raise ValueError(f"The gradebook has the ID {id_} in two rows.")
                identifier = id_ if written[0].isdecimal() else written
                self.rows[id_] = Row(id_, identifier, self._name(cells), cells)
            elif re.search(r"\d", written):
                raise ValueError(
                    f"The gradebook's ID {printable(written)!r} is not a whole number. A "
                    "spreadsheet may have reformatted it; export the gradebook again."
                )
        self._by_name: dict[str, list[Row]] = defaultdict(list)
        for row in self.rows.values():
            for name in set(map(names.sorted_key, self.known_as(row))):
                self._by_name[name].append(row)

    @abstractmethod
    def columns(self) -> list[Column]:
        """Return the columns that take points."""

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
        text = self.table.text([cells[k] for k in wanted] for cells in rows)
        return (self.table.mark + text).encode("utf-8", "surrogateescape")

    def grade(self, score: float, points: float, column: Column) -> str:
        """Return a score as a cell, scaled to the column and in its decimal mark."""
        text = f"{score / points * (value(column.out_of) or points):.2f}"
        if "," in column.out_of or ("." not in column.out_of and self.table.separator == ";"):
            return text.replace(".", ",")
        return text

    def known_as(self, row: Row) -> list[str]:
        """Return the name, ids, login and address of a student."""
        cells = zip(self.table.keys, row.cells, strict=False)
        found = [row.name, row.identifier, *(cell for key, cell in cells if key in _IDENTITY)]
        return [text for text in found if text.strip()]

    def named(self, name: str) -> list[Row]:
        """Return the rows with this full name, login, address or id."""
        key = names.sorted_key(name)
        return [] if names.is_sheet_number(key) else self._by_name.get(key, [])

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
    def _needed_in_upload(self, column: Column) -> list[int]: ...

    def _rows_above_students(self) -> list[Cells]:
        return []


class Owner(NamedTuple):
    """A student or a team, as a download names them. Equal owners are one owner."""

    name: str
    id: str = ""
    named: bool = True  # False where the name is only a file's, such as "homework (2)".
    bare: str = ""  # The name without a year or the like that everybody's has.


class Unmatched(Exception):
    """An owner has no sure place in the gradebook. The message is the reason."""


class Layout(ABC):
    """One way of naming a download's files. `name` is what --layout calls it."""

    name: ClassVar[str]
    about: ClassVar[str]
    goes_by_name: ClassVar[bool] = True  # Whether the same name next week is the same student.

    @abstractmethod
    def owner(self, file: File) -> Owner | None:
        """Return whose a file or folder is; None if its path does not say."""

    @classmethod
    @abstractmethod
    def rows(cls, owner: Owner, book: Gradebook) -> list[Row]:
        """Return the rows that get this owner's score, or raise `Unmatched`."""

    def is_late(self, file: File) -> bool:
        """Return whether the file's name marks it as late."""
        return False

    @classmethod
    def ids(cls, owner: Owner, homework: str) -> dict[str, str]:
        """Return the ids that tell this owner from a namesake, even without a gradebook."""
        return {}

    @classmethod
    def stands_for_group(cls, owner: Owner, rows: Sequence[Row], book: Gradebook) -> bool:
        """Return whether the owner is a group, and not the student in the row."""
        return False


def ambiguous(why: str, layouts: Sequence[str]) -> ValueError:
    """Return the refusal for a download that fits several layouts, or none."""
    options = " or ".join(f"--layout {name}" for name in layouts)
    return ValueError(f"I cannot tell whose each file is. {why} Say how to read them: {options}.")
