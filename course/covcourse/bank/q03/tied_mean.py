"""A mean correlation of zero, and a mean covariance that is not."""

from ...questions import Draw, Number, Slip, steps


def question(draw: Draw) -> Number:
    negative = draw(4, steps(1, 10) + [1.5, 2.5])
    positive = draw(2, steps(1, 10) + [1.5, 2.5])
    draw.require(negative != positive)
    halves = -(negative**2) / 2, positive**2 / 2

    def solve(slip: Slip) -> float:
        power = slip(2, one_scale=1, variances=4)
        down, up = slip(
            (negative**power, positive**power),
            swapped=(positive**power, negative**power),
            added=(2 * negative, 2 * positive),
            negative_half=(negative**power, 0),
            positive_half=(0, positive**power),
            negative_only=(2 * negative**power, 0),
            positive_only=(0, 2 * positive**power),
        )
        mean = slip(up - down, absolute=up + down) * slip(0.5, weighted_twice=0.25)
        return slip(mean * slip(0.5, unweighted=1), zero=0)

    return Number(
        title="The mean covariance when scales follow the sign",
        points=2,
        section="Scales that depend on the correlation",
        prompt=f"""
            The correlation is uniform. If it is negative, both scales are {negative}. If it is
            positive, both are {positive}. Set `tied_mean` to the prior mean of the covariance. Work
            it out exactly: a simulation is too rough for the check.
        """,
        hints=(
            "Treat the two signs separately. Each has probability one half.",
            r"Given that $\rho$ is negative, its mean is −0.5.",
        ),
        code=f"""
            if_negative = {negative} * {negative} * -0.5
            if_positive = {positive} * {positive} * 0.5
            tied_mean = 0.5 * if_negative + 0.5 * if_positive
        """,
        worked=rf"""
            The negative half has mean covariance ${negative**2} \times (-0.5) = {halves[0]:g}$,
            and the positive half has ${positive**2} \times 0.5 = {halves[1]:g}$. Their average is
            ${sum(halves) / 2:g}$, although the mean correlation is zero.
        """,
        solve=solve,
        mistakes={
            "zero": "A mean correlation of zero is not enough when the scales depend on its sign.",
            "swapped": "The sign is wrong. Check which correlations go with the large scales.",
            "unweighted": "A factor of one half is missing. Each sign has probability one half, "
            "and given its sign, rho has a mean magnitude of one half.",
            "one_scale": "The covariance has both scales as factors, and you used one.",
            "absolute": "That is the mean absolute covariance. Keep the signs.",
            "variances": "You multiplied the variances. A covariance uses the scales.",
        },
        rarer={
            "weighted_twice": "You applied the probability of each sign twice.",
            "negative_only": "That is the mean given a negative correlation. Average both cases.",
            "positive_only": "That is the mean given a positive correlation. Average both cases.",
            "added": "You added the two scales. A covariance has their product.",
            "negative_half": "You counted the negative correlations only. Add the other half.",
            "positive_half": "You counted the positive correlations only. Add the other half.",
        },
    )
