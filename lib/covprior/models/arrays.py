"""The door for the array calls: a prior, Z and groups become a model with one term."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..priors.draws import Prior
from ..priors.naming import is_unnamed, names_of
from ..support import design as rows
from ..support.arguments import Array
from ..support.labels import (
    FrozenMap,
    entry_names,
    is_labelled,
    listed,
    positions,
    require_same_rows,
)
from . import assigning
from .families import find_family
from .specification import Specification
from .terms import Columns, Design, Predictor, Term


def one_term_model(
    prior: Prior,
    Z: ArrayLike,
    groups: ArrayLike | None,
    *,
    names: Sequence[str] | None = None,
    family: str = "gaussian",
    fixed: ArrayLike | None = None,
    beta: Any = None,
    X: ArrayLike | None = None,
    sigma: Any = None,
    shape: Any = None,
) -> Specification:
    """Check the arguments of `prior_predictive`, and fill in none that is missing.

    Without `groups`, all rows belong to one. `names` replaces the names of the prior.
    """
    record = find_family(family)
    if record.trials:
        raise ValueError(
            f"A {record.name} outcome needs its trials. Use Model('y | trials(n) ~ ...'), or "
            "family='bernoulli' with a row for each trial."
        )
    require_same_rows(Z=Z, groups=groups, X=X, fixed=fixed)
    effects = effect_columns(Z, names or names_of(prior))
    N = len(effects.values)
    labels, index = rows.group_index(np.zeros(N) if groups is None else groups, N)
    term = Term("group", effects, labels, index, prior=prior)

    offset = _offset(0.0 if fixed is None else fixed, N)
    columns, priors = _fixed_effects(beta, X, Z, effects)
    predictors = {
        name: Predictor(column)
        for name, column in zip(effects.names, effects.values.T, strict=True)
        if np.ptp(column) > 0
    }
    return Specification(
        family=record.name,
        design=Design(columns, (term,), offset, predictors),
        beta=FrozenMap(priors),
        terms=(term,),
        dispersion=assigning.dispersion(record, sigma=sigma, shape=shape),
    )


def effect_columns(Z: ArrayLike, names: Sequence[str]) -> Columns:
    """Return Z with its columns in the order of the prior's effects."""
    values, labels = rows.matrix(Z, "Z"), entry_names(Z)
    if values.shape[1] != len(names):
        raise ValueError(f"Z has shape {values.shape}, but the prior has {len(names)} effects.")
    if labels is None:
        return Columns(values, tuple(names))
    order = positions(names, labels)
    if order is not None:
        return Columns(values[:, order], tuple(names))
    if is_unnamed(names):
        return Columns(values, tuple(names))
    raise ValueError(
        f"The columns of Z are {listed(labels)}, but the prior's effects are {listed(names)}. "
        "Give them the same names."
    )


def fixed_columns(X: ArrayLike, effects: Columns) -> Columns:
    """Return X under its own labels, those of the same columns in Z, or x0, x1, ..."""
    values = rows.matrix(X, "X", len(effects.values))
    if labels := entry_names(X):
        if len(set(labels)) < len(labels):
            raise ValueError(f"The columns of X need different names, not {listed(labels)}.")
        return Columns(values, labels)
    if np.array_equal(values, effects.values):
        return effects
    return Columns(values, tuple(f"x{k}" for k in range(values.shape[1])))


def _offset(fixed: Any, N: int) -> Array:
    return rows.vector(fixed if np.ndim(fixed) else [fixed] * N, "fixed", N)


def _fixed_effects(beta: Any, X: Any, Z: Any, effects: Columns) -> tuple[Columns, dict[str, Any]]:
    if beta is None:
        if X is not None:
            raise ValueError("X needs beta: one number or distribution for each column.")
        return Columns(np.empty((len(effects.values), 0)), ()), {}
    columns = fixed_columns(Z if X is None else X, effects)
    p = len(columns.names)
    if not hasattr(beta, "__len__") or isinstance(beta, set | str) or len(beta) != p:
        raise ValueError(
            "beta needs one entry for each column of X (by default Z), "
            f"whose shape is {columns.values.shape}."
        )

    keys, values = list(range(p)), list(beta)
    if isinstance(beta, Mapping) or is_labelled(beta):
        keys, values = map(list, zip(*beta.items(), strict=True))
    if set(keys) == set(range(p)):
        if X is None and not np.array_equal(columns.values, effects.values):
            raise ValueError(
                f"Z orders its columns {listed(columns.names)}, and the prior "
                f"{listed(effects.names)}. Say which beta follows, by giving it as a mapping "
                "from those names."
            )
        order: list[int] | None = [keys.index(k) for k in range(p)]
    else:
        order = positions(columns.names, [str(key) for key in keys])
    if order is None:
        raise ValueError(
            f"beta names {listed(keys)}, but the columns of X (by default Z) are "
            f"{listed(columns.names)}."
        )
    priors = [assigning.coefficient(values[k], "Each entry of beta") for k in order]
    return columns, dict(zip(columns.names, priors, strict=True))
