"""Sequential Monte Carlo for a covariance matrix and a residual SD.

A state is a lower-triangular C with Sigma = C C', and sigma. Its coordinates are
log sigma, the log scales and, for each entry below the diagonal, asinh(C[k, j] / C[k, k]);
for two effects that is atanh(rho). Densities are taken against the measure
d(log sigma) d(Sigma) / det(Sigma) ** ((q + 1) / 2), which no change of basis alters.

The particles follow start ** (1 - power) * target ** power while the power rises from
0 to 1. Each step reweights them, resamples them, and moves them by Metropolis-Hastings.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import optimize, special, stats

from ...priors.alternatives import Decov, HuangWand, InverseWishart
from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.pairwise import PairwisePrior
from ...support.arguments import Array
from ...support.distributions import is_discrete, is_frozen, to_normal
from ..models.terms import WholePrior

LogDensity = Callable[[Array, Array], Array]
MAX_STEPS = 100
MAX_SWEEPS = 60
_ADVICE = "Centre the predictors, check that the priors are in the units of y, or use export."


class SamplingError(RuntimeError):
    """The sampler's diagnostics are too poor for its draws to be trusted."""


def has_density(prior: object) -> bool:
    """Return whether a prior, and each of its parts, is continuous."""
    if isinstance(prior, JointPrior):
        is_matched = 1 in (prior.scale_dependence, abs(prior.corr_dependence))
        return not is_matched and all(map(has_density, [*prior.scales, prior.corr]))
    if isinstance(prior, PairwisePrior):
        return all(map(has_density, prior.pairs.values()))
    return not (is_frozen(prior) and is_discrete(prior))


