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

_NAMES = bank.outline("01").questions
_CLASS = {
    "exampleana_101_9001_01_covariance": [
        "yield_covariance = 0.8 * 0.3 * -0.35",
        "reading_parts = [6, 1.5, 0.4]",
        'after_new_units = "c"',
        "def build_covariance(tau, R):\n    return np.outer(tau, tau) * R",
        "largest_covariance = 0.7 * 0.5",
        "spread_at_four = 0.7",
    ],
    "examplebo_102_9002_01_covariance (1)": [
        "yield_covariance = -0.084",
        "reading_parts = [36, 2.25, 0.4]",
        'after_new_units = "C"',
        "def build_covariance(tau, R):\n    return np.diag(tau) @ R @ np.diag(tau)",
        "largest_covariance = 0.35",
        "spread_at_four = 0.49",
    ],
    "exampleçelik_LATE_103_9003_homework": [
        "yield_covariance = -0.35 * 0.24",
        "reading_parts = [6, 1.5, 3.6 / 9]",
        'after_new_units = "C"',
        "def build_covariance(tau, R):\n    return np.diag(tau) * R * tau",
        "largest_covariance = (0.49 * 0.25) ** 0.5",
        "spread_at_four = 0.25 - 0.4 + 0.64",
    ],
    "exampledee_104_9004_01_covariance": [
        "yield_covariance = 0.8 * (0.3",
        "reading_parts = [36**0.5, 2.25**0.5, 0.4]",
        'after_new_units = "C"',
        "def build_covariance(tau, R):\n    return tau[:, None] * R * tau",
        "largest_covariance = 0.35",
        "spread_at_four = 0.49**0.5",
    ],
}
_LATE = [
    "yield_covariance = -0.35 * 0.8 * 0.3",
    "reading_parts = [6, 1.5, 3.6 / (6 * 1.5)]",
    'after_new_units = "A"',
    "def build_covariance(tau, R):\n    return R * np.outer(tau, tau)",
    "largest_covariance = 0.5 * 0.7",
    "spread_at_four = (0.25 - 0.4 + 0.64) ** 0.5",
]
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
    files = {f"submissions/{file}.ipynb": _sheet(code, clock) for file, code in _CLASS.items()}
    files["late/Eli Example.ipynb"] = late = _sheet(_LATE, clock)
    files["submissions/exampleeli_105_9005_01_covariance.ipynb"] = late[:3000]
    for name, text in (files | {"gradebook.csv": _GRADEBOOK}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def _sheet(answers: list[str], clock: Iterator[int]) -> str:
    sheet = notebooks.read(notebooks.sheet_path("01"))
    cells = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in sheet.cells}
    for name, code in zip(_NAMES, answers, strict=True):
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
