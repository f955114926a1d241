"""The LKJ prior on correlation matrices."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, special

from ..numerics import bartlett
from ..numerics.laws import beta_product_cdf, correlation_law, log_gamma_ratio
from ..numerics.rounding import ROUNDING, inside, log_determinant, log_squared_diagonal
from ..support import arguments as check
from ..support.arguments import Array, Distribution, Seed


def draw_one(dim: int, eta: float, rng: np.random.Generator) -> Array:
    r"""Draw one LKJ correlation matrix, in the plainest way (Bartlett's construction).

    Row k of L starts as k standard normals, and then the square root of a chi-squared
    variable with :math:`2\eta + q - 1 - k` degrees of freedom. Scaling each row to unit
    length makes :math:`L L^\mathsf{T}` a correlation matrix. `LKJ.sample` takes the same
    steps for many matrices at once.
    """
    L = np.zeros((dim, dim))
    for k in range(dim):
        L[k, :k] = rng.standard_normal(k)
        L[k, k] = math.sqrt(rng.chisquare(2 * eta + dim - 1 - k))
        L[k] /= np.linalg.norm(L[k])
    return L @ L.T


@dataclass(frozen=True, kw_only=True)
class LKJ:
    r"""The prior :math:`p(R) \propto \det(R)^{\eta - 1}` on valid correlation matrices.

    Parameters
    ----------
    dim : int
        The number of random effects, q.
    eta : float
        The shape :math:`\eta > 0`. At 1 the density is constant over valid matrices.
        Larger values favour matrices near the identity, smaller ones nearly singular
        matrices.

    References
    ----------
    Lewandowski, Kurowicka and Joe (2009), Journal of Multivariate Analysis 100.

    Examples
    --------
    >>> rho = LKJ(dim=2, eta=2).marginal()
    >>> float(round(rho.cdf(0.5) - rho.cdf(-0.5), 6))
    0.6875
    """

    dim: int
    eta: float

    def __post_init__(self) -> None:
        check.assign(self, dim=check.whole(self.dim, "dim"), eta=check.positive(self.eta, "eta"))

    def __repr__(self) -> str:
        return f"LKJ(dim={self.dim}, eta={self.eta:.7g})"

    @classmethod
    def from_statement(cls, *, dim: int, within: float, prob: float) -> Self:
        r"""Find the LKJ prior with :math:`P(|\rho| < \text{within}) = \text{prob}`.

        Parameters
        ----------
        dim : int
            The number of random effects, at least 2.
        within, prob : float
            Both strictly between 0 and 1.

        Raises
        ------
        ValueError
            If no eta meets the statement. The message gives the possible range.

        Examples
        --------
        >>> LKJ.from_statement(dim=2, within=0.5, prob=0.9)
        LKJ(dim=2, eta=4.939743)
        """
        q = check.whole(dim, "dim", least=2)
        within, prob = check.number(within, "within"), check.number(prob, "prob")
        if not 1e-12 <= within < 1:
            raise ValueError(f"within must be above 0 (1e-12) and below 1, not {within:g}.")

        def probability(log_eta: float) -> float:
            return special.betainc(0.5, math.exp(log_eta) + (q - 2) / 2, within**2)

        least = probability(-200)  # The probability grows with eta.
        if not least < prob < 1:
            raise ValueError(
                f"No eta gives P(|rho| < {within:g}) = {prob:g} with dim={q}. In this "
                f"dimension the probability lies strictly between {round(least, 6):g} "
                "and 1. Choose a prob in that range, or another interval."
            )
        log_eta = optimize.brentq(lambda x: probability(x) - prob, -200, 200, xtol=1e-14)
        return cls(dim=q, eta=math.exp(log_eta))

    def marginal(self) -> Distribution:
        r"""Give the law of any one correlation, as a frozen SciPy distribution.

        :math:`(\rho + 1)/2` is Beta(:math:`\alpha, \alpha`) with
        :math:`\alpha = \eta - 1 + q/2`, so :math:`\rho` has mean 0 and variance
        :math:`1/(2\eta + q - 1)`.
        """
        if self.dim == 1:
            raise ValueError("With dim=1 there is no correlation; a marginal needs dim >= 2.")
        return correlation_law(self.eta + (self.dim - 2) / 2)

    def prob_within(self, within: ArrayLike) -> Any:
        r"""Give :math:`P(|\rho| < \text{within})` for any one correlation.

        It follows from :math:`\rho^2 \sim \text{Beta}(1/2,\ \eta - 1 + q/2)`.

        Examples
        --------
        >>> round(float(LKJ(dim=2, eta=2).prob_within(0.5)), 6)
        0.6875
        """
        (a,) = self.marginal().args
        return special.betainc(0.5, a, np.clip(check.floats(within, "within"), 0, 1) ** 2)

    def det_cdf(self, x: ArrayLike) -> Any:
        r"""Give :math:`P(\det R \le x)`, by quadrature.

        The determinant is a product of independent
        Beta(:math:`\eta + (q - 1 - k)/2,\ k/2`) variables, k = 1, ..., q - 1.

        Examples
        --------
        >>> round(float(LKJ(dim=3, eta=1).det_cdf(0.1)), 5)
        0.17288
        """
        x = check.floats(x, "x")
        result = np.where(np.isnan(x), np.nan, x >= 1)
        between = (x > 0) & (x < 1)
        if self.dim > 1 and between.any():
            result[between] = beta_product_cdf(x[between], *self._beta_shapes())
        return result[()]

    def logpdf(self, R: ArrayLike) -> Any:
        r"""Give the log density :math:`(\eta - 1) \log\det R - \log c`.

        .. math:: c = \prod_{k=1}^{q-1} \pi^{k/2}\,
            \frac{\Gamma(\eta + (q - 1 - k)/2)}{\Gamma(\eta + (q - 1)/2)}

        Parameters
        ----------
        R : array_like, shape (..., q, q)

        Returns
        -------
        float or ndarray, shape (...)
            ``-inf`` where R is not a valid correlation matrix.
        """
        R = check.squares(R, "R", self.dim)
        flat = R.reshape(-1, self.dim, self.dim)
        log_det = np.empty(len(flat))
        for part in check.chunks(len(flat), self.dim**2):
            log_det[part] = log_determinant(flat[part])
        density = (self.eta - 1) * log_det - self._log_constant()
        return np.where(np.isnan(log_det), -np.inf, density).reshape(R.shape[:-2])[()]

    def logpdf_cholesky(self, L: ArrayLike) -> Any:
        r"""Give the log density of the strictly lower entries of the Cholesky factor.

        The map from L to :math:`R = L L^\mathsf{T}` has Jacobian
        :math:`\prod_k L_{kk}^{q-1-k}`, counting rows from 0, and
        :math:`\det R = \prod_k L_{kk}^2`. So the log density is
        :math:`\sum_k (2\eta + q - 3 - k) \log L_{kk} - \log c`, as in Stan.

        Parameters
        ----------
        L : array_like, shape (..., q, q)

        Returns
        -------
        float or ndarray, shape (...)
            ``-inf`` unless L is lower triangular, with a positive diagonal and rows of
            unit length.
        """
        L = check.squares(L, "L", self.dim)
        valid = (
            (np.abs(np.einsum("...kj,...kj->...k", L, L) - 1) <= ROUNDING)
            & (np.einsum("...kk->...k", L) > 0)
            & (np.triu(L, 1) == 0).all(axis=-1)
        )
        powers = self.eta + (self.dim - 3 - np.arange(self.dim)) / 2
        density = np.where(valid, log_squared_diagonal(L), 0) @ powers
        return np.where(valid.all(axis=-1), density - self._log_constant(), -np.inf)[()]

    def sample_cholesky(self, n: int, rng: Seed = None) -> Array:
        r"""Draw Cholesky factors L, so that :math:`L L^\mathsf{T}` follows this prior.

        The method is that of `draw_one`, at the top of this module.

        Parameters
        ----------
        n : int
            The number of draws. A result above 4 GiB is refused.
        rng : int, Generator or None
            A seed or a generator.

        Returns
        -------
        ndarray, shape (n, q, q)
        """
        result = np.empty((check.draw_count(n, self.dim**2), self.dim, self.dim))
        for part, L in bartlett.factors(self._row_df(), n, np.random.default_rng(rng)):
            result[part] = L
        return result

    def sample(self, n: int, rng: Seed = None) -> Array:
        r"""Draw correlation matrices :math:`R = L L^\mathsf{T}`; see `sample_cholesky`.

        Parameters
        ----------
        n : int
            The number of draws. A result above 4 GiB is refused.
        rng : int, Generator or None
            A seed or a generator.

        Returns
        -------
        ndarray, shape (n, q, q)

        Notes
        -----
        At small eta, many exact draws lie closer to a singular matrix than float64 can
        express. Every correlation is therefore multiplied by 1 - 8 q eps (eps is
        2.2e-16), so that every draw can be factored. `sample_cholesky` needs no such step.
        """
        R = np.empty((check.draw_count(n, self.dim**2), self.dim, self.dim))
        length = math.sqrt(inside(self.dim))
        for part, L in bartlett.factors(self._row_df(), n, np.random.default_rng(rng), length):
            bartlett.multiply_out(L, out=R[part])
        return R

    def _row_df(self) -> Array:
        return 2 * self.eta + np.arange(self.dim)[::-1]

    def _beta_shapes(self) -> tuple[Array, Array]:
        k = np.arange(1, self.dim)
        return self.eta + (self.dim - 1 - k) / 2, k / 2

    def _log_constant(self) -> float:
        a, b = self._beta_shapes()
        return float(np.sum(b * math.log(math.pi) - log_gamma_ratio(a, b)))
