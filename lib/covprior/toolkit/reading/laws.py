"""A distribution as Stan writes it, such as ``normal(0, 1)``, and the numbers in it."""

import difflib
import math
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from scipy import special, stats

from ...priors.scales import by_name
from ...support.catalogue import ANY_SIGN, CATALOGUE
from ...support.distributions import parameters
from ...support.truncated import truncated
from .rsyntax import Call, Name, Node, NotSimulated, Number
from .spelling import deparse

Lookup = Callable[[str], float | None]  # The value of a name that brms itself defines.
LKJ_NAMES = ("lkj", "lkj_corr", "lkj_corr_cholesky")
_BY_STAN_NAME = {row.stan_name: name for name, row in CATALOGUE.items() if not row.half_of}
_HALVES = {row.half_of: name for name, row in CATALOGUE.items() if row.half_of}
_WORDS = {"loc": "location", "top": "upper end", "a": "shape", "b": "shape", "c": "shape"}
_OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "log": math.log,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "logit": lambda p: math.log(p / (1 - p)),
    "qlogis": lambda p: math.log(p / (1 - p)),
    "inv_logit": special.expit,
    "qnorm": special.ndtri,
}
CALCULATIONS = ("(", *_OPERATORS, *_FUNCTIONS)
_CONSTANTS = {"Inf": math.inf, "pi": math.pi}


def read_law(node: Node, lookup: Lookup, is_correlation: bool) -> Any:
    """Return a frozen distribution; or a number, for a constant and for LKJ's eta."""
    if node == Call("std_normal", ()):
        return stats.norm()
    if not isinstance(node, Call) or not node.function.isidentifier():
        raise ValueError("A distribution looks like normal(0, 1).")
    name, known = node.function, [*_BY_STAN_NAME, "constant", *LKJ_NAMES]
    if name not in known:
        close = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.8)
        if close:
            raise ValueError(f"Stan has no {name}. Write {close[0]}, in lower case.")
        raise NotSimulated(f"{name} is not among the distributions known here: {', '.join(known)}.")
    if is_correlation != (name in LKJ_NAMES):
        raise ValueError("lkj() goes with class = cor or rescor, and those with lkj() only.")
    row = CATALOGUE.get(_BY_STAN_NAME.get(name, ""))
    wanted = row.arguments if row else ["eta" if is_correlation else "loc"]
    words = [_WORDS.get(one, one) for one in wanted]
    if len(node.args) != len(wanted) or node.named:
        raise ValueError(f"It should be {name}({', '.join(words)}), with no names in the brackets.")
    values = [arithmetic(one, in_stan=True, lookup=lookup) for one in node.args]
    for argument, word, value in zip(wanted, words, values, strict=True):
        if not math.isfinite(value) or (argument not in ANY_SIGN and value <= 0):
            raise ValueError(f"Its {word} cannot be {value:g}.")
    if row is None:
        return values[0]
    given = row.to_scipy(values)
    if given.get("scale", 1) <= 0:
        raise ValueError("Its lower end must come first.")
    return by_name(_BY_STAN_NAME[name], **given)


def bounded(law: Any, low: float, high: float) -> Any:
    """Cut a distribution off at bounds, as Stan does. A symmetric one at zero becomes its half."""
    given, name = parameters(law), law.dist.name
    loc = given.pop("loc")
    if (loc, low, high) == (0, 0, math.inf) and name in _HALVES:
        return by_name(_HALVES[name], **given)
    if name == "norm" and (low, high) != (-math.inf, math.inf) and low < high:
        scale = given["scale"]
        return stats.truncnorm((low - loc) / scale, (high - loc) / scale, loc, scale)
    return truncated(law, low, high)


def arithmetic(node: Node, in_stan: bool, lookup: Lookup = lambda name: None) -> float:
    """Work out a number. `in_stan`, whole numbers divide without a remainder; that is refused."""
    match node:
        case Number(value):
            return value
        case Name(_, bound) if bound is not None:
            return arithmetic(bound, in_stan=False)
        case Name(name):
            if (found := _CONSTANTS.get(name) or lookup(name)) is not None:
                return found
        case Call("(" | "+" | "-" as sign, (inner,)):
            return arithmetic(inner, in_stan, lookup) * (-1 if sign == "-" else 1)
        case Call(symbol, parts) if symbol in _OPERATORS:
            values = [arithmetic(part, in_stan, lookup) for part in parts]
            result = reduce(_OPERATORS[symbol], values)
            if in_stan and result % 1 and _is_whole(node):
                raise ValueError(
                    f"Stan divides whole numbers without a remainder, so {deparse(node)} is not "
                    f"{result:.4g} there, and prior() turns 1.0 into 1. Write the decimal, here "
                    "and in R."
                )
            return result
        case Call(function, (inner,), ()) if function in _FUNCTIONS:
            return float(_FUNCTIONS[function](arithmetic(inner, in_stan, lookup)))
    raise ValueError(
        f"`{deparse(node)}` is not a number. Write its value, or paste a line such as "
        "`s <- 0.5` before the priors."
    )


def _is_whole(node: Node) -> bool:
    """Whether Stan takes an expression for an integer."""
    if isinstance(node, Call):
        return node.function in ("(", "+", "-", "*", "/") and all(map(_is_whole, node.args))
    return isinstance(node, Number) and node.typed.isdigit()
