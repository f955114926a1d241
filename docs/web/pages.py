"""Lessons and sheets as web pages. A sheet has a form in place of each answer and its check."""

import json
import re
from pathlib import Path

import numpy as np
from hosting import Repository
from jinja2 import Environment, FileSystemLoader, select_autoescape
from nbformat import NotebookNode, v4

from covcourse import bank
from covcourse.authoring import editions, notebooks
from covcourse.exercises.export import for_web
from covcourse.exercises.sheet import WORDS
from covcourse.questions import Choice, Function, Question, Slip, examples, wording
from covcourse.questions.collect import arguments

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=select_autoescape(), trim_blocks=True
)
_PARTS = TEMPLATES.get_template("parts.html").module
_MACHINERY = re.compile(r"^(.*\bSheet\b|sheet\.(check|score)\().*\n?", re.M)
_IMPORT = re.compile(r"^(import|from) .*", re.M)
_ABOUT_THIS_CELL = re.compile(r" *# .*\bthis cell\b.*")
# The sentences of every sheet that hold in a notebook only. The page has its own in their place.
_ABOUT_THE_NOTEBOOK = re.compile(
    r"Run the next cell first\..*?or as a formula\."
    r"|Set `\w+` to a letter in quotes\."
    r"|Before you hand this in\b[^.]*\."
)


def lesson(path: Path, repository: Repository | None) -> NotebookNode:
    """Return the lesson with its results, and with its answers folded."""
    page = editions.web_lesson(notebooks.read(path))
    for cell in page.cells:
        if cell.cell_type == "code":
            cell.source = _ABOUT_THIS_CELL.sub("", cell.source)
    return _with_links(page, path, repository)


def sheet(path: Path, repository: Repository | None) -> NotebookNode:
    """Return the sheet with folded solutions, and a check wherever a page can make one."""
    page = editions.web_words(notebooks.read(path))
    questions = {question.name: question for question in bank.questions(path.name.split("_")[0])}
    cells = []
    for cell in page.cells:
        name = cell.metadata.get("nbgrader", {}).get("grade_id")
        if cell.cell_type == "markdown":
            cell.source = _ABOUT_THE_NOTEBOOK.sub("", cell.source)
            cells.append(cell)
        elif name in questions:
            cells += [_html(_form(questions[name])), _solution(questions[name])]
        elif not _MACHINERY.search(cell.source):
            cells.append(cell)
        elif not name and _IMPORT.sub("", rest := _MACHINERY.sub("", cell.source)).strip():
            cells.append(v4.new_code_cell(rest.strip()))  # What a set-up cell gives the questions.
    page.cells = [cells[0], _html(_PARTS.introduction()), *cells[1:], _html(_PARTS.score())]
    return _with_links(page, path, repository)


def _with_links(page: NotebookNode, path: Path, repository: Repository | None) -> NotebookNode:
    """Put the ways to open the page as a notebook under its title."""
    links = _html(_PARTS.links(repository, f"{path.parent.name}/{path.name}")).source
    title, _, rest = page.cells[0].source.partition("\n")
    page.cells[0].source = f"{title}\n\n{links}\n\n{rest}"
    return page


def _form(question: Question) -> str:
    judging = for_web(question)
    if judging["kind"] == "other":
        return _PARTS.unchecked()
    data = json.dumps(judging | {"points": question.points, "words": WORDS}, allow_nan=False)
    return _PARTS.form(judging, data)


def _solution(question: Question) -> NotebookNode:
    """Fold the model answer, with what a reader needs to check their own by eye."""
    parts = [wording.markdown(question.worked)]
    if isinstance(question, Choice):
        parts.insert(0, f"The answer is **{question.answer}**.")
    else:
        parts.append(f"```python\n{question.code}\n```")
    if isinstance(question, Function):
        parts.append(_examples(question))
    fold = ['<details class="solution">\n<summary>Worked solution</summary>', *parts, "</details>"]
    return v4.new_markdown_cell("\n\n".join(fold))


def _examples(question: Function) -> str:
    """List the two calls that are easiest to follow by hand, with their right results."""
    calls = sorted(question.calls(), key=lambda call: examples.awkwardness(arguments(call)))
    gives = "gives about" if question.draws else "gives"
    lines = []
    for call in calls[:2]:
        with np.errstate(all="ignore"):  # It also works out each mistake, and some divide by zero.
            result = np.asarray(question.solve(Slip(), *arguments(call))).tolist()
        lines.append(f"- `{examples.call(question.name, call)}` {gives} `{examples.text(result)}`")
    return "\n".join(lines)


def _html(part: str) -> NotebookNode:
    """Make a cell of HTML. It is put on one line, since a blank line would end it."""
    return v4.new_markdown_cell(re.sub(r"\s*\n\s*", " ", part).strip())
