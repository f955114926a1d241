"""Group terms such as ``(1 + x | p | g)``, and the covariance matrices that they make."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..models.design import Column, prefix
from ..models.terms import Effect, Term
from .calls import arguments, truth, word
from .formulas import Part
from .matrices import Side, columns_of, expand, require_distinct
from .rsyntax import (
    Call,
    Name,
    Node,
    NotSimulated,
    Text,
    brms_name,
    deparse,
    is_call,
    names_in,
    resolved,
    walk,
)
from .variables import Variables

_BARS = ("|", "||")
_ESTIMATED = ("mo", "me", "mi", "mmc")  # The predictor is no plain column of the data.


@dataclass(frozen=True)
class Bar:
    """One term on one grouping. `beyond` is its text, if it cannot be simulated.

    `members` has the columns that name a row's group: once, or with ``mm()`` for each of them.
    """

    side: Side
    group: str
    members: tuple[tuple[str, ...], ...]
    correlated: bool
    id: str = ""
    by: Node | None = None
    beyond: str = ""


def split(right: Node) -> tuple[Side, list[Bar]]:
    """Return the fixed part of a formula's right side, and its group terms."""
    side, bars = expand(right), []
    for term in side.terms:
        if _calls(term, *_BARS) and (len(term) > 1 or term[0] is right):
            raise ValueError(f"In `{deparse(right)}`, a bar term needs its own brackets and +.")
        if is_call(term[0], *_BARS):
            bars += _read(term[0])
    return replace(side, terms=[term for term in side.terms if not is_call(term[0], *_BARS)]), bars


def groupings(
    parts: dict[str, Part], variables: Variables, thresholds: dict[str, int]
) -> tuple[Term, ...]:
    """Return one grouping for each covariance matrix. Terms with the same id share one.

    `parts` has each formula under the name of its parameter, and `thresholds` their number
    where a formula may have effects on single thresholds.
    """
    found: dict[object, tuple[Bar, list[Effect]]] = {}
    for parameter, part in parts.items():
        for bar in split(part.right)[1]:
            first, effects = found.setdefault(bar.id or object(), (bar, []))
            if first.group != bar.group:
                raise ValueError(
                    f"The terms that share the id {bar.id} need one group, but have "
                    f"{first.group} and {bar.group}."
                )
            columns = _columns(bar, part, variables, thresholds.get(parameter, 0))
            effects += [Effect(prefix(parameter) + one.name, parameter, one) for one in columns]
    result = [one for bar, effects in found.values() for one in _matrices(bar, effects, variables)]
    require_distinct(
        (f"{name} | {one.group}" for one in result for name in one.names),
        "An effect may stand in only one term of its group",
    )
    return tuple(result)


def _read(call: Call) -> list[Bar]:
    (effects, groups), id_ = call.args, ""
    if is_call(effects, *_BARS):
        id_ = f" {deparse(effects.args[1])} "  # brms keeps the spaces, so |p| is not id = "p".
        effects = effects.args[0]
    side, text = expand(effects), f"({deparse(call)})"
    is_empty = not side.intercept and not side.terms
    if is_empty or side.offsets or any(_calls(term, *_BARS) for term in side.terms):
        raise ValueError(f"{text} needs one or more effects, with no offset or further bar.")
    bar = Bar(side, "", (), correlated=call.function == "|", id=id_)
    if any(_calls(term, *_ESTIMATED, "cs") for term in side.terms):
        bar = replace(bar, beyond=text)
    bars = [_on_group(bar, term, text) for term in expand(groups).terms or [(groups,)]]
    return [one if one.correlated else replace(one, id="") for one in bars]


