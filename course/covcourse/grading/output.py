"""The folder of results. It gets complete files or none, and loses none."""

import itertools
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .earlier import STATE

_RESULTS = ("feedback", "report.html", "questions.csv", "files.csv", "gradebook.csv", "grades.csv")


def require_writable(out: Path, sources: Sequence[Path]) -> None:
    """Refuse an --out that could not take the results, before the work starts."""
    if any(out.resolve().is_relative_to(source.resolve()) for source in sources):
        raise ValueError("--out must lie outside the submissions, which are never changed.")
    nearest = next(path for path in (out.resolve(), *out.resolve().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
        for path in out.glob("*.csv"):  # On Windows, a file that Excel has open is locked.
            path.open("ab").close()
    except OSError as error:
        raise ValueError(
            f"I cannot write to {out}: {error.strerror}. Close any of its files that are open, or "
            "choose another --out."
        ) from None


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """Yield a folder to write into. Its files then replace those in `out`, grades.csv last.

    The files that they replace move to earlier/1, earlier/2 and so on.
    """
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=out) as name:
        staging = Path(name)
        yield staging
        if old := [out / file for file in (*_RESULTS, STATE) if (out / file).exists()]:
            numbered = (out / "earlier" / str(k) for k in itertools.count(1))
            archive = next(folder for folder in numbered if not folder.exists())
            archive.mkdir(parents=True)
            for path in old:
                path.rename(archive / path.name)
        for file in (STATE, *_RESULTS):
            if (staging / file).exists():
                (staging / file).rename(out / file)
