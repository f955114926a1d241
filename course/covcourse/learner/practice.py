"""Sheets with fresh numbers, in a learner's practice/ folder. No file is ever replaced."""

import random
from collections.abc import Iterator, Mapping
from pathlib import Path

from .. import bank
from ..authoring import notebooks, sheets
from ..authoring.standalone import standing_alone
from ..execution.work import Work
from ..questions import Verdict
from ..questions.variants import Variant
from . import location, saved, workspace

REVIEW_LENGTH = 8
# How much likelier than a question that is right each kind is to come up in a review.
_WEIGHTS = {"wrong": 10, "error": 10, "unanswered": 3}


def practise(
    folder: Path, sheet: str, seed: int | None, solutions: bool, source: str | None
) -> Iterator[str]:
    """Write a sheet with fresh numbers, or the mixed sheet "review", and say where it is.

    Without a seed, one is chosen that has no file yet. If the seed's file is there, it is
    left as it is, so that asking again can add the solutions. Without a `source` to
    install from, the folder's own applies, if it has one.
    """
    install = workspace.read_manifest(folder).install if source is None else source
    stem = sheet if sheet == bank.REVIEW else bank.outline(sheet).stem
    place = folder / "practice"
    if seed is None:
        seed = random.randrange(1000, 10_000)
        while any(place.glob(f"{stem}-{seed}*")):
            seed += 1
    variant, path = Variant(seed=seed), place / f"{stem}-{seed}.ipynb"
    if path.exists():
        variant = _variant_in(path, sheet, seed)
    elif sheet == bank.REVIEW:
        variant = _new_review(folder, seed)
    is_new = notebooks.write_new(path, standing_alone(sheets.exercise(sheet, variant), install))
    yield f"Wrote {path}" if is_new else f"{path} is there already, and is kept."
    if solutions:
        twin = path.with_stem(f"{path.stem}-solution")
        worked = sheets.learner_solution(sheets.solution(sheet, variant))
        notebooks.write_new(twin, standing_alone(worked, install))
        yield f"Its worked solutions are in {twin}"
    else:
        options = ["--install", source] if source else []
        again = location.command_for(folder, "practice", sheet, *options)
        yield f"For its worked solutions: {again} --seed {seed} --solutions"


def picks(numbers: set[str], verdicts: Mapping[str, Verdict], seed: int) -> tuple[str, ...]:
    """Choose questions from these sheets, weighted toward those that went wrong."""
    rng = random.Random(seed)
    weights = {
        name: _WEIGHTS.get(verdicts.get(name, Verdict("unanswered")).status, 1)
        for number in sorted(numbers)
        for name in bank.outline(number).questions
    }
    # A race of exponential clocks draws without replacement, in proportion to the weights.
    chosen = sorted(weights, key=lambda name: rng.expovariate(weights[name]))[:REVIEW_LENGTH]
    rng.shuffle(chosen)
    return tuple(chosen)


def _new_review(folder: Path, seed: int) -> Variant:
    found = (work for _, work in saved.notebooks_in(folder) if isinstance(work, Work))
    works = [work for work in found if work.started and not work.is_solution]
    started = {question.sheet for work in works for question in work.questions} - {""}
    if not started:
        raise ValueError(
            f"There is nothing to review yet: no saved sheet in {folder} has an answer. "
            "Do a sheet and save it, or name one to practise, such as 01."
        )
    return Variant(seed=seed, picks=picks(started, saved.latest_verdicts(works), seed))


def _variant_in(path: Path, sheet: str, seed: int) -> Variant:
    """Only the file knows its version, and which questions a review picked on that day."""
    work = saved.sheet_at(path)
    if (work.sheet, work.variant.seed) != (sheet, seed):
        raise ValueError(f"{path} is there already, and is another sheet. Choose another seed.")
    return work.variant
