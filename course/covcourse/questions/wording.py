"""Put numbers into a question's words, and the words into Markdown."""

import re
from collections.abc import Sequence

import numpy as np

from .base import Question

_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SOFT_BREAK = re.compile(r"(?<=\S)(\n(?!- |\|)|  +)(?=\S)")
_FENCED = re.compile(r"(^```.*?^```$|^\$\$$.*?^\$\$$)", re.M | re.S)


def about(value: float, digits: int = 3) -> str:
    """Write a number to a few significant digits, with no exponent."""
    digits = max(digits, len(str(int(abs(value)))))
    rounded = round(float(value), 12) + 0.0
    return np.format_float_positional(rounded, digits, unique=False, fractional=False, trim="-")


def bracket(value: float) -> str:
    """Write a factor of a product, in brackets if it is negative."""
    return f"({value:g})" if value < 0 else f"{value:g}"


def total(*terms: float) -> str:
    """Write a sum, such as "0.25 - 0.4 + 0.64"."""
    return " + ".join(about(term, 6) for term in terms).replace("+ -", "- ")


def in_words(count: float) -> str:
    """Write a small count as a word."""
    return _WORDS[int(count)] if count < len(_WORDS) else str(count)


def matrix(rows: Sequence[Sequence[float]]) -> str:
    """Write a matrix in LaTeX."""
    body = r" \\ ".join(" & ".join(f"{entry:g}" for entry in row) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def markdown(text: str) -> str:
    """Take the indentation out of a text, and put each paragraph, item or table row on one line."""
    parts = _FENCED.split("\n".join(line.strip() for line in text.strip().splitlines()))
    parts[::2] = [_SOFT_BREAK.sub(" ", part) for part in parts[::2]]
    return "".join(parts)


def literal(text: str) -> str:
    """Return what a student typed, so that none of it counts as Markdown, HTML or mathematics."""
    return re.sub(r"[^\w ,.-]|_", lambda mark: f"<span>&#{ord(mark[0])};</span>", text)


def points(question: Question) -> str:
    """Return what a question is worth, such as "2 points"."""
    return "1 point" if question.points == 1 else f"{question.points} points"


def heading(question: Question, position: int) -> str:
    """Return a question's heading, which is the same in every variant."""
    return f"## {position}. {question.title} ({points(question)})"


def body(question: Question) -> str:
    """Return a question's prompt, with its hints folded one inside the other."""
    first, second = map(markdown, question.hints)
    return (
        f"{markdown(question.asks())}\n\n"
        f"<details>\n<summary>Hint 1</summary>\n\n{first}\n\n"
        f"<details>\n<summary>Hint 2</summary>\n\n{second}\n\n</details>\n\n</details>"
    )
