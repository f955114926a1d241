"""The Python code that turns a data frame into a model's arrays, or stops with the cause."""

import inspect
import math
import re
from collections.abc import Iterable

from ..models.design import Column, ModelDesign
from ..models.specification import Specification
from .names import suffix, term_keys
from .spellings import indented


def preparing_code(model: Specification) -> list[str]:
    """Write `prepare(df)`, after the functions that it calls."""
    design = model.whole
    body = [
        '"""Turn a data frame into arrays. With outcomes=False, the model is the prior."""',
        *_codings(design),
        "ones = np.ones(len(df))",
        *_dict("x = {", ((name, one.code) for name, one in design.variables.items()), "}"),
        'data = {"y": None, "coords": {"row": range(len(df))}}',
    ]
    for name, predictor in design.predictors.items():
        s = suffix(name)
        body.append(f'data["offset{s}"] = {predictor.offset.code or "0 * ones"}')
        if predictor.offset.code:
            body.append(f'require(np.isfinite(data["offset{s}"]), "An offset is not finite.")')
        if predictor.columns:
            body += _matrix(f"X{s}", ((one.name, one) for one in predictor.columns))
        if predictor.shifted:
            kept = (
                "" if predictor.shifted[0] == 0 else f" * (np.arange({len(predictor.columns)}) > 0)"
            )
            body += [
                f'data["means{s}"] = data["X{s}"].mean(axis=0){kept}',
                f'data["X{s}"] -= data["means{s}"]  # centred, as in brms',
            ]
    for term, key in zip(model.terms, term_keys(model), strict=True):
        body += [
            *_matrix(f"Z_{key}", ((one.name, one.column) for one in term.effects)),
            f'data["group_{key}"], found = groups(df, {", ".join(map(repr, term.keys))})',
            f'data["J_{key}"] = len(found)',
            f'data["coords"] |= {{"{key}_level": found, "{key}_effect": {list(term.names)!r}}}',
        ]
    body += [*_outcome(design), "return data"]
    function = "\n".join(["def prepare(df, outcomes=True):", *indented(body, 4)]) + "\n"
    return [*_called_by(function), function]


def _codings(design: ModelDesign) -> list[str]:
    return [
        f"require_coding(df, {name!r}, {list(reading.coding)})"
        for name, reading in design.readings.items()
        if reading.coding
    ]


def _outcome(design: ModelDesign) -> list[str]:
    response, outcome, lines = design.response, design.family.outcome, []
    conditions = ["np.isfinite(y)"]
    if outcome.above > -math.inf:
        conditions = [
            f"(y >= {outcome.above + 1:g})" if outcome.whole else f"(y > {outcome.above:g})"
        ]
    if outcome.whole:
        conditions.append("(y % 1 == 0)")
    if response.trials:
        lines += [
            f"trials = {response.trials.code}",
            'require((trials >= 0) & (trials % 1 == 0), "The trials must be counts.")',
            'data["trials"] = trials.astype(int)',
        ]
        conditions.append("(y <= trials)")
    elif design.judged[1] < math.inf:
        conditions.append(f"(y <= {design.judged[1]:g})")
    if response.thresholds:
        lines.append(f'data["coords"]["threshold"] = range(1, {response.thresholds + 1})')
    present = [f"has_outcome(df, {name!r})" for name in response.columns if response.y is None]
    problem = f"{response.text} must be {outcome.words}."
    return [
        *lines,
        f"if {' and '.join(['outcomes', *present])}:",
        f"    y = {response.code}",
        f"    require({' & '.join(conditions)}, {problem!r})",
        f'    data["y"] = y{".astype(int)" * outcome.whole}',
    ]


def _matrix(key: str, columns: Iterable[tuple[str, Column]]) -> list[str]:
    return _dict(f'data["{key}"] = matrix({{', ((name, one.code) for name, one in columns), "})")


def _dict(opening: str, items: Iterable[tuple[str, str]], closing: str) -> list[str]:
    lines = [f"    {name!r}: {code}," for name, code in items]
    return [opening, *lines, closing] if lines else []


def _called_by(code: str) -> list[str]:
    """The source of the functions that the code needs, which are those that read a Model's data."""
    from ..reading import portable

    sources = {
        name: inspect.getsource(function)
        for name, function in vars(portable).items()
        if inspect.isfunction(function)
    }
    needed: list[str] = []
    for name in reversed(sources):  # A function calls only those above it.
        if re.search(rf"(?<![\w.]){name}\(", "".join([code, *needed])):
            needed.append(sources[name])
    return needed[::-1]
