"""The site's contents, which follow the files: nobody has to list a new lesson or page here."""

import re
from pathlib import Path

from covcourse.authoring import notebooks

# These pages of docs/ are about running the course. Every other is there to be looked up.
RUNNING = ["install", "teaching", "grading", "grading-reference", "performance"]
_PART = re.compile(r"^\| \*\*(Part \d.*?)\*\*.*\n((?:\| \[.*\n)+)", re.M)
_ROW = re.compile(r"^\| \[[^]]*\]\((\d\w+)\.ipynb\)", re.M)


def lessons(source: Path) -> dict[str, list[str]]:
    """Return the lessons by the parts of lesson 00's map. The others, such as 00, come first."""
    paths = sorted(source.glob("lessons/*.ipynb"))
    text = "\n\n".join(cell.source for cell in notebooks.read(paths[0]).cells)
    parts = {title: _ROW.findall(body) for title, body in _PART.findall(text)}
    placed = {stem for stems in parts.values() for stem in stems}
    return {"Begin here": [path.stem for path in paths if path.stem not in placed]} | parts


def references(source: Path) -> list[str]:
    """Return the pages of docs/ that are there to be looked up."""
    return sorted(path.stem for path in source.glob("docs/*.md") if path.stem not in RUNNING)
