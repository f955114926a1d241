"""The posterior of the covariance in a Gaussian mixed model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..numerics.rounding import inside, tidy
from ..priors.alternatives import InverseWishart
from ..priors.draws import Draws
from ..priors.joint import JointPrior
from ..priors.lkj import LKJ
from ..priors.scales import half_t
from ..support import arguments as check
from ..support.arguments import Array, Distribution, Seed
from ..support.distributions import is_discrete, require_scale, to_normal
from .coordinates import Chart, triangular
from .likelihood import MixedModel
from .smc import Particles

MAX_DRAWS = 100_000
MIN_ETA = 0.3
_PARTICLES = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Posterior(Draws):
    """Equally weighted posterior `Draws`.

    Attributes
    ----------
    sigma : ndarray, shape (n,)
        The residual standard deviation.
    ess : float
        The effective sample size n (1 - r) / (1 + r). Here r is the largest rank
        correlation left between a parameter and its value at the last resampling.
    """

    sigma: Array
    ess: float

    def _quantities(self) -> dict[str, Array]:
        return super()._quantities() | {"sigma": self.sigma}


def posterior(
    prior: JointPrior | InverseWishart,
    *,
    y: ArrayLike,
    X: ArrayLike,
    Z: ArrayLike,
    groups: ArrayLike,
    sigma: Distribution,
    n: int = 4000,
    rng: Seed = None,
) -> Posterior:
    r"""Draw from :math:`p(\Sigma, \sigma \mid y) \propto p(\Sigma)\,p(\sigma)\,L(\Sigma, \sigma)`.

    L is the likelihood of `MixedModel`, with the random effects and the fixed effects
    (flat prior) integrated out. This is for seeing what a prior does. It is not a
    general sampler: for anything outside the limits below, use `export`.

    Parameters
    ----------
    prior : JointPrior or InverseWishart
        On two or three effects. A JointPrior needs continuous scale priors, an LKJ
        prior with eta of at least 0.3, and dependence options below 1 in size.
    y, X, Z, groups : array_like
        As for `MixedModel`: one grouping factor, at most 1,000 groups and 20 fixed effects.
    sigma : frozen SciPy distribution
        A continuous scale prior for the residual standard deviation.
    n : int
        The number of draws, at most 100,000.
    rng : int, Generator or None

    Returns
    -------
    Posterior

    Raises
    ------
    SamplingError
        If the draws mix too slowly, or two independent runs disagree.

    Examples
    --------
    >>> from covprior import half_t, sleepstudy
    >>> subject, days, reaction = sleepstudy()
    >>> Z, wide = np.column_stack([np.ones(180), days]), half_t(3, 59.3)
    >>> prior = JointPrior([wide, wide], LKJ(dim=2, eta=1))
    >>> fit = posterior(prior, y=reaction, X=Z, Z=Z, groups=subject, sigma=wide, rng=0)
    >>> round(fit.sigma.mean())
    26
    """
    sigma, n = require_scale(sigma, "sigma"), check.whole(n, "n")
    _require_within_limits(prior, sigma, n)
    model = MixedModel(y=y, X=X, Z=Z, groups=groups)
    if model.dim != prior.dim:
        raise ValueError(f"Z has {model.dim} columns, but the prior has {prior.dim} effects.")
    rng = np.random.default_rng(rng)
    # The prior is simple in the user's basis and the likelihood in the centred one.
    # Moving in both copes with uncentred predictors and with scales near 0.
    charts = [Chart(np.eye(model.dim)), Chart(model.whitener)]

    def target(C: Array, sd: Array) -> Array:
        return _log_prior(prior, C) + sigma.logpdf(sd) + np.log(sd) + model.at_factor(C, sd)

    def launch(
        start: JointPrior | InverseWishart, start_sd: Distribution, basis: Array
    ) -> Particles:
        def density(C: Array, sd: Array) -> Array:
            return _log_prior(start, triangular(basis @ C)) + start_sd.logpdf(sd) + np.log(sd)

        draws = start.sample(_PARTICLES, rng)
        C = np.linalg.solve(basis, draws.tau[..., None] * np.linalg.cholesky(draws.corr))
        sd = start_sd.rvs(_PARTICLES, random_state=rng)
        return Particles(triangular(C), sd, density, target, charts, rng)

    # Where prior and data conflict, each can hold a mode of its own. So one run sets out
    # from the prior, and the other from a vague density on the scale of the data.
    size = half_t(3, model.spread)
    vague = JointPrior([size] * model.dim, LKJ(dim=model.dim, eta=1))
    with np.errstate(all="ignore"):  # Wild proposals overflow, and are rejected.
        first, second = (
            launch(prior, sigma, charts[0].basis),
            launch(vague, size, charts[1].basis),
        )
        if np.isfinite(second.gain).mean() < 0.1:  # A bounded prior rules that region out.
            second = launch(prior, sigma, charts[0].basis)
        first.temper()
        second.temper()
        pool = first.merged(second, each=max(_PARTICLES, (n + 1) // 2))
        memory = pool.settle()

    kept = rng.permutation(len(pool.C))[:n]
    tau = np.linalg.norm(pool.C[kept], axis=-1)
    L = pool.C[kept] / tau[..., None]
    R, names = (
        tidy(L @ L.mT, shrink=inside(model.dim)),
        check.effect_names(prior.names, prior.dim),
    )
    ess = n * (1 - memory) / (1 + memory)
    return Posterior(tau, R, names, check.read_only(pool.sigma[kept]), ess)


def _log_prior(prior: JointPrior | InverseWishart, C: Array) -> Array:
    """The log density of Sigma = C C' against the measure in `charts`, up to a constant."""
    log_det = 2 * np.log(np.einsum("nkk->nk", C)).sum(axis=1)
    if isinstance(prior, InverseWishart):
        solved = np.tile(np.linalg.cholesky(prior.scale), (len(C), 1, 1))
        for k in range(prior.dim):  # Forward substitution, which tolerates a wild C.
            solved[:, k] -= np.einsum("nj,njm->nm", C[:, k, :k], solved[:, :k])
            solved[:, k] /= C[:, k, k, None]
        return -(prior.df * log_det + np.sum(solved**2, axis=(1, 2))) / 2

    assert isinstance(prior.corr, LKJ)
    tau = np.linalg.norm(C, axis=-1).T
    log_det_R = log_det - 2 * np.log(tau).sum(axis=0)
    total = (prior.corr.eta - 1 + (prior.dim + 1) / 2) * log_det_R
    total += sum(s.logpdf(t) + np.log(t) for s, t in zip(prior.scales, tau, strict=True))
    if prior.independent:
        return total
    i, j = prior.tied_pair if prior.corr_dependence else (0, 1)
    rho = np.vecdot(C[:, i], C[:, j]) / (tau[i] * tau[j])
    z = np.array(list(map(to_normal, [*prior.scales, prior.corr.marginal()], [*tau, rho])))
    excess = np.linalg.inv(prior.latent_corr()) - np.eye(prior.dim + 1)
    return total - np.einsum("kn,kl,ln->n", z, excess, z) / 2


def _require_within_limits(prior: object, sigma: Distribution, n: int) -> None:
    scales = [sigma]
    if isinstance(prior, JointPrior) and isinstance(prior.corr, LKJ):
        scales += prior.scales
        if prior.corr.eta < MIN_ETA:
            raise ValueError(f"posterior needs eta >= {MIN_ETA}, not {prior.corr.eta:g}.")
        if 1 in (prior.scale_dependence, abs(prior.corr_dependence)):
            raise ValueError("A dependence of exactly 1 has no density. Use a smaller one.")
    elif not isinstance(prior, InverseWishart):
        raise TypeError(
            f"posterior takes a JointPrior with LKJ, or an InverseWishart, not:\n{prior!r}"
        )
    if prior.dim not in (2, 3):
        raise ValueError(f"posterior handles 2 or 3 random effects, not {prior.dim}. Use export.")
    if any(map(is_discrete, scales)):
        raise ValueError("posterior needs continuous priors on the scales and on sigma.")
    if n > MAX_DRAWS:
        raise ValueError(f"posterior gives at most {MAX_DRAWS:,} draws, not {n:,}.")
