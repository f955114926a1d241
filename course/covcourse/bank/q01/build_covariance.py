"""Sigma = D R D as code. A fresh variant converts a unit on the way."""

import numpy as np

from covprior import Array

from ...questions import Draw, Function, Slip, released_inputs, steps

DAYS = [2, 3, 4, 5, 6, 7, 10, 12, 14, 15, 20, 21, 25, 28, 30, 35, 42, 50, 60, 90, 100]


def question(draw: Draw) -> Function:
    convert = draw("nothing", ["slope", "outcome"])
    if convert == "slope":
        factor: float = draw(1, DAYS)
        task = rf"""The last effect is a slope per day, and $\Sigma$ must be for the change over
            {factor} days in its place. The other effects stay as they are."""
        line = f"D = np.diag([*tau[:-1], {factor} * tau[-1]])"
        why = f"A change over {factor} days is {factor} times the daily one, and so is its SD."
    elif convert == "outcome":
        factor = draw(1, steps(1.5, 9.5, 0.25))
        task = rf"""The outcome is a price in euros, and $\Sigma$ must be for prices in crowns, at
            {factor} crowns to the euro."""
        line = f"D = np.diag({factor} * tau)"
        why = f"Every effect carries the outcome's unit, so every scale is multiplied by {factor}."
    else:
        factor, task, line, why = 1, "", "D = np.diag(tau)", ""

    def solve(slip: Slip, tau: Array, R: Array) -> Array:
        units = np.full(len(tau), float(factor))
        if convert == "slope":
            units[:-1] = slip(1, all_converted=factor)
        if convert != "nothing":
            units = slip(units, unconverted=1, inverted=1 / units, factor_once=np.sqrt(units))
        tau = slip(tau, variances=tau**2, roots=np.sqrt(tau)) * units
        ones = np.ones_like(R)
        return slip(
            np.outer(tau, tau) * R,
            entrywise=np.diag(tau**2),
            rows_only=tau[:, None] * R,
            columns_only=R * tau,
            columns_twice=tau**2 * R,
            rows_twice=tau[:, None] ** 2 * R,
            no_rho=np.outer(tau, tau),
            outer_product=np.outer(tau, tau) @ R,
            vector=tau @ R @ tau,
            dot=(tau @ tau) * R,
            diagonal_only=R + np.diag(tau**2 - 1),
            scales_on_diagonal=np.outer(tau, tau) * R + np.diag(tau - tau**2),
            outside=R @ np.diag(tau) @ R,
            divided=R / np.outer(tau, tau),
            scales_added=np.add.outer(tau, tau) * R,
            times_tau=tau @ R * tau,
            matrix_tau=R @ tau,
            mixed=np.diag(tau) * ones,
        )

    return Function(
        title="Build a covariance matrix from scales and correlations",
        points=3,
        section="From scales and correlation to covariance",
        prompt=rf"""
            Write `build_covariance(tau, R)`. It gets a NumPy array of $q$ scales and a
            $q \times q$ correlation matrix, and returns $\Sigma$. {task}
            It must work for any $q$. Use NumPy, not `covprior`.
        """,
        hints=(
            "`np.diag(tau)` makes the matrix $D$."
            if draw.released
            else "Convert the scales first. Then `np.diag` makes the matrix $D$ from them.",
            "The matrix product is `@`, and $D$ goes on both sides of $R$.",
        ),
        code=f"""
            def build_covariance(tau, R):
                {line}
                return D @ R @ D
        """,
        worked=rf"""
            {why} The left $D$ scales the rows and the right $D$ scales the columns, so entry
            $(k, l)$ becomes $\tau_k\tau_l\rho_{{kl}}$. `np.outer(tau, tau) * R` is another way to
            write that product.
        """,
        solve=solve,
        inputs=released_inputs("build_covariance"),
        mistakes={
            "entrywise": "The covariances are all zero: `*` multiplies entry by entry.",
            "rows_only": "Only the rows of R are scaled. Each entry needs its column's scale too.",
            "columns_only": "Only the columns of R are scaled. Each entry needs its row's too.",
            "columns_twice": "Each column was scaled twice, and the rows never.",
            "rows_twice": "Each row was scaled twice, and the columns never.",
            "variances": "D holds the standard deviations, and you gave it the variances.",
            "roots": "The scales are standard deviations already. They need no square root.",
            "no_rho": "R is missing, so every correlation is 1.",
            "outer_product": "The table of products must multiply R entry by entry, with `*`.",
            "vector": "With the vector in place of D, `@` adds everything up into one number.",
            "dot": "`tau @ tau` is one number. You need a product for each pair of scales.",
            "diagonal_only": "The entries off the diagonal are still correlations.",
            "scales_on_diagonal": "The diagonal of a covariance matrix holds variances.",
            "outside": "R goes in the middle, with D on both sides of it.",
            "divided": "You divided by the scales. That leads from covariances to correlations.",
            "mixed": "That is D alone. `*` multiplies entry by entry, and D must act twice.",
            "unconverted": "That is the matrix in the old units. Convert the scales first.",
            "inverted": "You converted the wrong way: the numbers grow in the new unit.",
            "factor_once": "The factor applies to a scale, so a variance gets its square.",
            "all_converted": "You converted every effect. Only the last one is a slope per day.",
            "scales_added": "You added the two scales. A covariance has their product.",
            "times_tau": "With the vector in place of D, `@` adds up each column. Use `np.diag`.",
            "matrix_tau": "R times the vector is a vector. You need D, and on both sides.",
        },
    )
