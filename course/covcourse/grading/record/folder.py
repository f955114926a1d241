"""A results folder on disk. A run that is stopped at any point loses nothing.

A run first writes everything aside. It then moves in our copies of new files, the ledger,
and last what is derived. The ledger knows each derived file in its old form and its new one,
so the next run can finish the job.
"""

import hashlib
import itertools
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import filelock

from ...execution import cells
from ...execution.work import Work, works_in
from ..notices import Notice, Topic, some
from . import stored
from .homework import sheet_of
from .ledger import Entry, Ledger

LEDGER = ".covcourse-grading.json"
MARKS = "marks.csv"
KEPT = "received"
_LOCK = ".lock"


class Folder:
    """The folder's ledger, and the files that it keeps."""

    def __init__(self, path: Path, staging: Path) -> None:
        self.path, self._staging = path, staging
        self.stored = self._content(LEDGER)  # The ledger in any format, or None in a new folder.
        if self.stored is None and {file.name for file in path.glob("[!.]*")} - {KEPT, MARKS}:
            raise ValueError(f"{path} is not empty, and holds no results. Choose a new --out.")
        self._new: set[str] = set()

    def keep(self, content: bytes, name: str) -> str:
        """Keep a copy of a file, and return the copy's name."""
        suffix = re.search(r"(\.[A-Za-z0-9]{1,8})?\Z", name)
        kept_as = digest(content) + (suffix[0].lower() if suffix else "")
        if not self.kept(kept_as).exists():
            (self._staging / kept_as).write_bytes(content)
            self._new.add(kept_as)
        return kept_as

    def kept(self, kept_as: str) -> Path:
        """Return where a copy is."""
        return (self._staging if kept_as in self._new else self.path / KEPT) / kept_as

    def work(self, entry: Entry) -> Work:
        """Read the sheet in our copy of a file."""
        path = self.kept(entry.kept_as)
        try:
            works = works_in(cells.read(path.read_bytes()))
            return next(work for work in works if sheet_of(work) == entry.sheet)
        except (cells.Ungradable, FileNotFoundError, StopIteration):
            raise ValueError(
                f"{path}, the copy of {entry.path}, was changed or deleted. Delete it if it is "
                f"there, and grade {entry.source} again."
            ) from None

    def require_unedited(self, ledger: Ledger, more: Sequence[str] = ()) -> dict[str, str]:
        """Return the digest of each derived file that is there, or refuse if one was changed."""
        contents = {name: self._content(name) for name in (*ledger.written, *more)}
        found = {name: digest(data) for name, data in contents.items() if data is not None}
        if edited := [name for name in found if found[name] not in ledger.written.get(name, [])]:
            raise ValueError(
                f"Somebody has changed {some(edited)} in {self.path}, which each run writes anew. "
                f"Put scores and comments into {self.path / MARKS}, in rows such as "
                '"STUDENT,ASSIGNMENT,,9,Well argued", with the names that grades.csv has. Then '
                "move what was changed out of the folder, and grade again."
            )
        return found

    def save(self, ledger: Ledger, derived: Mapping[str, bytes], marks: bytes | None) -> None:
        """Store the ledger, and make the derived files exactly these. `marks` is marks.csv."""
        present = self.require_unedited(ledger, list(derived))
        if self._content(LEDGER) != self.stored:  # No lock holds across synced copies.
            raise ValueError(f"Another run has changed {self.path} meanwhile. Run this one again.")
        wanted = {name: digest(content) for name, content in derived.items()}
        ledger.written = {
            name: sorted({known[name] for known in (present, wanted) if name in known})
            for name in present | wanted
        }
        files = {MARKS: marks} if marks else {}
        files[LEDGER] = stored.content(ledger)
        files |= {name: derived[name] for name in derived if present.get(name) != wanted[name]}
        moves = {f"{KEPT}/{kept_as}": self._staging / kept_as for kept_as in self._new}
        for k, (name, content) in enumerate(files.items()):
            moves[name] = self._staging / str(k)
            moves[name].write_bytes(content)
        for name, staged in moves.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            staged.replace(self.path / name)
        for name in present.keys() - wanted.keys():
            (self.path / name).unlink()
        self.stored, self._new = files[LEDGER], set()

    def _content(self, name: str) -> bytes | None:
        path = self.path / name
        return path.read_bytes() if path.exists() else None


@contextmanager
def opened(out: Path, tell: Callable[[Notice], None]) -> Iterator[Folder]:
    """Yield the folder to one run at a time. The lock ends with its process, however that ends."""
    is_new = not out.exists()
    lock = filelock.FileLock(out / _LOCK, mode=0o666)  # Graders may be different users.
    with ExitStack() as stack:
        try:
            for seconds in itertools.count():
                out.mkdir(parents=True, exist_ok=True)  # A refused run may have removed it.
                with suppress(filelock.Timeout, FileNotFoundError):
                    stack.enter_context(lock.acquire(timeout=seconds))
                    break
                if seconds == 0:
                    tell(Notice(Topic.HOW, f"Waiting for another run in {out} to finish."))
            stack.callback(_leave_no_trace, out, is_new)
            for path in out.glob("*.csv"):  # On Windows, a file that Excel has open is locked.
                path.open("ab").close()
            staging = stack.enter_context(tempfile.TemporaryDirectory(prefix=".partial-", dir=out))
        except OSError as error:
            raise ValueError(
                f"I cannot write to {out}: {error.strerror}. Close any of its files that are open, "
                "or choose another --out."
            ) from None
        yield Folder(out, Path(staging))


def _leave_no_trace(out: Path, is_new: bool) -> None:
    """Take the lock out of a folder that got no results, and remove one that this run made."""
    if not (out / LEDGER).exists():
        with suppress(OSError):
            (out / _LOCK).unlink()
            if is_new:
                out.rmdir()


def digest(content: bytes) -> str:
    """Return a name that only this content has."""
    return hashlib.sha256(content).hexdigest()[:24]
