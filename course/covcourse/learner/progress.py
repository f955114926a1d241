"""A learner's progress through the course, found as the grader would find it.

Nothing in the learner's folder changes: code runs in the sandbox, or not at all.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .. import bank
from ..execution.cells import NoSheet, Ungradable
from ..execution.kernel import NoKernel, Settings
from ..execution.marks import marks
from ..execution.runner import run_sheet
from ..execution.work import Work
from ..exercises.sheet import WORDS
from ..questions import Verdict
from . import location, saved


@dataclass
class _Standing:
    """One file's verdicts, as far as the learner may see them, and its unchecked answers."""

    title: str
    work: Work
    verdicts: dict[str, Verdict]
    unchecked: list[str]

    def points(self, status: str) -> int:
        """Return what the questions with this verdict are worth."""
        return sum(q.points for q in self.work.questions if self._status(q.name) == status)

    def headline(self) -> str:
        if not self.work.started:
            return f"{self.title:24} not started"
        possible = sum(question.points for question in self.work.questions)
        line = f"{self.title:24} {self.points('right')} of {possible} points"
        if later := self.points("recorded"):
            line += f", and {later} that are marked after you hand in"
        if unknown := self.points("not run"):
            line += f", and {unknown} that are not checked yet"
        return line

    def lines(self) -> Iterator[str]:
        if self.work.started and self.work.variant.needs_id:
            yield f"{self.title:24} not ready to hand in: type your id into its set-up cell"
            return
        yield self.headline()
        if not self.work.started:
            return
        for name in (question.name for question in self.work.questions):
            yield f"    {name:24} {WORDS[self._status(name)]}"
        is_practice, obstacles = self.work.variant.seed is not None, self._obstacles()
        if obstacles:
            yield f"    {'To do' if is_practice else 'Not ready to hand in'}: {' '.join(obstacles)}"
        elif not is_practice:
            blank = sum(verdict.status == "unanswered" for verdict in self.verdicts.values())
            yield f"    Ready to hand in{f', with {blank} not answered' if blank else ''}."

    def _obstacles(self) -> list[str]:
        """What keeps an answer that was given from being marked as it was meant."""
        blank = [verdict for verdict in self.verdicts.values() if verdict.status == "unanswered"]
        found = [verdict.message for verdict in blank if verdict.message]
        if failed := [name for name, verdict in self.verdicts.items() if verdict.status == "error"]:
            found.append(f"Mend the error in {', '.join(failed)}.")
        if self.unchecked:
            found.append(f"There is no saved check for {', '.join(self.unchecked)}.")
        return [*found, "Run all cells, and save."] if found else []

    def _status(self, name: str) -> str:
        return self.verdicts[name].status if name in self.verdicts else "not run"


def progress(folder: Path) -> Iterator[str]:
    """Yield lines on each sheet, assignment and practice sheet, what to do next, and a total.

    Of several copies of a sheet, the one with the most points counts.
    """
    found, solutions = [], []
    faults: dict[str, str] = {}
    for path, work in saved.notebooks_in(folder):
        title = path.relative_to(folder).with_suffix("").as_posix().removeprefix("exercises/")
        if isinstance(work, Ungradable):
            if not isinstance(work, NoSheet) or path.parent == folder / "exercises":
                faults[title] = str(work)
        elif work.is_solution:
            solutions.append(title)
        else:
            found.append(_standing(title, work))
    counted: list[_Standing] = []
    for sheet in bank.sheets():
        copies = [s for s in found if s.work.sheet == sheet and s.work.variant.released]
        copies.sort(key=lambda s: (-s.points("right"), not s.work.started, len(s.unchecked)))
        if copies:
            counted.append(copies[0])
            yield from copies[0].lines()
            yield from (f"    Another copy: {copy.headline()}" for copy in copies[1:])
        elif (stem := bank.outline(sheet).stem) not in (*faults, *solutions):
            yield f"{stem:24} is missing; `{location.command_for(folder, 'init')}` brings it back"
    others = [standing for standing in found if not standing.work.variant.released]
    for standing in others:
        yield from standing.lines()
    yield from (f"{title:24} {reason}" for title, reason in faults.items())
    if strays := [title for title in solutions if not title.startswith("solutions/")]:
        yield f"Worked solutions, which are not counted: {', '.join(strays)}"
    latest = saved.latest_verdicts(standing.work for standing in found if standing.verdicts)
    yield from _advice(folder, [s for s in counted + others if s.work.started], latest)
    earned = sum(standing.points("right") for standing in counted)
    possible = sum(q.points for sheet in bank.sheets() for q in bank.questions(sheet))
    yield f"Total: {earned} of {possible} points"


def _standing(title: str, work: Work) -> _Standing:
    """Only a sheet with an answer that has no record is run."""
    if work.variant.needs_id or not work.started:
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
    failed = [name for name, verdict in verdicts.items() if verdict.status in ("wrong", "error")]
    missed = [bank.question(name) for name in failed if name in bank.names()]
    if missed:
        sheets = sorted({question.sheet for question in missed})
        sheet = max(sheets, key=lambda s: sum(q.points for q in missed if q.sheet == s))
        sections = dict.fromkeys(f'"{q.section}"' for q in missed if q.sheet == sheet)
        yield f"Practise next: lesson {sheet}, {', '.join(sections)}."
        yield f"    With fresh numbers: {location.command_for(folder, 'practice', sheet)}"
    if verdicts:
        yield f"To review it all: {location.command_for(folder, 'practice', bank.REVIEW)}"
