"""A notebook as work on one sheet: which sheet, whose numbers, and what was answered."""

import re
from dataclasses import dataclass
from functools import cached_property

from .. import bank
from ..authoring.sheet_text import WORKED
from ..exercises import source
from ..exercises.records import Record, inputs_digest
from ..exercises.sheet import misspelling
from ..questions import Choice, Function, Question, typos
from ..questions.own import Own
from ..questions.variants import Variant
from .cells import Cell, NoSheet, Notebook, Ungradable

_SET_UP = re.compile(r"""sheet = Sheet\(\s*\\?["'](\w+)""")
_MOST_RECORDS = 20


@dataclass(frozen=True, eq=False)
class Work:
    """One sheet in a notebook."""

    sheet: str
    variant: Variant
    notebook: Notebook

    @cached_property
    def questions(self) -> list[Question]:
        """The questions, with this notebook's numbers."""
        return bank.questions(self.sheet, self.variant)

    @cached_property
    def cells(self) -> list[Cell]:
        """The code, without the answer cells that still have their dots."""
        return [cell for cell in self.notebook.cells if not cell.untouched]

    @property
    def started(self) -> bool:
        """Whether there is any sign of an answer."""
        return any(self.edited(q) or self.records(q) or self.misplaced(q) for q in self.questions)

    @property
    def is_solution(self) -> bool:
        """Whether this is a worked solution, and not a sheet into which some of one was pasted.

        A solution explains every question, and has none of the answer cells that a sheet is
        handed out with. Those carry their question's name, and no markers for nbgrader.
        """
        names = {question.name for question in self.questions}
        is_sheet = any(
            cell.label in names and "### BEGIN SOLUTION" not in cell.source
            for cell in self.notebook.cells
        )
        return not is_sheet and sum(WORKED in text for text in self.notebook.text) >= len(names)

    def code(self, question: Question) -> list[str]:
        """Return the cells that set an answer."""
        return [cell.source for cell in self.cells if cell.sets(question.name)]

    def edited(self, question: Question) -> bool:
        """Return whether running the notebook might give an answer to this question."""
        written = (cell.source for cell in self.cells if cell.source.startswith("%%writefile"))
        return bool(self.code(question)) or any(question.name in text for text in written)

    def records(self, question: Question) -> list[Record]:
        """Return the records that still count, the latest first."""
        inputs = inputs_digest(question.calls())
        saved = [
            record
            for record in self.notebook.records
            if (record.question, record.variant, record.inputs)
            == (question.name, self.variant, inputs)
        ]
        saved = sorted(saved, key=lambda record: -record.time)[:_MOST_RECORDS]
        cells = self.code(question) or [cell.source for cell in self.cells if saved]
        return [record for record in saved if any(self._gave(cell, record) for cell in cells)]

    def _gave(self, cell: str, record: Record) -> bool:
        """Whether this cell, and any below that alter its answer, are the code of a record."""
        name = record.question
        if record.code != source.fingerprint(cell, name):
            return record.code == source.fingerprint(cell, name, padded=True) and not record.steps
        if not record.steps:
            return True
        sources = [other.source for other in self.cells]
        below = sources[sources.index(cell) + 1 :]
        altering = [other for other in below if source.alters(other, name)][:_MOST_RECORDS]
        chains = ((cell, *altering[:count]) for count in range(len(altering) + 1))
        return any(source.steps_digest(chain, name) == record.steps for chain in chains)

    def set_since_checked(self, question: Question) -> bool:
        """Return whether the last cell that sets an answer has no record, as after a new try."""
        saved = self.records(question)
        last = self.code(question)[-1:]
        return any(not any(self._gave(cell, record) for record in saved) for cell in last)

    def is_left_over(self, question: Question) -> bool:
        """Return whether a letter was chosen for another id's question, and not checked since."""
        others = [record for record in self.notebook.records if record.is_another_ids(self.variant)]
        if not others or not isinstance(question, Choice) or self.records(question):
            return False
        last = self.code(question)[-1:]
        return any(r.question == question.name and self._gave(c, r) for r in others for c in last)

    def saved_error(self, question: Question) -> str:
        """Return the error that the last cell to set an answer was saved with, or ""."""
        name = question.name
        for cell in [cell for cell in self.cells if cell.sets(name)][-1:]:
            if error := cell.error_in(name):
                return typos.with_advice(error, cell.source, name)
        return ""

    def misplaced(self, question: Question) -> str:
        """Say so if an answer seems to be for another id, under a wrong name, or not in code."""
        name = question.name
        if self.is_left_over(question):
            return f"The letter in {name} was chosen for another student id."
        if self.edited(question):
            return ""
        known = {*bank.names(), *(other.name for other in self.questions)}
        own = [
            found
            for cell in self.cells
            for statement in source.statements(cell.source) or ()
            for found in statement.sets - known
        ]
        if found := misspelling(name, own[:1000]):
            return f"There is a {found}, but the answer's name must be {name}."
        answer = re.compile(rf"^[ \t`]*({name} *=(?! *\.\.\.)|def +{name}\b)", re.M)
        if any(answer.search(text) for text in self.notebook.text if "<details>" not in text):
            return f"{name} is set in a Markdown or raw cell. Only a code cell can answer."
        if any(cell.label == name and source.statements(cell.source) != () for cell in self.cells):
            return f"The answer's cell has code, but does not set {name}."
        return ""


