"""Moodle: its grading worksheet, in any language, and its download, by student or by team."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from ..notices import Notice, Topic
from . import names
from .base import Column, Gradebook, Layout, Owner, Row, Unmatched, ambiguous
from .files import File
from .table import NUMBER, Cells, CsvFile, printable, value

_IDENTIFIER = r"[^\d,;\t]+(\d+)"
_UNUSUAL = re.compile(r"draft|late|overdue|reopened|no submission")
_ADDRESS = re.compile(r"\S+@\S+")
_TIME = re.compile(r"-|(?=.*\d{4}).{0,60}\d ?[:.h時时] ?\d\d.{0,20}")
_STALE = (
    "Moodle skips a student whose grade was changed after you downloaded the worksheet, as by an "
    "earlier upload. If it is not in English it may skip every student, also in the first upload. "
    "In both cases, grade with a new worksheet and tick the import's box that allows updating "
    "records modified more recently."
)
_PREFIX = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_\w")
_BLIND = "Participant"  # Everybody's name under blind marking.


class MoodleWorksheet(Gradebook):
    """The file that "Download grading worksheet" gives.

    English headings are found by name. In other languages the columns are found by their
    order, which is fixed: the identifier, the name unless marking is blind, and so on.
    """

    def __init__(self, table: CsvFile) -> None:
        self._english = "identifier" in table.keys
        self._id_column = table.keys.index("identifier") if self._english else 0
        self._name_column = _name_column(table, self._id_column)
        super().__init__(table, self._id_column, _IDENTIFIER)

    @staticmethod
    def is_header(keys: list[str], below: Cells) -> bool:
        """Return whether these are headings with a participant below them."""
        column = keys.index("identifier") if "identifier" in keys else 0
        identifier = "".join(below[column : column + 1]).strip()
        if re.fullmatch(_IDENTIFIER, keys[column]):  # A student's row is never the header.
            return False
        return len(list(filter(None, keys))) >= 4 and bool(re.fullmatch(_IDENTIFIER, identifier))

    def ids(self, row: Row, homework: str) -> dict[str, str]:
        """Return the participant's number, which holds for one homework, and any address."""
        cells = row.cells[: self._columns[0].position]
        addresses = [names.key(cell) for cell in cells if _ADDRESS.fullmatch(cell.strip())]
        return participant(row.id, homework) | dict(zip(["address"], addresses, strict=False))

    def columns(self) -> list[Column]:
        """Return the column for the grade."""
        return self._columns

    @cached_property
    def _columns(self) -> list[Column]:
        """In every language, the grade comes just before a maximum that all rows share."""
        keys, header = self.table.keys, self.table.header
        shared = {k: only for k in range(len(keys)) if (only := self._shared_number(k))}
        if "grade" in keys:
            places = [(keys.index("grade"), k) for k in shared if keys[k] == "maximum grade"]
        else:
            places = [(k - 1, k) for k in shared if k and k + 1 not in shared]
        if not places or "scale" in keys:
            raise ValueError(
                'The worksheet has no "Maximum grade" with one number in every row. If the '
                "assignment is graded on a scale, scores cannot be entered: set its grade type to "
                "Point in Moodle and download the worksheet again, or leave out --gradebook."
            )
        return [Column(grade, header[grade], shared[most]) for grade, most in places]

    def members(self, group: str) -> list[Row]:
        """Return the rows that have this group's name, as a folder spells it."""
        if self._english:
            columns = [k for k, key in enumerate(self.table.keys) if key == "group"]
        else:
            columns = [k for k in range(2, self.columns()[0].position) if k != self._name_column]
        for k in columns:
            spelt = {row.cells[k] for row in self.rows.values() if _spells(row.cells[k], group)}
            spelt = {cell for cell in spelt if names.key(cell) == names.key(group)} or spelt
            if len(spelt) == 1:
                return [row for row in self.rows.values() if row.cells[k] in spelt]
        return []

    def remarks(
        self, column: Column, handed_in: Sequence[Row], grades: Mapping[str, str]
    ) -> Iterator[Notice]:
        """Point out the rows that Moodle may skip, and drafts and late work."""
        yield Notice(Topic.GRADEBOOK, _STALE)
        if zeros := [str(self.rows[id_]) for id_, grade in grades.items() if not value(grade)]:
            text = "Some versions of Moodle ignore an uploaded 0. Check these, or type them in"
            yield Notice(Topic.GRADEBOOK, f"{text}: {'; '.join(zeros)}.")
        yield from (self._english_remarks if self._english else self._unusual)(handed_in)

    def _unusual(self, handed_in: Sequence[Row]) -> Iterator[Notice]:
        """In a language that we cannot read, a status that differs from most may be a draft's."""
        grade = self.columns()[0].position
        for k in [*range(1, grade), *range(grade + 2, min(grade + 3, len(self.table.header)))]:
            counts = Counter(row.cells[k] for row in handed_in)
            usual = {cell for cell, count in counts.items() if count > len(handed_in) / 2}
            for row in handed_in:
                if usual and row.cells[k] not in usual:
                    heading, cell = printable(self.table.header[k]), printable(row.cells[k])
                    yield Notice(Topic.STATUS, f"{row} has {heading}: {cell!r}, unlike most.")

    def _english_remarks(self, handed_in: Sequence[Row]) -> Iterator[Notice]:
        for row in handed_in:
            cells = dict(zip(self.table.keys, row.cells, strict=False))
            if _UNUSUAL.search(names.key(cells.get("status", ""))):
                status = printable(cells["status"])
                yield Notice(Topic.STATUS, f"{row} is {status!r} in Moodle. No points are taken.")
            if names.key(cells.get("grade can be changed", "")) == "no":
                yield Notice(Topic.STATUS, f"{row} is locked in Moodle, which will skip the row.")

    def _shared_number(self, column: int) -> str:
        values = {row.cells[column].strip() for row in self.rows.values()}
        return only if len(values) == 1 and NUMBER.fullmatch(only := values.pop()) else ""

    def _name(self, cells: Cells) -> str:
        return cells[self._name_column]

    def _needed_in_upload(self, column: Column) -> list[int]:
        """Moodle refuses a file without "Last modified (grade)". Its cells are times, or "-"."""
        if self._english:
            times = [k for k, key in enumerate(self.table.keys) if key == "last modified (grade)"]
        else:
            later = range(column.position + 2, len(self.table.header))
            rows = self.rows.values()
            times = [k for k in later if all(_TIME.fullmatch(row.cells[k].strip()) for row in rows)]
        if not times:
            raise ValueError('The worksheet has lost "Last modified (grade)". Download it again.')
        return [self._id_column, self._name_column, *times]


