"""Decov's scales as code. A fresh variant has a residual SD, and may ask for the slopes' part."""

import numpy as np

from covprior import Array

from ...questions import Draw, Function, Slip, released_inputs, steps


def question(draw: Draw) -> Function:
    sigma = draw(1, steps(1.5, 9.5, 0.5) + steps(12, 40, 2))
    running = draw(False, [False, False, True])
    if draw.released:
        task, result, why = "which returns the array of scales.", "np.sqrt(total * shares)", ""
    else:
        task = f"""for a Gaussian model with a residual SD of {sigma}, by which every scale is then
            multiplied. It returns """
        task += "the largest of the scales." if running else "the array of scales."
        result = f"{sigma} * np.sqrt(total * shares){'.max()' if running else ''}"
        why = "The residual SD puts the scales into the units of the outcome."

    def solve(slip: Slip, size: float, shares: Array) -> Array:
        q = len(shares)
        count = slip(
            q, no_count=1, count_outside=q**2, divided=1 / q, two_effects=2, one_fewer=q - 1
        )
        total = count * slip(
            size**2, size_unsquared=size, size_doubled=2 * size, size_outside=size**4
        )
        variances = total * slip(
            shares, root_first=shares**2, equal=np.full(q, 1 / q), by_shares=1 / shares
        )
        scales = slip(
            np.sqrt(variances),
            variances=variances,
            shares_of_sd=size * q * shares,
            halved=variances / 2,
        )
        if not draw.released:
            scales = scales * slip(sigma, no_sigma=1, sigma_inside=sigma**0.5)
        return slip(scales.max(), unfinished=scales) if running else scales

    return Function(
        title="The scales of the decov prior",
        points=2,
        section="Huang-Wand and decov",
        prompt=f"""
            Decov draws one overall SD, `size`, and an array of `shares` that add up to 1, one for
            each of the $q$ effects. The variances add up to $q$ times `size` squared, and each
            effect gets its share of that sum. Write `decov_scales(size, shares)`, {task} Use
            NumPy, not `covprior`.
        """,
        hints=(
            "Find the sum of the variances first. The number of effects is `len(shares)`.",
            "Split the sum, and then take square roots.",
        ),
        code=f"""
            def decov_scales(size, shares):
                total = len(shares) * size**2
                return {result}
        """,
        worked=f"""
            With equal shares, every square root equals `size`, which is the point of the factor
            $q$. And `size` multiplies all the scales, so they rise and fall together. {why}
        """,
        solve=solve,
        inputs=released_inputs("decov_scales"),
        mistakes={
            "variances": "Those are the variances; the question asks for the scales.",
            "no_count": "The sum of the variances grows with the number of effects. "
            "Yours does not.",
            "shares_of_sd": "The shares divide up the variance, not the standard deviation.",
            "root_first": "Take the square root after sharing out the variance, not before.",
            "count_outside": "Only `size` is squared, not the number of effects.",
            "divided": "The square of `size` is multiplied by the number of effects, not divided.",
            "one_fewer": "Your number of effects is one short.",
            "size_unsquared": "`size` must be squared in the sum of the variances.",
            "size_doubled": "You doubled `size` where it is squared: `**2`, not `*2`.",
            "size_outside": "The square of `size` belongs under the square root.",
            "equal": "You split the variance equally. Use the shares.",
            "by_shares": "You divided by the shares. A larger share is a larger variance.",
            "halved": "`**1/2` raises to the power 1 and then halves. Write `**0.5`.",
            "no_sigma": "The residual SD is missing.",
            "sigma_inside": "The residual SD multiplies the scales, not the variances.",
            "unfinished": "Those are all the scales. The question asks for the largest.",
            "two_effects": "Your function is for two effects. Use `len(shares)`.",
        },
    )
