"""A formula's variables: their values in the data, and Python code that gives those again."""

from typing import Any

import numpy as np

from ..models.design import Variable
from . import portable
from .calls import arguments, truth, whole_number, word
from .frames import Data
from .rsyntax import Call, Name, Node, NotSimulated, Number, Text, deparse, is_call, names_in

_ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_COMPARISONS = {
    "<": np.less,
    ">": np.greater,
    "<=": np.less_equal,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
_FUNCTIONS = ("log", "log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos")
_CONTRASTS = {"contr.sum": "sum", "contr.helmert": "Helmert", "contr.poly": "polynomial"}
_MOST_DEGREES = 20


class Variables:
    """Evaluates variables. With `polynomial`, an ordered Categorical gets R's contrasts for it."""

    def __init__(self, data: Data, polynomial: bool) -> None:
        self.data, self._polynomial = data, polynomial
        self.found: dict[Node, Variable] = {}

    def predictor(self, node: Node) -> Variable:
        """Return a variable as a factor if R would take it for one, and otherwise as numbers."""
        if node not in self.found:
            self.found[node] = self._factor(node) or self._columns(node)
            for name in names_in(node):
                self.data.mark_coding(name)
        return self.found[node]

    def numbers(self, node: Node) -> Variable:
        """Return a variable that must be one number in each row."""
        with np.errstate(all="ignore"):
            values, code = self.evaluate(node)
        if not np.ndim(values):
            code = f"np.full(len(df), {code})"
        values = np.broadcast_to(values, self.data.rows).astype(float)
        if not np.isfinite(values).all():
            place = self.data.row(~np.isfinite(values))
            raise ValueError(f"{deparse(node)} is not a finite number in {place}.")
        return Variable(values, code=code)

    def coded(self, name: str, levels: tuple[str, ...], contrasts: str = "") -> Variable:
        """Return a column as places among these levels."""
        places = portable.factor(self.data.frame, name, list(levels))
        return Variable(places, levels, f"factor(df, {name!r}, {list(levels)!r})", contrasts)

    def _factor(self, node: Node) -> Variable | None:
        match node:
            case Name(name) if not self.data.is_factor(name):
                return None
            case Name(name) | Call("factor" | "as.factor", (Name(name),), ()):
                levels = self.data.levels(name)
                if not (self._polynomial and self.data.is_ordered(name)):
                    return self.coded(name, levels)
                self.data.note(name, ordered=True)
                return self.coded(name, levels, "polynomial")
            case Call("ordered" | "as.ordered", (Name(name),), ()):
                return self.coded(name, self.data.levels(name), "polynomial")
            case Call("relevel"):
                return self._relevelled(node)
            case Call("C", (inner, contrast), ()) | Call("C", (inner,), (("contr", contrast),)):
                found, name = self._factor(inner), word(contrast)
                if found and name in _CONTRASTS:
                    return found._replace(contrasts=_CONTRASTS[name])
            case Call("I", (inner,), ()) | Call("(", (inner,)):
                return self._factor(inner)
            case Call(operator, (_, _)) if operator in _COMPARISONS:
                found = self.numbers(node)
                return Variable(found.values.astype(int), ("FALSE", "TRUE"), f"1 * {found.code}")
        return None

    def _relevelled(self, node: Call) -> Variable:
        given = arguments(node, "x", "ref")
        match given.get("x"), given.get("ref"):
            case Name(name) | Call("factor" | "as.factor", (Name(name),), ()), Text(first):
                if first in (levels := self.data.levels(name)):
                    return self.coded(name, (first, *(one for one in levels if one != first)))
        raise ValueError(f"In {deparse(node)}, ref must be one of the column's levels, in quotes.")

    def _columns(self, node: Node) -> Variable:
        if not is_call(node, "poly"):
            return self.numbers(node)
        given = arguments(node, "x", "degree", "raw")
        x = self.numbers(given.get("x", Text("")))
        degree = whole_number(given.get("degree", Number(1)))
        if degree > _MOST_DEGREES:
            raise ValueError(f"{deparse(node)} has a degree over {_MOST_DEGREES}.")
        if truth(given.get("raw", Name("FALSE"))):
            powers = list(range(1, degree + 1))
            return Variable(x.values[:, None] ** powers, code=f"{x.code}[:, None] ** {powers}")
        return Variable(portable.poly(x.values, degree), code=f"poly({x.code}, {degree})")

    def evaluate(self, node: Node) -> tuple[Any, str]:
        """Return the value of an expression, and the same expression in Python."""
        match node:
            case Number(value):
                return np.float64(value), f"{value:.15g}"
            case Name("pi") if "pi" not in self.data.names:
                return np.pi, "np.pi"
            case Name(name):
                return self.data.numbers(name), f"numbers(df, {name!r})"
            case Call("(" | "+" | "I" | "offset" | "as.numeric", (inner,), ()):
                return self.evaluate(inner)
            case Call("-", (inner,)):
                value, code = self.evaluate(inner)
                return -value, f"(-{code})"
            case Call("==" | "!=" as operator, (Name(name), Text(label))):
                found = self.coded(name, self.data.levels(name))
                if label not in found.levels:
                    raise ValueError(f"In {deparse(node)}: {name} has only {list(found.levels)}.")
                k = found.levels.index(label)
                holds = _COMPARISONS[operator](found.values, k)
                return 1.0 * holds, f"(1.0 * ({found.code} {operator} {k}))"
            case Call(operator, (first, *rest)) if operator in _ARITHMETIC | _COMPARISONS:
                value, code = self.evaluate(first)
                for other, other_code in map(self.evaluate, rest):
                    value = 1.0 * (_ARITHMETIC | _COMPARISONS)[operator](value, other)
                    code += f" {operator.replace('^', '**')} {other_code}"
                return value, f"(1.0 * ({code}))" if operator in _COMPARISONS else f"({code})"
            case Call(function, (inner,), ()) if function in _FUNCTIONS:
                value, code = self.evaluate(inner)
                return getattr(np, function)(value), f"np.{function}({code})"
            case Call("scale"):
                return self._scaled(node)
        raise NotSimulated(
            f"`{deparse(node)}` cannot be computed here. If it is a plain function of the data, "
            "compute it as a column."
        )

    def _scaled(self, call: Call) -> tuple[Any, str]:
        given = arguments(call, "x", "center", "scale")
        x = self.numbers(given.pop("x", Text("")))
        if not all(isinstance(value, Name) for value in given.values()):
            raise NotSimulated(f"`{deparse(call)}` cannot be computed here. Make it a column.")
        switches = {name: truth(value) for name, value in given.items()}
        if np.ptp(x.values) == 0:
            raise ValueError(f"{deparse(call)} scales a variable that does not vary.")
        options = "".join(f", {name}={value}" for name, value in switches.items())
        return portable.scale(x.values, **switches), f"scale({x.code}{options})"
