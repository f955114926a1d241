"""A small made-up class, laid out as Canvas delivers it, to try the grader on.

It is a package of its own so that the sandbox can hide it: it holds right answers.
"""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
import numpy as np

from ... import bank
from ...exercises import source
from ...exercises.records import Record, inputs_digest
from ...questions.collect import collect
from ...questions.variants import RELEASED
from .. import notebooks

_FUNCTION = "def build_covariance(tau, R):\n    return "
_RIGHT = {
    "yield_covariance": "yield_covariance = 0.8 * 0.3 * -0.35",
    "reading_parts": "reading_parts = [6, 1.5, 0.4]",
    "after_new_units": 'after_new_units = "C"',
    "build_covariance": _FUNCTION + "np.outer(tau, tau) * R",
    "largest_covariance": "largest_covariance = 0.7 * 0.5",
    "spread_at_four": "spread_at_four = 0.7",
}
_LATE = "late/Eli Example"
# For each file, the answers that differ from those above.
_CLASS = {
    "submissions/exampleana_101_9001_01_covariance": [],
    "submissions/examplebo_102_9002_01_covariance (1)": [
        "reading_parts = [36, 2.25, 0.4]",
        "spread_at_four = 0.49",
    ],
    "submissions/exampleçelik_LATE_103_9003_homework": [
        _FUNCTION + "np.diag(tau) * R * tau",
        "spread_at_four = 0.25 - 0.4 + 0.64",
    ],
    "submissions/exampledee_104_9004_01_covariance": ["yield_covariance = 0.8 * (0.3"],
    _LATE: ['after_new_units = "A"'],
}
_GRADEBOOK = """\
Student,ID,Section,Sheet 01 (77)
    Points Possible,,,20.00
"Example, Ana",101,A,
"Example, Bo",102,A,
"Example, Çelik",103,A,
"Example, Dee",104,A,
"Example, Eli",105,A,
"Example, Fen",106,A,
"""


def write(folder: Path) -> None:
    """Write submissions/, late/ and gradebook.csv into a new folder."""
    folder.mkdir(parents=True)
    clock = itertools.count()
    files = {f"{file}.ipynb": _sheet(answers, clock) for file, answers in _CLASS.items()}
    files["submissions/exampleeli_105_9005_01_covariance.ipynb"] = files[f"{_LATE}.ipynb"][:3000]
    for name, text in (files | {"gradebook.csv": _GRADEBOOK}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def _sheet(answers: list[str], clock: Iterator[int]) -> str:
    sheet = notebooks.read(notebooks.sheet_path("01"))
    cells = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in sheet.cells}
    for name, right in _RIGHT.items():
        code = next((answer for answer in answers if source.sets(answer, name)), right)
        cells[name].source = code
        if source.statements(code):
            saved = {"text/html": _record(name, code, next(clock)).html()}
            cells[f"{name}-check"].outputs = [nbformat.v4.new_output("display_data", saved)]
    return notebooks.text(sheet)


def _record(name: str, code: str, time: float) -> Record:
    """What the student's check would have saved. The code is ours, from above."""
    namespace: dict[str, Any] = {"np": np}
    exec(code, namespace)
    calls = bank.question(name).calls()
    answer, fingerprint = collect(namespace, name, calls), source.fingerprint(code, name)
    return Record("01", name, RELEASED, answer, fingerprint, inputs_digest(calls), time)
