"""Mark files, each by itself: from its records, and by running it where we can."""

import ast
import re
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ...execution import sandbox
from ...execution.cells import Ungradable
from ...execution.kernel import Kernel, NoKernel, Settings
from ...execution.marks import Mark, marks
from ...execution.runner import Run, run_sheet
from ...execution.work import Work, has_one_try
from ...exercises import source
from ...questions import Choice, Function, Question, Verdict, reading, typos, wording
from ...questions.base import UNKNOWN
from ...questions.own import Own, is_blank_text
from ..notices import Notice, Topic, some
from ..record.folder import Folder, digest
from ..record.ledger import NEEDS_A_RUN, Entry, Line, Marking
from . import copies

_LONGEST = 800
_LONGEST_WRITTEN = 50_000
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
    with ThreadPoolExecutor(jobs if settings else 1) as pool:
        try:
            waiting = as_completed([pool.submit(_mark, e, folder, settings) for e in entries])
            for done in tqdm(waiting, "Grading", len(entries), unit=" files", delay=2):
                done.result()
        finally:  # After Ctrl-C, this ends the running kernels and starts no others.
            if settings:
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
    answer = _written(mark, work) if is_written else _as_read(mark, work)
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


def _as_read(mark: Mark, work: Work) -> str:
    """Return a value, an option's words or, for a function and for an error, the code."""
    if mark.verdict and mark.verdict.status == "unanswered":
        return ""
    answer = mark.answer if isinstance(mark.answer, dict) else {}
    if "value" not in answer or answer["value"] == {"type": "blank"}:
        return _shortened(_code(mark.question.name, work))
    if isinstance(mark.question, Choice):
        with suppress(reading.Unreadable):
            letter = reading.letter(answer["value"], "".join(mark.question.options))
            return f"{letter}. {wording.markdown(mark.question.options[letter].text)}"
    try:
        return _shortened(_value(answer["value"]))
    except (KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        return "(unreadable)"


def _written(mark: Mark, work: Work) -> str:
    """Return a written answer in full, as it stands in the notebook, checked or not."""
    name, cells = mark.question.name, work.code(mark.question)
    for statement in reversed(source.statements(cells[-1]) or ()) if cells else ():
        match statement.node:
            case ast.Assign(value=ast.Constant(str(text))) if name in statement.sets:
                return text.strip()[:_LONGEST_WRITTEN]
    if isinstance(value := (mark.answer or {}).get("value"), str) and not is_blank_text(value):
        return value.strip()[:_LONGEST_WRITTEN]
    made_markdown = [text for text in work.notebook.text if text.lstrip().startswith(f"{name} =")]
    return (_code(name, work) or "\n".join(made_markdown))[:_LONGEST_WRITTEN]


def _code(name: str, work: Work) -> str:
    """The last `def` of this name, or else the last cell that sets it."""
    cells = [cell.source for cell in work.cells if cell.sets(name) or cell.label == name]
    for cell in reversed(cells):
        for statement in reversed(source.statements(cell) or ()):
            if isinstance(statement.node, ast.FunctionDef) and statement.node.name == name:
                with suppress(RecursionError, ValueError):
                    return ast.unparse(statement.node)
    return cells[-1].strip() if cells else ""


def _value(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, float):
        return f"{value:.6g}"
    if not isinstance(value, dict):
        return repr(value)
    match value.get("type"):
        case None:
            pairs = (f"{key!r}: {_value(item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        case "blank":
            return "..."
        case "other":
            return f"<{value['name']}>"
        case "scale" if value["points"][0]:
            return f"discrete({', '.join(map(_value, value['points']))})"
        case "scale":
            return _call(value["family"], value["given"])
        case kind:
            return _call(kind, {key: item for key, item in value.items() if key != "type"})


def _call(name: object, given: dict[str, Any]) -> str:
    """Write a prior as a call, without the arguments that are left at zero."""
    shown = {key: item for key, item in given.items() if item != 0}
    if "corr_dependence" not in shown:
        shown.pop("tied_pair", None)
    return f"{name}({', '.join(f'{key}={_value(item)}' for key, item in shown.items())})"


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
