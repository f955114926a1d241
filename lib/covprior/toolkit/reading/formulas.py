"""A `formula` argument, taken apart: its outcomes, and each one's formulas and family."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from .brms_families import WrittenFamily, read_family
from .calls import (
    CALCULATIONS,
    arguments,
    arithmetic,
    last_value,
    not_written_out,
    one_expression,
    truth,
)
from .rsyntax import (
    BINARY,
    Call,
    Name,
    Node,
    Number,
    Text,
    deparse,
    is_call,
    names_in,
    parse,
    resolved,
    stan_name,
)

_EXAMPLE = "A formula looks like 'y ~ x + (1 + x | g)' or 'bf(y ~ x, sigma ~ x)'"
_MODELS = ("~", "+", "formula", "as.formula", "bf", "brmsformula", "mvbf", "mvbrmsformula")
_SWITCHES = {"center": "centre", "cmc": "cell_means", "nl": "nonlinear"}
_HARMLESS = ("loop", "unused")
_ASIDE = ("autocor", "decomp", "sparse", "resp")  # These leave the group terms as they are.
UNSTATED = read_family(Name("gaussian"))


@dataclass(frozen=True)
class Part:
    """The right side of one formula. `cell_means` is brms's cmc."""

    right: Node
    centre: bool = True
    cell_means: bool = True
    nonlinear: bool = False


@dataclass
class Equation:
    """One outcome, with its formulas by parameter, and the parameters that are set to a value.

    `additions` follow the bar on the left, as trials(n) does. `aside` holds the text of any
    options that leave the group terms as they are. `resp` is brms's name for one of several.
    """

    outcome: Node
    additions: list[Node]
    parts: dict[str, Part]
    fixed: dict[str, float | str] = field(default_factory=dict)
    family: WrittenFamily = UNSTATED
    aside: list[str] = field(default_factory=list)
    resp: str = ""

    def addition(self, function: str) -> Call | None:
        """Give the addition of that name, if there is one."""
        calls = [one for one in self.additions if isinstance(one, Call)]
        return next((one for one in calls if one.function.removeprefix("resp_") == function), None)


@dataclass
class Written:
    """All that the formula says. `rescor` is None unless it is set."""

    equations: list[Equation]
    rescor: bool | None = None
    text: str = ""


def read_formula(text: str, family: str | None) -> Written:
    """Read a formula, or ``bf(...)`` with all that may be added to it, and a `family` argument."""
    node = last_value(parse(text, "The formula"), "the formula", ("~",))
    if node is None:
        raise ValueError(f"{_EXAMPLE}, but this one is empty.")
    node = _unwrapped(node)
    written = replace(_read(node), text=deparse(_written_out(node)))
    count = len(written.equations)
    lines = [] if family is None else parse(family, "The family")
    node = last_value(lines, "the family", ()) or Name("NULL")
    families = node.args if is_call(node, "list") else (node,) * count
    if len(families) != count:
        raise ValueError(f"There are {count} outcomes, and each needs a family.")
    for equation, one in zip(written.equations, families, strict=True):
        if equation.family is UNSTATED and one != Name("NULL"):  # bf() has the last word.
            equation.family = read_family(one)
        if count > 1:
            equation.resp = stan_name(deparse(equation.outcome))
    return written


def _unwrapped(node: Node) -> Node:
    """Take a formula out of its quotes, or out of ``formula()``."""
    match node := resolved(node):
        case Call("formula" | "as.formula", (inner,)):
            return _unwrapped(inner)
        case Text(text):
            return _unwrapped(one_expression(text, "The formula"))
    return node


def _written_out(node: Node) -> Node:
    """Replace each assigned name by what it holds. Within a formula, a name is a column."""
    match node:
        case Name(_, bound) if bound is not None:
            held = _written_out(bound)
            return Call("(", (held,)) if is_call(held, *BINARY.keys() - {"~"}) else held
        case Call(function, parts, named) if function != "~":
            options = tuple((key, _written_out(value)) for key, value in named)
            return Call(function, tuple(map(_written_out, parts)), options)
    return node


