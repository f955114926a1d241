"""Two statements that bound eta from both sides."""

import covprior as cp

from ...questions import Design, Draw, Fault, about, above, below, misses, steps
from ..laws import shape_for, within

SHAPES = steps(1.2, 3, 0.2) + steps(5, 10, 0.5) + steps(11, 22)
UNCHECKED = {1.0: "flat", 2.0: "habit"}


def question(draw: Draw) -> Design:
    eta = draw(4, SHAPES)
    strong, moderate = draw(0.7, [0.4, 0.5, 0.6, 0.7, 0.8, 0.9]), draw(0.3, [0.1, 0.2, 0.25, 0.3])
    rare = 0.05 if draw.released else float(about(1 - within(0.91 * eta, strong), 2))
    common = 0.35 if draw.released else float(about(1 - within(1.09 * eta, moderate), 2))
    draw.require(0.005 <= rare <= 0.12 and common >= 0.2 and strong > moderate + 0.15)
    lowest, highest = shape_for(strong, 1 - rare), shape_for(moderate, 1 - common)

    def fault(prior: cp.LKJ) -> Fault:
        if prior.dim != 2:
            return "dimension"
        loose = above(1 - within(prior.eta, strong), rare)
        if not loose and not below(1 - within(prior.eta, moderate), common):
            return None
        if prior.eta in UNCHECKED:
            return UNCHECKED[prior.eta]
        for limit, outside in [(strong, rare), (moderate, common)]:
            if not misses(within(prior.eta, limit), outside, 1e-4):
                return "outside_as_within"
        if prior.eta < 1:
            return "backwards"
        return "too_loose" if loose else "too_strict"

    return Design(
        title="An LKJ prior that meets two conditions",
        points=2,
        section="From density to probability",
        prompt=rf"""
            Your model has two effects. You want strong correlations to be rare, but moderate ones
            to be possible:

            - $P(\lvert\rho\rvert > {strong})$ is at most {rare};
            - $P(\lvert\rho\rvert > {moderate})$ is at least {common}.

            Set `cautious_lkj` to a `cp.LKJ(...)` that meets both.
        """,
        hints=(
            r"The first condition sets a lowest $\eta$, and the second a highest.",
            rf"""Loop over some values of $\eta$, and print `1 - prior.prob_within({strong})` and
            `1 - prior.prob_within({moderate})`.""",
        ),
        code=f"cautious_lkj = cp.LKJ(dim=2, eta={eta})",
        worked=rf"""
            At $\eta = {eta}$ the two probabilities are {about(1 - within(eta, strong), 2)} and
            {about(1 - within(eta, moderate))}. Any $\eta$ from about {about(lowest)} to
            {about(highest)} will do. Below that range, strong correlations are too likely; above
            it, even moderate ones are too rare.
        """,
        kind="LKJ",
        fault=fault,
        mistakes={
            "dimension": "The model has two effects, and dim counts the effects.",
            "backwards": "An eta below 1 favours strong correlations. It does not make them rare.",
            "too_loose": "Strong correlations are still too likely. Which way does eta push them?",
            "too_strict": "That is too strict: it leaves too little room for moderate "
            "correlations.",
        },
        rarer={
            "outside_as_within": "The question gives chances beyond a limit, and you used one as "
            "the chance within it.",
            "flat": "An eta of 1 is uniform for two effects. Check it against both conditions.",
            "habit": "That is the familiar eta of 2. Check it against both conditions.",
        },
        steering=("too_loose", "too_strict"),
    )
