"""The learner's own copy of the course. Their work is never moved or overwritten."""

import hashlib
import json
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..authoring import files, notebooks
from ..authoring.editions import learner_lesson
from ..authoring.sheets import learner_solution
from ..authoring.standalone import install_source, standing_alone
from ..material import course_files, course_root, teaching_plans
from .location import MANIFEST

FORMAT = 1


@dataclass
class Changes:
    """What `init` did. `kept` lists changed files of which the learner lacks the new version."""

    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)


class Manifest(NamedTuple):
    """Each file's digest as delivered, and where the notebooks install the course from, if so."""

    files: dict[str, str]
    install: str | None = None


def init(folder: Path, *, solutions: bool = False, install: str | None = None) -> Changes:
    """Copy what is missing into the folder, and refresh files that are still as delivered.

    A folder that once got `solutions`, or a source to `install` from, keeps them.
    """
    delivered, earlier_source = read_manifest(folder)
    install = earlier_source if install is None else install_source(install)
    changes = Changes()
    solutions = solutions or any(name.startswith("solutions/") for name in delivered)
    for name in _course_files(solutions):
        target, content = folder / name, _content(name, install)
        newest = _digest(content)
        if not target.exists():
            files.write(target, content)
            changes.added.append(name)
        elif (current := _digest(target.read_bytes())) != newest:
            if current != delivered.get(name):
                if newest not in delivered.values():  # It may have come from `fresh`.
                    changes.kept.append(name)
                continue
            files.write(target, content)
            changes.refreshed.append(name)
        delivered[name] = newest
    _write_manifest(folder, Manifest(delivered, install))
    return changes


def fresh(folder: Path, wanted: str, *, lesson: bool = False) -> Path:
    """Write a clean copy of one of the course's files under a name not yet taken, and return it.

    A notebook that is open may hold unsaved answers, and its kernel holds old ones. A new
    file leaves the first alone, and gets a kernel of its own.
    """
    name = _file_meant(wanted, lesson)
    manifest = read_manifest(folder)
    content = _content(name, manifest.install)
    copies = ((folder / name).with_stem(f"{Path(name).stem}-fresh-{k}") for k in count(1))
    target = next(copy for copy in copies if files.write_new(copy, content))
    manifest.files[target.relative_to(folder).as_posix()] = _digest(content)
    _write_manifest(folder, manifest)
    return target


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
    pages = ("cheatsheet", "glossary", "models", "recovery", "route", "sensitivity")
    names = [f"docs/{page}.md" for page in pages]
    names += course_files("lessons") + course_files("exercises")
    if solutions:
        names += course_files("solutions") + teaching_plans()
    return sorted(names)


def _content(name: str, install: str | None) -> bytes:
    """Return a file as a learner gets it."""
    path = course_root() / name
    if path.match("lessons/*.ipynb"):
        notebook = learner_lesson(notebooks.read(path))
    elif path.match("solutions/*.ipynb"):
        notebook = learner_solution(notebooks.read(path))
    elif path.match("exercises/*.ipynb") and install:
        notebook = notebooks.read(path)
    else:
        return path.read_bytes()
    return notebooks.text(standing_alone(notebook, install)).encode()


def read_manifest(folder: Path) -> Manifest:
    """Return what was delivered. A file that has no digest counts as the learner's."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        is_newer, digests = manifest["format"] > FORMAT, dict(manifest["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return Manifest({})
    if is_newer:
        raise ValueError(f"A later version of the course made {folder}. Upgrade this one first.")
    return Manifest(digests, manifest.get("install"))


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    data = {"format": FORMAT, "files": manifest.files, "install": manifest.install}
    files.write(folder / MANIFEST, json.dumps(data, indent=1).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
