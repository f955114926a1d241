"""The spreadsheets that come out: grades, questions and files."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from .. import bank
from .results import NEEDS_A_RUN, Grade
from .students import Fate

GRADES = ("student", "assignment", "status", "score", "max_score", "note")
_QUESTIONS = (
    *("student", "assignment", "question", "verdict", "score", "max_score"),
    *("mistake", "mistake_id", "answer"),
)


def grade_row(result: Grade) -> dict[str, str]:
    """Return a result's row of grades.csv."""
    cells = [
        result.student.name,
        result.assignment,
        result.status,
        "" if result.score is None else f"{result.score:g}",
        str(result.max_score or ""),
        " ".join(note(result).split()),
    ]
    return dict(zip(GRADES, map(inert, cells), strict=True))


def note(result: Grade) -> str:
    """Return all that the instructor is told about one result."""
    pending = [f"No saved check for {', '.join(result.pending)}."] if result.pending else []
    return " ".join([*pending, *result.notes, *map(str, result.remarks)])


def write(
    folder: Path, grades: list[dict[str, str]], results: Sequence[Grade], fates: Sequence[Fate]
) -> None:
    """Write the three spreadsheets. `grades` can have columns that the instructor added."""
    headings = list(dict.fromkeys([*GRADES, *(heading for row in grades for heading in row)]))
    _write(folder / "grades.csv", headings, grades)
    _write(folder / "questions.csv", _QUESTIONS, _question_rows(results))
    _write(folder / "files.csv", Fate._fields, (fate._asdict() for fate in sorted(fates)))


def inert(text: str) -> str:
    """Return text with an apostrophe wherever Excel would start a formula."""
    if re.fullmatch(r"-[\d.]+(e[+-]\d+)?", text):
        return text
    # Where Excel splits at semicolons, a new cell can start in the middle of ours.
    return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])", r"\1'", text)


def _question_rows(results: Sequence[Grade]) -> Iterable[dict[str, str]]:
    for result in results:
        for line in result.lines:
            points = "" if line.status == NEEDS_A_RUN else str(line.points)
            cells = [result.student.name, result.assignment, line.name, line.status, points]
            cells += [str(bank.question(line.name).points), line.feedback, line.mistake]
            cells.append(line.answer)
            yield dict(zip(_QUESTIONS, (" ".join(cell.split()) for cell in cells), strict=True))


def _write(path: Path, headings: Sequence[str], rows: Iterable[Mapping[str, str]]) -> None:
    """The byte-order mark makes Excel read accents."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, headings)
        writer.writeheader()
        writer.writerows({key: inert(cell) for key, cell in row.items()} for row in rows)
