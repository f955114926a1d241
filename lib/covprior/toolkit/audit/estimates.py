"""The three kinds of finding: each is a number with its Monte Carlo error."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from ...priors.draws import quantiles
from ...support.arguments import Array
from ...support.table import short


class Share(NamedTuple):
    """A simulated probability and its standard error."""

    value: float
    error: float

    def __str__(self) -> str:
        if self.value == 0:
            return "0% (none seen)"
        digits = min(max(-math.floor(math.log10(self.error or 1)) - 2, 1), 5)
        return f"{self.value:.{digits}%} ± {self.error:.{digits}%}"


class Interval(NamedTuple):
    """The 5%, 50% and 95% quantiles of a quantity, and the standard error of the median."""

    low: float
    median: float
    high: float
    error: float

    def __str__(self) -> str:
        median = self.median
        if self.low < 0 < self.high < math.inf:  # A median near 0 has no digits of its own.
            median = round(median, 1 - math.floor(math.log10(min(-self.low, self.high))))
        return f"{short(median)} ({short(self.low)} to {short(self.high)})"


class VarianceShare(Interval):
    """An `Interval` for a part of the whole variance."""

    def __str__(self) -> str:
        if percent(self.low) == percent(self.high):
            return percent(self.median)
        return f"{percent(self.median)} ({percent(self.low)} to {percent(self.high)})"


class RankCorrelation(NamedTuple):
    """A rank correlation and its standard error; NaN if either quantity is constant."""

    value: float
    error: float

    def __str__(self) -> str:
        return "constant" if math.isnan(self.value) else f"{round(self.value, 2) + 0.0:+.2f}"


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


def rank_correlation(x: Array, y: Array) -> RankCorrelation:
    """Estimate a rank correlation. The error is that under independence."""
    value = math.nan
    if np.ptp(x) > 0 and np.ptp(y) > 0:
        value = float(np.corrcoef(stats.rankdata([x, y], axis=1))[0, 1])
    return RankCorrelation(value, len(x) ** -0.5)


def percent(part: float) -> str:
    """Write a share in whole percent, without rounding it to nothing or to everything."""
    if part < 0.001:
        return "under 0.1%"
    if part > 0.995:
        return "over 99%"
    return f"{part:.1%}" if part < 0.01 else f"{part:.0%}"


def tail_percent(part: float) -> str:
    """Write a share with one decimal, without rounding it to nothing."""
    return "under 0.1%" if 0 < part < 0.001 else f"{part:.1%}"
