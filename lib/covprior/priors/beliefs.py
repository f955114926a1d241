"""From a belief of the form "probably between this and that" to a prior."""

from __future__ import annotations

import math

from scipy import optimize, special, stats

from ..support.arguments import Distribution, number


def scale_between(low: float, high: float, *, prob: float) -> Distribution:
    r"""The lognormal prior that puts a scale between two values with a given probability.

    The rest is split equally between the two tails, so the prior keeps away from zero.
    With :math:`z = \Phi^{-1}((1 + \text{prob})/2)`,

    .. math:: \log\tau \sim N(\mu, s^2), \qquad \mu = \tfrac12 \log(\text{low} \cdot
        \text{high}), \quad s = \frac{\log(\text{high} / \text{low})}{2z}.

    Parameters
    ----------
    low, high : float
        Both above 0, in the units of the scale.
    prob : float
        Strictly between 0 and 1.

    Examples
    --------
    >>> scale_between(20, 60, prob=0.9).ppf([0.05, 0.5, 0.95]).round(2).tolist()
    [20.0, 34.64, 60.0]
    """
    low, high, tail = _statement(low, high, prob)
    if low <= 0:
        raise ValueError(
            f"low must be above 0, but it is {low:g}. If you have only an upper limit, "
            "half_normal(limit / 1.96) stays below it with probability 0.95."
        )
    z = -float(special.ndtri(tail))
    return stats.lognorm(math.log(high / low) / (2 * z), scale=math.sqrt(low * high))


def correlation_between(low: float, high: float, *, prob: float) -> Distribution:
    r"""The prior that puts a correlation between two values with a given probability.

    :math:`(\rho + 1)/2` is Beta(a, b), with the two shapes chosen so that

    .. math:: P(\rho < \text{low}) = P(\rho > \text{high}) = (1 - \text{prob})/2.

    Give it to `PairwisePrior` as the belief about one pair.

    Parameters
    ----------
    low, high : float
        Both strictly between -1 and 1.
    prob : float
        Strictly between 0 and 1.

    Examples
    --------
    >>> correlation_between(0.2, 0.7, prob=0.8).cdf([0.2, 0.7]).round(3).tolist()
    [0.1, 0.9]
    """
    low, high, tail = _statement(low, high, prob)
    if not (low > -1 and high < 1):
        raise ValueError(f"low and high must lie strictly within -1 to 1, not {low:g}, {high:g}.")

    def first_shape(b: float) -> float:
        """For any b, one a gives the right lower tail."""
        return float(special.btdtria(tail, b, (low + 1) / 2))

    def spare_upper_tail(log_b: float) -> float:
        b = math.exp(log_b)
        return special.betaincc(first_shape(b), b, (high + 1) / 2) - tail

    if not spare_upper_tail(-12) > 0 > spare_upper_tail(20):
        raise ValueError(
            f"No usable beta puts {prob:g} between {low} and {high}. Widen the interval, "
            "or choose a probability further from 0 and 1."
        )
    b = math.exp(optimize.brentq(spare_upper_tail, -12, 20, xtol=1e-13))
    return stats.beta(first_shape(b), b, loc=-1, scale=2)


def _statement(low: float, high: float, prob: float) -> tuple[float, float, float]:
    """Return the two ends, and the probability of each tail."""
    low, high, prob = number(low, "low"), number(high, "high"), number(prob, "prob")
    if low >= high:
        raise ValueError(f"low must be below high, but they are {low:g} and {high:g}.")
    if not 0 < prob < 1:
        raise ValueError(f"prob must lie strictly between 0 and 1, as in 0.9, not {prob:g}.")
    return low, high, (1 - prob) / 2
