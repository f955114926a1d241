"""Moving the predictor's zero changes the correlation."""

import numpy as np

from ...questions import Draw, Number, Slip, about, bracket, steps, total


def question(draw: Draw) -> Number:
    tau0, tau1 = draw(6, steps(4, 12)), draw(2, [0.5, 1.5, 2, 3])
    rho, x = draw(-0.5, steps(-0.8, 0.4, 0.1, but=(0,))), draw(4, range(2, 7))
    cov = tau0 * tau1 * rho
    variances, covariances = (tau0**2, 2 * x * cov, x**2 * tau1**2), (cov, x * tau1**2)
    answer = sum(covariances) / (sum(variances) ** 0.5 * tau1)
    draw.require(0.0501 < abs(answer) < 0.901)
    closest = f"$x = {about(-cov / tau1**2)}$, where the lines are closest"
    if rho > 0:
        moral = f"It has grown, because the new zero lies further from {closest}."
    elif answer > 0:
        moral = f"The sign has changed, because the new zero lies beyond {closest}."
    else:
        moral = f"It is still negative, because the new zero lies before {closest}."

    def solve(slip: Slip) -> float:
        shift = slip(x, wrong_way=-x)
        old = slip(cov, rho_as_covariance=rho, covariance_sign=-cov, independent=0)
        between = slip(2, no_cross_term=0, cross_term_once=1) * shift * old
        variance = tau0**2 + between + slip(x**2, shift_unsquared=x) * tau1**2
        gain = slip(tau1**2, scale_for_variance=tau1, old_covariance=0, shift_squared=x * tau1**2)
        new, sd = old + shift * gain, np.sqrt(variance)
        return slip(
            new / (sd * tau1),
            unchanged=rho,
            old_sd=new / (tau0 * tau1),
            covariance=new,
            precedence=new / sd * tau1,
            no_slope_scale=new / sd,
            by_variances=new / (variance * tau1**2),
            no_root=new / (variance * tau1),
            slope_variance=new / (sd * tau1**2),
            sds_added=new / ((tau0 + x * tau1) * tau1),
            zero=0,
        )

    return Number(
        title="The correlation after centring a predictor",
        points=2,
        section="Centring changes the correlation",
        prompt=rf"""
            A population has $\tau_0 = {tau0}$, $\tau_1 = {tau1}$ and $\rho = {rho}$. You replace
            the predictor $x$ by $x - {x}$. Set `centred_rho` to the correlation between the new
            intercept and the slope.
        """,
        hints=(
            f"The new intercept is $b_0 + {x}b_1$. Find its variance, "
            "and its covariance with $b_1$.",
            rf"""The old covariance is ${cov:g}$. Divide the new covariance by the *new* intercept's
            SD and by $\tau_1$.""",
        ),
        code=f"""
            variance = {tau0}**2 + 2 * {x} * {bracket(cov)} + {x}**2 * {tau1}**2
            centred_rho = ({cov:g} + {x} * {tau1}**2) / (np.sqrt(variance) * {tau1})
        """,
        worked=rf"""
            The new variance is ${total(*variances)} = {sum(variances):g}$, and the new covariance
            is ${total(*covariances)} = {sum(covariances):g}$. So $\rho = {sum(covariances):g} /
            ({tau1}\sqrt{{{sum(variances):g}}}) = {about(answer)}$. {moral}
        """,
        solve=solve,
        mistakes={
            "unchanged": "Centring changes the intercept, and so it changes the correlation.",
            "old_sd": "You divided by the old intercept's SD. The new intercept has its own.",
            "covariance": "That is the new covariance. Divide it by the two scales.",
            "wrong_way": "You moved the zero the wrong way: the new intercept adds to b0.",
            "no_cross_term": "The new intercept's variance needs the old covariance too.",
            "old_covariance": "You kept the old covariance. The new intercept has its own.",
            "precedence": "Brackets are missing: a / b * c divides by b and then multiplies by c.",
            "no_root": "You divided by the new intercept's variance, not by its SD.",
        },
        rarer={
            "cross_term_once": "The covariance appears twice in the variance of a sum.",
            "shift_unsquared": "The shift must be squared where it multiplies a variance.",
            "shift_squared": "In the new covariance, the shift is not squared.",
            "scale_for_variance": "The covariance of b1 with itself is its variance, not its SD.",
            "rho_as_covariance": "You used the old correlation where the covariance belongs.",
            "covariance_sign": "The old covariance has the sign of the old correlation.",
            "independent": "You left out the old covariance. The effects are not independent.",
            "no_slope_scale": "Divide by the slope's scale as well.",
            "by_variances": "You divided the covariance by the variances, not by the scales.",
            "slope_variance": "You divided by the slope's variance, not by its SD.",
            "sds_added": "Standard deviations do not add. Find the new intercept's variance.",
            "zero": "Moving the zero removes the correlation only where the lines are closest.",
        },
    )
