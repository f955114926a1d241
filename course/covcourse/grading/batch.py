"""Grade a whole class: find whose each file is, mark the work, and write the results."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from .. import bank
from ..execution import sandbox
from ..execution.kernel import Kernel, NoKernel, Settings
from . import attempts, copies, earlier, entering, gradebooks, output, pages, spreadsheets, summary
from .marking import Graded, grade_student
from .notices import Notice, Topic, in_order
from .results import Grade
from .students import Student, gathered

_RECORDS_ONLY = "From the answers that the checks saved. No student's code is run"


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `covcourse grade`."""

    gradebook: Path | None = None
    columns: Sequence[str] = ()
    sheet: str | None = None
    assignments: Sequence[str] = ()
    layout: str | None = None
    run: bool = True
    sandboxed: bool = True
    timeout: float = 30
    jobs: int = 2


def grade(
    sources: Sequence[Path], out: Path, options: Options, tell: Callable[[Notice], None]
) -> list[Grade]:
    """Grade the downloads into `out`, and pass each line of the summary to `tell`.

    Everything that can refuse the run is checked before any student's code starts.
    """
    output.require_writable(out, sources)
    before = earlier.read(out)
    if options.sheet:
        bank.outline(options.sheet)  # Refuses a sheet that does not exist.
    export = options.gradebook or next(out.glob("gradebook.csv"), None)
    book = gradebooks.read(export) if export else None

    with gathered(sources, book, options.layout) as found:
        before.require_same_class([student.name for student in found.students])
        homework = attempts.homework(found.students, options.sheet, options.assignments)
        if book and homework.sheets:
            book.plan(list(homework.sheets), options.columns)
        settings, how = _how_to_run(options, [*sources, out, *([export] if export else [])])
        opening = [how, *(notice for notice in found.notices if notice.topic == Topic.LAYOUT)]
        for notice in opening:
            tell(notice)
        graded = _grade_all(found.students, homework, settings, options.jobs)

    results = [result for student in graded for result in student.results]
    notices = [how, *found.notices, *(notice for student in graded for notice in student.notices)]
    notices += copies.compare(results, book)
    before = earlier.read(out)  # Again, for what was typed in during a long run.
    notices += before.keep_scores(results)
    if book:
        notices += before.keep_cells(book)
        notices += entering.enter(book, results, before.filled)
    notices = in_order([*notices, *summary.notices(results, homework)])

    with output.staged(out) as folder:
        fates = [*found.fates, *(fate for student in graded for fate in student.fates)]
        spreadsheets.write(folder, before.grade_rows(results), results, fates)
        pages.write(folder, results, notices)
        (folder / earlier.STATE).write_text(before.state(results, book), "utf-8")
        if book:
            (folder / "gradebook.csv").write_bytes(book.table.content())
    for notice in notices:
        if notice not in opening:
            tell(notice)
    return results


def _how_to_run(options: Options, hidden: list[Path]) -> tuple[Settings | None, Notice]:
    """Return the settings for the run, or None if there is to be none, and say which."""
    if not options.run:
        return None, Notice(Topic.HOW, f"{_RECORDS_ONLY}.")
    settings = Settings(options.sandboxed, options.timeout, hidden)
    try:
        if options.sandboxed and sys.platform != "linux":
            raise NoKernel("this is not Linux")
        Kernel(settings).close()
    except NoKernel as error:
        if not options.sandboxed:
            raise ValueError(f"A Jupyter kernel would not start: {error}") from None
        why = f"as there is no working sandbox ({error}). {sandbox.ADVICE}"
        return None, Notice(Topic.HOW, f"{_RECORDS_ONLY}, {why}")
    where = "in the sandbox" if options.sandboxed else "WITHOUT a sandbox"
    return settings, Notice(Topic.HOW, f"From the saved answers, and by running each file {where}.")


def _grade_all(
    students: Sequence[Student], homework: attempts.Homework, settings: Settings | None, jobs: int
) -> list[Graded]:
    if settings is None:
        waiting = tqdm(students, "Grading", unit=" students", delay=2)
        return [grade_student(student, homework, None) for student in waiting]
    with ThreadPoolExecutor(jobs) as pool:
        try:
            work = [pool.submit(grade_student, s, homework, settings) for s in students]
            for done in tqdm(as_completed(work), "Grading", len(work), unit=" students"):
                done.result()
        finally:  # After Ctrl-C, this ends the running kernels and starts no others.
            settings.stop.set()
            pool.shutdown(cancel_futures=True)
    return [done.result() for done in work]
