"""List every student and homework that is missing, not graded, changed or in doubt."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ..filing.students import Books, Student
from ..incoming.base import Gradebook
from ..incoming.canvas import CanvasAssignment
from ..marking import copies
from ..marking.grades import Classes, Grade
from ..notices import Notice, Topic, some
from ..record.homework import NONE, Homework, called
from ..record.ledger import NEEDS_A_RUN, NEEDS_MARKING, Entry, Kind
from .pages import written_page

_CANVAS_GROUPS = (
    "Some files have another name than their row, as in a group assignment: {}. Each score is "
    "in the row of the member whose id the file has. Canvas gives it to the other members on "
    "import, unless the assignment assigns grades to each student individually."
)


def about_term(
    classes: Classes, grades: Sequence[Grade], students: Sequence[Student], books: Books
) -> Iterator[Notice]:
    """Yield what there is to say about each homework, and then about each grade."""
    for homework, own in classes.items():
        book = books.get(homework.name)
        about = _about(homework, own, _absent(homework, grades, students, book))
        for notice in (*copies.compare(homework, own, book), *about):
            yield notice._replace(homework=homework.name)
    for grade in grades:
        label = ", ".join(filter(None, [grade.student.called, grade.homework.label]))
        for topic, text in _standing(grade):
            yield Notice(topic, f"{label}: {text}", grade.homework.name)


def _standing(grade: Grade) -> Iterator[tuple[Topic, str]]:
    if grade.status == NEEDS_A_RUN:
        rest = f"The rest earns {grade.earned:g} of {grade.homework.points:g}."
        yield Topic.NEEDS_A_RUN, f"no saved check for {', '.join(grade.open(NEEDS_A_RUN))}. {rest}"
    elif grade.score is None and not grade.open(NEEDS_MARKING):
        yield Topic.NOT_GRADED, " ".join(grade.notes) or "No file, and no score for all of it."
    if grade.late:
        yield Topic.STATUS, "late in Canvas. No points are taken."
    yield from ((remark.topic, remark.text) for remark in grade.remarks)


def set_aside(grades: Sequence[Grade], entries: Sequence[Entry]) -> Iterator[Notice]:
    """Yield the files that do not count, unless they are why a grade is listed as not graded."""
    for grade in (grade for grade in grades if grade.entry or not grade.has_row):
        by_reason = defaultdict(list)
        for entry, reason in grade.aside.items():
            if entry.kind != Kind.NOTHING:
                by_reason[reason].append(grade.file_name(entry))
        for reason, files in by_reason.items():
            subject = files[0] if len(files) == 1 else f"each of {some(files)}"
            text = f"{grade.student.called}: {subject} {reason}."
            yield Notice(Topic.SET_ASIDE, text, grade.homework.name)
    live = [entry for entry in entries if entry.kind != Kind.CLUTTER and not entry.withdrawn]
    if strays := [entry.path for entry in live if not entry.owner]:
        yield Notice(Topic.SET_ASIDE, f"Named after nobody: {some(strays, 10)}.")


def _absent(
    homework: Homework, grades: Sequence[Grade], students: Sequence[Student], book: Gradebook | None
) -> list[str]:
    """Return who has not tried. A file for no known homework, in this one's download, is a try."""
    downloads = {g.entry.download for g in grades if g.homework is homework and g.entry}
    tried = {
        g.student
        for g in grades
        if g.homework is homework
        or g.homework is NONE
        and downloads & {e.download for e in g.aside}
    }
    if book is None:
        return [student.name for student in students if student.entries and student not in tried]
    covered = {row.id for student in tried for row in student.rows.get(homework.name, [])}
    return [
        str(row) for row in book.rows.values() if row.id not in covered and book.is_student(row)
    ]


def _about(homework: Homework, grades: Sequence[Grade], who: list[str]) -> Iterator[Notice]:
    """Say what a homework is, what is still to be marked, and `who` has not tried."""
    yield Notice(Topic.HOW, f"The homework {homework.name} is {called(homework.assignments)}.")
    waiting = Counter(q for g in grades if g.score is None for q in g.open(NEEDS_MARKING))
    for question, count in waiting.items():
        page = written_page(homework, question)
        text = f"{count} to go for {question}. Read {page}, and fill in their rows of marks.csv."
        yield Notice(Topic.NEEDS_MARKING, text)
    # Canvas's export does not say who is in a group, so its other members only look absent.
    groups = [
        f"{g.student.name} in {g.student.rows[homework.name][0]}"
        for g in grades
        if g.entry and g.entry.layout == CanvasAssignment.name
        if homework.name in g.student.for_group
    ]
    if not groups:
        yield from (Notice(Topic.NO_SUBMISSION, f"{name}, {homework.label}.") for name in who)
        return
    yield Notice(Topic.GRADEBOOK, _CANVAS_GROUPS.format("; ".join(groups)))
    if who:
        text = f"No file has their id, so check that a group covers them: {'; '.join(who)}."
        yield Notice(Topic.LOOK, text)


def changes(before: Mapping[str, Mapping[str, float]], grades: Sequence[Grade]) -> Iterator[Notice]:
    """Yield each score that this run has changed, on any homework."""
    after = {(g.homework.name, alias): g.score for g in grades for alias in g.student.aliases}
    after |= {(grade.homework.name, grade.student.name): grade.score for grade in grades}
    for name, earlier in before.items():
        for student, old in earlier.items():
            new = after.get((name, student))
            if new is None:
                text = f"{student}, {name}: {old:g} is gone. If you uploaded it, clear it there."
                yield Notice(Topic.CHANGED, text)
            elif new != old:
                yield Notice(Topic.CHANGED, f"{student}, {name}: {old:g} is now {new:g}.")
