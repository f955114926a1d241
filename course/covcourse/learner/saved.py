"""What a learner's saved notebooks say, from their records. Nothing is run."""

import os
from collections.abc import Iterable, Iterator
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


def sheet_at(path: Path) -> Work:
    """Return the sheet in a file that a command names, or refuse with the reason."""
    try:
        return read(path)
    except Ungradable as reason:
        raise ValueError(f"{path} {reason}.") from None


def notebooks_in(folder: Path) -> Iterator[tuple[Path, Work | Ungradable]]:
    """Yield each notebook as a sheet, or with the reason that it is none. Skip hidden ones."""
    for place, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(place, name) for name in sorted(names)):
            if path.suffix.lower() == ".ipynb" and not path.name.startswith("."):
                try:
                    yield path, read(path)
                except Ungradable as reason:
                    yield path, reason


def latest_verdicts(works: Iterable[Work]) -> dict[str, Verdict]:
    """Return the verdict on the latest check of each question, as the learner saw it.

    Practice sheets count as well, so a mistake that has since been put right is gone.
    """
    checks = [
        (records[0].time, mark.question.name, mark.question.shown(mark.verdict))
        for work in works
        for mark in marks(work)
        if mark.verdict and (records := work.records(mark.question))
    ]
    return {name: verdict for _, name, verdict in sorted(checks)}
