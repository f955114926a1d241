"""A question whose answer is a prior, or a text, that must meet some conditions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from . import reading
from .base import RIGHT, Question, Verdict
from .reading import Unreadable

Fault = str | tuple[str, str] | None
"""A mistake's id, or its id and a sentence on what was found, or None for a right answer."""

_EDGE = 1e-6  # A limit that is met exactly is met, whatever the last digits say.


@dataclass(frozen=True, kw_only=True, eq=False)
class Design(Question):
    """Something to design. Many answers can be right.

    Attributes
    ----------
    kind : str
        What the answer is: one of the keys of `reading.READERS`.
    fault : function
        Takes the answer, rebuilt from plain data, and returns its first fault.
    """

    kind: str
    fault: Callable[[Any], Fault]

    def shown(self, verdict: Verdict) -> Verdict:
        """In an assignment, also keep back how far a design is from its target."""
        if self.variant.assignment and verdict.mistake:
            verdict = self._known(verdict.mistake)
        return super().shown(verdict)

    def _judge(self, collected: Mapping[str, Any]) -> Verdict:
        design = reading.design(collected["value"], self.kind)
        try:
            fault = self.fault(design)
        except ValueError as error:
            raise Unreadable(f"I cannot check that. {error}") from None
        if fault is None:
            return RIGHT
        if isinstance(fault, str):
            return self._known(fault)
        mistake, found = fault
        return Verdict("wrong", f"{self.feedback(mistake)} {found}", mistake)


def above(value: float, limit: float) -> bool:
    """Return whether a value is above a limit by more than rounding."""
    return not value <= limit + _EDGE


def below(value: float, limit: float) -> bool:
    """Return whether a value is below a limit by more than rounding."""
    return not value >= limit - _EDGE


def misses(value: float, target: float, slack: float) -> bool:
    """Return whether a value is further from its target than the slack allows."""
    return above(abs(value - target), slack)


def matching(value: float, **wrong: float) -> str | None:
    """Return the id of the one mistake that gives this value, if there is just one."""
    found = [name for name, x in wrong.items() if abs(value - x) <= 0.004 * abs(x)]
    return found[0] if len(found) == 1 else None
