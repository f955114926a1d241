"""The model that ``brm`` would fit: whole if we can simulate it, or else its covariances."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ...support.arguments import Array
from ...support.distributions import is_frozen, uncut
from ...support.labels import FrozenMap
from ..models.design import ModelDesign
from ..models.specification import Specification
from ..models.terms import Grouping
from ..models.unknowns import Unknown, family_unknowns, fixed_unknowns, term_unknowns
from .brms_priors import INTERCEPT_PRIOR, SCALE_PRIOR, Slot, assign, from_outcomes
from .brms_text import Address, Statement, read_priors
from .building import whole_design
from .calls import Lookup
from .covariances import outcome_values, read_covariances, require_other_part
from .formulas import Written, read_formula
from .frames import Data
from .rsyntax import NotSimulated, deparse
from .variables import Variables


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
    records = {record.name: record for record in design.family.parameters}
    for one in family_unknowns(design):
        if one.name not in design.fixed:
            record = records[one.name]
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
    for record in design.family.parameters:
        if record.name == one.parameter:
            return Slot(
                one, address, record.default_intercept, partial(lookup, link=record.link.name)
            )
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
