"""One homework of the term: which notebooks count as it, and where its scores go."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from ... import bank
from ...authoring.composition import parse
from ...execution.work import Work
from ...questions import Question
from ..incoming import names

PUBLIC = "public"


@dataclass(eq=False)
class Homework:
    """A homework, as the ledger stores it."""

    name: str  # What grades.csv and marks.csv call it.
    sheet: str = ""  # As `sheet_of` gives it.
    assignments: list[str] = field(default_factory=list)  # Those that count, or `PUBLIC`.
    composition: str = ""  # The text of its key, the instructor's TOML file.
    vouched: list[str] = field(default_factory=list)  # Assignments for which the key was named.
    count_missing: bool = False  # Whether questions count although most have lost their cells.
    export: str = ""  # Our copy of its gradebook.
    column: str = ""  # The heading of its column there.
    # For each column and row, every grade that an upload of ours has held.
    uploaded: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    # For each student, the number of the file that the pages last showed.
    shown: dict[str, int] = field(default_factory=dict)
    # For each student and question, the mark by hand, and the file that it was given for.
    marked: dict[str, dict[str, tuple[str, int]]] = field(default_factory=dict)
    # What `copies` last worked out, which is slow.
    fits: dict[str, dict[str, list[str]]] = field(default_factory=dict)

    @property
    def questions(self) -> dict[str, Question]:
        """The questions that were set, by name. Their titles and points are every student's."""
        return _questions(self.sheet, self.composition)

    @property
    def points(self) -> int:
        """The points on offer."""
        return sum(question.points for question in self.questions.values())

    @property
    def is_first_on_its_sheet(self) -> bool:
        """Whether the sheet's own name and number mean this homework."""
        return self.sheet in bank.sheets() and self.name == bank.outline(self.sheet).stem

    @property
    def label(self) -> str:
        """The homework, in a sentence."""
        return f"sheet {self.sheet}" if self.is_first_on_its_sheet else self.name

    @property
    def title(self) -> str:
        """The homework, as a heading."""
        if not self.sheet:
            return "Your file"
        if self.composition and not self.is_first_on_its_sheet:
            return parse(self.composition).title
        if self.sheet not in bank.sheets():
            return self.name
        again = "" if self.is_first_on_its_sheet else f" ({called(self.assignments)})"
        return f"Sheet {self.sheet} · {bank.outline(self.sheet).title}{again}"

    def takes(self, sheet: str, assignment: str) -> bool:
        """Return whether work with these questions and numbers counts."""
        return sheet == self.sheet and assignment in self.assignments


NONE = Homework("")
"""Where a file is listed if nothing says which homework it was meant for."""


def sheet_of(work: Work) -> str:
    """Return a sheet's number or, for composed homework, the names of its questions."""
    return " ".join(q.name for q in work.questions) if work.variant.composed else work.sheet


def names_on(sheet: str) -> list[str]:
    """Return the questions that notebooks of this sheet have."""
    return list(bank.outline(sheet).questions) if sheet in bank.sheets() else sheet.split()


@cache
def _questions(sheet: str, composition: str) -> dict[str, Question]:
    found = parse(composition).questions if composition else map(bank.question, names_on(sheet))
    return {question.name: question for question in found}


def homework_named(typed: str, homework: Iterable[Homework]) -> list[Homework]:
    """Return the homework with this name or else, as a person may type it, this sheet or tag."""
    homework, wanted = list(homework), names.key(typed)
    exact = [h for h in homework if names.key(h.name) == wanted]
    number = wanted.removeprefix("sheet ").zfill(2)
    tags = [h for h in homework if wanted in map(names.key, h.assignments)]
    return exact or [h for h in homework if h.sheet == number] or tags


def called(assignments: Iterable[str]) -> str:
    """Return "the public sheet" or "assignment 01-3f9a2c"."""
    return " or ".join(
        "the public sheet" if name == PUBLIC else f"assignment {name}"
        for name in sorted(assignments)
    )
