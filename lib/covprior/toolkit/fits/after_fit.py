"""What the two reports on a fitted model share: their numbers as text, and their page."""

import math
import textwrap
from abc import ABC, abstractmethod
from html import escape
from typing import TYPE_CHECKING

from ...support.table import Table
from .weights import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

UNCHECKED = (
    "These draws have no column lprior, so nothing could confirm that they were made under this "
    "model's priors."
)


def written(value: float, sd: float) -> str:
    """Round a number to between a tenth and a hundredth of its posterior SD."""
    if math.isnan(value):
        return "?"
    digits = max(0, 1 - math.floor(math.log10(sd)))
    return f"{round(value, digits) + 0.0:,.{digits}f}"


def with_interval(found: Summary, sd: float) -> str:
    """Write a median and its interval."""
    median, lower, upper = (written(value, sd) for value in found[2:])
    return "?" if math.isnan(found.median) else f"{median} ({lower} to {upper})"


class Report(ABC):
    """Sentences, a figure and a table."""

    _alt: str
    _caption: str

    @property
    @abstractmethod
    def table(self) -> Table:
        """The numbers, rounded for reading."""

    @abstractmethod
    def findings(self) -> list[str]:
        """Give the sentences with which the report opens."""

    @abstractmethod
    def figure(self) -> "Figure":
        """Draw one panel for each parameter."""

    def _as_text(self) -> Table:
        return self.table

    def __repr__(self) -> str:
        look = {"initial_indent": "- ", "subsequent_indent": "  ", "break_long_words": False}
        lines = [textwrap.fill(line, 88, **look) for line in self.findings()]  # type: ignore[arg-type]
        return "\n".join([*lines, "", textwrap.fill(self._caption, 88), repr(self._as_text())])

    def _repr_html_(self) -> str:
        from ...plots.images import image_tag  # Matplotlib loads only when it is needed.

        items = "".join(f"<li>{escape(line)}</li>" for line in self.findings())
        table = self.table._repr_html_().replace(" to ", "&nbsp;to&nbsp;")  # Keep intervals whole.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><ul>{items}</ul>'
            f"{image_tag(self.figure(), self._alt)}<p>{self._caption}</p>"
            f'<div style="overflow-x: auto">{table}</div></div>'
        )
