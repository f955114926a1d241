"""The four kinds of question, and how each judges a collected answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from covprior import Array

from . import reading
from .collect import BLANK, arguments
from .reading import Unanswered, Unreadable

TOLERANCE = 0.005  # Three significant digits are never further off than this.
STANDARD_ERRORS = 6  # A normal estimate strays further once in 500 million tries.
Status = Literal["right", "wrong", "unanswered", "error", "recorded"]


class Verdict(NamedTuple):
    """The judgement of one answer. `mistake` is set when it is a known wrong answer."""

    status: Status
    message: str = ""
    mistake: str = ""


RIGHT = Verdict("right")
UNKNOWN = Verdict("wrong", "That is not a mistake I recognise. Open a hint, and check each step.")


def known(mistake: str) -> Verdict:
    """Return the verdict on a known wrong answer."""
    return Verdict("wrong", mistake, mistake)


@dataclass(frozen=True)
class Question(ABC):
    """A question's variable name, its points, and the lesson section that teaches it."""

    name: str
    title: str
    points: int
    section: str

    def calls(self, grading: bool = False) -> list[list[Any]] | None:
        """Return the arguments to try a function on; None if the answer is a value."""
        return None

    def judge(self, collected: Mapping[str, Any], grading: bool = False) -> Verdict:
        """Judge what `collect` returned for this question."""
        try:
            return self._judge(collected, grading)
        except Unanswered:
            return Verdict("unanswered")
        except Unreadable as problem:
            return Verdict("wrong", str(problem))

    def feedback(self, mistake: str) -> str:
        """Return the words for the mistake that a verdict names."""
        return mistake

    def shown(self, verdict: Verdict) -> Verdict:
        """Return as much of a verdict as the student may see before handing in."""
        return verdict

    @abstractmethod
    def _judge(self, collected: Mapping[str, Any], grading: bool) -> Verdict: ...


@dataclass(frozen=True)
class Number(Question):
    """A number or an array. `mistakes` maps feedback to the wrong answer that earns it."""

    answer: ArrayLike
    mistakes: Mapping[str, ArrayLike]

    def _judge(self, collected: Mapping[str, Any], grading: bool) -> Verdict:
        given = reading.numbers(collected["value"], np.shape(self.answer))
        if _close(given, self.answer):
            return RIGHT
        for feedback, wrong in self.mistakes.items():
            if _close(given, wrong):
                return known(feedback)
        if _close(given / 100, self.answer):
            return Verdict("wrong", "That looks like a percentage. Write 25% as 0.25.")
        if _close(-given, self.answer):
            return known("The size is right, but the sign is not.")
        nearly = _close(given, self.answer, slack=0.05 * np.abs(self.answer))
        if nearly and not isinstance(self.answer, int):
            return Verdict("wrong", "Close. If you rounded, keep three significant digits.")
        return UNKNOWN


@dataclass(frozen=True)
class Choice(Question):
    """One letter. `mistakes` maps every wrong letter to its feedback."""

    answer: str
    mistakes: Mapping[str, str]

    def _judge(self, collected: Mapping[str, Any], grading: bool) -> Verdict:
        chosen = reading.letter(collected["value"], "".join(sorted([self.answer, *self.mistakes])))
        return RIGHT if chosen == self.answer else known(self.mistakes[chosen])


