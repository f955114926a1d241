"""The statements in a brms `prior` argument, and the distributions that they name."""

import difflib
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from scipy import stats

from ...priors.scales import by_name
from ...support.catalogue import ANY_SIGN, CATALOGUE
from ...support.distributions import parameters, truncated
from .calls import (
    CALCULATIONS,
    Lookup,
    arguments,
    arithmetic,
    last_value,
    not_written_out,
    one_expression,
    truth,
    word,
)
from .rsyntax import (
    Call,
    Name,
    Node,
    NotSimulated,
    Number,
    Text,
    deparse,
    is_call,
    number_text,
    parse,
    resolved,
    walk,
)

_MAKERS = ("prior", "prior_", "prior_string", "set_prior")
_FIELDS = ("prior", "class", "coef", "group", "resp", "dpar", "nlpar", "lb", "ub", "tag", "check")
_CLASSES = {"L": "cor", "Lrescor": "rescor"}
LKJ_NAMES = ("lkj", "lkj_corr", "lkj_corr_cholesky")
_BY_STAN_NAME = {row.stan_name: name for name, row in CATALOGUE.items() if not row.half_of}
_HALVES = {row.half_of: name for name, row in CATALOGUE.items() if row.half_of}
_WORDS = {"loc": "location", "top": "upper end", "a": "shape", "b": "shape", "c": "shape"}


class Address(NamedTuple):
    """Where brms keeps a prior. `parameter` joins its dpar, resp and nlpar, or is "mu"."""

    kind: str
    parameter: str = "mu"
    group: str = ""
    coef: str = ""

    def widening(self) -> list["Address"]:
        """Give this address, and the more general ones that it falls back on."""
        return [self, self._replace(coef=""), self._replace(group="", coef="")]


class Statement(NamedTuple):
    """One prior. Its distribution and bounds are Stan code; None where they are left empty."""

    text: str
    address: Address
    law: Node | None
    low: Node | None
    high: Node | None

    @property
    def has_bounds(self) -> bool:
        """Whether it gives lb or ub."""
        return self.low is not None or self.high is not None


def read_priors(text: str) -> list[Statement]:
    """Read calls such as ``prior(...)``, joined by ``c()`` or ``+``, after any assignments."""
    lines = parse(text, "The prior")
    node = last_value(lines, "the prior", _MAKERS) or Name("NULL")
    known = _stan_variables(lines)
    return [one for call in _calls(node) for one in _statements(call, known)]


def _stan_variables(lines: list[Node]) -> dict[str, Node]:
    """The numbers that a distribution may name: those assigned, and those given to stanvar()."""
    known = {word(line.args[0]): line.args[1] for line in lines if is_call(line, "<-")}
    for node in (node for line in lines for node in walk(line)):
        if is_call(node, "stanvar"):
            given = arguments(node, "x", "name", "scode", "block", "position", "pll_args")
            if set(given) - {"x", "name"} or "x" not in given:
                raise ValueError(f"Cannot tell what the Stan code in {deparse(node)} does.")
            known[word(given.get("name", given["x"]))] = given["x"]
    return known


def _calls(node: Node) -> Iterator[Call]:
    match node := resolved(node):
        case Call(function) if function in _MAKERS:
            yield node
        case Call("c" | "rbind" | "+", parts, ()):
            for part in parts:
                yield from _calls(part)
        case Call("empty_prior", ()) | Name("NULL"):
            pass
        case _:
            raise not_written_out(node, "the prior")


def _statements(call: Call, known: dict[str, Node]) -> Iterator[Statement]:
    """prior() takes its arguments as they are written. set_prior() evaluates, and recycles."""
    text, given = deparse(call), arguments(call, *_FIELDS)
    try:
        if "prior" not in given or not truth(given.pop("check", Name("TRUE"))):
            raise ValueError("It must name a distribution, and cannot have check = FALSE.")
        columns = {
            field: [word(node)] if call.function == "prior" else _strings(node)
            for field, node in given.items()
        }
        length = max(map(len, columns.values()))
        if any(not values or length % len(values) for values in columns.values()):
            raise ValueError("Its arguments have different lengths.")
        for k in range(length):
            row = {field: values[k % len(values)] for field, values in columns.items()}
            low, high = (row.get(field, "NA") for field in ("lb", "ub"))
            if low in ("", "NA") and not high and (row.get("group") or row.get("coef")):
                high = "NA"  # Below the class, a pair of empty bounds says nothing.
            yield Statement(
                text,
                _address(row),
                _code(row["prior"], known),
                _code("" if low == "NA" else low, known),
                _code("" if high == "NA" else high or "Inf", known),
            )
    except (ValueError, ArithmeticError) as error:
        raise ValueError(f"Cannot use {text}. {error}") from None


def _address(row: dict[str, str]) -> Address:
    kind = row.get("class", "b")
    words = [row.get(field, "") for field in ("dpar", "resp", "nlpar")]
    parameter = "_".join(one for one in words if one not in ("", "mu")) or "mu"
    return Address(_CLASSES.get(kind, kind), parameter, row.get("group", ""), row.get("coef", ""))


def _code(text: str, known: dict[str, Node]) -> Node | None:
    return one_expression(text, "The prior", known) if text.strip() else None


def _strings(node: Node) -> list[str]:
    """Evaluate an R expression to a vector of strings."""
    match node := resolved(node):
        case Text(value):
            return [value]
        case Name("NA" | "NA_character_"):
            return ["NA"]
        case Call("~", (inner,)):
            return [word(inner)]
        case Call("c", parts, ()):
            return [text for part in parts for text in _strings(part)]
        case Call(":", (Number(first), Number(last))) if 0 <= last - first < 1000:
            return [str(k) for k in range(int(first), int(last) + 1)]
        case Call(function) if function not in CALCULATIONS:
            raise not_written_out(node, "the prior")
    return [number_text(arithmetic(node, in_stan=False))]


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
    for argument, title, value in zip(wanted, words, values, strict=True):
        if not math.isfinite(value) or (argument not in ANY_SIGN and value <= 0):
            raise ValueError(f"Its {title} cannot be {value:g}.")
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
