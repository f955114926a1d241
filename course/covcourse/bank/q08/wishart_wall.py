"""How little the inverse Wishart gives to a small scale."""

import numpy as np
from scipy import special

from ...questions import Draw, Number, Slip, about, steps


def question(draw: Draw) -> Number:
    k = draw(1, [0, 1])
    limit = draw(3, [0.5, 1.5, 3, 4, 5, 6, 10])
    t = draw(6, steps(2.4, 10, 0.4))
    entry = round(t * limit**2, 2)
    other = draw(100, [1.5, 2, 5, 10, 20, 25, 40, 50, 100, 200, 400])
    draw.require(other > entry if k == 1 else other < entry)
    draw.require(other < 19.9 * limit**2)
    odds = float(f"{np.exp(2 * t):.2g}")
    first, second = (other, entry) if k == 1 else (entry, other)

    def solve(slip: Slip) -> float:
        size = slip(
            entry, other_entry=other, identity=1, entry_squared=entry**2, entry_root=entry**0.5
        )
        square = slip(limit**2, unsquared=limit, root=limit**0.5)
        needed = slip(
            size / square, upside_down=square / size, limit_as_t=square, multiplied=size * square
        )
        tail = slip(
            np.exp(-needed / 2),
            no_half=np.exp(-needed),
            doubled=np.exp(-2 * needed),
            half_outside=np.exp(-needed) / 2,
            threshold=needed,
            density=np.exp(-needed / 2) / 2,
            no_minus=np.exp(needed / 2),
            df_nu=special.chdtrc(3, needed),
            df_one=special.chdtrc(1, needed),
        )
        return slip(tail, other_tail=1 - tail)

    return Number(
        title="The chance of a small scale under an inverse Wishart",
        points=2,
        section="The inverse Wishart",
        prompt=rf"""
            Two effects have an inverse Wishart prior with $\nu = 3$ and a diagonal matrix $S$,
            with $S_{{00}} = {first:g}$ for the intercept and $S_{{11}} = {second:g}$ for the slope.
            Set `wishart_wall` to the exact prior probability that the
            {"slope" if k else "intercept"}'s scale $\tau_{k}$ is below {limit}.
        """,
        hints=(
            rf"$S_{{{k}{k}}}/\tau_{k}^2$ is chi-squared with 2 degrees of freedom.",
            rf"""Turn $\tau_{k} < {limit}$ into a statement about that chi-squared. It exceeds $t$
            with probability $e^{{-t/2}}$.""",
        ),
        code=f"wishart_wall = np.exp(-({entry:g} / {limit}**2) / 2)",
        worked=rf"""
            $\tau_{k} < {limit}$ means that the chi-squared exceeds ${entry:g}/{limit**2} = {t}$,
            which has probability $e^{{-{t / 2:g}}} = {about(np.exp(-t / 2))}$. Halve the limit, and
            this drops to $e^{{-{2 * t:g}}}$, or about 1 in {odds:,.0f}. This is how the
            inverse Wishart nearly forbids small scales.
        """,
        solve=solve,
        mistakes={
            "other_tail": "That is the chance of a larger scale. "
            "A small one is a large chi-squared.",
            "unsquared": "The limit is on the scale, and the formula is about its square.",
            "other_entry": "You used the other effect's entry of S.",
            "identity": "You took the entry of S to be 1, as in the lesson. Here it is not.",
            "no_half": "The chi-squared's tail has t / 2 in the exponent, and you used t.",
            "df_nu": "The chi-squared has nu - q + 1 degrees of freedom, not nu.",
            "upside_down": "The ratio is upside down: the entry of S is on top.",
        },
        rarer={
            "entry_squared": "The entry of S is in the units of a variance. Do not square it.",
            "entry_root": "The entry of S needs no root: it is compared with the scale's square.",
            "root": "The limit is on the scale, so square it. You took its root.",
            "limit_as_t": "You left S out. The chi-squared is S over the scale's square.",
            "multiplied": "The entry of S is divided by the scale's square, not multiplied.",
            "doubled": "The exponent has half of t, and you doubled it. Check the brackets.",
            "half_outside": "The half belongs inside the exponential.",
            "no_minus": "The exponent's minus sign is missing. A probability is at most 1.",
            "df_one": "The chi-squared has nu - q + 1 degrees of freedom, and you left out the 1.",
            "threshold": "That is the value that the chi-squared must exceed. Find the chance.",
            "density": "That is the chi-squared's density there, not its tail.",
        },
    )
