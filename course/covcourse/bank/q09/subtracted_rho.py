"""Why maximum likelihood can report a correlation of one."""

import numpy as np

from ...questions import Draw, Number, Slip, about, bracket, matrix, steps


def question(draw: Draw) -> Number:
    tau0, tau1 = draw(10, [5, 8, 10, 12, 15, 20]), draw(4, steps(2, 5))
    rho = draw(1.25, steps(1.1, 1.6, 0.05) + steps(-1.5, -1.1, 0.1))
    noise0, noise1 = draw(400, steps(200, 600, 50)), draw(6, steps(6, 16))
    noise01 = draw(-40, steps(-60, -20, 5))
    cov = round(rho * tau0 * tau1, 6)
    seen0, seen1, seen01 = noise0 + tau0**2, noise1 + tau1**2, noise01 + cov
    raw = seen01 / (seen0 * seen1) ** 0.5
    draw.require(cov.is_integer() and 0.01 < abs(raw) < 0.9 and noise01**2 < 0.81 * noise0 * noise1)
    bound = 1 if rho > 0 else -1

    def solve(slip: Slip) -> float:
        top = slip(
            cov, covariance_kept=seen01, noise_sign=seen01 + noise01, covariance_reversed=-cov
        )
        v0, v1 = slip(
            (tau0**2, tau1**2),
            variances_kept=(seen0, seen1),
            variances_added=(seen0 + noise0, seen1 + noise1),
            sds_subtracted=((seen0**0.5 - noise0**0.5) ** 2, (seen1**0.5 - noise1**0.5) ** 2),
        )
        return slip(
            top / np.sqrt(v0 * v1),
            raw=raw,
            clipped=bound,
            no_root=top / (v0 * v1),
            precedence=top / np.sqrt(v0) * np.sqrt(v1),
            one_root=top / (np.sqrt(v0) * v1),
            root_of_sum=top / np.sqrt(v0 + v1),
            by_sum=top / (np.sqrt(v0) + np.sqrt(v1)),
            covariance=top,
            correlations_subtracted=raw - noise01 / (noise0 * noise1) ** 0.5,
        )

    return Number(
        title="Estimate a correlation by subtracting the noise",
        points=2,
        section="Few groups",
        prompt=rf"""
            In a small, balanced study, the fitted intercepts and slopes have the covariance matrix
            on the left. Noise alone would give the one on the right.

            $$
            {matrix([[seen0, seen01], [seen01, seen1]])} \qquad
            {matrix([[noise0, noise01], [noise01, noise1]])}
            $$

            Subtract the second from the first to estimate $\Sigma$. Set `subtracted_rho` to the
            "correlation" that this estimate implies, even if it is impossible.
        """,
        hints=(
            "Subtract entry by entry, and mind the sign off the diagonal.",
            "Then divide the covariance by the square root of the product of the variances.",
        ),
        code=f"""
            covariance = {seen01:g} - {bracket(noise01)}
            subtracted_rho = covariance / np.sqrt(({seen0} - {noise0}) * ({seen1} - {noise1}))
        """,
        worked=f"""
            The difference has variances {tau0**2} and {tau1**2}, and covariance ${cov:g}$. That
            implies a correlation of ${cov:g}/{tau0 * tau1} = {rho}$. No population has that, so
            maximum likelihood stops at the boundary and reports ${bound}$. The fitted lines
            themselves had a correlation of only about ${about(raw, 2)}$.
        """,
        solve=solve,
        mistakes={
            "raw": "That is the correlation of the fitted lines. Subtract the noise first.",
            "covariance_kept": "Subtract the noise from the covariance too, "
            "not only the variances.",
            "noise_sign": "The noise has a negative covariance, "
            "so subtracting it raises the total.",
            "clipped": "That is what software would report. "
            "Give the value before the boundary acts.",
            "no_root": "Divide by the square root of the product of the variances.",
            "variances_kept": "Subtract the noise from the variances too, not only the covariance.",
            "precedence": "Brackets are missing: a / b * c divides by b and then multiplies by c.",
            "covariance": "That is the covariance. Divide it by the two scales.",
        },
        rarer={
            "covariance_reversed": "The sign is wrong: subtract the noise from what was seen.",
            "variances_added": "You added the noise to the variances. Subtract it.",
            "sds_subtracted": "Standard deviations do not subtract. Subtract the variances.",
            "one_root": "Only one variance is under the square root. Both belong there.",
            "root_of_sum": "The variances under the square root are multiplied, not added.",
            "by_sum": "You divided by the sum of the scales, not by their product.",
            "correlations_subtracted": "Correlations do not subtract. Subtract the matrices first.",
        },
    )
