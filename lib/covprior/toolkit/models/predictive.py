"""Data sets that a model expects before it has seen any data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...priors.draws import Draws, Prior, quantile_table
from ...support import arguments as check
from ...support.arguments import Array, Seed, read_only
from ...support.table import Table
from .arrays import one_term_model, refuse_misspelt, whole_prior
from .records import Given
from .simulation import batches, draw_parameters
from .specification import Specification
from .terms import Term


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
        For each term, its `term`, `draws` and `effects`.
    draws, effects, labels, index, Z
        The same and its design, where the model has just one term.
    family : str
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
