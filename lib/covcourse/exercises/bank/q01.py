"""Sheet 01: scales, correlations, covariance."""

import numpy as np

from ..questions import Choice, Function, Number

QUESTIONS = [
    Number(
        "yield_covariance",
        title="A covariance",
        points=1,
        section="From scales and correlation to covariance",
        answer=-0.084,
        mistakes={
            "You multiplied the variances. A covariance uses the standard deviations.": -0.02016,
            "The sign is lost. A covariance has the sign of its correlation.": 0.084,
            "That is the correlation. The covariance also carries both scales.": -0.35,
        },
    ),
    Number(
        "reading_parts",
        title="Read a matrix",
        points=2,
        section="One draw, three ways",
        answer=[6, 1.5, 0.4],
        mistakes={
            "The first two are variances; the question asks for standard deviations.": [
                36,
                2.25,
                0.4,
            ],
            "You divided the covariance by the variances, not by the scales.": [
                6,
                1.5,
                3.6 / 81,
            ],
            "The last entry is still the covariance, not the correlation.": [
                6,
                1.5,
                3.6,
            ],
            "Those are the entries of the matrix as they stand, not scales.": [
                36,
                2.25,
                3.6,
            ],
            "The two scales are swapped: the intercept comes first.": [1.5, 6, 0.4],
        },
    ),
    Choice(
        "after_new_units",
        title="New units",
        points=1,
        section="Units",
        answer="C",
        mistakes={
            "A": "A correlation has no units, so a change of units cannot alter it.",
            "B": "That is not all. Write down the units of each of the other quantities.",
            "D": "Zero bags is zero kilograms, so the intercept is unchanged.",
        },
    ),
    Function(
        "build_covariance",
        title="Write D R D",
        points=3,
        section="From scales and correlation to covariance",
        answer=lambda tau, R: np.outer(tau, tau) * R,
        mistakes={
            "The covariances are all zero: `*` multiplies entry by entry.": (
                lambda tau, R: np.diag(tau**2)
            ),
            "Only one side of R is scaled. Each entry needs the scales of its row and column.": (
                lambda tau, R: tau[:, None] * R
            ),
            "Each column was scaled twice and the rows never: a vector broadcasts along rows.": (
                lambda tau, R: tau**2 * R
            ),
            "D holds the standard deviations, and you gave it the variances.": (
                lambda tau, R: np.outer(tau, tau) ** 2 * R
            ),
        },
        draw=lambda rng: (
            rng.uniform(0.1, 4, q := rng.integers(2, 5)).round(1),
            np.round(np.corrcoef(rng.normal(size=(q, 12))), 2),
        ),
        edges=[([3], [[1]]), ([0.01, 100], np.eye(2))],
    ),
    Number(
        "largest_covariance",
        title="How large can it be?",
        points=1,
        section="Checking a covariance matrix",
        answer=0.35,
        mistakes={
            "That is the limit for the square of the covariance.": 0.1225,
            "That is the limit for a correlation. A covariance has units.": 1,
            "The limit depends on both variances, not on the smaller one alone.": 0.25,
        },
    ),
    Number(
        "spread_at_four",
        title="The spread at four months",
        points=2,
        section="Checking a covariance matrix",
        answer=0.49**0.5,
        mistakes={
            "That is the variance; the question asks for the standard deviation.": 0.49,
            "You left out the covariance. The two effects are not independent.": 0.89**0.5,
            "The covariance appears twice in the variance of a sum.": 0.69**0.5,
            "Standard deviations do not add. Work with variances and the covariance.": 1.3,
            "The covariance is negative here, and you added it as positive.": 1.29**0.5,
            "The 4 must be squared where it multiplies the slope's variance.": 0.1,
        },
    ),
]
