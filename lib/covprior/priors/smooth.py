"""Draws that change smoothly with a prior's parameters, for pictures that move."""

import numpy as np
from scipy import special

from ..support.arguments import TINY, Array
from .lkj import LKJ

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
