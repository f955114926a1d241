"""Canvas: its gradebook export, and its downloads of an assignment's or a quiz's files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ... import bank
from ..notices import Notice, Topic
from . import names
from .base import Column, Gradebook, Layout, Owner, Row, Unmatched, ambiguous
from .files import File
from .table import NUMBER, Cells, CsvFile, printable

_STUDENT_COLUMNS = {
    *("student", "lastname", "firstname", "id", "sis user id", "sis login id"),
    *("integration id", "root account", "section"),
}
_LIKE_A_TOTAL = re.compile(r"[Ff]inal|(Current|Override) (Score|Points|Grade)")
_ID = r"[1-9]\d*"
_UPLOAD = rf"_(?:(?P<file>{_ID})_(?P<rest>.+)|(?:text|link)\.html)"
_NAMED = re.compile(rf"(?P<name>\w*?)_(?P<late>LATE_)?(?P<id>{_ID}){_UPLOAD}")
_ANONYMOUS = re.compile(rf"(?P<name>)(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+){_UPLOAD}")
_QUIZ = re.compile(rf"(?P<who>[-a-z0-9_]*\d)_question_{_ID}_{_ID}_.+")
Parsed = dict[File, re.Match[str]]


class CanvasExport(Gradebook):
    """The file that Grades > Export gives."""

    def __init__(self, table: CsvFile) -> None:
        super().__init__(table, table.keys.index("id"), r"(\d+)(?:[.,]0+)?")
        self.pass_or_fail = {
            heading
            for row in self.rows.values()
            for heading, cell in zip(table.header, row.cells, strict=False)
            if cell.strip().lower() in ("complete", "incomplete")
        }

    @staticmethod
    def is_header(keys: list[str], below: Cells) -> bool:
        """Return whether these are the headings of such a file."""
        return "id" in keys and ("student" in keys or "lastname" in keys)

    def columns(self) -> list[Column]:
        """Return the columns with a number in the row "Points Possible", if they take points."""
        (points,) = self._rows_above_students()
        return [
            Column(k, self.table.header[k], cell.strip())
            for k, cell in enumerate(points)
            if NUMBER.fullmatch(cell.strip()) and self.table.header[k] not in self.pass_or_fail
        ]

    def ids(self, row: Row, homework: str) -> dict[str, str]:
        """Return the id, which is the student's in all of Canvas."""
        return {"canvas": row.id}

    def is_student(self, row: Row) -> bool:
        """Return False for the row that Canvas adds for its Student View."""
        return names.words(row.name) != ["student", "test"]

    def remarks(
        self, column: Column, handed_in: Sequence[Row], grades: Mapping[str, str]
    ) -> Iterator[Notice]:
        """Warn of a heading that the import may take for one of its totals."""
        if found := _LIKE_A_TOTAL.search(column.heading):
            yield Notice(
                Topic.GRADEBOOK,
                f'Canvas may skip a column with "{found[0]}" in its name. Check that '
                f"{printable(column.heading)!r} arrives, or rename it and export again.",
            )

    def _name(self, cells: Cells) -> str:
        by_key = dict(zip(self.table.keys, cells, strict=False))
        return by_key.get("student") or f"{by_key.get('lastname')}, {by_key.get('firstname', '')}"

    def _needed_in_upload(self, column: Column) -> list[int]:
        """Canvas refuses a file without the columns from the name to the section."""
        return [k for k, key in enumerate(self.table.keys) if key in _STUDENT_COLUMNS]

    def _rows_above_students(self) -> list[Cells]:
        for row in self.table.body:
            if "points possible" in map(names.key, row):
                return [row]
        raise ValueError('The Canvas export has lost its "Points Possible" row. Export it again.')


class CanvasAssignment(Layout):
    """A file is `name_[LATE_]userid_fileid_title`. A group's has one member's id."""

    name = "canvas"
    about = "Canvas's download of an assignment, name_id_id_file"
    goes_by_name = False

    def owner(self, file: File) -> Owner | None:
        """Return the name and id that the file's name starts with."""
        match = _parsed(file)
        return Owner(match["name"] or match["id"], match["id"]) if match else None

    def is_late(self, file: File) -> bool:
        """Return whether the name has Canvas's LATE."""
        match = _parsed(file)
        return bool(match and match["late"])

    @classmethod
    def rows(cls, owner: Owner, book: Gradebook) -> list[Row]:
        """Return the row with the file's id, unless the file has another student's name."""
        if owner.id.startswith("anon_"):
            raise Unmatched("an anonymous download does not say whose work it is")
        row = _row(owner.id, book)
        if cls.stands_for_group(owner, [row], book):
            for other in book.rows.values():
                if other is not row and _goes_by(other, owner.name, book):
                    raise Unmatched(f"the id is that of {row}, but the name is that of {other}")
        return [row]

    @classmethod
    def stands_for_group(cls, owner: Owner, rows: Sequence[Row], book: Gradebook) -> bool:
        """Return whether the file has some other name than its row, as a group's has."""
        return not names.within(rows[0].name, owner.name)


