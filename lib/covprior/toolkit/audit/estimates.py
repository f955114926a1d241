"""The kinds of finding. Each is a number with its Monte Carlo error, which is 0 if it is exact."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from ...priors import correlation_law
from ...priors.alternatives import Decov, HuangWand, InverseWishart
from ...priors.draws import Draws, Prior, quantiles
from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.scales import half_t
from ...support.arguments import HUGE, Array, Distribution
from ...support.table import short

_PROBS = np.array([0.05, 0.5, 0.95])


class Share(NamedTuple):
    """A simulated probability and its standard error."""

    value: float
    error: float

    def __str__(self) -> str:
        if self.value == 0:
            return "0% (none seen)"
        if self.value == 1:
            return "100%"
        digits = min(max(-math.floor(math.log10(self.error or 1)) - 2, 1), 5)
        return f"{self.value:.{digits}%} ± {self.error:.{digits}%}"


class Interval(NamedTuple):
    """The 5%, 50% and 95% quantiles of a quantity, and the standard error of the median."""

    low: float
    median: float
    high: float
    error: float

    def times(self, factor: float) -> "Interval":
        """Give the interval of the quantity times a positive number."""
        return Interval(*(float(factor * one) for one in self))

    def written(self, value: float) -> str:
        """Write one of its numbers, with two digits if it is simulated and so a little off."""
        size = min(abs(value), self.high - self.low)
        if self.low < 0 < self.high:  # A number near 0 then has no digits of its own.
            size = max(size, min(-self.low, self.high))
        return rounded(value, size or abs(value), digits=2 if self.error else 3)

    def __str__(self) -> str:
        low, median, high = map(self.written, self[:3])
        return f"{median} ({low} to {high})"


class Percentage(Interval):
    """An `Interval` for a part of a whole."""

    def __str__(self) -> str:
        low, median, high = map(percent, self[:3])
        return median if low == high else f"{median} ({low} to {high})"


def share(per_draw: Any) -> Share:
    """Estimate a probability. Rows of one data set are dependent, so give one value for each."""
    values = np.asarray(per_draw, dtype=float)
    return Share(float(values.mean()), float(values.std(ddof=1)) / math.sqrt(len(values)))


def interval(values: Array) -> Interval:
    """Estimate quantiles from values whose first axis runs over independent draws."""
    step = 0.5 / math.sqrt(len(values))  # The standard error of the share below the median.
    found = quantiles(values, (0.05, 0.5 - step, 0.5, 0.5 + step, 0.95)).tolist()
    low, just_below, median, just_above, high = found
    return Interval(low, median, high, (just_above - just_below) / 2)


def scale_interval(prior: Prior, draws: Draws, k: int) -> Interval:
    """Give the quantiles of the k-th scale, exactly if its marginal is known."""
    with np.errstate(divide="ignore", over="ignore"):
        match prior:
            case JointPrior():
                exact = prior.scales[k].ppf(_PROBS)
            case HuangWand():
                exact = half_t(prior.nu, prior.scales[k]).ppf(_PROBS)
            case InverseWishart():
                shape, scale = (prior.df - prior.dim + 1) / 2, prior.scale[k, k] / 2
                exact = np.sqrt(stats.invgamma.ppf(_PROBS, shape, scale=scale))
            case _:
                return interval(draws.tau[:, k])
    return Interval._make([*np.minimum(exact, HUGE).tolist(), 0.0])


def common_correlation(prior: Prior) -> Distribution | None:
    """Give the marginal that all of a prior's correlations share, if one is known."""
    match prior:
        case JointPrior(corr=LKJ() as corr) if prior.dim > 1:
            return corr.marginal()
        case Decov() if prior.dim > 1:
            return LKJ(dim=prior.dim, eta=prior.regularization).marginal()
        case HuangWand():
            return correlation_law(prior.nu / 2)
        case InverseWishart() if not np.triu(prior.scale, 1).any():
            return correlation_law((prior.df - prior.dim + 1) / 2)
    return None


def free_pairs(draws: Draws) -> dict[str, tuple[int, int]]:
    """Return the pairs whose correlation is not fixed at zero."""
    return {label: pair for label, pair in draws.pairs.items() if draws.corr[:, *pair].any()}


def rounded(value: float, size: float, digits: int) -> str:
    """Round a value to the place of the last of so many digits of `size`."""
    if not 1e-4 < size < 1e7:
        return short(float(f"{value:.{digits}g}"))
    return f"{round(value, digits - 1 - math.floor(math.log10(size))):z,.12g}"


def percent(part: float) -> str:
    """Write a share in whole percent, without rounding it to nothing or to everything."""
    if part < 0.001:
        return "under 0.1%"
    if part > 0.995:
        return "over 99%"
    return f"{part:.1%}" if part < 0.0095 else f"{part:.0%}"


def tail_percent(part: float) -> str:
    """Write a share with one decimal, without rounding it to nothing."""
    return "under 0.1%" if 0 < part < 0.001 else f"{part:.1%}"
