"""How well a pilot pins an SD down, from a printout that has no interval."""

from math import exp

from ...questions import Draw, Number, Slip, about, steps


def question(draw: Draw) -> Number:
    groups = draw(16, steps(10, 40))
    tau, noise = draw(30, steps(24, 60, 2)), draw(20, steps(12, 36, 2))
    draw.require(0.4 < noise / tau < 0.95)
    reliability = tau**2 / (tau**2 + noise**2)
    error = 1 / (reliability * (2 * (groups - 1)) ** 0.5)

    def solve(slip: Slip) -> float:
        r = slip(reliability, no_noise=1, no_squares=tau / (tau + noise))
        log_error = 1 / (
            r * slip(2 * (groups - 1), no_two=groups - 1, all_groups=2 * groups) ** 0.5
        )
        reach = slip(1.645, one_error=1, ninety_five=1.96) * log_error
        return slip(exp(reach), no_exp=reach)

    return Number(
        title="How well a pilot knows an SD",
        points=2,
        section="From this study to the next",
        prompt=f"""
            A pilot with {groups} subjects was fitted in lme4, which puts the SD of the subjects'
            slopes at {tau} ms and prints no interval. One subject's own slope has a standard error
            of {noise} ms. A rough 90% interval for the SD runs from {tau} divided by some factor to
            {tau} times that factor. Set `pilot_factor` to that factor, by the lesson's rule.
        """,
        hints=(
            r"The reliability is $r = \tau^2 / (\tau^2 + V)$, where $V$ is the noise's variance.",
            r"""The standard error of $\log\tau$ is about $1 / (r\sqrt{2(J - 1)})$. Go 1.645 of
            those to each side, and then undo the logarithm.""",
        ),
        code=f"""
            r = {tau}**2 / ({tau}**2 + {noise}**2)
            pilot_factor = np.exp(1.645 / (r * np.sqrt(2 * ({groups} - 1))))
        """,
        worked=rf"""
            The reliability is {about(reliability)}, so $\log\tau$ has a standard error of
            {about(error)}. That makes a factor of {about(exp(1.645 * error))}, and an interval from
            {about(tau / exp(1.645 * error))} to {about(tau * exp(1.645 * error))} ms. A prior for
            another study must be wider still.
        """,
        solve=solve,
        tolerance=0.012,
        mistakes={
            "no_noise": "That treats each subject's slope as known exactly. Use the reliability.",
            "no_two": "The 2 under the square root is missing.",
            "one_error": "That is one standard error. A 90% interval reaches further.",
            "no_exp": "That is a distance between logarithms. Turn it into a factor.",
        },
        rarer={
            "no_squares": "Reliability is a ratio of variances. Square both SDs first.",
            "all_groups": "The rule has J − 1, since one group is spent on the mean.",
            "ninety_five": "That is a 95% interval. The question asks for 90%.",
        },
    )
