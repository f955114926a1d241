"""The model that ``brm`` would fit, with the prior that brms gives each unknown."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...priors.lkj import LKJ
from ...priors.scales import discrete
from ...support.arguments import Array
from ...support.distributions import is_frozen, uncut
from ...support.labels import FrozenMap
from ..models.design import ModelDesign
from ..models.specification import (
    Flat,
    Specification,
    Unknown,
    family_unknowns,
    fixed_unknowns,
    term_unknowns,
)
from ..models.terms import Grouping
from .brms_text import Address, Statement, bounded, read_law, read_priors
from .building import whole_design
from .calls import Lookup, arithmetic, one_expression
from .covariances import outcome_values, read_covariances, require_other_part
from .formulas import Written, read_formula
from .frames import Data
from .rsyntax import Node, NotSimulated, deparse
from .variables import Variables

SCALE_PRIOR = "student_t(3, 0, spread)"
INTERCEPT_PRIOR = "student_t(3, centre, spread)"
_LEAST_SPREAD = 2.5
_MAD_TO_SD = 1.4826
# Other links leave the outcomes out of it. Where a link cannot take 0, brms uses 0.1.
_LINKS: dict[str, Callable[[Array], Array]] = {
    "identity": lambda y: y,
    "sqrt": np.sqrt,
    "log": lambda y: np.log(np.where(y == 0, 0.1, y)),
    "inverse": lambda y: 1 / np.where(y == 0, 0.1, y),
    "1/mu^2": lambda y: np.where(y == 0, 0.1, y) ** -2.0,
}


class Slot(NamedTuple):
    """An unknown as brms sees it: its address, its default prior and its default bounds."""

    unknown: Unknown
    address: Address
    default: str
    lookup: Lookup
    low: float = -math.inf
    high: float | str = math.inf
    dim: int = 0  # Of a correlation matrix.
    borrowed: Address | None = None

    def statements(self, given: dict[Address, Statement]) -> list[Statement]:
        """Give the statements that apply, the most specific first."""
        *specific, general = self.address.widening()
        return [given[one] for one in (*specific, self.borrowed, general) if one and one in given]


def assign(slots: Sequence[Slot], statements: Sequence[Statement]) -> tuple[Unknown, ...]:
    """Return the unknowns with their priors."""
    given = _by_address(slots, statements)
    made: dict[object, Any] = {}  # SciPy is slow to make a distribution, and many are the same.
    bounds: dict[int | None, tuple[float, float]] = {}
    unknowns = []
    for slot in slots:
        found = slot.statements(given)
        key = (*map(id, found), slot.address.kind, slot.address.parameter, slot.default, slot.dim)
        try:
            if key not in made:
                made[key] = _prior(slot, found)
            if slot.address.kind == "sd":
                own = _bounds(slot, found)
                if bounds.setdefault(slot.unknown.term, own) != own:
                    raise ValueError("brms needs the same bounds on all SDs of one term.")
        except (ValueError, ArithmeticError) as error:
            kind = NotSimulated if isinstance(error, NotSimulated) else ValueError
            raise kind(f"Cannot use {found[0].text}. {error}" if found else str(error)) from None
        unknowns.append(slot.unknown._replace(prior=made[key], default=not found))
    return tuple(unknowns)


def _by_address(slots: Sequence[Slot], statements: Sequence[Statement]) -> dict[Address, Statement]:
    known = sorted({wider for slot in slots for wider in slot.address.widening()})
    given: dict[Address, Statement] = {}
    for statement in statements:
        address = statement.address
        if address not in known:
            raise ValueError(
                f"{statement.text} matches no parameter of this model. A prior can go to:\n"
                + "\n".join(f"  {_spelled(one)}" for one in known)
            )
        if address in given:
            raise ValueError(f"Two priors go to {_spelled(address)}. Keep one.")
        if address.coef and _has_bounds(statement):
            raise ValueError(f"In {statement.text}: brms allows no lb or ub beside coef.")
        given[address] = statement
    return given


def _spelled(address: Address) -> str:
    fields = {"class": address.kind, "group": address.group, "coef": address.coef}
    text = ", ".join(f'{field} = "{value}"' for field, value in fields.items() if value)
    if address.parameter == "mu":
        return text
    return f'{text}, and "{address.parameter}" as its dpar, resp or nlpar'


def _prior(slot: Slot, found: list[Statement]) -> Any:
    code = next((one.law for one in found if one.law is not None), None)
    if code is None and slot.default and not any(_is_general(one.address) for one in found):
        code = one_expression(slot.default, "A default")
    if code is None:
        if any(map(_has_bounds, found)) or slot.low > -math.inf or slot.dim:
            raise NotSimulated("Nothing can be drawn from a flat prior with bounds.")
        return Flat(_flat_advice(slot.address))
    law = read_law(code, slot.lookup, is_correlation=slot.dim > 0)
    if slot.dim:
        return LKJ(dim=slot.dim, eta=law)
    if not is_frozen(law):
        if law <= slot.low or (isinstance(slot.high, float) and law > slot.high):
            raise ValueError(f"This parameter cannot be {law:g}.")
        return discrete([law], [1]) if slot.unknown.kind == "sd" else law
    return bounded(law, *_bounds(slot, found))


def _bounds(slot: Slot, found: list[Statement]) -> tuple[float, float]:
    """Bounds go as a pair: a statement with one takes the other from brms, not from the class."""
    limits = next(filter(_has_bounds, found), None)
    low = _bound(limits.low if limits else None, slot.low, slot.lookup)
    high = _bound(limits.high if limits else None, slot.high, slot.lookup)
    if low < slot.low or (isinstance(slot.high, float) and high > slot.high):
        raise ValueError(f"This parameter lies from {slot.low:g} to {slot.high}.")
    return low, high


def _bound(code: Node | None, default: float | str, lookup: Lookup) -> float:
    if code is None:
        if not isinstance(default, str):
            return float(default)
        code = one_expression(default, "A default")
    return arithmetic(code, in_stan=True, lookup=lookup)


def _has_bounds(statement: Statement) -> bool:
    return statement.low is not None or statement.high is not None


def _is_general(address: Address) -> bool:
    return not address.group and not address.coef


def _flat_advice(address: Address) -> str:
    dpar = "" if address.parameter == "mu" else f", dpar = {address.parameter}"
    return (
        "The prior of {} is flat, which is brms's default, and nothing can be simulated from a "
        f"flat prior. Add one such as prior(normal(0, ...), class = {address.kind}{dpar})."
    )


def from_outcomes(
    name: str, outcomes: Callable[[], Array], link: str, offset: float = 0.0
) -> float | None:
    """Return `min_Y`, or the `centre` or `spread` of the outcomes on a link's scale.

    Those are their median and MAD, rounded as brms rounds them. `outcomes` is called only
    if they are needed.
    """
    if name.startswith("min_Y"):
        return float(outcomes().min())
    if name not in ("centre", "spread"):
        return None
    y = outcomes() if link in _LINKS else np.empty(0)
    if not len(y):
        return 0.0 if name == "centre" else _LEAST_SPREAD
    with np.errstate(invalid="ignore"):
        y = _LINKS[link](y)
        middle = float(np.median(y))
    if name == "centre":
        return (_round_as_r(middle) if math.isfinite(middle) else 0.0) - offset
    spread = _MAD_TO_SD * float(np.median(abs(y - middle)))
    return max(_LEAST_SPREAD, _round_as_r(spread)) if math.isfinite(spread) else _LEAST_SPREAD


def _round_as_r(value: float) -> float:
    """Round to one decimal. R takes the nearer candidate in floats, and the even one at a tie."""
    down, up = math.floor(10 * value), math.ceil(10 * value)
    below, above = value - down / 10, up / 10 - value
    if below < above or (below == above and down % 2 == 0):
        return down / 10
    return up / 10


def pasted_model(formula: str, data: Any, family: str | None, prior: str) -> Specification:
    """Read the arguments of `Model.from_brms`."""
    written, statements = read_formula(formula, family), read_priors(prior)
    variables = Variables(Data(data), polynomial=True)
    try:
        return _whole(written, variables, statements)
    except NotSimulated as error:
        reason = str(error)
    try:
        return _covariance_level(written, variables, statements, reason)
    except NotSimulated as error:
        raise ValueError(str(error)) from None


def _whole(written: Written, variables: Variables, statements: list[Statement]) -> Specification:
    design, groupings = whole_design(written, variables, centre=True)
    outcomes = partial(_required, lambda: design.response.y, design.response.text)
    lookup = partial(from_outcomes, outcomes=outcomes, link=written.family().scale_link)
    slots = [_fixed_slot(one, design, lookup) for one in fixed_unknowns(design)]
    slots += _term_slots(groupings, lambda parameter: lookup, lambda parameter: "mu")
    fixed = [one for one in family_unknowns(design) if one.name in design.fixed]
    for one in family_unknowns(design):
        if one.name not in design.fixed:
            record = design.family.parameter(one.name)
            high = "min_Y" if record.below_outcomes else record.high
            default = str(record.default)
            slots.append(Slot(one, Address(one.name), default, lookup, record.low, high))
    model = Specification(
        family=design.family_name,
        formula=written.text,
        design=design,
        groupings=groupings,
        unknowns=(*assign(slots, statements), *fixed),
    )
    thresholds = [one.prior for one in model.of_kind("threshold")]
    if not all(is_frozen(prior) and uncut(prior) is prior for prior in thresholds):
        raise NotSimulated("Thresholds that are fixed, flat or bounded are not simulated.")
    return model


def _covariance_level(
    written: Written, variables: Variables, statements: list[Statement], reason: str
) -> Specification:
    found = read_covariances(written, variables)
    if not found.groupings:
        raise ValueError(f"{reason} And it has no group term, so no covariance prior to look at.")

    def lookup(parameter: str) -> Lookup:
        k = found.outcome_of[parameter]
        equation, family = written.equations[k], written.family(k)
        values = partial(outcome_values, equation, variables)
        outcomes = partial(_required, values, deparse(equation.outcome))
        return partial(from_outcomes, outcomes=outcomes, link=family.scale_link)

    def mean_of(parameter: str) -> str:
        equation = written.equations[found.outcome_of[parameter]]
        return equation.name if len(written.equations) > 1 else "mu"

    slots = _term_slots(found.groupings, lookup, mean_of)
    residuals = {slot.address for slot in slots if slot.address.kind == "sigma"}
    kinds = ("sd", "cor", "rescor")
    read = [one for one in statements if one.address.kind in kinds or one.address in residuals]
    unread = [one for one in statements if one not in read]
    for one in unread:
        require_other_part(one, written, found)
    families = [written.family(k).name for k in range(len(written.equations))]
    return Specification(
        family=" and ".join(dict.fromkeys(families)),
        formula=written.text,
        design=None,
        groupings=found.groupings,
        unknowns=assign(slots, read),
        left_out=reason,
        keywords=FrozenMap(found.keywords),
        unread=tuple(dict.fromkeys(one.text for one in unread)),
    )


def _fixed_slot(one: Unknown, design: ModelDesign, lookup: Any) -> Slot:
    if one.kind == "threshold":
        return Slot(one, Address("Intercept", coef=str(one.place + 1)), SCALE_PRIOR, lookup)
    predictor = design.predictors[one.parameter]
    if not one.centred:
        coef = predictor.columns[one.place].name
        return Slot(one, Address("b", one.parameter, coef=coef), "", lookup)
    address = Address("Intercept", one.parameter)
    if one.parameter != "mu":
        record = design.family.parameter(one.parameter)
        return Slot(one, address, record.default_intercept, partial(lookup, link=record.link.name))
    offset = float(predictor.offset.values.mean())
    return Slot(one, address, INTERCEPT_PRIOR, partial(lookup, offset=offset))


def _term_slots(
    groupings: Sequence[Grouping], lookup: Callable[[str], Lookup], mean_of: Callable[[str], str]
) -> list[Slot]:
    slots = []
    for t, term in enumerate(groupings):
        for one in term_unknowns(groupings, t):
            effect = term.effects[one.place]
            if one.kind == "cor":
                address = Address("rescor") if term.residual else Address("cor", group=term.group)
                dim = len(term.effects)
                slots.append(Slot(one, address, "lkj(1)", lookup(effect.parameter), dim=dim))
                continue
            address = Address("sd", one.parameter, term.group, effect.column.name)
            if term.residual:
                address = Address("sigma", one.parameter)
            # In a term that they share, brms gives sigma's SD the mean's prior for that group.
            mean = mean_of(one.parameter)
            borrowed = Address("sd", mean, term.group) if term.places(mean) else None
            own = lookup(one.parameter)
            slots.append(Slot(one, address, SCALE_PRIOR, own, low=0, borrowed=borrowed))
    return slots


def _required(values: Callable[[], Array | None], name: str) -> Array:
    y = values()
    if y is None:
        raise ValueError(
            "brms takes its default priors for class = Intercept, sd and sigma, and the upper "
            f"bound of ndt, from the outcomes, but the data have no {name!r}. Add that column, "
            "or give those priors, and ub = for ndt."
        )
    return y
