"""Time "Run All" on each lesson."""

from datetime import datetime

from nbclient import NotebookClient

import covprior as cp
from covcourse.authoring import notebooks
from covcourse.material import course_root


def seconds(cell):
    """Return how long the kernel worked on a cell."""
    stamps = (cell.metadata.execution[key] for key in ("iopub.status.busy", "iopub.status.idle"))
    start, end = map(datetime.fromisoformat, stamps)
    return (end - start).total_seconds()


if __name__ == "__main__":
    rows = {}
    for path in sorted(course_root().glob("lessons/*.ipynb")):
        client = NotebookClient(notebooks.read(path), extra_arguments=["--log-level=ERROR"])
        notebook = client.execute(cwd=path.parent)
        imports, *rest = (seconds(cell) for cell in notebook.cells if cell.cell_type == "code")
        rows[path.stem] = [imports + sum(rest), imports, max(rest), rest.index(max(rest)) + 2]
    print(cp.Table(["all (s)", "imports (s)", "slowest other cell (s)", "its number"], rows))
