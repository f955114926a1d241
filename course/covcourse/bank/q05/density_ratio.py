"""LKJ sees only the determinant."""

from ...questions import Draw, Number, Slip, about, steps


def question(draw: Draw) -> Number:
    first, second = draw(0.4, steps(0.1, 0.9, 0.1)), draw(0.8, steps(0.1, 0.9, 0.1))
    eta = draw(4, [0.5, 1.5, 3, 4, 5, 6])
    ratio = first / second
    draw.require(0.24 < ratio < 4.1 and first != second)

    def solve(slip: Slip) -> float:
        power = slip(eta - 1, power_eta=eta, no_power=1, plus_one=eta + 1, half_power=(eta - 1) / 2)
        top, bottom = slip((first, second), upside_down=(second, first))
        return slip(
            (top / bottom) ** power,
            precedence=top / bottom**power,
            top_only=top**power / bottom,
            minus_outside=(top / bottom) ** eta - 1,
            each_minus_outside=(top**eta - 1) / (bottom**eta - 1),
            no_brackets=top**eta - 1 / bottom**eta - 1,
            multiplied=top / bottom * power,
            difference=top**power - bottom**power,
            first_only=top**power,
            as_correlations=((1 - top**2) / (1 - bottom**2)) ** power,
            flat=1,
        )

    outside = "Brackets are missing from the exponent: `x**eta - 1` subtracts last."
    return Number(
        title="The ratio of two LKJ densities",
        points=1,
        section="A power of the determinant",
        prompt=rf"""
            Two valid correlation matrices of one dimension have determinants {first} and {second}.
            Under an LKJ prior with $\eta = {eta}$, set `density_ratio` to the density of the first
            divided by the density of the second.
        """,
        hints=(
            "The constant is the same for both, so it cancels.",
            r"The density is proportional to $(\det R)^{\eta - 1}$.",
        ),
        code=f"density_ratio = ({first} / {second}) ** ({eta} - 1)",
        worked=f"""
            $({first}/{second})^{{{eta - 1:g}}} = {about(ratio ** (eta - 1))}$. Nothing else about
            the matrices matters: LKJ sees only their determinants.
        """,
        solve=solve,
        mistakes={
            "power_eta": "You raised the determinant to the power eta. Look at the exponent again.",
            "no_power": "That is the ratio of the determinants. The density is a power of it.",
            "upside_down": "The ratio is upside down.",
            "precedence": "Brackets are missing: a / b**k raises only b to the power.",
            "minus_outside": outside,
        },
        rarer={
            "plus_one": "The exponent is one less than eta, and you added one.",
            "half_power": "You halved the exponent. The density is a power of the determinant.",
            "top_only": "You raised only the first determinant to the power. Both need it.",
            "each_minus_outside": outside,
            "no_brackets": outside,
            "multiplied": "You multiplied by the exponent. A power is written `**`.",
            "difference": "That is the difference of the densities, not their ratio.",
            "first_only": "That is the first matrix's weight. Divide by the second's.",
            "as_correlations": "The two numbers are determinants already, not correlations.",
            "flat": "The density is the same for all valid matrices only at eta = 1.",
        },
    )
