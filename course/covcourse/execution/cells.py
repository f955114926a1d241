"""Read a notebook file: its code, its text and its records. Nothing in it is run."""

import ast
import json
import re
from typing import Any, NamedTuple

from ..exercises import records, source
from ..exercises.errors import Traceback, saved_traceback
from ..exercises.records import Record
from ..questions.own import is_blank_text

MAX_CELLS = 2000
CONFLICT = re.compile(r"^(<{7}|>{7})( |\r?$)", re.M)


class Ungradable(Exception):
    """A file cannot be graded. The message is the reason."""


class NoSheet(Ungradable):
    """A file is a sound notebook, but of another kind."""


class Cell(NamedTuple):
    """A code cell, the question that its metadata names, if any is left, and its saved error."""

    source: str
    label: str = ""
    traceback: Traceback | None = None

    def sets(self, name: str) -> bool:
        """Return whether the cell sets a name, or was meant to. Its code need not be valid."""
        return source.sets(self.source, name)

    def alters(self, name: str) -> bool:
        """Return whether the cell changes a name's value in place."""
        return source.alters(self.source, name)

    def error_in(self, name: str) -> str:
        """Return the saved error that kept this cell from setting a name, or "".

        An error further down, as in a trial of a function, says nothing about the answer.
        """
        if not self.traceback or source.is_past(self.source, name, self.traceback.line):
            return ""
        return str(self.traceback.error)

    def checks(self, name: str) -> bool:
        """Return whether the cell shows the verdict on a question."""
        return self.scores or bool(re.search(rf"""\.check\(\s*["']{name}["']""", self.source))

    @property
    def scores(self) -> bool:
        """Whether this is the score cell."""
        return "sheet.score(" in self.source

    @property
    def untouched(self) -> bool:
        """Whether this is an answer cell as the sheet, or nbgrader, delivers it."""
        found = source.statements(self.source) if len(self.source) < 2000 else None
        return bool(found) and all(_is_stub(statement.node) for statement in found or ())


class Notebook(NamedTuple):
    """What grading needs of a notebook. `text` is its Markdown and raw cells."""

    cells: list[Cell]
    text: list[str]
    records: list[Record]


def read(content: bytes) -> Notebook:
    """Read a notebook, or raise `Ungradable`. Faults in outputs and metadata are passed over."""
    try:
        cells = json.loads(content)["cells"]
        code = [cell for cell in cells if cell["cell_type"] == "code"]
        if len(code) > MAX_CELLS:
            raise Ungradable(f"has more than the limit of {MAX_CELLS:,} code cells")
        found = [_cell(cell) for cell in code]
        return Notebook(
            found,
            ["".join(cell.get("source", "")) for cell in cells if cell["cell_type"] != "code"],
            _current(found, [records.in_cell(cell) for cell in code]),
        )
    except records.NewerRecord as newer:
        raise Ungradable(str(newer)) from None
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Ungradable(_what_it_is(content)) from None


def _cell(cell: Any) -> Cell:
    code = "".join(cell["source"])
    try:
        errors = [output for output in cell["outputs"] if output["output_type"] == "error"]
        traceback = saved_traceback(errors[-1], code) if errors else None
    except (KeyError, TypeError):
        traceback = None
    return Cell(code, _label(cell), traceback)


def _current(cells: list[Cell], saved: list[list[Record]]) -> list[Record]:
    """Return the cells' records, without those of a score that a later check has overtaken."""
    pairs = [(cell, record) for cell, found in zip(cells, saved, strict=True) for record in found]
    checks = sorted((r for cell, r in pairs if not cell.scores), key=lambda record: record.time)
    checked_at = {record.question: record.time for record in checks}
    return [r for cell, r in pairs if not (cell.scores and r.time < checked_at.get(r.question, 0))]


def _what_it_is(content: bytes) -> str:
    if not content.strip():
        return "is empty"
    if content.startswith(b"%PDF"):
        return "is a PDF; only the notebook itself (.ipynb) can be graded"
    if b'"cell_type"' in content and CONFLICT.search(content.decode("latin-1")):
        return "has Git's conflict markers (<<<<<<<) in it; resolve the merge, and save it again"
    if b'"worksheets"' in content and b'"nbformat"' in content:
        return "is in an old notebook format (before version 4); open it in Jupyter, and save it"
    if b'"cells"' in content[:2000]:
        return "is a damaged notebook, perhaps cut off during upload"
    return "is not a Jupyter notebook"


def _is_stub(node: ast.stmt) -> bool:
    match node:
        case ast.Assign(value=ast.Constant(value)) | ast.Return(ast.Constant(value)):
            return value is ... or is_blank_text(value)
        case ast.Raise(ast.Call(ast.Name("NotImplementedError"))):
            return True
        case ast.FunctionDef(body=[only]):
            return _is_stub(only)
    return False


def _label(cell: Any) -> str:
    try:
        return str(cell["metadata"]["nbgrader"]["grade_id"])
    except (KeyError, TypeError):
        return ""
