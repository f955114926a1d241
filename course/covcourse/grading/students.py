"""Gather the students of one or more downloads, each with their files and gradebook rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from . import layouts
from .files import File, listed
from .gradebooks import Gradebook, Row
from .layouts import Layout, Owner, Unmatched
from .notices import Notice, Topic, some


@dataclass(eq=False)
class Student:
    """A student or a team. `name` is unique in the class; `unmatched` says why `rows` is empty."""

    name: str
    owner: Owner
    files: list[File] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    unmatched: str = ""
    late: bool = False
    for_group: bool = False


class Fate(NamedTuple):
    """What became of one file: it was "graded", "set aside" or "clutter"."""

    file: str
    student: str
    fate: str
    reason: str = ""


@dataclass
class Class:
    """The students, the files that are nobody's, and how the downloads were read."""

    students: list[Student] = field(default_factory=list)
    fates: list[Fate] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


@contextmanager
def gathered(
    sources: Sequence[Path], book: Gradebook | None = None, layout: str | None = None
) -> Iterator[Class]:
    """Yield the class, and keep its zips open meanwhile. `layout` is for the first download."""
    found = Class()
    with ExitStack() as stack:
        for k, source in enumerate(sources):
            files = stack.enter_context(listed(source))
            _add(found, source, files, book, layout if k == 0 else None)
        _tell_namesakes_apart(found.students)
        found.students.sort(key=lambda student: (student.name.casefold(), student.name))
        yield found


def _add(
    found: Class, source: Path, everything: list[File], book: Gradebook | None, name: str | None
) -> None:
    files = [file for file in everything if not file.clutter]
    if not any(file.open for file in files):
        raise ValueError(f"There are no submitted files in {source}.")
    zipped = source.is_file()
    layout = (
        layouts.named(name, files, book, zipped) if name else layouts.choose(files, book, zipped)
    )
    students = _students(layout, files, book)
    if not students:
        raise ValueError(f"No file in {source} is named as in {layout.about}.")
    strays = [file.path for file in files if file.open and not layout.owner(file)]
    found.fates += [Fate(path, "", "set aside", "does not say whose it is") for path in strays]
    found.fates += [Fate(f.path, "", "clutter") for f in everything if f.clutter and f.open]
    found.notices.append(Notice(Topic.LAYOUT, f"{layout.name}, for {source}: {layout.about}."))
    if strays:
        found.notices.append(Notice(Topic.SET_ASIDE, f"Named after nobody: {some(strays, 10)}."))
    earlier = list(found.students)
    for student in students:
        if same := next((other for other in earlier if _is_same(student, other)), None):
            same.files += [File((source.name, *file.parts), file.open) for file in student.files]
            same.late |= student.late
        else:
            found.students.append(student)


def _students(layout: Layout, files: list[File], book: Gradebook | None) -> list[Student]:
    students: dict[Owner, Student] = {}
    for file in files:
        if owner := layout.owner(file):
            student = students.setdefault(owner, Student(owner.name, owner))
            student.late |= layout.is_late(file)
            if file.open:
                student.files.append(file)
    if book:
        for student in students.values():
            _match(student, layout, book)
    return list(students.values())


def _match(student: Student, layout: Layout, book: Gradebook) -> None:
    try:
        student.rows = layout.rows(student.owner, book)
        student.for_group = layout.stands_for_group(student.owner, student.rows[0])
    except Unmatched as reason:
        student.unmatched = str(reason)


def _is_same(student: Student, other: Student) -> bool:
    """Whether two downloads mean one student: by the gradebook, or else by name and id."""
    if student.rows or other.rows:
        return student.rows == other.rows
    return student.owner.named and student.owner == other.owner


def _tell_namesakes_apart(students: list[Student]) -> None:
    namesakes = Counter(student.name for student in students)
    taken: Counter[str] = Counter()
    for student in students:
        if student.owner.id and namesakes[student.name] > 1:
            student.name += f" ({student.owner.id})"
        taken[student.name] += 1
        if taken[student.name] > 1:
            student.name += f" #{taken[student.name]}"
