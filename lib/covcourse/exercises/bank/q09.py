"""Sheet 09: does the prior matter?"""

import numpy as np

from covprior import Array

from ..questions import Choice, Function, Number


def _total_one(weights: Array) -> Array:
    return weights / weights.sum()


QUESTIONS = [
    Function(
        "grid_posterior",
        title="Prior times likelihood",
        points=3,
        section="From prior to posterior",
        answer=lambda rho, likelihood, eta: _total_one(likelihood * (1 - rho**2) ** (eta - 1)),
        mistakes={
            "The probabilities do not add up to 1. Divide by their sum.": (
                lambda rho, likelihood, eta: likelihood * (1 - rho**2) ** (eta - 1)
            ),
            "The prior is missing: your result does not depend on eta.": (
                lambda rho, likelihood, eta: _total_one(likelihood)
            ),
            "You raised the determinant to the power eta. Look at the exponent again.": (
                lambda rho, likelihood, eta: _total_one(likelihood * (1 - rho**2) ** eta)
            ),
        },
        draw=lambda rng: (
            np.linspace(-0.8, 0.8, size := rng.choice([3, 5, 9])).round(1),
            rng.uniform(0.1, 3, size).round(1),
            round(rng.uniform(0.3, 6), 1),
        ),
        edges=[([-0.5, 0, 0.5], [0, 1, 1], 1), ([-0.9, 0.9], [7, 7], 2)],
    ),
    Number(
        "groups_needed",
        title="How many groups?",
        points=1,
        section="From prior to posterior",
        answer=65,
        mistakes={
            "The formula has one less than the number of groups under the root.": 64,
            "The error falls with the square root of the number of groups.": 9,
            "That is enough, but it is not the smallest number that is.": 66,
        },
    ),
    Number(
        "subtracted_rho",
        title="Subtract the noise",
        points=2,
        section="Few groups, and a correlation of one",
        answer=1.25,
        mistakes={
            "That is the correlation of the fitted lines. Subtract the noise first.": 10
            / 11_000**0.5,
            "Subtract the noise from the covariance too, not only from the variances.": 0.25,
            "The noise has a negative covariance, so subtracting it raises the total.": -0.75,
            "That is what the software would report. Give the value before the boundary acts.": 1,
            "Divide by the square root of the product of the variances.": 50 / 1600,
        },
    ),
    Choice(
        "after_singular_fit",
        title="A singular fit",
        points=1,
        section="Few groups, and a correlation of one",
        answer="C",
        mistakes={
            "A": "Few groups often give a boundary estimate, even when the true correlation is 0.",
            "B": "The rows sharpen each school's line, but there are still only five lines.",
            "D": "The optimiser did its job: the highest likelihood really is on the boundary.",
        },
    ),
    Choice(
        "posterior_tie",
        title="A tie that you did not write",
        points=1,
        section="From prior to posterior",
        answer="A",
        mistakes={
            "B": "Independence in the prior does not bind the posterior.",
            "C": "The prior was a product, so it had no dependence to pass on.",
            "D": "The number links two unknowns across draws, not two effects across groups.",
        },
    ),
    Choice(
        "useful_refit",
        title="Choose a sensitivity check",
        points=1,
        section="A sensitivity check",
        answer="D",
        mistakes={
            "A": "A new seed tests the sampler. The prior is the same.",
            "B": "More draws lower the Monte Carlo error. The prior is the same.",
            "C": "That is a tiny change within the same family, with the same units and wall.",
        },
    ),
]
