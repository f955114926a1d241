"""Writing as R and brms do: expressions, numbers, names and the order of labels."""

import json
import re
import unicodedata

from .rsyntax import BINARY, Call, Name, Node, Number, Text

_DROPPED = " ()[],\"'?`"
_SPELLED = {"+": "P", "-": "M", "*": "MU", "/": "D", "^": "E", "=": "EQ", "$": "USD"}
_PUNCTUATION = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"  # In the order of Unicode's collation.
_PLAIN_NAME = re.compile(r"(?:[^\W\d]|\.)[\w.]*")


def deparse(node: Node) -> str:
    """Write a syntax tree as R would print it."""
    match node:
        case Name(name):
            return name if _PLAIN_NAME.fullmatch(name) else f"`{name}`"
        case Number(value):
            return number_text(value)
        case Text(value):
            return quoted(value)
    assert isinstance(node, Call)
    function, words = node.function, [deparse(one) for one in node.args]
    words += [f"{name} = {deparse(value)}" for name, value in node.named]
    if function == "(":
        return f"({words[0]})"
    if function == "[":
        return f"{words[0]}[{', '.join(words[1:])}]"
    if function not in (*BINARY, "!") and not function.startswith("%"):
        return f"{deparse(Name(function))}({', '.join(words)})"
    if len(words) == 1:
        return function + words[0]
    return (function if function in ("/", "^", ":", "$") else f" {function} ").join(words)


def number_text(value: float) -> str:
    """Write a number as R does: in scientific notation where that is shorter."""
    fixed = f"{value:.15g}"
    mantissa, _, exponent = f"{value:.14e}".partition("e")
    scientific = f"{mantissa.rstrip('0').rstrip('.')}e{exponent}"
    return scientific if len(scientific) < len(fixed) else fixed


def brms_name(label: str) -> str:
    """Spell a column of a design matrix as brms does: I(x^2) becomes IxE2."""
    return "".join(_SPELLED.get(letter, letter) for letter in label if letter not in _DROPPED)


def stan_name(text: str) -> str:
    """Spell an outcome or a category as brms does in a parameter's name: log(y_1) is logy1."""
    return "".join(filter(str.isalnum, text))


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
