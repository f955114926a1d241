"""A learner's progress through the course, by the same checks that the sheets use."""

from collections.abc import Iterator
from pathlib import Path

from ..authoring.notebooks import sheet_path
from ..execution.cells import Ungradable, code_cells
from ..execution.kernel import NoKernel, Settings
from ..execution.runner import run_sheet
from ..exercises import bank
from ..exercises.sheet import WORDS
from .workspace import require_course


def progress(folder: Path) -> Iterator[str]:
    """Run the learner's saved sheets, and yield a line for each and a total."""
    require_course(folder)
    settings = Settings(sandboxed=False, folder=folder.resolve() / "exercises")
    earned = possible = 0
    for sheet in bank.sheets():
        original = sheet_path(sheet)
        points = {question.name: question.points for question in bank.questions(sheet)}
        possible += sum(points.values())
        try:
            cells = code_cells((folder / "exercises" / original.name).read_bytes())
            if cells == code_cells(original.read_bytes()):
                yield f"{original.stem:22} not started"
                continue
            verdicts = run_sheet(sheet, cells, settings, grading=False)
        except FileNotFoundError:
            yield f"{original.stem:22} is missing; `covcourse init` brings it back"
        except (Ungradable, NoKernel) as reason:
            yield f"{original.stem:22} {reason}"
        else:
            score = sum(points[name] for name, v in verdicts.items() if v.status == "right")
            earned += score
            yield f"{original.stem:22} {score} of {sum(points.values())} points"
            yield from (f"    {name:22} {WORDS[v.status]}" for name, v in verdicts.items())
    yield f"Total: {earned} of {possible} points"
