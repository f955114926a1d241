"""Decide one layout for a whole download, from all its names and the gradebook."""

from collections.abc import Sequence

from ..files import File
from ..gradebooks import Gradebook
from ..notices import some
from . import moodle, plain
from .base import Layout, Owner, Unmatched, unclear
from .canvas import CanvasAssignment, CanvasQuiz, named_by_canvas
from .moodle import Moodle, MoodleGroups
from .plain import Files, Folders

__all__ = ["Layout", "Owner", "Unmatched", "choose", "named"]


def named(name: str, files: Sequence[File], book: Gradebook | None, zipped: bool) -> Layout:
    """Return the layout that --layout names."""
    if name == Files.name:
        return Files(files)
    if name == Folders.name:
        return Folders(plain.wrapping(files, book, zipped))
    systems = [CanvasAssignment(), CanvasQuiz(), Moodle(), MoodleGroups()]
    return {layout.name: layout for layout in systems}[name]


def choose(files: Sequence[File], book: Gradebook | None, zipped: bool) -> Layout:
    """Return the one layout that fits, or raise a ValueError that says why none does."""
    if any(map(Moodle().owner, files)):
        layout: Layout = moodle.choose(files, book)
    elif any(map(CanvasQuiz().owner, files)):
        layout = CanvasQuiz()
    elif named_by_canvas(files, book):
        layout = CanvasAssignment()
    else:
        return plain.choose(files, book, zipped)
    if strays := [file.path for file in files if file.could_be_work and not layout.owner(file)]:
        why = (
            f"Some are named as in {layout.about}, but not {some(strays)}. If that is late work, "
            "move it out, and name it after the download, as in `grade download.zip ana.ipynb`."
        )
        raise unclear(why, [f"{layout.name} (which sets the others aside)", Files.name])
    return layout
