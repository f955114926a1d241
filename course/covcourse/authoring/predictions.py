"""Which parts of a lesson answer its Predict prompts.

A paragraph that starts with ``**Predict`` is a prompt. If it ends with a colon, the list or
formula after it is part of it. Its answer is all that follows, over any number of cells, up
to the next heading, the next prompt, or the line `END`.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nbformat import NotebookNode

END = "<!-- end of answer -->"


class Passage(NamedTuple):
    """A cell, or a stretch of a Markdown cell. `answers` numbers its prompt from 1, or is 0."""

    cell: NotebookNode
    text: str
    answers: int


def passages(cells: Sequence[NotebookNode]) -> Iterator[Passage]:
    """Yield a lesson in order, cut wherever an answer starts or ends."""
    prompts, answers = itertools.count(1), 0
    for cell in cells:
        if cell.cell_type != "markdown":
            yield Passage(cell, cell.source, answers)
            continue
        labelled = []
        for block in _blocks(cell.source):
            if block == END:
                answers = 0
            elif block.startswith("**Predict"):
                labelled.append((0, block))
                answers = next(prompts)
            else:
                if re.match(r"#+ ", block):
                    answers = 0
                labelled.append((answers, block))
        for label, run in itertools.groupby(labelled, key=lambda pair: pair[0]):
            yield Passage(cell, "\n\n".join(block for _, block in run), label)


def _blocks(markdown: str) -> Iterator[str]:
    """Yield the paragraphs. Fenced code, a fold or a comment stays in one piece."""
    pending: list[str] = []
    for paragraph in markdown.split("\n\n"):
        pending.append(paragraph)
        block = "\n\n".join(pending).strip("\n")
        if not _is_unfinished(block):
            pending = []
            if block:
                yield block
    if pending:
        yield "\n\n".join(pending)


def _is_unfinished(block: str) -> bool:
    return (
        block.count("```") % 2 == 1
        or block.count("<details") > block.count("</details>")
        or block.count("<!--") > block.count("-->")
        or (block.startswith("**Predict") and block.endswith(":"))
    )
