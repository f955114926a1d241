"""One student's result on one sheet. It is kept for the whole class, so it is small."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from .. import bank
from ..execution.marks import Mark
from ..execution.work import Work, has_one_try
from ..questions.variants import RELEASED, Variant
from .answers import as_read
from .notices import Notice, Topic
from .students import Student

NEEDS_A_RUN = "needs a run"
_ABOUT_HINTS = re.compile(r" ?Open a hint[^.]*\.")  # A feedback page has none.


class Line(NamedTuple):
    """One question's part in a result.

    `answer` is the answer in words. `data` is kept only for a wrong answer in an
    assignment, which may fit a classmate's numbers.
    """

    name: str
    status: str
    points: int
    answer: str = ""
    message: str = ""
    mistake: str = ""
    feedback: str = ""
    data: dict[str, Any] | None = None

    @classmethod
    def of(cls, mark: Mark, work: Work) -> Self:
        """Keep what the reports need of a mark."""
        question, answer = mark.question, as_read(mark, work)
        if mark.verdict is None:
            return cls(question.name, NEEDS_A_RUN, 0, answer)
        last_cell = "".join(work.code(question)[-1:])
        status, message, mistake = mark.verdict.given_code(last_cell)
        comparable = status == "wrong" and work.variant.assignment and not has_one_try(question)
        return cls(
            question.name,
            status,
            mark.points,
            answer,
            _ABOUT_HINTS.sub("", message),
            mistake,
            question.feedback(mistake) if mistake else "",
            mark.answer if comparable else None,
        )


@dataclass(eq=False)
class Grade:
    """Without `lines`, the sheet was not graded. The student sees `notes`, but not `remarks`."""

    student: Student
    sheet: str
    file: str = ""
    variant: Variant = RELEASED
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    remarks: list[Notice] = field(default_factory=list)
    signatures: dict[str, str] = field(default_factory=dict)
    checked_at: float = 0
    by_hand: float | None = None

    @property
    def assignment(self) -> str:
        """The sheet's name, such as 01_covariance; empty if the sheet is unknown."""
        return bank.outline(self.sheet).stem if self.sheet else ""

    @property
    def label(self) -> str:
        """The student and the sheet, for a message."""
        return f"{self.student.name}, sheet {self.sheet}" if self.sheet else self.student.name

    @property
    def pending(self) -> list[str]:
        """The questions that have an answer, but no record and no run."""
        return [line.name for line in self.lines if line.status == NEEDS_A_RUN]

    @property
    def earned(self) -> int:
        """The points that are certain."""
        return sum(line.points for line in self.lines)

    @property
    def found(self) -> int | None:
        """The score that the grader found, if it found one."""
        return self.earned if self.lines and not self.pending else None

    @property
    def score(self) -> float | None:
        """The score that counts."""
        return self.found if self.by_hand is None else self.by_hand

    @property
    def max_score(self) -> int | None:
        """The points on offer."""
        return sum(q.points for q in bank.questions(self.sheet)) if self.sheet else None

    @property
    def status(self) -> str:
        """One of "graded", "needs a run" and "not graded"."""
        if self.score is not None:
            return "graded"
        return NEEDS_A_RUN if self.pending else "not graded"

    def remark(self, topic: Topic, text: str) -> None:
        """Add something for the instructor's eyes alone."""
        self.remarks.append(Notice(topic, text))
