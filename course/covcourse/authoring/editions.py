"""A lesson as a learner gets it, and as the web shows it. Both come from one source.

Words between ``<!-- notebook -->`` and ``<!-- /notebook -->`` are for the notebook alone.
A comment ``<!-- web: words -->`` is for the web alone.

A paragraph that starts with ``**Predict`` is a prompt. If it ends with a colon, the list or
formula after it is part of it. Its answer is all that follows, over any number of cells, up
to the next heading, the next prompt, or the line `END`.
"""

import ast
import copy
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nbformat import NotebookNode, v4

END = "<!-- end of answer -->"
_FOR_NOTEBOOK = re.compile(r"<!-- notebook -->(.*?)<!-- /notebook -->", re.S)
_FOR_WEB = re.compile(r"<!-- web:\s(.*?)\s?-->", re.S)
_KERNEL_ADVICE = re.compile(r"^# ModuleNotFoundError\?.*\n", re.M)
_CODE_AS_TEXT = (
    '<div class="cell container"><div class="cell_input">\n\n```ipython3\n{}\n```\n\n</div></div>'
)


class Passage(NamedTuple):
    """A cell, or a stretch of a Markdown cell. `answers` numbers its prompt from 1, or is 0."""

    cell: NotebookNode
    text: str
    answers: int


def learner_lesson(lesson: NotebookNode) -> NotebookNode:
    """Return a lesson with no results in it, and with the words of each answer folded."""
    lesson = copy.deepcopy(lesson)
    lesson.cells = _with_descriptions_as_text(lesson.cells)
    for cell in lesson.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = list(filter(_is_explorer, cell.outputs)), None
        else:
            cell.source = _FOR_NOTEBOOK.sub(r"\1", _FOR_WEB.sub("", cell.source))
    cells: list[NotebookNode] = []
    begun: set[int] = set()
    for _, group in itertools.groupby(passages(lesson.cells), key=lambda p: id(p.cell)):
        first, *others = group
        if first.cell.cell_type == "markdown":
            text = "\n\n".join(_folded(passage, begun) for passage in (first, *others))
            cells.append(_with_source(first.cell, text))
        else:
            cells.append(first.cell)
    return _with_cells(lesson, cells)


def _is_explorer(output: NotebookNode) -> bool:
    """Recognise an explorer's still picture, which holds its things to try."""
    return 'class="cov-explorer' in output.get("data", {}).get("text/html", "")


def _with_descriptions_as_text(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Move the description of each figure that answers a prompt into the words that follow it."""
    answering = {id(passage.cell) for passage in passages(cells) if passage.answers}
    moved: list[NotebookNode] = []
    for cell, following in itertools.pairwise([*cells, None]):
        assert cell is not None
        moved.append(cell)
        if cell.cell_type != "code" or id(cell) not in answering:
            continue
        cell.source, descriptions = _split_off_descriptions(cell.source)
        words = "\n\n".join(f"*The figure in words:* {text}" for text in descriptions)
        if words and following and following.cell_type == "markdown":
            following.source = f"{words}\n\n{following.source}"
        elif words:
            moved.append(v4.new_markdown_cell(words))
    return moved


def _split_off_descriptions(code: str) -> tuple[str, list[str]]:
    """Turn each `show(fig, "words")` into `show(fig)`. Return that code, and the words."""
    plain, descriptions = code, []
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Call(ast.Name("show"), [figure, ast.Constant(str(description))]):
                call, shown = (ast.get_source_segment(code, part) for part in (node, figure))
                plain = plain.replace(str(call), f"show({shown})")
                descriptions.append(description)
    return plain, descriptions


def _folded(passage: Passage, begun: set[int]) -> str:
    if not passage.answers:
        return passage.text
    label = "The explanation goes on" if passage.answers in begun else "Explanation: guess first"
    begun.add(passage.answers)
    # JupyterLab's style sheet cannot be changed from a notebook, so the fold brings its own.
    style = "margin-bottom: 1.8em; padding-left: 0.8em; border-left: 3px solid #0072B2"
    summary = f"<summary><b>{label}</b></summary>"
    return f'<details style="{style}">\n{summary}\n\n{passage.text}\n\n</details>'


def web_words(notebook: NotebookNode) -> NotebookNode:
    """Return a lesson or sheet with the web's words in place of the notebook's."""
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = _KERNEL_ADVICE.sub("", cell.source)
        else:
            source = _FOR_NOTEBOOK.sub("", cell.source)
            source = re.sub(r"(?<=\S)(?=<!-- web:)", " ", source)  # Its words are new words.
            cell.source = _FOR_WEB.sub(r"\1", source)
    return notebook


def web_lesson(lesson: NotebookNode) -> NotebookNode:
    """Return a lesson with its results, and with each whole answer in one fold."""
    lesson = web_words(lesson)
    cells = []
    for answers, group in itertools.groupby(passages(lesson.cells), key=lambda p: p.answers):
        run = [_with_source(passage.cell, passage.text) for passage in group]
        cells += _in_one_fold(run) if answers else run
    return _with_cells(lesson, cells)


def _in_one_fold(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Fold the cells. A prompt may ask about the code below it, so only its result is folded."""
    in_view = []
    if cells[0].cell_type == "code":
        # As text, so that the lesson's code still runs once when the explorers are recorded.
        code, _ = _split_off_descriptions(cells[0].source)
        in_view = [v4.new_markdown_cell(_CODE_AS_TEXT.format(code))]
        cells[0].metadata.tags = ["remove-input"]
    start = '<details class="answer">\n<summary>Make your guess, then open the answer</summary>'
    return [*in_view, v4.new_markdown_cell(start), *cells, v4.new_markdown_cell("</details>")]


def _with_source(cell: NotebookNode, source: str) -> NotebookNode:
    cell = copy.deepcopy(cell)
    cell.source = source
    return cell


def _with_cells(lesson: NotebookNode, cells: list[NotebookNode]) -> NotebookNode:
    lesson.cells = cells
    for k, cell in enumerate(cells):  # Random ids would make each copy look like a new version.
        cell.id = f"cell-{k}"
    return lesson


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
