"""The door for the array calls: a prior, Z and groups become a model with one term."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...priors.draws import Prior
from ...priors.joint import JointPrior
from ...priors.uncorrelated import Uncorrelated
from ...support.arguments import Array, floats
from ...support.distributions import is_frozen
from ...support.labels import (
    entry_names,
    is_labelled,
    listed,
    positions,
    require_one_spelling,
    require_same_rows,
)
from .design import Column, ModelDesign, Predictor, Variable
from .families import FAMILIES
from .specification import (
    Flat,
    Specification,
    coefficient_prior,
    fixed_unknowns,
    stated_parameters,
    with_term_prior,
)
from .terms import Effect, Term, is_unnamed, names_of

_NO_FIXED_PART = Flat("To simulate outcomes, give the fixed part (beta or fixed); 0 will do.")


class Columns(NamedTuple):
    """A matrix, and each column's name."""

    values: Array
    names: tuple[str, ...]

    def each(self) -> tuple[Column, ...]:
        """Give the columns one by one. Each is a variable of its own."""
        pairs = zip(self.names, self.values.T, strict=True)
        return tuple(
            Column(name, values, "", (name,), float(np.ptp(values))) for name, values in pairs
        )


def whole_prior(prior: Any) -> Any:
    """Take one scale prior for the prior of a term with one effect."""
    return JointPrior([prior]) if is_frozen(prior) else prior


def refuse_misspelt(keywords: Iterable[str], others: Sequence[str]) -> None:
    """Refuse a keyword that is neither an array call's nor among the caller's `others`."""
    parameters = [one.name for family in FAMILIES.values() for one in family.parameters]
    known = list(dict.fromkeys([*others, "family", "fixed", "beta", "X", *parameters]))
    for name in keywords:
        if name not in known:
            raise TypeError(f"There is no keyword {name}. It takes {', '.join(known)}.")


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
    **parameters: Any,
) -> Specification:
    """Check the arguments of `prior_predictive`. What is left out gets a flat prior.

    Without `groups`, all rows belong to one. `names` replaces the names of the prior.
    """
    outcomes = {name: one.outcome for name, one in FAMILIES.items()}
    usable = [name for name, one in outcomes.items() if not (one.trials or one.thresholds)]
    if family not in usable:
        raise ValueError(
            f"From arrays, family must be one of {', '.join(usable)}. For {family!r}, try Model."
        )
    require_same_rows(Z=Z, groups=groups, X=X, fixed=fixed)
    columns = effect_columns(Z, names or names_of(prior))
    N = len(columns.values)
    term = Term(
        "group",
        tuple(Effect(one.name, "mu", one) for one in columns.each()),
        *group_index(np.zeros(N) if groups is None else groups, N),
        correlated=not isinstance(getattr(prior, "corr", None), Uncorrelated),
    )
    fixed_part = Columns(np.empty((N, 0)), ())
    priors: list[Any] = []
    if beta is not None:
        fixed_part, priors = _fixed_effects(beta, X, Z, columns)
    elif X is not None:
        raise ValueError("X needs beta: one number or distribution for each column.")
    elif fixed is None:
        fixed_part, priors = Columns(np.ones((N, 1)), ("Intercept",)), [_NO_FIXED_PART]
    known: Any = 0.0 if fixed is None else fixed
    offset = Column("offset", vector(known if np.ndim(known) else [known] * N, "fixed", N))
    labelled: list[Any] = [one for one in (Z, groups, X, fixed) if is_labelled(one)]
    design = ModelDesign(
        family,
        next(iter(FAMILIES[family].likelihoods)),
        {"mu": Predictor(fixed_part.each(), offset)},
        variables={one.name: Variable(one.values) for one in columns.each()},
        index=labelled[0].index if labelled else None,
    )
    unknowns = [
        one._replace(prior=p) for one, p in zip(fixed_unknowns(design), priors, strict=True)
    ]
    unknowns += with_term_prior([term], 0, prior)
    unknowns += stated_parameters(design, parameters)
    return Specification(family, design, (term,), tuple(unknowns))


def effect_columns(Z: ArrayLike, names: Sequence[str]) -> Columns:
    """Return Z with its columns in the order of the prior's effects."""
    values, labels = matrix(Z, "Z"), entry_names(Z)
    if values.shape[1] != len(names):
        raise ValueError(f"Z has shape {values.shape}, but the prior has {len(names)} effects.")
    if labels and (order := positions(names, labels)):
        return Columns(values[:, order], tuple(names))
    if labels is None or is_unnamed(names):
        return Columns(values, tuple(names))
    raise ValueError(
        f"The columns of Z are {listed(labels)}, but the prior's effects are {listed(names)}. "
        "Give them the same names."
    )


