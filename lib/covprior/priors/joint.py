"""A joint prior on the scales and the correlation matrix."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import KW_ONLY, dataclass
from functools import cache
from itertools import combinations

import numpy as np
from scipy import special

from ..numerics.laws import absolute_moment
from ..numerics.quadrature import UNKNOWN, product_moment, smoothed
from ..support import arguments as check
from ..support.arguments import HUGE, TINY, Array, Distribution, Seed
from ..support.distributions import describe, draw, from_normal, moment, require_scale
from .draws import Draws
from .lkj import LKJ
from .pairwise import PairwisePrior
from .uncorrelated import Uncorrelated

_ONE_EFFECT = Uncorrelated(dim=1)


@dataclass(frozen=True, eq=False, repr=False)
class JointPrior:
    r"""A prior on :math:`(\tau, R)`, and so on :math:`\Sigma = D R D`.

    By default everything is independent: :math:`p(\tau, R) = p(R) \prod_k p(\tau_k)`.
    The two dependence options leave every marginal exactly as given. They act on
    standard normal latents :math:`w_k`, with :math:`\tau_k = F_k^{-1}(\Phi(w_k))`.

    Parameters
    ----------
    scales : sequence of frozen SciPy distributions
        One prior on the positive numbers for each effect.
    corr : LKJ, PairwisePrior or Uncorrelated
        The prior on the correlation matrix. One effect needs none.
    names : sequence of str, optional
        Names of the effects; b0, b1, ... by default.
    scale_dependence : float in [0, 1]
        The correlation between any two latents. 0 gives independent scales, and 1
        matched scales, which all sit at the same quantile of their priors.
    corr_dependence : float in [-1, 1]
        The correlation between the mean of the latents and the normal score of one
        correlation. Above 0, large scales go with a positive correlation. It leaves
        the joint law of the scales alone, and needs an LKJ prior.
    tied_pair : (int, int)
        The correlation that `corr_dependence` refers to.

    Notes
    -----
    `cov_mean`, `cov_sd` and `cov_abs_mean` use closed forms, or quadrature where there is
    dependence. They raise an error that points to `sample` for a `PairwisePrior`, for dependent
    discrete scales with over 25 values, and for tails so heavy that a moment barely exists.

    Examples
    --------
    >>> from covprior import half_normal
    >>> prior = JointPrior([half_normal(0.5), half_normal(0.2)], LKJ(dim=2, eta=1))
    >>> float(prior.cov_sd()[0, 1].round(6))
    0.057735
    """

    scales: Sequence[Distribution]
    corr: LKJ | PairwisePrior | Uncorrelated = _ONE_EFFECT
    _: KW_ONLY
    names: Sequence[str] | None = None
    scale_dependence: float = 0.0
    corr_dependence: float = 0.0
    tied_pair: tuple[int, int] = (0, 1)

    def __post_init__(self) -> None:
        if not isinstance(self.corr, LKJ | PairwisePrior | Uncorrelated):
            raise TypeError(f"corr must be a prior such as LKJ(dim=2, eta=1), not {self.corr!r}.")
        if not np.iterable(self.scales) or isinstance(self.scales, Mapping | Set):
            raise TypeError("scales must be a list with one prior for each effect.")
        scales = tuple(require_scale(s, f"scales[{k}]") for k, s in enumerate(self.scales))
        if len(scales) != self.dim:
            raise ValueError(
                f"There are {len(scales)} scale priors but corr has dim={self.dim}. For two "
                "effects, say, give two scale priors, and give corr as LKJ(dim=2, eta=2)."
            )
        names = check.effect_names(self.names, self.dim, scales=self.scales)
        check.assign(self, scales=scales, names=names)
        for name, low in (("scale_dependence", 0), ("corr_dependence", -1)):
            value = check.number(getattr(self, name), name)
            if not low <= value <= 1:
                raise ValueError(f"{name} must be from {low} to 1, but it is {value:g}.")
            check.assign(self, **{name: value})
        if self.corr_dependence:
            check.assign(self, tied_pair=check.pair(self.tied_pair, self.dim))
            if not isinstance(self.corr, LKJ):
                raise ValueError("corr_dependence needs an LKJ prior, whose marginal is known.")

    @property
    def dim(self) -> int:
        """The number of random effects, q."""
        return self.corr.dim

    @property
    def independent(self) -> bool:
        """Whether the prior is the plain product of its marginals."""
        return not (self.scale_dependence or self.corr_dependence)

    def sample(self, n: int, rng: Seed = None) -> Draws:
        """Draw n sets of scales and correlations. A result above 4 GiB is refused."""
        n = check.draw_count(n, self.dim * (2 * self.dim + 1))
        rng = np.random.default_rng(rng)
        R, tau = self.corr.sample(n, rng), np.empty((n, self.dim))
        z = None if self.independent else self._latents(R, rng)
        for k, scale in enumerate(self.scales):
            tau[:, k] = draw(scale, n, rng) if z is None else from_normal(scale, z[k])
        np.clip(tau, TINY, HUGE, out=tau)  # A vague prior's draws can underflow, or overflow.
        return Draws(tau, R, check.effect_names(self.names, self.dim))

    def cov_mean(self) -> Array:
        r"""Give the exact means :math:`E(\tau_k \tau_l \rho_{kl})`, shape (q, q).

        A mean that diverges is ``inf``, and one that is undefined is ``nan``.
        """
        return self._moments(np.positive, power=1)

    def cov_abs_mean(self) -> Array:
        r"""Give the exact means :math:`E|\Sigma_{kl}|`, shape (q, q); ``inf`` if divergent."""
        return self._moments(np.abs, power=1)

    def cov_sd(self) -> Array:
        r"""Give the exact :math:`\sqrt{E(\Sigma_{kl}^2) - E(\Sigma_{kl})^2}`, shape (q, q).

        It is ``inf`` wherever the second moment diverges.
        """
        second = self._moments(np.square, power=2)
        finite = np.isfinite(second)
        mean = np.where(finite, self.cov_mean(), 0) if finite.any() else 0
        return np.sqrt(np.maximum(second - mean**2, 0))

    def latent_corr(self) -> Array:
        """Give the correlation matrix of the q latents and the tied correlation's score."""
        matrix = np.full((self.dim + 1, self.dim + 1), self.scale_dependence)
        matrix[-1] = matrix[:, -1] = self.corr_dependence * self._latent_mean_sd()
        np.fill_diagonal(matrix, 1)
        return matrix

    def _latent_mean_sd(self) -> float:
        return math.sqrt((1 + (self.dim - 1) * self.scale_dependence) / self.dim)

    def _marginal(self) -> Distribution:
        if not isinstance(self.corr, LKJ):
            raise ValueError(f"A PairwisePrior has no exact moments. {UNKNOWN}")
        return self.corr.marginal()

    def _latents(self, R: Array, rng: np.random.Generator) -> Array:
        r"""Draw the latents, shape (q, n), as their mean plus departures from it.

        With a = `scale_dependence`, c = `corr_dependence`, the tied correlation's normal
        score u, and independent standard normals e and :math:`v_k`,

        .. math:: w_k = \sqrt{\frac{1 + (q - 1) a}{q}}\,\big(c\,u + \sqrt{1 - c^2}\,e\big)
            + \sqrt{1 - a}\,(v_k - \bar v).
        """
        level = rng.standard_normal(len(R))
        noise = rng.standard_normal((self.dim, len(R)))
        if c := self.corr_dependence:
            level = c * self._normal_score(R[:, *self.tied_pair], rng) + math.sqrt(1 - c**2) * level
        departures = math.sqrt(1 - self.scale_dependence) * (noise - noise.mean(axis=0))
        return self._latent_mean_sd() * level + departures

    def _normal_score(self, rho: Array, rng: np.random.Generator) -> Array:
        """The standard normal value with the same quantile as each correlation."""
        edge = 1 - 1e-10
        tail = self._marginal().sf(np.minimum(np.abs(rho), edge))
        # At tiny eta, rounding heaps draws at -1 and 1. Spread their ranks out again.
        tail *= np.where(np.abs(rho) > edge, 1 - rng.random(len(rho)), 1)
        return -np.sign(rho) * special.ndtri(tail)

    def _moments(self, h: Callable[[Array], Array], power: int) -> Array:
        """The means of (tau_k tau_l) ** power * h(rho_kl), where h is rho, |rho| or rho^2."""
        result = np.diag([moment(scale, 2 * power) for scale in self.scales])
        if isinstance(self.corr, Uncorrelated):
            return result

        @cache  # Effects often share a scale prior, and a quadrature is slow.
        def scale_part(first: Distribution, second: Distribution) -> float:
            return product_moment(first, second, power, self.scale_dependence)

        for i, j in combinations(range(self.dim), 2):
            scales = scale_part(self.scales[i], self.scales[j])
            # Any two LKJ correlations are independent, so a tie reaches one pair only.
            if self.corr_dependence and (i, j) == self.tied_pair:
                value = self._tied_moment(h, power, scales)
            elif h is np.positive:  # rho is symmetric about 0.
                value = self._marginal().mean() * scales if math.isfinite(scales) else math.nan
            else:
                value = scales * float(absolute_moment(self._marginal().args[0], power))
            result[i, j] = result[j, i] = value
        return result

    def _tied_moment(self, h: Callable[[Array], Array], power: int, scale_part: float) -> float:
        """The same mean for the tied pair, whose correlation moves with its two scales."""
        if math.isinf(scale_part):
            if h is np.positive:
                raise ValueError(
                    "With tails this heavy, the tied covariance has no finite mean. "
                    "Use quantiles of prior.sample(n) instead."
                )
            return math.inf
        law = self._marginal()
        # The correlation of rho's normal score with the standardised sum of the two latents.
        link = self.latent_corr()[0, -1] * math.sqrt(2 / (1 + self.scale_dependence))
        weight = smoothed(lambda score: h(from_normal(law, score)), link)
        first, second = (self.scales[k] for k in self.tied_pair)
        return product_moment(first, second, power, self.scale_dependence, weight)

    def __repr__(self) -> str:
        names = check.effect_names(self.names, self.dim)
        taus = [f"tau[{name}]" for name in names]
        lines = [f"{t} ~ {describe(s)}" for t, s in zip(taus, self.scales, strict=True)]
        if self.dim == 1:
            return lines[0]
        lines.append(f"R ~ {self.corr!r}")
        scales = "p(tau)" if self.scale_dependence else " ".join(f"p({t})" for t in taus)
        if self.corr_dependence:
            i, j = self.tied_pair
            lines.append("p(tau, R) = p(tau | R) p(R)")
            tie = f"tied to rho[{names[i]}, {names[j]}] (corr_dependence {self.corr_dependence:g})"
        else:
            lines.append(f"p(tau, R) = {scales} p(R)")
            tie = "independent of R"
        among = (
            f"depend on each other (scale_dependence {self.scale_dependence:g})"
            if self.scale_dependence
            else "are independent of each other"
        )
        return "\n".join([*lines, f"The scales {among}, and are {tie}."])
