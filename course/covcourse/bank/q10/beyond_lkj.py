"""The beliefs that separate scales and LKJ cannot state."""

from ...questions import Choice, Draw, Option, steps


def question(draw: Draw) -> Choice:
    rho = draw(0.5, steps(0.3, 0.7, 0.1))
    symmetric = "LKJ treats all pairs alike and both signs alike."
    pairwise = "needs something like the `PairwisePrior` of lesson 08, and a check of what results."
    beyond = [
        (
            "One particular correlation is probably positive, and the others could be anything.",
            f"{symmetric} A belief about one pair {pairwise}",
        ),
        (
            f"All the correlations are probably near {rho}.",
            f"{symmetric} A belief about the sign {pairwise}",
        ),
        (
            f"One particular correlation is surely weaker than {rho}, "
            "and the others could be anything.",
            f"{symmetric} A belief about one pair {pairwise}",
        ),
        (
            "If the intercepts vary a lot, the slopes probably do too.",
            "That makes the scales dependent. It needs the `scale_dependence` of lesson 03.",
        ),
    ]
    belief, worked = draw(beyond[0], beyond)
    sayable = [
        Option(
            "unequal_scales",
            "The slopes vary far less than the intercepts.",
            "Each scale has a prior of its own, so that is easy to say.",
        ),
        Option("weak", "All the correlations are probably weak.", "A large eta says exactly that."),
        Option(
            "near_singular",
            "The correlation matrix is probably close to singular.",
            "An eta below 1 gives more density to nearly singular matrices.",
        ),
        Option(
            "bounded",
            f"Any given correlation is weaker than {rho} with probability 0.95.",
            "That treats all pairs and both signs alike, so some eta meets it.",
        ),
        Option(
            "away_from_zero",
            "The intercepts surely do vary: their SD is not near zero.",
            "A scale prior can keep away from zero, as a gamma or a lognormal does.",
        ),
    ]
    first, *others = draw.some(3, sayable)
    return Choice(
        title="What independent scales and LKJ cannot express",
        points=1,
        section="What this cannot do",
        prompt="Which belief can *not* be expressed with independent scale "
        "priors and an LKJ prior?",
        offered=draw.shuffled([first, Option("right", belief), *others]),
        hints=(
            """Think of what you can set: a prior for each scale, and one number for the whole
            matrix.""",
            """LKJ treats all pairs alike, and both signs alike. And under independent priors, one
            scale tells you nothing about another.""",
        ),
        worked=worked,
    )
