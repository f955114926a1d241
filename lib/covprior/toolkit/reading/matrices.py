"""From the terms of a formula to the columns that R's `model.matrix` would make."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable

import numpy as np

from ...support.arguments import MAX_BYTES, Array, read_only
from ...support.labels import listed
from ..models.design import Column, Variable
from . import portable
from .algebra import in_written_order
from .rsyntax import Name, Node, NotSimulated, names_in
from .spelling import brms_name, deparse, number_text
from .variables import Variables

MAX_COLUMNS = 1000
RESERVED = (Name("Intercept"), Name("intercept"))  # Columns of ones, once the intercept is out.
_POLYNOMIALS = {1: ".L", 2: ".Q", 3: ".C"}


def columns_of(
    terms: list[tuple[Node, ...]], variables: Variables, *, intercept: bool, cell_means: bool
) -> tuple[Column, ...]:
    """Code each term by R's rule.

    A factor gets contrasts if the rest of its term is part of an earlier term, and otherwise a
    column for each level. With `cell_means` and no intercept, so does the first factor.
    """
    rows = variables.data.rows
    columns = [Column("Intercept", np.ones(rows), "ones")] if intercept else []
    first_is_full = cell_means and not intercept
    earlier: list[set[Node]] = [set()]
    for term in in_written_order(terms):
        parts = []
        for node in term:
            if node in RESERVED and not intercept:
                parts.append([Column(deparse(node), np.ones(rows), "ones")])
                continue
            variable = variables.predictor(node)
            is_spanned = any(set(term) - {node} <= other for other in earlier)
            parts.append(_coded(node, variable, is_spanned and not first_is_full, variables))
            if variable.levels:
                first_is_full = False
        _require_small(len(columns) + math.prod(map(len, parts)), rows, term)
        for backwards in itertools.product(*reversed(parts)):  # The first factor runs fastest.
            columns.append(_product(backwards[::-1]))
        earlier.append(set(term))
    require_distinct(
        (column.name for column in columns),
        "brms would give two columns one name; rename a column or level",
    )
    return tuple(columns)


def require_distinct(names: Iterable[str], problem: str) -> None:
    """Refuse names that occur twice."""
    if doubled := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"{problem}: {listed(doubled)}.")


def _product(factors: tuple[Column, ...]) -> Column:
    spans = [span for one in factors if (span := float(np.ptp(1.0 * one.values)))]
    return Column(
        brms_name(":".join(one.name for one in factors)),
        read_only(np.prod([one.values for one in factors], axis=0, dtype=float)),
        " * ".join(one.code for one in factors),
        tuple(name for one in factors for name in one.variables),
        math.prod(spans) if spans else 0.0,
    )


def _coded(node: Node, variable: Variable, contrasts: bool, variables: Variables) -> list[Column]:
    """The columns of one variable. Exported code holds the variables in a dict x."""
    name = node.id if isinstance(node, Name) else deparse(node)
    values, code, own = variable.values, f"x[{name!r}]", (name,)
    if not variable.levels:
        if values.ndim == 1:
            return [Column(name, values, code, own)]
        ends = [str(k + 1) * (values.shape[1] > 1) for k in range(values.shape[1])]
        return [
            Column(name + end, values[:, k], f"{code}[:, {k}]", own) for k, end in enumerate(ends)
        ]
    if len(variable.levels) < 2:
        raise ValueError(f"{name} has the one level {variable.levels[0]!r}, so it has no effect.")
    _require_small(len(variable.levels), len(values), (node,))
    if contrasts and variable.contrasts:
        return [
            Column(
                name + end,
                weights[values.astype(int)],
                f"np.array({weights.tolist()})[{code}]",
                own,
            )
            for end, weights in _contrasts(variable.contrasts, len(variable.levels)).items()
        ]
    levels = _as_r_spells(node, variable, variables)
    found = [
        Column(name + level, values == k, f"({code} == {k})", own) for k, level in enumerate(levels)
    ]
    return found[1:] if contrasts else found


def _as_r_spells(node: Node, variable: Variable, variables: Variables) -> list[str]:
    """R writes a level that is a decimal number in its own way: 0.0001 is 1e-04."""
    data = variables.data
    if variable.levels[0] != "FALSE" and data.column(names_in(node)[0]).dtype.kind == "f":
        return [number_text(float(level)) for level in variable.levels]
    return list(variable.levels)


def _contrasts(kind: str, n: int) -> dict[str, Array]:
    """Each contrast's value at each level, under the ending of its column's name."""
    if kind == "polynomial":
        if n > 20:
            raise NotSimulated(f"Polynomial contrasts for {n} levels cannot be computed here.")
        weights = portable.poly(np.arange(n, dtype=float), n - 1).round(12) + 0.0
        return {_POLYNOMIALS.get(k, f"^{k}"): weights[:, k - 1] for k in range(1, n)}
    unit = np.eye(n)
    if kind == "sum":
        return {str(k): unit[k - 1] - unit[-1] for k in range(1, n)}
    return {str(k): k * unit[k] - unit[:k].sum(axis=0) for k in range(1, n)}


def _require_small(columns: int, rows: int, term: tuple[Node, ...]) -> None:
    if columns > MAX_COLUMNS or 8 * columns * rows > MAX_BYTES:
        raise ValueError(
            f"`{':'.join(map(deparse, term))}` gives {columns:,} columns of {rows:,} rows; the "
            f"limits are {MAX_COLUMNS:,} columns and 4 GiB. Is a column of numbers or ids read "
            "as a factor?"
        )
