"""Priors for one scale. Each is a frozen SciPy distribution on the positive numbers."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from ..numerics.laws import half_t_law
from ..support.arguments import Distribution, floats, positive, statement
from ..support.distributions import describe, is_discrete, parameters, truncated, uncut
from ..support.labels import require_same_rows


def by_name(family: str, **given: float) -> Distribution:
    """Make a distribution from SciPy's name for it, or "half_t", and its parameters."""
    return half_t_law(**given) if family == "half_t" else getattr(stats, family)(**given)


def scaled(prior: Distribution, factor: float) -> Distribution:
    r"""The prior of :math:`c\,\tau`, for a scale :math:`\tau` with any prior and a factor c."""
    given, whole = parameters(prior), uncut(prior)
    if hasattr(prior.dist, "xk"):
        return discrete(factor * (prior.dist.xk + given["loc"]), prior.dist.pk)
    if whole is not prior and prior.dist.name != "truncnorm":
        low, high = prior.support()
        return truncated(scaled(whole, factor), factor * low, factor * high)
    if is_discrete(prior):
        raise ValueError(f"{describe(prior)} cannot be stretched. State it with discrete().")
    return prior.dist(**given | {name: factor * given[name] for name in ("loc", "scale")})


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
    low, high, tail = statement(low, high, prob)
    if low <= 0:
        raise ValueError(
            f"low must be above 0, but it is {low:g}. If you have only an upper limit, "
            "half_normal(limit / 1.96) stays below it with probability 0.95."
        )
    z = -float(special.ndtri(tail))
    return stats.lognorm(math.log(high / low) / (2 * z), scale=math.sqrt(low * high))


def half_normal(scale: float) -> Distribution:
    r"""The size of a normal variable: :math:`\tau = s\,|Z|`.

    :math:`E(\tau) = s \sqrt{2/\pi}` and :math:`E(\tau^2) = s^2`.

    Parameters
    ----------
    scale : float
        The standard deviation s of the normal before it is folded.

    Examples
    --------
    >>> float(half_normal(0.5).moment(2).round(6))
    0.25
    """
    return stats.halfnorm(scale=positive(scale, "scale"))


def half_t(df: float, scale: float) -> Distribution:
    r"""The size of a Student t variable: :math:`\tau = s\,|T_\nu|`.

    For :math:`k < \nu`, :math:`E(\tau^k) = s^k \nu^{k/2}\,\Gamma(\frac{k+1}{2})\,
    \Gamma(\frac{\nu-k}{2}) / (\sqrt{\pi}\,\Gamma(\frac{\nu}{2}))`. Higher moments are
    infinite.

    Parameters
    ----------
    df : float
        Degrees of freedom :math:`\nu`. Fewer give a heavier tail.
    scale : float
        The factor s.

    Examples
    --------
    >>> float(half_t(3, 1).moment(2).round(6)), float(half_t(3, 1).moment(3))
    (3.0, inf)
    """
    return half_t_law(positive(df, "df"), scale=positive(scale, "scale"))


def half_cauchy(scale: float) -> Distribution:
    r"""The half-t with one degree of freedom: :math:`p(\tau) \propto 1/(s^2 + \tau^2)`.

    Parameters
    ----------
    scale : float
        The median s. The mean is infinite.

    Examples
    --------
    >>> float(half_cauchy(2.5).median().round(6))
    2.5
    """
    return stats.halfcauchy(scale=positive(scale, "scale"))


def exponential(*, mean: float | None = None, rate: float | None = None) -> Distribution:
    r"""The exponential prior :math:`p(\tau) = \lambda e^{-\lambda \tau}`.

    Parameters
    ----------
    mean, rate : float
        Name exactly one. The rate is :math:`\lambda` and the mean is :math:`1/\lambda`.

    Examples
    --------
    >>> float(exponential(rate=4).mean())
    0.25
    """
    if (mean is None) == (rate is None):
        raise TypeError(f"Give either mean or rate, not mean={mean!r} and rate={rate!r}.")
    if rate is None:
        return stats.expon(scale=positive(mean, "mean"))
    return stats.expon(scale=1 / positive(rate, "rate"))


def discrete(values: ArrayLike, probs: ArrayLike) -> Distribution:
    r"""A scale with a few possible values: :math:`P(\tau = v_i) = p_i`.

    Parameters
    ----------
    values : array_like
        Different positive numbers.
    probs : array_like
        Their probabilities, which sum to 1.

    Examples
    --------
    >>> float(discrete([1, 3], [0.5, 0.5]).mean())
    2.0
    """
    v, p = floats(values, "values"), floats(probs, "probs")
    require_same_rows(values=values, probs=probs)
    if v.ndim != 1 or v.shape != p.shape:
        raise ValueError(
            f"values and probs must be lists of one length, not {v.shape} and {p.shape}."
        )
    if not np.all((v > 0) & np.isfinite(v)) or len(np.unique(v)) != len(v):
        raise ValueError(f"values must be different positive numbers, not {v.tolist()}.")
    if not (np.all(p >= 0) and abs(p.sum() - 1) < 1e-6):
        raise ValueError(f"probs must be at least 0 and sum to 1, not {p.tolist()}.")
    return stats.rv_discrete(values=(v[p > 0], p[p > 0] / p.sum()), name="discrete")()
