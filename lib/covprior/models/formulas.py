"""The structure of a mixed model's formula. formulaic expands each side into its terms."""

import ast
import re
from dataclasses import dataclass

import formulaic

from . import rsyntax

Tokens = list[re.Match[str]]
FUNCTIONS = ("I", "log", "scale", "factor", "offset")
MAX_VARIABLES_IN_PRODUCT = 10
_SUPPORTED = (
    "Formulas may use + * : / ^ -1 0, I(), log(), scale(), factor(), offset(), y | trials(n), "
    "(x | g) and (x || g)."
)


@dataclass(frozen=True, eq=False)
class Variable:
    """A column or a call on columns: its text as R prints it, and its syntax tree."""

    text: str
    tree: ast.expr

    @property
    def function(self) -> str:
        """The outermost function's name, if the variable is a call."""
        return rsyntax.unparse(self.tree.func) if isinstance(self.tree, ast.Call) else ""


@dataclass(frozen=True)
class Side:
    """The predictors of the fixed part or of one bar term. Each term is a product."""

    text: str
    intercept: bool
    terms: list[list[Variable]]


@dataclass(frozen=True)
class Bar:
    """One term such as (1 + x | g)."""

    side: Side
    group: list[Variable]
    correlated: bool


@dataclass(frozen=True)
class Formula:
    """A whole formula. `summands` holds the text of each piece to the right of the tilde."""

    left: str
    summands: list[str]
    outcome: Variable
    trials: Variable | None
    fixed: Side
    offsets: list[Variable]
    bars: list[Bar]


def read_formula(text: str) -> Formula:
    """Split a formula into its outcome, its fixed part and its bar terms."""
    pieces = rsyntax.tokens(text, "The formula")
    sides = _split(pieces, "~")
    if len(sides) != 2 or not all(sides):
        if pieces and pieces[0][0] in ("bf", "brmsformula"):
            raise ValueError(f"{pieces[0][0]}() is not supported. Give the plain formula in it.")
        raise ValueError(f"A formula looks like 'y ~ x + (1 + x | g)', but this is {text!r}.")
    outcome, trials = _read_left(sides[0])

    summands, fixed, offsets, bars = _summands(sides[1]), list[str](), [], []
    plain: Tokens = []
    for summand in summands:
        body = summand[1:] if summand[0][0] == "+" else summand
        if not body:
            raise ValueError(f"Something is missing after a + in {text!r}.")
        fixed.append(rsyntax.source(body))
        if _is_bar(body):
            bars += _read_bar(body)
        elif body[0][0] == "offset" and _closing(body, 1) == len(body) - 1:
            offsets.append(_variable(body))
        else:
            plain += summand
    left = rsyntax.source(sides[0])
    return Formula(left, fixed, outcome, trials, _read_side(plain), offsets, bars)


def _read_left(pieces: Tokens) -> tuple[Variable, Variable | None]:
    outcome, *additions = _split(pieces, "|")
    if not additions:
        return _variable(outcome), None
    extra = additions[0]
    is_trials = len(extra) > 3 and extra[0][0] == "trials" and _closing(extra, 1) == len(extra) - 1
    if len(additions) > 1 or not is_trials:
        raise _unsupported(pieces[len(outcome) + 1 :])
    return _variable(outcome), _variable(extra[2:-1])


def _is_bar(pieces: Tokens) -> bool:
    bracketed = pieces[0][0] == "(" and _closing(pieces, 0) == len(pieces) - 1
    return bracketed and len(_split(pieces[1:-1], "|", "||")) > 1


def _read_bar(pieces: Tokens) -> list[Bar]:
    effects, *groups = _split(pieces[1:-1], "|", "||")
    if len(groups) > 1 or not effects or not groups[0]:
        raise _unsupported(pieces)
    side, nested = _read_side(effects), _read_side(groups[0]).terms
    if not nested or any(variable.function for term in nested for variable in term):
        raise ValueError(f"In {rsyntax.source(pieces)}, the group must be a column's plain name.")
    if not side.intercept and not side.terms:
        raise ValueError(f"{rsyntax.source(pieces)} has no effect in it.")
    correlated = pieces[1 + len(effects)][0] == "|"
    return [Bar(side, group, correlated) for group in nested]


