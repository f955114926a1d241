"""From a formula and a data frame to the design matrices that R would make."""

import ast
import itertools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..support.arguments import MAX_BYTES, Array, read_only
from ..support.labels import listed
from .families import Family
from .formulas import Bar, Formula, Side, Variable, read_formula
from .rsyntax import brms_name
from .terms import Columns, Design, Grouping, Predictor, Source
from .variables import Data, Values, columns_of, near_names

MAX_COLUMNS = 1000
Column = tuple[str, Array, str]  # Its label, its values and its pandas code.


def build_design(text: str, frame: Any, family: Family) -> Design:
    """Read the formula, and find all that it names in the data."""
    formula, data = read_formula(text), Data(frame)
    explicit = not formula.fixed.intercept and _has_explicit_intercept(formula.fixed)
    values: dict[str, Values] = {}
    if explicit:
        values["Intercept"] = Values(np.ones(data.rows), ("1",))
    sides = [*(bar.side for bar in formula.bars), formula.fixed]
    variables = [v for side in sides for term in side.terms for v in term if v.text not in values]
    values |= {variable.text: data.predictor(variable) for variable in variables}

    X = _matrix(formula.fixed, values, data.rows, spans_intercept=explicit)
    groupings = tuple(_grouping(bar, values, data) for bar in formula.bars)
    effects = [f"{name} | {g.group}" for g in groupings for name in g.names]
    _require_distinct(effects, "An effect may stand in only one term of its group")
    offsets = [data.numbers(variable) for variable in formula.offsets]
    trials = _trials(formula, data, family)
    y, outcome = _outcome(formula.outcome, data, family, trials)

    used = [*variables, *formula.offsets, *(v for bar in formula.bars for v in bar.group)]
    trials_code = ""
    if formula.trials:
        used.append(formula.trials)
        trials_code = data.numbers(formula.trials).code[0]
    source = Source(
        left=formula.left,
        summands=tuple(formula.summands),
        columns=_unique(name for variable in used for name in columns_of(variable)),
        outcome_columns=_unique(columns_of(formula.outcome)),
        outcome_code=outcome.code[-1],
        offset_code=" + ".join(offset.code[0] for offset in offsets),
        trials_code=trials_code,
        r_code=_unique(value.r_code for value in [outcome, *values.values()] if value.r_code),
    )
    return Design(
        X,
        groupings,
        offset=read_only(sum((offset.numbers for offset in offsets), np.zeros(data.rows))),
        predictors={
            name: Predictor(value.numbers, value.levels)
            for name, value in values.items()
            if np.ptp(value.numbers) > 0
        },
        intercept=formula.fixed.intercept,
        outcome=formula.outcome.text,
        y=y,
        success=outcome.levels[1] if outcome.levels else "",
        trials=trials,
        source=source,
    )


def _has_explicit_intercept(side: Side) -> bool:
    return any([variable.text for variable in term] == ["Intercept"] for term in side.terms)


def _matrix(side: Side, values: dict[str, Values], rows: int, spans_intercept: bool) -> Columns:
    """Code each term by R's rule, which is not formulaic's where a margin is left out.

    A factor loses its first level if the rest of its term is part of an earlier term.
    With no intercept, the first factor keeps all its levels.
    """
    columns: list[Column] = []
    if side.intercept:
        columns.append(("Intercept", np.ones(rows), "1"))
    needs_all_levels = not side.intercept and not spans_intercept
    earlier: list[set[str]] = [set()]
    for term in side.terms:
        names, parts = [variable.text for variable in term], []
        for name in names:
            is_spanned = any(set(names) - {name} <= other for other in earlier)
            parts.append(_coded(name, values[name], is_spanned and not needs_all_levels))
            if values[name].levels:
                needs_all_levels = False
        _require_small(len(columns) + math.prod(map(len, parts)), rows, side.text)
        for backwards in itertools.product(*reversed(parts)):  # The first factor runs fastest.
            labels, numbers, code = zip(*reversed(backwards), strict=True)
            columns.append((":".join(labels), np.prod(numbers, axis=0), " * ".join(code)))
        earlier.append(set(names))

    spelled = tuple(brms_name(label) for label, _, _ in columns)
    _require_distinct(spelled, "brms would give two columns one name; rename a column or level")
    matrix = np.array([numbers for _, numbers, _ in columns], dtype=float).reshape(-1, rows).T
    return Columns(read_only(matrix), spelled, tuple(code for _, _, code in columns))


