"""The spreadsheets that come out: grades, questions and files."""

from collections.abc import Iterator, Sequence

from ..filing.students import Student
from ..incoming import table
from ..marking.grades import Grade
from ..record.folder import KEPT
from ..record.ledger import Entry, Kind


def all_spreadsheets(
    grades: Sequence[Grade], students: Sequence[Student], entries: Sequence[Entry]
) -> dict[str, bytes]:
    """Return the three by name. In files.csv, every file that the folder was given has its fate."""
    listed = [grade for grade in grades if grade.has_row]
    tables = {
        "questions.csv": _questions(listed),
        "files.csv": _files(grades, students, entries),
        "grades.csv": _grades(listed),
    }
    return {name: table.spreadsheet(map(_cells, rows)) for name, rows in tables.items()}


def _grades(grades: Sequence[Grade]) -> Iterator[Sequence[object]]:
    yield "student", "assignment", "status", "score", "max_score", "note"
    for grade in grades:
        most = grade.homework.points or None
        yield grade.student.name, grade.homework.name, grade.status, grade.score, most, grade.note


def _questions(grades: Sequence[Grade]) -> Iterator[Sequence[object]]:
    marks = "verdict", "score", "max_score"
    yield "student", "assignment", "question", *marks, "mistake", "mistake_id", "answer"
    for grade in grades:
        for line in grade.lines:
            where = grade.student.name, grade.homework.name, line.name
            verdict = "by hand" if line.by_hand else line.status
            most = grade.homework.questions[line.name].points
            yield *where, verdict, line.points, most, line.feedback, line.mistake, line.answer


def _files(
    grades: Sequence[Grade], students: Sequence[Student], entries: Sequence[Entry]
) -> Iterator[Sequence[object]]:
    whose = {entry: student.name for student in students for entry in student.entries}
    fates = {entry: ("withdrawn", "") for entry in entries if entry.withdrawn}
    fates |= {entry: ("clutter", "") for entry in entries if entry.kind == Kind.CLUTTER}
    fates |= {entry: ("set aside", why) for grade in grades for entry, why in grade.aside.items()}
    fates |= {e: ("set aside", "was given again") for grade in grades for e in grade.replaced}
    fates |= {grade.entry: ("graded", "") for grade in grades if grade.entry}
    yield "file", "student", "fate", "reason", "number", "download", "assignment", "kept_as"
    for entry in (entry for entry in entries if entry.kind != Kind.NOTHING):
        fate = fates.get(entry, ("set aside", "does not say whose it is"))
        copy = entry.kept_as and f"{KEPT}/{entry.kept_as}"
        yield entry.path, whose.get(entry), *fate, entry.number, entry.source, entry.homework, copy


def _cells(row: Sequence[object]) -> list[str]:
    values = (f"{value:g}" if isinstance(value, float) else value for value in row)
    return ["" if value is None else " ".join(str(value).split()) for value in values]
