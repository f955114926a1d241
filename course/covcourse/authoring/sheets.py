"""Write the bank's questions into notebooks: sheets, solutions and assignments."""

import copy
import re
from typing import Any

from nbformat import NotebookNode, v4

from .. import bank
from ..questions import Choice, Function, Question, wording
from ..questions.own import Own
from ..questions.variants import RELEASED, Variant
from . import sheet_text
from .composition import Composition
from .notebooks import normalise

_DOTS = "...  # Replace the dots with your answer."
# VS Code stops Run All at an error, whatever the kernel does, unless the cell has this tag.
_MAY_FAIL = ["raises-exception"]
_HIDDEN = re.compile(r"\n### BEGIN HIDDEN TESTS\n.*?### END HIDDEN TESTS", re.S)
_MARKERS = re.compile(
    r"^ *### BEGIN SOLUTION\n|\n *### END SOLUTION"
    r"|<!-- BEGIN MARK SCHEME -->\n\n|\n\n<!-- END MARK SCHEME -->",
    re.M,
)


def exercise(sheet: str, variant: Variant = RELEASED) -> NotebookNode:
    """Return a blank sheet. An assignment's prompts are shown by code, once it has an id."""
    return _exercise(sheet, variant, bank.questions(sheet, variant))


def composed(composition: Composition, name: str) -> NotebookNode:
    """Return the notebook to post for homework that an instructor composed. It has no key."""
    own = tuple((question.name, question.form, question.points) for question in composition.own)
    variant = Variant(assignment=name, picks=composition.picks, own=own)
    return _exercise(bank.COMPOSED, variant, composition.questions, composition.title)


def _exercise(
    sheet: str, variant: Variant, questions: list[Question], title: str = ""
) -> NotebookNode:
    opening = sheet_text.opening(sheet, variant, title)
    cells = [_prose(opening), *map(_code, sheet_text.set_up(sheet, variant))]
    if variant.needs_id:
        cells[-1].metadata.tags = _MAY_FAIL
    for k, question in enumerate(questions, start=1):
        if isinstance(question, Own):
            cells.append(_prose(f"{wording.heading(question, k)}\n\n{sheet_text.own(question)}"))
        elif variant.assignment:
            cells += [_prose(wording.heading(question, k)), _code(f'sheet.show("{question.name}")')]
        else:
            cells.append(_prompt(question, k))
        answer = _answer(question, _blank(question))
        answer.metadata.tags = _MAY_FAIL
        cells += [answer, _check(question)]
    return _notebook(cells, sheet, variant)


def solution(sheet: str, variant: Variant = RELEASED) -> NotebookNode:
    """Return the worked solutions, not yet run, in the format of nbgrader's source."""
    cells = [
        _prose(sheet_text.opening(sheet, variant)),
        # nbgrader empties a mark scheme in what it releases, so students never see this notice.
        _mark_scheme("notice", sheet_text.notice(variant)),
        *map(_code, sheet_text.set_up(sheet, variant)),
    ]
    for k, question in enumerate(bank.questions(sheet, variant), start=1):
        check = _check(question)
        check.source += (
            f'\n### BEGIN HIDDEN TESTS\nsheet.require("{question.name}")\n### END HIDDEN TESTS'
        )
        cells += [_prompt(question, k), _answer(question, _marked(question)), check]
        cells.append(_mark_scheme(f"{question.name}-worked", _worked(question)))
    return _notebook(cells, sheet, variant)


def learner_solution(source: NotebookNode) -> NotebookNode:
    """Return a solution as a learner reads it: titled as one, and without nbgrader's markers."""
    notebook = copy.deepcopy(source)
    for cell in notebook.cells:
        cell.source = _MARKERS.sub("", _HIDDEN.sub("", cell.source))
        cell.metadata.pop("nbgrader", None)
    notebook.cells[0].source = sheet_text.as_solution(notebook.cells[0].source)
    del notebook.cells[-2]  # The advice on handing in.
    return notebook


def _notebook(cells: list[NotebookNode], sheet: str, variant: Variant) -> NotebookNode:
    ending = [_prose(sheet_text.closing(sheet, variant)), _code("sheet.score()")]
    return normalise(v4.new_notebook(cells=cells + ending))


def _prompt(question: Question, position: int) -> NotebookNode:
    parts = [wording.heading(question, position), wording.body(question)]
    if bank.mixed_sheet(question.variant) == bank.REVIEW:
        parts.insert(1, f"*From {sheet_text.lesson_link(question.sheet)}.*")
    return _prose("\n\n".join(parts))


def _blank(question: Question) -> str:
    if isinstance(question, Function):
        return f"{question.code.splitlines()[0]}\n    return {_DOTS}"
    if isinstance(question, Own) and question.form == "text":
        return f'{question.name} = r"""\n...\n"""'
    return f"{question.name} = {_DOTS}"


def _marked(question: Question) -> str:
    """The model answer, between the markers that nbgrader looks for."""
    if isinstance(question, Function):
        signature, body = question.code.split("\n", 1)
        return f"{signature}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
    return f"### BEGIN SOLUTION\n{question.code}\n### END SOLUTION"


def _worked(question: Question) -> str:
    letter = f" The answer is {question.answer}." if isinstance(question, Choice) else ""
    return f"{sheet_text.WORKED}{letter} {wording.markdown(question.worked)}"


def _answer(question: Question, source: str) -> NotebookNode:
    return _code(source, nbgrader=_role(question.name, solution=True, locked=False))


def _check(question: Question) -> NotebookNode:
    role = _role(f"{question.name}-check", grade=True, points=question.points)
    return _code(f'sheet.check("{question.name}")', nbgrader=role)


def _mark_scheme(label: str, text: str) -> NotebookNode:
    source = f"<!-- BEGIN MARK SCHEME -->\n\n{text}\n\n<!-- END MARK SCHEME -->"
    return _prose(source, nbgrader=_role(label, task=True, points=0))


def _role(label: str, **fields: Any) -> dict[str, Any]:
    plain = {"grade": False, "locked": True, "solution": False, "task": False}
    return plain | fields | {"grade_id": label, "schema_version": 3}


def _prose(source: str, **metadata: Any) -> NotebookNode:
    return v4.new_markdown_cell(source, metadata=metadata)


def _code(source: str, **metadata: Any) -> NotebookNode:
    return v4.new_code_cell(source, metadata=metadata)
