"""A question that an instructor wrote. A student's notebook never has its key."""

from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from . import reading
from .base import RIGHT, TOLERANCE, Question, Verdict
from .collect import BLANK
from .variants import Form

RECORDED = Verdict("recorded", "Your instructor's own questions are marked after you hand in.")


@dataclass(frozen=True, kw_only=True, eq=False)
class Own(Question):
    """A number, a letter or a written text. Without a `key`, any answer of that form is recorded.

    A number is right `within` that distance of the key. By default that is 0.5% of the key, or
    nothing if the key is an `int`, and so a count.
    """

    form: Form
    key: float | str | None = None
    within: float | None = None
    title: str = ""
    section: str = ""
    prompt: str = ""
    hints: tuple[str, str] = ("", "")
    worked: str = ""

    def _judge(self, collected: Mapping[str, Any]) -> Verdict:
        given = self._read(collected["value"])
        if self.key is None:
            return RECORDED
        if isinstance(self.key, str) or isinstance(given, str):
            return RIGHT if given == self.key else Verdict("wrong")
        slack = self.within
        if slack is None:
            slack = 0 if isinstance(self.key, int) else TOLERANCE * abs(self.key)
        if abs(given - self.key) <= slack + 1e-9 * min(abs(self.key) or 1, 1):
            return RIGHT
        is_rounded = given == float(f"{self.key:.2g}")
        return Verdict("wrong", "That is rounded too far." if is_rounded else "")

    def _read(self, value: Any) -> float | str:
        if self.form == "number":
            return float(reading.numbers(value, ()))
        if self.form == "letter":
            return reading.letter(value, ascii_uppercase)
        if value == BLANK or is_blank_text(value):
            raise reading.Unanswered
        if not isinstance(value, str):
            raise reading.Unreadable(
                "Write your answer as text, between three quotes on each side."
            )
        return value


def is_blank_text(value: object) -> bool:
    """Return whether this is a written answer that still has only its dots."""
    return isinstance(value, str) and value.strip() == "..."
