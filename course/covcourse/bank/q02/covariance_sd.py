"""The prior SD of a covariance, from three second moments."""

from math import pi

from ...questions import Draw, Number, Slip, about, same, steps


def question(draw: Draw) -> Number:
    s0 = draw(1.5, steps(0.6, 4, 0.1, but=(1,)))
    s1 = draw(0.4, steps(0.2, 0.9, 0.1))
    second = s0**2 * s1**2 / 3

    def solve(slip: Slip) -> float:
        mean = slip.constant((2 / pi) ** 0.5, rough=0.8)
        product = s0**2 * s1**2
        scales = slip(
            product,
            unsquared=s0 * s1,
            squared_means=product * mean**4,
            spreads=product * (1 - mean**2) ** 2,
            scales_added=s0**2 + s1**2,
        )
        rho = slip(
            1 / 3,
            no_rho=1,
            mean_size=1 / 4,
            outside_root=1 / 9,
            unit_uniform=1 / 12,
            half=1 / 2,
            times_three=3,
        )
        moment = slip(scales * rho, all_added=s0**2 + s1**2 + rho)
        sd = slip(lambda x: x**0.5, second_moment=same)(moment)
        return slip(sd, mean=0, halved=moment / 2, mean_absolute=s0 * s1 * mean**2 / 2)

    return Number(
        title="The prior SD of a covariance",
        points=2,
        section="A zero mean is not a zero covariance",
        prompt=f"""
            Two scales have half-normal priors with $s_0 = {s0}$ and $s_1 = {s1}$. The correlation
            is uniform between −1 and 1, and all three are independent. Set `covariance_sd` to the
            prior SD of the covariance. Work it out exactly: a simulation is too rough for the
            check.
        """,
        hints=(
            "The mean is zero, so the SD is the square root of the second moment.",
            r"""The second moment is a product of three second moments. For the uniform,
            $E(\rho^2) = 1/3$.""",
        ),
        code=f"covariance_sd = np.sqrt({s0}**2 * {s1}**2 / 3)",
        worked=rf"""
            By independence, $E(\Sigma_{{01}}^2) = {s0**2:g} \times {s1**2:g} \times \tfrac13 =
            {about(second, 4)}$. The mean is zero, so the SD is $\sqrt{{{about(second, 4)}}} =
            {about(second**0.5)}$.
        """,
        solve=solve,
        mistakes={
            "second_moment": "That is the second moment; the question asks for the SD.",
            "mean": "That is the mean of the covariance, in which the two signs cancel.",
            "no_rho": "You left out the correlation, as if it were always -1 or 1.",
            "mean_size": "The mean of rho squared is not the square of the mean of |rho|.",
            "outside_root": "The mean of rho squared belongs under the square root too.",
            "mean_absolute": "That is the mean absolute covariance, which is not its SD.",
            "unsquared": "The second moment of a scale is s squared, and you used s.",
            "squared_means": "You used each scale's mean. You need the mean of its square.",
            "spreads": "You used each scale's variance. You need the mean of its square.",
            "all_added": "The covariance is a product, so its three second moments multiply.",
        },
        rarer={
            "scales_added": "You added the two scales' second moments. In a product they multiply.",
            "unit_uniform": "1/12 is the variance of a uniform from 0 to 1. This one is wider.",
            "half": "One half is the mean of |rho|. You need the mean of rho squared.",
            "times_three": "You multiplied by 3. The mean of rho squared is below 1.",
            "halved": "`**1/2` raises to the power 1 and then halves. Write `**0.5`.",
        },
    )
