"""Reweight four draws of a correlation by hand."""

import numpy as np

from ...questions import Draw, Number, Slip, about, steps


def question(draw: Draw) -> Number:
    old, new = draw((2, 4), [(1, 2), (1, 3), (2, 1), (2, 3), (2, 4), (3, 1), (3, 2), (4, 2)])
    draws = [
        draw(0.1, steps(0.1, 0.25, 0.05)),
        draw(0.4, steps(0.3, 0.45, 0.05)),
        draw(0.6, steps(0.5, 0.65, 0.05)),
        draw(0.8, steps(0.7, 0.85, 0.05)),
    ]
    rho = np.array(draws)

    def solve(slip: Slip) -> float:
        power = slip(
            new - old,
            upside_down=old - new,
            new_alone=new - 1 if old != 1 else None,
            unweighted=0,
            eta_as_power=new,
        )
        weights = slip(1 - rho**2, no_square=1 - rho) ** power
        return weights @ rho / slip(weights.sum(), by_four=4)

    exact = (1 - rho**2) ** (new - old)
    moved = "toward zero" if new > old else "away from zero"
    return Number(
        title="Reweight draws to another LKJ prior",
        points=2,
        section="Another prior, from the same draws",
        prompt=rf"""
            A model with a random intercept and one random slope was fitted with LKJ({old}). To keep
            the sums short, suppose that there are only four posterior draws of $\rho$:
            {draws[0]}, {draws[1]}, {draws[2]} and {draws[3]}. Reweight them to LKJ({new}), and set
            `reweighted_mean` to the weighted mean of $\rho$.
        """,
        hints=(
            r"For two effects, the LKJ density is proportional to $(1 - \rho^2)^{\eta - 1}$.",
            """Each draw's weight is the new density over the old one. Multiply each draw by its
            weight, add, and divide by the sum of the weights.""",
        ),
        code=f"""
            rho = np.array({draws})
            weights = (1 - rho**2) ** ({new} - {old})
            reweighted_mean = np.average(rho, weights=weights)
        """,
        worked=rf"""
            The ratio of the two densities is $(1 - \rho^2)^{{{new - old}}}$, so the weights are
            {", ".join(map(about, exact))}. The weighted mean is {about(exact @ rho / exact.sum())},
            where the plain mean was {about(rho.mean())}. So the new prior moves it {moved}.
        """,
        solve=solve,
        mistakes={
            "upside_down": "Your ratio is upside down. The new prior goes on top.",
            "new_alone": "You weighted by the new prior alone. The old one is still in the draws, "
            "so divide by it.",
            "unweighted": "That is the plain mean, which is the answer under the old prior.",
            "by_four": "Divide by the sum of the weights, and not by the number of draws.",
        },
        rarer={
            "no_square": "The determinant is 1 minus the square of the correlation.",
            "eta_as_power": "The exponent of an LKJ density is eta − 1, not eta. A weight is the "
            "new density over the old one.",
        },
    )