def _coded(name: str, value: Values, drop_first: bool) -> list[Column]:
    if not value.levels:
        return [(name, value.numbers, value.code[0])]
    if len(value.levels) < 2:
        raise ValueError(f"{name} has the one level {value.levels[0]!r}, so it has no effect.")
    _require_small(len(value.levels), len(value.numbers), name)
    columns: list[Column] = [
        (name + level, np.equal(value.numbers, k), value.code[k])
        for k, level in enumerate(value.levels)
    ]
    return columns[1:] if drop_first else columns


def _grouping(bar: Bar, values: dict[str, Values], data: Data) -> Grouping:
    names = [variable.text for variable in bar.group]
    columns = [data.labels(name, any_case=True) for name in names]
    keys = pd.MultiIndex.from_arrays(columns) if len(columns) > 1 else pd.Index(columns[0])
    index, labels = keys.factorize()
    Z = _matrix(bar.side, values, data.rows, spans_intercept=False)
    return Grouping(":".join(names), Z, tuple(labels.tolist()), index, bar.correlated, tuple(names))


def _trials(formula: Formula, data: Data, family: Family) -> NDArray[np.int64] | None:
    if formula.trials is None:
        if family.trials:
            raise ValueError(
                f"A {family.name} model needs its trials: write {formula.left} | trials(n) ~ ..."
            )
        return None
    if not family.trials:
        raise ValueError(f"A {family.name} model has no trials(). Did you mean binomial?")
    trials = data.numbers(formula.trials).numbers
    faulty = (trials < 0) | (trials > 2**53) | (trials % 1 != 0)
    if faulty.any():
        raise ValueError(f"trials({formula.trials.text}) is no count in {data.row(faulty)}.")
    return trials.astype(np.int64)


def _outcome(
    variable: Variable, data: Data, family: Family, trials: Any
) -> tuple[Array | None, Values]:
    """Return the outcomes, if the study has any yet, and how they are read."""
    if not data.has(variable):
        for name in columns_of(variable):
            if near_names(name, [str(label) for label in data.frame.columns]):
                data.column(name)  # Raises if the name is a slip for one that is there.
        blank = Data({name: np.arange(2.0, 4.0) for name in columns_of(variable)})
        return None, blank.numbers(variable)

    most = 1 if family.judges_probability and trials is None else trials
    if trials is None and most and isinstance(variable.tree, ast.Name):
        found = data.factor(variable.tree.id)
        if len(found.levels) == 2:  # As in brms, the second of any two values is a success.
            return read_only(found.numbers), found
    values = data.numbers(variable)
    y, wanted = values.numbers, f"above {family.judged[0]:g}"
    faulty = y <= family.judged[0]
    if family.counts:
        faulty, wanted = (y < 0) | (y % 1 != 0), "a count"
    if most is not None:
        faulty, wanted = faulty | (y > most), "a count of successes, within the trials"
    if faulty.any():
        raise ValueError(
            f"{variable.text} is {y[faulty][0]:g} in {data.row(faulty)}, but a {family.name} "
            f"outcome must be {wanted}."
        )
    return read_only(y), values


def _unique(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))


def _require_distinct(names: Iterable[str], problem: str) -> None:
    index = pd.Index(names)
    if index.has_duplicates:
        raise ValueError(f"{problem}: {listed(list(index[index.duplicated()]))}.")


def _require_small(columns: int, rows: int, text: str) -> None:
    if columns > MAX_COLUMNS or 8 * columns * rows > MAX_BYTES:
        raise ValueError(
            f"`{text}` gives {columns:,} columns of {rows:,} rows; the limits are "
            f"{MAX_COLUMNS:,} columns and 4 GiB. Is a column of numbers or ids read as a factor?"
        )
