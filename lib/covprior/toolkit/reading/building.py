"""From a formula and a data frame to the design of a whole model."""

import re
from dataclasses import replace

import numpy as np

from ...support.arguments import read_only
from ...support.labels import FrozenMap
from ..models.design import Column, ModelDesign, Predictor, Response
from ..models.families import FAMILIES, Family
from ..models.specification import parameter_prior
from ..models.terms import Term
from . import bars
from .calls import whole_number
from .formulas import Equation, Part, Written
from .frames import Data
from .matrices import RESERVED, columns_of, expand
from .rsyntax import Call, Name, Node, NotSimulated, Number, deparse, is_call, names_in
from .variables import Variables

_SPECIAL = (
    *("s", "t2", "gp", "mo", "me", "mi", "cs"),
    *("ar", "ma", "arma", "cosy", "unstr", "sar", "car", "fcor"),
)
MOST_THRESHOLDS = 200


def whole_design(
    written: Written, variables: Variables, *, centre: bool, thresholds: int = 0
) -> tuple[ModelDesign, tuple[Term, ...]]:
    """Find all that the formula names in the data. Only brms would `centre` the predictors."""
    family = _family(written)
    (equation,) = written.equations
    fixed = _fixed(equation, family)
    predictors = {
        name: _predictor(part, variables, centre, family.outcome.thresholds and name == "mu")
        for name, part in equation.parts.items()
    }
    groupings = bars.groupings(equation.parts, variables, {})
    response = _response(equation, family, variables, thresholds)
    if equation.outcome in variables.found:
        raise ValueError(f"{response.text} stands on both sides of the formula.")
    found = {
        node.id if isinstance(node, Name) else deparse(node): variable
        for node, variable in variables.found.items()
    }
    design = ModelDesign(
        family.name,
        equation.family.link,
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
    equation = written.equations[0]
    stated = equation.family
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
        if node == Name(".") or is_call(node, *_SPECIAL):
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
    if ordinal:  # The thresholds take the intercept's place.
        columns = columns[1:]
    return Predictor(columns, offset, centred, text, part.cell_means)


def _with_explicit_intercept(right: Node) -> Node:
    """Write ``0 + Intercept + ...``, so that brms does not move the intercept to the means."""
    summands = right.args if is_call(right, "+") else (right,)
    kept = [one for one in summands if one != Number(1)]
    explicit = Call("+", (Number(0), Name("Intercept"), *kept))
    return Call("-", (explicit, Number(1))) if expand(explicit).intercept else explicit


def _response(
    equation: Equation, family: Family, variables: Variables, thresholds: int
) -> Response:
    """Read the left side. A planned study has no outcomes yet, and is read without them."""
    for one in equation.additions:
        known = one in (equation.addition("trials"), equation.addition("thres"))
        if not (known and isinstance(one, Call) and len(one.args) == 1 and not one.named):
            raise NotSimulated(f"Outcomes with `{deparse(one)}` are not simulated.")
    node, data = equation.outcome, variables.data
    if is_call(node, "cbind"):
        raise ValueError("brms takes no cbind(). For a binomial, write y | trials(n) ~ ...")
    trials, stated = equation.addition("trials"), equation.addition("thres")
    if bool(trials) != family.outcome.trials or (stated and not family.outcome.thresholds):
        raise ValueError(
            "A binomial model needs y | trials(n) ~ ..., and only an ordinal one takes thres(). "
            f"The left side of this formula does not suit the {family.name} family."
        )
    text = node.id if isinstance(node, Name) else deparse(node)
    response = Response(text, columns=names_in(node), trials=_trials(trials, variables))

    if any(map(data.lacks, response.columns)):
        # Two made-up rows give the code that will compute the outcome.
        blank = Data({name: [2.0 + k, 3.0 + 2 * k] for k, name in enumerate(response.columns)})
        with np.errstate(all="ignore"):
            response = replace(response, code=Variables(blank, polynomial=False).evaluate(node)[1])
    else:
        response = _with_values(response, node, family, variables)
    if family.outcome.thresholds:
        shown = 0 if response.y is None else int(response.y.max()) - 1
        count = whole_number(stated.args[0]) if stated else thresholds or shown
        if not 1 <= count <= MOST_THRESHOLDS:
            raise ValueError(
                f"{text} needs from 2 to {MOST_THRESHOLDS + 1} categories, numbered from 1. "
                f"If the data do not show how many, say so: {text} | thres(4) ~ ... has five."
            )
        response = replace(response, thresholds=count)
    if response.y is not None:
        _require_possible(response, family, data)
    return response


def _with_values(response: Response, node: Node, family: Family, variables: Variables) -> Response:
    if isinstance(node, Name) and _has_labels(node.id, family, variables.data):
        labels = variables.data.levels(node.id)
        y = variables.coded(node.id, labels).values.astype(float)
        code = f"factor(df, {node.id!r}, {list(labels)!r}, every=False)"
        if family.outcome.thresholds:  # Ratings count from 1.
            y, code = y + 1, f"1 + {code}"
        return replace(response, y=read_only(y), labels=labels, code=code)
    found = variables.numbers(node)
    return replace(response, y=read_only(found.values), code=found.code)


def _has_labels(name: str, family: Family, data: Data) -> bool:
    """As in brms, ratings may be ordered labels, and the second of any two labels is a success."""
    if not family.outcome.labels:
        return False
    if not family.outcome.thresholds:
        distinct = data.column(name).unique()
        is_zero_one = distinct.dtype.kind in "iuf" and set(distinct) == {0, 1}
        return len(distinct) == 2 and not is_zero_one
    if data.is_factor(name) and not data.is_ordered(name):
        raise ValueError(
            f"The categories of {name} have no order. Number them from 1, or use "
            "pd.Categorical(values, categories=[lowest, ...], ordered=True)."
        )
    return data.is_ordered(name)


def _trials(call: Call | None, variables: Variables) -> Column | None:
    if call is None:
        return None
    found = variables.numbers(call.args[0])
    faulty = (found.values < 0) | (found.values > 2**53) | (found.values % 1 != 0)
    if faulty.any():
        raise ValueError(f"{deparse(call)} is no count in {variables.data.row(faulty)}.")
    return Column(deparse(call.args[0]), found.values, found.code)


def _require_possible(response: Response, family: Family, data: Data) -> None:
    assert response.y is not None
    y, outcome = response.y, family.outcome
    most = response.thresholds + 1 if outcome.thresholds else outcome.most
    faulty = (y <= outcome.above) | (y > (response.trials.values if response.trials else most))
    if outcome.whole:
        faulty |= y % 1 != 0
    if faulty.any():
        raise ValueError(
            f"{response.text} is {y[faulty][0]:g} in {data.row(faulty)}, but a {family.name} "
            f"outcome must be {outcome.words}."
        )
