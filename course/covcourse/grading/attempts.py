"""Read a student's files as work on sheets, and decide which work is this homework."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .. import bank
from ..execution import cells
from ..execution.cells import Ungradable
from ..execution.work import Work, sheets_opened, works_in
from .files import File, unpacked
from .students import Student

PUBLIC = "public"
CLUTTER = "is clutter"
UNTOUCHED = "has no answers in it"
IN_SOLUTIONS = "is in a folder of worked solutions"


class Attempt(NamedTuple):
    """One file, read as one sheet: the work, or the reason why it is none."""

    file: str
    sheet: str
    work: Work | None = None
    reason: str = ""
    digest: str = ""


def attempts(student: Student) -> Iterator[Attempt]:
    """Read each of the student's files, one at a time."""
    for outer in student.files:
        try:
            for file in unpacked(outer):
                yield from _read(file)
        except Ungradable as reason:
            yield Attempt(outer.path, _sheet_named(outer), reason=str(reason))


def _read(file: File) -> list[Attempt]:
    if file.clutter:
        return [Attempt(file.path, "", reason=CLUTTER)]
    content = b""
    try:
        content = file.read()
        works = works_in(cells.read(content))
    except Ungradable as reason:
        opened = sheets_opened(content[: 2**20].decode("latin-1"))
        return [Attempt(file.path, opened[0] if opened else _sheet_named(file), None, str(reason))]
    digest = hashlib.sha256(content).hexdigest()[:16]
    found = [Attempt(file.path, work.sheet, work, "", digest) for work in works]
    return [attempt._replace(reason=_no_submission(attempt, file)) for attempt in found]


def _no_submission(attempt: Attempt, file: File) -> str:
    assert attempt.work
    if "solutions" in file.parts[:-1] and attempt.work.is_solution:
        return IN_SOLUTIONS
    if attempt.work.variant.seed is not None:
        return "is a practice sheet"
    if not attempt.work.started:
        return UNTOUCHED
    return ""


def _sheet_named(file: File) -> str:
    """The sheet that an unreadable file was meant to be, if its name says."""
    name = file.parts[-1].lower()
    return next((sheet for sheet in bank.sheets() if bank.outline(sheet).stem in name), "")


@dataclass(frozen=True)
class Homework:
    """The sheets that are being graded, and for each the assignments that pass as it."""

    sheets: dict[str, set[str]]

    def refusal(self, work: Work) -> str:
        """Return why a piece of work is not this homework, or ""."""
        if work.sheet not in self.sheets:
            return f"is sheet {work.sheet}, which is not being graded"
        if (name := work.variant.assignment or PUBLIC) not in self.sheets[work.sheet]:
            return f"is {_called([name])}, not {_called(self.sheets[work.sheet])}"
        if work.variant.needs_id:
            return "has no student id in its set-up cell, so it has no numbers"
        return ""


def homework(students: Sequence[Student], sheet: str | None, named: Sequence[str]) -> Homework:
    """Find the homework from what the class handed in, unless --sheet and --assignment say."""
    handed_in: dict[str, Counter[str]] = defaultdict(Counter)
    for student in students:
        works = (a.work for a in attempts(student) if a.work and not a.reason)
        for number, name in {(w.sheet, w.variant.assignment or PUBLIC) for w in works}:
            handed_in[number][name] += 1
    allowed = set(map(_assignment_name, named))
    sheets = [sheet] if sheet else sorted(handed_in)
    return Homework({s: allowed or {_leader(s, handed_in[s])} for s in sheets})


def _leader(sheet: str, counts: Counter[str]) -> str:
    """The assignment that leads all others, and that the public sheet does not lead."""
    assigned = [pair for pair in counts.most_common() if pair[0] != PUBLIC]
    if not assigned:
        return PUBLIC
    (name, count), *others = assigned
    if count >= counts[PUBLIC] and all(count > other for _, other in others):
        return name
    found = ", ".join(f"{count} on {_called([name])}" for name, count in counts.most_common())
    raise ValueError(
        f"I cannot tell which homework sheet {sheet} is: the class has {found}. Give --assignment "
        f"with its name, or with the notebook that you posted, or --assignment {PUBLIC}."
    )


def _assignment_name(given: str) -> str:
    if not given.endswith(".ipynb"):
        return given
    try:
        return works_in(cells.read(Path(given).read_bytes()))[0].variant.assignment or PUBLIC
    except Ungradable as reason:
        raise ValueError(f"{given} {reason}.") from None


def _called(names: Sequence[str] | set[str]) -> str:
    return " or ".join(
        "the public sheet" if name == PUBLIC else f"assignment {name}" for name in sorted(names)
    )
