"""A question whose answer is a function."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import resources
from math import isfinite
from typing import Any

import numpy as np

from covprior import Array

from . import examples, reading
from .base import RIGHT, TOLERANCE, Question, Verdict
from .collect import BLANK, arguments
from .reading import Unanswered, Unreadable
from .slips import Slip, Solve

STANDARD_ERRORS = 6  # A normal estimate strays further once in 500 million tries.
Calls = list[list[Any]]


@dataclass(frozen=True, kw_only=True, eq=False)
class Function(Question):
    """A function to write without `covprior`.

    Attributes
    ----------
    solve : function
        Takes a `Slip` and the function's arguments, and gives the right result. For a
        simulation it gives the exact share. It must not change its arguments.
    inputs : list of lists
        The arguments of each call. A list becomes an array, and ``{"seed": k}`` a generator.
    draws : int
        For a simulated share, the number of draws in each call.
    on_edge : function, optional
        Takes the function's arguments, and says whether rounding error decides the result
        there. On such a call, any result of the right shape passes.
    """

    solve: Solve
    inputs: Calls
    draws: int = 0
    on_edge: Callable[..., bool] | None = None
    _outcomes: dict[Any, Array | None] = field(default_factory=dict, init=False, repr=False)
    _made: dict[int, list[Any]] = field(default_factory=dict, init=False, repr=False)

    def calls(self) -> Calls:
        """Return the arguments that the self-check and the grader both try."""
        return self.inputs

    @cached_property
    def slips(self) -> Slip:
        """The slips that can be made in this variant."""
        self._work(slip := Slip(), 0)
        return slip

    def outcome(self, k: int, *made: str) -> Array | None:
        """Return the result of call k for a function with these slips; None if it raises."""
        if (k, made) not in self._outcomes:
            self._outcomes[k, made] = self._work(Slip(*made), k)
        return self._outcomes[k, made]

    def _accepts(self, collected: Mapping[str, Any]) -> bool:
        results = collected.get("results", [])
        if len(results) != len(self.inputs) or collected.get("library"):
            return False
        return not any(self._failure(k, result) for k, result in enumerate(results))

    def _arguments(self, k: int) -> list[Any]:
        if k not in self._made:
            self._made[k] = arguments(self.inputs[k])
        return self._made[k]

    def _is_on_edge(self, k: int) -> bool:
        return self.on_edge is not None and self.on_edge(*self._arguments(k))

    def _judge(self, collected: Mapping[str, Any]) -> Verdict:
        if "results" not in collected:
            if collected["value"] == BLANK:
                raise Unanswered
            raise Unreadable(f"{self.name} must be a function, made with `def`.")
        results = list(collected["results"])
        if results and all(result == BLANK for result in results):
            raise Unanswered
        if "error" in collected:
            results.append({"type": "error", "text": collected["error"]})
        if len(results) > len(self.inputs) or not results:
            raise ValueError("The results do not belong to these inputs.")
        if collected.get("library"):
            raise Unreadable("Calling covprior does not count here. Write the steps yourself.")
        order = sorted(range(len(results)), key=lambda k: examples.awkwardness(self._arguments(k)))
        example = next(filter(None, (self._failure(k, results[k]) for k in order)), None)
        if example is None:
            if len(results) < len(self.inputs):
                raise ValueError("Some results are missing.")
            return RIGHT
        if made := self._explain(results):
            named = self._known(*made)
            return example._replace(
                message=f"{named.message}\n{example.message}", mistake=named.mistake
            )
        return example

    def _failure(self, k: int, result: Any) -> Verdict | None:
        """Return the verdict on one call, unless its result is right."""
        call, expected = self.inputs[k], self.outcome(k)
        assert expected is not None, f"The answer to {self.name} fails on {call}."
        if _raised(result):
            message = f"{examples.call(self.name, call)} raised {result['text']}"
            return Verdict("error", f"{message}\n{examples.advice(result['text'], call)}".strip())
        try:
            given = reading.numbers(result, expected.shape)
        except (Unreadable, Unanswered) as problem:
            return Verdict(
                "wrong", f"I called {examples.call(self.name, call)}.\n{problem}".strip()
            )
        slack = STANDARD_ERRORS * 0.5 / self.draws**0.5 if self.draws else 0
        if _close(given, expected, slack) or self._is_on_edge(k):
            return None
        gave = f"{examples.call(self.name, call)} gave {examples.text(result)}"
        return Verdict("wrong", f"{gave}, which is not right.")

    def _explain(self, results: list[Any]) -> Sequence[str]:
        """Return the one slip, or else the two, that alone would give all these results."""
        if len(results) < 3 or all(map(_raised, results)):
            return ()
        try:
            given = [None if _raised(r) else np.array(r, dtype=float) for r in results]
        except (TypeError, ValueError):
            return ()
        singles = [(name,) for name in self.slips.singles()]
        for candidates in (singles, self.slips.pairs()):
            fitting = [made for made in candidates if self._fits(given, made)]
            if fitting:
                return fitting[0] if len(fitting) == 1 else ()
        return ()

    def _fits(self, given: list[Array | None], made: Sequence[str]) -> bool:
        for k, result in enumerate(given):
            model = self.outcome(k, *made)
            if model is None or result is None:
                if model is not result:
                    return False
            elif not (_close(result, model, self._noise(model)) or self._is_on_edge(k)):
                return False
        return True

    def _noise(self, share: Array) -> float:
        """How far a simulation of this share can stray. Naming may risk more than marking."""
        if not self.draws:
            return 0
        return 4.5 * float(abs(share * (1 - share)) / self.draws) ** 0.5 + 5e-4

    def _work(self, slip: Slip, k: int) -> Array | None:
        try:
            with np.errstate(all="ignore"):
                return np.asarray(self.solve(slip, *self._arguments(k)), dtype=float)
        except (ArithmeticError, IndexError, TypeError, ValueError):
            return None


@cache
def released_inputs(name: str) -> Calls:
    """Return the inputs that a function of the first ten sheets was first checked on."""
    stored = resources.files("covcourse") / "bank" / "inputs.json"
    return json.loads(stored.read_text("utf-8"))[name]


def _raised(result: Any) -> bool:
    return isinstance(result, dict) and result.get("type") == "error"


def _close(given: Array, expected: Array, slack: float) -> bool:
    if given.shape != expected.shape:
        return False
    pairs = zip(given.ravel().tolist(), expected.ravel().tolist(), strict=True)
    return all(  # These arrays are small, so plain Python is faster than NumPy.
        abs(x - y) <= TOLERANCE * abs(y) + 1e-9 + slack if isfinite(y) else not isfinite(x)
        for x, y in pairs
    )
