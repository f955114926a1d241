"""Sheet 02: a joint prior and what it induces."""

import numpy as np
from scipy import stats

from ..questions import Choice, Design, Function, Number, misses

_Z = stats.halfnorm.ppf((np.arange(400) + 0.5) / 400)  # Evenly spaced quantiles.

QUESTIONS = [
    Number(
        "mean_variance",
        title="The mean of a variance",
        points=1,
        section="A zero mean is not a zero covariance",
        answer=2.25,
        mistakes={
            "That is the square of the mean scale, which is not the mean of its square.": 4.5
            / np.pi,
            "That is the mean of the scale; the question is about its square.": (4.5 / np.pi)
            ** 0.5,
            "That is s itself. A variance is in squared units.": 1.5,
            "That is the prior variance of the scale, not the prior mean of its square.": (
                2.25 - 4.5 / np.pi
            ),
        },
    ),
    Number(
        "covariance_sd",
        title="The size of a covariance",
        points=2,
        section="A zero mean is not a zero covariance",
        answer=0.6 / 3**0.5,
        mistakes={
            "That is the second moment; the question asks for the standard deviation.": 0.12,
            "That is the mean of the covariance, which hides its size.": 0,
            "You left out the correlation, as if it were always -1 or 1.": 0.6,
            "The mean of rho squared is not the square of the mean of |rho|.": 0.3,
            "The mean of rho squared belongs under the square root too.": 0.2,
            "That is the mean absolute covariance, another measure of size.": 0.6 / np.pi,
        },
    ),
    Choice(
        "what_zero_mean_says",
        title="What follows?",
        points=1,
        section="Independent inputs, dependent entries",
        answer="D",
        mistakes={
            "A": "A mean of zero comes from signs that cancel. No draw needs to be zero.",
            "B": "The entries share a scale as a factor, so independent inputs are not enough.",
            "C": "Multiplying by two uncertain scales changes the shape, not only the width.",
        },
    ),
    Function(
        "share_above",
        title="Simulate a tail",
        points=3,
        section="The induced prior",
        answer=lambda s0, s1, limit, n, rng: _tail(limit / (s0 * s1)),
        mistakes={
            "You counted one tail only. The question is about the size of the covariance.": (
                lambda s0, s1, limit, n, rng: _tail(limit / (s0 * s1)) / 2
            ),
            "That is the share below the limit.": (
                lambda s0, s1, limit, n, rng: 1 - _tail(limit / (s0 * s1))
            ),
            "You used the squares of s0 and s1. NumPy's normal takes a standard deviation.": (
                lambda s0, s1, limit, n, rng: _tail(limit / (s0 * s1) ** 2)
            ),
            "Both scales use the same normal numbers, so they are not independent.": (
                lambda s0, s1, limit, n, rng: np.maximum(1 - limit / (s0 * s1 * _Z**2), 0).mean()
            ),
        },
        draw=lambda rng: (
            s0 := round(rng.uniform(1.3, 2), 1),
            s1 := round(rng.uniform(1.3, 3), 1),
            round(s0 * s1 * rng.uniform(0.1, 0.8), 2),
            20_000,
            {"seed": int(rng.integers(1000))},
        ),
        edges=[(0.5, 0.2, 0, 20_000, {"seed": 0})],
        error=lambda s0, s1, limit, n, rng: 0.5 / n**0.5,
    ),
    Design(
        "clinic_scale",
        title="Design a scale prior",
        points=2,
        section="Marginal and joint",
        kind="scale",
        mistakes={
            "This prior rules out small scales. In SciPy the first argument is the location.": (
                lambda prior: prior.support()[0] > 0
            ),
            "The question asks for a half-normal.": lambda prior: prior.dist.name != "halfnorm",
            "You used the limit itself as s, which leaves too much probability above it.": (
                lambda prior: abs(prior.cdf(8) - 0.6827) < 0.002
            ),
            "That leaves 10% above the limit. Folding puts both tails of the normal there.": (
                lambda prior: abs(prior.cdf(8) - 0.9) < 0.003
            ),
            "The probability below 8 is not 0.95.": (
                lambda prior: misses("It", prior.cdf(8), 0.95, 0.005)
            ),
        },
    ),
]


def _tail(t: float) -> float:
    """P(|Z0 Z1| U > t). Given the normals it is 1 - t / |Z0 Z1|, where that is positive."""
    return float(np.maximum(1 - t / np.outer(_Z, _Z), 0).mean())
