"""Canvas's gradebook export: a column for each assignment, and a row of their points."""

import re
from collections.abc import Iterator, Sequence

from ... import bank
from .. import names
from ..notices import Notice, Topic
from ..table import NUMBER, Cells, CsvFile, printable
from .base import Column, Gradebook, Row, titles

_SHEET_WORDS = {"sheet", "exercise", "exercises"}


class CanvasExport(Gradebook):
    """The file that Grades > Export gives."""

    def __init__(self, table: CsvFile) -> None:
        super().__init__(table, table.keys.index("id"), r"(\d+)(?:[.,]0+)?")

    @staticmethod
    def is_header(keys: list[str], below: Cells) -> bool:
        """Return whether these are the headings of such a file."""
        return "id" in keys and ("student" in keys or "lastname" in keys)

    def columns(self) -> list[Column]:
        """Return the columns with a number in the row "Points Possible"."""
        for row in self.table.body:
            if "points possible" in map(names.key, row):
                points = {k: cell.strip() for k, cell in enumerate(row)}
                return [
                    Column(k, self.table.header[k], cell)
                    for k, cell in points.items()
                    if NUMBER.fullmatch(cell)
                ]
        raise ValueError('The Canvas export has lost its "Points Possible" row. Export it again.')

    def is_student(self, row: Row) -> bool:
        """Return False for the row that Canvas adds for its Student View."""
        return names.words(row.name) != ["student", "test"]

    def remarks(self, handed_in: Sequence[Row]) -> Iterator[Notice]:
        """Warn of a heading that the import passes over."""
        for column in self.targets.values():
            if "final" in names.key(column.heading):
                yield Notice(
                    Topic.GRADEBOOK,
                    f'Canvas is reported to skip a column with "Final" in its name. Check that '
                    f"{printable(column.heading)!r} arrives, or rename it and export again.",
                )

    def _name(self, cells: Cells) -> str:
        by_key = dict(zip(self.table.keys, cells, strict=False))
        return by_key.get("student") or f"{by_key.get('lastname')}, {by_key.get('firstname', '')}"

    def _is_for(self, column: Column, sheet: str) -> bool:
        """The title has the sheet's number, and otherwise only words from the sheet's names."""
        title = titles(column.heading)[1]
        numbers = re.findall(r"\d+", title)
        words = set(re.findall(r"[^\W\d_]+", title))
        outline = bank.outline(sheet)
        allowed = _SHEET_WORDS | set(names.words(f"{outline.stem} {outline.title}"))
        if numbers == [sheet]:
            return words <= allowed
        return numbers == [sheet.lstrip("0")] and bool(words) and words <= allowed
