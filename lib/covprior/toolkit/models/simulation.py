"""The one simulation from a model: its parameters first, and then its data sets in batches."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from ...priors.draws import Draws, Prior, draw_from, quantile_table
from ...support import arguments as check
from ...support.arguments import HUGE, TINY, Array, Seed, read_only
from ...support.distributions import describe, draw, is_frozen
from ...support.table import Table
from .arrays import one_term_model, refuse_misspelt, whole_prior
from .design import ModelDesign
from .families import Given
from .specification import Flat, Specification
from .terms import Term

_BATCH_FLOATS = 2**17  # A batch's arrays then stay in the CPU's cache.
_LEAST_BATCHES = 8
_MOST_TRIES = 1000


@dataclass(frozen=True, eq=False)
class Parameters:
    """n draws of all but the random effects. What has no proper prior is NaN.

    `beta` has each formula's coefficients, with shape (n, p). `constants` has the family's
    other parameters, with shape (n,), and any thresholds, with shape (K, n).
    """

    n: int
    covariances: tuple[Draws, ...]
    beta: Mapping[str, Array]
    constants: Mapping[str, Array]


class Batch(NamedTuple):
    """The data sets of the draws in `part`: each term's effects, and what they lead to."""

    part: slice
    effects: list[Array]
    given: Given


def draw_parameters(model: Specification, n: int, rng: np.random.Generator) -> Parameters:
    """Draw each term's covariance matrix, and then every other unknown."""
    covariances = []
    for term in model.terms:
        draws = draw_from(term.prior, n, rng)
        covariances.append(Draws(draws.tau, draws.corr, term.names))
    predictors = model.design.predictors if model.design else {}
    beta = {name: np.empty((n, len(one.columns))) for name, one in predictors.items()}
    for one in model.of_kind("b"):
        beta[one.parameter][:, one.place] = draw_values(one.prior, n, rng)
    constants = {
        name: np.maximum(draw_values(prior, n, rng), TINY)
        for name, prior in model.parameters.items()
    }
    if thresholds := model.of_kind("threshold"):
        constants["thresholds"] = increasing([one.prior for one in thresholds], n, rng)
    return Parameters(n, tuple(covariances), beta, constants)


