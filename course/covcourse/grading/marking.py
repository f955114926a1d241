"""Grade one student's files, choosing among them where there are several."""

from collections import defaultdict
from typing import NamedTuple

from .. import bank
from ..execution.cells import Ungradable
from ..execution.kernel import NoKernel, Settings
from ..execution.marks import marks
from ..execution.runner import run_sheet
from . import copies
from .attempts import CLUTTER, IN_SOLUTIONS, UNTOUCHED, Attempt, Homework, attempts
from .notices import Notice, Topic, some
from .results import Grade, Line
from .students import Fate, Student

_BESIDE_OWN = "is the worked solution, beside the student's own work"
_MOST_NOTES = 5


class Graded(NamedTuple):
    """A student's results, what became of each file, and the files that were set aside."""

    results: list[Grade]
    fates: list[Fate]
    notices: list[Notice]


def grade_student(student: Student, homework: Homework, settings: Settings | None) -> Graded:
    """Return a result for each sheet that the student tried to hand in, and at least one.

    Without `settings`, nothing is run.
    """
    own: dict[str, list[Grade]] = defaultdict(list)
    solutions: dict[str, list[Grade]] = defaultdict(list)
    aside: list[Attempt] = []
    for attempt in attempts(student):
        reason = attempt.reason or (attempt.work and homework.refusal(attempt.work))
        if reason:
            aside.append(Attempt(attempt.file, attempt.sheet, reason=reason))
        else:
            kind = solutions if attempt.work and attempt.work.is_solution else own
            kind[attempt.sheet].append(_marked(student, attempt, settings))
    for sheet in own.keys() & solutions.keys():
        aside += [Attempt(r.file, sheet, reason=_BESIDE_OWN) for r in solutions.pop(sheet)]

    results = {sheet: _best(found, aside) for sheet, found in (own | solutions).items()}
    fates = [Fate(result.file, student.name, "graded") for result in results.values()]
    for attempt in aside:
        fate = "clutter" if attempt.reason == CLUTTER else "set aside"
        fates.append(Fate(attempt.file, student.name, fate, attempt.reason))
    aside = [attempt for attempt in aside if attempt.reason != CLUTTER]
    _explain(results, student, homework, aside)
    listed = [attempt for attempt in aside if not _is_told(attempt, results)]
    return Graded([results[s] for s in sorted(results)], fates, _set_aside(student, listed))


def _marked(student: Student, attempt: Attempt, settings: Settings | None) -> Grade:
    work = attempt.work
    assert work
    result, run = Grade(student, work.sheet, attempt.file, work.variant), None
    if settings:
        try:
            run = run_sheet(work, settings)
        except Ungradable as reason:
            result.remark(Topic.LOOK, f"only the records count, as the notebook {reason}.")
        except NoKernel as reason:
            result.remark(Topic.LOOK, f"only the records count, as no kernel started ({reason}).")
    if run and run.missing:
        result.remark(Topic.PACKAGE, f"the grader lacks {some(run.missing, 10)}.")
    for mark in marks(work, run):
        result.lines.append(Line.of(mark, work))
        if mark.doubt:
            result.remark(Topic.DISAGREE, f"{mark.question.name}: {mark.doubt}")
        if not mark.points and (misplaced := work.misplaced(mark.question)):
            result.remark(Topic.LOOK, misplaced)
    result.checked_at = max((record.time for record in work.notebook.records), default=0)
    copies.inspect(result, attempt)
    return result


def _best(found: list[Grade], aside: list[Attempt]) -> Grade:
    """Downloads keep no reliable times, so the score decides between files.

    In an assignment that would let a student hand in each letter of a choice, so there
    the file that was checked last counts.
    """
    if len(found) == 1:
        return found[0]
    if found[0].variant.assignment:
        used, why = max(found, key=lambda result: result.checked_at), "none was checked later"
    else:
        used, why = max(found, key=_promise), "no other file scored higher"
    others = [result for result in found if result is not used]
    for other in others:
        scored = "needs a run" if other.pending else f"scored {other.earned}"
        aside.append(Attempt(other.file, other.sheet, reason=f"{scored}, and was not used"))
    used.notes.append(f"Used {used.file}, because {why}.")
    return used


def _promise(result: Grade) -> tuple[int, bool]:
    """The most that a file can score, and whether that is certain."""
    open_points = sum(bank.question(name).points for name in result.pending)
    return result.earned + open_points, not result.pending


def _explain(
    results: dict[str, Grade], student: Student, homework: Homework, aside: list[Attempt]
) -> None:
    """Add a row for each sheet whose file was no use, and tell the student of their other files."""
    odd = [attempt for attempt in aside if not _is_routine(attempt)]
    for attempt in odd:
        if attempt.sheet in homework.sheets:
            results.setdefault(attempt.sheet, Grade(student, attempt.sheet))
    for sheet, result in results.items():
        result.notes += _sentences([attempt for attempt in odd if attempt.sheet in (sheet, "")])
    if not results:
        only = next(iter(homework.sheets)) if len(homework.sheets) == 1 else ""
        nothing = "No answered sheet was found." if aside else "No files."
        results[only] = Grade(student, only, notes=_sentences(odd or aside) or [nothing])
    if student.late:
        for result in results.values():
            result.notes.append("Marked late by Canvas.")


def _is_routine(attempt: Attempt) -> bool:
    """Whether a file is just part of a course folder that was handed in whole."""
    in_course = {"lessons", "docs", "practice"} & set(attempt.file.split("/")[:-1])
    return bool(in_course) or attempt.reason in (UNTOUCHED, IN_SOLUTIONS)


def _is_told(attempt: Attempt, results: dict[str, Grade]) -> bool:
    """Whether the file is already named as the reason why a sheet was not graded."""
    sentence = f"{attempt.file} {attempt.reason}."
    return any(sentence in result.notes for result in results.values() if not result.lines)


def _sentences(found: list[Attempt]) -> list[str]:
    told = [f"{a.file} {a.reason}." for a in found if a.reason not in (IN_SOLUTIONS, _BESIDE_OWN)]
    if len(told) > _MOST_NOTES:
        return [*told[:_MOST_NOTES], f"And {len(told) - _MOST_NOTES} more files that do not count."]
    return told


def _set_aside(student: Student, aside: list[Attempt]) -> list[Notice]:
    by_reason = defaultdict(list)
    for attempt in aside:
        by_reason[attempt.reason].append(attempt.file)
    notices = []
    for reason, files in by_reason.items():
        subject = files[0] if len(files) == 1 else f"each of {some(files)}"
        notices.append(Notice(Topic.SET_ASIDE, f"{student.name}: {subject} {reason}."))
    return notices
