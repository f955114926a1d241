"""Which folder a command means."""

from pathlib import Path

from ..invocation import command
from ..material import course_root

DEFAULT = Path("my-course")
MANIFEST = ".covcourse.json"


def find(named: Path | None = None) -> Path:
    """Return the course folder that a command means. It need not exist yet.

    Any place within a course stands for that course. With nothing named, that is the
    course around the working directory, or else `my-course`.
    """
    if named is None:
        return _course_around(Path.cwd()) or DEFAULT
    if named.resolve() == course_root():
        raise ValueError("That is the course's own source. Name another folder, such as my-course.")
    course = _course_around(named)
    if course is None or course == named.resolve():
        return named
    if named.exists() or named == Path(course.name):  # As in `progress my-course`, from within.
        return course
    raise ValueError(
        f"{named} would lie inside the course folder {course}. "
        "Name no folder to use that course, or name a place outside it."
    )


def existing(named: Path | None = None) -> Path:
    """Do `find`, and raise unless the course is there."""
    folder = find(named)
    if not _is_course(folder):
        raise ValueError(
            f"{folder} is not a course folder. Go into yours, or make one with "
            f"`{command_for(folder, 'init')}`."
        )
    return folder


def command_for(folder: Path, *words: object) -> str:
    """Return a command line that acts on this folder, which it names only if it must."""
    if folder.resolve() == find().resolve():
        return command(*words)
    return command(*words, folder)


def _course_around(place: Path) -> Path | None:
    place = place.resolve()
    return next(filter(_is_course, (place, *place.parents)), None)


def _is_course(folder: Path) -> bool:
    if (folder / MANIFEST).is_file():
        return True
    # Copying a folder can drop its hidden files. A clone has the lessons too, but is no copy.
    return (
        (folder / "lessons/00_start_here.ipynb").is_file()
        and (folder / "exercises").is_dir()
        and not (folder / "lib/covprior").is_dir()
        and folder.resolve() != course_root()
    )
