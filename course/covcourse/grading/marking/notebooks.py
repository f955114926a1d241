"""Mark files, each by itself: from its records, and by running it where we can."""

import re
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache
from pathlib import Path

from tqdm import tqdm

from ...execution import sandbox
from ...execution.cells import Ungradable
from ...execution.kernel import Kernel, NoKernel, Settings
from ...execution.marks import Mark, marks
from ...execution.runner import Run, run_sheet
from ...execution.work import Work, has_one_try
from ...questions import Function, Question, Verdict, typos
from ...questions.base import UNKNOWN
from ...questions.own import Own
from ..notices import Notice, Topic, some
from ..record.folder import Folder, digest
from ..record.ledger import NEEDS_A_RUN, Entry, Line, Marking
from . import copies
from .answers import as_read, written

_COURSE = Path(__file__).parents[2]
_RECORDS_ONLY = "From the answers that the checks saved. No student's code is run"
_ABOUT_HINTS = re.compile(r" ?Open a hint[^.]*\.")  # A feedback page has none.


def how_to_run(settings: Settings | None) -> tuple[Settings | None, Notice]:
    """Return the settings if they work here, or else None, and say which."""
    if settings is None:
        return None, Notice(Topic.HOW, f"{_RECORDS_ONLY}.")
    try:
        if settings.sandboxed and sys.platform != "linux":
            raise NoKernel("this is not Linux")
        Kernel(settings).close()
    except NoKernel as error:
        if not settings.sandboxed:
            raise ValueError(f"A Jupyter kernel would not start: {error}") from None
        why = f"as there is no working sandbox ({error}). {sandbox.ADVICE}"
        return None, Notice(Topic.HOW, f"{_RECORDS_ONLY}, {why}")
    where = "in the sandbox" if settings.sandboxed else "WITHOUT a sandbox"
    return settings, Notice(Topic.HOW, f"From the saved answers, and by running each file {where}.")


def is_due(entry: Entry, settings: Settings | None) -> bool:
    """Return whether to mark a file now. What a run found is never given up for less."""
    if entry.marking is None:
        return True
    if not entry.kept_as:
        return False
    is_outdated = entry.marking.release != release()
    if settings is None:
        return is_outdated and not entry.marking.timeout
    return is_outdated or entry.marking.hindered or entry.marking.timeout < settings.timeout


@cache
def release() -> str:
    """Return a digest of the course's code, since an update can correct a question."""
    return digest(b"".join(map(Path.read_bytes, sorted(_COURSE.rglob("*.py")))))


def mark_all(
    entries: Sequence[Entry], folder: Folder, settings: Settings | None, jobs: int
) -> None:
    """Give each entry its marking. Without `settings`, nothing is run."""
    if settings is None:
        for entry in tqdm(entries, "Grading", unit=" files", delay=2):
            _mark(entry, folder, None)
        return
    with ThreadPoolExecutor(jobs) as pool:
        try:
            waiting = as_completed([pool.submit(_mark, e, folder, settings) for e in entries])
            for done in tqdm(waiting, "Grading", len(entries), unit=" files", delay=2):
                done.result()
        finally:  # After Ctrl-C, this ends the running kernels and starts no others.
            settings.stop.set()
            pool.shutdown(cancel_futures=True)


def _mark(entry: Entry, folder: Folder, settings: Settings | None) -> None:
    work = folder.work(entry)
    marking = Marking(variant=work.variant.to_data(), release=release())
    marking.checked_at = max((record.time for record in work.notebook.records), default=0)
    run = _run(work, settings, marking) if settings else None
    for mark in marks(work, run):
        marking.lines.append(_line(mark, work))
        if run and mark.verdict is None:
            text = (
                f"{mark.question.name} did not finish within {marking.timeout:g} seconds. Grade "
                "with a longer --timeout, or mark it by hand."
            )
            marking.remarks.append(Notice(Topic.LOOK, text))
        if mark.doubt:
            marking.remarks.append(Notice(Topic.DISAGREE, f"{mark.question.name}: {mark.doubt}"))
        if not mark.points and (misplaced := work.misplaced(mark.question)):
            marking.remarks.append(Notice(Topic.LOOK, misplaced))
    marking.remarks += copies.signs(work, entry)
    marking.signatures = copies.signatures(work, entry)
    entry.marking = marking


def _run(work: Work, settings: Settings, marking: Marking) -> Run | None:
    """Run the notebook, and note in the marking what stood in the way."""
    marking.timeout = settings.timeout
    try:
        run = run_sheet(work, settings)
    except Ungradable as reason:
        text = f"only the records count, as the notebook {reason}."
    except NoKernel as reason:
        text, marking.hindered = f"only the records count, as no kernel started ({reason}).", True
    else:
        if run.missing:
            marking.hindered = True
            lacking = some(run.missing, 10)
            marking.remarks.append(Notice(Topic.PACKAGE, f"the grader lacks {lacking}."))
        return run
    marking.remarks.append(Notice(Topic.LOOK, text))
    return None


def _line(mark: Mark, work: Work) -> Line:
    """Keep what the reports need of a mark."""
    question = mark.question
    is_written = isinstance(question, Own) and question.form == "text"
    answer = written(mark, work) if is_written else as_read(mark, work)
    if mark.verdict is None:
        return Line(question.name, NEEDS_A_RUN, None, answer)
    code = "".join(work.code(question)[-1:])
    status, message, mistake = verdict = mark.verdict.given_code(code)
    could_fit_another = status == "wrong" and work.variant.assignment and not has_one_try(question)
    data = mark.answer if could_fit_another or status == "recorded" else None
    message, named = _ABOUT_HINTS.sub("", message), _named(question, verdict, code)
    return Line(question.name, status, mark.points, answer, message, mistake, named, data)


def _named(question: Question, verdict: Verdict, code: str) -> str:
    """The words in which we named what went wrong, or "" if we could not name it."""
    if verdict.mistake:
        return question.feedback(verdict.mistake)
    if verdict.status == "error":
        return typos.explain(code, question.name)
    if verdict.status != "wrong" or verdict == UNKNOWN:
        return ""
    # A function's message quotes one of its results, which names nothing.
    return typos.explain_silent(code) if isinstance(question, Function) else verdict.message
