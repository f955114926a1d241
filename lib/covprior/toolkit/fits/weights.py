"""Draws made under one prior, weighted so that they stand for another."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import norm
from scipy import special

from ...support.arguments import Array

ANYTHING = (-math.inf, math.inf)
MOST_K = 0.7
LEAST_ESS = 200
# Monte Carlo errors: of the mean, the SD and an interval's two ends, in posterior SDs; and of the
# probability beyond each end, which is 0.025.
MOST_ERRORS = np.array([0.07, 0.03, 0.11, 0.11, 0.009, 0.009])
_ENDS = np.array([0.025, 0.975])


class Summary(NamedTuple):
    """One parameter's posterior, with its central 95% interval. A doubtful number is NaN."""

    mean: float = math.nan
    sd: float = math.nan
    median: float = math.nan
    lower: float = math.nan
    upper: float = math.nan


def smoothed(log_ratios: Array) -> tuple[Array, float]:
    """Return Pareto smoothed weights that sum to 1, and the shape k of their tail."""
    from arviz_stats.base import array_stats

    # Ties, as under a bound, would leave no tail to fit. ArviZ takes the negative logs.
    untied = log_ratios + np.linspace(0, 1e-9, len(log_ratios))
    with np.errstate(all="ignore"):
        logs, k = array_stats.psislw(-np.maximum(untied, untied.max() - 600))
    return np.exp(logs), float(k)


def effective(weights: Array) -> float:
    r"""Return how many equal weights these are worth: :math:`(\sum w)^2 / \sum w^2`."""
    return float(weights.sum() ** 2 / max(weights @ weights, 1e-300))


class Sorted:
    """One parameter's draws, ready to be summarised under many sets of weights."""

    def __init__(self, draws: Array, bounds: tuple[float, float] = ANYTHING) -> None:
        from arviz_stats.base import array_stats

        self.order, self.bounds = np.argsort(draws), bounds
        self.x, self.centre = draws[self.order], draws.mean()
        self.unweighted, _ = self._estimates(np.full(len(draws), 1 / len(draws)))
        # Successive draws are alike, so each counts for less than an independent one.
        series = [draws, draws <= self.unweighted.lower, draws >= self.unweighted.upper]
        ess = array_stats.ess(np.array(series, float)[:, None], method="mean")
        self.limits = MOST_ERRORS * np.sqrt(np.fmin(ess / len(draws), 1))[[0, 0, 1, 2, 1, 2]]

    def under(self, weights: Array) -> Summary:
        """Summarise the weighted draws, and leave out each number that rests on too few."""
        found, errors = self._estimates(weights[self.order])
        centre, sd, *ends = errors <= self.limits
        lower, upper = np.all(np.reshape(ends, (2, 2)), axis=0)
        given = centre & np.array([True, sd or (lower and upper), True, lower, upper])
        return Summary(*np.where(given, found, np.nan).tolist())

    def _estimates(self, w: Array) -> tuple[Summary, Array]:
        """Also give the errors that `MOST_ERRORS` limits, as if the draws were independent."""
        x, below, squares = self.x, np.cumsum(w), np.cumsum(w**2)
        mean = w @ x
        sd = max(math.sqrt(w @ (x - mean) ** 2), 1e-300)

        def place(p: Any) -> Any:
            return np.searchsorted(below, p).clip(max=len(x) - 1)

        # The probability beyond an end has about the variance of the squared weights there.
        # Draws that miss the largest weights understate that. So it counts as no less than if
        # the posterior were normal, where squaring the weights shifts it by as much again.
        first, last = place(_ENDS)
        shift = np.array([-1, 1]) * (mean - self.centre) / sd
        expected = squares[-1] * special.ndtr(shift - 1.96)
        of_tail = np.sqrt(np.maximum([squares[first], squares[-1] - squares[last - 1]], expected))
        of_end = (x[place(_ENDS + of_tail)] - x[place(_ENDS - of_tail)]) / 2
        of_tail *= abs(x[[first, last]] - self.bounds) > 0.2 * sd  # Nothing can hide past a bound.
        z = (x - mean) / sd
        errors = np.r_[norm(w * z), norm(w * (z**2 - 1)) / 2, of_end / sd, of_tail]
        return Summary(float(mean), sd, *x[[place(0.5), first, last]].tolist()), errors
