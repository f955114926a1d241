"""A Sphinx extension that makes the explorers move on a static page.

It records the explorer behind each saved still into `_explorers/` in the output folder,
and puts the moving view in the still's place.
"""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from ...explorers.core import markup
from .. import notebooks
from .recording import record_cell

FOLDER = "_explorers"
_STILL = 'class="cov-explorer cov-still"'


def setup(app: Any) -> dict[str, Any]:
    """Connect to Sphinx."""
    views: dict[str, list[str]] = {}

    def record(app: Any, env: Any, pages: list[str]) -> None:
        paths = {page: Path(env.doc2path(page)) for page in pages}
        views.update(_record_all(paths, Path(app.outdir)))

    def replace_stills(app: Any, page: str, source: list[str]) -> None:
        if page in views:
            notebook = nbformat.reads(source[0], as_version=4)
            for (_, output), view in zip(_stills(notebook), views[page], strict=True):
                output.data["text/html"] = view
            source[0] = nbformat.writes(notebook)

    def link_assets(app: Any, page: str, *details: Any) -> None:
        if page in views:
            app.add_css_file("explorers.css")
            app.add_js_file("explorers.js")

    app.connect("env-before-read-docs", record)
    app.connect("source-read", replace_stills)
    app.connect("html-page-context", link_assets)
    return {"parallel_read_safe": True}


def _stills(notebook: NotebookNode) -> list[tuple[int, NotebookNode]]:
    """Return each output that is an explorer's still, with the number of its cell."""
    return [
        (k, output)
        for k, cell in enumerate(notebook.cells)
        for output in cell.get("outputs", [])
        if _STILL in output.get("data", {}).get("text/html", "")
    ]


def _record_all(paths: dict[str, Path], site: Path) -> dict[str, list[str]]:
    """Record the explorers of these pages side by side, and return each page's views."""
    (static := site / "_static").mkdir(parents=True, exist_ok=True)
    (static / "explorers.css").write_text(markup.asset("explorer.css", "web.css"), "utf-8")
    (static / "explorers.js").write_text(markup.asset("view.js", "web.js"), "utf-8")
    jobs: dict[str, list[Any]] = {}
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        for page, path in paths.items():
            if path.suffix != ".ipynb":
                continue
            for number, (cell, _) in enumerate(_stills(notebooks.read(path)), 1):
                place = f"{FOLDER}/{page}-{number}"
                link = "../" * page.count("/") + place
                job = pool.submit(record_cell, path, cell, site / place, link)
                jobs.setdefault(page, []).append(job)
    return {page: [job.result() for job in started] for page, started in jobs.items()}
