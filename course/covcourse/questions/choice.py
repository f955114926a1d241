"""A question whose answer is one letter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any, NamedTuple

from . import reading
from .base import RIGHT, Question, Verdict


class Option(NamedTuple):
    """One option: its id, its words, and why it is wrong. The right one has no feedback."""

    id: str
    text: str
    feedback: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Choice(Question):
    """A choice among `offered`, which get their letters in that order."""

    offered: Sequence[Option]

    @property
    def options(self) -> dict[str, Option]:
        """The options by letter."""
        return dict(zip(ascii_uppercase, self.offered, strict=False))

    @property
    def answer(self) -> str:
        """The right letter."""
        (letter,) = (letter for letter, option in self.options.items() if not option.feedback)
        return letter

    def __post_init__(self) -> None:
        mistakes = {option.id: option.feedback for option in self.offered if option.feedback}
        object.__setattr__(self, "mistakes", mistakes)
        object.__setattr__(self, "code", f'{self.name} = "{self.answer}"')

    def asks(self) -> str:
        """Return the prompt with its options."""
        listed = "\n".join(f"- **{letter}.** {o.text}" for letter, o in self.options.items())
        return f"{self.prompt.rstrip()}\n\n{listed}\n\nSet `{self.name}` to a letter in quotes."

    def shown(self, verdict: Verdict) -> Verdict:
        """In an assignment, keep back whether a letter is right."""
        if self.variant.assignment and (verdict.status == "right" or verdict.mistake):
            return Verdict("recorded", "In an assignment, a choice is marked after you hand in.")
        return verdict

    def _judge(self, collected: Mapping[str, Any]) -> Verdict:
        chosen = self.options[reading.letter(collected["value"], "".join(self.options))]
        return self._known(chosen.id) if chosen.feedback else RIGHT
