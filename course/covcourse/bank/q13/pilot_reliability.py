"""From the SD of a pilot's own estimates to the reliability of a longer study."""

from ...questions import Draw, Number, Slip, about, steps


def question(draw: Draw) -> Number:
    sigma, trials = draw(160, steps(120, 200, 10)), draw(40, [20, 25, 32, 40, 50])
    seen, planned = draw(45, steps(34, 70)), draw(120, [80, 100, 120, 150, 200])
    noise, later = 2 * sigma**2 / trials, 2 * sigma**2 / planned
    real = seen**2 - noise
    draw.require(0.2001 < real / seen**2 < 0.5499)

    def solve(slip: Slip) -> list[float]:
        factor = slip(2, one_mean=1)
        V, new = factor * sigma**2 / trials, factor * sigma**2 / planned
        true = slip(seen**2 - V, noise_kept=seen**2, sds=(seen - V**0.5) ** 2, added=seen**2 + V)
        r = slip(
            true / (true + new), same_trials=true / (true + V), old_total=true / (seen**2 + new)
        )
        return [slip(true**0.5, variance=true), r]

    return Number(
        title="A study's reliability from its pilot",
        points=2,
        section="Plan your own study",
        prompt=rf"""
            In a large pilot with {trials} trials in each of two conditions, the subjects' own
            estimates of an effect have an SD of {seen} ms. One trial has $\sigma = {sigma}$ ms.
            Your study will have {planned} trials in each condition. Set `pilot_reliability` to a
            list of two numbers: the SD $\tau$ of the true effects, and the reliability that your
            study will have.
        """,
        hints=(
            r"The variance of the own estimates is $\tau^2 + V$, with the pilot's $V$.",
            r"More trials change $V = 2\sigma^2/m$, and leave $\tau$ as it is.",
        ),
        code=f"""
            true_variance = {seen}**2 - 2 * {sigma}**2 / {trials}
            V = 2 * {sigma}**2 / {planned}
            pilot_reliability = [np.sqrt(true_variance), true_variance / (true_variance + V)]
        """,
        worked=rf"""
            Of the pilot's variance of {seen**2}, noise explains {about(noise)}. That leaves
            $\tau = {about(real**0.5)}$ ms. With {planned} trials the noise variance falls to
            {about(later)}, and the reliability is {about(real / (real + later))}. Taking {seen} ms
            for $\tau$ would have promised {about(seen**2 / (seen**2 + later), 2)}.
        """,
        solve=solve,
        mistakes={
            "noise_kept": "The SD of own estimates includes their noise. Take that out first.",
            "sds": "Standard deviations do not subtract. Subtract the variances.",
            "one_mean": "An effect is the difference of two means, and each brings its own noise.",
            "same_trials": "That is the pilot's reliability. Your study has more trials.",
            "variance": "The first number is a variance. The question asks for the SD.",
        },
        rarer={
            "added": "You added the noise. It is in the pilot's variance already, so subtract it.",
            "old_total": "Your study's total variance is the true variance plus its own noise.",
        },
    )
