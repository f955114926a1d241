"""A Sphinx extension that writes each page's sentences to a script, for the search page.

Sphinx's own excerpts take in the theme's menus and the folded answers. They also need a
server, and the site must work from disk.
"""

import json
import re
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

_NOT_PROSE = "details, form, .cell, div.math, .cov-explorer, .toctree-wrapper, .needs-notebook"
_SENTENCES: dict[str, dict[str, list[str]]] = {}


def sentences(body: str) -> dict[str, list[str]]:
    """Return the sentences that a reader sees, by the anchor of their section."""
    page = BeautifulSoup(body, "html.parser")
    for element in page.select(_NOT_PROSE):
        element.extract()
    found: dict[str, list[str]] = {}
    for paragraph in page.select("section p"):
        if text := " ".join(paragraph.get_text().split()):
            anchor = f"#{paragraph.find_parent('section')['id']}"
            found.setdefault(anchor, []).extend(re.split(r"(?<=[.?]) (?=[A-Z])", text))
    return found


def _note(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if page == "search":
        app.add_js_file("../sentences.js")
    elif "body" in context:
        _SENTENCES[f"{page}.html"] = sentences(context["body"])


def _write(app: Sphinx, error: Exception | None) -> None:
    Path(app.outdir, "sentences.js").write_text(f"window.SENTENCES = {json.dumps(_SENTENCES)};")


def setup(app: Sphinx) -> None:
    """Register with Sphinx."""
    app.set_html_assets_policy("always")  # The search page needs MathJax too.
    app.connect("html-page-context", _note)
    app.connect("build-finished", _write)
