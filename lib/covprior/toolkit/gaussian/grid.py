"""The posterior of one correlation by quadrature, quick enough to follow a slider."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from ...priors.lkj import LKJ
from ...support.arguments import Array, Distribution
from .likelihood import MixedModel


def rho_likelihood(
    model: MixedModel, rho: Array, priors: Sequence[Distribution], grids: Sequence[Array]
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
