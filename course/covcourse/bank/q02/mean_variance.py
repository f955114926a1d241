"""The mean of a square is not the square of a mean."""

from math import pi

from ...questions import Draw, Number, Slip, about, steps


def question(draw: Draw) -> Number:
    s = draw(1.5, steps(0.2, 6, 0.1, but=(1,)))

    def solve(slip: Slip) -> float:
        mean = slip.constant((2 / pi) ** 0.5, rough=0.8)
        size = slip(s**2, unsquared=s, root=s**0.5, fourth=s**4)
        return slip(
            size
            * slip(
                1,
                squared_mean=mean**2,
                spread=1 - mean**2,
                halved=0.5,
                doubled=2,
                mixed=mean,
            ),
            mean_scale=s * mean,
            zero=0,
            times_two=2 * s,
            standard=1,
        )

    return Number(
        title="The prior mean of a variance",
        points=1,
        section="A zero mean is not a zero covariance",
        prompt=rf"""
            A scale has a half-normal prior with $s = {s}$. Set `mean_variance` to the prior mean
            of the variance $\tau^2$. Work it out exactly: a simulation is too rough for the check.
        """,
        hints=(
            r"Write $\tau = s\lvert u \rvert$, and square it.",
            "A standard normal $u$ has $E(u^2) = 1$.",
        ),
        code=f"mean_variance = {s}**2",
        worked=rf"""
            $E(\tau^2) = s^2 E(u^2) = {s**2:g}$. The square of the mean scale is smaller,
            {about(s**2 * 2 / pi)}, because squaring gives the large draws extra weight.
        """,
        solve=solve,
        mistakes={
            "squared_mean": "That is the square of the mean scale, not the mean of its square.",
            "mean_scale": "That is the mean of the scale; the question is about its square.",
            "unsquared": "That is s itself. A variance is in squared units.",
            "spread": "That is the prior variance of the scale, not the prior mean of its square.",
            "halved": "Dropping the sign of u halves nothing: a square ignores the sign anyway.",
            "doubled": "Dropping the sign doubles the density, and halves the range. "
            "The square is unchanged.",
            "zero": "That is the mean of u itself. A variance is never negative.",
        },
        rarer={
            "mixed": "You squared s but not |u|. The mean of u squared is not the mean of |u|.",
            "root": "You took the root of s. It is in the units of an SD, so square it.",
            "fourth": "You squared twice. s is in the units of an SD.",
            "standard": "That is the mean of u squared. The factor s is missing.",
            "times_two": "You doubled s where it is squared: `**2`, not `*2`.",
        },
    )