def batches(
    model: Specification, parameters: Parameters, rng: np.random.Generator
) -> Iterator[Batch]:
    """Draw the effects and form the linear predictors, in memory that does not grow with n.

    A formula's coefficients in one draw, fixed and random, make one vector. One sparse
    matrix turns that into its linear predictor.
    """
    design, n = model.whole, parameters.n
    matrices = {name: _whole_matrix(design, model.terms, name) for name in design.predictors}
    factors = [d.tau[:, :, None] * np.linalg.cholesky(d.corr) for d in parameters.covariances]

    width = max(max(W.shape) for W in matrices.values())
    budget = min(_BATCH_FLOATS, width * (n // _LEAST_BATCHES))
    for part in check.chunks(n, width, budget):
        m = part.stop - part.start
        effects: list[Array] = [
            rng.standard_normal((m, len(term.labels), len(term.names))) @ factor[part].mT
            for term, factor in zip(model.terms, factors, strict=True)
        ]
        flattened = [b.reshape(m, -1) for b in effects]
        linear = {}
        for name, W in matrices.items():
            coefficients = np.hstack([parameters.beta[name][part], *flattened, np.ones((m, 1))])
            linear[name] = np.ascontiguousarray((W @ coefficients.T).T)
        constants = {name: one[..., part, None] for name, one in parameters.constants.items()}
        yield Batch(part, effects, given_by(design, linear, constants))


def median_coefficients(model: Specification, parameter: str) -> Array:
    """Give the exact prior medians of one formula's coefficients; NaN for a flat prior."""
    priors = [one.prior for one in model.of_kind("b") if one.parameter == parameter]
    known: list[Any] = [np.nan if isinstance(prior, Flat) else prior for prior in priors]
    return np.array([prior.median() if is_frozen(prior) else prior for prior in known])


def given_by(design: ModelDesign, linear: Mapping[str, Any], constants: Mapping[str, Any]) -> Given:
    """Put each parameter on the scale that the family expects: all but mu leave their links."""
    values = {
        name: np.clip(design.link_of(name).inverse(one), 1 / HUGE, HUGE)
        for name, one in linear.items()
        if name != "mu"
    }
    return Given(link=design.link, trials=design.trials, mu=linear["mu"], **values, **constants)


def draw_values(prior: Any, n: int, rng: np.random.Generator) -> Array:
    """Draw one unknown that is a single number."""
    if is_frozen(prior):
        return draw(prior, n, rng)
    return np.full(n, np.nan if isinstance(prior, Flat) else prior)


def increasing(priors: Sequence[Any], n: int, rng: np.random.Generator) -> Array:
    """Draw from the product of the priors, given that the values increase. Shape (K, n)."""

    def independent() -> Array:
        return np.array([draw_values(prior, n, rng) for prior in priors])

    if not all(map(is_frozen, priors)):
        return independent()
    if len({describe(prior, 15) for prior in priors}) == 1:
        return np.sort(independent(), axis=0)
    kept = np.empty((len(priors), 0))
    for _ in range(_MOST_TRIES):
        values = independent()
        kept = np.hstack([kept, values[:, (np.diff(values, axis=0) > 0).all(axis=0)]])
        if kept.shape[1] >= n:
            return kept[:, :n]
    raise ValueError(
        f"Under 1 in {_MOST_TRIES:,} draws from the thresholds' priors is in increasing order. "
        "Give all thresholds one prior, or priors that overlap less."
    )


def _whole_matrix(design: ModelDesign, terms: Sequence[Term], parameter: str) -> Any:
    predictor = design.predictors[parameter]
    blocks = [
        sparse.csr_array(predictor.centred_X),
        *(_spread_out(term, term.places(parameter)) for term in terms),
        sparse.csr_array(predictor.offset.values[:, None]),
    ]
    return sparse.hstack(blocks, format="csr")


def _spread_out(term: Term, places: list[int]) -> Any:
    """Z with q columns for each group. A row is zero outside those of its own group."""
    N, q = term.Z.shape
    columns = q * term.index[:, None] + np.array(places, dtype=np.intp)
    layout = term.Z[:, places].ravel(), columns.ravel(), len(places) * np.arange(N + 1)
    return sparse.csr_array(layout, shape=(N, q * len(term.labels)))


class TermDraws(NamedTuple):
    """One term, its covariance matrices, and its groups' effects with shape (n, J, q)."""

    term: Term
    draws: Draws
    effects: Array


@dataclass(frozen=True, eq=False, repr=False)
class Predictive:
    """Simulated data sets, one for each draw from the prior.

    Attributes
    ----------
    linear, mean, y : ndarray, shape (n, N)
        The linear predictor with any offset, the expected outcome and the outcome, in
        the order of the rows.
    beta : ndarray, shape (n, p)
        The fixed effects, in the order of the model's `beta`.
    parameters : mapping
        The family's other parameters, such as sigma: with shape (n,), or (n, N) if one has
        a formula. The thresholds of an ordinal model have shape (n, K).
    terms : tuple
        For each term, its `term`, `draws` and `effects`. A single term's are also properties.
    """

    linear: Array
    y: Array
    beta: Array
    parameters: Mapping[str, Array]
    terms: tuple[TermDraws, ...]
    model: Specification

    @cached_property
    def mean(self) -> Array:
        """The expected outcomes."""
        design, n = self.model.whole, len(self.y)
        values = {name: one.reshape(n, -1) for name, one in self.parameters.items()}
        if "thresholds" in values:
            values["thresholds"] = values["thresholds"].T[..., None]
        given = Given(link=design.link, trials=design.trials, mu=self.linear, **values)
        return read_only(design.family.mean(given))

    @property
    def family(self) -> str:
        """The family's name."""
        return self.model.family

    @property
    def draws(self) -> Draws:
        """The scales and correlations behind each data set."""
        return only_term(self.terms).draws

    @property
    def effects(self) -> Array:
        """The effects of each group in `labels`, with shape (n, J, q)."""
        return only_term(self.terms).effects

    @property
    def labels(self) -> tuple[Any, ...]:
        """The J group labels, in order of first appearance."""
        return only_term(self.terms).term.labels

    @property
    def index(self) -> NDArray[np.intp]:
        """For each row, the place of its group in `labels`."""
        return only_term(self.terms).term.index

    @property
    def Z(self) -> Array:
        """The predictors with random effects."""
        return only_term(self.terms).term.Z

    def __repr__(self) -> str:
        n, N = self.y.shape
        text = f"{n:,} simulated {self.family} data sets: {N:,} rows"
        if self.terms:
            text += f" in {' and '.join(str(len(one.term.labels)) for one in self.terms)} groups"
        return text

    def summary(self) -> Table:
        """Tabulate quantiles of the linear predictor, mean and outcome, over all rows."""
        return quantile_table({"linear": self.linear, "mean": self.mean, "y": self.y})


def only_term(terms: tuple[Any, ...]) -> Any:
    """Return the results of a model's one term."""
    if len(terms) != 1:
        raise ValueError(f"The model has {len(terms)} terms. Choose one from `.terms`.")
    return terms[0]


def prior_predictive(
    prior: Specification | Prior,
    Z: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    *,
    n: int = 1000,
    rng: Seed = None,
    **arrays: Any,
) -> Predictive:
    r"""Simulate covariances, then random effects, then outcomes.

    Give a `Model`, or a prior with `Z` and `groups`. Then row i in group j has the
    linear predictor

    .. math:: \text{fixed}_i + x_i^\mathsf{T} \beta + z_i^\mathsf{T} b_j,
        \qquad b_j \sim N_q(0, \Sigma).

    Parameters
    ----------
    prior : Model, JointPrior, InverseWishart, HuangWand, Decov, or one scale prior
        A Model needs none of the other arguments but `n` and `rng`.
    Z : array_like, shape (N, q)
        The predictors with random effects; a column of ones for the intercept. A data
        frame's columns are matched with the prior's names.
    groups : array_like, shape (N,)
        Each row's group, with any labels and in any order.
    n : int
        The number of data sets. A result above 4 GiB is refused.
    rng : int, Generator or None
    family : str
        As for `Model`, except binomial and cumulative; gaussian by default.
    fixed : float or array_like, shape (N,)
        A known part of the linear predictor, such as a baseline or an offset. Give
        this or `beta`.
    beta : sequence or mapping, optional
        Fixed effects: a number or a frozen SciPy distribution for each column of `X`.
    X : array_like, shape (N, p), optional
        The predictors with fixed effects; `Z` by default.
    sigma, shape, zi, ndt : float or prior
        As for `Model`.

    Returns
    -------
    Predictive

    Notes
    -----
    Outcomes are floats. Counts at rates above 1e12 use the normal approximation, and
    a log link stops at exp(700), near the largest float.

    Examples
    --------
    >>> from covprior import Decov
    >>> Z = [[1, 0], [1, 1], [1, 0]]
    >>> prior_predictive(Decov(dim=2), Z, ["a", "a", "b"], family="poisson", fixed=0, n=50)
    50 simulated poisson data sets: 3 rows in 2 groups
    """
    refuse_misspelt(arrays, ["Z", "groups", "n", "rng"])
    if isinstance(prior, Specification):
        refuse_arrays(Z, groups, arrays)
        return simulate(prior, n, np.random.default_rng(rng))
    if Z is None or groups is None:
        raise TypeError("Give a Model, or a prior with Z and groups.")
    model = one_term_model(whole_prior(prior), Z, groups, **arrays)
    return simulate(model, n, np.random.default_rng(rng))


def refuse_arrays(Z: Any, groups: Any, arrays: dict[str, Any]) -> None:
    """Refuse arguments that a Model would otherwise silently overrule."""
    given = [
        name for name, value in ({"Z": Z, "groups": groups} | arrays).items() if value is not None
    ]
    if given:
        raise TypeError(f"A Model holds its own design and priors; leave out {', '.join(given)}.")


def simulate(model: Specification, n: int, rng: np.random.Generator) -> Predictive:
    """Keep every batch of the simulation."""
    design = model.whole
    if model.lacking:
        raise ValueError(model.lacking)
    N, sizes = design.rows, [(len(term.labels), len(term.names)) for term in model.terms]
    n = check.draw_count(n, (2 + len(design.predictors)) * N + sum(J * q for J, q in sizes))

    parameters = draw_parameters(model, n, rng)
    by_row, y = {name: np.empty((n, N)) for name in design.predictors}, np.empty((n, N))
    effects = [np.empty((n, *size)) for size in sizes]
    for part, drawn, given in batches(model, parameters, rng):
        y[part] = design.family.draw(given, rng)
        for name, whole in by_row.items():
            whole[part] = getattr(given, name)
        for kept, batch in zip(effects, drawn, strict=True):
            kept[part] = batch

    linear = by_row.pop("mu")
    others = by_row | {name: values.T for name, values in parameters.constants.items()}
    terms = map(TermDraws, model.terms, parameters.covariances, map(read_only, effects))
    return Predictive(
        read_only(linear),
        read_only(y),
        read_only(np.hstack(list(parameters.beta.values()))),
        {name: read_only(values) for name, values in others.items()},
        tuple(terms),
        model,
    )
