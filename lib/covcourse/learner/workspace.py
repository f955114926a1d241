"""The learner's own copy of the course. Their work is never overwritten."""

import hashlib
import itertools
import json
from dataclasses import dataclass, field
from pathlib import Path

from ..authoring.notebooks import course_root

MANIFEST = ".covcourse.json"
FORMAT = 1


@dataclass
class Changes:
    """What `init` did. `kept` lists changed files for which a newer version exists."""

    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)


def init(folder: Path, *, solutions: bool = False) -> Changes:
    """Copy what is missing into the folder, and refresh files that are still as delivered."""
    _require_own_folder(folder)
    delivered, changes = _read_manifest(folder), Changes()
    solutions = solutions or any(name.startswith("solutions/") for name in delivered)
    for name, content in _course_files(solutions).items():
        target, newest = folder / name, _digest(content)
        current = _digest(target.read_bytes()) if target.exists() else None
        if current is None:
            changes.added.append(name)
        elif current != newest and current == delivered.get(name):
            changes.refreshed.append(name)
        else:
            if current == newest:
                delivered[name] = newest
            elif delivered.get(name) != newest:
                changes.kept.append(name)
            continue
        _write(target, content)
        delivered[name] = newest
    _write_manifest(folder, delivered)
    return changes


def fresh(folder: Path, number: str, *, lesson: bool = False) -> tuple[Path, Path | None]:
    """Put a clean sheet or lesson in place. Return it, and where the old one now is."""
    require_course(folder)
    prefix = f"{'lessons' if lesson else 'exercises'}/{number.zfill(2)}_"
    for name, content in _course_files(solutions=False).items():
        if name.startswith(prefix):
            target, old = folder / name, None
            if target.exists() and target.read_bytes() != content:
                names = (target.with_stem(f"{target.stem}-old-{k}") for k in itertools.count(1))
                old = target.rename(next(path for path in names if not path.exists()))
            _write(target, content)
            _write_manifest(folder, _read_manifest(folder) | {name: _digest(content)})
            return target, old
    raise ValueError(f"The course has no notebook {prefix}*. Give a number such as 03.")


def require_course(folder: Path) -> None:
    """Raise unless the folder is a learner's copy."""
    _require_own_folder(folder)
    if not (folder / "exercises").is_dir():
        raise ValueError(f"{folder} is not a course folder. Make one with `covcourse init`.")


def _require_own_folder(folder: Path) -> None:
    if folder.resolve() == course_root():
        raise ValueError("That is the course's own source. Name another folder, such as my-course.")


def _course_files(solutions: bool) -> dict[str, bytes]:
    root = course_root()
    patterns = ["lessons/*.ipynb", "exercises/*.ipynb", "docs/glossary.md", "docs/cheatsheet.md"]
    patterns += ["solutions/*.ipynb"] * solutions
    paths = sorted(path for pattern in patterns for path in root.glob(pattern))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def _read_manifest(folder: Path) -> dict[str, str]:
    """Return each file's digest as delivered. Without one, a file counts as the learner's."""
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}


def _write_manifest(folder: Path, files: dict[str, str]) -> None:
    _write(folder / MANIFEST, json.dumps({"format": FORMAT, "files": files}, indent=1).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write(target: Path, content: bytes) -> None:
    """Write beside the target and then rename, so that an interruption leaves no half file."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.partial")
    partial.write_bytes(content)
    partial.replace(target)
