"""Take a download into the ledger: keep each file, and note whose and what it is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ... import bank
from ...execution import cells
from ...execution.cells import Ungradable
from ...execution.work import Work, sheets_opened, works_in
from ..incoming import names, systems
from ..incoming.base import Gradebook, Layout
from ..incoming.files import File, listed, unpacked
from ..notices import Notice, Topic
from ..record.folder import Folder
from ..record.homework import PUBLIC, sheet_of
from ..record.ledger import Entry, Kind, Ledger

_COURSE_FOLDERS = {"lessons", "docs", "practice"}


def read(
    source: Path, layout_name: str | None, book: Gradebook | None, ledger: Ledger, folder: Folder
) -> tuple[list[Entry], Notice]:
    """Return an entry for everything in a download, and say how it names its students."""
    with listed(source) as everything:
        files = [file for file in everything if not file.clutter]
        if not any(file.open for file in files):
            raise ValueError(f"There are no submitted files in {source}.")
        if layout_name:
            layout = systems.named_layout(layout_name, files, book, source.is_file())
        else:
            known = {names.sorted_key(e.owner.name) for e in ledger.entries if e.owner}
            layout = systems.choose_layout(files, book, source.is_file(), _holder(source), known)
        entries = list(_entries(everything, layout, folder))
    if not any(entry.owner for entry in entries):
        raise ValueError(f"No file in {source} is named as in {layout.about}.")
    download = 1 + max((entry.download for entry in ledger.entries), default=0)
    for entry in entries:
        entry.download, entry.source, entry.layout = download, source.resolve().name, layout.name
    return entries, Notice(Topic.LAYOUT, f"{layout.name}, for {source}: {layout.about}.")


def add(ledger: Ledger, entries: Sequence[Entry]) -> list[Entry]:
    """Add the entries that are new, and return the ledger's entry for each of those given.

    A file that was given before stays as it is. But if it is now found to be somebody else's,
    as after a new name or another --layout, it moves to them.
    """
    earlier = list(ledger.entries)
    by_owner = {(e.owner, e.kept_as or e.path, e.sheet): e for e in earlier}
    by_path = {(e.path, e.kept_as, e.sheet): e for e in earlier}
    nameless = {(e.kept_as, e.sheet): e for e in earlier if e.owner and not e.owner.named}
    found = []
    for entry in entries:
        same = by_owner.get((entry.owner, entry.kept_as or entry.path, entry.sheet))
        moved = by_path.get((entry.path, entry.kept_as, entry.sheet))
        if same:
            same.layout = entry.layout
        elif entry.kept_as and (same := moved or nameless.pop((entry.kept_as, entry.sheet), None)):
            same.download, same.source, same.layout = entry.download, entry.source, entry.layout
            same.path, same.owner = entry.path, entry.owner
        else:
            entry.number = len(ledger.entries) + 1
            ledger.entries.append(entry)
        found.append(same or entry)
    return found


def called(ledger: Ledger, typed: str) -> list[Entry]:
    """Return the file, the whole download or the whole homework that the instructor names."""
    if homework := ledger.homework.get(typed):
        return [entry for entry in ledger.entries if entry.counts_for(homework)]
    given = names.key(Path(typed).as_posix())
    entries = [entry for entry in ledger.entries if entry.kind != Kind.CLUTTER]
    whole = [entry for entry in entries if names.key(entry.source) == given.rpartition("/")[2]]
    if whole and len({entry.download for entry in whole}) == 1:
        return whole
    found = [entry for entry in entries if str(entry.number) == given] or [
        entry
        for entry in entries
        if names.key(f"/{entry.source}/{entry.path}").endswith(f"/{given}")
    ]
    if len({(entry.download, entry.path) for entry in found}) == 1:
        return found
    raise ValueError(f"No single file is called {typed}. Give its number, from files.csv.")


def _holder(source: Path) -> str:
    """The name of the folder or zip that the files are in, which may be a student's."""
    source = source.resolve()
    if source.is_dir():
        return source.name
    return source.parent.name if source.suffix.lower() == ".ipynb" else source.stem


def _entries(everything: list[File], layout: Layout, folder: Folder) -> Iterator[Entry]:
    with_files = {layout.owner(file) for file in everything if file.open and not file.clutter}
    for file in everything:
        owner = None if file.clutter else layout.owner(file)
        if file.open:
            for entry in _opened(file, folder):
                entry.owner, entry.late = owner, layout.is_late(file)
                if owner and not owner.named:  # Next week's "homework.ipynb" is somebody else's.
                    entry.owner = owner._replace(id=entry.kept_as[:6])
                yield entry
        elif owner and owner not in with_files:
            with_files.add(owner)
            yield Entry(path=file.path, owner=owner, kind=Kind.NOTHING)


def _opened(outer: File, folder: Folder) -> Iterator[Entry]:
    """Read a file or, if a student zipped their work, each file inside."""
    try:
        for file in [outer] if outer.clutter else unpacked(outer):
            yield from _read(file, folder)
    except Ungradable as reason:
        yield _read(outer, folder)[0].but(Kind.UNUSABLE, str(reason))


def _read(file: File, folder: Folder) -> list[Entry]:
    if file.clutter:
        return [Entry(path=file.path, kind=Kind.CLUTTER)]
    entry, content = Entry(path=file.path, kind=Kind.WORK), b""
    try:
        content = file.read()
        entry.kept_as = folder.keep(content, file.path)
        entries = [_as_work(entry, work, file) for work in works_in(cells.read(content))]
    except Ungradable as reason:
        entry.sheet = _meant_to_be(file, content)
        entries = [entry.but(Kind.UNUSABLE, str(reason))]
    if _COURSE_FOLDERS & set(file.parts[:-1]):
        return [e if e.is_work else e.but(Kind.ROUTINE, e.reason) for e in entries]
    return entries


def _as_work(entry: Entry, work: Work, file: File) -> Entry:
    entry = replace(entry, sheet=sheet_of(work), assignment=work.variant.assignment or PUBLIC)
    is_solution = work.is_solution
    if is_solution and "solutions" in file.parts[:-1]:
        return entry.but(Kind.PUBLISHED, "is in a folder of worked solutions")
    if work.variant.seed is not None:
        return entry.but(Kind.UNUSABLE, "is a practice sheet")
    if not work.started:
        return entry.but(Kind.ROUTINE, "has no answers in it")
    if work.variant.needs_id:
        return entry.but(Kind.UNUSABLE, "has no student id, so it has no numbers")
    labels = {cell.label for cell in work.notebook.cells}
    code = "\n".join(cell.source for cell in work.notebook.cells if "Variant(" not in cell.source)
    entry.lacks = [q.name for q in work.questions if q.name not in labels and q.name not in code]
    return entry.but(Kind.SOLUTION if is_solution else Kind.WORK)


def _meant_to_be(file: File, content: bytes) -> str:
    """The sheet that an unreadable file was meant to be, if its start or its name says."""
    name = file.parts[-1].lower()
    named = [sheet for sheet in bank.sheets() if bank.outline(sheet).stem in name]
    return next(iter(sheets_opened(content[: 2**20].decode("latin-1")) or named), "")
