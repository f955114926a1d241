"""The mean absolute covariance from a joint table. A fresh variant has another prior on rho."""

import numpy as np

from covprior import Array

from ...questions import Draw, Function, Slip, released_inputs, steps


def question(draw: Draw) -> Function:
    form = draw("uniform", ["narrow", "negative", "two values"])
    if form == "two values":
        down, up = draw(0, steps(0.1, 0.9, 0.1)), draw(0, steps(0.1, 0.9, 0.1))
        prob = draw(0, [0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8])
        law = f"is $-{down}$ with probability {prob} and ${up}$ otherwise. It is"
        size, signed = prob * down + (1 - prob) * up, (1 - prob) * up - prob * down
        working = f"{prob} * {down} + {1 - prob:g} * {up}"
    elif form == "negative":
        near, far = draw(0, steps(0.05, 0.45, 0.05)), draw(0, steps(0.6, 0.95, 0.05))
        law = f"is uniform between $-{far}$ and $-{near}$, and"
        size, signed, working = (near + far) / 2, -(near + far) / 2, f"({near} + {far}) / 2"
    else:
        end = draw(1, steps(0.2, 0.9, 0.05))
        law = "is uniform and" if end == 1 else f"is uniform between $-{end}$ and ${end}$, and"
        size, signed, working = end / 2, 0, f"{end} / 2"
    draw.require(all(abs(x - y) > 0.0123 for x in (size, signed) for y in (1 / 2, 1 / 3)))

    def solve(slip: Slip, values0: Array, values1: Array, table: Array) -> Array:
        rows, columns = table.sum(axis=1), table.sum(axis=0)
        products: Array = np.outer(values0, values1)
        products = slip(products, variances=products**2, added=np.add.outer(values0, values1))
        if slip(False, transposed=True):
            table = table.T
        if slip(False, vector_product=True):
            products = values0 * values1
        weights = slip(
            table,
            independent=np.outer(rows, columns),
            equal_weights=1 / table.size,
            unweighted=1,
            averaged=table / table.size,
        )
        if slip(False, matrix_product=True):
            return np.asarray(size * np.sum(products @ table))
        mean = slip(np.sum(products * weights), unsummed=products * weights)
        uniform = None if draw.released else 1 / 2
        return mean * slip(size, no_rho=1, signed=signed, second_moment=1 / 3, uniform=uniform)

    return Function(
        title="The size of a covariance from a joint table of scales",
        points=3,
        section="Two-point scales",
        prompt=rf"""
            Write `mean_abs_covariance(values0, values1, table)`. The arrays `values0` and
            `values1` hold the possible values of $\tau_0$ and $\tau_1$. The entry `table[i, j]` is
            the probability that $\tau_0$ is `values0[i]` and $\tau_1$ is `values1[j]`. The
            correlation {law} independent of the scales. Return $E\lvert\Sigma_{{01}}\rvert$
            exactly. Use NumPy, not `covprior`.
        """,
        hints=(
            "`np.outer(values0, values1)` is the table of all the products.",
            r"""Weight each product by its probability and add them up. Then bring in
            $E\lvert\rho\rvert$.""",
        ),
        code=f"""
            def mean_abs_covariance(values0, values1, table):
                mean_product = np.sum(np.outer(values0, values1) * table)
                mean_abs_rho = {working}
                return mean_product * mean_abs_rho
        """,
        worked=rf"""
            The mean product needs the whole table. Its row and column sums are the marginals, and
            many tables share them. The factor $E\lvert\rho\rvert = {size:g}$ can be split off
            because $\rho$ is independent of the scales.
        """,
        solve=solve,
        inputs=released_inputs("mean_abs_covariance"),
        mistakes={
            "independent": "You multiplied the two marginal means, which assumes independence.",
            "no_rho": "That is the mean product of the scales. The correlation is a factor too.",
            "equal_weights": "You treated all pairs as equally likely. Weight them by the table.",
            "unweighted": "You added the products without weighting them by the table.",
            "averaged": "The probabilities already add up to 1, so take the sum, not the mean.",
            "unsummed": "Those are the weighted products. Add them up.",
            "variances": "You multiplied the variances. A covariance uses the scales.",
            "added": "You added the two scales. A covariance has their product.",
            "transposed": "Rows and columns are swapped: the rows of the table go with values0.",
            "vector_product": "`values0 * values1` pairs only like positions. You need every pair.",
            "signed": "You used the mean of rho. Take the absolute value first.",
            "second_moment": "One third is the mean square of a uniform rho. You need E|rho|.",
            "uniform": "One half is E|rho| for a uniform from -1 to 1. This rho has another prior.",
            "matrix_product": "Each product gets its own probability, entry by entry: `*`, "
            "not `@`.",
        },
    )
