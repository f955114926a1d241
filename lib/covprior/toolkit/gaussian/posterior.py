"""The posterior of a Gaussian mixed model given as arrays, under one prior or several."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ...numerics.rounding import inside, tidy
from ...priors.alternatives import InverseWishart
from ...priors.draws import Draws, quantiles
from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.scales import half_t
from ...priors.uncorrelated import Uncorrelated
from ...support import arguments as check
from ...support.arguments import Array, Distribution, Seed
from ...support.distributions import require_scale
from ...support.labels import require_same_rows
from ...support.report import Drawing, Part, Report
from ...support.table import Table
from ..models.arrays import effect_columns, fixed_columns, whole_prior
from ..models.terms import WholePrior, rearranged, shared_names
from .likelihood import MixedModel
from .sampler import Chart, Particles, SamplingError, has_density, log_prior, triangular

if TYPE_CHECKING:
    from ...plots.style import Picture

MAX_DRAWS = 100_000
MAX_EFFECTS = 3
MIN_ETA = 0.3
_PARTICLES = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Posterior(Draws):
    """Equally weighted posterior `Draws`.

    Attributes
    ----------
    beta : ndarray, shape (n, p)
        The fixed effects, in the order of the columns of X.
    beta_names : tuple of str
        The labels of those columns; the effects' names if X is Z; otherwise x0, x1, ...
    sigma : ndarray, shape (n,)
        The residual standard deviation.
    ess : float
        The effective sample size n (1 - r) / (1 + r). Here r is the largest rank
        correlation left between a parameter and its value at the last resampling.
    """

    sigma: Array
    ess: float
    beta: Array
    beta_names: tuple[str, ...]

    def quantities(self) -> dict[str, Array]:
        """Give the draws of every parameter by name, with the fixed effects first."""
        fixed = {f"beta[{name}]": self.beta[:, k] for k, name in enumerate(self.beta_names)}
        return fixed | super().quantities() | {"sigma": self.sigma}


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity(Report):
    """The result of `sensitivity` for arrays. Print it, or let a notebook display it.

    Attributes
    ----------
    posteriors : mapping
        The `Posterior` under each prior's label.
    """

    posteriors: Mapping[str, Posterior]

    @cached_property
    def _intervals(self) -> dict[str, dict[str, list[float]]]:
        """For each parameter and then each prior: the 2.5%, 50% and 97.5% quantiles."""
        found: dict[str, dict[str, list[float]]] = {}
        for label, fit in self.posteriors.items():
            for name, values in fit.quantities().items():
                if not name.startswith("cov["):
                    ends = quantiles(values, (0.025, 0.5, 0.975))
                    found.setdefault(name, {})[label] = ends.tolist()
        return found

    @cached_property
    def table(self) -> Table:
        """One row for each parameter and prior, such as ``table["beta[days]: LKJ(1)"]``."""
        rows = {
            f"{name}: {label}": [low, median, high, (high - low) / 2]
            for name, by_prior in self._intervals.items()
            for label, (low, median, high) in by_prior.items()
        }
        return Table(["2.5%", "median", "97.5%", "half-width"], rows)

    def to_frame(self) -> Any:
        """Give the table as a pandas data frame."""
        return self.table.to_frame()

    def figure(self) -> Picture:
        """Draw one panel for each parameter, with one interval for each prior."""
        from ...plots.reports import under_each_prior  # Matplotlib loads only now.

        return under_each_prior(self._intervals)

    def _parts(self) -> list[Part]:
        return [Drawing(self.figure), self.table]


def posteriors(priors: Any, **arguments: Any) -> dict[str, Posterior]:
    """Fit the same data under each prior, all with the same names for their effects."""
    if not isinstance(priors, Mapping):
        raise TypeError(f'priors must look like {{"LKJ(1)": prior, ...}}, not {priors!r}.')
    priors = {label: whole_prior(prior) for label, prior in priors.items()}
    names, fits = shared_names(list(priors.values())), {}
    for label, prior in priors.items():
        if isinstance(prior, WholePrior):
            prior = rearranged(prior, range(len(names)), names)
        with about(label):
            fits[str(label)] = sample_posterior(prior, **arguments)
    return fits


@contextmanager
def about(label: object) -> Iterator[None]:
    """Say in any error which prior it concerns."""
    try:
        yield
    except (SamplingError, TypeError, ValueError) as error:
        raise type(error)(f"With the prior {label!r}: {error}") from None


def sample_posterior(
    prior: JointPrior | InverseWishart,
    *,
    y: ArrayLike,
    X: ArrayLike,
    Z: ArrayLike,
    groups: ArrayLike,
    sigma: Distribution,
    n: int,
    rng: Seed,
) -> Posterior:
    r"""Draw from :math:`p(\Sigma, \sigma \mid y)`, and then the fixed effects exactly."""
    prior = whole_prior(prior)
    sigma, n = require_scale(sigma, "sigma"), check.whole(n, "n")
    _require_density(prior, sigma)
    if n > MAX_DRAWS:
        raise ValueError(f"posterior gives at most {MAX_DRAWS:,} draws, not {n:,}.")
    require_same_rows(y=y, X=X, Z=Z, groups=groups)
    effects = effect_columns(Z, check.effect_names(prior.names, prior.dim))
    model = MixedModel(y=y, X=X, Z=effects.values, groups=groups)
    rng = np.random.default_rng(rng)

    with np.errstate(all="ignore"):  # Wild proposals overflow, and are rejected.
        pool = _tempered(prior, sigma, model, n, rng)
        memory = pool.settle()
    kept = rng.permutation(len(pool.C))[:n]
    C, sd = pool.C[kept], pool.sigma[kept]
    tau = np.linalg.norm(C, axis=-1)
    L = C / tau[..., None]
    return Posterior(
        tau,
        tidy(L @ L.mT, shrink=inside(model.dim)),
        effects.names,
        sigma=check.read_only(sd),
        ess=n * (1 - memory) / (1 + memory),
        beta=check.read_only(model.draw_beta(C, sd, rng)),
        beta_names=fixed_columns(X, effects).names,
    )


def _require_density(prior: object, sigma: Distribution) -> None:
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


def _tempered(
    prior: JointPrior | InverseWishart,
    sigma: Distribution,
    model: MixedModel,
    n: int,
    rng: np.random.Generator,
) -> Particles:
    """Carry two runs to the posterior, and pool them.

    Where prior and data conflict, each can hold a mode of its own. So one run sets out
    from the prior, and the other from a vague density on the scale of the data.
    """
    q, size = model.dim, half_t(3, model.spread)
    # The prior is simple in the user's basis and the likelihood in the centred one.
    # Moving in both copes with uncentred predictors and with scales near 0.
    if isinstance(prior, JointPrior) and isinstance(prior.corr, Uncorrelated):
        sizes = np.diag(np.linalg.norm(model.whitener, axis=0))  # Centring would correlate them.
        charts = [Chart(np.eye(q), correlated=False), Chart(sizes, correlated=False)]
        vague = JointPrior([size] * q, prior.corr)
    else:
        charts = [Chart(np.eye(q)), Chart(model.whitener)]
        vague = JointPrior([size] * q, LKJ(dim=q, eta=1))

    def target(C: Array, sd: Array) -> Array:
        return log_prior(prior, C) + sigma.logpdf(sd) + np.log(sd) + model.at_factor(C, sd)

    def launch(
        start: JointPrior | InverseWishart, start_sd: Distribution, chart: Chart
    ) -> Particles:
        def density(C: Array, sd: Array) -> Array:
            return log_prior(start, triangular(chart.basis @ C)) + start_sd.logpdf(sd) + np.log(sd)

        draws = start.sample(_PARTICLES, rng)
        C = np.linalg.solve(chart.basis, draws.tau[..., None] * np.linalg.cholesky(draws.corr))
        sd = start_sd.rvs(_PARTICLES, random_state=rng)
        return Particles(triangular(C), sd, density, target, charts, rng)

    first, second = launch(prior, sigma, charts[0]), launch(vague, size, charts[1])
    if np.isfinite(second.gain).mean() < 0.1:  # A bounded prior rules that region out.
        second = launch(prior, sigma, charts[0])
    first.temper()
    second.temper()
    return first.merged(second, each=max(_PARTICLES, (n + 1) // 2))
