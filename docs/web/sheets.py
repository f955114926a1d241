"""An exercise sheet as a web page, with a form in place of each answer and its check."""

import json
import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from nbformat import NotebookNode, v4

from covcourse import bank
from covcourse.authoring.editions import web_words
from covcourse.exercises.export import for_web
from covcourse.exercises.sheet import WORDS

_PARTS = (
    Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    .get_template("sheet.html")
    .module
)
_MACHINERY = re.compile(r"\bSheet\(|^sheet\.(check|score)\(", re.M)
# The sentences of every sheet that hold in a notebook only. The page has its own in their place.
_ABOUT_THE_NOTEBOOK = re.compile(
    r"Run the next cell first\..*?or as a formula\."
    r"|Set `\w+` to a letter in quotes\."
    r"|Before you hand this in\b[^.]*\."
)


def web_sheet(number: str, sheet: NotebookNode) -> NotebookNode:
    """Return the sheet with questions that check themselves wherever a page can do that."""
    sheet = web_words(sheet)
    questions = {question.name: question for question in bank.questions(number)}
    cells = []
    for cell in sheet.cells:
        name = cell.metadata.get("nbgrader", {}).get("grade_id")
        if cell.cell_type == "markdown":
            cell.source = _ABOUT_THE_NOTEBOOK.sub("", cell.source)
            cells.append(cell)
        elif name in questions:
            cells.append(_html(_form(for_web(questions[name]), questions[name].points)))
        elif not _MACHINERY.search(cell.source):
            cells.append(cell)
    sheet.cells = [cells[0], _html(_PARTS.introduction()), *cells[1:], _html(_PARTS.score())]
    return sheet


def _form(question: dict[str, Any], points: int) -> str:
    if question["kind"] == "other":
        return _PARTS.needs_notebook()
    data = json.dumps(question | {"points": points, "words": WORDS}, allow_nan=False)
    return _PARTS.form(question, data)


def _html(part: str) -> NotebookNode:
    """Make a cell of HTML. It is put on one line, since a blank line would end it."""
    return v4.new_markdown_cell(re.sub(r"\s*\n\s*", " ", part).strip())
