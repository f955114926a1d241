"""CSV files: reading one as a spreadsheet saved it, and writing in the same way or in ours."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .names import key

MAX_BYTES = 32 * 2**20
NUMBER = re.compile(r"\d+([.,]\d+)?|[.,]\d+")
_NEGATIVE = re.compile(r"-[\d.]+(e[+-]\d+)?")
# Where Excel splits at semicolons, a new cell can start in the middle of ours.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")
csv.field_size_limit(MAX_BYTES)  # Moodle puts a student's whole online text into one cell.

Cells = list[str]


@dataclass
class CsvFile:
    """All rows of a file, among them the header and the rows of data below it.

    Only ASCII headings and numbers have to be understood. So bytes that are not UTF-8
    pass through untouched, and the file keeps whatever encoding it had.
    """

    rows: list[Cells]
    header: Cells
    body: list[Cells]
    separator: str
    newline: str
    mark: str

    @cached_property
    def keys(self) -> list[str]:
        """The headings, as they are compared."""
        return [key(cell) for cell in self.header]

    def number(self, row: Cells) -> int:
        """Return the number that a spreadsheet shows beside a row."""
        return next(k for k, other in enumerate(self.rows, start=1) if other is row)

    def text(self, rows: Iterable[Cells]) -> str:
        """Return rows with this file's separator and line ends."""
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.newline).writerows(rows)
        return text.getvalue()


def read(path: Path, is_header: Callable[[list[str], Cells], bool]) -> CsvFile | None:
    """Return the table, or None if no row is a header.

    `is_header` gets a row's keys and the row below it. The separator is the one with
    which a header shows.
    """
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path.name} passes the limit of {MAX_BYTES // 2**20} MiB.")
    text = path.read_bytes().decode("utf-8", "surrogateescape")
    if "\0" in text:
        raise ValueError(f'{path.name} is a workbook or UTF-16 text. Save it as "CSV UTF-8".')
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = io.StringIO(text.removeprefix(mark) + "\n", newline="").readlines()
    for separator in ",;\t":
        rows = list(csv.reader(lines, delimiter=separator))
        if found := _split(rows, is_header):
            _require_closed_quotes(path, lines, separator)
            header, body = found
            for row in body:
                fit(path, row, len(header))
            return CsvFile(rows, header, body, separator, newline, mark)
    return None


def spreadsheet(rows: Iterable[Sequence[str]]) -> bytes:
    """Return a file of our own. The byte-order mark makes Excel read accents."""
    csv.writer(text := io.StringIO()).writerows(map(inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def inert(text: str) -> str:
    """Return text with an apostrophe wherever Excel would start a formula."""
    return text if _NEGATIVE.fullmatch(text) else _FORMULA.sub(r"\1'", text)


def value(number: str) -> float:
    """Return the value of text that matches `NUMBER`."""
    return float(number.replace(",", "."))


def same(first: str, second: str) -> bool:
    """Return whether two cells say the same, as "7.00" and "7" do."""
    first, second = first.strip(), second.strip()
    if NUMBER.fullmatch(first) and NUMBER.fullmatch(second):
        return value(first) == value(second)
    return first == second


def printable(cell: str) -> str:
    """Return a cell for a message, with "?" for each byte that is not UTF-8."""
    return cell.strip().encode(errors="replace").decode()


def _require_closed_quotes(path: Path, lines: list[str], separator: str) -> None:
    """An open quote takes the rows below into its cell. Within one line it does no harm."""
    reader, start = csv.reader(lines, delimiter=separator), 0
    for row in reader:
        if any("\n" in cell or "\r" in cell for cell in row):
            try:
                list(csv.reader(lines[start : reader.line_num], delimiter=separator, strict=True))
            except csv.Error:
                raise ValueError(
                    f"In {path}, a quote in line {start + 1} is never closed. Close it, or take "
                    "it out."
                ) from None
        start = reader.line_num


def _split(
    rows: list[Cells], is_header: Callable[[list[str], Cells], bool]
) -> tuple[Cells, list[Cells]] | None:
    """Return the header and the body, passing over titles, empty rows and repeated headers."""
    filled = [row for row in rows if any(cell.strip() for cell in row)]
    for k, header in enumerate(filled):
        keys = [key(cell) for cell in header]
        if is_header(keys, filled[k + 1] if k + 1 < len(filled) else []):
            return header, [row for row in filled[k + 1 :] if [key(cell) for cell in row] != keys]
    return None


def fit(path: Path, row: Cells, width: int) -> None:
    """Fill a row up to the header's width, or refuse one that is wider."""
    if any(cell.strip() for cell in row[width:]):
        raise ValueError(
            f"In {path.name}, the row that starts with {printable(row[0])!r} has more cells than "
            "there are headings. Look for a separator that should be inside quotes."
        )
    row += [""] * (width - len(row))
