"""All that follows from the ledger and marks.csv: the grades, the summary and the files."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..filing.students import Books, Student
from ..marking import copies
from ..marking.by_hand import ByHand, Key
from ..marking.grades import Grade, worked_out
from ..notices import Notice, in_order
from ..record.homework import Homework
from ..record.ledger import NEEDS_MARKING, Ledger
from . import pages, spreadsheets, summary, upload


class Outputs(NamedTuple):
    """`files` has the derived files by name, and `awaited` the rows that marks.csv lacks."""

    grades: list[Grade]
    notices: list[Notice]
    files: dict[str, bytes]
    awaited: list[dict[str, str]]


def derived(
    ledger: Ledger, students: Sequence[Student], books: Books, marks: Mapping[Key, ByHand]
) -> Outputs:
    """Work out the grades once, and make everything from them."""
    everything = list(worked_out(students, ledger, marks))
    grades = [grade for grade in everything if grade.has_row]
    used = {grade.homework for grade in grades}
    homework = [one for one in ledger.homework.values() if one in used]

    files, notices = upload.files(homework, grades, books)
    for one in homework:
        notices += copies.compare(one, grades, books.get(one.name))
        notices += summary.about_homework(one, students, grades, books)
    notices += summary.about_grades(grades)
    notices += summary.set_aside(everything, ledger.entries)

    files |= pages.all_pages(ledger, homework, grades, in_order(notices))
    files["questions.csv"] = spreadsheets.questions_csv(grades)
    files["files.csv"] = spreadsheets.files_csv(ledger.entries, students, everything)
    files["grades.csv"] = spreadsheets.grades_csv(grades)
    return Outputs(grades, notices, files, list(_awaited(homework, grades, marks)))


def _awaited(
    homework: Sequence[Homework], grades: Sequence[Grade], marks: Mapping[Key, ByHand]
) -> Iterator[dict[str, str]]:
    """Yield a row for each written answer that has none, in the order of the marking pages."""
    for one in homework:
        waiting = [grade for grade in grades if grade.homework is one and grade.score is None]
        for name in (question.name for question in one.questions):
            for grade in waiting:
                if (
                    name in grade.open(NEEDS_MARKING)
                    and (grade.student, one.name, name) not in marks
                ):
                    yield {"student": grade.student.name, "assignment": one.name, "question": name}
