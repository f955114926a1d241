"""How far noise weakens the correlation of two tasks' own estimates."""

from ...questions import Draw, Number, Slip, about, steps


def question(draw: Draw) -> Number:
    tau0, tau1 = draw(30, steps(25, 45, 5)), draw(20, steps(14, 24, 2))
    sigma, trials = draw(150, steps(120, 220, 10)), draw(60, [30, 40, 60, 80, 100, 120])
    rho = draw(0.6, steps(0.4, 0.8, 0.1))
    noise = 2 * sigma**2 / trials
    first, second = (tau**2 / (tau**2 + noise) for tau in (tau0, tau1))

    def solve(slip: Slip) -> float:
        V = slip(noise, one_mean=noise / 2, one_trial=2 * sigma**2, all_trials=noise / 4)
        r0, r1 = (
            slip(tau**2 / (tau**2 + V), sds=tau / (tau + V**0.5), noise_share=V / (tau**2 + V))
            for tau in (tau0, tau1)
        )
        factor = slip((r0 * r1) ** 0.5, no_root=r0 * r1, averaged=(r0 + r1) / 2)
        return slip(rho * factor, divided=rho / factor, factor_only=factor)

    return Number(
        title="How trial noise shrinks a plain correlation",
        points=2,
        section="Reliability",
        prompt=rf"""
            Two tasks have separate trials. People's true effects have SDs of {tau0} ms and
            {tau1} ms, and a correlation of {rho}. Each task has two conditions with {trials}
            trials in each, and one trial has $\sigma = {sigma}$ ms. Set `plain_correlation` to
            the correlation of the subjects' own estimates, in a very large study.
        """,
        hints=(
            r"An own estimate is a difference of two means. Its noise has $V = 2\sigma^2/m$.",
            r"Each task has $r = \tau^2/(\tau^2 + V)$. The plain correlation is "
            r"$\rho\sqrt{r_0 r_1}$.",
        ),
        code=f"""
            V = 2 * {sigma}**2 / {trials}
            r0, r1 = {tau0}**2 / ({tau0}**2 + V), {tau1}**2 / ({tau1}**2 + V)
            plain_correlation = {rho} * np.sqrt(r0 * r1)
        """,
        worked=f"""
            The noise variance is {about(noise)}, so the reliabilities are {about(first)} and
            {about(second)}. The true {rho} shows as {about(rho * (first * second) ** 0.5)}, however
            many people take part.
        """,
        solve=solve,
        tolerance=0.02,
        mistakes={
            "one_mean": "An effect is the difference of two means, and each brings its own noise.",
            "one_trial": "That is the noise of single trials. A mean of m trials has less.",
            "sds": "Reliability is a share of the variance. Square the SDs first.",
            "no_root": "The product of the two reliabilities goes under a square root.",
            "divided": "Dividing corrects a plain correlation. Here you start from the true one.",
            "factor_only": "That is the factor by which noise weakens it. Now apply it.",
        },
        rarer={
            "all_trials": "The question gives the trials in each condition, and that is m.",
            "noise_share": "You used the share that is noise. Reliability is the real share.",
            "averaged": "You averaged the reliabilities. Take the root of their product.",
        },
    )
