"""The instructor's own Canvas or Moodle export."""

from pathlib import Path

from .. import table
from .base import Column, Gradebook, Row
from .canvas import CanvasExport
from .moodle import MoodleWorksheet

__all__ = ["CanvasExport", "Column", "Gradebook", "MoodleWorksheet", "Row", "read"]


def read(path: Path) -> Gradebook:
    """Read an export of either kind."""
    if found := table.read(path, CanvasExport.is_header):
        return CanvasExport(found)
    if found := table.read(path, MoodleWorksheet.is_header):
        return MoodleWorksheet(found)
    raise ValueError(
        f"{path.name} is neither a Canvas export (headings Student, ID, Section, and a Points "
        'Possible row) nor a Moodle grading worksheet (identifiers such as "Participant 123").'
    )
