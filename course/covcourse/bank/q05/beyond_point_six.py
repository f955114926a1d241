"""An area under the LKJ density, on paper."""

from ...questions import Draw, Number, Slip, about, steps
from ..laws import BY_HAND, within


def question(draw: Draw) -> Number:
    eta = draw(2, list(BY_HAND))
    end = draw(1, steps(0.7, 1, 0.05))
    sides = draw(2, [1, 2])
    law, size = BY_HAND[eta], r"\lvert\rho\rvert" if sides == 2 else r"\rho"
    event = f"{size} > 0.6" if end == 1 else f"0.6 < {size} < {end}"
    inner, outer = law.integral(0.6), law.integral(end)
    answer, flat = sides * law.constant * (outer - inner), sides * (end - 0.6) / 2
    doubling = "The other sign has the same area, so the" if sides == 2 else "So the"

    def solve(slip: Slip) -> float:
        constant = slip(law.constant, no_constant=1)
        low = slip(
            inner,
            cube=0.6 - 0.6**2 / 3 if eta == 2 else None,
            unintegrated=0.6 - 0.6**2 if eta == 2 else None,
            no_third=0.6 - 0.6**3 if eta == 2 else None,
            plus=0.6 + 0.6**3 / 3 if eta == 2 else None,
        )
        top = law.constant * outer if end == 1 else constant * outer
        tail = slip(
            top - constant * low,
            uniform=(end - 0.6) / 2,
            power_eta=(within(eta + 1, end) - within(eta + 1, 0.6)) / 2,
            beta_range=None if end < 1 or sides == 1 else (1 - within(eta, 0.2)) / 4,
            both_beta=None if end < 1 or sides == 1 else (1 - within(eta, 0.2)) / 2,
            no_end=0.5 - constant * low if end < 1 else None,
            bare_area=outer - low if end == 1 else None,
            half_inner=0.5 - constant * low / 2 if end == 1 else None,
        )
        area = tail * (slip(2, one_tail=1) if sides == 2 else slip(1, two_tails=2))
        height = law.constant * 0.64 ** (eta - 1)
        area = slip(area, height=height, from_zero=law.constant * inner)
        return slip(area, complement=1 - area)

    return Number(
        title="The chance of a strong correlation under LKJ",
        points=2,
        section="From density to probability",
        prompt=rf"""
            For two effects and $\eta = {eta}$, set `beyond_point_six` to $P({event})$. Try it on
            paper first. Find the area exactly: a simulation is too rough for the check.
        """,
        hints=(
            f"""The density is ${law.constant_text}{law.curve}$. Find the area between 0.6 and
            {end} first.""",
            f"An antiderivative of ${law.curve}$ is ${law.antiderivative}$.",
        ),
        code=f"""
            upper = {law.code(end)}
            lower = {law.code(0.6)}
            beyond_point_six = {"2 * " if sides == 2 else ""}{law.constant_code} * (upper - lower)
        """,
        worked=rf"""
            The area from 0.6 to {end} is ${law.constant_text} \times ({about(outer, 4)} -
            {about(inner, 4)}) = {about(answer / sides)}$. {doubling} probability is
            {about(answer)}, where the uniform prior gives {flat:g}.
        """,
        solve=solve,
        mistakes={
            "complement": "That is the probability of the opposite event.",
            "one_tail": "That is one tail. A correlation can be strong in either direction.",
            "two_tails": "You counted both signs. This question is about positive correlations.",
            "height": "That is the height of the density at 0.6. A probability is an area.",
            "uniform": "That is the answer for the uniform prior, eta = 1.",
            "no_constant": "The density's constant is missing.",
            "no_end": "You integrated all the way to 1. The interval stops before that.",
            "half_inner": "The area between -0.6 and 0.6 has two halves, and you took off one.",
        },
        rarer={
            "power_eta": "You raised the determinant to the power eta. Look at the exponent again.",
            "bare_area": "The density's constant is missing, so its whole area is not 1.",
            "from_zero": "That is the area from 0 to 0.6. The question is about what lies beyond.",
            "no_third": "The antiderivative of rho squared is rho cubed over 3.",
            "plus": "The cubic term of the antiderivative is subtracted, not added.",
            "beta_range": "The limit must be moved to the Beta's range, which runs from 0 to 1.",
            "both_beta": "Move the limit to the Beta's range, from 0 to 1, before you double.",
            "cube": "The antiderivative of rho squared has rho cubed, not rho squared.",
            "unintegrated": "Each term must be integrated, and you kept rho squared as it was.",
        },
    )
