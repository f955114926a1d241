"""The one way in which a report becomes text for a terminal, or HTML for a notebook."""

from __future__ import annotations

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from typing import Any

from .table import Table

WIDTH = 80


@dataclass(frozen=True)
class Heading:
    """A title. In text, the next part follows it with no blank line."""

    text: str


@dataclass(frozen=True)
class Drawing:
    """A function that draws a `plots.Picture`. Only HTML calls it, so text needs no Matplotlib."""

    draw: Callable[[], Any]


@dataclass(frozen=True)
class Folded:
    """A function that gives further parts. HTML folds them under `title`; text says `instead`."""

    title: str
    parts: Callable[[], Iterable[Part]]
    instead: str


@dataclass(frozen=True)
class Listing:
    """Lines of code, which are never wrapped."""

    lines: list[str]


# A string is a paragraph, and a list of strings is a list of points. All text is plain text.
Part = str | list[str] | Table | Heading | Drawing | Folded | Listing


class Report(ABC):
    """A result that lists its parts, and so can be printed or displayed."""

    @abstractmethod
    def _parts(self) -> Iterable[Part]:
        """Give the parts in their order."""

    def __repr__(self) -> str:
        return as_text(self._parts())

    def _repr_html_(self) -> str:
        return as_html(self._parts())


def as_text(parts: Iterable[Part]) -> str:
    """Write the parts with blank lines between them."""
    lines = []
    for part in parts:
        if isinstance(part, Heading):
            lines.append(_filled(part.text))
        elif text := _text(part):
            lines += [text, ""]
    return "\n".join(lines).rstrip("\n")


def as_html(parts: Iterable[Part]) -> str:
    """Write the parts as HTML, in which MathJax takes no $ for the start of a formula."""
    body = "\n".join(map(_html, parts))
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def _filled(text: str, first: str = "") -> str:
    """Break lines at spaces alone, so that a name or a number can be copied whole."""
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _text(part: Part) -> str:
    match part:
        case str():
            return _filled(part)
        case list():
            return "\n".join(_filled(point, "- ") for point in part)
        case Table():
            return repr(part)
        case Folded():
            return _filled(part.instead)
        case Listing():
            return "\n".join(part.lines)
    return ""


def _html(part: Part) -> str:
    match part:
        case str():
            return f"<p>{escape(part)}</p>"
        case list():
            points = "".join(f"<li>{escape(point)}</li>" for point in part)
            return f"<ul>{points}</ul>"
        case Table():
            return f'<div style="overflow-x: auto">{part._repr_html_()}</div>'
        case Heading():
            return f"<p><b>{escape(part.text)}</b></p>"
        case Listing():
            return f"<pre><code>{escape(_text(part))}</code></pre>"
        case Drawing():
            return part.draw()._repr_html_()
        case Folded():
            inside = "\n".join(map(_html, part.parts()))
            return f"<details><summary>{escape(part.title)}</summary>{inside}</details>"
