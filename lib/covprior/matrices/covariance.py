"""Covariance matrices, and the scales and correlations that they are made of."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..numerics.rounding import is_correlation, tidy
from ..support.arguments import Array, floats, number, squares
from ..support.labels import entry_names, require_same_names
from .validity import check_correlation


def covariance(tau: ArrayLike, corr: ArrayLike) -> Array:
    r"""Build the covariance matrix :math:`\Sigma = D R D`.

    With :math:`D = \operatorname{diag}(\tau)`, the entries are
    :math:`\Sigma_{kl} = \tau_k \tau_l R_{kl}`.

    Parameters
    ----------
    tau : array_like, shape (..., q)
        Standard deviations, all positive.
    corr : array_like, shape (..., q, q)
        Valid correlation matrices. The leading axes broadcast with those of `tau`.

    Returns
    -------
    ndarray, shape (..., q, q)

    Examples
    --------
    >>> covariance([0.4, 0.3], [[1, -0.6], [-0.6, 1]]).round(3).tolist()
    [[0.16, -0.072], [-0.072, 0.09]]
    """
    scales, R = floats(tau, "tau"), squares(corr, "corr")
    require_same_names(tau=entry_names(tau), corr=entry_names(corr))
    if scales.shape[-1:] != R.shape[-1:]:
        raise ValueError(
            f"tau has shape {scales.shape} and corr has shape {R.shape}: "
            "give one scale for each row of corr."
        )
    _require_positive(scales, "Every scale in tau")
    _require_correlation(R, "corr")
    return rescale(scales, R)


def decompose(cov: ArrayLike) -> tuple[Array, Array]:
    r"""Split a covariance matrix into scales and correlations.

    This undoes `covariance`: :math:`\tau_k = \sqrt{\Sigma_{kk}}` and
    :math:`R_{kl} = \Sigma_{kl} / (\tau_k \tau_l)`.

    Parameters
    ----------
    cov : array_like, shape (..., q, q)
        Positive-definite matrices.

    Returns
    -------
    tau : ndarray, shape (..., q)
    corr : ndarray, shape (..., q, q)

    Examples
    --------
    >>> tau, corr = decompose([[4, 3], [3, 9]])
    >>> tau.tolist(), float(corr[0, 1])
    ([2.0, 3.0], 0.5)
    """
    Sigma = squares(cov, "cov")
    variances = np.einsum("...kk->...k", Sigma)
    _require_positive(variances, "Every variance on the diagonal of cov")
    tau = np.sqrt(variances)
    R = rescale(1 / tau, Sigma)
    _require_correlation(R, "The correlation matrix of cov")
    return tau, tidy(R)


def recentre(cov: ArrayLike, at: float) -> Array:
    r"""Give the intercept-slope covariance after the predictor x becomes x - at.

    The line :math:`b_0 + b_1 x` is also :math:`(b_0 + c\,b_1) + b_1 (x - c)`. So the
    new covariance is :math:`A \Sigma A^\mathsf{T}` with
    :math:`A = \begin{pmatrix} 1 & c \\ 0 & 1 \end{pmatrix}` and c = `at`.

    Parameters
    ----------
    cov : array_like, shape (..., 2, 2)
        Covariance of the intercept and the slope, in that order.
    at : float
        The value of the predictor that becomes its new zero.

    Returns
    -------
    ndarray, shape (..., 2, 2)

    Examples
    --------
    >>> recentre([[1, 0], [0, 1]], at=2).tolist()
    [[5.0, 2.0], [2.0, 1.0]]
    """
    Sigma = squares(cov, "cov", dim=2)
    decompose(Sigma)  # Refuses what is no covariance matrix.
    A = np.array([[1, number(at, "at")], [0, 1]])
    return A @ Sigma @ A.T


def rescale(tau: Array, R: Array) -> Array:
    """Return D R D without checking the arguments."""
    return tau[..., :, None] * tau[..., None, :] * R


def _require_positive(values: Array, what: str) -> None:
    bad = values[~((values > 0) & np.isfinite(values))]
    if bad.size:
        raise ValueError(f"{what} must be positive and finite, but one is {bad[0]:g}.")


def _require_correlation(R: Array, what: str) -> None:
    invalid = np.argwhere(~is_correlation(R))
    if len(invalid):
        where = tuple(invalid[0].tolist())
        place = f" at batch index {where}" if where else ""
        raise ValueError(f"{what}{place} is not valid. {check_correlation(R[where]).reason}")
