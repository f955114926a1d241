"""The effective sample size of reweighted draws, as code. A fresh variant has other priors."""

import numpy as np

from covprior import Array

from ...questions import Draw, Function, Slip, steps

INPUTS = [
    [[0.2, 0.5, 0.9, 1.4], 0.5],
    [[0.3, 0.4, 0.8, 1.1, 1.9, 2.6], 2.5],
    [[0.1, 0.7, 2.2], 0.8],
    [[1.2, 1.5, 2.1, 2.4, 3.3], 1.2],
]


def question(draw: Draw) -> Function:
    family = draw("half-normal", ["half-normal", "exponential"])
    number = draw(1.5, steps(0.6, 3, 0.05, but=(0.8, 1, 1.2, 2.5)))
    is_normal = family == "half-normal"
    draw.require(not is_normal or abs(number - 1.5) > 0.25)
    fitted = f"half-normal({number})" if is_normal else f"an exponential with mean {number}"
    law = "halfnorm" if is_normal else "expon"

    def solve(slip: Slip, tau: Array, s: float) -> float:
        new = np.exp(-((tau / slip(s, variance=s**0.5)) ** 2) / 2)
        old = np.exp(-((tau / number) ** 2) / 2)
        if not is_normal:
            old = np.exp(-tau / slip(number, rate=1 / number))
        # SciPy takes a second number with no name for `loc`, which shifts the density.
        shifted_new = (tau >= s) * np.exp(-((tau - s) ** 2) / 2)
        shifted_old = (tau >= number) * np.exp(-((tau - number) ** 2) / 2 if is_normal else -tau)
        w = slip(
            new / old,
            upside_down=old / new,
            new_alone=new,
            product=new * old,
            loc=shifted_new / old,
            both_locs=shifted_new / shifted_old,
        )
        worth = w.sum() ** 2 / (w @ w)
        return slip(worth, share=worth / len(w), inverted=1 / worth)

    return Function(
        title="The effective sample size of weights",
        points=3,
        section="When the weights give out",
        prompt=f"""
            A model was fitted with {fitted} as the prior on one scale. Write
            `weights_worth(tau, s)`. It takes an array of posterior draws of that scale, reweights
            them to the prior half-normal(`s`), and returns the effective sample size of the
            weights. Use NumPy or `stats`, not `covprior`.
        """,
        hints=(
            "The density of half-normal(`s`) at the draws is `stats.halfnorm.pdf(tau, scale=s)`.",
            r"""Each weight $w$ is the new density over the old one. They are worth
            $(\sum w)^2 / \sum w^2$ equal weights.""",
        ),
        code=f"""
            def weights_worth(tau, s):
                w = stats.halfnorm.pdf(tau, scale=s) / stats.{law}.pdf(tau, scale={number})
                return w.sum() ** 2 / (w**2).sum()
        """,
        worked="""
            Multiplying all weights by one number changes nothing, so they need not add up to 1.
            Equal weights give the number of draws, and one weight that dwarfs the rest gives 1.
            With many parameters, add log densities and subtract the largest sum before you take
            `np.exp`, so that nothing overflows.
        """,
        solve=solve,
        inputs=INPUTS,
        mistakes={
            "variance": "You took s for a variance. It is on the scale of an SD.",
            "upside_down": "Your ratio is upside down. The new prior goes on top.",
            "new_alone": "You weighted by the new prior alone. Divide by the old one too.",
            "product": "You multiplied the two priors. The old one has to be divided out.",
            "share": "That is a share of the draws. The question asks for their number.",
            "inverted": "The formula is upside down. Equal weights must give the number of draws.",
            "loc": "SciPy took your s for `loc`, a shift. Write `scale=s`.",
            "both_locs": "SciPy takes a second number with no name for `loc`, a shift. Write "
            "`scale=` in both densities.",
            "rate": "You used the exponential's mean as its rate. SciPy's `scale` is the mean.",
        },
    )
