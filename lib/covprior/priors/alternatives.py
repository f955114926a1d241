"""Priors that are not built from separate scale priors and a correlation prior."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from ..matrices.covariance import decompose, rescale
from ..numerics.rounding import inside, tidy
from ..support import arguments as check
from ..support.arguments import TINY, Array, Seed
from .draws import Draws
from .lkj import LKJ


@dataclass(frozen=True, kw_only=True, eq=False)
class InverseWishart:
    r"""The inverse Wishart prior, as in SciPy and Stan.

    .. math:: p(\Sigma) \propto \det(\Sigma)^{-(\nu + q + 1)/2}
        \exp(-\operatorname{tr}(S \Sigma^{-1}) / 2)

    Parameters
    ----------
    df : float
        Degrees of freedom :math:`\nu`, above q - 1. With q + 1 and a diagonal S, each
        correlation is uniform.
    scale : array_like, shape (q, q)
        The positive-definite matrix S, in the units of a covariance.
    names : sequence of str, optional
        Names of the effects.

    Examples
    --------
    >>> InverseWishart(df=3, scale=np.eye(2)).sample(5, rng=0).cov.shape
    (5, 2, 2)
    """

    df: float
    scale: Array
    names: Sequence[str] | None = None

    def __post_init__(self) -> None:
        scale, df = check.floats(self.scale, "scale"), check.number(self.df, "df")
        if scale.ndim != 2:
            raise ValueError(f"scale must be a matrix such as np.eye(2), not {self.scale!r}.")
        try:
            decompose(self.scale)
        except ValueError as error:
            raise ValueError(f"scale must be a covariance matrix. {error}") from None
        if df <= len(scale) - 1:
            raise ValueError(f"df must be above q - 1 = {len(scale) - 1}, but it is {df:g}.")
        names = check.effect_names(self.names, len(scale), scale=self.scale)
        check.assign(self, df=df, scale=check.read_only((scale + scale.T) / 2), names=names)

    @property
    def dim(self) -> int:
        """The number of random effects, q."""
        return len(self.scale)

    def __repr__(self) -> str:
        return f"InverseWishart(df={self.df:g}, scale={self.scale.tolist()})"

    def sample(self, n: int, rng: Seed = None) -> Draws:
        """Draw n covariance matrices."""
        q, n = self.dim, check.draw_count(n, 3 * self.dim**2)
        law = stats.invwishart(self.df, self.scale)
        with np.errstate(all="ignore"):
            cov = np.reshape(law.rvs(n, np.random.default_rng(rng)), (n, q, q))
        if not np.isfinite(cov).all():
            raise ValueError(f"At df={self.df:g} some draws overflow. Use df >= {q - 0.5:g}.")
        tau = np.sqrt(np.einsum("nkk->nk", cov))
        R = tidy(rescale(1 / tau, cov), shrink=inside(q))
        return Draws(tau, R, check.effect_names(self.names, q))


@dataclass(frozen=True, kw_only=True)
class HuangWand:
    r"""An inverse Wishart whose scale matrix has a prior of its own.

    .. math:: \Sigma \mid a \sim \text{IW}(\nu + q - 1,\ 2\nu \operatorname{diag}(1/a)),
        \qquad a_k \sim \text{InvGamma}(1/2,\ 1/A_k^2).

    Each scale is then half-t(:math:`\nu, A_k`), and at :math:`\nu = 2` each correlation
    is uniform. The scales and correlations are not independent.

    Parameters
    ----------
    scales : sequence of float
        The half-t scales :math:`A_k`, one for each effect.
    nu : float
        Degrees of freedom.
    names : sequence of str, optional
        Names of the effects.

    References
    ----------
    Huang and Wand (2013), Bayesian Analysis 8.

    Examples
    --------
    >>> HuangWand(scales=[1, 0.5]).sample(5, rng=0).tau.shape
    (5, 2)
    """

    scales: Sequence[float]
    nu: float = 2
    names: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if np.ndim(self.scales) != 1 or not len(self.scales):
            raise ValueError(f"scales must hold one number for each effect, not {self.scales!r}.")
        scales = tuple(check.positive(A, "Each of scales") for A in self.scales)
        names = check.effect_names(self.names, len(scales), scales=self.scales)
        check.assign(self, scales=scales, nu=check.positive(self.nu, "nu"), names=names)

    @property
    def dim(self) -> int:
        """The number of random effects, q."""
        return len(self.scales)

    def sample(self, n: int, rng: Seed = None) -> Draws:
        """Draw n covariance matrices."""
        rng, q = np.random.default_rng(rng), self.dim
        unit = InverseWishart(df=self.nu + q - 1, scale=np.eye(q), names=self.names)
        draws = unit.sample(n, rng)
        # A diagonal scale matrix only stretches the draws of IW(df, I).
        one_over_a = np.square(self.scales) * rng.standard_gamma(0.5, (n, q))
        return Draws(draws.tau * np.sqrt(2 * self.nu * one_over_a), draws.corr, draws.names)


@dataclass(frozen=True, kw_only=True)
class Decov:
    r"""rstanarm's prior as documented: one total variance, shared out among the effects.

    .. math:: \tau_k^2 = q\,s^2 \pi_k, \qquad s \sim \text{Gamma}, \quad
        \pi \sim \text{Dirichlet}, \quad R \sim \text{LKJ}.

    In Gaussian models rstanarm also multiplies s by the residual standard deviation.
    This class does not. From three effects on, rstanarm's code appears to differ from
    its documentation: `make_theta_L` scales the off-diagonal entries of a row of the
    Cholesky factor by the previous effect's SD. This class follows the documentation.

    Parameters
    ----------
    dim : int
        The number of random effects, q.
    regularization : float
        The LKJ shape.
    concentration : float
        The shape of the symmetric Dirichlet.
    shape, scale : float
        The shape and scale of the gamma.
    names : sequence of str, optional
        Names of the effects.

    Examples
    --------
    >>> Decov(dim=3).sample(5, rng=0).corr.shape
    (5, 3, 3)
    """

    dim: int
    regularization: float = 1
    concentration: float = 1
    shape: float = 1
    scale: float = 1
    names: Sequence[str] | None = None

    def __post_init__(self) -> None:
        for name in ("regularization", "concentration", "shape", "scale"):
            check.assign(self, **{name: check.positive(getattr(self, name), name)})
        dim = check.whole(self.dim, "dim")
        check.assign(self, dim=dim, names=check.effect_names(self.names, dim))

    def sample(self, n: int, rng: Seed = None) -> Draws:
        """Draw n covariance matrices."""
        rng, q = np.random.default_rng(rng), self.dim
        n = check.draw_count(n, q * (2 * q + 1))
        R = LKJ(dim=q, eta=self.regularization).sample(n, rng)
        shares = rng.dirichlet(np.full(q, self.concentration), n)
        tau = rng.gamma(self.shape, self.scale, (n, 1)) * np.sqrt(q * shares)
        return Draws(np.maximum(tau, TINY), R, check.effect_names(self.names, q))
