"""How negative a common correlation can be."""

from ...questions import Draw, Number, Slip, about, in_words, steps


def question(draw: Draw) -> Number:
    q = draw(6, range(4, 13))
    tau = draw(1, steps(2, 8) + [0.5, 1.5, 2.5])
    count, pairs = in_words(q), q * (q - 1)
    if draw.released:
        prompt = rf"""
            {count.title()} effects all have the same correlation $\rho$ with each other. The
            matrix is valid only if $\rho$ is above some negative limit. Set `lowest_common` to
            that limit.
        """
        code, more = f"lowest_common = -1 / {q - 1}", ""
    else:
        prompt = rf"""
            {count.title()} effects each have an SD of {tau}, and all have the same correlation
            $\rho$ with each other. The matrix is valid only if their common *covariance* is above
            some negative limit. Set `lowest_common` to that limit.
        """
        code = f"lowest_common = {tau}**2 * -1 / {q - 1}"
        more = rf"The covariance is ${tau}^2\rho$, so its limit is ${about(-(tau**2) / (q - 1))}$."

    def solve(slip: Slip) -> float:
        rho = slip(
            -1 / (q - 1),
            two_effects=-1,
            three_effects=-1 / 2,
            all_entries=-1 / q,
            pairs_once=-2 / (q - 1),
            one_diagonal=-1 / pairs,
            per_pair=-2 / pairs,
            upside_down=1 - q,
            precedence=-1 / q - 1,
            plus_one=-1 / (q + 1),
            all_but_one=-1 / (q * q - 1),
            root=-((q - 1) ** -0.5),
            never_negative=0,
        )
        return rho if draw.released else rho * slip(tau**2, correlation=1, one_scale=tau)

    return Number(
        title="The lowest correlation that many effects can share",
        points=2,
        section="Three beliefs that cannot all hold",
        prompt=prompt,
        hints=(
            f"The sum of the {count} standardised effects must have a positive variance.",
            rf"""With all multipliers equal to 1, $v^\mathsf{{T}} R\,v$ is the sum of all {q * q}
            entries of $R$.""",
        ),
        code=code,
        worked=rf"""
            The matrix $R$ has {q} ones and {pairs} entries equal to $\rho$. So the sum of the
            standardised effects has variance ${q} + {pairs}\rho$, which is positive only for
            $\rho > -1/{q - 1}$. The other eigenvalues all equal $1 - \rho$, so there is no
            further lower limit. {more} Many effects cannot all be opposed to each other.
        """,
        solve=solve,
        mistakes={
            "two_effects": "That is the limit for two effects. More cannot all be so opposed.",
            "three_effects": "That is the limit for three effects; there are more here.",
            "all_entries": "Only the entries off the diagonal equal rho. Count them again.",
            "pairs_once": "Each pair appears twice in the matrix, and you counted it once.",
            "correlation": "That is the limit for the correlation. "
            "A covariance has the scales too.",
            "one_scale": "A covariance has both scales as factors, and you used one.",
        },
        rarer={
            "one_diagonal": "The diagonal has a 1 for each effect, and you counted only one.",
            "per_pair": "That is one over the number of pairs. Add up all the entries of R.",
            "upside_down": "The ratio is upside down: a correlation cannot be below -1.",
            "precedence": "Brackets are missing: -1 / q - 1 divides first, and then subtracts.",
            "plus_one": "Each effect has one partner fewer than there are effects, not one more.",
            "all_but_one": "The whole diagonal is 1, not only its first entry.",
            "root": "No square root is needed: the variance of the sum is linear in rho.",
            "never_negative": "A common correlation can be a little negative. Find how far.",
        },
    )
