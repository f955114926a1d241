"""What a learner's saved notebooks say, from their records. Nothing is run."""

from collections.abc import Iterator
from pathlib import Path

from ..execution import cells
from ..execution.cells import Ungradable
from ..execution.marks import marks
from ..execution.work import Work, works_in
from ..questions import Verdict


def read(path: Path) -> Work:
    """Return the sheet in a file, or raise `Ungradable`."""
    try:
        return works_in(cells.read(path.read_bytes()))[0]
    except OSError as error:
        raise Ungradable(f"cannot be read ({error.strerror})") from None


def sheets_in(folder: Path) -> Iterator[tuple[Path, Work]]:
    """Yield the sheets that have been started, apart from worked solutions."""
    for place in (folder, folder / "exercises", folder / "practice"):
        for path in sorted(place.glob("*.ipynb")):
            try:
                work = read(path)
            except Ungradable:
                continue
            if work.started and not work.is_solution:
                yield path, work


def latest_verdicts(folder: Path) -> dict[str, Verdict]:
    """Return the verdict on the latest check of each question, as the learner saw it.

    Practice sheets count as well, so a mistake that has since been put right is gone.
    """
    checks = [
        (records[0].time, mark.question.name, mark.question.shown(mark.verdict))
        for _, work in sheets_in(folder)
        for mark in marks(work)
        if mark.verdict and (records := work.records(mark.question))
    ]
    return {name: verdict for _, name, verdict in sorted(checks)}
