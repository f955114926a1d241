"""A question whose answer is a number or a short list of numbers."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from . import reading
from .base import RIGHT, TOLERANCE, UNKNOWN, Question, Verdict
from .slips import Slip, Solve

Values = tuple[float, ...]
Range = tuple[float, float]

# A mistake is named only when the answer fits it closely, as it stands or rounded to three
# digits. Failing that, a single slip may fit more loosely; a pair, of which there are many, not.
_CLOSELY, _LOOSELY = 0.0003, 0.002
_APART = 2.83  # Tolerances between any two known answers. No round numbers meet it exactly.
_ANYTHING = (-1e308, 1e308)
_GENERAL = {
    "percentage": "That looks like a percentage. Write 25% as 0.25.",
    "opposite_sign": "The size is right, but the sign is not.",
    "decimal_point": "The digits are right, but the decimal point is in the wrong place.",
    "rounded": "That is rounded too far. Keep three significant digits.",
}


class Rule(NamedTuple):
    """The verdict on an answer that has each entry in one of that entry's ranges."""

    ranges: list[list[Range]]
    verdict: Verdict

    def fits(self, given: list[float]) -> bool:
        """Return whether this rule applies to an answer."""
        return all(
            any(low <= x <= high for low, high in allowed)
            for x, allowed in zip(given, self.ranges, strict=True)
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class Number(Question):
    """A number, or a flat list of numbers.

    Attributes
    ----------
    solve : function
        Works the answer out. It takes a `Slip`, and marks where each mistake happens.
    whole : bool
        Whether the answer is a count, whose neighbours are wrong however large it is.
    tolerance : float
        The share by which a right answer may be off. Raise it where the lesson's own route
        rounds a step on the way.
    """

    solve: Solve
    whole: bool = False
    tolerance: float = TOLERANCE

    @cached_property
    def answer(self) -> Values:
        """The entries of the right answer."""
        return self.outcome()

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The shape of the right answer."""
        return (len(self.answer),) if len(self.answer) > 1 else ()

    @cached_property
    def slips(self) -> Slip:
        """The slips that can be made with these numbers."""
        self._work(slip := Slip())
        return slip

    def outcome(self, *made: str) -> Values:
        """Return the answer of a learner who makes these slips."""
        return self._work(Slip(*made))

    def is_clear(self, released: Question) -> bool:
        """Return whether the answer, each mistake and the public answer all lie apart."""
        assert isinstance(released, Number)
        if self._near(self.answer, released.answer):
            return False
        wrong = [self.outcome(name) for name in self.slips.singles() if name in self.mistakes]
        return not any(self._near(a, b) for a, b in combinations([self.answer, *wrong], 2))

    def rules(self) -> Iterator[Rule]:
        """Yield all that decides a verdict, in order. The first rule that fits counts."""
        yield self._right
        singles = {name: self.outcome(name) for name in self.slips.singles()}
        usual = {name: values for name, values in singles.items() if name in self.mistakes}
        yield from self._naming(usual, _CLOSELY)
        if not self.whole:
            yield Rule([_rounded(x) for x in self.answer], self._known("rounded"))
        rarer = {name: values for name, values in singles.items() if name not in usual}
        yield from self._naming(rarer, _CLOSELY)
        general = {"opposite_sign": tuple(-x for x in self.answer)}
        if all(0 < x < 1 for x in self.answer):
            general["percentage"] = tuple(100 * x for x in self.answer)
        yield from self._naming(general, _LOOSELY)
        pairs = {f"{a}+{b}": self.outcome(a, b) for a, b in self.slips.pairs()}
        # So near the answer, a step that was rounded is likelier than two slips that cancel.
        pairs = {name: one for name, one in pairs.items() if not self._near(one, self.answer)}
        yield from self._naming(_without(pairs, [self.answer, *singles.values()]), _CLOSELY)
        for factor in (10, 0.1):
            shifted = tuple(factor * x for x in self.answer)
            yield from self._naming({"decimal_point": shifted}, _CLOSELY)
        yield from self._naming(usual, _LOOSELY)
        yield from self._naming(rarer, _LOOSELY)
        if self.slips.has_constant:
            rough = {name: self._work(Slip(name, rough=True)) for name in singles}
            yield from self._naming(rough, _CLOSELY)
        short = {name: tuple(_digits(x, 2) for x in values) for name, values in usual.items()}
        yield from self._naming(short, 0)
        if self.shape:
            right = self._right.ranges
            for k in range(len(right)):
                only = Verdict("wrong", f"Entry {k + 1} of {len(right)} is not right. The rest is.")
                yield Rule([*right[:k], [_ANYTHING], *right[k + 1 :]], only)

    @cached_property
    def _right(self) -> Rule:
        return Rule([[(x - self._slack(x), x + self._slack(x))] for x in self.answer], RIGHT)

    def _judge(self, collected: Mapping[str, Any]) -> Verdict:
        given = self._read(collected)
        return next((rule.verdict for rule in self.rules() if rule.fits(given)), UNKNOWN)

    def _accepts(self, collected: Mapping[str, Any]) -> bool:
        return self._right.fits(self._read(collected))

    def _read(self, collected: Mapping[str, Any]) -> list[float]:
        value = collected["value"]
        if isinstance(value, float) and math.isfinite(value) and not self.shape:
            return [value]  # The grader tries each wrong answer on every classmate's numbers.
        return reading.numbers(value, self.shape).ravel().tolist()

    def _naming(self, outcomes: Mapping[str, Values], share: float) -> Iterator[Rule]:
        """Yield a rule for each mistake that is alone in giving its answer."""
        finite = {name: v for name, v in outcomes.items() if all(map(math.isfinite, v))}
        counts = Counter(map(_key, finite.values()))
        for name, values in finite.items():
            if counts[_key(values)] == 1:
                ranges = [[_around(x, share), _around(_digits(x, 3), 0)] for x in values]
                yield Rule(ranges, self._known(*name.split("+")))

    def _work(self, slip: Slip) -> Values:
        try:
            with np.errstate(all="ignore"):
                result = self.solve(slip)
        except ArithmeticError:  # A slip can divide by zero.
            return (math.nan,)
        return tuple(map(float, result)) if isinstance(result, list) else (float(result),)

    def _slack(self, value: float) -> float:
        slack = self.tolerance * abs(value) + 1e-9
        return min(slack, 0.325) if self.whole else slack

    def _near(self, first: Values, second: Values) -> bool:
        return len(first) == len(second) and all(
            abs(a - b) <= _APART * self._slack(max(abs(a), abs(b)))
            for a, b in zip(first, second, strict=True)
        )

    def _words(self, mistake: str) -> str:
        return _GENERAL.get(mistake) or super()._words(mistake)


def _around(value: float, share: float) -> Range:
    reach = (share + 1e-7) * abs(value) + 1e-12
    return value - reach, value + reach


def _digits(value: float, count: int) -> float:
    return float(f"{value:.{count}g}")


def _rounded(value: float) -> list[Range]:
    """What a number becomes with too few digits, and with enough."""
    short = {
        _digits(value, 2),
        _digits(value, 3),
        round(value, 2) or value,
        round(value, 3) or value,
    }
    return [_around(value, _LOOSELY), *(_around(x, 0) for x in sorted(short))]


def _key(values: Values) -> Values:
    return tuple(_digits(round(x, 12), 6) for x in values)


def _without(outcomes: Mapping[str, Values], simpler: list[Values]) -> dict[str, Values]:
    """Drop the pairs in which one slip hides or undoes the other."""
    taken = set(map(_key, simpler))
    return {name: values for name, values in outcomes.items() if _key(values) not in taken}
