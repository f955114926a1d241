"""What a picture needs to follow a slider: draws and posteriors that change smoothly with eta."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import integrate, special

from ..support.arguments import TINY, Array, Distribution
from .lkj import LKJ
from .pairwise import PairwisePrior

_KNOTS = np.linspace(-4.5, 4.5, 46)


def lkj_factors(prior: LKJ, noise: Array) -> Array:
    """Turn fixed standard normals (n, at least q, at least q) into LKJ Cholesky factors.

    This is the construction of `LKJ.sample_cholesky`, but each chi-squared variable is
    the quantile that its diagonal normal picks. The quantiles are interpolated, which
    is good enough for a picture and no more.
    """
    q = prior.dim
    L = np.tril(noise[:, :q, :q])
    for k in range(q):
        knots = 2 * special.gammaincinv(prior.eta + (q - 1 - k) / 2, special.ndtr(_KNOTS))
        L[:, k, k] = np.exp(np.interp(L[:, k, k], _KNOTS, np.log(knots + TINY)) / 2)
    return L / np.sqrt(np.einsum("nkj,nkj->nk", L, L))[..., None]


def one_pair_factors(prior: PairwisePrior, noise: Array, grid: Array) -> tuple[Array, Array]:
    """Turn the same noise into factors F, with R = F F', for a belief f about a single pair.

    Such a prior is LKJ(1) times f. Put the pair first: the second row of the Cholesky factor
    then holds its correlation alone, and the rows are independent. So only that row changes.
    Its correlation's density, f times LKJ(1)'s marginal, is returned too, on the grid.
    """
    [(pair, belief)], flat = prior.pairs.items(), LKJ(dim=prior.dim, eta=1)
    density = belief.pdf(grid) * flat.marginal().pdf(grid)
    below = integrate.cumulative_trapezoid(density, grid, initial=0)
    L = lkj_factors(flat, noise)
    rho = np.interp(special.ndtr(noise[:, 1, 0]), below / below[-1], grid)
    L[:, 1, 0], L[:, 1, 1] = rho, np.sqrt(1 - rho**2)
    order = [*pair, *(k for k in range(prior.dim) if k not in pair)]
    return L[:, np.argsort(order)], density / below[-1]


def rho_likelihood(
    model: Any, rho: Array, priors: Sequence[Distribution], grids: Sequence[Array]
) -> Array:
    r"""Give the likelihood of rho in a model with two effects, scaled to a top of 1.

    .. math:: L(\rho) = \int L(\tau_0, \tau_1, \rho, \sigma)\,
        p(\tau_0)\,p(\tau_1)\,p(\sigma)\,d\tau_0\,d\tau_1\,d\sigma

    Parameters
    ----------
    model : MixedModel
    rho : ndarray
        The correlations at which to evaluate it.
    priors, grids : sequences of three
        For tau_0, tau_1 and sigma: the prior, and rising values that cover the
        posterior and are evenly spaced in their logarithm.
    """
    tau0, tau1, sigma = points = [axis.ravel() for axis in np.meshgrid(*grids)]
    log_weight = sum(p.logpdf(x) + np.log(x) for p, x in zip(priors, points, strict=True))
    C = np.zeros((len(sigma), 2, 2))
    C[:, 0, 0] = tau0
    logs = np.empty(len(rho))
    for k, value in enumerate(rho):
        C[:, 1, 0], C[:, 1, 1] = tau1 * value, tau1 * np.sqrt(1 - value**2)
        logs[k] = special.logsumexp(model.at_factor(C, sigma) + log_weight)
    return np.exp(logs - logs.max())


def rho_posterior(edges: Array, likelihood: Array, eta: float) -> Array:
    """Give the posterior probability of each cell between `edges`, under LKJ(eta).

    `likelihood` holds one value for each cell. The prior mass of a cell is exact, so a
    density that diverges at -1 and 1 does no harm.
    """
    mass = np.diff(LKJ(dim=2, eta=eta).marginal().cdf(edges)) * likelihood
    return mass / mass.sum()
