"""The priors that `posterior` takes, and their log densities."""

import numpy as np

from ..priors.alternatives import InverseWishart
from ..priors.joint import JointPrior
from ..priors.lkj import LKJ
from ..priors.pairwise import PairwisePrior
from ..support.arguments import Array, Distribution
from ..support.distributions import is_discrete, to_normal

MIN_ETA = 0.3
MAX_EFFECTS = 3


def require_density(prior: object, sigma: Distribution) -> None:
    """Refuse a prior that has no density, or one that the sampler is not tested on."""
    if not isinstance(prior, JointPrior | InverseWishart):
        raise TypeError(f"posterior takes a JointPrior or an InverseWishart, not:\n{prior!r}")
    if prior.dim > MAX_EFFECTS:
        raise ValueError(
            f"posterior handles 1, 2 or 3 random effects, not {prior.dim}. Use export."
        )
    parts = [sigma]
    if isinstance(prior, JointPrior):
        parts += prior.scales
        if isinstance(prior.corr, PairwisePrior):
            parts += prior.corr.pairs.values()
        if isinstance(prior.corr, LKJ) and prior.corr.eta < MIN_ETA:
            raise ValueError(f"posterior needs eta >= {MIN_ETA}, not {prior.corr.eta:g}.")
        if 1 in (prior.scale_dependence, abs(prior.corr_dependence)):
            raise ValueError("A dependence of exactly 1 has no density. Use a smaller one.")
    if any(map(is_discrete, parts)):
        raise ValueError("posterior needs continuous priors on scales, correlations and sigma.")


def log_prior(prior: JointPrior | InverseWishart, C: Array) -> Array:
    """Return the log density of Sigma = C C' against the measure in `coordinates`.

    A constant is left out.
    """
    log_det = 2 * np.log(np.einsum("nkk->nk", C)).sum(axis=1)
    if isinstance(prior, InverseWishart):
        solved = np.tile(np.linalg.cholesky(prior.scale), (len(C), 1, 1))
        for k in range(prior.dim):  # Forward substitution, which tolerates a wild C.
            solved[:, k] -= np.einsum("nj,njm->nm", C[:, k, :k], solved[:, :k])
            solved[:, k] /= C[:, k, k, None]
        return -(prior.df * log_det + np.sum(solved**2, axis=(1, 2))) / 2

    tau = np.linalg.norm(C, axis=-1).T
    log_det_R = log_det - 2 * np.log(tau).sum(axis=0)

    def rho(i: int, j: int) -> Array:
        return np.vecdot(C[:, i], C[:, j]) / (tau[i] * tau[j])

    # In terms of log tau and R, the measure is d(log tau) dR / det(R) ** ((q + 1) / 2).
    total = (prior.dim + 1) / 2 * log_det_R
    total += sum(s.logpdf(t) + np.log(t) for s, t in zip(prior.scales, tau, strict=True))
    if isinstance(prior.corr, LKJ):
        total += (prior.corr.eta - 1) * log_det_R
    if isinstance(prior.corr, PairwisePrior):
        total += sum(belief.logpdf(rho(*pair)) for pair, belief in prior.corr.pairs.items())
    if prior.independent:
        return total

    scores = list(map(to_normal, prior.scales, tau))
    if isinstance(prior.corr, LKJ) and prior.corr_dependence:
        scores.append(to_normal(prior.corr.marginal(), rho(*prior.tied_pair)))
    z, m = np.array(scores), len(scores)
    excess = np.linalg.inv(prior.latent_corr()[:m, :m]) - np.eye(m)  # The Gaussian copula.
    return total - np.einsum("kn,kl,ln->n", z, excess, z) / 2
