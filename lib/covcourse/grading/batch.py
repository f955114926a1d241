"""Grade a whole class: find the files, run them in parallel, and write the results."""

import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from tqdm import tqdm

from ..execution import sandbox
from ..execution.kernel import Kernel, NoKernel, Settings
from ..exercises import bank
from . import reports, submissions
from .gradebook import Gradebook
from .results import Result, attempts, grade_student


def grade(
    source: Path,
    out: Path,
    *,
    gradebook: Path | None = None,
    columns: Sequence[str] = (),
    sheet: str | None = None,
    sandboxed: bool = True,
    timeout: float = 30,
    jobs: int = 2,
) -> tuple[list[Result], list[str]]:
    """Grade a download into `out`. Return the results, and remarks about the gradebook.

    Everything that can refuse the run is checked before any student's code starts.
    """
    if out.resolve().is_relative_to(source.resolve()):
        raise ValueError("--out must lie outside the submissions, which are never changed.")
    _require_empty(out)
    if sheet:
        bank.questions(sheet)  # Refuses a sheet that does not exist.
    book = Gradebook(gradebook) if gradebook else None
    settings = Settings(sandboxed, timeout, hidden=[source, *([gradebook] if gradebook else [])])

    with submissions.students(source) as students:
        found = {a.sheet for student in students for a in attempts(student) if not a.reason}
        sheets = [sheet] if sheet else sorted(found)
        if book and sheets:
            book.plan(sheets, columns)
        _require_kernel(settings)
        out.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(jobs) as pool:
            try:
                work = [pool.submit(grade_student, s, sheets, settings) for s in students]
                for done in tqdm(as_completed(work), "Grading", len(work), unit=" students"):
                    done.result()
            finally:  # After Ctrl-C, this ends the running kernels and starts no others.
                settings.stop.set()
                pool.shutdown(cancel_futures=True)
    results = [result for done in work for result in done.result()]

    remarks = book.fill(results) if book and sheets else []
    _require_empty(out)
    # Files get their names only when all are complete, and grades.csv gets its name last.
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=out) as staging:
        reports.write(Path(staging), results, remarks)
        if book:
            Path(staging, "gradebook.csv").write_bytes(book.content())
        for path in sorted(Path(staging).iterdir(), key=lambda path: path.name == "grades.csv"):
            path.rename(out / path.name)
    return results, remarks


def _require_empty(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.glob("[!.]*"))):
        raise ValueError(
            f"{out} is not empty, and nothing is ever overwritten. Choose a new --out."
        )


def _require_kernel(settings: Settings) -> None:
    try:
        if settings.sandboxed and sys.platform != "linux":
            raise NoKernel("this is not Linux")
        Kernel(settings).close()
    except NoKernel as error:
        if settings.sandboxed:
            raise ValueError(f"There is no working sandbox: {error}\n{sandbox.ADVICE}") from None
        raise ValueError(f"A Jupyter kernel would not start: {error}") from None
