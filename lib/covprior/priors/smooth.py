"""Draws that change smoothly with a prior's parameters, for pictures that move."""

import numpy as np
from scipy import integrate, special

from ..support.arguments import TINY, Array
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
