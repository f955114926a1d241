"""The spreadsheets that come out: grades, questions and files."""

from collections.abc import Iterator, Sequence

from ..filing.students import Student
from ..incoming.table import spreadsheet
from ..marking.grades import Grade
from ..record.folder import KEPT
from ..record.ledger import NEEDS_A_RUN, Entry, Kind

_GRADES = ("student", "assignment", "status", "score", "max_score", "note")
_QUESTIONS = (
    *("student", "assignment", "question", "verdict", "score", "max_score"),
    *("mistake", "mistake_id", "answer"),
)
_FILES = ("file", "student", "fate", "reason", "number", "download", "assignment", "kept_as")


def grades_csv(grades: Sequence[Grade]) -> bytes:
    """Return grades.csv."""
    rows = (
        [g.student.name, g.homework.name, g.status, g.score, g.homework.points or None, note(g)]
        for g in grades
    )
    return _file(_GRADES, rows)


def questions_csv(grades: Sequence[Grade]) -> bytes:
    """Return questions.csv."""
    return _file(_QUESTIONS, (row for grade in grades for row in _question_rows(grade)))


def files_csv(
    entries: Sequence[Entry], students: Sequence[Student], grades: Sequence[Grade]
) -> bytes:
    """Return files.csv, in which every file that the folder was given has its fate."""
    whose = {entry: student.name for student in students for entry in student.entries}
    fates = {entry: ("set aside", why) for grade in grades for entry, why in grade.aside.items()}
    fates |= {e: ("set aside", "was given again") for grade in grades for e in grade.replaced}
    fates |= {grade.entry: ("graded", "") for grade in grades if grade.entry}
    rows = (
        [entry.path, whose.get(entry), *(fates.get(entry) or _fate(entry)), entry.number]
        + [entry.source, entry.homework, entry.kept_as and f"{KEPT}/{entry.kept_as}"]
        for entry in entries
        if entry.kind != Kind.NOTHING
    )
    return _file(_FILES, rows)


def note(grade: Grade) -> str:
    """Return all that the instructor is told about one grade."""
    unchecked = grade.open(NEEDS_A_RUN)
    pending = [f"No saved check for {', '.join(unchecked)}."] if unchecked else []
    return " ".join([*pending, *grade.notes, *map(str, grade.remarks)])


def _fate(entry: Entry) -> tuple[str, str]:
    if entry.kind == Kind.CLUTTER:
        return "clutter", ""
    return ("withdrawn", "") if entry.withdrawn else ("set aside", "does not say whose it is")


def _question_rows(grade: Grade) -> Iterator[list[object]]:
    points = {question.name: question.points for question in grade.homework.questions}
    for line in grade.lines:
        verdict = "by hand" if line.by_hand else line.status
        where: list[object] = [grade.student.name, grade.homework.name, line.name]
        yield [
            *where,
            verdict,
            line.points,
            points[line.name],
            line.feedback,
            line.mistake,
            line.answer,
        ]


def _file(headings: Sequence[str], rows: Iterator[Sequence[object]]) -> bytes:
    return spreadsheet(
        headings, (dict(zip(headings, map(_cell, row), strict=True)) for row in rows)
    )


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    return "" if value is None else " ".join(str(value).split())
