"""List every student and homework that is missing, not graded, changed or in doubt."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ..filing.students import Books, Student
from ..incoming.canvas import CanvasAssignment
from ..marking.grades import Grade
from ..notices import Notice, Topic, some
from ..record.homework import NONE, Homework, called
from ..record.ledger import NEEDS_A_RUN, NEEDS_MARKING, Entry, Kind
from .pages import written_page

_CANVAS_GROUPS = (
    "Some files have another name than their row, as in a group assignment: {}. Each score is "
    "in the row of the member whose id the file has. Canvas gives it to the other members on "
    "import, unless the assignment assigns grades to each student individually."
)


def about_grades(grades: Sequence[Grade]) -> Iterator[Notice]:
    """Yield what there is to say about each grade."""
    for grade in grades:
        for topic, text in _about(grade):
            yield Notice(topic, f"{grade.label}: {text}", grade.homework.name)


def _about(grade: Grade) -> Iterator[tuple[Topic, str]]:
    if grade.status == NEEDS_A_RUN:
        rest = f"The rest earns {grade.earned:g} of {grade.homework.points:g}."
        yield Topic.NEEDS_A_RUN, f"no saved check for {', '.join(grade.open(NEEDS_A_RUN))}. {rest}"
    elif grade.score is None and not grade.open(NEEDS_MARKING):
        yield (
            Topic.NOT_GRADED,
            " ".join(grade.notes) or "No file, and no score for the whole of it.",
        )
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


def about_homework(
    homework: Homework, students: Sequence[Student], grades: Sequence[Grade], books: Books
) -> Iterator[Notice]:
    """Say what a homework is, and who has not handed it in."""
    name = homework.name
    yield Notice(Topic.HOW, f"The homework {name} is {called(homework.assignments)}.", name)
    own = [grade for grade in grades if grade.homework is homework]
    waiting = Counter(q for grade in own if grade.score is None for q in grade.open(NEEDS_MARKING))
    for question, count in waiting.items():
        page = written_page(homework, question)
        text = f"{count} to go for {question}. Read {page}, and fill in their rows of marks.csv."
        yield Notice(Topic.NEEDS_MARKING, text, name)
    downloads = {grade.entry.download for grade in own if grade.entry}
    tried = {grade.student for grade in own} | {
        grade.student
        for grade in grades
        if grade.homework is NONE and any(entry.download in downloads for entry in grade.aside)
    }
    if name not in books:
        known = [student for student in students if student.entries and student not in tried]
        absent = [student.name for student in known]
    else:
        covered = {row.id for student in tried for row in student.rows.get(name, [])}
        rows = books[name].rows.values()
        absent = [str(r) for r in rows if r.id not in covered and books[name].is_student(r)]
    groups = [f"{g.student.name} in {g.student.rows[name][0]}" for g in own if _is_canvas_group(g)]
    if not groups:
        yield from (
            Notice(Topic.NO_SUBMISSION, f"{who}, {homework.label}.", name) for who in absent
        )
        return
    yield Notice(Topic.GRADEBOOK, _CANVAS_GROUPS.format("; ".join(groups)), name)
    if absent:
        text = f"No file has their id, so check that a group covers them: {'; '.join(absent)}."
        yield Notice(Topic.LOOK, text, name)


def _is_canvas_group(grade: Grade) -> bool:
    """Canvas's export does not say who is in a group, so its other members look absent."""
    is_canvas = grade.entry is not None and grade.entry.layout == CanvasAssignment.name
    return is_canvas and grade.homework.name in grade.student.for_group


def scores(grades: Sequence[Grade]) -> dict[str, dict[str, float]]:
    """Return the scores by homework and student."""
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for grade in grades:
        if grade.score is not None:
            found[grade.homework.name][grade.student.name] = grade.score
    return found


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
