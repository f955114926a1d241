"""Run the lessons, and generate solutions/ and exercises/ from the bank."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from .. import bank
from . import sheets
from .notebooks import normalise, read, text


def build(root: Path, *, check: bool = False, only: str = "") -> Iterator[Path]:
    """Bring the notebooks up to date, or those with the number `only`. Yield each stale file.

    With `check`, nothing is run or written. The saved outputs are then left to nbval.
    """
    lessons, numbers = sorted((root / "lessons").glob("*.ipynb")), bank.sheets()
    if only:
        lessons = [path for path in lessons if path.stem.partition("_")[0] == only.zfill(2)]
        numbers = [number for number in numbers if number == only.zfill(2)]
    if not lessons and not numbers:
        raise ValueError(f"There is no lesson or sheet {only!r}. Give a number such as 03.")
    for path in lessons:
        lesson = read(path) if check else _run(read(path), path.parent)
        yield from _store(path, normalise(lesson), check)
    for number in numbers:
        name = f"{bank.outline(number).stem}.ipynb"
        path, solution = root / "solutions" / name, sheets.solution(number)
        solution = _with_saved_outputs(solution, path) if check else _run(solution, path.parent)
        yield from _store(path, normalise(solution), check)
        yield from _store(root / "exercises" / name, sheets.exercise(number), check)


def _run(notebook: NotebookNode, folder: Path) -> NotebookNode:
    from nbclient import NotebookClient  # Slow to import, and only authors need it.

    options: dict[str, Any] = {"store_widget_state": False, "coalesce_streams": True}
    options["extra_arguments"] = ["--log-level=ERROR"]
    options["resources"] = {"metadata": {"path": str(folder)}}
    return NotebookClient(notebook, kernel_name="python3", **options).execute()


def _with_saved_outputs(notebook: NotebookNode, saved: Path) -> NotebookNode:
    for cell, old in zip(notebook.cells, read(saved).cells if saved.exists() else [], strict=False):
        if cell.cell_type == old.cell_type == "code":
            cell.outputs, cell.execution_count = old.outputs, old.execution_count
    return notebook


def _store(path: Path, notebook: NotebookNode, check: bool) -> Iterator[Path]:
    if not path.exists() or path.read_text("utf-8") != text(notebook):
        if not check:
            path.write_text(text(notebook), "utf-8", newline="\n")
        yield path