class CanvasQuiz(Layout):
    """A file is `nameuserid_question_questionid_fileid_title`, with nothing before the id."""

    name = "canvas-quiz"
    about = "Canvas's download of a quiz's files, nameid_question_id_id_file"
    goes_by_name = False

    def owner(self, file: File) -> Owner | None:
        """Return the name, and the digits that it ends with."""
        match = _QUIZ.fullmatch(file.parts[-1]) if file.open else None
        if not match:
            return None
        name = match["who"].rstrip("0123456789")
        digits = match["who"].removeprefix(name)
        return Owner(name.strip("_") or digits, digits)

    @classmethod
    def rows(cls, owner: Owner, book: Gradebook) -> list[Row]:
        """Return the row whose name and id spell the file's, since a name can end in a digit."""
        spelt = _ascii(owner.id if owner.name == owner.id else owner.name + owner.id)
        fits = [row for row in book.rows.values() if _ascii(row.name + row.id) == spelt]
        if len(fits) == 1 and isinstance(book, CanvasExport):
            return fits
        row = _row(owner.id, book)
        if sorted(_ascii(row.name + row.id)) != sorted(spelt):
            raise Unmatched(f"the id is that of {row}, but the name is not")
        return [row]


def named_by_canvas(files: Sequence[File], book: Gradebook | None) -> bool:
    """Return whether Canvas named these files. People also put numbers into names."""
    parsed = {file: match for file in files if (match := _parsed(file))}
    if not parsed or _each_in_own_folder(files, parsed) or _number_is_a_year(parsed):
        return False
    if all(match["name"] and not names.person(match["name"]) for match in parsed.values()):
        return False  # As in homework_1_2026_x.ipynb.
    for id_, found in _grouped((m["id"], m["name"]) for m in parsed.values()).items():
        if len(found) > 1:
            who = " and ".join(sorted(found)[:2])
            why = f"They look like Canvas's, but {who} have the same id, {id_}."
            raise ambiguous(why, ["canvas", "files"])
    _require_a_class(parsed, book)
    return True


def _each_in_own_folder(files: Sequence[File], parsed: Parsed) -> bool:
    """Whether folders say whose the files are."""
    ids_in = _grouped((file.parts[:-1], match["id"]) for file, match in parsed.items())
    several_folders = len({file.parts[:-1] for file in files if file.open}) > 1
    return several_folders and () not in ids_in and all(len(ids) == 1 for ids in ids_in.values())


def _number_is_a_year(parsed: Parsed) -> bool:
    """Whether the only "id" is shared by several people, as a year or a course's number is."""
    if len({match["id"] for match in parsed.values()}) > 1:
        return False
    people = _grouped(
        (match["file"] or file.path, (file.parts[:-1], _title(match)))
        for file, match in parsed.items()
    )
    several_names = len({match["name"] for match in parsed.values()}) > 1
    return several_names or any(len(found) > 1 for found in people.values())


def _require_a_class(parsed: Parsed, book: Gradebook | None) -> None:
    """In stats_101_2345_ana.ipynb and stats_101_2346_ben.ipynb, "stats" is not a student."""
    name, *others = {match["name"] or match["id"] for match in parsed.values()}
    titles = {_title(match) for file, match in parsed.items() if file.could_be_work} - {""}
    if others or len(titles) < 2:
        return
    rows = [book.rows.get(match["id"]) if book else None for match in parsed.values()]
    if not all(row and names.within(row.name, name) for row in rows):
        why = f"They look like Canvas's, but would all belong to somebody called {name!r}."
        raise ambiguous(why, ["canvas", "files"])


def _title(match: re.Match[str]) -> str:
    """The person, if any, that the student's own part of the name seems to mean."""
    return names.person(match["rest"] or "")


def _grouped(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, set[Any]]:
    groups = defaultdict(set)
    for key, value in pairs:
        groups[key].add(value)
    return groups


def _parsed(file: File) -> re.Match[str] | None:
    name = file.parts[-1]
    match = _ANONYMOUS.fullmatch(name) or _NAMED.fullmatch(name)
    if not match or not file.open or _QUIZ.fullmatch(name):
        return None
    if match["name"] != match["name"].lower() or re.search(r"_\d+_", match["name"]):
        return None
    stems = tuple(bank.outline(sheet).stem for sheet in bank.sheets())
    # In ana_2026_10_your_model.ipynb, the 10 is the sheet's number and not a file's id.
    return None if f"{match['file']}_{match['rest']}".startswith(stems) else match


def _row(id_: str, book: Gradebook) -> Row:
    if not isinstance(book, CanvasExport):
        raise Unmatched("the file is Canvas's, and the gradebook is not")
    if id_ not in book.rows:
        raise Unmatched(f"no row has the ID {id_}")
    return book.rows[id_]


def _goes_by(row: Row, name: str, book: Gradebook) -> bool:
    spellings = [*book.known_as(row), *row.name.split(), "".join(reversed(row.name.split()))]
    return names.squashed(name) in map(names.squashed, spellings)


def _ascii(text: str) -> str:
    """A quiz's file names keep no accented letters."""
    return names.squashed(text.encode("ascii", "ignore").decode())
