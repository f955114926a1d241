"""Where the course's notebooks are, and how they are built."""

import copy
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
_SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n.*?### END SOLUTION", re.M | re.S)
_HIDDEN = re.compile(r"\n*### BEGIN HIDDEN TESTS\n.*?### END HIDDEN TESTS", re.S)


def course_root() -> Path:
    """Return the folder that holds lessons/: inside a wheel, or the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "course" if (package / "course").is_dir() else package.parents[1]


def sheet_path(number: str, folder: str = "exercises") -> Path:
    """Return the course's own notebook with this number."""
    for path in (course_root() / folder).glob(f"{number}_*.ipynb"):
        return path
    raise ValueError(f"There is no notebook {number} in {folder}/.")


def read(path: Path) -> NotebookNode:
    """Read one of the course's notebooks."""
    return nbformat.read(path, as_version=4)


def text(notebook: NotebookNode) -> str:
    """Return a notebook as it is stored."""
    return nbformat.writes(notebook) + "\n"


def normalise(notebook: NotebookNode) -> NotebookNode:
    """Remove all that differs from one run to the next, and all that needs a live kernel."""
    notebook.metadata = nbformat.from_dict(_METADATA)
    for k, cell in enumerate(notebook.cells):
        cell.id = f"cell-{k}"
        cell.metadata = {key: cell.metadata[key] for key in cell.metadata.keys() & {"nbgrader"}}
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    return notebook


def exercise(solution: NotebookNode) -> NotebookNode:
    """Take the answers, hidden tests, worked solutions and outputs out of a solution."""
    sheet = copy.deepcopy(solution)
    sheet.cells = [c for c in sheet.cells if not c.metadata.get("nbgrader", {}).get("task")]
    for cell in sheet.cells:
        if cell.cell_type == "code":
            name = cell.metadata.get("nbgrader", {}).get("grade_id")
            cell.source = _blank(_HIDDEN.sub("", cell.source), name)
            cell.outputs, cell.execution_count = [], None
    return normalise(sheet)


def _blank(source: str, name: str) -> str:
    def stub(match: re.Match[str]) -> str:
        start = f"{match[1]}return" if match[1] else f"{name} ="
        return f"{start} ...  # Replace the dots with your answer."

    return _SOLUTION.sub(stub, source)


def build(root: Path, *, check: bool = False, only: str = "") -> Iterator[Path]:
    """Run the lessons and solutions and generate the exercises. Yield each stale file.

    With `check`, nothing is run or written: the notebooks must already be normalised
    and the exercises up to date.
    """
    from nbclient import NotebookClient  # Slow to import, and only authors need it.

    for folder in ("lessons", "solutions"):
        for path in sorted((root / folder).glob(f"{only}*.ipynb")):
            notebook = read(path)
            if not check:
                options: dict[str, Any] = {"store_widget_state": False, "coalesce_streams": True}
                options["extra_arguments"] = ["--log-level=ERROR"]
                NotebookClient(notebook, kernel_name="python3", **options).execute()
            wanted = {path: normalise(notebook)}
            if folder == "solutions":
                wanted[root / "exercises" / path.name] = exercise(notebook)
            for target, content in wanted.items():
                if not target.exists() or target.read_text("utf-8") != text(content):
                    if not check:
                        target.write_text(text(content), "utf-8", newline="\n")
                    yield target
