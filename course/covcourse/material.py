"""Where the course's own lessons and sheets are."""

from pathlib import Path


def course_root() -> Path:
    """Return the folder that holds lessons/: inside a wheel, or the checkout."""
    package = Path(__file__).resolve().parent
    return package / "course" if (package / "course").is_dir() else package.parents[1]