@dataclass(frozen=True)
class Function(Question):
    """A function to write without `covprior`, compared with `answer` on many arguments.

    `edges` are fixed arguments, and `draw` makes random ones. For a simulation, `answer`
    gives the exact share and `error` the standard error of a right simulation.
    """

    answer: Callable[..., ArrayLike]
    mistakes: Mapping[str, Callable[..., ArrayLike]]
    draw: Callable[[np.random.Generator], Sequence[Any]]
    edges: Sequence[Sequence[Any]] = ()
    error: Callable[..., float] | None = None

    def calls(self, grading: bool = False) -> list[list[Any]]:
        """Return the arguments that the self-check and the grader both try."""
        rng, count = np.random.default_rng(0), (4 if self.error else 12)
        drawn = [self.draw(rng) for _ in range(count)]
        calls = [*drawn, *self.edges]
        return [[np.asarray(arg).tolist() for arg in call] for call in calls]

    def _judge(self, collected: Mapping[str, Any], grading: bool) -> Verdict:
        if "results" not in collected:
            if collected["value"] == BLANK:
                raise Unanswered
            raise Unreadable(f"{self.name} must be a function, made with `def`.")
        calls, results = self.calls(grading), collected["results"]
        if results and all(result == BLANK for result in results):
            raise Unanswered
        given, trouble = [], None
        if "error" in collected:
            trouble = Verdict(
                "error", f"{self._show(calls[len(results)])} raised {collected['error']}"
            )
        elif len(results) != len(calls):
            raise ValueError("Some results are missing.")
        for call, result in zip(calls, results, strict=False):
            try:
                given.append(reading.numbers(result, np.shape(self.answer(*arguments(call)))))
            except (Unreadable, Unanswered) as problem:
                trouble = Verdict("wrong", f"I called {self._show(call)}.\n{problem}")
                break
        if collected.get("library"):
            raise Unreadable("Calling covprior does not count here. Write the steps yourself.")
        # A wrong result on an ordinary input says more than trouble on a later edge case.
        miss = self._first_miss(self.answer, calls, given)
        if miss is None:
            return trouble or RIGHT
        example = f"{self._show(calls[miss])} gave {_text(results[miss])}, which is not right."
        for feedback, wrong in self.mistakes.items():
            if len(given) > 2 and self._first_miss(wrong, calls, given) is None:
                return Verdict("wrong", f"{feedback}\n{example}", feedback)
        if self.error and given[miss] > 1:
            example += " A share lies between 0 and 1: it is neither a count nor a percentage."
        return Verdict("wrong", example)

    def _first_miss(
        self, model: Callable[..., ArrayLike], calls: list[list[Any]], given: list[Array]
    ) -> int | None:
        for k, (call, result) in enumerate(zip(calls, given, strict=False)):
            slack = STANDARD_ERRORS * self.error(*arguments(call)) if self.error else 0
            with np.errstate(all="ignore"):
                if not _close(result, model(*arguments(call)), slack):
                    return k
        return None

    def _show(self, call: Sequence[Any]) -> str:
        return f"{self.name}({', '.join('rng' if isinstance(a, dict) else _text(a) for a in call)})"


@dataclass(frozen=True)
class Design(Question):
    """A prior to design.

    `mistakes` maps feedback to a test for that fault, and they are tried in order. A test
    may return a sentence in place of True, to say what it found.
    """

    kind: Literal["LKJ", "JointPrior", "scale"]
    mistakes: Mapping[str, Callable[[Any], Any]]

    def _judge(self, collected: Mapping[str, Any], grading: bool) -> Verdict:
        prior = reading.prior(collected["value"], self.kind)
        for feedback, is_at_fault in self.mistakes.items():
            try:
                if found := is_at_fault(prior):
                    detail = f" {found}" if isinstance(found, str) else ""
                    return Verdict("wrong", feedback + detail, feedback)
            except ValueError as error:
                raise Unreadable(f"I cannot check that prior. {error}") from None
        return RIGHT


def misses(what: str, found: float, wanted: float, slack: float) -> str:
    """Return a sentence about a design that misses its target, or "" if it does not."""
    return "" if abs(found - wanted) <= slack else f"{what} is {found:.3f}."


def _close(given: Array, expected: ArrayLike, slack: Any = 0) -> bool:
    expected = np.asarray(expected, dtype=float)
    return given.shape == expected.shape and bool(
        np.all(np.isclose(given, expected, rtol=TOLERANCE, atol=1e-9 + slack))
    )


def _text(value: Any) -> str:
    if np.ndim(value):
        items = [_text(item) for item in value[:6]] + ["..."] * (len(value) > 6)
        return f"[{', '.join(items)}]"
    return str(value) if isinstance(value, bool) else f"{value:.6g}"
