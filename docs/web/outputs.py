"""A Sphinx extension that marks up a cell's results, so that a phone can show them.

Printed sentences wrap, and printed columns do not. A wide figure keeps a size that can be
read, and scrolls sideways. The rules for both are in course.css.
"""

import base64
import io
import itertools
import re
from html import escape
from typing import Any

from bs4 import BeautifulSoup, Tag
from PIL import Image
from sphinx.application import Sphinx

_FILLED_TO = 80  # The library's reports break their sentences at this column.
_COLUMNS = re.compile(r"\S {2,}\S")
_NARROW = 700  # Pixels. A figure of one panel is narrower.


def printed(text: str) -> str:
    """Return printed text as HTML in which each paragraph of prose is one `.prose` element."""
    html = ""
    for lines in _paragraphs(text.splitlines()):
        if any(_COLUMNS.search(line) for line in lines) and not _reads_as_prose(lines):
            html += "".join(f"{escape(line)}\n" for line in lines)
            continue
        # The break within a sentence, with the next line's indent, can then count as one space.
        rest = (re.sub(r"^ *", r'<span class="soft">\n\g<0></span>', escape(s)) for s in lines[1:])
        html += f'<span class="prose">{escape(lines[0])}{"".join(rest)}</span>\n'
    return html


def _reads_as_prose(lines: list[str]) -> bool:
    """Recognise labelled results, such as "shape   4: 1% zeros", which only look like columns."""
    return all(": " in line for line in lines)


def _paragraphs(lines: list[str]) -> list[list[str]]:
    """Join each line to the one before, if that one ended only because it was full."""
    paragraphs = [lines[:1]]
    for before, line in itertools.pairwise(lines):
        word = line.split()[:1]
        was_full = word and len(before) <= _FILLED_TO < len(f"{before} {word[0]}")
        if was_full and word != ["-"] and not _COLUMNS.search(before + line.strip()):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _is_wide(image: Tag) -> bool:
    return Image.open(io.BytesIO(base64.b64decode(image["src"].partition(",")[2]))).width > _NARROW


def _rewrite(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if "cell_output" not in context.get("body", ""):
        return
    page = BeautifulSoup(context["body"], "html.parser")
    for block in page.select(".cell_output :is(.stream, .text_plain) pre"):
        if text := block.get_text():
            block.clear()
            # Within a <pre>, the parser keeps the spaces.
            block.extend(BeautifulSoup(f"<pre>{printed(text)}</pre>", "html.parser").pre)
    for image in filter(_is_wide, page.select(".cell_output img[src^='data:']")):
        frame = image.wrap(page.new_tag("div", attrs={"class": "wide-figure"}))
        frame.insert_before(page.new_tag("div", attrs={"class": "swipe"}))
    context["body"] = str(page)


def setup(app: Sphinx) -> None:
    """Register with Sphinx."""
    app.connect("html-page-context", _rewrite, priority=300)
