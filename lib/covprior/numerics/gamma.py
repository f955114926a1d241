"""A ratio of gamma functions that keeps its digits at huge arguments."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special


def log_gamma_ratio(z: ArrayLike, h: ArrayLike) -> NDArray[Any]:
    """Return log Gamma(z + h) - log Gamma(z), for real or complex z and h >= 0.

    At z = 1e12 each term is near 3e13, so subtracting them leaves two good decimals.
    For large z we subtract their Stirling series on paper instead.
    """
    z, h = np.broadcast_arrays(np.asarray(z) + 0.0, h)
    large = np.abs(z) > 40
    w = np.where(large, z, 40)
    stirling = (w - 0.5) * special.log1p(h / w) + h * np.log(w + h) - h
    stirling += _stirling_tail(w + h) - _stirling_tail(w)
    w = np.where(large, 1, z)
    return np.where(large, stirling, special.loggamma(w + h) - special.loggamma(w))


def _stirling_tail(z: NDArray[Any]) -> NDArray[Any]:
    u = (1 / z) ** 2
    return (1 / 12 - u * (1 / 360 - u * (1 / 1260 - u / 1680))) / z
