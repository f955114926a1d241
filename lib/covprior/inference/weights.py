"""Draws made under one prior, weighted so that they stand for another."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..support.arguments import Array

MOST_K = 0.7
LEAST_ESS = 200
# Monte Carlo errors, in posterior SDs. Two of an interval's ends come to a quarter of an SD.
MOST_ERROR_OF_MEAN, MOST_ERROR_OF_END = 0.06, 0.125
LEAST_IN_TAIL = 10
_PROBS = np.array([0.5, 0.025, 0.975])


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

    def __init__(self, draws: Array) -> None:
        self.order = np.argsort(draws)
        self.x = draws[self.order]
        self.unweighted, errors = self._estimates(np.full(len(draws), 1 / len(draws)))
        # A number that is nearly as precise as the fit's own is as good as a refit would be.
        limits = [MOST_ERROR_OF_MEAN, MOST_ERROR_OF_END, MOST_ERROR_OF_END]
        self.limits = np.maximum(limits, 1.25 * errors)

    def under(self, weights: Array) -> Summary:
        """Summarise the weighted draws, and leave out each number that rests on too few."""
        w = weights[self.order]
        found, errors = self._estimates(w)
        centre, lower, upper = errors <= self.limits
        if not centre:
            return Summary()
        # Where the draws stop short of the new posterior's tail, a few carry all of it.
        if not (lower and effective(w[self.x <= found.lower]) >= LEAST_IN_TAIL):
            found = found._replace(lower=math.nan)
        if not (upper and effective(w[self.x >= found.upper]) >= LEAST_IN_TAIL):
            found = found._replace(upper=math.nan)
        return found._replace(sd=math.nan) if math.isnan(found.lower + found.upper) else found

    def _estimates(self, w: Array) -> tuple[Summary, Array]:
        """Also give the errors of the mean and of the two ends, as if draws were independent."""
        x, below, squares = self.x, np.cumsum(w), np.cumsum(w**2)
        mean = w @ x
        sd = math.sqrt(w @ (x - mean) ** 2)

        def place(p: Any) -> Any:
            return np.searchsorted(below, p).clip(max=len(x) - 1)

        p, left = _PROBS[1:], squares[place(_PROBS[1:])]
        error_of_p = np.sqrt((1 - p) ** 2 * left + p**2 * (squares[-1] - left))
        ends = (x[place(p + error_of_p)] - x[place(p - error_of_p)]) / 2
        errors = np.r_[np.linalg.norm(w * (x - mean)), ends] / max(sd, 1e-300)
        return Summary(float(mean), sd, *x[place(_PROBS)].tolist()), errors