def _read(node: Node) -> Written:
    """Read an expression that is a model by itself."""
    match node := _unwrapped(node):
        case Call("~", (left, right)):
            return Written(_equations(left, right))
        case Call("bf" | "brmsformula", parts, named) if parts or "formula" in dict(named):
            return _read_bf(list(parts), dict(named))
        case Call("mvbf" | "mvbrmsformula", (_, *_) as parts, named):
            rescor = arguments(Call("mvbf", (), named), "rescor").get("rescor")
            equations = [one for part in parts for one in _read(part).equations]
            return Written(equations, None if rescor is None else truth(rescor))
        case Call("+", (first, *rest)):
            written = _read(first)
            for part in rest:
                _add(written, resolved(part))
            return written
        case Call("brm"):
            raise ValueError("Give the arguments of brm() apart: the formula, family= and prior=.")
        case Call(function) if function in BINARY:
            raise ValueError(f"{_EXAMPLE}, but this is `{deparse(node)}`.")
    raise ValueError(f"{_EXAMPLE}. {not_written_out(node, 'the formula')}")


def _add(written: Written, node: Node) -> None:
    """Apply one summand of ``bf(...) + lf(...) + bernoulli() + ...`` to those before it."""
    match node:
        case Call(function) if function in _MODELS:
            written.equations += _read(node).equations
        case Call("set_rescor"):
            written.rescor = truth(arguments(node, "rescor").get("rescor", Name("TRUE")))
        case Call("set_mecor" | "acformula"):
            written.equations[-1].aside.append(deparse(node))
        case Call("lf" | "nlf", _, named):
            found = written.equations
            if resp := dict(named).get("resp"):
                found = [x for x in found if Text(stan_name(deparse(x.outcome))) == resolved(resp)]
            if len(found) != 1:
                raise ValueError(f"Which outcome is `{deparse(node)}` for? Name it, with resp = .")
            _add_lf(found[0], node)
        case _:
            for equation in written.equations:
                equation.family = read_family(node)


def _read_bf(parts: list[Node], options: dict[str, Node]) -> Written:
    written = _read(options.pop("formula") if "formula" in options else parts.pop(0))
    family = resolved(options.pop("family", Name("NULL")))
    for equation in written.equations:
        own = dict(options)
        equation.parts["mu"] = replace(equation.parts["mu"], **_switches(equation, own))
        _add_parts(equation, parts, own, {})
        if family != Name("NULL"):
            equation.family = read_family(family)
    return written


def _switches(equation: Equation, options: dict[str, Node]) -> dict[str, Any]:
    """Take the settings out of a call's named arguments. What is left names parameters."""
    settings = {
        key: options.pop(key) for key in (*_SWITCHES, *_HARMLESS, *_ASIDE) if key in options
    }
    settings = {key: value for key, value in settings.items() if resolved(value) != Name("NULL")}
    equation.aside += [f"{key} = {deparse(settings[key])}" for key in _ASIDE if key in settings]
    return {ours: truth(settings[key]) for key, ours in _SWITCHES.items() if key in settings}


def _add_lf(equation: Equation, call: Call) -> None:
    """Add the formulas of ``lf(...)`` or ``nlf(...)``, which have settings of their own."""
    options = dict(call.named)
    switches = _switches(equation, options) | {"nonlinear": call.function == "nlf"}
    _add_parts(equation, call.args, options, switches)


def _add_parts(
    equation: Equation, parts: Sequence[Node], named: dict[str, Node], switches: dict[str, Any]
) -> None:
    """Add formulas such as ``sigma ~ x`` and ``a + b ~ 1``, and values such as ``sigma = 1``."""
    for key, node in [*(("", part) for part in parts), *named.items()]:
        match resolved(node):
            case Call("lf" | "nlf") as call if not key:
                _add_lf(equation, call)
            case Call("~", (*left, right)) if left or key:
                for name in names_in(left[0]) if left else [key]:
                    if name == "mu":
                        raise ValueError("Put the terms of `mu ~ ...` in the main formula.")
                    equation.parts.pop(name, None)
                    equation.parts[name] = Part(right, **switches)
            case Number() if key.startswith("mu"):
                raise ValueError(f"{key} is a mean, and needs a formula in place of a number.")
            case Text(name) if key and "~" not in name:  # The name of another parameter.
                equation.fixed[key] = name
            case value if key and (isinstance(value, Number) or is_call(value, *CALCULATIONS)):
                equation.fixed[key] = arithmetic(value, in_stan=False)
            case other:
                raise not_written_out(other, "the formula")


def _equations(left: Node, right: Node) -> list[Equation]:
    """One equation, or one for each outcome in ``mvbind(y1, y2) ~ ...``."""
    additions: list[Node] = []
    if is_call(left, "|"):
        left, extra = left.args
        additions = [*extra.args] if is_call(extra, "+") else [extra]
    outcomes = left.args if is_call(left, "mvbind") else (left,)
    return [Equation(outcome, additions, {"mu": Part(right)}) for outcome in outcomes]
