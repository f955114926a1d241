"""The variance of a sum of two correlated effects."""

import numpy as np

from ...questions import Draw, Number, Slip, about, steps, total


def question(draw: Draw) -> Number:
    tau0 = draw(0.5, steps(0.3, 0.7, 0.05))
    tau1 = draw(0.2, [0.1, 0.12, 0.15, 0.2, 0.3])
    rho = draw(-0.5, steps(-0.7, 0.6, 0.1, but=(0,)))
    cov = tau0 * tau1 * rho
    terms = tau0**2, 8 * cov, 16 * tau1**2
    moral = (
        "Catching up keeps the infants closer together."
        if rho < 0
        else "Heavy infants also grow faster, which takes them further apart."
    )

    def solve(slip: Slip) -> float:
        v0, v1 = slip((tau0**2, tau1**2), unsquared=(tau0, tau1))
        between = slip(cov, rho_as_covariance=rho, of_variances=cov * tau0 * tau1)
        between *= slip(2, no_covariance=0, once=1) * slip(1, sign=-1)
        x, x_squared = slip((4, 16), four_unsquared=(4, 4), no_four=(1, 1), cross_no_four=(1, 16))
        variance = v0 + x * between + x_squared * v1
        return slip(
            np.sqrt(variance),
            variance=variance,
            sds_plain=tau0 + tau1,
            halved=variance / 2,
            sds_added=tau0 + 4 * tau1,
        )

    return Number(
        title="The SD between groups at a later time",
        points=2,
        section="Checking a covariance matrix",
        prompt=rf"""
            A population of infants has $\tau_0 = {tau0}$ kg, $\tau_1 = {tau1}$ kg/month and
            $\rho = {rho}$. At four months, an infant's line lies $b_0 + 4 b_1$ above the average
            line. Set `spread_at_four` to the SD of that quantity, in kg. Work it out exactly: a
            simulation is too rough for the check.
        """,
        hints=(
            """Its mean is zero, so its variance is the average of $(b_0 + 4b_1)^2$. Multiply out
            the square.""",
            r"""The three averages that you need are $\Sigma_{00}$, $\Sigma_{01}$ and
            $\Sigma_{11}$.""",
        ),
        code=f"""
            variance = {tau0}**2 + 2 * 4 * ({tau0} * {tau1} * {rho}) + 4**2 * {tau1}**2
            spread_at_four = np.sqrt(variance)
        """,
        worked=rf"""
            The variance is $\Sigma_{{00}} + 8\,\Sigma_{{01}} + 16\,\Sigma_{{11}} = {total(*terms)}
            = {sum(terms):g}$, so the SD is {about(sum(terms) ** 0.5)} kg. With $\rho = 0$ it would
            be {about((terms[0] + terms[2]) ** 0.5)} kg. {moral}
        """,
        solve=solve,
        mistakes={
            "variance": "That is the variance; the question asks for the standard deviation.",
            "no_covariance": "You left out the covariance. The two effects are not independent.",
            "once": "The covariance appears twice in the variance of a sum.",
            "sds_added": "Standard deviations do not add. Work with variances and the covariance.",
            "sign": "The covariance has the wrong sign. It takes the sign of the correlation.",
            "four_unsquared": "The 4 must be squared where it multiplies the slope's variance.",
            "cross_no_four": "The term with the covariance needs the 4 as well.",
        },
        rarer={
            "no_four": "The 4 is missing: that is the SD at one month.",
            "unsquared": "You used the scales as variances. Square them first.",
            "rho_as_covariance": "You used the correlation where the covariance belongs.",
            "of_variances": "You built the covariance from the variances, not from the scales.",
            "sds_plain": "You added the two SDs, and left out the 4. Work with variances.",
            "halved": "`**1/2` raises to the power 1 and then halves. Write `**0.5`.",
        },
    )
