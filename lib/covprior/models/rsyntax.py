"""Reading and writing small pieces of R. They are parsed, and never run."""

import ast
import json
import re
import unicodedata

MAX_TEXT = 20_000
MAX_DEPTH = 150
TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
    | (?P<string>"[^"]*"|'[^']*')
    | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)
    | (?P<name>`[^`\n]+`|(?:[^\W\d]|\.)[\w.]*)
    | (?P<symbol>\|\||::|<-|%\w*%|\S)""",
    re.VERBOSE,
)
_PYTHON = {"^": "**", ":": "@"}
_DROPPED = " ()[],\"'?"
_SPELLED = {"+": "P", "-": "M", "*": "MU", "/": "D", "^": "E", "=": "EQ", "$": "USD"}
_PUNCTUATION = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"  # In the order of Unicode's collation.


def tokens(text: str, what: str) -> list[re.Match[str]]:
    """Split R text into names, numbers, strings and symbols, without its comments."""
    if not isinstance(text, str):
        raise TypeError(f"{what} must be text, as you would write it in R, not {text!r}.")
    if len(text) > MAX_TEXT:
        raise ValueError(f"{what} has {len(text):,} characters, and the limit is {MAX_TEXT:,}.")
    found = [token for token in TOKEN.finditer(text) if token.lastgroup != "comment"]
    for token in found:
        if token.lastgroup == "symbol" and not token[0].isascii():
            raise ValueError(
                f"{what} has the character {token[0]!r}, which R does not read. "
                "A word processor may have put it there: retype it."
            )
    return found


def parse(pieces: list[re.Match[str]]) -> ast.expr:
    """Return the syntax tree of an R expression. R's names and strings pass unchanged."""
    words = []
    for k, token in enumerate(pieces):
        if token.lastgroup == "name":
            words.append(f"_{k}")  # R allows names that Python does not, such as `class`.
        elif token.lastgroup == "string":
            words.append(repr(token[0][1:-1]))
        elif token.lastgroup == "number":
            words.append(repr(float(token[0])))
        else:
            words.append(_PYTHON.get(token[0], token[0]))
    try:
        tree = ast.parse(f"({' '.join(words)})", mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(
            f"Cannot read `{source(pieces)}`. Look for a missing comma, +, bracket or quote."
        ) from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise ValueError(f"That R text is nested over {MAX_DEPTH} deep. Join long lists with c().")
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = pieces[int(node.id[1:])][0].strip("`")
        elif isinstance(node, ast.keyword) and node.arg:
            node.arg = pieces[int(node.arg[1:])][0]
    return tree


def source(pieces: list[re.Match[str]]) -> str:
    """Return the tokens as they were written, on one line and without comments."""
    text = ""
    for k, token in enumerate(pieces):
        if k and token.start() > pieces[k - 1].end():
            text += " "
        text += token[0]
    return text


def unparse(node: ast.expr) -> str:
    """Write a syntax tree as R again."""
    return ast.unparse(node).replace(" ** ", "^").replace(" @ ", ":").replace(".0)", ")")


def number_text(value: float) -> str:
    """Write a number as R does: in scientific notation where that is shorter."""
    fixed = f"{value:.15g}"
    mantissa, exponent = f"{value:.14e}".split("e")
    scientific = f"{mantissa.rstrip('0').rstrip('.')}e{exponent}"
    return scientific if len(scientific) < len(fixed) else fixed


def brms_name(label: str) -> str:
    """Spell a column of a design matrix as brms does: I(x^2) becomes IxE2."""
    return "".join(_SPELLED.get(letter, letter) for letter in label if letter not in _DROPPED)


def collation(text: str) -> tuple[list[tuple[int, str]], str, str]:
    """Sort as R does in an English locale: by letters first, then accents, then case."""
    folded = unicodedata.normalize("NFD", text.casefold())
    letters = [
        (_PUNCTUATION.index(letter), "") if letter in _PUNCTUATION else (99, letter)
        for letter in folded
        if not unicodedata.combining(letter)
    ]
    return letters, folded, text.swapcase()


def quoted(text: str) -> str:
    """Write text as an R string. R reads the same escapes as JSON."""
    return json.dumps(text, ensure_ascii=False)
