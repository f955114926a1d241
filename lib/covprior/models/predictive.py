"""Data sets that a model expects before it has seen any data."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..priors.draws import Draws, Prior, quantile_table
from ..support import arguments as check
from ..support.arguments import Array, Seed, read_only
from ..support.table import Table
from .arrays import one_term_model
from .model import Model
from .simulation import batches, draw_parameters, flat_advice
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
    dispersion : ndarray, shape (n,), or None
        sigma or shape.
    terms : tuple
        For each term, its `term`, `draws` and `effects`.
    draws, effects, labels, index, Z
        The same and its design, where the model has just one term.
    family : str
    """

    linear: Array
    mean: Array
    y: Array
    beta: Array
    dispersion: Array | None
    terms: tuple[TermDraws, ...]
    family: str
    assumed: str = ""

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
        if self.assumed:
            raise ValueError(
                f"These outcomes rest on {self.assumed}, which you did not give. Pass the "
                "numbers that you mean to prior_predictive."
            )
        return quantile_table({"linear": self.linear, "mean": self.mean, "y": self.y})


def only_term(terms: tuple[Any, ...]) -> Any:
    """Return the results of a model's one term."""
    if len(terms) != 1:
        raise ValueError(f"The model has {len(terms)} terms. Choose one from `.terms`.")
    return terms[0]


def prior_predictive(
    prior: Model | Prior,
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
    prior : Model, JointPrior, InverseWishart, HuangWand or Decov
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
        As for `Model`, except binomial; gaussian by default.
    fixed : float or array_like, shape (N,)
        A known part of the linear predictor, such as a baseline or an offset.
    beta : sequence or mapping, optional
        Fixed effects: a number or a frozen SciPy distribution for each column of `X`.
    X : array_like, shape (N, p), optional
        The predictors with fixed effects; `Z` by default.
    sigma, shape : float or scale prior
        As for `Model`. Without sigma, the noise of a Gaussian model is standard normal.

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
    >>> prior_predictive(Decov(dim=2), Z, ["a", "a", "b"], family="poisson", n=50, rng=0)
    50 simulated poisson data sets: 3 rows in 2 groups
    """
    if isinstance(prior, Model):
        refuse_arrays(Z, groups, arrays)
        return simulate(prior, n, np.random.default_rng(rng))
    if Z is None or groups is None:
        raise TypeError("Give a Model, or a prior with Z and groups.")

    assumed = []
    if arrays.get("fixed") is None and arrays.get("beta") is None:
        assumed.append("a fixed part of 0")
    model = one_term_model(prior, Z, groups, **arrays)
    if model.outcome_law.dispersion and model.dispersion is None:
        if model.outcome_law.link != "identity":
            raise ValueError(f"A {model.family} model needs {model.outcome_law.dispersion}.")
        assumed.append("a sigma of 1")
        model = replace(model, dispersion=1.0)
    return replace(simulate(model, n, np.random.default_rng(rng)), assumed=" and ".join(assumed))


def refuse_arrays(Z: Any, groups: Any, arrays: dict[str, Any]) -> None:
    """Refuse arguments that a Model would otherwise silently overrule."""
    given = [
        name for name, value in ({"Z": Z, "groups": groups} | arrays).items() if value is not None
    ]
    if given:
        raise TypeError(f"A Model holds its own design and priors; leave out {', '.join(given)}.")


def simulate(model: Specification, n: int, rng: np.random.Generator) -> Predictive:
    """Keep every batch of the simulation."""
    if model.flat:
        raise ValueError(flat_advice(model))
    N, family = model.design.rows, model.outcome_law
    sizes = [(len(term.labels), len(term.names)) for term in model.terms]
    n = check.draw_count(n, 3 * N + sum(J * q for J, q in sizes))

    parameters = draw_parameters(model, n, rng)
    linear, y = np.empty((n, N)), np.empty((n, N))
    mean = linear if family.link == "identity" else np.empty((n, N))
    effects = [np.empty((n, *size)) for size in sizes]
    for part, drawn, given in batches(model, parameters, rng):
        linear[part], mean[part] = given.linear, family.mean(given)
        y[part] = family.draw(given, rng)
        for whole, batch in zip(effects, drawn, strict=True):
            whole[part] = batch

    terms = map(TermDraws, model.terms, parameters.covariances, map(read_only, effects))
    return Predictive(
        read_only(linear),
        read_only(mean),
        read_only(y),
        read_only(parameters.beta),
        parameters.dispersion,
        tuple(terms),
        family.name,
    )
