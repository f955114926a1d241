"""Where the course's own lessons and sheets are."""

import shutil
from pathlib import Path


def course_root() -> Path:
    """Return the folder that holds lessons/: inside a wheel, or the checkout."""
    package = Path(__file__).resolve().parent
    return package / "course" if (package / "course").is_dir() else package.parents[1]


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