def _on_group(bar: Bar, term: tuple[Node, ...], text: str) -> Bar:
    """Read what follows the bar: ``g``, ``a:b``, ``gr(g, ...)`` or ``mm(g1, g2, ...)``."""
    start, members = "", [term]
    if is_call(call := term[0], "gr", "mm") and len(term) == 1:
        bar = _with_options(bar, call, text)
        start = "mm" if call.function == "mm" else ""
        members = [found for node in call.args for found in expand(node).terms]
        if len(members) != len(call.args) or (len(members) > 1) != (call.function == "mm"):
            raise ValueError(f"In {text}: gr() takes one group, and mm() two or more.")
    if not members or not all(isinstance(node, Name) for one in members for node in one):
        raise ValueError(f"In {text}, the group must be a column's plain name.")
    keys = tuple(tuple(name for node in one for name in names_in(node)) for one in members)
    return replace(bar, group=start + "".join(map(":".join, keys)), members=keys)


def _with_options(bar: Bar, call: Call, text: str) -> Bar:
    """Apply the named arguments of gr() or mm(). Only cor and id can be simulated."""
    named = Call(call.function, (), call.named)
    options = arguments(named, "by", "cor", "id", "cov", "dist", "pw", "weights", "scale")
    if options.get("dist") == Text("gaussian"):
        del options["dist"]
    correlated = truth(options.pop("cor", Name("TRUE"))) and bar.correlated
    id_ = word(resolved(options.pop("id", Text(""))))
    beyond = text if options or call.function == "mm" else bar.beyond
    return replace(
        bar, correlated=correlated, id=bar.id or id_, by=options.get("by"), beyond=beyond
    )


def _calls(term: Iterable[Node], *functions: str) -> bool:
    return any(is_call(node, *functions) for node in term)


def _columns(bar: Bar, part: Part, variables: Variables, thresholds: int) -> list[Column]:
    """The plain effects first, and then the special ones, as brms orders them."""
    terms = bar.side.terms
    if any(_calls(term, "cs") for term in terms):
        return _by_threshold(terms, variables, thresholds)
    plain = [term for term in terms if not _calls(term, *_ESTIMATED)]
    columns = columns_of(plain, variables, intercept=bar.side.intercept, cell_means=part.cell_means)
    unknown = np.full(variables.data.rows, np.nan)
    special = sorted((one for one in terms if one not in plain), key=lambda t: not _calls(t, "mmc"))
    others = [node for term in special for node in term if not is_call(node, *_ESTIMATED)]
    if any(variables.predictor(node).levels for node in others):
        raise NotSimulated(f"A factor cannot be read beside an estimated predictor: {bar.beyond}")
    names = [brms_name(":".join(map(deparse, term))) for term in special]
    return [*columns, *(Column(name, unknown) for name in names)]


def _by_threshold(terms: list[tuple[Node, ...]], variables: Variables, count: int) -> list[Column]:
    """``(cs(x) | g)`` has an effect for each column and each threshold."""
    match terms:
        case [(Call("cs", (inner,), ()),)] if count and not _calls(walk(inner), *_BARS):
            side = expand(inner)
            columns = columns_of(side.terms, variables, intercept=side.intercept, cell_means=True)
            return [
                one._replace(name=f"{one.name}[{k + 1}]") for one in columns for k in range(count)
            ]
    raise ValueError("cs() needs an ordinal outcome in the data, and a group term of its own.")


def _matrices(bar: Bar, effects: list[Effect], variables: Variables) -> list[Term]:
    """With ``by = f``, each level of f has a covariance matrix of its own."""
    data = variables.data
    found = [data.groups(list(keys)) for keys in bar.members]
    labels = tuple(dict.fromkeys(label for own, _ in found for label in own))
    index = found[0][1]
    keys = tuple(key for keys in bar.members for key in keys)
    whole = Term(bar.group, tuple(effects), labels, index, bar.correlated, keys)
    if bar.by is None:
        return [whole]
    if not isinstance(bar.by, Name):
        raise ValueError(f"by = must name one column, not {', '.join(names_in(bar.by))}.")
    endings = ["".join(f":{bar.by.id}{level}".split()) for level in data.levels(bar.by.id)]
    return [
        replace(whole, effects=tuple(one._replace(name=one.name + ending) for one in effects))
        for ending in endings
    ]
