"""From a formula and a data frame to the design of a whole model."""

import re

import numpy as np

from ...support.arguments import read_only
from ...support.labels import FrozenMap
from ..models.design import Column, ModelDesign, Predictor
from ..models.families import FAMILIES
from ..models.records import Family
from ..models.terms import Grouping
from ..models.unknowns import parameter_prior
from . import bars
from .algebra import expand
from .formulas import Equation, Part, Written
from .matrices import RESERVED, columns_of
from .outcomes import read_response
from .rsyntax import Call, Name, Node, NotSimulated, Number
from .spelling import deparse
from .variables import Variables

_SPECIAL = (
    *("s", "t2", "gp", "mo", "me", "mi", "cs"),
    *("ar", "ma", "arma", "cosy", "unstr", "sar", "car", "fcor"),
)


def whole_design(
    written: Written, variables: Variables, *, centre: bool, thresholds: int = 0
) -> tuple[ModelDesign, tuple[Grouping, ...]]:
    """Find all that the formula names in the data. Only brms would `centre` the predictors.

    Raises
    ------
    NotSimulated
        If the model is beyond our simulation.
    """
    family = _family(written)
    (equation,) = written.equations
    fixed = _fixed(equation, family)
    predictors = {
        name: _predictor(part, variables, centre, family.outcome.thresholds and name == "mu")
        for name, part in equation.parts.items()
    }
    groupings = bars.groupings(equation.parts, variables, {})
    response = read_response(equation, family, variables, thresholds)
    if equation.outcome in variables.found:
        raise ValueError(f"{response.text} stands on both sides of the formula.")
    found = {
        node.id if isinstance(node, Name) else deparse(node): variable
        for node, variable in variables.found.items()
    }
    design = ModelDesign(
        family.name,
        written.family().link,
        FrozenMap(predictors),
        response,
        FrozenMap(found),
        FrozenMap(variables.data.readings),
        FrozenMap(fixed),
        variables.data.frame.index,
    )
    return design, groupings


def _family(written: Written) -> Family:
    """Return the family's record, unless something about the model rules out a simulation."""
    if len(written.equations) > 1:
        raise NotSimulated("Multivariate outcomes are not simulated.")
    stated, equation = written.family(), written.equations[0]
    if any(part.nonlinear for part in equation.parts.values()):
        raise NotSimulated("Nonlinear formulas are not simulated.")
    if stated.name not in FAMILIES:
        raise NotSimulated(f"The {stated.name} family is not simulated.")
    family = FAMILIES[stated.name]
    if stated.link not in family.likelihoods:
        raise NotSimulated(
            f"The {family.name} family is simulated with the {' or '.join(family.likelihoods)} "
            f"link only, not {stated.link}."
        )
    usual = {f"link_{one.name}": one.link.name for one in family.parameters}
    usual["threshold"] = "flexible"
    unusual = [f"{key} = {value}" for key, value in stated.options if usual.get(key) != value]
    unusual += equation.aside
    if unusual:
        raise NotSimulated(f"A model with `{unusual[0]}` is not simulated.")
    require_parameters([*equation.parts, *equation.fixed], ("mu", *stated.parameters))
    return family


def require_parameters(names: list[str], known: tuple[str, ...]) -> None:
    """Refuse a formula or a value for a parameter that the model does not have."""
    if strangers := [name for name in names if name not in known]:
        raise ValueError(
            f"This model has no parameter {strangers[0]}; it has {', '.join(known)}. "
            "Is its family, or nl = TRUE, missing?"
        )


def _fixed(equation: Equation, family: Family) -> dict[str, float]:
    fixed = {}
    for one in family.parameters:
        value = equation.fixed.get(one.name)
        if value is not None and (one.name in equation.parts or isinstance(value, str)):
            raise ValueError(f"{one.name} needs either a formula or a number: {value}.")
        if value is not None:
            fixed[one.name] = parameter_prior(value, one)
        elif isinstance(one.default, float) and one.name not in equation.parts:
            fixed[one.name] = one.default
    return fixed


def _predictor(part: Part, variables: Variables, centre: bool, ordinal: bool) -> Predictor:
    side, groups = bars.split(part.right)
    for node in (node for term in side.terms for node in term):
        if node == Name(".") or (isinstance(node, Call) and node.function in _SPECIAL):
            raise NotSimulated(f"The term `{deparse(node)}` is not simulated.")
    if beyond := [bar.beyond for bar in groups if bar.beyond]:
        raise NotSimulated(f"The term `{beyond[0]}` is not simulated.")
    if ordinal and not side.intercept:
        raise ValueError("An ordinal model cannot lose its intercept: that is its thresholds.")

    explicit = any(node in RESERVED for term in side.terms for node in term)
    cell_means = part.cell_means and not explicit
    columns = columns_of(side.terms, variables, intercept=side.intercept, cell_means=cell_means)
    offsets = [variables.numbers(node) for node in side.offsets]
    total = sum((one.values for one in offsets), np.zeros(variables.data.rows))
    offset = Column("offset", read_only(total), " + ".join(one.code for one in offsets))
    centred = centre and part.centre and side.intercept
    right = part.right
    if side.intercept and not centred and not ordinal:
        right = _with_explicit_intercept(right)
    # brms would look for a column named contr.sum, so exported code needs it in quotes.
    text = re.sub(r"(?<= )(contr\.\w+)\)", r'"\1")', deparse(right))
    return Predictor(columns[ordinal:], offset, centred, text, part.cell_means)


def _with_explicit_intercept(right: Node) -> Node:
    """Write ``0 + Intercept + ...``, so that brms does not move the intercept to the means."""
    summands = right.args if isinstance(right, Call) and right.function == "+" else (right,)
    kept = [one for one in summands if one != Number(1)]
    explicit = Call("+", (Number(0), Name("Intercept"), *kept))
    return Call("-", (explicit, Number(1))) if expand(explicit).intercept else explicit
