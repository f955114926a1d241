"""The likelihood of a Gaussian mixed model, with all its effects integrated out."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize

from ...matrices.covariance import covariance, rescale
from ...numerics.rounding import tidy
from ...support import arguments as check
from ...support.arguments import Array
from ...support.labels import entry_names, require_same_names, require_same_rows
from ..models.arrays import group_index, matrix, vector

MAX_GROUPS = 1000
MAX_FIXED = 20


class Estimate(NamedTuple):
    """The scales, correlation matrix and residual SD that maximise the likelihood."""

    tau: Array
    corr: Array
    sigma: float


class MixedModel:
    r"""The model :math:`y_j = X_j \beta + Z_j b_j + \varepsilon_j`, for groups j.

    With :math:`b_j \sim N_q(0, \Sigma)` and residual SD :math:`\sigma`, group j has
    covariance :math:`V_j = Z_j \Sigma Z_j^\mathsf{T} + \sigma^2 I`. Integrating
    :math:`\beta` out under a flat prior leaves the restricted (REML) likelihood

    .. math:: -\tfrac12 \left(\log\det V + \log\det X^\mathsf{T} V^{-1} X
        + r^\mathsf{T} V^{-1} r + (N - p) \log 2\pi\right),

    where r is the generalised least-squares residual.

    Parameters
    ----------
    y : array_like, shape (N,)
    X : array_like, shape (N, p)
        Predictors with fixed effects, at most 20.
    Z : array_like, shape (N, q)
        Predictors with random effects.
    groups : array_like, shape (N,)
        From 2 to 1,000 groups, with any labels and in any order.

    Examples
    --------
    >>> from covprior import sleepstudy
    >>> subject, days, reaction = sleepstudy()
    >>> Z = np.column_stack([np.ones(180), days])
    >>> MixedModel(y=reaction, X=Z, Z=Z, groups=subject).reml().tau.round(2).tolist()
    [24.74, 5.92]
    """

    def __init__(self, *, y: ArrayLike, X: ArrayLike, Z: ArrayLike, groups: ArrayLike) -> None:
        require_same_rows(y=y, X=X, Z=Z, groups=groups)
        self._names = entry_names(Z)
        Z = matrix(Z, "Z")
        self.rows, self.dim = N, q = Z.shape
        y, X = vector(y, "y", N), matrix(X, "X", N)
        labels, index = group_index(groups, N)
        self._fixed = p = X.shape[1]
        if not 2 <= len(labels) <= MAX_GROUPS or p > MAX_FIXED:
            raise ValueError(
                f"There are {len(labels):,} groups and {p} fixed effects; the limits are 2 to "
                f"{MAX_GROUPS:,} groups and {MAX_FIXED} fixed effects. Use export for more."
            )
        # An orthonormal X and a residual y give the same likelihood, with less rounding.
        basis, triangle = _full_rank_qr(X, "X")
        self._triangle, self._least_squares = triangle, basis.T @ y
        residual = y - basis @ self._least_squares
        if np.linalg.norm(residual) <= 1e-10 * np.linalg.norm(y):
            raise ValueError("The fixed effects fit y exactly, so no variation is left.")
        self._constant = (N - p) * math.log(2 * math.pi) + 2 * np.log(np.diag(triangle)).sum()
        self.spread = float(residual.std())
        # In this basis the predictors are centred, uncorrelated and of size 1.
        self.whitener = _full_rank_qr(Z, "Z")[1] / math.sqrt(N)
        self._compress(np.column_stack([Z, basis, residual]), index)

    def _compress(self, columns: Array, index: ArrayLike) -> None:
        """Rotate each group's rows so that only the first q meet the random effects."""
        q, width = self.dim, columns.shape[1]
        ends = np.cumsum(np.bincount(index))[:-1]
        groups = np.split(columns[np.argsort(index)], ends)
        padding = np.zeros((width, width))  # So that even a group of one row gives a square R.
        R = np.array([np.linalg.qr(np.vstack([rows, padding]), mode="r") for rows in groups])
        # The other rows hold plain noise, and only their sums of squares and products matter.
        self._plain = np.einsum("jra,jrb->ab", R[:, q:, q:], R[:, q:, q:])
        # Groups with the same design share one V, so balanced data cost as one group.
        self._designs, which = np.unique(R[:, :q, :q], axis=0, return_inverse=True)
        products = np.einsum("jka,jlb->jklab", R[:, :q, q:], R[:, :q, q:])
        self._products = np.zeros((len(self._designs), *products.shape[1:]))
        np.add.at(self._products, which.ravel(), products)
        self._counts = np.bincount(which.ravel()).astype(float)

    def log_likelihood(self, tau: ArrayLike, corr: ArrayLike, sigma: ArrayLike) -> Array:
        """Give the restricted log likelihood; leading axes of the arguments broadcast."""
        require_same_names(Z=self._names, tau=entry_names(tau), corr=entry_names(corr))
        factor, sigma = (np.linalg.cholesky(covariance(tau, corr)), check.floats(sigma, "sigma"))
        if factor.shape[-1] != self.dim or not np.all(sigma > 0):
            raise ValueError(f"The model needs {self.dim} scales, and a sigma above 0.")
        shape, q = np.broadcast_shapes(factor.shape[:-2], sigma.shape), self.dim
        factors = np.broadcast_to(factor, (*shape, q, q)).reshape(-1, q, q)
        return self.at_factor(factors, np.broadcast_to(sigma, shape).ravel()).reshape(shape)[()]

    def at_factor(self, C: Array, sigma: Array) -> Array:
        """Give the log likelihood at n covariances C C', without checking them."""
        result = np.empty(len(C))
        size = self._designs.size + self._plain.size
        with np.errstate(all="ignore"):
            for part in check.chunks(len(C), size, budget=2**18):
                result[part] = self._deviance(C[part] / sigma[part, None, None], sigma[part])
        return np.where(np.isfinite(result), -(result + self._constant) / 2, -np.inf)

    def draw_beta(self, C: Array, sigma: Array, rng: np.random.Generator) -> Array:
        """Draw the fixed effects, shape (n, p), given each of n covariances C C' and sigmas.

        They are normal, around the generalised least-squares estimate.
        """
        p, result = self._fixed, np.empty((len(C), self._fixed))
        for part in check.chunks(len(C), self._designs.size + self._plain.size, budget=2**18):
            G = self._weighted(C[part] / sigma[part, None, None])[0].transpose(2, 0, 1)
            precision, score = G[:, :p, :p], G[:, :p, p:]
            noise = np.linalg.cholesky(precision) @ rng.standard_normal(score.shape)
            shift = np.linalg.solve(precision, score + sigma[part, None, None] * noise)
            result[part] = self._least_squares + shift[..., 0]
        return np.linalg.solve(self._triangle, result.T).T

    def _weighted(self, C: Array) -> tuple[Array, Array]:
        """Return M' inv(V) M for M = [X, y], and log det V. Draws lie on the last axis.

        C is in units of sigma, and so V is in units of sigma squared.
        """
        ZC = np.tensordot(self._designs, C.transpose(1, 2, 0), axes=1)
        V = np.einsum("jakn,jbkn->jabn", ZC, ZC) + np.eye(self.dim)[:, :, None]
        pivots = _sweep(V, self.dim)
        minus_inverse = V  # The sweep worked in place.
        met_effects = -np.tensordot(self._products, minus_inverse, axes=([0, 1, 2], [0, 1, 2]))
        return self._plain[..., None] + met_effects, self._counts @ np.log(pivots.prod(axis=0))

    def _deviance(self, C: Array, sigma: Array) -> Array:
        """Minus twice the log likelihood, without its constant; C is in units of sigma."""
        G, log_det_V = self._weighted(C)
        # Sweeping out X gives log det X' inv(V) X, and leaves the residual sum of squares.
        log_det_information = np.log(_sweep(G[None], self._fixed)).sum(axis=(0, 1))
        squares = np.where(G[-1, -1] > 0, G[-1, -1], np.inf)
        units = 2 * (self.rows - self._fixed) * np.log(sigma)
        return log_det_V + log_det_information + units + squares / sigma**2

    def reml(self) -> Estimate:
        """Maximise the restricted likelihood. A correlation may come out at -1 or 1."""
        q, lower = self.dim, np.tril_indices(self.dim)

        def unpack(theta: Array) -> tuple[Array, float]:
            C = np.zeros((q, q))
            C[lower] = theta[1:]
            return np.linalg.solve(self.whitener, C) * self.spread, self.spread * np.exp(theta[0])

        def loss(theta: Array) -> float:
            C, sigma = unpack(theta)
            return -self.at_factor(C[None], np.array([sigma]))[0]

        start = np.append(-0.5, np.eye(q)[lower] / 2)
        C, sigma = unpack(optimize.minimize(loss, start, jac="3-point", tol=1e-7).x)
        tau = np.linalg.norm(C, axis=1)
        return Estimate(tau, tidy(rescale(1 / tau, C @ C.T)).clip(-1, 1), float(sigma))


def _sweep(M: Array, steps: int) -> Array:
    """Gauss-Jordan elimination in place on M (j, m, m, n). Return the pivots."""
    pivots = np.empty((steps, len(M), M.shape[-1]))
    for k in range(steps):
        pivots[k] = M[:, k, k]
        row = M[:, k] / pivots[k][:, None]
        M -= M[:, :, k, None] * row[:, None]
        M[:, k] = M[:, :, k] = row
        M[:, k, k] = -1 / pivots[k]
    return pivots


def _full_rank_qr(M: Array, name: str) -> tuple[Array, Array]:
    Q, R = np.linalg.qr(M)
    if len(M) <= M.shape[1] or np.any(abs(np.diag(R)) <= 1e-10 * np.linalg.norm(M, axis=0)):
        raise ValueError(
            f"The columns of {name} (shape {M.shape}) are collinear, or there are too few "
            "rows. Drop a column that the others determine."
        )
    signs = np.sign(np.diag(R))
    return Q * signs, R * signs[:, None]
