"""Sheet 03: same marginals, different joint."""

import numpy as np

import covprior as cp

from ..questions import Choice, Design, Function, Number

QUESTIONS = [
    Number(
        "two_point_sizes",
        title="Two coins or one",
        points=2,
        section="Two-point scales",
        answer=[4.5, 6.5],
        mistakes={
            "Those are the mean products of the scales. The correlation is a factor too.": [
                9,
                13,
            ],
            "For matched scales, the mean of the product is not the product of the means.": [
                4.5,
                4.5,
            ],
            "Those are the signed means. Take the absolute value first.": [0, 0],
            "The order is reversed: independent comes first.": [6.5, 4.5],
        },
    ),
    Number(
        "tied_mean",
        title="A tie to the sign",
        points=2,
        section="Scales tied to the correlation",
        answer=-3,
        mistakes={
            "A mean correlation of zero is not enough when the scales depend on its sign.": 0,
            "The sign is wrong. Here the large scales go with negative correlations.": 3,
            "Each case has probability one half. You added them without that weight.": -6,
            "The covariance has both scales as factors, and you used one.": -0.5,
            "That is the mean absolute covariance. Keep the signs.": 5,
        },
    ),
    Function(
        "mean_abs_covariance",
        title="Any joint table",
        points=3,
        section="Two-point scales",
        answer=lambda values0, values1, table: values0 @ table @ values1 / 2,
        mistakes={
            "You multiplied the two marginal means, which assumes independent scales.": (
                lambda v0, v1, table: (v0 @ table.sum(axis=1)) * (v1 @ table.sum(axis=0)) / 2
            ),
            "That is the mean product of the scales. The correlation is a factor too.": (
                lambda v0, v1, table: v0 @ table @ v1
            ),
            "You treated all pairs of values as equally likely. Weight them by the table.": (
                lambda v0, v1, table: v0.mean() * v1.mean() / 2
            ),
        },
        draw=lambda rng: (
            np.sort(rng.choice(9, rows := rng.integers(2, 4), replace=False) + 1),
            np.sort(rng.choice(9, 2, replace=False) + 1),
            rng.multinomial(20, rng.dirichlet(np.ones(2 * rows))).reshape(rows, 2) / 20,
        ),
        edges=[([2], [3], [[1]]), ([1, 5], [1, 5], [[0, 0.5], [0.5, 0]])],
    ),
    Choice(
        "which_factorisation",
        title="State the assumption",
        points=1,
        section="Say what is independent",
        answer="B",
        mistakes={
            "A": "A product over the two scales says that they are independent of each other.",
            "C": "That keeps the first scale apart, and lets the second depend on the correlation.",
            "D": "Dependence between the scales is not a correlation between the effects.",
        },
    ),
    Design(
        "linked_prior",
        title="Design the dependence",
        points=2,
        section="A shared latent",
        kind="JointPrior",
        mistakes={
            "The marginals have changed. Keep both scale priors, and the uniform correlation.": (
                lambda prior: (
                    prior.corr != cp.LKJ(dim=2, eta=1)
                    or not np.allclose(
                        [scale.cdf([0.5, 2, 5]) for scale in prior.scales],
                        [1 - np.exp(-np.array([0.5, 2, 5]) / mean) for mean in (2, 1)],
                        rtol=0.005,
                    )
                )
            ),
            "You tied the scales to the correlation. It should stay independent of them.": (
                lambda prior: prior.corr_dependence != 0
            ),
            "The mean absolute covariance is too small: the scales do not rise together enough.": (
                lambda prior: prior.cov_abs_mean()[0, 1] < 1.55
            ),
            "The mean absolute covariance is too large: the scales are too closely matched.": (
                lambda prior: prior.cov_abs_mean()[0, 1] > 1.65
            ),
        },
    ),
]
