"""Sheet 10: your own model."""

import numpy as np

from ..questions import Choice, Design, Function, Number, misses

QUESTIONS = [
    Design(
        "school_prior",
        title="From beliefs to a prior",
        points=4,
        section="From beliefs to a prior",
        kind="JointPrior",
        mistakes={
            "Count the effects again, with the intercept.": lambda prior: prior.dim != 3,
            "The beliefs are independent, and your prior has dependence.": (
                lambda prior: not prior.independent
            ),
            "The limit of 10 points is for five years, and the slope is per year.": (
                lambda prior: abs(prior.scales[1].cdf(10) - 0.9) < 0.005
            ),
            "The intercept's scale misses its 90% limit.": (
                lambda prior: misses("P(tau0 < 12)", prior.scales[0].cdf(12), 0.9, 0.005)
            ),
            "The slope's scale misses its 90% limit.": (
                lambda prior: misses("P(5 tau1 < 10)", prior.scales[1].cdf(2), 0.9, 0.005)
            ),
            "The tutoring effect's scale misses its 90% limit.": (
                lambda prior: misses("P(tau2 < 4)", prior.scales[2].cdf(4), 0.9, 0.005)
            ),
            "The correlation prior misses its statement in this dimension.": (
                lambda prior: misses("P(|rho| < 0.6)", prior.corr.prob_within(0.6), 0.9, 0.005)
            ),
        },
    ),
    Function(
        "non_centred",
        title="Write the non-centred form",
        points=3,
        section="The code",
        answer=lambda tau, L, u: np.einsum("k,kl,jl->jk", tau, L, u),
        mistakes={
            "The scales were applied before the correlations. The order matters.": (
                lambda tau, L, u: (u * tau) @ L.T
            ),
            "A transpose is missing: with the groups in rows, the factor must be turned.": (
                lambda tau, L, u: u @ (tau[:, None] * L)
            ),
            "L is the wrong way round: with the groups in rows, it must be transposed.": (
                lambda tau, L, u: u @ L * tau
            ),
            "You multiplied by R. Its Cholesky factor is what gives the right covariance.": (
                lambda tau, L, u: u @ L @ L.T * tau
            ),
        },
        draw=lambda rng: (
            rng.uniform(0.2, 3, q := rng.integers(2, 5)).round(1),
            np.linalg.cholesky(np.corrcoef(rng.normal(size=(q, 8)))),
            rng.normal(size=(rng.integers(1, 6), q)).round(1),
        ),
        edges=[([2], [[1]], [[1], [-1]])],
    ),
    Number(
        "stan_mean_scale",
        title="Read someone else's code",
        points=1,
        section="The code",
        answer=[0.2, 3 * (2 / np.pi) ** 0.5],
        mistakes={
            "Stan's exponential takes a rate, not a mean.": [5, 3 * (2 / np.pi) ** 0.5],
            "The lower bound folds the normal, so its mean is not zero.": [0.2, 0],
            "The size of a half-normal is not its mean.": [0.2, 3],
            "Stan's normal takes a standard deviation, not a variance.": [
                0.2,
                (6 / np.pi) ** 0.5,
            ],
            "The exponential takes a rate, and the lower bound folds the normal.": [5, 0],
        },
    ),
    Choice(
        "best_sentence",
        title="Report it",
        points=1,
        section="The methods paragraph",
        answer="C",
        mistakes={
            "A": "A reader cannot rebuild a prior from the words 'weakly informative'.",
            "B": "Priors on the scales are not a complete prior: the correlations are missing.",
            "D": "With three effects, LKJ(1) is neither uniform nor independent in the entries.",
        },
    ),
    Choice(
        "beyond_lkj",
        title="Know the limits",
        points=1,
        section="What this cannot do",
        answer="B",
        mistakes={
            "A": "Each scale has a prior of its own, so that is easy to say.",
            "C": "A large eta says exactly that.",
            "D": "An eta below 1 gives more density to nearly singular matrices.",
        },
    ),
]
