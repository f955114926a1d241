"""The learner's own copy of the course. Their work is never moved or overwritten."""

import hashlib
import json
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath

from ..authoring import files, notebooks
from ..authoring.editions import learner_lesson
from ..authoring.sheets import learner_solution
from ..material import course_root
from .location import MANIFEST

FORMAT = 1


@dataclass
class Changes:
    """What `init` did. `kept` lists changed files of which the learner lacks the new version."""

    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)


def init(folder: Path, *, solutions: bool = False) -> Changes:
    """Copy what is missing into the folder, and refresh files that are still as delivered."""
    delivered, changes = _read_manifest(folder), Changes()
    solutions = solutions or any(name.startswith("solutions/") for name in delivered)
    for name in _course_files(solutions):
        target, content = folder / name, _content(name)
        newest = _digest(content)
        if not target.exists():
            files.write(target, content)
            changes.added.append(name)
        elif (current := _digest(target.read_bytes())) != newest:
            if current != delivered.get(name):
                if newest not in _versions_received(name, delivered):
                    changes.kept.append(name)
                continue
            files.write(target, content)
            changes.refreshed.append(name)
        delivered[name] = newest
    _write_manifest(folder, delivered)
    return changes


def fresh(folder: Path, wanted: str, *, lesson: bool = False) -> Path:
    """Write a clean copy of one of the course's files under a name not yet taken, and return it.

    A notebook that is open may hold unsaved answers, and its kernel holds old ones. A new
    file leaves the first alone, and gets a kernel of its own.
    """
    name = _file_meant(wanted, lesson)
    delivered, content = _read_manifest(folder), _content(name)
    target = _write_beside(folder / name, content)
    _write_manifest(folder, delivered | {target.relative_to(folder).as_posix(): _digest(content)})
    return target


def _versions_received(name: str, delivered: dict[str, str]) -> set[str]:
    """Return the digests with which a file came, under its own name or from `fresh`."""
    copy = f"{PurePosixPath(name).with_suffix('')}-fresh-"
    return {delivered[other] for other in delivered if other == name or other.startswith(copy)}


def _file_meant(wanted: str, lesson: bool) -> str:
    """Return the course's file for a number, a name or a path. A sheet goes before its lesson."""
    path = PurePosixPath(wanted.replace("\\", "/"))
    names = _course_files(solutions=True)
    if str(path) in names:
        return str(path)
    for folder in ["lessons"] if lesson else ["exercises", "lessons"]:
        for name in map(PurePosixPath, names):
            number = name.stem.partition("_")[0]
            if str(name.parent) == folder and str(path).zfill(2) in (number, name.stem, name.name):
                return str(name)
    raise ValueError(f"The course has no notebook {wanted}. Give a number such as 03.")


def _course_files(solutions: bool) -> list[str]:
    """Return the names of all that a learner gets: notebooks, their data, and some pages."""
    root, pages = course_root(), ("cheatsheet", "glossary", "models", "recovery", "sensitivity")
    names = [f"docs/{page}.md" for page in pages]
    for folder in ["lessons", "exercises", "solutions"] if solutions else ["lessons", "exercises"]:
        for path in (root / folder).rglob("*"):
            name = path.relative_to(root)
            if path.is_file() and not any(part.startswith((".", "__")) for part in name.parts):
                names.append(name.as_posix())
    return sorted(names)


def _content(name: str) -> bytes:
    """Return a file as a learner gets it."""
    path = course_root() / name
    if path.match("lessons/*.ipynb"):
        return notebooks.text(learner_lesson(notebooks.read(path))).encode()
    if path.match("solutions/*.ipynb"):
        return notebooks.text(learner_solution(notebooks.read(path))).encode()
    return path.read_bytes()


def _read_manifest(folder: Path) -> dict[str, str]:
    """Return each file's digest as delivered. Without one, a file counts as the learner's."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        is_newer, digests = manifest["format"] > FORMAT, dict(manifest["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}
    if is_newer:
        raise ValueError(f"A later version of the course made {folder}. Upgrade this one first.")
    return digests


def _write_manifest(folder: Path, digests: dict[str, str]) -> None:
    manifest = json.dumps({"format": FORMAT, "files": digests}, indent=1)
    files.write(folder / MANIFEST, manifest.encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write_beside(original: Path, content: bytes) -> Path:
    names = (original.with_stem(f"{original.stem}-fresh-{number}") for number in count(1))
    return next(target for target in names if files.write_new(target, content))
