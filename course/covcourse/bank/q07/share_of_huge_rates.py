"""Simulate through a log link. A fresh variant has another prior, an intercept, or two tails."""

import numpy as np
from scipy import special

from ...questions import Draw, Function, Slip, released_inputs
from ..laws import HALF_NORMAL, UNIFORM

MORE_INPUTS = [
    [s1, x, factor, 20_000, {"seed": 1}]
    for s1, x, factor in [(0.02, 2, 1.3), (0.05, 2, 2), (0.1, 3, 4), (0.5, 8, 20), (2, 5, 60)]
]


def question(draw: Draw) -> Function:
    law = draw(HALF_NORMAL, [HALF_NORMAL, UNIFORM])
    tails = draw(1, [1, 2])
    tau0 = draw(0, [0, 0.2, 0.3, 0.45, 0.6, 0.8, 1.1, 1.5])
    draw.require(law is UNIFORM or tails == 2 or tau0 >= 0.6)
    if tau0:
        model = f"""an intercept and a slope that are both random, a group's rate at $x$ is
            $e^{{b_0 + b_1 x}}$ times the rate of a group whose effects are zero. The intercept is
            normal with SD {tau0}, independently of the slope."""
        typical, exponent = "a group whose effects are zero", f"rng.normal(0, {tau0}, n) + b1 * x"
    else:
        model = """only a random slope, a group's rate at $x$ is $e^{b_1 x}$ times the rate of a
            group with $b_1 = 0$."""
        typical, exponent = "a group with $b_1 = 0$", "b1 * x"
    event = (
        "more than `factor` times"
        if tails == 1
        else "more than `factor` times, or less than `1 / factor` times,"
    )
    test = "ratio > factor" if tails == 1 else "(ratio > factor) | (ratio < 1 / factor)"

    def solve(slip: Slip, s1: float, x: float, factor: float, n: int, rng: object) -> float:
        scales = slip(s1, squared_size=s1**2) * slip(law.quantiles, fixed=np.ones(1))
        slope = slip(scales, variance=scales**2, root=np.sqrt(scales)) * slip(x, no_predictor=1)
        gap = slip(np.log(factor), no_link=factor, times_outside=np.log(factor / x))
        sd = np.hypot(slope, slip(tau0, no_intercept=0 if tau0 else None))
        sd = slip(sd, times_outside=np.hypot(scales, tau0))
        above = special.ndtr(-gap / sd).mean()
        share = above * (slip(1, two_tails=2) if tails == 1 else slip(2, one_tail=1))
        if draw.released:
            share = slip(share, scale_as_effect=2 * special.ndtr(-gap / (s1 * x)))
        share = slip(share, below=1 - share)
        return slip(share, count=n * share, percentage=100 * share)

    return Function(
        title="Simulate extreme rates under a log link",
        points=3,
        section="Other outcomes, other links",
        prompt=f"""
            In a Poisson model with a log link and {model} The slope's scale is {law.words("s1")}.

            Write `share_of_huge_rates(s1, x, factor, n, rng)`. It simulates `n` groups, each under
            its own draw of the scale, and returns the share whose rate is {event} that of
            {typical}. Use NumPy, not `covprior`. The check allows for Monte Carlo error.
        """,
        hints=(
            """There are two layers. Draw `n` scales, and then one normal effect with each scale as
            its SD.""",
            f"""Compare `np.exp({"b0 + " if tau0 else ""}b1 * x)` with `factor`, and take the
            mean.""",
        ),
        code=f"""
            def share_of_huge_rates(s1, x, factor, n, rng):
                tau1 = {law.code("s1")}
                b1 = tau1 * rng.standard_normal(n)
                ratio = np.exp({exponent})
                return np.mean({test})
        """,
        worked=f"""
            The prior picks a scale, the scale picks an effect, and the link turns the effect into
            a ratio of rates. With `s1=0.5`, `x=10` and `factor=100`, about
            {solve(Slip(), 0.5, 10, 100, 1, None):.0%} of the groups are more than a hundredfold
            {"above" if tails == 1 else "away from"} the typical rate.
        """,
        solve=solve,
        inputs=released_inputs("share_of_huge_rates") + ([] if draw.released else MORE_INPUTS),
        draws=20_000,
        mistakes={
            "no_link": "You compared the linear predictor with the factor. Apply the link first.",
            "fixed": "You used s1 as the scale itself. Draw a scale from the prior for each group.",
            "scale_as_effect": "You used the scale as the effect. Draw an effect with that SD.",
            "no_predictor": "The slope effect must be multiplied by x.",
            "times_outside": "x belongs inside the exponential, where it multiplies the slope.",
            "squared_size": "You used the square of s1. It is in the units of an SD.",
            "variance": "You gave the normal the scale's square. NumPy's normal takes an SD.",
            "root": "You gave the normal the scale's root. The scale is an SD already.",
            "no_intercept": "The random intercept is missing from the linear predictor.",
            "two_tails": "You counted large effects of both signs. A negative one lowers the rate.",
            "one_tail": "You counted only the high rates. The question has the low ones too.",
            "below": "That is the share of the other groups.",
            "count": "That is a count. Divide it by n to get a share.",
            "percentage": "That is a percentage. A share lies between 0 and 1.",
        },
    )
