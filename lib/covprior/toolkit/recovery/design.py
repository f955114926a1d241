"""What a design lets each group's own rows say about two of its effects."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from ...support.arguments import Array, positive
from ...support.labels import listed
from ..models.design import ModelDesign
from ..models.specification import Specification
from ..models.terms import Term

# Past these limits the shortcut strays from a full fit. docs/performance.md has the measurements.
FEWEST_GROUPS = 10
FEWEST_SPARE_ROWS = 1.5
MOST_INFLATION = 2.5
MOST_SHARED = 0.15
IN_FULL = "Simulate a few studies and fit each in full instead; `export` writes the program."


class Pair(NamedTuple):
    """Two effects of one term, and the rows of each group boiled down to two numbers.

    The numbers of group j are ``A[j] @ b + noise``, where b holds its two effects and the noise
    is independent with an SD of 1. ``inv(A[j])`` turns them into its least-squares estimates, if
    the group is `complete`. ``weights.T @ (y / sigma)`` gives the numbers of all groups.
    """

    term: Term
    places: tuple[int, int]
    A: Array
    complete: NDArray[np.bool_]
    weights: Any
    sigma: Array


def find_pair(model: Specification, group: str, effects: Sequence[str], sigma: Any) -> Pair:
    """Boil a design down, or refuse one for which that loses too much.

    Each row is first divided by its sigma, which makes the least squares weighted.
    """
    design = model.design
    if design is None:
        raise ValueError(f"recovery needs the whole model. {model.left_out}")
    if design.family_name not in ("gaussian", "lognormal"):
        raise ValueError(
            f"recovery is for gaussian and lognormal models, not {design.family_name}. {IN_FULL}"
        )
    if any(term.places("sigma") for term in model.terms):
        raise ValueError(
            f"recovery takes each row's sigma as known, so sigma can have no group terms. {IN_FULL}"
        )
    term, places = _locate(model, group, effects)
    sigma = _sigma_of_rows(design, sigma)[:, None]
    beside = [one.Z for one in model.terms if one.group == group and one is not term]
    others = np.column_stack([np.delete(term.Z, places, axis=1), *beside]) / sigma
    Z = term.Z[:, places] / sigma
    A, row_weights, ranks, spare = _by_group(Z, others, term.index)

    J, complete = len(A), ranks == 2
    if complete.sum() < max(FEWEST_GROUPS, J / 2):
        raise ValueError(
            f"{complete.sum()} of the {J} levels of {group} have the rows to estimate both "
            f"{effects[0]} and {effects[1]} by themselves. recovery needs at least "
            f"{FEWEST_GROUPS} that do, and at least half. {IN_FULL}"
        )
    if spare < FEWEST_SPARE_ROWS * J:
        raise ValueError(
            f"recovery takes sigma as known, but the {J} levels of {group} have only {spare} rows "
            f"more than they have effects, and {math.ceil(FEWEST_SPARE_ROWS * J)} are needed. If a "
            f"row is the mean of several trials, give each trial a row. Otherwise: {IN_FULL}"
        )
    inflation = np.diag(np.linalg.inv((A.mT @ A).sum(axis=0))) / np.diag(np.linalg.inv(Z.T @ Z))
    if inflation.max() > MOST_INFLATION:
        raise ValueError(
            f"The other effects of {group} overlap with {effects[inflation.argmax()]}, and make "
            f"its noise variance over {MOST_INFLATION} times as large, which is the limit. "
            "What a study finds then depends on how much they vary. Centre the "
            f"predictors, and code two conditions as -0.5 and 0.5. Otherwise: {IN_FULL}"
        )
    at = np.repeat(np.arange(design.rows), 2), (2 * term.index[:, None] + [0, 1]).ravel()
    weights = sparse.csr_array((row_weights.ravel(), at), shape=(design.rows, 2 * J))
    rivals = {"the fixed effects": (design.predictors["mu"].X, np.zeros_like(term.index))}
    rivals |= {repr(one): (one.Z, one.index) for one in model.terms if one.group != group}
    # Any of them may hold the mean of the groups, which is allowed for.
    shares = {
        name: max(_shared(weights, columns / sigma, index) - 1 / J, 0)
        for name, (columns, index) in rivals.items()
    }
    if sum(shares.values()) > MOST_SHARED:
        raise ValueError(
            f"recovery takes {max(shares, key=shares.__getitem__)} as known, but this design "
            f"cannot tell that part of the model well enough from the differences between levels "
            f"of {group}: they overlap by over {MOST_SHARED:.0%}, which is the limit. {IN_FULL}"
        )
    return Pair(term, places, A, complete, weights, sigma[:, 0])


def _sigma_of_rows(design: ModelDesign, sigma: Any) -> Array:
    if np.ndim(sigma) == 0:
        sigma = positive(sigma, "sigma")
    elif len(sigma) != design.rows:  # A longer Series would be matched, but is of another plan.
        raise ValueError(
            f"sigma must be one number, or one for each of the {design.rows:,} rows, but it has "
            f'{len(sigma):,}. For example: data["task"].map({{"stroop": 190, "flanker": 100}}).'
        )
    values = design.for_each_row(sigma, "sigma")
    if len(bad := np.flatnonzero(~np.isfinite(values) | (values <= 0))):
        raise ValueError(f"sigma must be above 0, but in row {bad[0]} it is {values[bad[0]]:g}.")
    return values


def _locate(
    model: Specification, group: str, effects: Sequence[str]
) -> tuple[Term, tuple[int, int]]:
    for term in model.terms:
        if term.group == group and term.correlated and set(effects) <= set(term.names):
            return term, (term.names.index(effects[0]), term.names.index(effects[1]))
    raise ValueError(
        f"The model has no correlation between {effects[0]!r} and {effects[1]!r} for "
        f"group={group!r}. Name two effects of one term that has a single bar. Its terms are "
        f"{listed([repr(term) for term in model.terms]) or 'none'}."
    )


def _rows_of_each(index: NDArray[np.intp]) -> list[NDArray[np.intp]]:
    return np.split(np.argsort(index, kind="stable"), np.cumsum(np.bincount(index))[:-1])


def _by_group(
    pair: Array, others: Array, index: NDArray[np.intp]
) -> tuple[Array, Array, NDArray[np.intp], int]:
    """Regress within each group. Give A, the rows' weights, the ranks, and the rows to spare."""
    unit = np.abs(pair).max(axis=0).clip(1e-300)
    A, ranks, weights, spare = [], [], np.empty(pair.shape), 0
    for rows in _rows_of_each(index):
        basis, own = linalg.orth(others[rows]), pair[rows] / unit
        U, s, Vt = np.linalg.svd(own - basis @ (basis.T @ own), full_matrices=False)
        kept = s > 1e-9
        weights[rows] = U[:, kept] @ Vt[kept]
        A.append(weights[rows].T @ pair[rows])
        ranks.append(kept.sum())
        spare += len(rows) - basis.shape[1] - kept.sum()
    return np.array(A), weights, np.array(ranks), spare


def _shared(weights: Any, Z: Array, index: NDArray[np.intp]) -> float:
    """The share of the groups' numbers that free coefficients for Z in each level would absorb."""
    absorbed = np.zeros(weights.shape[1])
    for rows in _rows_of_each(index):
        absorbed += np.sum((weights[rows].T @ linalg.orth(Z[rows])) ** 2, axis=1)
    total = weights.power(2).sum(axis=0)
    return float(np.max(absorbed.reshape(-1, 2).sum(axis=0) / total.reshape(-1, 2).sum(axis=0)))
