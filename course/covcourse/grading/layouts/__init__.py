"""Decide one layout for a whole download, from all its names and the gradebook."""

from collections.abc import Sequence, Set

from ..files import File
from ..gradebooks import Gradebook
from ..notices import some
from . import moodle, plain
from .base import Layout, Owner, Unmatched, unclear
from .canvas import CanvasAssignment, CanvasQuiz, named_by_canvas
from .moodle import Moodle, MoodleGroups
from .plain import Files, Folders, OneStudent

__all__ = ["BY_NAME", "PLAIN", "Layout", "Moodle", "Owner", "Unmatched", "choose", "named"]

_ALL = (CanvasAssignment, CanvasQuiz, Moodle, MoodleGroups, Folders, Files)
BY_NAME: dict[str, type[Layout]] = {layout.name: layout for layout in _ALL}
PLAIN = (Folders.name, Files.name)


def named(name: str, files: Sequence[File], book: Gradebook | None, zipped: bool) -> Layout:
    """Return the layout that --layout names."""
    if name == Files.name:
        return Files(files)
    if name == Folders.name:
        return Folders(plain.wrapping(files, book, zipped))
    return BY_NAME[name]()


def choose(
    files: Sequence[File], book: Gradebook | None, zipped: bool, holder: str, known: Set[str]
) -> Layout:
    """Return the one layout that fits, or raise a ValueError that says why none does.

    `holder` names the folder that the files are in, and `known` has the term's students.
    """
    if any(map(Moodle().owner, files)):
        layout: Layout = moodle.choose(files, book)
    elif any(map(CanvasQuiz().owner, files)):
        layout = CanvasQuiz()
    elif named_by_canvas(files, book):
        layout = CanvasAssignment()
    elif plain.held_by(holder, files, book, known):
        return OneStudent(holder)
    else:
        return plain.choose(files, book, zipped)
    if strays := [file.path for file in files if file.could_be_work and not layout.owner(file)]:
        why = (
            f"Some are named as in {layout.about}, but not {some(strays)}. If that is late work, "
            "move it out, and name it after the download, as in: grade download.zip ana.ipynb."
        )
        raise unclear(why, [f"{layout.name} (which sets the others aside)", Files.name])
    return layout
