"""What every question has, and the verdict on an answer."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from inspect import cleandoc
from typing import Any, Literal, NamedTuple

from . import typos
from .reading import Unanswered, Unreadable
from .variants import RELEASED, Variant

TOLERANCE = 0.005  # Three significant digits are never further off than this.
Status = Literal["right", "wrong", "unanswered", "error", "recorded"]


class Verdict(NamedTuple):
    """The judgement of one answer.

    `mistake` is the id of a known mistake, or two ids joined by "+". An id means the
    same in every variant of its question.
    """

    status: Status
    message: str = ""
    mistake: str = ""

    def given_code(self, code: str) -> "Verdict":
        """Return the verdict with any slip that only the answer's code shows.

        Such a slip can land on a known mistake by chance, as 3^2 gives 1, so it comes first.
        """
        if self.status != "wrong" or not (advice := typos.explain_silent(code)):
            return self
        if self.mistake or self == UNKNOWN:
            return Verdict("wrong", advice)
        return Verdict("wrong", f"{self.message}\n{advice}")


RIGHT = Verdict("right")
UNKNOWN = Verdict("wrong", "That is not a mistake I recognise. Open a hint, and check each step.")
_NO_DIRECTION = Verdict("wrong", "That does not meet the question. Check it against each demand.")


@dataclass(frozen=True, kw_only=True, eq=False)
class Question(ABC):
    """One question, with its numbers drawn.

    Attributes
    ----------
    title, points, section
        The same in every variant. `section` is the lesson's heading that teaches it.
    prompt, hints, worked : str
        Markdown. Indentation, and line breaks within a paragraph, are dropped.
    code : str
        The model answer, as a learner would write it.
    mistakes : mapping
        The feedback for each known mistake, by its id.
    rarer : mapping
        More mistakes. They take no part in the draw, so adding one changes no variant.
        One is named only where no other known answer lies.
    steering : sequence of str
        The mistakes whose feedback says "too high" or "too low". An assignment hides them.
    name, sheet, variant
        The answer's variable, and where the question came from. The bank fills these in.
    """

    title: str
    points: int
    section: str
    prompt: str
    hints: tuple[str, str]
    worked: str
    code: str = ""
    mistakes: Mapping[str, str] = field(default_factory=dict)
    rarer: Mapping[str, str] = field(default_factory=dict)
    steering: Sequence[str] = ()
    name: str = ""
    sheet: str = ""
    variant: Variant = RELEASED

    def __post_init__(self) -> None:
        if self.code.startswith("\n"):
            object.__setattr__(self, "code", cleandoc(self.code).strip())

    def asks(self) -> str:
        """Return all that a learner must read to answer."""
        return self.prompt

    def calls(self) -> list[list[Any]] | None:
        """Return the arguments to try a function on; None if the answer is a value."""
        return None

    def judge(self, collected: Mapping[str, Any]) -> Verdict:
        """Judge what `collect` returned for this question, or the error that came in its place."""
        if "raised" in collected:
            return Verdict("error", str(collected["raised"]))
        try:
            return self._judge(collected)
        except Unanswered:
            return Verdict("unanswered")
        except Unreadable as problem:
            return Verdict("wrong", str(problem))

    def accepts(self, collected: Mapping[str, Any]) -> bool:
        """Return whether an answer is right, without the work of naming a mistake."""
        try:
            return "raised" not in collected and self._accepts(collected)
        except (Unanswered, Unreadable):
            return False

    def shown(self, verdict: Verdict) -> Verdict:
        """Return as much of a verdict as the student may see before handing in."""
        if self.variant.assignment and verdict.mistake in self.steering:
            return _NO_DIRECTION
        return verdict

    def feedback(self, mistake: str) -> str:
        """Return the words for the mistake that a verdict names."""
        words = [self._words(part) for part in mistake.split("+")]
        return words[0] if len(words) == 1 else "\n".join(["I see two slips.", *words])

    def is_clear(self, released: "Question") -> bool:
        """Return whether this draw can be told from its mistakes and from the public sheet."""
        return True

    def _accepts(self, collected: Mapping[str, Any]) -> bool:
        return self._judge(collected).status == "right"

    def _words(self, mistake: str) -> str:
        return self.mistakes.get(mistake) or self.rarer[mistake]

    def _known(self, *mistakes: str) -> Verdict:
        mistake = "+".join(sorted(mistakes))
        return Verdict("wrong", self.feedback(mistake), mistake)

    @abstractmethod
    def _judge(self, collected: Mapping[str, Any]) -> Verdict: ...
