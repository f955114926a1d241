"""b = D L u for many groups at once. A fresh variant goes one step further."""

import numpy as np

from covprior import Array

from ...questions import Draw, Function, Slip, released_inputs, steps


def question(draw: Draw) -> Function:
    form = draw("effects", ["height", "relative"])
    inputs = released_inputs("non_centred")
    if form == "height":
        number = draw(0, steps(2, 30))
        task = f"""Effect 0 is the intercept and effect 1 the slope for time. It returns an array of
            $J$ numbers: each group's $b_0 + {number}\\,b_1$, its distance from the average line at
            time {number}."""
        last, why = f"b[:, 0] + {number} * b[:, 1]", "Each column then holds one effect."
        inputs = [call for call in inputs if len(call[0]) > 1]
    elif form == "relative":
        number = draw(0, steps(1.5, 9.5, 0.5) + steps(12, 40, 2))
        task = rf"""As in lme4, the scales are given as multiples of the residual SD, which is
            {number}. It returns the $J \times q$ array of random effects, in the outcome's
            units."""
        last, why = f"{number} * b", "The residual SD stretches every effect alike."
    else:
        number, task, last, why = (
            1,
            r"It returns the $J \times q$ array of random effects.",
            "b",
            "",
        )

    def solve(slip: Slip, tau: Array, L: Array, u: Array) -> Array:
        D = np.diag(slip(tau, variances=tau**2, roots=np.sqrt(tau), no_scales=np.ones(len(tau))))
        L = slip(L, factor_turned=L.T, whole_matrix=L @ L.T, no_correlation=np.eye(len(tau)))
        factor = slip(D @ L, scales_first=L @ D, entrywise=D * L, both_sides=D @ L @ D)
        b = slip(
            lambda: u @ factor.T,
            no_transpose=lambda: u @ factor,
            as_column=lambda: factor @ u,
            groups_in_columns=lambda: factor @ u.T,
            both_turned=lambda: (factor @ u).T,
        )()
        if form == "height":
            return slip(b[:, 0] + number * b[:, 1], unfinished=b)
        return b if draw.released else b * slip(number, unfinished=1)

    return Function(
        title="Random effects in the non-centred form",
        points=3,
        section="Why the code samples u",
        prompt=rf"""
            Write `non_centred(tau, L, u)`. It gets the $q$ scales, the Cholesky factor of $R$, and
            a $J \times q$ array of standard normal numbers with one *row* for each group. {task}
            Use NumPy, not `covprior`.
        """,
        hints=(
            "For one group, with $u$ as a column, $b = DLu$.",
            r"""Transposing a product reverses its order: as a row,
            $b^\mathsf{T} = u^\mathsf{T} (DL)^\mathsf{T}$.""",
        ),
        code=f"""
            def non_centred(tau, L, u):
                b = u @ (np.diag(tau) @ L).T
                return {last}
        """,
        worked=rf"""
            $L$ correlates the noise, and then $D$ stretches it. The covariance is
            $DLL^\mathsf{{T}}D = DRD$. {why} With the transpose missing, the code still runs, but it
            gives other variances and other correlations.
        """,
        solve=solve,
        inputs=inputs,
        mistakes={
            "scales_first": "The scales were applied before the correlations. The order matters.",
            "no_transpose": "A transpose is missing: with groups in rows, D L must be transposed.",
            "factor_turned": "L is the wrong way round: with groups in rows, "
            "it must be transposed.",
            "whole_matrix": "You multiplied by R itself. Multiply by its Cholesky factor, L.",
            "as_column": "D L u is for one group in a column. Here each group is a row of u.",
            "groups_in_columns": "Your result has the groups in columns. Transpose it.",
            "both_turned": "u has its groups in rows, so it must be transposed before D L acts.",
            "variances": "D holds the standard deviations, and you gave it the variances.",
            "roots": "The scales are standard deviations already. They need no square root.",
            "no_scales": "The scales are missing, so every effect has an SD of 1.",
            "no_correlation": "L is missing, so the effects are uncorrelated.",
            "entrywise": "`*` multiplies D and L entry by entry, which drops the correlations.",
            "both_sides": "D goes on both sides of R, but on only one side of L.",
            "unfinished": "Those are the plain effects. The question asks for one more step.",
        },
    )