def log_prior(prior: WholePrior, C: Array) -> Array:
    """Return the log density of Sigma = C C' against the measure above.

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


@dataclass(frozen=True, eq=False)
class Chart:
    """The coordinates of the effects after they are multiplied by `basis`."""

    basis: Array
    correlated: bool = True  # Otherwise C stays diagonal, and has no coordinates below that.

    @property
    def _below(self) -> tuple[Any, Any]:
        return np.tril_indices(len(self.basis) if self.correlated else 0, -1)

    def coordinates(self, C: Array, sigma: Array) -> Array:
        """Map states to points, one in each row."""
        C = triangular(self.basis @ C)
        i, j = self._below
        scales = np.log(np.linalg.norm(C, axis=-1))
        return np.column_stack([np.log(sigma), scales, np.arcsinh(C[:, i, j] / C[:, i, i])])

    def state(self, points: Array) -> tuple[Array, Array]:
        """Map points back to states."""
        q = len(self.basis)
        C = np.tile(np.eye(q), (len(points), 1, 1))
        C[:, *self._below] = np.sinh(points[:, q + 1 :])
        C *= (np.exp(points[:, 1 : q + 1]) / np.linalg.norm(C, axis=-1))[..., None]
        return triangular(np.linalg.inv(self.basis) @ C), np.exp(points[:, 0])

    def log_jacobian(self, points: Array) -> Array:
        """Return the log volume, in the invariant measure, of a unit box of points."""
        return np.log(np.cosh(points[:, len(self.basis) + 1 :])).sum(axis=1)


def triangular(M: Array) -> Array:
    """Return the Cholesky factors of M M' by Gram-Schmidt, without forming M M'."""
    rows, C = M.transpose(1, 2, 0).copy(), np.zeros_like(M)
    for k in range(len(rows)):
        C[:, k, k] = np.sqrt(np.einsum("jn,jn->n", rows[k], rows[k]))
        unit = rows[k] / C[:, k, k]
        overlap = np.einsum("ijn,jn->in", rows[k + 1 :], unit)
        rows[k + 1 :] -= overlap[:, None] * unit
        C[:, k + 1 :, k] = overlap.T
    return C


class _Fit:
    """A Student t with 6 degrees of freedom, fitted to a cloud of points."""

    def __init__(self, points: Array) -> None:
        self.centre, self.d = points.mean(axis=0), points.shape[1]
        self.shape = 0.9 * np.linalg.cholesky(np.cov(points.T) + 1e-14 * np.eye(self.d))

    def sample(self, n: int, rng: np.random.Generator) -> Array:
        noise = rng.standard_normal((n, self.d)) / np.sqrt(rng.chisquare(6, (n, 1)) / 6)
        return self.centre + noise @ self.shape.T

    def log_density(self, points: Array) -> Array:
        u = (points - self.centre) @ np.linalg.inv(self.shape).T
        return -(6 + self.d) / 2 * np.log1p(np.vecdot(u, u) / 6) - np.log(np.diag(self.shape)).sum()


@dataclass
class Particles:
    """States (C, sigma), drawn from `start` at first, and the densities that guide them."""

    C: Array
    sigma: Array
    start: LogDensity
    target: LogDensity
    charts: Sequence[Chart]
    rng: np.random.Generator
    power: float = 0.0
    _landmarks: dict[Chart, list[_Fit]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._base, self.gain = self._densities(self.C, self.sigma)

    def temper(self) -> None:
        """Raise the power to 1, in steps that each keep half of the effective size."""
        for _ in range(MAX_STEPS):
            usable = np.isfinite(self.gain)
            if usable.sum() < 100:
                break
            step = _largest_step(self.gain[usable], 1 - self.power)
            weights = special.softmax(np.where(usable, step * self.gain, -np.inf))
            edges, n = np.cumsum(weights), len(weights)
            kept = np.searchsorted(edges / edges[-1], (np.arange(n) + self.rng.random()) / n)
            self.C, self.sigma = self.C[kept], self.sigma[kept]
            self._base, self.gain = self._base[kept], self.gain[kept]
            self.power = 1.0 if step == 1 - self.power else self.power + step
            began = self._ranks()
            for _ in range(MAX_SWEEPS // 4):
                if self._sweep(began) < 0.5:
                    break
            if self.power == 1:
                return
        raise SamplingError(f"The sampler could not reach the posterior. {_ADVICE}")

    def merged(self, other: "Particles", each: int) -> "Particles":
        """Pool `each` particles of both runs. Jumps may then land where either run ended."""
        runs, kept = (self, other), np.arange(each) % len(self.C)
        C = np.concatenate([run.C[kept] for run in runs])
        sigma = np.concatenate([run.sigma[kept] for run in runs])
        landmarks = {
            chart: [_Fit(chart.coordinates(run.C, run.sigma)) for run in runs]
            for chart in self.charts
        }
        return Particles(C, sigma, _flat, self.target, self.charts, self.rng, 1, landmarks)

    def settle(self) -> float:
        """Move a merged pool until it forgets where it began and its two halves agree.

        That takes a rank correlation with the beginning below 0.1 for every coordinate, and
        distribution functions within 0.045 of each other. Return the largest such correlation.
        """
        began = self._ranks()
        for sweeps in range(1, MAX_SWEEPS + 1):
            memory = self._sweep(began)
            halves = np.split(self._points(), 2)
            gap = stats.ks_2samp(*halves, method="asymp").statistic.max()
            if memory < 0.1 and gap < 0.045:
                # Go on for a while, so that the draws are not picked for passing.
                return max([self._sweep(began) for _ in range(sweeps // 2 + 1)][-1], 0)
        raise SamplingError(
            f"After {MAX_SWEEPS} sweeps the draws have a correlation of {memory:.2f} with where "
            f"they began, and two runs differ by {gap:.2f} in probability. The posterior may "
            f"have separate modes. {_ADVICE}"
        )

    def _densities(self, C: Array, sigma: Array) -> tuple[Array, Array]:
        base = self.start(C, sigma)
        return base, self.target(C, sigma) - base

    def _points(self) -> Array:
        return np.hstack([chart.coordinates(self.C, self.sigma) for chart in self.charts])

    def _ranks(self) -> Array:
        return stats.zscore(stats.rankdata(self._points(), axis=0))

    def _sweep(self, began: Array) -> float:
        for chart in self.charts:
            self._move(chart, jump=True)
            self._move(chart, jump=False)
        return float(np.max(np.mean(began * self._ranks(), axis=0)))

    def _move(self, chart: Chart, jump: bool) -> None:
        """One Metropolis-Hastings step: a jump to a fresh point, or a local walk."""
        here, rng = chart.coordinates(self.C, self.sigma), self.rng
        n, fits = len(here), [_Fit(here), *self._landmarks.get(chart, [])]
        pick = rng.integers(len(fits), size=n), np.arange(n)
        if jump:
            there = np.array([fit.sample(n, rng) for fit in fits])[pick]
            log_ratio = np.logaddexp.reduce([fit.log_density(here) for fit in fits])
            log_ratio -= np.logaddexp.reduce([fit.log_density(there) for fit in fits])
        else:  # Steps of many sizes suit both the wide and the narrow parts of a funnel.
            step = np.array([fit.sample(n, rng) - fit.centre for fit in fits])[pick]
            there, log_ratio = (here + np.exp(rng.uniform(-2, 0.2, (n, 1))) * step, np.zeros(n))
        C, sigma = chart.state(there)
        base, gain = self._densities(C, sigma)
        log_ratio += base - self._base + self.power * (gain - self.gain)
        log_ratio += chart.log_jacobian(there) - chart.log_jacobian(here)
        take = np.isfinite(log_ratio) & (log_ratio > -rng.standard_exponential(n))
        self.C[take], self.sigma[take] = C[take], sigma[take]
        self._base[take], self.gain[take] = base[take], gain[take]


def _flat(C: Array, sigma: Array) -> Array:
    return np.zeros(len(C))


def _largest_step(gain: Array, most: float) -> float:
    def spare(log_step: float) -> float:
        weights = special.softmax(np.exp(log_step) * gain)
        return 1 / (len(gain) * np.sum(weights**2)) - 0.5

    if spare(np.log(most)) >= 0:
        return most
    return float(np.exp(optimize.brentq(spare, -740, np.log(most), xtol=1e-12)))
