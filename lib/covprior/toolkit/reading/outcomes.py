"""The outcome of a whole model: its values, or their labels, and its trials or thresholds."""

from dataclasses import replace

import numpy as np

from ...support.arguments import read_only
from ..models.design import Column, Response
from ..models.records import Family
from .calls import whole_number
from .formulas import Equation
from .frames import Data
from .rsyntax import Call, Name, NotSimulated, names_in
from .spelling import deparse
from .variables import Variables

MOST_THRESHOLDS = 200


def read_response(
    equation: Equation, family: Family, variables: Variables, thresholds: int = 0
) -> Response:
    """Read the left side. A planned study has no outcomes yet, and is read without them."""
    for one in equation.additions:
        known = one in (equation.addition("trials"), equation.addition("thres"))
        if not (known and isinstance(one, Call) and len(one.args) == 1 and not one.named):
            raise NotSimulated(f"Outcomes with `{deparse(one)}` are not simulated.")
    node, data = equation.outcome, variables.data
    if isinstance(node, Call) and node.function == "cbind":
        raise ValueError("brms takes no cbind(). For a binomial, write y | trials(n) ~ ...")
    if stated := equation.addition("thres"):
        if not family.outcome.thresholds:
            raise ValueError(f"A {family.name} model has no thres().")
        thresholds = whole_number(stated.args[0])
    text = node.id if isinstance(node, Name) else deparse(node)
    response = Response(text, columns=names_in(node), trials=_trials(equation, family, variables))

    if any(map(data.lacks, response.columns)):
        blank = Data({name: 2.0 + k + np.arange(2) ** k for k, name in enumerate(response.columns)})
        code = _planned_code(equation, Variables(blank, polynomial=False))
        response = replace(response, code=code)
    else:
        response = _with_values(response, equation, family, variables)
    if family.outcome.thresholds:
        response = replace(response, thresholds=_threshold_count(response, thresholds))
    if response.y is not None:
        _require_possible(response, family, data)
    return response


def _planned_code(equation: Equation, blank: Variables) -> str:
    with np.errstate(all="ignore"):
        return blank.evaluate(equation.outcome)[1]


def _with_values(
    response: Response, equation: Equation, family: Family, variables: Variables
) -> Response:
    """As in brms, the second of any two labels is a success, and ordered labels count from 1."""
    node, data, outcome = equation.outcome, variables.data, family.outcome
    if isinstance(node, Name) and outcome.labels:
        distinct = data.column(node.id).unique()
        if outcome.thresholds and data.is_factor(node.id) and not data.is_ordered(node.id):
            raise ValueError(
                f"The categories of {node.id} have no order. Number them from 1, or use "
                "pd.Categorical(values, categories=[lowest, ...], ordered=True)."
            )
        is_coded = distinct.dtype.kind in "iuf" and set(distinct) == {0, 1}
        if data.is_ordered(node.id) if outcome.thresholds else len(distinct) == 2 and not is_coded:
            labels, first = data.levels(node.id), int(outcome.above + 1)
            y = read_only(variables.coded(node.id, labels).values + float(first))
            code = f"{first} + factor(df, {node.id!r}, {list(labels)!r}, every=False)"
            return replace(response, y=y, labels=labels, code=code.removeprefix("0 + "))
    found = variables.numbers(node)
    return replace(response, y=read_only(found.values), code=found.code)


def _trials(equation: Equation, family: Family, variables: Variables) -> Column | None:
    call = equation.addition("trials")
    if call is None:
        if family.outcome.trials:
            left = deparse(equation.outcome)
            raise ValueError(
                f"A {family.name} model needs its trials: write {left} | trials(n) ~ ..."
            )
        return None
    if not family.outcome.trials:
        raise ValueError(f"A {family.name} model has no trials(). Did you mean binomial?")
    found = variables.numbers(call.args[0])
    faulty = (found.values < 0) | (found.values > 2**53) | (found.values % 1 != 0)
    if faulty.any():
        raise ValueError(f"{deparse(call)} is no count in {variables.data.row(faulty)}.")
    return Column(deparse(call.args[0]), found.values, found.code)


def _threshold_count(response: Response, stated: int) -> int:
    count = stated or (0 if response.y is None else int(min(response.y.max(), 1e9)) - 1)
    if not 1 <= count <= MOST_THRESHOLDS:
        raise ValueError(
            f"{response.text} needs from 2 to {MOST_THRESHOLDS + 1} categories, numbered from 1. "
            f"If the data do not show how many, say so: {response.text} | thres(4) ~ ... has five."
        )
    return count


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
