"""What Stan's arguments mean."""

from math import pi

from ...questions import Draw, Number, Slip, about, steps

FOLDED = (2 / pi) ** 0.5


def question(draw: Draw) -> Number:
    rate = draw(5, [0.05, 0.1, 0.2, 0.25, 0.4, 0.5, 2, 2.5, 4, 5, 8, 10])
    size = draw(3, [0.2, 0.5, 1.5, 2.5, *steps(3, 10), 15, 20, 25])

    def solve(slip: Slip) -> list[float]:
        first = slip(
            1 / rate, rate_as_mean=rate, exponential_variance=rate**-2, median=0.6931 / rate
        )
        s = slip(size, as_variance=size**0.5, squared=size**2, as_precision=size**-0.5)
        factor = slip(
            FOLDED,
            unfolded=0,
            size_as_mean=1,
            no_root=2 / pi,
            upside_down=1 / FOLDED,
            root_of_two=2**0.5 / pi,
            halved=0.5,
            half_median=0.67449,
            one_side=FOLDED / 2,
        )
        return slip([first, s * factor], reversed=[s * factor, first])

    return Number(
        title="The mean scales in a Stan program",
        points=1,
        section="The code",
        prompt=f"""
            A Stan program declares `vector<lower=0>[2] tau;` and has these priors:

            ```stan
            tau[1] ~ exponential({rate});
            tau[2] ~ normal(0, {size});
            ```

            Set `stan_mean_scale` to the list of the two exact prior means, by formula and not by
            simulation.
        """,
        hints=(
            "Stan's exponential takes a rate, and its normal takes an SD.",
            r"The bound makes the second prior a half-normal, whose mean is $s\sqrt{2/\pi}$.",
        ),
        code=f"stan_mean_scale = [1 / {rate}, {size} * np.sqrt(2 / np.pi)]",
        worked=f"""
            A rate of {rate} is a mean of {1 / rate:g}, so a larger number makes this prior
            *narrower*. The second is a half-normal with $s = {size}$, and its mean is
            {about(size * FOLDED)}.
        """,
        solve=solve,
        mistakes={
            "rate_as_mean": "Stan's exponential takes a rate, not a mean.",
            "unfolded": "The lower bound makes it a half-normal, whose mean is not zero.",
            "size_as_mean": "The s of a half-normal is not its mean.",
            "as_variance": "Stan's normal takes a standard deviation, not a variance.",
            "no_root": "The half-normal's mean has the square root of 2 / pi.",
            "upside_down": "The ratio under the square root is upside down.",
            "reversed": "The order is reversed: tau[1] comes first.",
        },
        rarer={
            "exponential_variance": "That is the exponential's variance, not its mean.",
            "median": "That is the exponential's median, not its mean.",
            "squared": "You squared the normal's SD. The mean is in the units of the scale.",
            "as_precision": "Stan's normal takes a standard deviation, not a precision.",
            "root_of_two": "Pi belongs under the square root too.",
            "halved": "A half-normal's mean is not half its s.",
            "half_median": "That is the half-normal's median, not its mean.",
            "one_side": "A half-normal has twice the normal's density. You left out that 2.",
        },
    )
