"""A `formula` argument, taken apart: its outcomes, and each one's formulas and family."""

from dataclasses import dataclass, field, replace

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
from .rsyntax import Call, Name, Node, Number, Text, deparse, names_in, parse, resolved, stan_name

_EXAMPLE = "A formula looks like 'y ~ x + (1 + x | g)' or 'bf(y ~ x, sigma ~ x)'"
_OPERATORS = ("~", "+", "-", "*", "|", "<-")
_BF = ("bf", "brmsformula")
_SWITCHES = {"center": "centre", "cmc": "cell_means", "nl": "nonlinear"}
_HARMLESS = ("loop", "unused")
_ASIDE = ("autocor", "decomp", "sparse", "resp")  # These leave the group terms as they are.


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

    Such a value is a number, or the name of another parameter.

    `additions` follow the bar on the left, as trials(n) does. `aside` holds the text of any
    options that leave the group terms as they are.
    """

    outcome: Node
    additions: list[Node]
    parts: dict[str, Part]
    fixed: dict[str, float | str] = field(default_factory=dict)
    family: WrittenFamily | None = None
    aside: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        """The outcome, as it is spelled in the parameters of a multivariate model."""
        return stan_name(deparse(self.outcome))

    def addition(self, function: str) -> Call | None:
        """Give the addition of that name, if there is one."""
        calls = [one for one in self.additions if isinstance(one, Call)]
        return next((one for one in calls if one.function.removeprefix("resp_") == function), None)


@dataclass
class Written:
    """All that the formula says. `rescor` is None unless it is set."""

    text: str
    equations: list[Equation] = field(default_factory=list)
    rescor: bool | None = None

    def family(self, k: int = 0) -> WrittenFamily:
        """Give the family of outcome k."""
        return self.equations[k].family or read_family(Name("gaussian"))


def read_formula(text: str, family: str | None) -> Written:
    """Read a formula, or ``bf(...)`` with all that may be added to it, and a `family` argument."""
    node = last_value(parse(text, "The formula"), "the formula", ("~",))
    if node is None:
        raise ValueError(f"{_EXAMPLE}, but this one is empty.")
    if isinstance(node, Call) and node.function in ("formula", "as.formula"):
        node = _formula(node)
    written = Written(deparse(node))
    _add(written, node)
    if family is not None:
        _give_families(written, family)
    return written


def _give_families(written: Written, text: str) -> None:
    node = last_value(parse(text, "The family"), "the family", ())
    if node is None or node == Name("NULL"):
        return
    listed = isinstance(node, Call) and node.function == "list"
    families = node.args if isinstance(node, Call) and listed else (node,) * len(written.equations)
    if len(families) != len(written.equations):
        raise ValueError(f"There are {len(written.equations)} outcomes, and each needs a family.")
    for equation, one in zip(written.equations, families, strict=True):
        equation.family = equation.family or read_family(one)  # As in brms, bf() has the last word.


def _add(written: Written, node: Node) -> None:
    """Apply one summand of ``bf(...) + lf(...) + bernoulli() + ...``."""
    match node := resolved(node):
        case Call("+", parts):
            for part in parts:
                _add(written, part)
        case Call("mvbf" | "mvbrmsformula", parts, named):
            for part in parts:
                own = Written("")
                _add(own, part)
                written.equations += own.equations
            if "rescor" in (options := arguments(Call("mvbf", (), named), "rescor")):
                written.rescor = truth(options["rescor"])
        case Call("~" | "formula" | "as.formula") | Text():
            written.equations += _equations(_formula(node))
        case Call(function, _, _) if function in _BF:
            written.equations += _read_bf(node)
        case Call("brm"):
            raise ValueError("Give the arguments of brm() apart: the formula, family= and prior=.")
        case _ if not written.equations:
            raise _no_formula(node)
        case Call("set_rescor"):
            written.rescor = truth(arguments(node, "rescor").get("rescor", Name("TRUE")))
        case Call("set_mecor" | "acformula"):
            written.equations[-1].aside.append(deparse(node))
        case Call("set_nl"):
            switch = truth(arguments(node, "nl").get("nl", Name("TRUE")))
            _switch(_only(written, node), "mu", nonlinear=switch)
        case Call("lf" | "nlf"):
            _add_lf(_only(written, node), node)
        case _:
            for equation in written.equations:
                equation.family = read_family(node)


def _only(written: Written, node: Call) -> Equation:
    """The outcome that an added formula belongs to."""
    resp = dict(node.named).get("resp")
    found = [one for one in written.equations if resp is None or Text(one.name) == resolved(resp)]
    if len(found) != 1:
        raise ValueError(f"Which outcome is `{deparse(node)}` for? Name it, with resp = .")
    return found[0]


def _read_bf(call: Call) -> list[Equation]:
    options = dict(call.named)
    parts = [options.pop("formula"), *call.args] if "formula" in options else list(call.args)
    if not parts:
        raise ValueError(f"{deparse(call)} needs a formula.")
    inner = Written("")
    _add(inner, parts[0])
    family = options.pop("family", None)
    for equation in inner.equations:
        own = dict(options)
        _switch(equation, "mu", **_switches(equation, own))
        _add_parts(equation, tuple(parts[1:]), own)
        if family is not None and resolved(family) != Name("NULL"):
            equation.family = read_family(family)
    return inner.equations


def _switches(equation: Equation, options: dict[str, Node]) -> dict[str, bool]:
    """Take the settings out of a call's named arguments. What is left names parameters."""
    settings = {
        key: options.pop(key) for key in (*_SWITCHES, *_HARMLESS, *_ASIDE) if key in options
    }
    settings = {key: value for key, value in settings.items() if resolved(value) != Name("NULL")}
    equation.aside += [f"{key} = {deparse(settings[key])}" for key in _ASIDE if key in settings]
    return {ours: truth(settings[key]) for key, ours in _SWITCHES.items() if key in settings}


