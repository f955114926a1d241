"""Simulation from a mixed model before it has seen any data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from ..priors.draws import Draws, Prior, draw_from, quantile_table
from ..support import arguments as check
from ..support import design
from ..support.arguments import Array, Distribution, Seed
from ..support.distributions import is_frozen, require_frozen, require_scale
from ..support.table import Table

FAMILIES = ("gaussian", "bernoulli", "poisson")
_LOG_LARGEST = 709.0  # exp overflows just above this.


@dataclass(frozen=True, eq=False, repr=False)
class Predictive:
    """Simulated data sets, one for each draw from the prior.

    Attributes
    ----------
    draws : Draws
        The scales and correlations behind each data set.
    effects : ndarray, shape (n, J, q)
        The random effects of each group, in the order of `labels`.
    linear, mean, y : ndarray, shape (n, N)
        The linear predictor, the expected outcome and the outcome, in the order of the
        rows of `Z`.
    labels : tuple
        The J group labels, in order of first appearance.
    index : ndarray, shape (N,)
        For each row, the position of its group in `labels`.
    Z : ndarray, shape (N, q)
    family : str
    """

    draws: Draws
    effects: Array
    linear: Array
    mean: Array
    y: Array
    labels: tuple[Any, ...]
    index: NDArray[np.intp]
    Z: Array
    family: str

    def __repr__(self) -> str:
        n, N = self.y.shape
        return f"{n:,} simulated {self.family} data sets: {N:,} rows in {len(self.labels)} groups"

    def summary(self) -> Table:
        """Tabulate quantiles of the linear predictor, mean and outcome, over all rows."""
        return quantile_table({"linear": self.linear, "mean": self.mean, "y": self.y})


def prior_predictive(
    prior: Prior,
    Z: ArrayLike,
    groups: ArrayLike,
    *,
    family: str = "gaussian",
    n: int = 1000,
    rng: Seed = None,
    fixed: ArrayLike = 0.0,
    beta: Sequence[float | Distribution] | None = None,
    X: ArrayLike | None = None,
    sigma: float | Distribution | None = None,
) -> Predictive:
    r"""Simulate covariances, then random effects, then outcomes.

    For row i in group j, the linear predictor is

    .. math:: \text{fixed}_i + x_i^\mathsf{T} \beta + z_i^\mathsf{T} b_j,
        \qquad b_j \sim N_q(0, \Sigma).

    Parameters
    ----------
    prior : JointPrior, InverseWishart, HuangWand or Decov
    Z : array_like, shape (N, q)
        The predictors with random effects; a column of ones for the intercept.
    groups : array_like, shape (N,)
        Each row's group, with any labels and in any order.
    family : {"gaussian", "bernoulli", "poisson"}
        With the identity, logit and log link.
    n : int
        The number of data sets. A result above 4 GiB is refused.
    rng : int, Generator or None
    fixed : float or array_like, shape (N,)
        A known part of the linear predictor, such as a baseline or an offset.
    beta : sequence, optional
        Fixed effects: a number or a frozen SciPy distribution for each column of `X`.
    X : array_like, shape (N, p), optional
        The predictors with fixed effects; `Z` by default.
    sigma : float or scale prior, optional
        The residual standard deviation of a Gaussian model; 1 by default.

    Returns
    -------
    Predictive

    Notes
    -----
    Outcomes are floats. Poisson counts at rates above 1e12 use the normal
    approximation, and rates stop at exp(709), near the largest float.

    Examples
    --------
    >>> from covprior import Decov
    >>> Z = [[1, 0], [1, 1], [1, 0]]
    >>> prior_predictive(Decov(dim=2), Z, ["a", "a", "b"], family="poisson", n=50, rng=0)
    50 simulated poisson data sets: 3 rows in 2 groups
    """
    if family not in FAMILIES:
        raise ValueError(f"family must be one of {', '.join(FAMILIES)}, not {family!r}.")
    if sigma is not None and family != "gaussian":
        raise ValueError(f"A {family} model has no residual SD; leave sigma out.")
    Z = design.matrix(Z, "Z")
    N, q = Z.shape
    labels, index = design.group_index(groups, N)
    offset = design.vector(fixed if np.ndim(fixed) else np.full(N, fixed), "fixed", N)
    n = check.draw_count(n, 3 * N + len(labels) * q)
    rng = np.random.default_rng(rng)

    draws = draw_from(prior, n, rng)
    if len(draws.names) != q:
        raise ValueError(f"Z has shape {Z.shape}, but the prior has {len(draws.names)} effects.")
    factor = draws.tau[:, :, None] * np.linalg.cholesky(draws.corr)
    effects = rng.standard_normal((n, len(labels), q)) @ factor.mT
    X, coefficients = _fixed_effects(beta, X, Z, n, rng)
    residual_sd = _residual_sd(1.0 if sigma is None else sigma, n, rng)

    linear, y = np.empty((n, N)), np.empty((n, N))
    mean = linear if family == "gaussian" else np.empty((n, N))
    for part in check.chunks(n, N * q, budget=2**18):
        random_part = np.einsum("niq,iq->ni", effects[part][:, index], Z)
        linear[part] = offset + coefficients[part] @ X.T + random_part
        if family == "gaussian":
            y[part] = rng.normal(linear[part], residual_sd[part, None])
        elif family == "bernoulli":
            mean[part] = special.expit(linear[part])
            y[part] = rng.random(random_part.shape) < mean[part]
        else:
            mean[part] = np.exp(np.minimum(linear[part], _LOG_LARGEST))
            y[part] = _counts(mean[part], rng)
    b, line, mu, outcome = map(check.read_only, (effects, linear, mean, y))
    return Predictive(draws, b, line, mu, outcome, labels, index, Z, family)


def _counts(rate: Array, rng: np.random.Generator) -> Array:
    huge = rate > 1e12
    counts = rng.poisson(np.where(huge, 0, rate)).astype(float)
    counts[huge] = np.round(rng.normal(rate[huge], np.sqrt(rate[huge])))
    return counts


def _fixed_effects(
    beta: Sequence[Any] | None, X: ArrayLike | None, Z: Array, n: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    if beta is None:
        if X is not None:
            raise ValueError("X needs beta: one number or distribution for each column.")
        return np.empty((len(Z), 0)), np.empty((n, 0))
    predictors = Z if X is None else design.matrix(X, "X", len(Z))
    if not np.iterable(beta) or len(beta) != predictors.shape[1]:
        raise ValueError(
            "beta needs one entry for each column of X (by default Z), "
            f"whose shape is {predictors.shape}."
        )
    columns = [
        require_frozen(b, "beta", "stats.norm(0, 1)").rvs(n, random_state=rng)
        if is_frozen(b)
        else np.full(n, check.number(b, "Each fixed entry of beta"))
        for b in beta
    ]
    return predictors, np.column_stack(columns)


def _residual_sd(sigma: Any, n: int, rng: np.random.Generator) -> Array:
    if is_frozen(sigma):
        return require_scale(sigma, "sigma").rvs(n, random_state=rng)
    if check.number(sigma, "sigma") < 0:
        raise ValueError(f"sigma must be at least 0, but it is {sigma}.")
    return np.full(n, float(sigma))
