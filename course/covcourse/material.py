"""Where the course's own lessons and sheets are."""

import shutil
from pathlib import Path


def course_root() -> Path:
    """Return the folder that holds lessons/: inside a wheel, or the checkout."""
    package = Path(__file__).resolve().parent
    return package / "course" if (package / "course").is_dir() else package.parents[1]


def course_files(folder: str) -> list[str]:
    """Return the notebooks and data in lessons, exercises or solutions, by path from the root.

    A sheet counts if it has a lesson's name. So a class's work or grades in a teacher's clone
    reach neither a learner's folder nor the sandbox.
    """
    root = course_root()
    paths = [root / folder / lesson.name for lesson in (root / "lessons").glob("*.ipynb")]
    names = [path.relative_to(root) for path in (*paths, *(root / folder / "data").rglob("*"))]
    return sorted(
        name.as_posix()
        for name in names
        if (root / name).is_file() and not any(part.startswith((".", "__")) for part in name.parts)
    )


def teaching_plans() -> list[str]:
    """Return the teaching plans' homework files. A teacher's own, beside them, may hold keys."""
    names = ["90-minutes", "two-hours", "half-day"]
    names += [f"day{k}" for k in range(1, 5)] + [f"week{k}" for k in range(1, 7)]
    return [f"docs/plans/{name}.toml" for name in names]


def copy_data() -> None:
    """Copy the lessons' data into data/ in the working directory. No file is replaced.

    Notebooks that stand alone call this, so it must keep its name and its place.
    """
    folder = course_root() / "lessons"
    for original in (folder / "data").rglob("*"):
        target = original.relative_to(folder)
        if original.is_file() and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, target)
