"""Tell which sheet a file is from its content, and take out its code."""

import json
import re
from typing import Any, NamedTuple

from ..exercises import bank

MAX_CELLS = 2000
_UNTOUCHED = re.compile(r"\s*(\w+ = |def \w+\([\w, ]*\):\s+return )\.\.\.\s*(#.*\s*)?")


class Ungradable(Exception):
    """A file cannot be graded. The message is the reason."""


class Cell(NamedTuple):
    """A code cell, and the question that its metadata names, if any is left."""

    source: str
    label: str = ""

    def defines(self, name: str) -> bool:
        """Return whether the cell answers a question. Its code need not be valid."""
        pattern = rf"^[ \t]*(def +{name}\b|[\w, \t]*\b{name}\b[\w, \t:]*=(?!=))"
        lines = (line[:200] for line in self.source.splitlines() if name in line[:200])
        return self.label == name or any(re.match(pattern, line) for line in lines)

    @property
    def untouched(self) -> bool:
        """Whether this is an answer cell as the sheet delivers it."""
        return len(self.source) < 200 and bool(_UNTOUCHED.fullmatch(self.source))


def code_cells(content: bytes) -> list[Cell]:
    """Return a notebook's code. Outputs are ignored, and so are faults in the metadata."""
    try:
        cells = json.loads(content)["cells"]
        code = [Cell("".join(c["source"]), _label(c)) for c in cells if c["cell_type"] == "code"]
    except (ValueError, TypeError, KeyError, RecursionError):
        if content.startswith(b"%PDF"):
            reason = "is a PDF; only the notebook itself (.ipynb) can be run"
        elif b'"cells"' in content[:2000]:
            reason = "is a damaged notebook, perhaps cut off during upload"
        else:
            reason = "is not a Jupyter notebook" if content.strip() else "is empty"
        raise Ungradable(reason) from None
    if len(code) > MAX_CELLS:
        raise Ungradable(f"has more than the limit of {MAX_CELLS:,} code cells")
    return code


def sheets_in(cells: list[Cell]) -> list[str]:
    """Return the sheets that a notebook answers: it opens them, or defines two of their names."""
    code = "\n".join(cell.source for cell in cells)
    defined = {
        sheet: sum(any(cell.defines(q.name) for cell in cells) for q in bank.questions(sheet))
        for sheet in bank.sheets()
    }
    found = [sheet for sheet, count in defined.items() if count >= 2]
    if found := found or sheets_opened(code):
        return found
    if "covcourse.display" in code:
        raise Ungradable("is a lesson, not an exercise sheet")
    raise Ungradable("is not one of the course's exercise sheets")


def sheets_opened(text: str) -> list[str]:
    """Return the sheets whose set-up line is in the text, even as raw or damaged JSON."""
    return sorted(set(re.findall(r"""sheet = Sheet\(\\?["'](\d\d)""", text)) & set(bank.sheets()))


def _label(cell: Any) -> str:
    try:
        return str(cell["metadata"]["nbgrader"]["grade_id"])
    except (KeyError, TypeError):
        return ""
