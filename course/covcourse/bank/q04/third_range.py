"""The bounds on the third correlation as code. A fresh variant bounds the covariance."""

import numpy as np

from ...questions import Draw, Function, Slip, released_inputs, steps

FORMS = {
    "ends": (
        "the pair `(low, high)` between which {} must lie",
        "centre - half_width, centre + half_width",
    ),
    "centre": (
        "the pair `(centre, half_width)` of the interval in which {} must lie",
        "centre, half_width",
    ),
    "width": (
        "the pair `(low, width)` of the interval in which {} must lie",
        "centre - half_width, 2 * half_width",
    ),
}


def question(draw: Draw) -> Function:
    form = draw("ends", list(FORMS))
    tau0, tau2 = draw(1, steps(2, 12)), draw(1, [0.2, 0.3, 0.4, 0.6, 0.8, 1.5, 2.5])
    scales = tau0 * tau2
    draw.require(not 0.7 < scales < 1.3)
    wanted, returned = FORMS[form]
    if draw.released:
        task, factor, why = "It returns " + wanted.format(r"$\rho_{02}$"), "", ""
    else:
        task = rf"The scales of effects 0 and 2 are {tau0} and {tau2}. It returns "
        task += wanted.format(r"their *covariance* $\Sigma_{02}$")
        factor = f"{tau0} * {tau2} * "
        why = rf"The covariance is $\tau_0\tau_2 = {scales:g}$ times the correlation."

    def solve(slip: Slip, a: float, b: float) -> list[float]:
        left, right = slip(
            (1 - a * a, 1 - b * b), unsquared=(1 - a, 1 - b), plus=(1 + a * a, 1 + b * b)
        )
        reach = slip(
            np.sqrt(left * right),
            no_root=left * right,
            precedence=np.sqrt(left) * right,
            other_root=left * np.sqrt(right),
            halved_power=left * right / 2,
            half_reach=np.sqrt(left * right) / 2,
            added=np.sqrt(left + right),
            no_cross_term=np.sqrt(left + right - 1),
        )
        centre = slip(
            a * b, centred=0, centre_sign=-a * b, mean=(a + b) / 2, summed=a + b, doubled=2 * a * b
        )
        ends = [centre - reach, centre + reach]
        if form == "ends":
            pair = slip(ends, as_centre=[centre, reach], whole_range=[-1, 1])
        else:
            pair = slip([centre, reach] if form == "centre" else [ends[0], 2 * reach], as_ends=ends)
        unit = 1 if draw.released else slip(scales, no_scales=1, variances=scales**2)
        return [unit * value for value in slip(pair, reversed=pair[::-1])]

    one_root = "Only one bracket is under the square root. Their product belongs there."
    return Function(
        title="The bounds on a third correlation",
        points=3,
        section="The bounds on the third correlation",
        prompt=rf"""
            Write `third_range(a, b)`, where `a` is $\rho_{{01}}$ and `b` is $\rho_{{12}}$. {task}.
            Use NumPy, not `covprior`.
        """,
        hints=(
            "The interval has a centre and a half-width.",
            r"""Solve $(\rho_{02} - \rho_{01}\rho_{12})^2 < (1 - \rho_{01}^2)(1 - \rho_{12}^2)$ for
            $\rho_{02}$.""",
        ),
        code=f"""
            def third_range(a, b):
                centre = {factor}a * b
                half_width = {factor}np.sqrt((1 - a**2) * (1 - b**2))
                return {returned}
        """,
        worked=rf"""
            The determinant is positive when $\rho_{{02}}$ is closer to $\rho_{{01}}\rho_{{12}}$
            than $\sqrt{{(1 - \rho_{{01}}^2)(1 - \rho_{{12}}^2)}}$. As either correlation nears ±1,
            the interval shrinks to a point. {why}
        """,
        solve=solve,
        inputs=released_inputs("third_range"),
        mistakes={
            "no_root": "The square root is missing from the half-width.",
            "precedence": one_root,
            "other_root": one_root,
            "halved_power": "`**1/2` raises to the power 1 and then halves. Write `**0.5`.",
            "half_reach": "The square root is the half-width already. Do not halve it again.",
            "added": "The two brackets under the square root are multiplied, not added.",
            "no_cross_term": "Multiplying out the two brackets also gives a term with "
            "both squares.",
            "unsquared": "The correlations inside the brackets must be squared.",
            "plus": "Inside each bracket, the square is subtracted from 1.",
            "centred": "Your interval is centred on zero. The other two correlations shift it.",
            "centre_sign": "The centre has the wrong sign: like signs pull the third one upward.",
            "mean": "The centre is the product of the two correlations, not their mean.",
            "summed": "The centre is the product of the two correlations, not their sum.",
            "doubled": "The 2 of the determinant goes when you complete the square.",
            "reversed": "The two numbers are in the wrong order.",
            "as_centre": "You returned the centre and the half-width. The question wants the ends.",
            "as_ends": "You returned the two ends. Read again which pair is asked for.",
            "whole_range": "That is the range of any correlation. The other two narrow it.",
            "no_scales": "That is the interval for the correlation. "
            "A covariance has the scales too.",
            "variances": "You multiplied by the variances. A covariance uses the scales.",
        },
    )