def _switch(equation: Equation, name: str, **switches: bool) -> None:
    equation.parts[name] = replace(equation.parts[name], **switches)  # type: ignore[arg-type]


def _add_lf(equation: Equation, call: Call) -> None:
    """Add the formulas of ``lf(...)`` or ``nlf(...)``, which have settings of their own."""
    options = dict(call.named)
    switches = _switches(equation, options) | {"nonlinear": call.function == "nlf"}
    for name in _add_parts(equation, call.args, options):
        _switch(equation, name, **switches)


def _add_parts(equation: Equation, parts: tuple[Node, ...], named: dict[str, Node]) -> list[str]:
    """Add formulas such as ``sigma ~ x`` and ``a + b ~ 1``, and values such as ``sigma = 1``."""
    added = []
    for key, node in [*(("", part) for part in parts), *named.items()]:
        match resolved(node):
            case Call("lf" | "nlf") as call if key in ("", "flist"):
                _add_lf(equation, call)
            case Call("list", inner, inner_named) if key in ("", "flist"):
                added += _add_parts(equation, inner, dict(inner_named))
            case Call("~", (*left, right)) if left or key:
                for name in names_in(left[0]) if left else [key]:
                    if name == "mu":
                        raise ValueError("Put the terms of `mu ~ ...` in the main formula.")
                    equation.parts.pop(name, None)
                    equation.parts[name] = Part(right)
                    added.append(name)
            case Number() if key.startswith("mu"):
                raise ValueError(f"{key} is a mean, and needs a formula in place of a number.")
            case Text(name) if key and "~" not in name:
                equation.fixed[key] = name
            case Text(text):
                inside = one_expression(text, "The formula")
                if not (isinstance(inside, Call) and inside.function == "~"):
                    raise ValueError(f"`{text}` must be a formula such as sigma ~ x.")
                added += _add_parts(equation, (), {key: inside})
            case value if key and _is_calculation(value):
                equation.fixed[key] = arithmetic(value, in_stan=False)
            case Number() | Call("~"):
                raise ValueError(f"`{deparse(node)}` must be a formula such as sigma ~ x.")
            case other:
                raise not_written_out(other, "the formula")
    return added


def _is_calculation(node: Node) -> bool:
    return isinstance(node, Number) or (isinstance(node, Call) and node.function in CALCULATIONS)


def _formula(node: Node) -> Call:
    match node := resolved(node):
        case Call("~", (_, _)):
            return node
        case Call("formula" | "as.formula", (inner,)):
            return _formula(inner)
        case Text(text):
            return _formula(one_expression(text, "The formula"))
    raise _no_formula(node)


def _no_formula(node: Node) -> ValueError:
    if isinstance(node, Number) or (isinstance(node, Call) and node.function in _OPERATORS):
        return ValueError(f"{_EXAMPLE}, but this is `{deparse(node)}`.")
    return ValueError(f"{_EXAMPLE}. {not_written_out(node, 'the formula')}")


def _equations(formula: Call) -> list[Equation]:
    """One equation, or one for each outcome in ``mvbind(y1, y2) ~ ...``."""
    left, right = formula.args
    additions: list[Node] = []
    if isinstance(left, Call) and left.function == "|":
        left, extra = left.args
        additions = [*extra.args] if isinstance(extra, Call) and extra.function == "+" else [extra]
    outcomes = left.args if isinstance(left, Call) and left.function == "mvbind" else (left,)
    return [Equation(outcome, additions, {"mu": Part(right)}) for outcome in outcomes]
