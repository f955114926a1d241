"""The statements in a brms `prior` argument, and the distributions that they name."""

import ast
import math
import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from scipy import stats

from . import rsyntax

# Stan's name: its parameters, with those that must be positive in capitals, and SciPy's form.
_LAWS: dict[str, tuple[str, Callable[..., Any]]] = {
    "normal": ("mean SD", stats.norm),
    "std_normal": ("", stats.norm),
    "student_t": ("DF location SCALE", stats.t),
    "cauchy": ("location SCALE", stats.cauchy),
    "logistic": ("location SCALE", stats.logistic),
    "double_exponential": ("location SCALE", stats.laplace),
    "uniform": ("low high", lambda low, high: stats.uniform(low, high - low)),
    "exponential": ("RATE", lambda rate: stats.expon(scale=1 / rate)),
    "gamma": ("SHAPE RATE", lambda shape, rate: stats.gamma(shape, scale=1 / rate)),
    "inv_gamma": ("SHAPE SCALE", lambda shape, scale: stats.invgamma(shape, scale=scale)),
    "lognormal": ("mean SD", lambda mean, sd: stats.lognorm(sd, scale=math.exp(mean))),
    "weibull": ("SHAPE SCALE", lambda shape, scale: stats.weibull_min(shape, scale=scale)),
    "beta": ("A B", stats.beta),
    "constant": ("value", float),
}
_LKJ = ("lkj", "lkj_corr", "lkj_corr_cholesky")
_FIELDS = ("prior", "class", "coef", "group")
_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "log": math.log,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "logit": lambda p: math.log(p / (1 - p)),
}


class Statement(NamedTuple):
    """One prior. `law` is a distribution or a constant, and for class cor it is eta."""

    text: str
    law: Any
    kind: str
    coef: str = ""
    group: str = ""
    low: float | None = None
    high: float | None = None


def read_priors(text: str) -> list[Statement]:
    """Read ``prior(...)`` and ``set_prior(...)`` calls, joined by ``c()`` or ``+``."""
    pieces = rsyntax.tokens(text, "prior")
    if len(pieces) > 2 and pieces[1][0] in ("<-", "="):
        pieces = pieces[2:]
    if any(token[0] in ("<-", "brm") for token in pieces):
        raise ValueError("Give only the priors, as one expression: c(prior(...), prior(...)).")
    packages = [k for k in range(1, len(pieces)) if pieces[k][0] == "::"]
    pieces = [token for k, token in enumerate(pieces) if not {k, k + 1} & set(packages)]
    if not pieces:
        return []
    return [one for call in _calls(rsyntax.parse(pieces)) for one in _statements(call)]


def _calls(node: ast.expr) -> Iterator[ast.Call]:
    match node:
        case ast.Call(ast.Name("prior" | "set_prior" | "prior_string")):
            yield node
        case ast.Call(ast.Name("c"), parts, []) | ast.Tuple(parts):
            for part in parts:
                yield from _calls(part)
        case ast.BinOp(left, ast.Add(), right):
            yield from _calls(left)
            yield from _calls(right)
        case _:
            raise ValueError(
                f"Cannot read `{rsyntax.unparse(node)}`. Give prior(...) or set_prior(...) "
                "calls, joined by c() or +."
            )


def _statements(call: ast.Call) -> Iterator[Statement]:
    text = rsyntax.unparse(call)
    given = {str(keyword.arg): keyword.value for keyword in call.keywords}
    unnamed = [field for field in _FIELDS if field not in given]
    unknown = sorted(set(given) - {*_FIELDS, "lb", "ub"})
    if unknown or len(call.args) > len(unnamed):
        raise ValueError(
            f"{text} has {', '.join(unknown) or 'more arguments'}, which is not supported. "
            "A prior may have class, coef, group, lb and ub."
        )
    given |= dict(zip(unnamed, call.args, strict=False))
    try:
        if "prior" not in given:
            raise ValueError("It names no distribution.")
        low, high = (_bound(given.get(name)) for name in ("lb", "ub"))
        for kind in _words(given.get("class"), "b"):
            kind = "cor" if kind == "L" else kind
            law = _law(_unquoted(given["prior"]), is_correlation=kind == "cor")
            for coef in _words(given.get("coef"), ""):
                for group in _words(given.get("group"), ""):
                    yield Statement(text, law, kind, coef, group, low, high)
    except (ValueError, ArithmeticError) as error:
        raise ValueError(f"Cannot use {text}. {error}") from None


def _words(node: ast.expr | None, default: str) -> list[str]:
    match node:
        case None:
            return [default]
        case ast.Constant(str(word)):
            return [word]
        case ast.Call(ast.Name("c"), parts, []):
            return [word for part in parts for word in _words(part, default)]
    return [rsyntax.unparse(node)]


def _unquoted(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return rsyntax.parse(rsyntax.tokens(node.value, "prior"))
    return node


def _bound(node: ast.expr | None) -> float | None:
    if node is None or rsyntax.unparse(node) in ("NA", "NULL", "''"):
        return None
    return _number(_unquoted(node))


def _law(node: ast.expr, is_correlation: bool) -> Any:
    if not isinstance(node, ast.Call) or node.keywords:
        raise ValueError("A distribution looks like normal(0, 1), with no names in the brackets.")
    name = rsyntax.unparse(node.func)
    if name not in (*_LAWS, *_LKJ) and name.lower() in (*_LAWS, *_LKJ):
        raise ValueError(f"Write {name.lower()}, in lower case.")
    if is_correlation != (name in _LKJ):
        raise ValueError("lkj() goes with class = cor, and class = cor with lkj() only.")
    if name not in (*_LAWS, *_LKJ):
        raise ValueError(f"{name} is not among the distributions known here: {', '.join(_LAWS)}.")
    signature, make = _LAWS.get(name, ("ETA", float))
    parameters, values = signature.split(), [_number(argument) for argument in node.args]
    if len(values) != len(parameters):
        raise ValueError(f"It should be {name}({', '.join(parameters).lower()}).")
    for parameter, value in zip(parameters, values, strict=True):
        if not math.isfinite(value) or (parameter.isupper() and value <= 0):
            raise ValueError(f"Its {parameter.lower()} cannot be {value:g}.")
    if parameters == ["low", "high"] and values[0] >= values[1]:
        raise ValueError("Its lower end must come first.")
    return make(*values)


def _number(node: ast.expr) -> float:
    match node:
        case ast.Constant(float(value)):
            return value
        case ast.UnaryOp(ast.USub(), operand):
            return -_number(operand)
        case ast.BinOp(left, ast.Div(), right):
            top, bottom = _number(left), _number(right)
            if top.is_integer() and bottom.is_integer() and top % bottom:
                raise ValueError(
                    f"Stan divides whole numbers without a remainder, so {top:g}/{bottom:g} may "
                    f"not mean {top / bottom:.4g} there. Write the decimal, here and in R."
                )
            return top / bottom
        case ast.BinOp(left, ast.Pow(), right):
            return math.pow(_number(left), _number(right))
        case ast.BinOp(left, symbol, right) if type(symbol) in _ARITHMETIC:
            return _ARITHMETIC[type(symbol)](_number(left), _number(right))
        case ast.Call(ast.Name(name), [argument], []) if name in _FUNCTIONS:
            return _FUNCTIONS[name](_number(argument))
    raise ValueError(f"`{rsyntax.unparse(node)}` is not a number. Write its value.")
