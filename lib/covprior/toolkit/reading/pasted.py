"""The model that ``brm`` would fit, with the prior that brms gives each unknown."""

import math
from collections.abc import Callable, Sequence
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
from ..models.terms import Term
from .brms_text import Address, Statement, bounded, read_law, read_priors
from .building import whole_design
from .calls import arithmetic, one_expression, word
from .covariances import Keywords, read_covariances, require_other_part
from .formulas import Equation, Written, read_formula
from .frames import Data
from .rsyntax import Name, NotSimulated, names_in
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


class Outcomes(NamedTuple):
    """What brms takes its default priors from. It is read only if one of those is needed."""

    equation: Equation
    variables: Variables
    link: str = ""  # The family's, unless it is given.
    offset: float = 0.0

    def values(self) -> Array:
        """Give the outcomes; none if they are labels, or have gaps."""
        equation, data, node = self.equation, self.variables.data, self.equation.outcome
        if any(map(data.lacks, names_in(node))) or equation.addition("subset"):
            raise ValueError(
                "brms takes its default priors for class = Intercept, sd and sigma, and the upper "
                f"bound of ndt, from the outcomes, but the data have no {word(node)!r}, or it is "
                "a subset(). Add that column, or give those priors, and ub = for ndt."
            )
        has_gaps = equation.addition("mi") and data.frame[[*names_in(node)]].isna().any(axis=None)
        if has_gaps or (isinstance(node, Name) and data.is_factor(node.id)):
            return np.empty(0)
        return self.variables.numbers(node).values

    def least(self, name: str) -> float | None:
        """Give the value of min_Y, the one name that brms defines for a user's prior."""
        return float(self.values().min()) if name.startswith("min_Y") else None

    def summary(self, name: str) -> float | None:
        """Give also the `centre` and `spread`: the median and MAD on the link's scale, rounded."""
        if name not in ("centre", "spread"):
            return self.least(name)
        family = self.equation.family
        link = self.link or ("log" if family.log_scale else family.link)
        y = self.values() if link in _LINKS else np.empty(0)
        if not len(y):
            return 0.0 if name == "centre" else _LEAST_SPREAD
        with np.errstate(invalid="ignore"):
            y = _LINKS[link](y)
            middle = float(np.median(y))
        if name == "centre":
            return _round_as_r(middle) - self.offset
        return max(_LEAST_SPREAD, _round_as_r(_MAD_TO_SD * float(np.median(abs(y - middle)))))


class Slot(NamedTuple):
    """An unknown as brms sees it: its address, its default prior and its default bounds."""

    unknown: Unknown
    address: Address
    default: str
    outcomes: Outcomes
    low: float = -math.inf
    high: float = math.inf
    below_outcomes: bool = False
    dim: int = 0  # Of a correlation matrix.
    borrowed: Address | None = None


def assign(slots: Sequence[Slot], statements: Sequence[Statement]) -> tuple[Unknown, ...]:
    """Return the unknowns with their priors."""
    given = _by_address(slots, statements)
    made: dict[object, Any] = {}  # SciPy is slow to make a distribution, and many are the same.
    bounds: dict[int | None, tuple[float, float]] = {}
    unknowns = []
    for slot in slots:
        *specific, general = slot.address.widening()
        found = [given[one] for one in (*specific, slot.borrowed, general) if one and one in given]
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
        if address.coef and statement.has_bounds:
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
    """Give the prior of the statements that apply, which come with the most specific first."""
    code, lookup = next((one.law for one in found if one.law), None), slot.outcomes.least
    if code is None and slot.default and all(x.address.group or x.address.coef for x in found):
        code, lookup = one_expression(slot.default, "A default"), slot.outcomes.summary
    if code is None:
        if any(one.has_bounds for one in found) or slot.low > -math.inf or slot.dim:
            raise NotSimulated("Nothing can be drawn from a flat prior with bounds.")
        address = slot.address
        dpar = "" if address.parameter == "mu" else f", dpar = {address.parameter}"
        return Flat(
            "The prior of {} is flat, which is brms's default, and nothing can be simulated from a "
            f"flat prior. Add one such as prior(normal(0, ...), class = {address.kind}{dpar})."
        )
    law = read_law(code, lookup, is_correlation=slot.dim > 0)
    if slot.dim:
        return LKJ(dim=slot.dim, eta=law)
    if not is_frozen(law):
        if not slot.low < law <= slot.high:
            raise ValueError(f"This parameter cannot be {law:g}.")
        return discrete([law], [1]) if slot.unknown.kind == "sd" else law
    return bounded(law, *_bounds(slot, found))


