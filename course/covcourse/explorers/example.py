"""What several explorers share: the infants of the running example, and some stops."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

import covprior as cp
from covprior.plots import RED

from .core import Canvas, strands

BIRTH_WEIGHT, GROWTH = 3.4, 0.7  # kg, and kg per month
AGE, WEIGHT = "age (months)", "weight (kg)"
COVARIANCE = "covariance (kg²/month)"

ETAS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 3, 4, 5, 7, 10, 15]
SIZES = [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 2.5]
RHOS = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 303)[1:-1])  # Dense near -1 and 1.

SCALE_FAMILIES: dict[str, Callable[[float], Any]] = {
    "half-normal": cp.half_normal,
    "exponential": lambda s: cp.exponential(mean=s),
    "half-t(3)": lambda s: cp.half_t(3, s),
    "half-Cauchy": cp.half_cauchy,
}


class Infants:
    """The curves of 30 infants. Those that leave the plausible band are dashed."""

    def __init__(self, canvas: Canvas, ax: Axes) -> None:
        self._fine = canvas.curve(ax, linewidth=1.1)
        self._absurd = canvas.curve(ax, RED, "--", linewidth=1.3)

    def draw(self, ages: np.ndarray, curves: np.ndarray, outside: np.ndarray) -> None:
        """Draw the first 30 rows of `curves`; `outside` marks their points beyond the band."""
        strays = outside[:30].any(axis=1)
        self._fine.set_data(strands(ages, curves[:30][~strays]))
        self._absurd.set_data(strands(ages, curves[:30][strays]))


def percent(share: float) -> str:
    """Write a probability, without rounding it to a certainty that it is not."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}"


def probability(value: float, digits: int) -> str:
    """Write "= 0.688" for an event that may or may not happen, and never "= 1.000"."""
    step = 10.0**-digits
    if value < step:
        return f"< {step:.{digits}f}"
    if value > 1 - step:
        return f"> {1 - step:.{digits}f}"
    return f"= {value:.{digits}f}"
