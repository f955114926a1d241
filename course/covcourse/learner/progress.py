"""A learner's progress through the course, found as the grader would find it.

Nothing in the learner's folder changes: code runs in the sandbox, or not at all.
"""

from collections.abc import Iterator
from contextlib import suppress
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

_FAILED = ("wrong", "error")


@dataclass
class _Standing:
    """One file's verdicts, as far as the learner may see them, and its unchecked answers."""

    title: str
    work: Work
    verdicts: dict[str, Verdict]
    unchecked: list[str]

    def points(self, *statuses: str) -> int:
        """Return what the questions with these verdicts are worth."""
        return sum(q.points for q in self.work.questions if self._status(q.name) in statuses)

    def headline(self) -> str:
        possible = sum(question.points for question in self.work.questions)
        line = f"{self.title:24} {self.points('right')} of {possible} points"
        if later := self.points("recorded"):
            line += f", and {later} that are marked after you hand in"
        if unknown := self.points("not run"):
            line += f", and {unknown} that are not checked yet"
        return line

    def lines(self) -> Iterator[str]:
        if self.work.variant.needs_id:
            yield f"{self.title:24} not ready to hand in: type your id into its set-up cell"
            return
        yield self.headline()
        for name in (question.name for question in self.work.questions):
            status = self._status(name)
            remark = self.verdicts[name].message if status == "unanswered" else ""
            yield f"    {name:24} {WORDS[status]} {remark}".rstrip()
        is_practice = self.work.variant.seed is not None
        if self.unchecked:
            lead = "There is" if is_practice else "Not ready to hand in:"
            yield (
                f"    {lead} no saved check for {', '.join(self.unchecked)}. "
                "Run all cells, and save."
            )
        elif not is_practice:
            blank = sum(verdict.status == "unanswered" for verdict in self.verdicts.values())
            yield f"    Ready to hand in{f', with {blank} not answered' if blank else ''}."

    def _status(self, name: str) -> str:
        return self.verdicts[name].status if name in self.verdicts else "not run"


def progress(folder: Path) -> Iterator[str]:
    """Yield lines on each sheet, assignment and practice sheet, what to do next, and a total.

    Of several copies of a sheet, the one with the most points counts.
    """
    found = [_standing(_title(path, folder), work) for path, work in saved.sheets_in(folder)]
    counted: list[_Standing] = []
    for sheet in bank.sheets():
        copies = [s for s in found if s.work.sheet == sheet and s.work.variant.released]
        copies.sort(key=lambda copy: (-copy.points("right"), len(copy.unchecked)))
        faults = list(_faults(folder, sheet))
        if copies:
            counted.append(copies[0])
            yield from copies[0].lines()
            yield from (f"    Another copy: {copy.headline()}" for copy in copies[1:])
        elif not faults:
            yield _not_started(folder, sheet)
        yield from faults
    others = [standing for standing in found if not standing.work.variant.released]
    for standing in others:
        yield from standing.lines()
    latest = saved.latest_verdicts(standing.work for standing in found)
    yield from _advice(folder, counted + others, latest)
    earned = sum(standing.points("right") for standing in counted)
    possible = sum(q.points for sheet in bank.sheets() for q in bank.questions(sheet))
    yield f"Total: {earned} of {possible} points"


def _title(path: Path, folder: Path) -> str:
    return path.relative_to(folder).with_suffix("").as_posix().removeprefix("exercises/")


def _faults(folder: Path, sheet: str) -> Iterator[str]:
    """Name the files that are called like this sheet, and cannot be read as one."""
    for path in sorted((folder / "exercises").glob(f"{bank.outline(sheet).stem}*.ipynb")):
        try:
            saved.read(path)
        except Ungradable as reason:
            yield f"{path.stem:24} {reason}"


def _not_started(folder: Path, sheet: str) -> str:
    stem = bank.outline(sheet).stem
    if any((folder / "exercises").glob(f"{stem}*.ipynb")):
        return f"{stem:24} not started"
    return f"{stem:24} is missing; `{location.command_for(folder, 'init')}` brings it back"


def _standing(title: str, work: Work) -> _Standing:
    """Only a sheet with an answer that has no record is run."""
    if work.variant.needs_id:
        return _Standing(title, work, {}, [])
    found = marks(work)
    unchecked = [mark.question.name for mark in found if mark.verdict is None]
    if unchecked:
        with suppress(NoKernel, Ungradable):  # Those answers are then listed as not checked.
            found = marks(work, run_sheet(work, Settings(sandboxed=True)))
    verdicts = {m.question.name: m.question.shown(m.verdict) for m in found if m.verdict}
    return _Standing(title, work, verdicts, unchecked)


def _advice(folder: Path, listed: list[_Standing], latest: dict[str, Verdict]) -> Iterator[str]:
    """Point to the sheet with the most points that went wrong and have not been put right."""
    verdicts = {name: v for standing in listed for name, v in standing.verdicts.items()} | latest
    failed = [name for name, verdict in verdicts.items() if verdict.status in _FAILED]
    missed = [bank.question(name) for name in failed if name in bank.names()]
    review = location.command_for(folder, "practice", bank.REVIEW)
    if missed:
        sheets = sorted({question.sheet for question in missed})
        sheet = max(sheets, key=lambda s: sum(q.points for q in missed if q.sheet == s))
        sections = dict.fromkeys(f'"{q.section}"' for q in missed if q.sheet == sheet)
        yield f"Practise next: lesson {sheet}, {', '.join(sections)}."
        yield f"    With fresh numbers: {location.command_for(folder, 'practice', sheet)}"
        if len(sheets) > 1:
            yield f"    Or a mix, with more of what went wrong: {review}"
    elif crossed := [standing.title for standing in listed if standing.points(*_FAILED)]:
        yield f"Next: correct each ✗ in {', '.join(crossed)}. You have had those right elsewhere."
        yield f"    Then keep it fresh with a mix: {review}"
    elif any(standing.points("not run") for standing in listed):
        yield "Next: open the sheets with answers that are not checked, run all cells, and save."
    elif any(verdict.status == "right" for verdict in verdicts.values()):
        yield f"Practise next: nothing is wrong, so keep it fresh with a mix: {review}"
