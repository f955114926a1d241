"""A Sphinx extension that lets a formula run over several lines on a narrow screen.

MathJax 3 never breaks a formula. So each is cut where an author would break it, between
two statements or before a relation, and the browser wraps the pieces like words.
"""

import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Any

from sphinx.application import Sphinx

_DISPLAYED = re.compile(r'(<div class="math[^>]*>\s*)\\\[(.*?)\\\](?=\s*</div>)', re.S)
_INLINE = re.compile(r'(\(?)<span class="math[^>]*>\\\((.*?)\\\)</span>([.,:;?)]*)', re.S)
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.S)
_OPENING = {"{", "(", "[", r"\{", r"\begin", r"\left", r"\lvert"}
_CLOSING = {"}", ")", "]", r"\}", r"\end", r"\right", r"\rvert"}
_GAPS = {r"\qquad", r"\quad"}
_RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\approx", r"\propto", r"\sim"}
_SHORT = 35  # Characters of TeX that are sure to fit on one line of a phone.


def _displayed(match: re.Match[str]) -> str:
    tex = unescape(match[2]).strip()
    # Sphinx puts this around any formula with a "\\", also one that is only in a matrix.
    inner = tex.removeprefix(r"\begin{split}").removesuffix(r"\end{split}")
    if len(list(_cut(inner, {"\\\\", "&"}))) == 1:
        tex = inner
    html = match[1]
    for statement in _cut(tex, _GAPS):
        pieces = _pieces(re.sub(r"^\\q?quad", "", statement))
        spans = (rf"<span>\(\displaystyle {escape(piece)}\)</span>" for piece in pieces)
        html += f'<span class="statement">{"".join(spans)}</span>'
    return html


def _inline(match: re.Match[str]) -> str:
    """Cut a long formula within a sentence, and keep its punctuation on its line."""
    before, tex, after = match[1], unescape(match[2]), match[3]
    pieces = [rf"\({escape(piece)}\)" for piece in (_pieces(tex) if len(tex) > _SHORT else [tex])]
    pieces[0] = before + pieces[0]
    pieces[-1] += after
    return "<wbr>".join(f'<span class="math notranslate">{piece}</span>' for piece in pieces)


def _pieces(statement: str) -> list[str]:
    """Cut before each relation and, where a piece is still long, before each plus."""
    pieces = []
    for side in _cut(statement, _RELATIONS):
        pieces += _cut(side, {"+"}) if len(side) > _SHORT else [side]
    # The empty group keeps the space that TeX puts before a sign.
    return [pieces[0], *("{}" + piece for piece in pieces[1:])]


def _cut(tex: str, marks: set[str]) -> Iterator[str]:
    """Cut before each mark that stands outside all brackets, and is no part of a symbol."""
    piece, depth = "", 0
    for token in _TOKEN.findall(tex):
        depth += (token in _OPENING) - (token in _CLOSING)
        is_free = depth == 0 and piece.strip() and not piece.rstrip().endswith((r"\not", "^", "_"))
        if token in marks and is_free:
            yield piece
            piece = ""
        piece += token
    yield piece


def _rewrite(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if "body" in context:
        context["body"] = _INLINE.sub(_inline, _DISPLAYED.sub(_displayed, context["body"]))


def setup(app: Sphinx) -> None:
    """Register with Sphinx."""
    app.connect("html-page-context", _rewrite)
