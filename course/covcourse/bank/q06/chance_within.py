"""The marginal of one correlation as code. A fresh variant has another interval."""

import numpy as np
from scipy import special

from ...questions import Draw, Function, Slip, released_inputs, steps


def question(draw: Draw) -> Function:
    form = draw("about zero", ["about a centre", "from a floor"])
    if form == "about a centre":
        number = draw(0, steps(0.12, 0.72, 0.02, but=(0.5,)))
        event = rf"\lvert\rho - {number}\rvert < \text{{limit}}"
        ends = f"{number} - limit, {number} + limit"
    elif form == "from a floor":
        number = draw(0, steps(0.06, 0.76, 0.02))
        event, ends = rf"-{number} < \rho < \text{{limit}}", f"-{number}, limit"
    else:
        number, event, ends = 0, r"\lvert\rho\rvert < \text{limit}", "-limit, limit"

    def solve(slip: Slip, q: int, eta: float, limit: float) -> float:
        alpha = slip(
            eta - 1 + q / 2,
            two_effects=eta,
            no_minus=eta + q / 2,
            precedence=(eta - 1 + q) / 2,
            bracket=eta - (1 + q) / 2,
            whole_q=eta - 1 + q,
            floor_division=eta - 1 + q // 2,
            one_fewer=eta - 1 + (q - 1) / 2,
        )
        bounds = [-number, limit] if form == "from a floor" else [number - limit, number + limit]
        rho = np.array(slip(bounds, about_zero=[-limit, limit] if number else None))
        moved = slip(
            (rho + 1) / 2,
            unmoved=rho,
            unhalved=rho + 1 if number else None,
            half_of_one=rho + 1 / 2,
            halved=rho / 2,
        )
        low, high = (
            special.betainc(alpha, alpha, np.clip(moved, 0, 1)) if alpha > 0 else (np.nan,) * 2
        )
        heights = np.maximum(moved * (1 - moved), 0) ** (alpha - 1) / special.beta(alpha, alpha)
        chance = slip(
            high - low,
            density=heights[1] - heights[0] if number else None,  # About zero, any slip can give 0.
            upper_end=high,
            reversed=low - high,
            from_zero=high - 0.5,
            upper_tail=1 - high,
        )
        return slip(chance, complement=1 - chance)

    beta_range = "The ends must be moved to the Beta's range, which runs from 0 to 1"
    return Function(
        title="The chance of a weak correlation in any dimension",
        points=3,
        section="The marginal in any dimension",
        prompt=f"""
            Write `chance_within(q, eta, limit)`. It returns $P({event})$ for one correlation under
            an LKJ prior on `q` effects, for a limit from 0 to 1. Use `stats.beta`, not `covprior`.
        """,
        hints=(
            r"$(\rho + 1)/2$ is Beta$(\alpha, \alpha)$, with $\alpha = \eta - 1 + q/2$.",
            """Move both ends of the interval to the Beta's range, and subtract the two values of
            `cdf`.""",
        ),
        code=f"""
            def chance_within(q, eta, limit):
                alpha = eta - 1 + q / 2
                beta = stats.beta(alpha, alpha)
                low, high = {ends}
                return beta.cdf((high + 1) / 2) - beta.cdf((low + 1) / 2)
        """,
        worked=r"""
            Each end $r$ of the interval becomes $(r + 1)/2$ in the Beta's range, and the
            probability between them is a difference of two values of `cdf`. The dimension and the
            shape enter only through $\alpha$.
        """,
        solve=solve,
        inputs=released_inputs("chance_within"),
        mistakes={
            "two_effects": "You ignored the dimension: that is the answer for two effects.",
            "no_minus": "The Beta's shape is too large by 1. For two effects it must equal eta.",
            "precedence": "Only q is halved in the Beta's shape, not the whole sum.",
            "bracket": "Only q is halved in the Beta's shape, and it is added.",
            "whole_q": "Each effect adds one half to the Beta's shape, not 1.",
            "floor_division": "`//` rounds down. An odd q needs `q / 2`.",
            "one_fewer": "The Beta's shape is too small by a half. For two effects it is eta.",
            "upper_end": "That is all the probability below the upper end. "
            "Take off the lower tail.",
            "density": "You subtracted two densities. A probability comes from `cdf`, not `pdf`.",
            "from_zero": "That is only the part of the interval above zero.",
            "upper_tail": "That is the probability above the interval.",
            "reversed": "You subtracted the wrong way round: the upper end comes first.",
            "complement": "That is the probability of lying outside the interval.",
            "unmoved": f"{beta_range}.",
            "unhalved": f"{beta_range}. After adding 1, halve.",
            "halved": f"{beta_range}. Before halving, add 1.",
            "half_of_one": "Brackets are missing: `r + 1 / 2` halves only the 1.",
            "about_zero": "That is the interval from -limit to limit. Read the event again.",
        },
    )
