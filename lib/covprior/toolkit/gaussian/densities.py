"""The log density of a prior on a covariance matrix, and the priors that our sampler takes."""

import numpy as np
from scipy import stats

from ...priors.alternatives import Decov, HuangWand, InverseWishart
from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.naming import WholePrior
from ...priors.pairwise import PairwisePrior
from ...support.arguments import Array, Distribution
from ...support.distributions import is_discrete, is_frozen, to_normal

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
    if isinstance(prior, JointPrior) and isinstance(prior.corr, LKJ) and prior.corr.eta < MIN_ETA:
        raise ValueError(f"posterior needs eta >= {MIN_ETA}, not {prior.corr.eta:g}.")
    if not (has_density(prior) and has_density(sigma)):
        raise ValueError(
            "posterior needs continuous priors on scales, correlations and sigma. A dependence of "
            "exactly 1 has no density either: use a smaller one."
        )


def has_density(prior: object) -> bool:
    """Return whether a prior, and each of its parts, is continuous."""
    if isinstance(prior, JointPrior):
        is_matched = 1 in (prior.scale_dependence, abs(prior.corr_dependence))
        return not is_matched and all(map(has_density, [*prior.scales, prior.corr]))
    if isinstance(prior, PairwisePrior):
        return all(map(has_density, prior.pairs.values()))
    return not (is_frozen(prior) and is_discrete(prior))


def log_prior(prior: WholePrior, C: Array) -> Array:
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
    if isinstance(prior, HuangWand):  # With its a integrated out, as in their paper.
        precisions = np.sum(np.linalg.inv(C) ** 2, axis=1)
        each = np.log(prior.nu * precisions + np.power(prior.scales, -2.0)).sum(axis=1)
        return -((prior.nu + prior.dim - 1) * log_det + (prior.nu + prior.dim) * each) / 2

    tau = np.linalg.norm(C, axis=-1).T
    log_det_R = log_det - 2 * np.log(tau).sum(axis=0)

    def rho(i: int, j: int) -> Array:
        return np.vecdot(C[:, i], C[:, j]) / (tau[i] * tau[j])

    # In terms of log tau and R, the measure is d(log tau) dR / det(R) ** ((q + 1) / 2).
    total = (prior.dim + 1) / 2 * log_det_R
    if isinstance(prior, Decov):
        s = np.sqrt(np.mean(tau**2, axis=0))
        total += stats.gamma.logpdf(s, prior.shape, scale=prior.scale) + np.log(s)
        total += 2 * prior.concentration * np.log(tau / s).sum(axis=0)
        return total + (prior.regularization - 1) * log_det_R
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