def _read_side(pieces: Tokens) -> Side:
    """formulaic sees a stand-in for each variable, so it has no user's text to evaluate."""
    variables: dict[str, Variable] = {}
    words, k = [], 0
    while k < len(pieces):
        token, end = pieces[k], k
        if token.lastgroup == "name":
            if k + 1 < len(pieces) and pieces[k + 1][0] == "(":
                end = _closing(pieces, k + 1)
            variable = _variable(pieces[k : end + 1])
            if variable.function == "offset":
                raise ValueError(f"{variable.text} must stand alone, in the fixed part.")
            variables.setdefault(variable.text, variable)
            words.append(f"v{list(variables).index(variable.text)}")
        elif token[0] in ("|", "||"):
            raise ValueError(
                f"In `{rsyntax.source(pieces)}`, each bar term needs brackets of its own, "
                "and a + before it."
            )
        elif token[0] in tuple("+-*/:^()01") or (token[0].isdigit() and words[-1:] == ["^"]):
            words.append(token[0])
        else:
            raise _unsupported([token])
        k = end + 1
    terms = _expand(words, rsyntax.source(pieces))
    # brms writes the terms out by degree, and R then orders each product by first mention.
    mentioned = list(dict.fromkeys(place for term in terms for place in term))
    found = list(variables.values())
    products = [[found[k] for k in sorted(term, key=mentioned.index)] for term in terms if term]
    return Side(rsyntax.source(pieces), [] in terms, products)


def _expand(words: list[str], text: str) -> list[list[int]]:
    """Return each term as the numbers of its variables. The intercept has none."""
    powers = [int(word) for word in words if word.isdigit()]
    if max([words.count("*") + 1, *powers]) > MAX_VARIABLES_IN_PRODUCT:
        raise ValueError(f"`{text}` crosses more than {MAX_VARIABLES_IN_PRODUCT} variables.")
    try:
        expanded = formulaic.SimpleFormula.from_spec(" ".join(words) or "1")
    except (formulaic.errors.FormulaicError, ValueError, RecursionError):
        raise ValueError(f"Cannot read `{text}`. {_SUPPORTED}") from None
    assert isinstance(expanded, formulaic.SimpleFormula)
    return [sorted(int(f.expr[1:]) for f in term.factors if f.expr != "1") for term in expanded]


def _variable(pieces: Tokens) -> Variable:
    for name, bracket in zip(pieces, pieces[1:], strict=False):
        if name.lastgroup == "name" and bracket[0] == "(" and name[0] not in FUNCTIONS:
            raise _unsupported(pieces)
    words = [
        rsyntax.number_text(float(token[0])) if token.lastgroup == "number" else token[0].strip("`")
        for token in pieces
    ]
    return Variable("".join(words), rsyntax.parse(pieces))


def _summands(pieces: Tokens) -> list[Tokens]:
    """Split before each + and - outside brackets."""
    cuts = [k for k in _outside(pieces) if k and pieces[k][0] in ("+", "-")]
    return [pieces[a:b] for a, b in zip([0, *cuts], [*cuts, len(pieces)], strict=True)]


def _split(pieces: Tokens, *symbols: str) -> list[Tokens]:
    cuts = [k for k in _outside(pieces) if pieces[k][0] in symbols]
    return [pieces[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(pieces)], strict=True)]


def _outside(pieces: Tokens) -> list[int]:
    """The places of the tokens that are in no bracket."""
    places, k = [], 0
    while k < len(pieces):
        if pieces[k][0] == "(":
            k = _closing(pieces, k)
        else:
            places.append(k)
        k += 1
    return places


def _closing(pieces: Tokens, opening: int) -> int:
    depth = 0
    for k in range(opening, len(pieces)):
        depth += {"(": 1, ")": -1}.get(pieces[k][0], 0)
        if depth == 0:
            return k
    raise ValueError(f"A bracket is not closed in `{rsyntax.source(pieces)}`.")


def _unsupported(pieces: Tokens) -> ValueError:
    return ValueError(f"`{rsyntax.source(pieces)}` is not supported. {_SUPPORTED}")
