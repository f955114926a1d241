"""Dependence that the likelihood brings."""

from ...questions import Choice, Draw, Option, steps


def question(draw: Draw) -> Choice:
    k = draw(1, [0, 1])
    rank = draw(-0.3, steps(-0.5, 0.5, 0.1, but=(-0.1, 0, 0.1)))
    tau = rf"$\tau_{k}$"
    way, other_way = ("lower", "higher") if rank < 0 else ("higher", "lower")
    trade = (
        rf"The data can be explained about as well by a larger {tau} together with a {{}} $\rho$."
    )
    wrong = [
        Option(
            "sampler",
            "The sampler is faulty, since independence must carry over.",
            "Independence in the prior does not bind the posterior.",
        ),
        Option(
            "hidden_in_prior",
            "The LKJ prior has a hidden dependence on the scales.",
            "The prior was a product, so it had no dependence to pass on.",
        ),
        Option(
            "as_rho",
            f"Groups with higher intercepts have {way} slopes.",
            "The number links two unknowns across draws, not two effects across groups.",
        ),
        Option(
            "direction",
            trade.format(other_way),
            "Look at the sign: it says which way rho moves as the scale grows.",
        ),
    ]
    return Choice(
        title="Posterior dependence under an independent prior",
        points=1,
        section="From prior to posterior",
        prompt=rf"""
            Your prior makes {tau} and $\rho$ independent. In the posterior draws, their rank
            correlation is ${rank}$. What does that mean?
        """,
        offered=draw.shuffled([Option("right", trade.format(way)), *draw.some(3, wrong)]),
        hints=(
            rf"""The posterior is a product of two things. Which of them involves {tau} and $\rho$
            together?""",
            "Each draw is one possible population, not one group.",
        ),
        worked=rf"""
            The likelihood lets one parameter make up for another, and the posterior inherits that:
            draws with a larger {tau} tend to have a {way} $\rho$. How intercepts and slopes go
            together is the sign of $\rho$ itself, which this number does not give.
        """,
    )
