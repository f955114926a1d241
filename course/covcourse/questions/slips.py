"""Work a question out as a learner might: with no slip, with one, or with two."""

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any


class Slip:
    """Marks the steps of a calculation at which a learner can go wrong.

    ``slip(sd, variance=sd**2)`` is `sd`, except when the mistake with the id "variance"
    is being made. A wrong way that is None cannot happen with this variant's numbers.
    """

    def __init__(self, *made: str, rough: bool = False) -> None:
        self._made, self._rough = made, rough
        self.has_constant = False
        self._steps: list[list[str]] = []

    def __call__(self, right: Any, /, **wrong: Any) -> Any:
        """Return the result of one step."""
        if not self._made:
            self._steps.append([name for name, value in wrong.items() if value is not None])
        for name in self._made:
            if wrong.get(name) is not None:
                return wrong[name]
        return right

    def constant(self, exact: float, *, rough: float) -> float:
        """Return a constant that learners also know rounded, as 0.8 for the root of 2 / pi."""
        self.has_constant = True
        return rough if self._rough else exact

    def singles(self) -> list[str]:
        """After a right calculation, return the slips that it passed."""
        return list(dict.fromkeys(name for step in self._steps for name in step))

    def pairs(self) -> Iterable[tuple[str, str]]:
        """After a right calculation, return the slips that can be made together."""
        rivals = {frozenset(pair) for step in self._steps for pair in combinations(step, 2)}
        return [pair for pair in combinations(self.singles(), 2) if frozenset(pair) not in rivals]


Solve = Callable[..., Any]


def same(value: Any) -> Any:
    """Return the value: the step of a learner who leaves an operation out."""
    return value
