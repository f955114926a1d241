"""`recovery`: what studies of one design would find for a correlation."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence, Set
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import linalg, sparse

from ...matrices.covariance import covariance
from ...priors import pair_grid as grid
from ...support import arguments as check
from ...support.arguments import Array, Seed
from ...support.distributions import describe, is_frozen
from ...support.labels import entry_names, listed
from ..models.design import ModelDesign
from ..models.terms import Term
from ..reading.model import Model
from .report import Recoveries, Recovery

MOST_STUDIES = 100_000
_AT_ONCE = 500
_MOST_LOG_SD = 5  # On a log scale, one such SD would multiply the outcome by 148.
# Past these limits the shortcut strays from a full fit. docs/performance.md has the measurements.
FEWEST_GROUPS = 10
FEWEST_SPARE_ROWS = 1.5
MOST_INFLATION = 2.5
MOST_SHARED = 0.15
IN_FULL = "Simulate a few studies and fit each in full instead; `export` writes the program."


def recovery(
    model: Model | Mapping[str, Model],
    *,
    group: str,
    effects: Sequence[str],
    tau: Sequence[float] | Mapping[str, float],
    rho: float,
    sigma: ArrayLike,
    n: int = 1000,
    rng: Seed = 0,
) -> Any:
    r"""Suppose a truth, and see what studies of this design would find for one correlation.

    Each simulated study is analysed under the model's own priors. A group's least-squares
    estimates of the two effects are normal, with covariance

    .. math:: \begin{pmatrix} \tau_0^2 & \rho\tau_0\tau_1 \\ \rho\tau_0\tau_1 & \tau_1^2
        \end{pmatrix} + \left[(Z_j^\mathsf{T} W_j Z_j)^{-1}\right]_\text{pair},

    where :math:`W_j` is diagonal, with each row's :math:`1/\sigma^2`. So a grid over
    :math:`\tau_0`, :math:`\tau_1` and :math:`\rho` gives the posterior. Under LKJ(:math:`\eta`) on
    q effects, the pair has the prior LKJ(:math:`\eta + (q - 2)/2`). Their means get a flat prior.
    The grid learns nothing from the term's other effects, and takes sigma and other terms as
    known. docs/performance.md measures the cost against full fits.

    Parameters
    ----------
    model : Model, or a mapping from labels to Models
        Gaussian or lognormal. Its outcomes, if it has any, are not used. The models of a
        mapping may differ in priors or in design.
    group : str
        The grouping factor, such as ``"subject"``.
    effects : (str, str)
        Two effects of one of its terms, named as in ``model.terms``.
    tau : (float, float), or a mapping from those names
        Their supposed true SDs. In a lognormal model these and sigma are on the log scale.
    rho : float
        Their supposed true correlation.
    sigma : float, or array_like with one number for each row
        The supposed SD of the noise in one row. A Series is matched with the data by its index.
    n : int
        The number of studies, from 20 to 100,000.
    rng : int, Generator or None
        Seeded by default, so that a report can be repeated. Models with the same rows are
        given the same studies.

    Returns
    -------
    Recovery, or for a mapping Recoveries

    Notes
    -----
    Where the grid would stray from a full fit, the design is refused. That is if:

    - fewer than 10 groups, or than half of them, have the rows to estimate both effects;
    - the average group has fewer than 1.5 rows beyond its number of effects;
    - other effects make the noise variance of one of the two over 2.5 times as large;
    - the groups' own estimates of the two would correlate beyond ±0.98; or
    - other terms and fixed effects could absorb over 15% of those estimates, beyond their mean.

    Values are refused, as in the wrong units, if one is over 5 on a log scale; if one is over ten
    times its prior's 99.9% quantile; or if both SDs are under 0.01, or over 300, times the
    standard error of a group's own estimate.

    Examples
    --------
    >>> from covprior import sleepstudy
    >>> model = Model.from_brms("reaction ~ days + (days | subject)", sleepstudy()._asdict())
    >>> found = recovery(model, group="subject", effects=("Intercept", "days"),
    ...                  tau=(25, 6), rho=0.5, sigma=25)
    >>> found.median.shape, round(found.reliability["days"], 2)
    ((1000,), 0.83)
    """
    names = _two_names(effects)
    scales = _two_scales(tau, names)
    rho = check.number(rho, "rho")
    if not -1 < rho < 1:
        raise ValueError(f"rho must lie between -1 and 1, but it is {rho:g}.")
    if check.whole(n, "n", least=20) > MOST_STUDIES:
        raise ValueError(f"n must be at most {MOST_STUDIES:,}, but it is {n:,}.")
    seed = int(np.random.default_rng(rng).integers(2**63))

    def of(one: Model) -> Recovery:
        if not isinstance(one, Model):
            raise TypeError(
                "recovery needs a Model, which has a design as well as priors, or a mapping "
                f"from labels to Models. This is a {type(one).__name__}."
            )
        return _recover(one, group, names, scales, rho, sigma, n, np.random.default_rng(seed))

    if not isinstance(model, Mapping):
        return of(model)
    if not model:
        raise ValueError("The mapping is empty: give it at least one label and its Model.")
    found = {}
    for label, one in model.items():
        try:
            found[label] = of(one)
        except ValueError as error:
            raise ValueError(f"{label}: {error}") from None
    layouts = {
        term.index.tobytes() for one in model.values() for term in one.terms if term.group == group
    }
    if np.ndim(sigma) and len(layouts) > 1:
        raise ValueError(
            "These models have different rows, so one list of sigmas cannot belong to them all. "
            "Call recovery once for each design."
        )
    return Recoveries(found)


def _two_names(effects: Any) -> tuple[str, str]:
    names = [] if isinstance(effects, str | Set) or not np.iterable(effects) else list(effects)
    if len(names) != 2 or names[0] == names[1]:
        raise ValueError(
            f'effects must be two different names, such as ("Intercept", "days"), not {effects!r}.'
        )
    return str(names[0]), str(names[1])


def _two_scales(tau: Any, names: tuple[str, str]) -> tuple[float, float]:
    labels = tuple(tau) if isinstance(tau, Mapping) else entry_names(tau)
    if labels is not None:
        if sorted(labels) != sorted(names):
            raise ValueError(f"tau is for {labels}, but the effects are {names}.")
        tau = [tau[name] for name in names]
    if np.shape(tau) != (2,):
        raise ValueError(f"tau must be two SDs, for {names[0]} and {names[1]}, not {tau!r}.")
    first, second = (check.positive(one, "Each SD in tau") for one in tau)
    return first, second


def _recover(
    model: Model,
    group: str,
    effects: tuple[str, str],
    tau: tuple[float, float],
    rho: float,
    sigma: ArrayLike,
    n: int,
    rng: np.random.Generator,
) -> Recovery:
    pair = find_pair(model, group, effects, sigma)
    priors = grid.pair_prior(pair.term.prior, pair.places)
    flat = [lambda edges: np.log(np.diff(edges))] * 3
    A, own, Sigma = pair.A, pair.complete, covariance(tau, [[1, rho], [rho, 1]])
    noise = np.diag(np.linalg.inv(A[own].mT @ A[own]).mean(axis=0))
    _require_same_units(model, pair, tau, np.sqrt(noise))
    reliability = np.diag(Sigma) / (np.diag(Sigma) + noise)

    cells = grid.cells_for(A, Sigma)
    parts: list[tuple[Array, ...]] = []
    for start in range(0, n, _AT_ONCE):
        y = grid.simulate(A, Sigma, min(_AT_ONCE, n - start), rng)
        studies, plain = grid.summarise(y, A), grid.plain_correlations(y[own], A[own])
        _, under_flat, _ = grid.intervals(studies, flat, cells)
        parts.append((*grid.intervals(studies, priors, cells), under_flat, plain))
    lower, median, upper, flat_median, plain = map(check.read_only, np.concatenate(parts, axis=1))
    return Recovery(
        group=group,
        groups=len(A),
        incomplete=int(np.sum(~own)),
        rho=rho,
        reliability=dict(zip(effects, reliability.tolist(), strict=True)),
        median=median,
        lower=lower,
        upper=upper,
        flat_median=flat_median,
        plain=plain,
        needs_formula=bool(np.ptp(pair.sigma)) and "sigma" not in model.whole.predictors,
    )


def _require_same_units(model: Model, pair: Pair, tau: tuple[float, float], errors: Array) -> None:
    """Hold the supposed values against the link, against their priors, and against each other."""
    priors = {one.name: one.prior for one in model.unknowns if is_frozen(one.prior)}
    supposed = {"sigma": (pair.sigma.max(), 1.0)}
    for k, value in zip(pair.places, tau, strict=True):
        supposed[pair.term.scale_name(k)] = value, pair.term.effects[k].column.span or 1
    for name, (value, span) in supposed.items():
        if model.whole.family.log_scale and value * span > _MOST_LOG_SD:
            raise ValueError(
                f"You suppose that {name} is {value:g}, which looks like the outcome's own units. "
                "In a lognormal model tau and sigma are on the log scale. Divide them by a typical "
                "outcome: 25 ms around 500 ms is about 0.05."
            )
        if (prior := priors.get(name)) and value > 10 * prior.ppf(0.999):
            raise ValueError(
                f"You suppose that {name} is {value:g}, but its prior, {describe(prior)}, all but "
                "rules out a tenth of that. Are tau, sigma and the priors in the same units?"
            )
    ratios = tau / errors
    both_extreme = ratios.max() < 0.01 or ratios.min() > 300
    if both_extreme or ratios.min() < 1e-3 or ratios.max() > 1e4:  # The grid needs the last two.
        raise ValueError(
            f"tau = {tau} and sigma = {pair.sigma.max():g} make an effect all noise, or free of "
            "noise. Are they in the same units?"
        )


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


def find_pair(model: Model, group: str, effects: Sequence[str], sigma: Any) -> Pair:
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
        sigma = check.positive(sigma, "sigma")
    elif len(sigma) != design.rows:  # A longer Series would be matched, but is of another plan.
        raise ValueError(
            f"sigma must be one number, or one for each of the {design.rows:,} rows, but it has "
            f'{len(sigma):,}. For example: data["task"].map({{"stroop": 190, "flanker": 100}}).'
        )
    values = design.for_each_row(sigma, "sigma")
    if len(bad := np.flatnonzero(~np.isfinite(values) | (values <= 0))):
        raise ValueError(f"sigma must be above 0, but in row {bad[0]} it is {values[bad[0]]:g}.")
    return values


def _locate(model: Model, group: str, effects: Sequence[str]) -> tuple[Term, tuple[int, int]]:
    for term in model.terms:
        if term.group == group and term.correlated and set(effects) <= set(term.names):
            return term, (term.names.index(effects[0]), term.names.index(effects[1]))
    raise ValueError(
        f"The model has no correlation between {effects[0]!r} and {effects[1]!r} for "
        f"group={group!r}. Name two effects of one term that has a single bar. Its terms are "
        f"{listed([repr(term) for term in model.terms])}."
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
