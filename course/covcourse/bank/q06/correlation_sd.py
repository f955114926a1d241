"""The width of one correlation, in any dimension."""

import numpy as np

from ...questions import Draw, Number, Slip, about, in_words, steps


def question(draw: Draw) -> Number:
    slopes = draw(5, range(2, 10))
    eta = draw(2, [0.5, 0.8, 1.2, *steps(1.5, 6, 0.5)])
    q = slopes + 1

    def solve(slip: Slip) -> float:
        count = slip(q, two_effects=2, no_intercept=slopes, pairs=q * slopes / 2)
        doubled = slip(2 * eta, eta_once=eta)
        variance = slip(
            1 / (doubled + count - 1),
            precedence=1 / doubled + count - 1,
            no_precedence=1 / 2 * eta + count - 1,
            plus_one=1 / (doubled + count + 1),
            upside_down=doubled + count - 1,
            no_minus=1 / (doubled + count),
        )
        return slip(
            np.sqrt(variance),
            variance=variance,
            shape=eta - 1 + q / 2,
            halved=variance / 2,
            beta_range=np.sqrt(variance) / 2,
            squared=variance**2,
        )

    brackets = "Brackets are missing: the whole sum belongs below the line."
    return Number(
        title="The prior SD of one correlation",
        points=1,
        section="The marginal in any dimension",
        prompt=f"""
            A model has a random intercept and {in_words(slopes)} random slopes, all correlated,
            with an LKJ({eta}) prior. Set `correlation_sd` to the prior SD of any one correlation.
            Work it out exactly: a simulation is too rough for the check.
        """,
        hints=("First count the effects.", r"The variance is $1/(2\eta + q - 1)$."),
        code=f"correlation_sd = np.sqrt(1 / (2 * {eta} + {q} - 1))",
        worked=f"""
            With $q = {q}$ the variance is $1/{2 * eta + slopes:g}$, so the SD is
            {about((2 * eta + slopes) ** -0.5)}. The same `lkj({eta})` gives
            {about((2 * eta + 1) ** -0.5)} for two effects.
        """,
        solve=solve,
        mistakes={
            "variance": "That is the variance; the question asks for the standard deviation.",
            "two_effects": "That is the answer for two effects. The dimension matters.",
            "no_intercept": "You counted only the slopes. The intercept is an effect too.",
            "beta_range": "That is the SD of (rho + 1) / 2. Stretch it back to the range of rho.",
            "precedence": brackets,
        },
        rarer={
            "pairs": "You counted the correlations. q counts the effects.",
            "eta_once": "The variance has twice eta below the line.",
            "no_precedence": brackets,
            "plus_one": "Below the line, 1 is subtracted, and you added it.",
            "no_minus": "The sum below the line is too large by 1. Check q, and the minus 1.",
            "upside_down": "That is one over the SD. A correlation's SD is below 1.",
            "squared": "You squared the variance. The SD is its square root.",
            "shape": "That is the Beta's shape, alpha. The question asks for an SD.",
            "halved": "`**1/2` raises to the power 1 and then halves. Write `**0.5`.",
        },
    )
