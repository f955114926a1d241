"""What a results folder remembers: each file that it was given, and the homework that was set.

Nothing in it says who is who, or which file counts: that is worked out afresh from these facts,
the gradebook and marks.csv.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self

from ..incoming.base import Owner
from ..notices import Notice
from .homework import Homework

NEEDS_A_RUN = "needs a run"
NEEDS_MARKING = "needs marking"
EARLIER = "an earlier release"  # The source of a result whose file was not kept.


class Kind(StrEnum):
    """What a file turned out to be. The values are stored."""

    WORK = "work"
    SOLUTION = "solution"  # Counts only if the student has no work of their own.
    PUBLISHED = "published"  # A worked solution in the course's own folder for them.
    UNUSABLE = "unusable"
    ROUTINE = "routine"  # The rest of a course folder that was handed in whole.
    CLUTTER = "clutter"
    NOTHING = "nothing"  # A student's folder with no file in it.


class Line(NamedTuple):
    """One question in one file. `points` is None while they are not known.

    `answer` is the answer in words. `data` is kept where it is needed again: a wrong answer
    in an assignment may fit a classmate's numbers, and one to the instructor's own question is
    judged by whatever the key is at the time. The last two come from marks.csv.
    """

    name: str
    status: str
    points: float | None
    answer: str = ""
    message: str = ""
    mistake: str = ""
    feedback: str = ""
    data: dict[str, Any] | None = None
    by_hand: bool = False
    comment: str = ""


@dataclass
class Marking:
    """What was found in one file. It is kept, so that no file is marked twice.

    `timeout` is the limit under which the file was run, or 0 if it was not. `hindered` says
    that the run lacked something that this machine may have next time. `release` is that
    of the course that marked it.
    """

    lines: list[Line] = field(default_factory=list)
    variant: dict[str, Any] = field(default_factory=dict)
    remarks: list[Notice] = field(default_factory=list)
    signatures: dict[str, str] = field(default_factory=dict)
    checked_at: float = 0
    timeout: float = 0
    hindered: bool = False
    release: str = ""


@dataclass(eq=False, kw_only=True)
class Entry:
    """One file, read as one sheet."""

    number: int = 0  # Its number in files.csv.
    download: int = 0  # The number of the download that it came in.
    source: str = ""  # That download's name.
    layout: str = ""  # How that download names students.
    path: str
    owner: Owner | None = None  # As its path says.
    late: bool = False
    kept_as: str = ""  # The name of our copy, if there is one: a digest of its content.
    kind: Kind
    reason: str = ""  # Why it is no work, if it is none.
    sheet: str = ""
    assignment: str = ""
    lacks: list[str] = field(default_factory=list)  # The questions whose cells are gone.
    homework: str = ""  # The one under which it is listed, whether or not it counts.
    withdrawn: bool = False
    marking: Marking | None = None

    @property
    def is_work(self) -> bool:
        """Whether it has answers that could count."""
        return self.kind in (Kind.WORK, Kind.SOLUTION)

    def but(self, kind: Kind, reason: str = "") -> Self:
        """Return this entry as another kind."""
        return replace(self, kind=kind, reason=reason)

    def counts_for(self, homework: Homework) -> bool:
        """Return whether it is work on this homework."""
        return self.is_work and homework.takes(self.sheet, self.assignment)


@dataclass
class Ledger:
    """The term so far.

    `export` is our copy of the latest gradebook. `scores` has each score as it was last told.
    `pages` has each student's page, so that they keep it and their name for the term.
    `written` has, for each file that we write, the digests under which it is still ours.
    """

    entries: list[Entry] = field(default_factory=list)
    homework: dict[str, Homework] = field(default_factory=dict)
    export: str = ""
    scores: dict[str, dict[str, float]] = field(default_factory=dict)
    pages: dict[str, str] = field(default_factory=dict)
    written: dict[str, list[str]] = field(default_factory=dict)

    def counting(self, entries: list[Entry]) -> list[Entry]:
        """Return those of the entries that are work on the homework they are listed under."""
        listed = [entry for entry in entries if entry.homework and not entry.withdrawn]
        return [entry for entry in listed if entry.counts_for(self.homework[entry.homework])]

    def not_set(self, homework: Homework) -> list[str]:
        """Return the questions on a homework's sheet for which most students have no cell."""
        lacks: dict[Owner | None, set[str]] = {}
        for entry in self.entries:
            if entry.counts_for(homework) and not entry.withdrawn:
                lacks[entry.owner] = lacks.get(entry.owner, set(entry.lacks)) & set(entry.lacks)
        counts = Counter(name for names in lacks.values() for name in names)
        return sorted(name for name in counts if counts[name] > max(1, len(lacks) / 2))