def fixed_columns(X: ArrayLike, effects: Columns) -> Columns:
    """Return X under its own labels, those of the same columns in Z, or x0, x1, ..."""
    values = matrix(X, "X", len(effects.values))
    if labels := entry_names(X):
        if len(set(labels)) < len(labels):
            raise ValueError(f"The columns of X need different names, not {listed(labels)}.")
        return Columns(values, labels)
    if np.array_equal(values, effects.values):
        return effects
    return Columns(values, tuple(f"x{k}" for k in range(values.shape[1])))


def _fixed_effects(beta: Any, X: Any, Z: Any, effects: Columns) -> tuple[Columns, list[Any]]:
    columns = fixed_columns(Z if X is None else X, effects)
    p = len(columns.names)
    if not hasattr(beta, "__len__") or isinstance(beta, set | str) or len(beta) != p:
        raise ValueError(
            "beta needs one entry for each column of X (by default Z), "
            f"whose shape is {columns.values.shape}."
        )
    entries = dict(beta.items() if hasattr(beta, "items") else enumerate(beta))
    keys = list(entries)
    if set(keys) != set(range(p)):
        order = positions(columns.names, [str(key) for key in keys])
    elif X is not None or np.array_equal(columns.values, effects.values):
        order = [keys.index(k) for k in range(p)]
    else:
        raise ValueError(
            f"Z orders its columns {listed(columns.names)}, and the prior "
            f"{listed(effects.names)}. Say which beta follows, by giving it as a mapping "
            "from those names."
        )
    if order is None:
        raise ValueError(
            f"beta names {listed(keys)}, but the columns of X (by default Z) are "
            f"{listed(columns.names)}."
        )
    return columns, [coefficient_prior(entries[keys[k]], "Each entry of beta") for k in order]


def matrix(value: ArrayLike, name: str, rows: int | None = None) -> Array:
    """Return a design matrix with no missing value, and `rows` rows if that is given."""
    array = _complete(value, name)
    if array.ndim != 2 or not len(array):
        raise ValueError(
            f"{name} must have one row for each observation and one column for each "
            f"effect, but its shape is {array.shape}. Try np.column_stack([np.ones(N), x])."
        )
    _require_rows(array, name, len(array) if rows is None else rows)
    return array


def vector(value: ArrayLike, name: str, rows: int) -> Array:
    """Return one number for each row, with none missing."""
    array = _complete(value, name)
    _require_rows(array, name, rows, flat=True)
    return array


def group_index(groups: ArrayLike, rows: int) -> tuple[tuple[Any, ...], NDArray[np.intp]]:
    """Return the labels, in order of first appearance, and each row's place among them."""
    labels = np.array(groups, dtype=object)
    if isinstance(groups, np.ma.MaskedArray):
        labels[np.ma.getmaskarray(groups)] = None
    _require_rows(labels, "groups", rows, flat=True)
    places: dict[Any, int] = {}
    index = np.empty(rows, dtype=np.intp)
    for row, label in enumerate(labels):
        if _missing(label) or not str(label).strip():
            raise ValueError(f"groups has no label in row {row}. Drop or fill that row.")
        index[row] = places.setdefault(label, len(places))
    if str(getattr(groups, "dtype", "")) != "category":
        require_one_spelling(places, "groups")
    return tuple(places), index


def _missing(value: Any) -> bool:
    """None, NaN and NaT, and pandas' NA, which is neither equal nor unequal to itself."""
    same = value == value
    return value is None or not (same is True or same is np.True_)


def _complete(value: ArrayLike, name: str) -> Array:
    try:
        array = floats(value, name)
    except ValueError:
        for place, entry in np.ndenumerate(np.asarray(value, dtype=object)):
            if place and np.ndim(entry) == 0 and (isinstance(entry, str) or _missing(entry)):
                raise ValueError(
                    f"{name} has {entry!r}, not a number, in row {place[0]}."
                ) from None
        raise
    gaps = np.argwhere(~np.isfinite(np.atleast_1d(array)))
    if len(gaps):
        raise ValueError(
            f"{name} has a missing or infinite value in row {gaps[0, 0]} (counting from 0). "
            "Drop or fill that row."
        )
    return array


def _require_rows(array: NDArray[Any], name: str, rows: int, flat: bool = False) -> None:
    if array.shape[:1] != (rows,) or (flat and array.ndim != 1):
        raise ValueError(
            f"{name} has shape {array.shape}, but Z has {rows} rows: "
            f"{name} needs one entry for each of them."
        )
