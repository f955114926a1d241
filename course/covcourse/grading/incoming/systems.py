"""Tell which system a gradebook is from, and which one layout a whole download has."""

from collections.abc import Sequence, Set
from pathlib import Path

from ..notices import some
from . import plain, table
from .base import Gradebook, Layout, ambiguous
from .canvas import CanvasAssignment, CanvasExport, CanvasQuiz, named_by_canvas
from .files import File
from .moodle import Moodle, MoodleGroups, MoodleWorksheet, students_or_teams
from .plain import Files, Folders, OneStudent

_ALL = (CanvasAssignment, CanvasQuiz, Moodle, MoodleGroups, Folders, Files)
BY_NAME: dict[str, type[Layout]] = {layout.name: layout for layout in _ALL}
PLAIN = (Folders.name, Files.name)


def named_layout(name: str, files: Sequence[File], book: Gradebook | None, zipped: bool) -> Layout:
    """Return the layout that --layout names."""
    if name == Files.name:
        return Files(files)
    if name == Folders.name:
        return Folders(plain.wrapping(files, book, zipped))
    return BY_NAME[name]()


def choose_layout(
    files: Sequence[File], book: Gradebook | None, zipped: bool, holder: str, known: Set[str]
) -> Layout:
    """Return the one layout that fits, or raise a ValueError that says why none does.

    `holder` names the folder that the files are in, and `known` has the term's students.
    """
    if any(map(Moodle().owner, files)):
        layout: Layout = students_or_teams(files, book)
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
        raise ambiguous(why, [f"{layout.name} (which sets the others aside)", Files.name])
    return layout


def gradebook(path: Path) -> Gradebook:
    """Read an export of either kind."""
    if found := table.read(path, CanvasExport.is_header):
        return CanvasExport(found)
    if found := table.read(path, MoodleWorksheet.is_header):
        return MoodleWorksheet(found)
    raise ValueError(
        f"{path.name} is neither a Canvas export (headings Student, ID, Section, and a Points "
        'Possible row) nor a Moodle grading worksheet (identifiers such as "Participant 123").'
    )