def participant(number: str, homework: str) -> dict[str, str]:
    """Return a participant's id. Moodle numbers them afresh for each assignment."""
    return {f"moodle {homework}": number}


def _name_column(table: CsvFile, id_column: int) -> int:
    """Under blind marking the identifier is all the name there is, and a status follows it."""
    if "identifier" in table.keys:
        return table.keys.index("full name") if "full name" in table.keys else id_column
    second = [row[1] for row in table.body]
    has_addresses = any("@" in row[2] for row in table.body)
    return 1 if has_addresses or len(set(second)) > len(second) * 0.8 else id_column


def _spells(cell: str, group: str) -> bool:
    """Whether the cell is the group's name, apart from what a file name cannot hold."""
    if printable(cell) != cell.strip():
        cell, group = (text.encode("ascii", "ignore").decode() for text in (cell, group))
    return names.squashed(cell) == names.squashed(group) != ""


class Moodle(Layout):
    """A path has `Full Name_participantid_assignsubmission_file`."""

    name = "moodle"
    about = "Moodle's download, Name_id_assignsubmission_file"

    def owner(self, file: File) -> Owner | None:
        """Return the name and id in the outermost part of the path that has them."""
        for part in file.parts:
            if match := _PREFIX.match(part):
                name, id_ = match["name"], match["id"] or ""
                return Owner(f"{name} {id_}" if name == _BLIND else name, id_)
        return None

    @classmethod
    def rows(cls, owner: Owner, book: Gradebook) -> list[Row]:
        """Return the row with this id, if it has this name. A team's id is from another series."""
        if not (row := _worksheet(book).rows.get(owner.id)):
            raise Unmatched(f"no row has the participant number {owner.id or '(none)'}")
        blind = names.within(row.identifier, f"{owner.name} {owner.id}")
        if not blind and not names.within(row.name, owner.name):
            raise Unmatched(f"the number is that of {row}, but the name is not")
        return [row]

    @classmethod
    def ids(cls, owner: Owner, homework: str) -> dict[str, str]:
        """Return the participant's number."""
        return participant(owner.id, homework) if owner.id and homework else {}


class MoodleGroups(Moodle):
    """The name and id are a team's, and the worksheet says who is in it."""

    name = "moodle-groups"
    about = "Moodle's download of team submissions, Team_id_assignsubmission_file"

    @classmethod
    def rows(cls, owner: Owner, book: Gradebook) -> list[Row]:
        """Return the rows of the team's members."""
        if members := _worksheet(book).members(owner.name):
            return members
        raise Unmatched("no row has a group of that name")

    @classmethod
    def ids(cls, owner: Owner, homework: str) -> dict[str, str]:
        """Return the team's number."""
        return {"moodle team": owner.id}

    @classmethod
    def stands_for_group(cls, owner: Owner, rows: Sequence[Row], book: Gradebook) -> bool:
        """Return True, even for a team of one."""
        return True


def students_or_teams(files: Sequence[File], book: Gradebook | None) -> Moodle:
    """Return whether the names are students' or teams'. Only the worksheet can tell."""
    if book is None:
        return Moodle()
    owners = {owner for file in files if (owner := Moodle().owner(file))}
    as_students, as_teams = (_matched(way, owners, book) for way in (Moodle(), MoodleGroups()))
    if not as_teams or as_students == as_teams:
        return Moodle()
    if len(as_students) >= len(as_teams):
        why = "The folders' names are those of students, and also those of groups."
        raise ambiguous(why, [Moodle.name, MoodleGroups.name])
    return MoodleGroups()


def _matched(layout: Layout, owners: set[Owner], book: Gradebook) -> dict[Owner, list[Row]]:
    found = {}
    for owner in owners:
        with suppress(Unmatched):
            found[owner] = layout.rows(owner, book)
    return found


def _worksheet(book: Gradebook) -> MoodleWorksheet:
    if not isinstance(book, MoodleWorksheet):
        raise Unmatched("the file is Moodle's, and the gradebook is not")
    return book
