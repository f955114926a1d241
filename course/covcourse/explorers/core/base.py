"""An explorer: controls, a computation from their values, and a drawing of its result."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from . import markup
from .canvas import Canvas
from .controls import Control


class Result(SimpleNamespace):
    """The sentence for one setting, and any arrays and numbers under names of your choice.

    A result named `code` is shown as source code below the controls.
    """

    code = ""

    def __init__(self, sentence: str, **found: Any) -> None:
        super().__init__(sentence=sentence, **found)


@dataclass(frozen=True, kw_only=True)
class Try:
    """A thing to try: a button in JupyterLab, and a sweep on the web.

    Attributes
    ----------
    prompt, notice : str
        The task, and the answer that is folded under it. Both are plain text.
    start : mapping
        Where the controls start. Those left out go back to their opening values.
    move : str
        The name of the control to move.
    """

    prompt: str
    start: Mapping[str, Any]
    move: str
    notice: str


class Explorer(ABC):
    """Controls, a picture that follows them, and a sentence that reads the picture.

    A subclass declares `alt`, `controls` and `tries`, and writes `compute`, `setup` and
    `draw`. If it takes arguments it stores them, and then calls ``super().__init__()``.

    Attributes
    ----------
    values : dict
        The setting on show, by the names of the controls. Change it with `set`.
    result : Result
        What `compute` made of it.
    """

    alt: str
    controls: Mapping[str, Control]
    tries: Sequence[Try]
    panels = 2

    def __init__(self) -> None:
        self.canvas = Canvas(self.panels)
        self.setup(self.canvas)
        self.values = self.opening
        self.set()

    @abstractmethod
    def compute(self, *args: Any, **values: Any) -> Result:
        """Turn the controls' values into arrays and a sentence, and change nothing.

        Raise `Refused` for a combination of values that has no picture.
        """

    @abstractmethod
    def setup(self, canvas: Canvas) -> None:
        """Fix and label the axes, and create the live artists."""

    @abstractmethod
    def draw(self, result: Result) -> None:
        """Give the live artists the data of a result."""

    @property
    def opening(self) -> dict[str, Any]:
        """The setting that the explorer opens on."""
        return {name: control.value for name, control in self.controls.items()}

    def set(self, **changes: Any) -> None:
        """Move some controls, also where they are on show. A refused value changes nothing."""
        self.move(changes)
        if "widget" in vars(self):
            self.widget.catch_up()

    def move(self, changes: Mapping[str, Any]) -> None:
        """Read new values for some controls, and compute and draw the result."""
        values = self.values | self.read(changes)
        self.values, self.result = values, self.compute(**values)
        self.draw(self.result)

    def read(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Return the values that these stand for. They may be typed text."""
        if unknown := ", ".join(sorted(changes.keys() - self.controls.keys())):
            raise TypeError(f"There is no control {unknown}. Use {', '.join(self.controls)}.")
        return {name: self.controls[name].read(value) for name, value in changes.items()}

    def start(self, attempt: Try) -> dict[str, Any]:
        """Return the whole setting from which a thing to try starts."""
        return self.opening | dict(attempt.start)

    def settings(self, attempt: Try) -> list[dict[str, Any]]:
        """Return the settings that a thing to try passes through, one for each stop."""
        stops = self.controls[attempt.move].stops
        return [self.start(attempt) | {attempt.move: stop} for stop in stops]

    def written(self, values: Mapping[str, Any]) -> dict[str, str]:
        """Return a setting as the learner sees it."""
        return {name: control.write(values[name]) for name, control in self.controls.items()}

    @cached_property
    def widget(self) -> Any:
        """The live view, made when the explorer is first displayed."""
        from .widget import Widget  # Only a notebook needs Jupyter's widgets.

        return Widget(self)

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Offer the widget, and a still picture for readers who have no kernel."""
        live, metadata = self.widget._repr_mimebundle_()  # Colab needs the metadata to show it.
        still = {"text/html": markup.still(self), "text/plain": self.result.sentence}
        return live | still, metadata
