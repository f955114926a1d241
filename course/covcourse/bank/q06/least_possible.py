"""The floor that the dimension puts under the chance of a weak correlation."""

from ...questions import Draw, Number, Slip, about, in_words, steps
from ..laws import BY_HAND, within


def question(draw: Draw) -> Number:
    q = draw(6, [3, 6, 8])
    limit = draw(0.4, steps(0.1, 0.6, 0.05))
    alpha = q / 2 - 1
    law, count = BY_HAND[alpha], in_words(q)

    def solve(slip: Slip) -> float:
        shape = slip(
            alpha, eta_one=alpha + 1, uniform=1, one_fewer=alpha - 0.5 or None, whole_q=q - 1
        )
        area = slip(
            within(shape, limit),
            no_constant=2 * law.integral(limit),
            height=law.constant * (1 - limit**2) ** (alpha - 1),
            rectangle=2 * limit * law.constant if q > 3 else None,
            no_third=1.5 * (limit - limit**3) if q == 6 else None,
            unmoved=(1 - within(shape, 1 - 2 * limit)) / 2 if limit < 0.5 else None,
        )
        area = slip(area, one_side=area / 2, upper_end=(1 + area) / 2)
        return slip(area, complement=1 - area, shape=alpha, two_effects=0)

    return Number(
        title="The most weight that LKJ can give to strong correlations",
        points=1,
        section="Choosing eta from a statement",
        prompt=rf"""
            For {count} effects, $P(\lvert\rho\rvert < {limit})$ stays above some value, however
            small $\eta$ is. Set `least_possible` to that value. Work it out exactly: a simulation
            is too rough for the check.
        """,
        hints=(
            r"What does $\alpha$ approach as $\eta$ goes to zero?",
            """With that shape, the density is one of lesson 05's for two effects. You can
            integrate it by hand.""",
        ),
        code=f"""
            from_zero = {law.code(limit)}
            least_possible = 2 * {law.constant_code} * from_zero
        """,
        worked=rf"""
            $\alpha$ approaches ${q}/2 - 1 = {alpha:g}$, so the density approaches
            ${law.constant_text}{law.curve}$, whose area within ±{limit} is
            {about(within(alpha, limit))}. The widest LKJ prior on {count} effects is as narrow, for
            one pair, as `lkj({alpha:g})` on two.
        """,
        solve=solve,
        mistakes={
            "eta_one": "That is the value at eta = 1. Eta can be smaller than that.",
            "uniform": "That would be a uniform correlation. Work out the limit of alpha.",
            "two_effects": "That is the answer for two effects. With more, alpha stays above zero.",
            "one_side": "That is the area on one side of zero. The interval has two.",
            "upper_end": "That is all the probability below the limit. Take off the lower tail.",
            "complement": "That is the probability of lying outside the interval.",
            "no_constant": "The density's constant is missing.",
        },
        rarer={
            "one_fewer": "Your alpha is too small by a half. It approaches q/2 - 1.",
            "whole_q": "Each effect adds one half to alpha, not 1.",
            "height": "That is the height of the density at the limit. A probability is an area.",
            "rectangle": "The density is not flat over the interval. Integrate it.",
            "no_third": "The antiderivative of rho squared is rho cubed over 3.",
            "unmoved": "The limits must be moved to the Beta's range, which runs from 0 to 1.",
            "shape": "That is the limit of alpha. Go on to the probability.",
        },
    )
