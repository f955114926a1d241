"""Canvas's gradebook export: a column for each assignment, and a row of their points."""

import re
from collections.abc import Iterator, Mapping, Sequence

from .. import names
from ..homework import Homework
from ..notices import Notice, Topic
from ..table import NUMBER, Cells, CsvFile, printable
from .base import Column, Gradebook, Row, titles

_SHEET_WORDS = {"sheet", "exercise", "exercises"}
_STUDENT_COLUMNS = {
    *("student", "lastname", "firstname", "id", "sis user id", "sis login id"),
    *("integration id", "root account", "section"),
}
_LIKE_A_TOTAL = re.compile(r"[Ff]inal|(Current|Override) (Score|Points|Grade)")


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

    def is_for(self, column: Column, homework: Homework) -> bool:
        """Return whether the title has the sheet's number, and otherwise only its names' words."""
        title, sheet = titles(column.heading)[1], homework.sheet
        if not homework.is_first_on_its_sheet:
            return names.squashed(title) in map(names.squashed, [homework.name, homework.title])
        numbers = re.findall(r"\d+", title)
        words = set(re.findall(r"[^\W\d_]+", title))
        allowed = _SHEET_WORDS | set(names.words(f"{homework.name} {homework.title}"))
        if numbers == [sheet]:
            return words <= allowed
        return numbers == [sheet.lstrip("0")] and bool(words) and words <= allowed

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

    def _public_id(self, row: Row) -> str:
        return row.id

    def _needed_in_upload(self, column: Column) -> list[int]:
        """Canvas refuses a file without the columns from the name to the section."""
        return [k for k, key in enumerate(self.table.keys) if key in _STUDENT_COLUMNS]

    def _rows_above_students(self) -> list[Cells]:
        for row in self.table.body:
            if "points possible" in map(names.key, row):
                return [row]
        raise ValueError('The Canvas export has lost its "Points Possible" row. Export it again.')
