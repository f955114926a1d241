"""Simulate a tail of the induced prior. A fresh variant has another prior, or one tail."""

import numpy as np

from ...questions import Draw, Function, Slip, released_inputs
from ..laws import EXPONENTIAL, HALF_NORMAL, UNIFORM

RANGES = [
    (-1, 1),
    (-0.6, 0.6),
    (-0.3, 0.3),
    (-0.2, 0.8),
    (-0.8, 0.4),
    (-0.5, 1),
    (0, 1),
    (0.5, 1),
    (0, 0.4),
]
MORE_INPUTS = [
    [s0, s1, limit, 20_000, {"seed": 1}]
    for s0, s1, limit in [(2, 2.5, 0.04), (3, 2, 0.25), (0.5, 0.4, 0.01), (2, 4, 2.4)]
]


def question(draw: Draw) -> Function:
    laws = [HALF_NORMAL, EXPONENTIAL, UNIFORM]
    law0, law1 = draw(HALF_NORMAL, laws), draw(HALF_NORMAL, laws)
    low, high = draw((-1.0, 1.0), RANGES)
    absolute = draw(True, [True, False]) and low < 0
    normals = law0 is law1 is HALF_NORMAL
    # With |rho| near the public sheet's, the public answer would pass.
    draw.require(UNIFORM in (law0, law1) or high < 0.7 or low > 0 or (low < -0.3 and not absolute))
    if draw.released:
        prior = "scales that are half-normal(`s0`) and half-normal(`s1`), and a uniform correlation"
    else:
        prior = rf"""$\tau_0$ {law0.words("s0")}, $\tau_1$ {law1.words("s1")}, and $\rho$ uniform
            between ${low:g}$ and ${high:g}$"""
    counted = (
        "*absolute* covariance"
        if absolute
        else "covariance, with its sign,"
        if low < 0
        else "covariance"
    )
    product = "np.abs(tau0 * tau1 * rho)" if absolute else "tau0 * tau1 * rho"

    def solve(slip: Slip, s0: float, s1: float, limit: float, n: int, rng: object) -> float:
        sizes = slip(s0 * s1, squared_sizes=(s0 * s1) ** 2, no_sizes=1)
        pairs = np.outer(law0.quantiles, law1.quantiles)
        pairs = slip(pairs, shared=law0.quantiles**2 if normals else None, fixed=np.ones(1))
        scales = slip(sizes * pairs, variances=(sizes * pairs) ** 2)
        needed = limit / scales  # Given the scales, rho must be beyond this.
        upper = np.clip((high - needed) / (high - low), 0, 1)
        lower = np.clip((-needed - low) / (high - low), 0, 1)
        if absolute:
            tails = slip(upper + lower, one_tail=upper, no_rho=needed < 1)
        else:
            tails = slip(upper, two_tails=upper + lower if low < -0.4 else None, no_rho=needed < 1)
        share = slip(tails.mean(), below=1 - tails.mean())
        return slip(share, count=n * share, percentage=100 * share)

    return Function(
        title="Simulate the chance of a large covariance",
        points=3,
        section="The induced prior",
        prompt=f"""
            Write `share_above(s0, s1, limit, n, rng)`. It makes `n` draws from the prior with
            {prior}, all independent. It returns the share of draws in which the {counted} is above
            `limit`. The argument `rng` is a NumPy random generator. Use NumPy, not `covprior`. The
            check allows for Monte Carlo error.
        """,
        hints=(
            f"""`{law0.code("s0")}` gives `n` {law0.name} draws, and
            `rng.uniform({low:g}, {high:g}, n)` gives the correlations.""",
            "The mean of an array of `True` and `False` is the share that is `True`.",
        ),
        code=f"""
            def share_above(s0, s1, limit, n, rng):
                tau0 = {law0.code("s0")}
                tau1 = {law1.code("s1")}
                rho = rng.uniform({low:g}, {high:g}, n)
                return np.mean({product} > limit)
        """,
        worked="""
            Draw the ingredients, apply the formula, and count. This recipe gives any probability
            under an induced prior, even when there is no formula for it. Each scale needs its own
            random numbers, or the two would not be independent.
        """,
        solve=solve,
        inputs=released_inputs("share_above") + ([] if draw.released else MORE_INPUTS),
        draws=20_000,
        mistakes={
            "one_tail": "You counted one tail only. The question is about the absolute value.",
            "two_tails": "You counted both tails. This question keeps the covariance's sign.",
            "below": "That is the share below the limit.",
            "squared_sizes": "You used the squares of s0 and s1. They are in the units of an SD.",
            "no_sizes": "s0 and s1 are missing: you drew both scales as if they were 1.",
            "shared": "Both scales use the same normal numbers, so they are not independent.",
            "fixed": "You used s0 and s1 as the scales themselves. Draw the scales from the prior.",
            "variances": "You multiplied the variances. A covariance uses the scales.",
            "no_rho": "The correlation is missing from the covariance.",
            "count": "That is a count. Divide it by n to get a share.",
            "percentage": "That is a percentage. A share lies between 0 and 1.",
        },
    )
