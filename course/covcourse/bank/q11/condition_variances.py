"""What a coding says about each condition."""

from math import pi

from ...questions import Draw, Number, Slip, about, steps


def question(draw: Draw) -> Number:
    s0, s1 = draw(30, steps(10, 60, 5)), draw(20, steps(10, 40, 5))
    codes = draw((1, 2), [(0, 1), (1, 2), (0, 2), (1, 3)])
    draw.require(s0 != s1)
    first, second = (s0**2 + x**2 * s1**2 for x in codes)

    def solve(slip: Slip) -> list[float]:
        mean = slip.constant((2 / pi) ** 0.5, rough=0.8)
        xs = slip(codes, centred=(-0.5, 0.5), usual=None if codes == (0, 1) else (0, 1))
        factor = slip(1, squared_mean=mean**2, variance_of_scale=1 - mean**2)
        power = slip(2, code_not_squared=None if codes == (0, 1) else 1)
        v0, v1 = slip((s0**2, s1**2), unsquared=(s0, s1))
        variances = [factor * (v0 + x**power * v1) for x in xs]
        return slip(
            variances,
            sds=[abs(v) ** 0.5 for v in variances],
            sizes_added=[(s0 + x * s1) ** 2 for x in xs],
            no_intercept=[(x * s1) ** 2 for x in xs],
            per_effect=[v0, v1],
            reversed=variances[::-1],
        )

    return Number(
        title="What a factor's coding implies for its variances",
        points=2,
        section="Coding is part of the prior",
        prompt=f"""
            A data file has two conditions, stored as the numbers {codes[0]} and {codes[1]}, and a
            colleague uses that column as it stands in `(1 + condition | subject)`. The intercept's
            scale is half-normal({s0}) and the slope's is half-normal({s1}), both in ms. The
            correlation is LKJ(2), and the three are independent. Set `condition_variances` to the
            list of the prior's expected variances between subjects in the two conditions. Find
            the exact values, by formula and not by simulation.
        """,
        hints=(
            r"At the code $x$, the variance is $\tau_0^2 + 2x\tau_0\tau_1\rho + x^2\tau_1^2$.",
            r"Take the mean of each part. $E(\rho) = 0$, and a half-normal has $E(\tau^2) = s^2$.",
        ),
        code=f"condition_variances = [{s0}**2 + x**2 * {s1}**2 for x in {codes}]",
        worked=f"""
            The middle part averages to zero, which leaves {first} and {second} ms². So this prior
            expects {about(second / first, 2)} times as much variance in the second condition, only
            because of how the file was typed. Subtract the mean of the two codes, and the
            conditions are treated alike.
        """,
        solve=solve,
        mistakes={
            "centred": "That is for the codes −½ and ½. Use the codes in the file.",
            "squared_mean": "You squared the mean of a scale. You need the mean of its square.",
            "sds": "Those are the square roots. The question asks for variances.",
            "sizes_added": "You added the two SDs before squaring, as if the correlation were 1.",
        },
        rarer={
            "usual": "That is for the codes 0 and 1. A numeric column is used as it stands.",
            "variance_of_scale": "That uses the variance of each scale, not its mean square.",
            "code_not_squared": "The code multiplies the slope, so it enters the variance squared.",
            "unsquared": "A half-normal's s is in the units of an SD. Square it to get a variance.",
            "per_effect": "Those are the variances of the two effects, not in the two conditions.",
            "reversed": "The order is reversed: the condition with the lower code comes first.",
            "no_intercept": "The intercepts vary in both conditions too.",
        },
    )
