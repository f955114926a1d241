"""The arguments of an R call, and the plain values that they hold."""

import math
import operator
from collections.abc import Callable
from functools import reduce

from scipy import special

from .rsyntax import (
    Call,
    Name,
    Node,
    Number,
    Text,
    deparse,
    is_call,
    must_be_run,
    parse,
    resolved,
    walk,
)

Lookup = Callable[[str], float | None]  # The value of a name that brms itself defines.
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
_TRUTH = {"TRUE": True, "T": True, "FALSE": False, "F": False}
_SET_UP = ("library", "require", "stanvar")


def arguments(call: Call, *names: str) -> dict[str, Node]:
    """Match arguments as R does: by name first, and then in order. NULL counts as left out."""
    given = dict(call.named)
    open_ = [name for name in names if name not in given]
    strangers = [name for name in given if name not in names]
    if strangers or len(call.args) > len(open_) or len(given) < len(call.named):
        raise ValueError(
            f"{deparse(call)} has {', '.join(strangers) or 'an argument too many'}, which is not "
            f"supported. Its arguments are {', '.join(names)}."
        )
    given |= dict(zip(open_, call.args, strict=False))
    return {name: value for name, value in given.items() if resolved(value) != Name("NULL")}


def truth(node: Node) -> bool:
    """Return the value of TRUE or FALSE."""
    found = resolved(node)
    if not isinstance(found, Name) or found.id not in _TRUTH:
        raise ValueError(f"`{deparse(node)}` must be TRUE or FALSE.")
    return _TRUTH[found.id]


def word(node: Node) -> str:
    """Return a string's contents, or else the expression as it is written."""
    return node.value if isinstance(node, Text) else deparse(node)


def whole_number(node: Node) -> int:
    """Return a number from 1 up."""
    found = resolved(node)
    if not isinstance(found, Number) or found.value < 1 or not found.value.is_integer():
        raise ValueError(f"`{deparse(node)}` must be a whole number from 1 up. Write its value.")
    return int(found.value)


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


def last_value(statements: list[Node], what: str, makers: tuple[str, ...]) -> Node | None:
    """Return the expression that some lines of R lead up to; None if there are no lines.

    A call to one of the `makers` that it does not use would be left out in silence, so that
    is refused. So is an earlier line that assigns nothing, such as ``options(contrasts = ...)``.
    """
    kept = [one for one in statements if not _only_sets_up(one)]
    if not kept:
        return None
    used = {id(node) for node in walk(kept[-1], follow=True)}
    for node in (node for statement in kept for node in walk(statement)):
        if is_call(node, *makers) and id(node) not in used:
            raise ValueError(
                f"The last line of {what} does not use `{deparse(node)}`. Look for a missing "
                "comma or +, or take out what the model does not use."
            )
    for line in kept[:-1]:
        if isinstance(line, Call) and line.function != "<-":
            raise ValueError(
                f"Cannot tell what `{deparse(line)}` does to {what}. Take that line out. "
                "For other contrasts, write C(f, contr.sum) in the formula."
            )
    return resolved(kept[-1])


def not_written_out(node: Node, what: str) -> ValueError:
    """Return the refusal of a variable or a call, where text of brms's own should stand."""
    if isinstance(node, Name):
        return ValueError(
            f"Cannot read `{node.id}`. If that is a variable of yours, give what it holds, or "
            f"paste the line that makes it before {what}."
        )
    return must_be_run(deparse(node), what)


def one_expression(text: str, what: str, earlier: dict[str, Node] | None = None) -> Node:
    """Parse R code that stood inside a string."""
    statements = parse(text, what, earlier)
    if len(statements) != 1:
        raise ValueError(f"{what} must be one expression, but it is {text!r}.")
    return statements[0]


def _only_sets_up(node: Node) -> bool:
    match node:
        case Call("<-", (_, value)):
            return isinstance(value, Number) or _only_sets_up(value)
        case Call("+" | "c", parts) if parts:
            return all(_only_sets_up(resolved(part)) for part in parts)
    return is_call(node, *_SET_UP)
