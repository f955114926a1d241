"""What an explorer computes, and the things to try with it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


class Result(SimpleNamespace):
    """The sentence for one setting, and any arrays and numbers under names of your choice.

    A result named `code` is shown as source code below the controls.
    """

    code = ""

    def __init__(self, sentence: str, **found: Any) -> None:
        super().__init__(sentence=sentence, **found)


@dataclass(frozen=True)
class Sweep:
    """The results at every stop of one control. ``sweep["name"]`` stacks one of them."""

    stops: np.ndarray
    results: Sequence[Result]

    def __getitem__(self, name: str) -> np.ndarray:
        return np.array([getattr(result, name) for result in self.results])

    def at(self, stop: Any) -> Result:
        """Return the result at one stop."""
        return self.results[list(self.stops).index(stop)]


@dataclass(frozen=True, kw_only=True)
class Try:
    """A thing to try: a button in JupyterLab, a sweep on the web, and a test.

    Attributes
    ----------
    prompt, notice : str
        The task, and the answer that is folded under it. Both are plain text.
    start : mapping
        Where the controls start. Those left out go back to their opening values.
    move : str
        The name of the control to move.
    check : callable
        Takes the `Sweep` of that control, and returns the claims of `notice` as a list of
        conditions. The tests require each of them, in every element if it is an array.
    """

    prompt: str
    start: Mapping[str, Any]
    move: str
    notice: str
    check: Callable[[Sweep], Sequence[ArrayLike]]
