"""Sheet 08: other priors."""

import numpy as np
from scipy import stats

from ..questions import Choice, Design, Function, Number, misses

QUESTIONS = [
    Number(
        "wishart_wall",
        title="Find the wall",
        points=2,
        section="The inverse Wishart",
        answer=np.exp(-3),
        mistakes={
            "That is the probability of a larger scale. A small scale is a large chi-squared.": (
                1 - np.exp(-3)
            ),
            "The limit is on the scale, and the formula is about its square.": np.exp(-9),
            "You used the intercept's entry of S, and the question is about the slope.": np.exp(
                -100 / 18
            ),
            "The chi-squared's tail has t / 2 in the exponent, and you used t.": np.exp(-6),
            "The chi-squared has nu - q + 1 degrees of freedom, not nu.": stats.chi2(3).sf(6),
        },
    ),
    Choice(
        "equal_marginals",
        title="Tell them apart",
        points=1,
        section="Huang-Wand and decov",
        answer="C",
        mistakes={
            "A": "The two priors have the same marginal for each scale, so this plot cannot help.",
            "B": "Both priors make the correlation uniform, so this plot cannot help.",
            "D": "Both priors are symmetric in the sign of rho, so this is zero for both.",
        },
    ),
    Function(
        "decov_scales",
        title="Write decov",
        points=2,
        section="Huang-Wand and decov",
        answer=lambda size, shares: size * np.sqrt(len(shares) * shares),
        mistakes={
            "Those are the variances; the question asks for the scales.": (
                lambda size, shares: size**2 * len(shares) * shares
            ),
            "The sum of the variances grows with the number of effects, and yours does not.": (
                lambda size, shares: size * np.sqrt(shares)
            ),
            "The shares divide up the variance, not the standard deviation.": (
                lambda size, shares: size * len(shares) * shares
            ),
            "Take the square root after sharing out the variance, not before.": (
                lambda size, shares: size * np.sqrt(len(shares)) * shares
            ),
        },
        draw=lambda rng: (
            round(rng.uniform(0.2, 3), 1),
            (1 + rng.multinomial(20 - (q := rng.integers(2, 5)), np.ones(q) / q)) / 20,
        ),
        edges=[(2, [1]), (0.5, [0.25] * 4)],
    ),
    Number(
        "obtained_mean",
        title="The prior you really get",
        points=2,
        section="Beliefs about one pair",
        answer=4 / 7,
        mistakes={
            "That is the mean that was written. Validity pulls it toward zero.": 2 / 3,
            "That is the mean of (rho + 1) / 2. Stretch it back to the range of rho.": 5.5 / 7,
            "You added 1 to each shape. Three effects give a square root, not a full power.": 0.5,
        },
    ),
    Design(
        "wishart_stand_in",
        title="Replace an inverse Wishart",
        points=3,
        section="The inverse Wishart",
        kind="JointPrior",
        mistakes={
            "The model has three effects.": lambda prior: prior.dim != 3,
            "The parts should be independent.": lambda prior: not prior.independent,
            "With three effects, this eta does not make a single correlation uniform.": (
                lambda prior: abs(prior.corr.eta - 0.5) > 0.005
            ),
            "A scale's median is not 2, to within 0.02.": (
                lambda prior: max(misses("It", s.median(), 2, 0.02) for s in prior.scales)
            ),
            "Small scales are too unlikely: that is the wall you set out to remove.": (
                lambda prior: any(scale.cdf(0.2) < 0.04 for scale in prior.scales)
            ),
        },
    ),
]
