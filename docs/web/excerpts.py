"""A Sphinx extension that gives each passage an anchor, and writes its words to a script.

With them the search page shows the sentence that matches, and links to it. Sphinx's own
excerpts take in the theme's menus and the folded answers. They also need a server, and the
site must work from disk.
"""

import json
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

_NOT_SEARCHED = "form, .toctree-wrapper, .unchecked, .open-notebook, .clearing"
_PASSAGES: dict[str, list[list[str]]] = {}


def anchor_passages(page: BeautifulSoup) -> list[list[str]]:
    """Give each passage an anchor, and return the anchor, kind, text and section of each."""
    found = []
    for number, passage in enumerate(page.select("section :is(p, pre, dt, h2, h3)")):
        text = " ".join(passage.get_text().split())
        if text and not passage.css.closest(_NOT_SEARCHED):
            anchor = passage.attrs.setdefault("id", f"passage-{number}")
            section = passage.find_parent("section")["id"]
            found.append([anchor, _kind(passage), text.removesuffix("#"), section])
    return found


def _kind(passage: Tag) -> str:
    if passage.find_parent("details"):
        return "folded"
    return "prose" if passage.name == "p" else "other"


def _note(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if name == "search":
        app.add_js_file("../passages.js")
    elif "body" in context:
        page = BeautifulSoup(context["body"], "html.parser")
        _PASSAGES[f"{name}.html"] = anchor_passages(page)
        context["body"] = str(page)


def _write(app: Sphinx, error: Exception | None) -> None:
    Path(app.outdir, "passages.js").write_text(f"window.PASSAGES = {json.dumps(_PASSAGES)};")


def setup(app: Sphinx) -> None:
    """Register with Sphinx."""
    app.set_html_assets_policy("always")  # The search page needs MathJax too.
    app.connect("html-page-context", _note, priority=400)  # Before formulas.py cuts the formulas.
    app.connect("build-finished", _write)
