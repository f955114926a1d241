"""Homework with each student's own numbers: the notebook to post, and anyone's solution."""

import hashlib
import random
import re
from dataclasses import replace
from pathlib import Path

from .. import bank
from ..authoring import composition, notebooks, sheets
from ..authoring.composition import file_stem
from ..authoring.standalone import standing_alone
from ..questions.variants import Variant
from . import saved


def assign(sheet: str | Path, out: Path, install: str | None = None) -> Path:
    """Write a new assignment on a sheet, or from a TOML file. Each call makes another."""
    while True:
        tag = random.randbytes(3).hex()
        if isinstance(sheet, Path):
            composed, stem = composition.parse(composition.text_of(sheet)), file_stem(sheet.stem)
            notebook = sheets.composed(composed, f"{stem}-{tag}")
        else:
            stem = bank.outline(sheet).stem
            notebook = sheets.exercise(sheet, Variant(assignment=f"{sheet}-{tag}"))
        notebook = standing_alone(notebook, install)
        if notebooks.write_new(path := out / f"{stem}-homework-{tag}.ipynb", notebook):
            return path


def solve(notebook: Path, student: str | None, out: Path) -> tuple[Path, bool]:
    """Write the worked solutions to a notebook's questions. Return where, and whether it is new.

    For an assignment they are those of `student`, or else of the id in the notebook.
    """
    work = saved.sheet_at(notebook)
    if work.variant.own and not work.variant.picks:
        raise ValueError(f"{notebook} has only the instructor's own questions, and no solutions.")
    variant = replace(work.variant, own=())
    if student is not None:
        if not variant.assignment:
            raise ValueError(f"{notebook} is not an assignment, so an id does not change it.")
        variant = replace(variant, student=student)
    if variant.needs_id:
        raise ValueError(f"{notebook} has no student id. Say whose numbers with --student ID.")
    parts = [work.sheet if variant.picks else bank.outline(work.sheet).stem]
    if variant.assignment:
        parts += [variant.assignment.removeprefix(f"{work.sheet}-"), variant.student]
    elif variant.seed is not None:
        parts.append(str(variant.seed))
    path = out / f"{'-'.join(map(_safe, parts))}-solution.ipynb"
    solution = sheets.learner_solution(sheets.solution(work.sheet, variant))
    is_new = notebooks.write_new(path, solution)
    if not is_new and (found := saved.sheet_at(path).variant) != variant:
        raise ValueError(f"{path} is there already, for {found}. Name another folder with --out.")
    return path, is_new


def _safe(text: str) -> str:
    """Make part of a file name. Two different ids never get the same one."""
    plain = re.sub(r"[^a-z0-9_.@-]", "_", text)[:60]
    return plain if plain == text else f"{plain}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"
