"""List the files in a folder or a zip. Nothing is unpacked to disk."""

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from ...execution.cells import Ungradable

MAX_FILE_BYTES = 128 * 2**20
MAX_ZIP_BYTES = 4 * 2**30
MAX_FILES = 20_000
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}


class File(NamedTuple):
    """A submitted file: its path within the download, and a way to open it."""

    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None  # None marks a folder.

    @property
    def path(self) -> str:
        """The path within the download."""
        return "/".join(self.parts)

    @property
    def clutter(self) -> bool:
        """Whether this is a hidden file, a checkpoint, or the like."""
        return any(map(_is_clutter, self.parts))

    @property
    def could_be_work(self) -> bool:
        """Whether the name is that of a notebook or a zip."""
        return self.open is not None and self.parts[-1].lower().endswith((".ipynb", ".zip"))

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


@contextmanager
def listed(source: Path) -> Iterator[list[File]]:
    """Yield the files and folders of a download in order, and keep a zip open meanwhile."""
    if source.is_dir():
        yield sorted(_walk(source), key=lambda file: file.parts)
    elif not source.exists():
        raise ValueError(f"There is no folder or zip at {source}.")
    elif source.suffix.lower() == ".ipynb":
        yield [File(_parts([source.name]), partial(_open, source.resolve()))]
    else:
        with _open_zip(source) as archive:
            yield sorted(_members(archive), key=lambda file: file.parts)


def unpacked(file: File) -> Iterator[File]:
    """Yield the file or, if a student zipped their work, the files inside."""
    if not file.parts[-1].lower().endswith(".zip"):
        yield file
        return
    try:
        with _open_zip(io.BytesIO(file.read())) as archive:
            members = [member for member in _members(archive) if member.open]
            if not members:
                raise Ungradable("is an empty zip")
            for member in members:
                yield File((*file.parts, *member.parts), member.open)
    except ValueError as error:
        raise Ungradable(f"cannot be used: {error}".rstrip(".")) from None


def _open_zip(source: Path | IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source, metadata_encoding="utf-8")
    except zipfile.BadZipFile:
        raise ValueError("This is neither a folder nor a complete zip file.") from None
    except UnicodeDecodeError:
        raise ValueError(
            "The zip's file names are not UTF-8. Unzip it, and use the folder."
        ) from None


def _members(archive: zipfile.ZipFile) -> Iterator[File]:
    entries = archive.infolist()
    if len(entries) > MAX_FILES or sum(entry.file_size for entry in entries) > MAX_ZIP_BYTES:
        raise ValueError(
            f"The zip passes the limit of {MAX_FILES:,} files, "
            f"or of {MAX_ZIP_BYTES // 2**30} GiB unpacked."
        )
    for entry in entries:
        path = entry.filename.replace("\\", "/")
        if ".." in path.split("/") or re.match(r"/|[A-Za-z]:/", path):
            raise ValueError(f"The zip has an entry that escapes its folder: {entry.filename!r}.")
        if parts := _parts(part for part in path.split("/") if part not in ("", ".")):
            yield File(parts, None if path.endswith("/") else partial(archive.open, entry))


def _walk(root: Path) -> Iterator[File]:
    """A folder of clutter is listed, but not entered: it may be a whole Python environment."""
    count = 0
    for folder, folders, names in os.walk(root, onerror=_refuse):
        for name in [*folders, *names]:
            path = Path(folder, name)
            if (count := count + 1) > MAX_FILES:
                raise ValueError(f"{root} passes the limit of {MAX_FILES:,} files.")
            entered = name in folders and not path.is_symlink() and not _is_clutter(name)
            opener = None if entered else partial(_open, path)
            yield File(_parts(path.relative_to(root).parts), opener)
        folders[:] = [name for name in folders if not _is_clutter(name)]


def _refuse(error: OSError) -> None:
    raise ValueError(f"The folder {error.filename} cannot be read: {error.strerror}.")


def _parts(names: Iterable[str]) -> tuple[str, ...]:
    """macOS stores an accent apart from its letter, and Linux allows bytes that are no text."""
    texts = (name.encode(errors="backslashreplace").decode() for name in names)
    return tuple(unicodedata.normalize("NFC", text) for text in texts)


def _open(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():  # A link could point at someone else's work.
        raise OSError("it is a link or a device, not a plain file")
    return path.open("rb")


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER
