"""A scale, read through the logit link."""

from math import exp, log

from ...questions import Draw, Number, Slip, about, steps


def _expit(x: float) -> float:
    return 1 / (1 + exp(-x))


def question(draw: Draw) -> Number:
    percent, tau = draw(80, steps(60, 95, 5)), draw(1.2, steps(0.4, 1.8, 0.1, but=(1,)))
    p = percent / 100
    centre = log(p / (1 - p))

    def solve(slip: Slip) -> list[float]:
        middle = slip(centre, no_logit=p, from_half=0, odds_as_logit=p / (1 - p), log_only=log(p))
        step = slip(tau, variance=tau**2, two_sds=1.96 * tau)
        low, high = middle - step, middle + step
        ends = slip(
            [_expit(low), _expit(high)],
            logits=[low, high],
            odds=[exp(low), exp(high)],
            log_link=[p * exp(-step), p * exp(step)],
            added=[p - step, p + step],
            no_minus=[_expit(-low), _expit(-high)],
            relative=[p * (1 - step), p * (1 + step)],
        )
        return slip(ends, reversed=ends[::-1])

    return Number(
        title="A random intercept as a range of probabilities",
        points=1,
        section="Scales on a log or logit link",
        prompt=rf"""
            In a Bernoulli model with a logit link, the subject whose random intercept is zero
            answers {percent}% of the questions correctly. The intercepts have $\tau = {tau}$. Set
            `accuracy_range` to a list of two probabilities: for a subject one SD below that one,
            and for a subject one SD above.
        """,
        hints=(
            "Turn the probability into log odds, move by one SD, and turn the result back.",
            r"The logit of $p$ is $\log(p/(1 - p))$, and its inverse is $1/(1 + e^{-x})$.",
        ),
        code=f"""
            logits = np.log({percent} / {100 - percent}) + np.array([-{tau}, {tau}])
            accuracy_range = 1 / (1 + np.exp(-logits))
        """,
        worked=f"""
            The logit of {p:g} is {about(centre)}. One SD each way gives ${about(centre - tau)}$
            and {about(centre + tau)}, which are the probabilities {about(_expit(centre - tau))}
            and {about(_expit(centre + tau))}. The range is lopsided, because there is less room
            near 1.
        """,
        solve=solve,
        mistakes={
            "no_logit": "Turn the probability into log odds before you add the scale.",
            "logits": "Those are log odds. Turn them back into probabilities.",
            "odds": "Those are odds. A probability is the odds over one plus the odds.",
            "log_link": "With a logit link the factor multiplies the odds, not the probability.",
            "added": "The scale is in log odds, so it cannot be added to a probability.",
        },
        rarer={
            "from_half": "You started from a probability of one half.",
            "odds_as_logit": "You added the scale to the odds. Take their logarithm first.",
            "log_only": "The logit is the logarithm of the odds, not of the probability.",
            "no_minus": "Those are the chances of an error. The inverse logit has exp(-x).",
            "relative": "The scale is in log odds. It is not a share of the probability.",
            "variance": "The scale is an SD already. Do not square it.",
            "two_sds": "The question asks for one SD each way, not for a 95% range.",
            "reversed": "The order is reversed: the weaker subject comes first.",
        },
    )
