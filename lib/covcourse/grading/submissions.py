"""Find each student's files in a folder or a zip. Nothing is unpacked to disk."""

import io
import os
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from ..execution.cells import Ungradable

MAX_FILE_BYTES = 128 * 2**20
MAX_ZIP_BYTES = 4 * 2**30
MAX_FILES = 20_000

_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_\w")
_CANVAS = re.compile(
    r"(?:(?P<late_anon>LATE_)?anon_(?P<anon>[A-Za-z0-9]+)"
    r"|(?P<name>.*?)_(?P<late>LATE_)?(?P<id>\d+))_(?:\d+_|(?:text|link)\.html$)"
)
_COPY = re.compile(r"(\s*\(\d+\)|-Copy\d+| - Copy| copy)$")
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_COURSE_FOLDERS = {"lessons", "exercises", "solutions", "docs", "my-course"}


class File(NamedTuple):
    """A submitted file: its path within the download, and a way to open it."""

    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None  # None marks a folder.

    @property
    def name(self) -> str:
        """The path below the student's own folder."""
        return "/".join(self.parts[1:] or self.parts)

    def read(self) -> bytes:
        """Return the content, or raise `Ungradable`."""
        assert self.open is not None
        try:
            with self.open() as stream:
                content = stream.read(MAX_FILE_BYTES + 1)
        except Exception as error:  # Damaged archives fail in many different ways.
            raise Ungradable(
                f"cannot be read ({getattr(error, 'strerror', '') or error})"
            ) from None
        if len(content) > MAX_FILE_BYTES:
            raise Ungradable(f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
        return content


@dataclass
class Student:
    """One student. `system` and `id` are set where the file names come from Canvas or Moodle."""

    name: str
    system: str = ""
    id: str = ""
    late: bool = False
    files: list[File] = field(default_factory=list)


@contextmanager
def students(source: Path) -> Iterator[list[Student]]:
    """Yield the students of a download, sorted by name, and keep a zip open meanwhile."""
    if source.is_dir():
        yield _group(_unwrap(list(_walk(source)), zipped=False))
    elif not source.exists():
        raise ValueError(f"There is no folder or zip at {source}.")
    else:
        with _open_zip(source) as archive:
            yield _group(_unwrap(_members(archive), zipped=True))


def unpacked(file: File) -> Iterator[File]:
    """Yield the file or, if a student zipped their work, the files inside."""
    if not file.name.lower().endswith(".zip"):
        yield file
        return
    try:
        with _open_zip(io.BytesIO(file.read())) as archive:
            for member in _members(archive):
                if member.open:
                    yield File((*file.parts, *member.parts), member.open)
    except ValueError as error:
        raise Ungradable(f"cannot be used: {error}") from None


def _open_zip(source: Path | IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source, metadata_encoding="utf-8")
    except zipfile.BadZipFile:
        raise ValueError("This is neither a folder nor a complete zip file.") from None
    except UnicodeDecodeError:
        raise ValueError(
            "The zip's file names are not UTF-8. Unzip it, and use the folder."
        ) from None


def _members(archive: zipfile.ZipFile) -> list[File]:
    entries, files = archive.infolist(), []
    if len(entries) > MAX_FILES or sum(entry.file_size for entry in entries) > MAX_ZIP_BYTES:
        raise ValueError(
            f"The zip passes the limit of {MAX_FILES:,} files, "
            f"or of {MAX_ZIP_BYTES // 2**30} GiB unpacked."
        )
    for entry in entries:
        path = entry.filename.replace("\\", "/")
        if ".." in path.split("/") or re.match(r"/|[A-Za-z]:/", path):
            raise ValueError(f"The zip has an entry that escapes its folder: {entry.filename!r}.")
        parts = tuple(part for part in path.split("/") if part not in ("", "."))
        if parts and not any(map(_is_clutter, parts)):
            files.append(File(parts, None if path.endswith("/") else partial(archive.open, entry)))
    return files


def _walk(root: Path) -> Iterator[File]:
    count = 0
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not _is_clutter(name)]
        for name in [*folders, *(name for name in names if not _is_clutter(name))]:
            path = Path(folder, name)
            if (count := count + 1) > MAX_FILES:
                raise ValueError(f"{root} passes the limit of {MAX_FILES:,} files.")
            plain_folder = name in folders and not path.is_symlink()
            yield File(path.relative_to(root).parts, None if plain_folder else partial(_open, path))


def _open(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():  # A link could point at someone else's work.
        raise OSError("it is a link or a device, not a plain file")
    return path.open("rb")


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def _unwrap(files: list[File], zipped: bool) -> list[File]:
    """Drop a folder that is wrapped around the whole class; keep one that is a lone student's."""
    tops = {file.parts[0] for file in files}
    inner = [File(file.parts[1:], file.open) for file in files if len(file.parts) > 1]
    if len(tops) != 1 or any(map(_from_system, tops)):
        return files
    children = {file.parts[0] for file in inner}
    folders = {file.parts[0] for file in inner if len(file.parts) > 1}
    from_system = any(map(_from_system, children))
    own_work = children & _COURSE_FOLDERS or all(re.match(r"\d\d_", name) for name in children)
    many = len(folders) > 1 or (zipped and (folders or len({_stem(name) for name in children}) > 1))
    return _unwrap(inner, zipped) if not own_work and (from_system or many) else files


def _from_system(name: str) -> bool:
    return bool(_MOODLE.match(name) or _CANVAS.match(name))


def _stem(name: str) -> str:
    return _COPY.sub("", re.sub(r"(\.ipynb)?\.[A-Za-z]\w{0,4}$", "", name))


def _identify(file: File) -> Student:
    top = file.parts[0]
    if match := _MOODLE.match(top):
        return Student(match["name"], "Moodle", match["id"])
    if len(file.parts) > 1 or file.open is None:
        return Student(top)
    if match := _CANVAS.match(top):
        code = match["id"] or f"anon_{match['anon']}"
        return Student(
            match["name"] or code, "Canvas", code, bool(match["late"] or match["late_anon"])
        )
    return Student(_stem(top))


def _group(files: list[File]) -> list[Student]:
    found: dict[tuple[str, str], Student] = {}
    for file in sorted(files, key=lambda file: file.parts):
        # macOS stores an accent apart from its letter, and Linux allows bytes that are no text.
        parts = (
            unicodedata.normalize("NFC", p.encode(errors="replace").decode()) for p in file.parts
        )
        file = file._replace(parts=tuple(parts))
        new = _identify(file)
        student = found.setdefault((new.system, new.id or new.name), new)
        student.late |= new.late
        student.files += [file] * (file.open is not None)
    if not any(student.files for student in found.values()):
        raise ValueError("There are no submitted files here.")
    namesakes = Counter(student.name for student in found.values())
    for student in found.values():
        if student.id and namesakes[student.name] > 1:
            student.name += f" ({student.id})"
    return sorted(found.values(), key=lambda student: (student.name.casefold(), student.name))
