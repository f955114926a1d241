"""The right side of a formula, expanded into its terms by the rules of R's `terms`."""

from collections.abc import Iterable
from dataclasses import dataclass

from .rsyntax import Call, Node, Number
from .spelling import deparse

MAX_TERMS = 1000
Product = frozenset[int]  # A term: the numbers of its variables.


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
    offsets: list[Node] = [
        one for one in variables if isinstance(one, Call) and one.function == "offset"
    ]
    terms = [tuple(variables[k] for k in sorted(product)) for product in products]
    for term in terms:
        if len(term) > 1 and set(term) & set(offsets):
            raise ValueError(f"In `{deparse(node)}`, an offset must stand alone.")
    return Side(expansion.intercept, [term for term in terms if term[0] not in offsets], offsets)


def in_written_order(terms: list[tuple[Node, ...]]) -> list[tuple[Node, ...]]:
    """brms writes the terms out and reads them again, so R orders a product by first mention."""
    mentioned = list(dict.fromkeys(variable for term in terms for variable in term))
    return [tuple(sorted(term, key=mentioned.index)) for term in terms]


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
