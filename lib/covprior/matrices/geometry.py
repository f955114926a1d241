"""Shapes that pictures of two effects need. These also cover rho = -1 and 1."""

import numpy as np
from numpy.typing import ArrayLike

from ..support.arguments import Array


def factor(tau: ArrayLike, rho: float) -> Array:
    """Return the lower-triangular C for which C C' has these scales and this correlation."""
    return np.asarray(tau, dtype=float)[:, None] * [[1, 0], [rho, np.sqrt(1 - rho**2)]]


def ellipse(tau: ArrayLike, rho: float, mass: float = 0.95) -> Array:
    """Return points (2, m) on the ellipse that holds `mass` of the two normal effects."""
    return np.sqrt(-2 * np.log1p(-mass)) * factor(tau, rho) @ _circle()


def valid_slice(a: float) -> Array:
    """Return points (2, m) around the (b, c) that make a valid 3 x 3 matrix with a."""
    return factor([1, 1], a) @ _circle()


def three(a: ArrayLike, b: ArrayLike, c: ArrayLike) -> Array:
    """Return the matrices with a = R[0, 1], b = R[1, 2] and c = R[0, 2]."""
    a, b, c, one = np.broadcast_arrays(a, b, c, 1.0)
    return np.stack([one, a, c, a, one, b, c, b, one], axis=-1).reshape(*one.shape, 3, 3)


def _circle() -> Array:
    angle = np.linspace(0, 2 * np.pi, 161)
    return np.array([np.cos(angle), np.sin(angle)])