def _bounds(slot: Slot, found: list[Statement]) -> tuple[float, float]:
    """Bounds go as a pair: a statement with one takes the other from brms, not from the class."""
    lb, ub = next(((one.low, one.high) for one in found if one.has_bounds), (None, None))
    if ub is None and slot.below_outcomes:
        ub = Name("min_Y")
    low = slot.low if lb is None else arithmetic(lb, in_stan=True, lookup=slot.outcomes.least)
    high = slot.high if ub is None else arithmetic(ub, in_stan=True, lookup=slot.outcomes.least)
    if low < slot.low or high > slot.high:
        raise ValueError(f"This parameter lies from {slot.low:g} to {slot.high:g}.")
    return low, high


def _round_as_r(value: float) -> float:
    """Round to one decimal. R takes the nearer candidate in floats, and the even one at a tie."""
    if not math.isfinite(value):  # brms then does without it.
        return 0.0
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
    return _covariance_level(written, variables, statements, reason)


def _whole(written: Written, variables: Variables, statements: list[Statement]) -> Specification:
    design, terms = whole_design(written, variables, centre=True)
    outcomes = Outcomes(written.equations[0], variables)
    parameters = family_unknowns(design)
    slots = [_fixed_slot(one, design, outcomes) for one in fixed_unknowns(design)]
    slots += _term_slots(terms, written, variables, {})
    for one in parameters:
        if one.name not in design.fixed:
            record = design.family.parameter(one.name)
            limits = record.low, record.high, record.below_outcomes
            slots.append(Slot(one, Address(one.name), str(record.default), outcomes, *limits))
    unknowns = (*assign(slots, statements), *(x for x in parameters if x.name in design.fixed))
    thresholds = [one.prior for one in unknowns if one.kind == "threshold"]
    if not all(is_frozen(prior) and uncut(prior) is prior for prior in thresholds):
        raise NotSimulated("Thresholds that are fixed, flat or bounded are not simulated.")
    return Specification(design.family_name, design, terms, unknowns, written.text)


def _covariance_level(
    written: Written, variables: Variables, statements: list[Statement], reason: str
) -> Specification:
    terms, keywords = read_covariances(written, variables)
    if not terms:
        raise ValueError(f"{reason} And it has no group term, so no covariance prior to look at.")
    slots = _term_slots(terms, written, variables, keywords)
    residuals = {slot.address for slot in slots if slot.address.kind == "sigma"}
    kinds = ("sd", "cor", "rescor")
    read = [one for one in statements if one.address.kind in kinds or one.address in residuals]
    unread = [one for one in statements if one not in read]
    for one in unread:
        require_other_part(one, written, keywords)
    return Specification(
        family=" and ".join(dict.fromkeys(one.family.name for one in written.equations)),
        formula=written.text,
        design=None,
        terms=tuple(terms),
        unknowns=assign(slots, read),
        left_out=reason,
        keywords=FrozenMap(keywords),
        unread=tuple(dict.fromkeys(one.text for one in unread)),
    )


def _fixed_slot(one: Unknown, design: ModelDesign, outcomes: Outcomes) -> Slot:
    if one.kind == "threshold":
        return Slot(one, Address("Intercept", coef=str(one.place + 1)), SCALE_PRIOR, outcomes)
    predictor = design.predictors[one.parameter]
    if not one.centred:
        coef = predictor.columns[one.place].name
        return Slot(one, Address("b", one.parameter, coef=coef), "", outcomes)
    address = Address("Intercept", one.parameter)
    if one.parameter != "mu":
        own = design.family.parameter(one.parameter)
        return Slot(one, address, own.default_intercept, outcomes._replace(link=own.link.name))
    offset = float(predictor.offset.values.mean())
    return Slot(one, address, INTERCEPT_PRIOR, outcomes._replace(offset=offset))


def _term_slots(
    terms: Sequence[Term], written: Written, variables: Variables, keywords: Keywords
) -> list[Slot]:
    slots, equations = [], {one.resp: one for one in written.equations}
    for t, term in enumerate(terms):
        for one in term_unknowns(terms, t):
            effect = term.effects[one.place]
            resp = keywords.get(effect.parameter, {}).get("resp", "")
            outcomes = Outcomes(equations[resp], variables)
            if one.kind == "cor":
                address = Address("rescor") if term.residual else Address("cor", group=term.group)
                slots.append(Slot(one, address, "lkj(1)", outcomes, dim=len(term.effects)))
                continue
            address = Address("sd", one.parameter, term.group, effect.column.name)
            if term.residual:
                address = Address("sigma", one.parameter)
            # In a term that they share, brms gives sigma's SD the mean's prior for that group.
            mean = resp or "mu"
            borrowed = Address("sd", mean, term.group) if term.places(mean) else None
            slots.append(Slot(one, address, SCALE_PRIOR, outcomes, low=0, borrowed=borrowed))
    return slots
