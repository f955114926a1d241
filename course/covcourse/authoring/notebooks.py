"""How the course's notebooks are found and stored."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..material import course_root
from . import files

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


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
    from ..exercises import records  # It brings SciPy, which `init` can do without.

    notebook.metadata = nbformat.from_dict(_METADATA)
    for k, cell in enumerate(notebook.cells):
        cell.id = f"cell-{k}"
        kept = cell.metadata.keys() & {"nbgrader", "tags"}
        cell.metadata = {key: cell.metadata[key] for key in kept}
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            data.pop("application/vnd.jupyter.widget-view+json", None)
            if "text/html" in data:
                data["text/html"] = records.without(data["text/html"])
    return notebook


def write_new(path: Path, notebook: NotebookNode) -> bool:
    """Write a notebook unless the file is there already. Return whether it was written."""
    return files.write_new(path, text(notebook).encode())