def has_one_try(question: Question) -> bool:
    """Return whether only the last answer counts, since one of a few tries must be right."""
    return isinstance(question, Choice | Own)


def works_in(notebook: Notebook) -> list[Work]:
    """Return the sheets that a notebook is, or raise `Ungradable`."""
    try:
        variant = _variant(notebook)
        works = [Work(sheet, variant, notebook) for sheet in _sheets(notebook, variant)]
        for work in works:
            bank.questions(work.sheet, variant)
    except ValueError as error:
        raise Ungradable(f"has a set-up that cannot be used: {error}".rstrip(".")) from None
    return works


def sheets_opened(text: str) -> list[str]:
    """Return the sheets whose set-up line is in the text, even as raw or damaged JSON."""
    return sorted(set(_SET_UP.findall(text)) & set(bank.sheets()))


def _variant(notebook: Notebook) -> Variant:
    """The set-up cell says it. Where that cell or the id is gone, the checks saved it."""
    code = [cell.source for cell in notebook.cells]
    saved = [record.variant for record in sorted(notebook.records, key=lambda r: -r.time)]
    variant = Variant.from_code(code, checked_id=saved[0].student if saved else "")
    if variant.needs_id:
        saved = [other for other in saved if other.assignment == variant.assignment]
    elif any(map(_SET_UP.search, code)):
        return variant
    return saved[0] if len(set(saved)) == 1 else variant


def _sheets(notebook: Notebook, variant: Variant) -> list[str]:
    """The set-up line decides. Functions pasted from another sheet do not make it that sheet."""
    if mixed := bank.mixed_sheet(variant):
        return [mixed]
    code = "\n".join(cell.source for cell in notebook.cells)
    opened = sheets_opened(code)
    if len(opened) == 1:
        return opened
    held = {sheet: _held(notebook, sheet) for sheet in opened or bank.sheets()}
    likely = [
        sheet
        for sheet, found in held.items()
        if len(found) >= 2 and not all(isinstance(question, Function) for question in found)
    ]
    if likely or opened:
        return likely or opened
    if "covcourse.display" in code:
        raise NoSheet("is a lesson, not an exercise sheet")
    raise NoSheet("is not one of the course's exercise sheets")


def _held(notebook: Notebook, sheet: str) -> list[Question]:
    """The questions of a sheet that have a cell in the notebook, answered or not."""
    return [
        question
        for question in bank.questions(sheet)
        if any(cell.label == question.name or cell.sets(question.name) for cell in notebook.cells)
    ]
