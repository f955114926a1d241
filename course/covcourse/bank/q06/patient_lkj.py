"""Count the effects, and find eta from a statement."""

import covprior as cp

from ...questions import Design, Draw, Fault, about, in_words, matching, misses, steps
from ..laws import shape_for, within


def question(draw: Draw) -> Design:
    slopes = draw(1, [1, 2])
    levels = draw(4, [3, 4, 5, 6])
    limit = draw(0.4, steps(0.25, 0.6, 0.05))
    prob = draw(0.85, steps(0.7, 0.95, 0.05))
    q = 1 + slopes + levels - 1
    alpha = shape_for(limit, prob)
    eta = alpha + 1 - q / 2
    draw.require(eta > 0.7 and not (q == 5 and 4.3 < eta < 5.1))
    draw.require(abs(shape_for(limit, (1 + prob) / 2) - (alpha - 1 + q / 2)) > 0.1)
    sloped = "a random slope for time" if slopes == 1 else "random slopes for time and for dose"

    def fault(prior: cp.LKJ) -> Fault:
        if prior.dim != q:
            miscounts = {2: "one_pair", q * (q - 1) // 2: "pairs", slopes + 2: "factor_as_one"}
            miscounts |= {q - 1: "one_short", q + 1: "every_level"}
            return miscounts.get(prior.dim, "dimension")
        found = within(prior.eta - 1 + q / 2, limit)
        if not misses(found, prob, 0.003):
            return None
        slip = matching(
            prior.eta - 1 + q / 2,
            two_effects=alpha - 1 + q / 2,
            one_sided=shape_for(limit, 2 * prob - 1),
            tail_halved=shape_for(limit, (1 + prob) / 2),
            half_limit=shape_for(limit / 2, prob),
        )
        slip = slip or matching(prior.eta, probability_as_eta=prob, limit_as_eta=limit, habit=2)
        return slip or ("misses", f"It is {found:.3f}.")

    return Design(
        title="Eta from a belief about one correlation",
        points=2,
        section="Choosing eta from a statement",
        prompt=f"""
            Each patient has a random intercept, {sloped}, and random effects for a treatment
            factor with {in_words(levels)} levels (the first level is the reference). All are
            correlated. You are {prob:.0%} sure that any given correlation is weaker than {limit}.
            Set `patient_lkj` to the LKJ prior that says so.
        """,
        hints=(
            "The reference level has no effect of its own: it is part of the intercept.",
            "`cp.LKJ.from_statement` takes `dim`, `within` and `prob`.",
        ),
        code=f"patient_lkj = cp.LKJ.from_statement(dim={q}, within={limit}, prob={prob})",
        worked=rf"""
            There are $1 + {slopes} + {levels - 1} = {q}$ effects, and $\eta$ comes out near
            {about(eta, 2)}. For two effects the same statement would need an $\eta$ that is larger
            by {q / 2 - 1:g}.
        """,
        kind="LKJ",
        fault=fault,
        mistakes={
            "every_level": "You counted one effect too many. The reference level has none.",
            "one_short": "You are one effect short. Count the intercept, and all but one level.",
            "dimension": "Count the effects again: the intercept, each slope, all but one level.",
            "two_effects": "That eta meets the statement for two effects, not in this dimension.",
            "tail_halved": "The probability needs no splitting: `prob` covers both sides of zero.",
            "half_limit": "The limit is measured from zero. It is not the width of the interval.",
            "misses": "The probability of a correlation within the limit is not the one asked for.",
        },
        rarer={
            "factor_as_one": "A factor is not one effect. It has one for each level but the first.",
            "one_sided": "Weaker than the limit means on both sides of zero, not only below it.",
            "probability_as_eta": "Eta is not the probability. It is found from the statement.",
            "limit_as_eta": "Eta is not a correlation. It is found from the statement.",
            "one_pair": "The belief is about a pair, but dim counts all the correlated effects.",
            "pairs": "You counted the correlations. dim counts the effects.",
            "habit": "The familiar eta of 2 does not say this. Find eta from the statement.",
        },
    )
