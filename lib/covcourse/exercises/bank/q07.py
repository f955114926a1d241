"""Sheet 07: prior-predictive checks."""

import numpy as np
from scipy import stats

from ..questions import Choice, Design, Function, Number

_QUANTILES = stats.halfnorm.ppf((np.arange(4000) + 0.5) / 4000)


def _above(sd: float, gap: float) -> float:
    """P(sd |Z| Z' > gap), averaged over the half-normal's quantiles."""
    return float(stats.norm.sf(gap / (sd * _QUANTILES)).mean())


QUESTIONS = [
    Number(
        "score_sd",
        title="The spread of an outcome",
        points=2,
        section="From the prior to outcomes",
        answer=13,
        mistakes={
            "That is the variance; the question asks for the standard deviation.": 169,
            "Standard deviations do not add. Add the variances.": 19,
            "The slope's scale must be multiplied by the predictor.": (25 + 1.44) ** 0.5,
            "The residual noise is missing.": 160**0.5,
            "The predictor must be squared, along with the scale that it multiplies.": (25 + 14.4)
            ** 0.5,
            "You used the squared mean of each scale. You need the mean of its square.": (
                320 / np.pi + 9
            )
            ** 0.5,
        },
    ),
    Design(
        "per_day_scale",
        title="Keep the belief, change the units",
        points=1,
        section="Range, units and coding",
        kind="scale",
        mistakes={
            "A change of units keeps the family: a half-normal that starts at zero.": (
                lambda prior: prior.dist.name != "halfnorm" or prior.support()[0] != 0
            ),
            "You converted the wrong way. There is less change in a day than in a week.": (
                lambda prior: prior.moment(2) ** 0.5 > 2.2
            ),
            "The same number in new units is a different belief.": (
                lambda prior: prior.moment(2) ** 0.5 > 2
            ),
            "The size is not right. A scale converts by the same factor as its slope.": (
                lambda prior: abs(prior.moment(2) ** 0.5 - 0.3) > 0.0015
            ),
        },
    ),
    Function(
        "share_of_huge_rates",
        title="Through the log link",
        points=3,
        section="Other outcomes, other links",
        answer=lambda s1, x, factor, n, rng: _above(s1 * x, np.log(factor)),
        mistakes={
            "You compared the linear predictor with the factor. Apply the link first.": (
                lambda s1, x, factor, n, rng: _above(s1 * x, factor)
            ),
            "You used s1 as the scale itself. Draw a scale from the prior for each group.": (
                lambda s1, x, factor, n, rng: stats.norm.sf(np.log(factor) / (s1 * x))
            ),
            "You used the scale as the effect. Draw an effect with that SD; it can be negative.": (
                lambda s1, x, factor, n, rng: 2 * stats.norm.sf(np.log(factor) / (s1 * x))
            ),
            "The slope effect must be multiplied by x.": (
                lambda s1, x, factor, n, rng: _above(s1, np.log(factor))
            ),
        },
        draw=lambda rng: (
            round(rng.uniform(0.3, 1), 1),
            rng.integers(4, 11),
            rng.integers(3, 11),
            20_000,
            {"seed": int(rng.integers(1000))},
        ),
        edges=[(0.5, 4, 1, 20_000, {"seed": 0})],
        error=lambda s1, x, factor, n, rng: 0.5 / n**0.5,
    ),
    Number(
        "centred_rho",
        title="Move the zero",
        points=2,
        section="Centring changes the correlation",
        answer=10 / (52**0.5 * 2),
        mistakes={
            "Centring changes the intercept, and so it changes the correlation.": -0.5,
            "You divided by the old intercept's SD. The new intercept has its own.": 10 / 12,
            "That is the new covariance. Divide it by the two scales.": 10,
            "You moved the zero the wrong way: the new intercept is b0 + 4 b1.": -22
            / (148**0.5 * 2),
        },
    ),
    Choice(
        "first_repair",
        title="Read the symptom",
        points=1,
        section="The four checks",
        answer="B",
        mistakes={
            "A": "Eta shapes the correlations. It does little to the spread of the outcomes.",
            "C": "The intercept's scale acts at time zero too, where the outcomes are fine.",
            "D": "A heavier tail gives more extreme outcomes, not fewer.",
        },
    ),
]
