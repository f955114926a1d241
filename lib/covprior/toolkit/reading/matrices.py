"""From the right side of a formula to its terms and columns, by the rules of R."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ...support.arguments import MAX_BYTES, Array, read_only
from ...support.labels import listed
from ..models.design import Column, Variable
from . import portable
from .rsyntax import (
    Call,
    Name,
    Node,
    NotSimulated,
    Number,
    brms_name,
    deparse,
    is_call,
    names_in,
    number_text,
)
from .variables import Variables

MAX_COLUMNS = 1000
RESERVED = (Name("Intercept"), Name("intercept"))  # Columns of ones, once the intercept is out.
_POLYNOMIALS = {1: ".L", 2: ".Q", 3: ".C"}
MAX_TERMS = 1000
Product = frozenset[int]  # A term: the numbers of its variables.


def columns_of(
    terms: list[tuple[Node, ...]], variables: Variables, *, intercept: bool, cell_means: bool
) -> tuple[Column, ...]:
    """Code each term by R's rule.

    A factor gets contrasts if the rest of its term is part of an earlier term, and otherwise a
    column for each level. With `cell_means` and no intercept, so does the first factor.
    """
    rows = variables.data.rows
    columns = [Column("Intercept", np.ones(rows), "ones")] if intercept else []
    first_is_full = cell_means and not intercept
    earlier: list[set[Node]] = [set()]
    # brms writes the terms out and reads them again, so R orders a product by first mention.
    mentioned = list(dict.fromkeys(node for term in terms for node in term))
    for term in terms:
        parts = []
        for node in sorted(term, key=mentioned.index):
            if node in RESERVED and not intercept:
                parts.append([Column(deparse(node), np.ones(rows), "ones")])
                continue
            variable = variables.predictor(node)
            is_spanned = any(set(term) - {node} <= other for other in earlier)
            parts.append(_coded(node, variable, is_spanned and not first_is_full, variables))
            if variable.levels:
                first_is_full = False
        _require_small(len(columns) + math.prod(map(len, parts)), rows, term)
        for backwards in itertools.product(*reversed(parts)):  # The first factor runs fastest.
            columns.append(_product(backwards[::-1]))
        earlier.append(set(term))
    require_distinct(
        (column.name for column in columns),
        "brms would give two columns one name; rename a column or level",
    )
    return tuple(columns)


def require_distinct(names: Iterable[str], problem: str) -> None:
    """Refuse names that occur twice."""
    if doubled := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"{problem}: {listed(doubled)}.")


def _product(factors: tuple[Column, ...]) -> Column:
    spans = [span for one in factors if (span := float(np.ptp(1.0 * one.values)))]
    return Column(
        brms_name(":".join(one.name for one in factors)),
        read_only(np.prod([one.values for one in factors], axis=0, dtype=float)),
        " * ".join(one.code for one in factors),
        tuple(name for one in factors for name in one.variables),
        math.prod(spans) if spans else 0.0,
    )


def _coded(node: Node, variable: Variable, contrasts: bool, variables: Variables) -> list[Column]:
    """The columns of one variable. Exported code holds the variables in a dict x."""
    name = node.id if isinstance(node, Name) else deparse(node)
    values, code, own = variable.values, f"x[{name!r}]", (name,)
    if not variable.levels:
        if values.ndim == 1:
            return [Column(name, values, code, own)]
        powers = values.shape[1]  # Of poly(). R numbers its columns if there are several.
        return [
            Column(f"{name}{k + 1}" if powers > 1 else name, values[:, k], f"{code}[:, {k}]", own)
            for k in range(powers)
        ]
    if len(variable.levels) < 2:
        raise ValueError(f"{name} has the one level {variable.levels[0]!r}, so it has no effect.")
    _require_small(len(variable.levels), len(values), (node,))
    if contrasts and variable.contrasts:
        places = values.astype(int)
        return [
            Column(name + end, weights[places], f"np.array({weights.tolist()})[{code}]", own)
            for end, weights in _contrasts(variable.contrasts, len(variable.levels)).items()
        ]
    levels = list(variable.levels)
    if levels[0] != "FALSE" and variables.data.column(names_in(node)[0]).dtype.kind == "f":
        levels = [number_text(float(level)) for level in levels]  # In R, 0.0001 is 1e-04.
    found = [
        Column(name + level, values == k, f"({code} == {k})", own) for k, level in enumerate(levels)
    ]
    return found[1:] if contrasts else found


def _contrasts(kind: str, n: int) -> dict[str, Array]:
    """Each contrast's value at each level, under the ending of its column's name."""
    if kind == "polynomial":
        if n > 20:
            raise NotSimulated(f"Polynomial contrasts for {n} levels cannot be computed here.")
        weights = portable.poly(np.arange(n, dtype=float), n - 1).round(12) + 0.0
        return {_POLYNOMIALS.get(k, f"^{k}"): weights[:, k - 1] for k in range(1, n)}
    unit = np.eye(n)
    if kind == "sum":
        return {str(k): unit[k - 1] - unit[-1] for k in range(1, n)}
    return {str(k): k * unit[k] - unit[:k].sum(axis=0) for k in range(1, n)}


def _require_small(columns: int, rows: int, term: tuple[Node, ...]) -> None:
    if columns > MAX_COLUMNS or 8 * columns * rows > MAX_BYTES:
        raise ValueError(
            f"`{':'.join(map(deparse, term))}` gives {columns:,} columns of {rows:,} rows; the "
            f"limits are {MAX_COLUMNS:,} columns and 4 GiB. Is a column of numbers or ids read "
            "as a factor?"
        )


@dataclass(frozen=True)
class Side:
    """Whether there is an intercept, each term as the variables that it multiplies, and offsets."""

    intercept: bool
    terms: list[tuple[Node, ...]]
    offsets: list[Node]


def expand(node: Node) -> Side:
    """Expand + - * / : ^ and %in%. Anything else, a bar term too, is one variable."""
    expansion = _Expansion()
    products = sorted(expansion.terms(node, adding=True), key=len)
    variables = expansion.variables
    offsets: list[Node] = [one for one in variables if is_call(one, "offset")]
    terms = [tuple(variables[k] for k in sorted(product)) for product in products]
    for term in terms:
        if len(term) > 1 and set(term) & set(offsets):
            raise ValueError(f"In `{deparse(node)}`, an offset must stand alone.")
    return Side(expansion.intercept, [term for term in terms if term[0] not in offsets], offsets)


class _Expansion:
    """As in R, 0 and 1 are no terms: wherever they stand, they switch the intercept."""

    def __init__(self) -> None:
        self.intercept = True
        self.variables: list[Node] = []

    def terms(self, node: Node, adding: bool) -> list[Product]:
        match node:
            case Number(0 | 1 as value):
                self.intercept = bool(value) == adding
                return []
            case Number():
                raise ValueError(f"A formula has no use for the number {deparse(node)}. Use I().")
            case Call("(" | "+", parts):
                return _distinct(term for part in parts for term in self.terms(part, adding))
            case Call("-", (*first, second)):
                kept = self.terms(first[0], adding) if first else []
                dropped = self.terms(second, not adding)
                return [term for term in kept if term not in dropped]
            case Call("^", (base, Number(power))) if power >= 2:
                found = single = self.terms(base, adding)
                for _ in range(min(int(power), len(single)) - 1):
                    found = _crossed(single, found)
                return found
            case Call("*" | ":" | "/" | "%in%" as operator, (first, second)):
                return _combined(operator, self.terms(first, adding), self.terms(second, adding))
            case Call("^" | "~"):
                raise ValueError(f"Cannot read `{deparse(node)}`. For arithmetic, use I().")
        if node not in self.variables:
            self.variables.append(node)
        return [frozenset([self.variables.index(node)])]


def _combined(operator: str, left: list[Product], right: list[Product]) -> list[Product]:
    if not left:
        return []
    if operator == ":":
        return _crossed(left, right)
    if operator == "*":
        return _distinct([*left, *right, *_crossed(left, right)])
    if operator == "/":
        return _distinct([*left, *_crossed([Product().union(*left)], right)])
    return _crossed(left, [Product().union(*right)])


def _crossed(left: list[Product], right: list[Product]) -> list[Product]:
    return _distinct(a | b for a in left for b in right)


def _distinct(terms: Iterable[Product]) -> list[Product]:
    found: dict[Product, None] = {}
    for term in terms:
        found[term] = None
        if len(found) > MAX_TERMS:
            raise ValueError(f"The formula has more than {MAX_TERMS:,} terms.")
    return list(found)
