"""A learner's progress through the course, found as the grader would find it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .. import bank
from ..execution.cells import Ungradable
from ..execution.kernel import NoKernel, Settings
from ..execution.marks import marks
from ..execution.runner import run_sheet
from ..execution.work import Work
from ..exercises.sheet import WORDS
from ..questions import Verdict
from . import location, saved


@dataclass
class _Standing:
    """The verdicts that the learner may see, and the answers that have no saved check."""

    work: Work
    verdicts: dict[str, Verdict]
    unchecked: list[str]

    @property
    def score(self) -> int:
        return sum(q.points for q in self.work.questions if self._has(q.name, "right"))

    def lines(self, title: str) -> Iterator[str]:
        possible = sum(question.points for question in self.work.questions)
        later = sum(q.points for q in self.work.questions if self._has(q.name, "recorded"))
        still_open = f", and {later} that are marked after you hand in" if later else ""
        yield f"{title:22} {self.score} of {possible} points{still_open}"
        for name, verdict in self.verdicts.items():
            remark = verdict.message if verdict.status == "unanswered" else ""
            yield f"    {name:22} {WORDS[verdict.status]} {remark}".rstrip()
        yield f"    {self._readiness()}"

    def _has(self, name: str, status: str) -> bool:
        return self.verdicts[name].status == status

    def _readiness(self) -> str:
        if self.unchecked:
            return (
                f"Not ready to hand in: no saved check for {', '.join(self.unchecked)}. "
                "Mend any error, run all cells, and save."
            )
        if blank := sum(self._has(name, "unanswered") for name in self.verdicts):
            return f"Ready to hand in, with {blank} not answered."
        return "Ready to hand in."


def progress(folder: Path) -> Iterator[str]:
    """Yield lines on each sheet and assignment, what to practise next, and the sheets' total."""
    earned = 0
    verdicts: dict[str, Verdict] = {}
    for sheet in bank.sheets():
        stem = bank.outline(sheet).stem
        copies = location.copies(folder / "exercises" / f"{stem}.ipynb")
        if not copies:
            yield f"{stem:22} is missing; `{location.command_for(folder, 'init')}` brings it back"
            continue
        path = next((copy for copy in reversed(copies) if not _is_clean(copy)), None)
        try:
            standing = _standing(saved.read(path), path) if path else None
        except (Ungradable, NoKernel) as reason:
            yield f"{path.stem if path else stem:22} {reason}"
            continue
        if path and standing:
            earned += standing.score
            verdicts |= standing.verdicts
            yield from standing.lines(path.stem)
        else:
            yield f"{stem:22} not started"
    yield from _assignments(folder)
    yield from _advice(folder, verdicts | saved.latest_verdicts(folder))
    possible = sum(q.points for sheet in bank.sheets() for q in bank.questions(sheet))
    yield f"Total: {earned} of {possible} points"


def _is_clean(path: Path) -> bool:
    try:
        work = saved.read(path)
    except Ungradable:
        return False
    return not work.started or bool(work.variant.assignment)


def _standing(work: Work, path: Path) -> _Standing:
    """Only a sheet with an answer that has no record is run."""
    found = marks(work)
    unchecked = [mark.question.name for mark in found if mark.verdict is None]
    if unchecked:
        settings = Settings(sandboxed=False, folder=path.resolve().parent)
        found = marks(work, run_sheet(work, settings))
    verdicts = {m.question.name: m.question.shown(m.verdict) for m in found if m.verdict}
    return _Standing(work, verdicts, unchecked)


def _assignments(folder: Path) -> Iterator[str]:
    for path, work in saved.sheets_in(folder):
        if work.variant.needs_id:
            yield f"{path.stem:22} not ready to hand in: type your id into its set-up cell"
        elif work.variant.assignment:
            try:
                yield from _standing(work, path).lines(path.stem)
            except (Ungradable, NoKernel) as reason:
                yield f"{path.stem:22} {reason}"


def _advice(folder: Path, verdicts: dict[str, Verdict]) -> Iterator[str]:
    """Point to the sheet with the most points that went wrong and have not been put right."""
    missed = [bank.question(n) for n, v in verdicts.items() if v.status in ("wrong", "error")]
    review = location.command_for(folder, "practice", bank.REVIEW)
    if missed:
        sheets = sorted({question.sheet for question in missed})
        sheet = max(sheets, key=lambda s: sum(q.points for q in missed if q.sheet == s))
        sections = dict.fromkeys(f'"{q.section}"' for q in missed if q.sheet == sheet)
        yield f"Practise next: lesson {sheet}, {', '.join(sections)}."
        yield f"    With fresh numbers: {location.command_for(folder, 'practice', sheet)}"
        if len(sheets) > 1:
            yield f"    Or a mix, with more of what went wrong: {review}"
    elif any(verdict.status == "right" for verdict in verdicts.values()):
        yield f"Practise next: nothing is wrong, so keep it fresh with a mix: {review}"
