"""The mean absolute covariance under independent and under matched scales."""

from ...questions import Draw, Number, Slip, steps


def question(draw: Draw) -> Number:
    low = draw(1, [0.5, 1, 2, 3, 4])
    high = draw(5, steps(3, 12))
    draw.require(high >= 2 * low)
    small, mixed, large = low * low, low * high, high * high
    apart, matched = (small + 2 * mixed + large) / 4, (small + large) / 2

    def solve(slip: Slip) -> list[float]:
        products = slip(
            [apart, matched],
            product_of_means=[apart, apart],
            both_matched=[matched, matched],
            three_products=[(small + mixed + large) / 3, matched],
            one_mixed=[(small + mixed + large) / 4, matched],
            quarters=[apart, matched / 2],
            halves=[2 * apart, matched],
            unweighted=[4 * apart, 2 * matched],
            one_scale=[(low + high) / 2] * 2,
            matched_alone=[apart, (low + high) / 2],
            only_mixed=[mixed, matched],
            only_large=[apart, large],
            variances=[matched**2, (small**2 + large**2) / 2],
        )
        size = slip(1 / 2, no_rho=1, signed=0, second_moment=1 / 3, sd=3**-0.5, quarter=1 / 4)
        sizes = [size * product for product in products]
        return slip(sizes, reversed=sizes[::-1])

    return Number(
        title="The size of a covariance with independent or matched scales",
        points=2,
        section="Two-point scales",
        prompt=f"""
            Each of two scales is {low} or {high}, with equal probability. The correlation is
            uniform and independent of them. Set `two_point_sizes` to a list of two numbers: the
            mean absolute covariance if the scales are independent, and then if they are matched.
            Work them out exactly: a simulation is too rough for the check.
        """,
        hints=(
            r"List the possible products $\tau_0\tau_1$ and their probabilities in each case.",
            r"Multiply each mean product by $E\lvert\rho\rvert$.",
        ),
        code=f"""
            independent = ({small} + {mixed} + {mixed} + {large}) / 4
            matched = ({small} + {large}) / 2
            two_point_sizes = [independent * 0.5, matched * 0.5]
        """,
        worked=rf"""
            Independent scales give the products {small:g}, {mixed:g}, {mixed:g} and {large}, with
            mean {apart:g}. Matched scales give {small:g} and {large}, with mean {matched:g}.
            Multiplying by $E\lvert\rho\rvert = 0.5$ gives {apart / 2:g} and {matched / 2:g}.
        """,
        solve=solve,
        mistakes={
            "no_rho": "Those are the mean products of the scales. The correlation is a factor too.",
            "product_of_means": "For matched scales, the mean product is not the product of means.",
            "both_matched": "Independent scales can also differ: one small and the other large.",
            "signed": "Those are the signed means. Take the absolute value first.",
            "reversed": "The order is reversed: independent comes first.",
            "three_products": "One small and one large scale can happen in two ways, not in one.",
            "quarters": "Matched scales have only two cases, each with probability one half.",
            "unweighted": "You added the products without weighting them by their probabilities.",
            "second_moment": "One third is the mean of rho squared. You need the mean of |rho|.",
            "one_scale": "The covariance has both scales as factors, and you used one.",
        },
        rarer={
            "one_mixed": "You counted the case of one small and one large scale only once.",
            "halves": "Independent scales have four cases, each with probability one quarter.",
            "matched_alone": "Matched scales are equal, but you still need their product.",
            "only_mixed": "Independent scales need not differ. They are equal half of the time.",
            "only_large": "Matched scales are both large only half of the time.",
            "variances": "You multiplied the variances. A covariance uses the scales.",
            "sd": "You used the SD of rho. You need the mean of |rho|.",
            "quarter": "The mean of |rho| counts both signs, and you used half of it.",
        },
    )
