"""From words about dependence to a factorisation."""

from ...questions import Choice, Draw, Option

JOINT = r"$p(\tau_0, \tau_1, \rho) = "
FORMS = {
    "none": JOINT + r"p(\tau_0)\,p(\tau_1)\,p(\rho)$",
    "scales": JOINT + r"p(\tau_0, \tau_1)\,p(\rho)$",
    "slope": JOINT + r"p(\tau_0)\,p(\tau_1, \rho)$",
    "intercept": JOINT + r"p(\tau_1)\,p(\tau_0, \rho)$",
}
CLAIMS = {
    "none": "A product of three factors says that all three are independent of each other.",
    "scales": "That lets the scales depend on each other, and keeps the correlation apart.",
    "slope": "That keeps the first scale apart, and lets the second depend on the correlation.",
    "intercept": "That keeps the second scale apart, and lets the first depend on the correlation.",
}


def question(draw: Draw) -> Choice:
    tied = draw("scales", ["scales", "slope", "intercept"])
    if tied == "scales":
        together = draw(True, [True, False])
        story = (
            "Your two scales tend to be large together."
            if together
            else "When one of your two scales is large, the other tends to be small."
        )
        story += r" Neither tells you anything about $\rho$, and nor does the pair."
        likely, unlikely = ("positive", "negative") if together else ("negative", "positive")
        confusion = Option(
            "as_correlation",
            rf"$\rho$ is more likely to be {likely} than {unlikely}.",
            "Dependence between the scales is not a correlation between the effects.",
        )
        others = [
            Option(name, FORMS[name], CLAIMS[name]) for name in ("none", "slope", "intercept")
        ]
        first, second = draw.some(2, others)
        options = [first, Option("right", FORMS[tied]), second, confusion]
        worked = r"""
            The scales stay together in one factor, and the correlation gets its own. The statement
            about the sign of $\rho$ confuses dependence between two unknown SDs with correlation
            between two effects.
        """
    else:
        k = 1 if tied == "slope" else 0
        kind = draw("", ["strong", "negative", "positive", "weak"])
        story = rf"""If $\tau_{k}$ is large, you expect a {kind} correlation. $\tau_{1 - k}$ tells
            you nothing about either of them, or about the pair."""
        options = [Option(name, FORMS[name], CLAIMS[name]) for name in FORMS if name != tied]
        options.append(Option("right", FORMS[tied]))
        worked = rf"""
            $\tau_{k}$ and $\rho$ depend on each other, so they stay together in one factor.
            $\tau_{1 - k}$ is independent of the pair, and gets its own.
        """
    return Choice(
        title="Which parts of a prior are independent?",
        points=1,
        section="Say what is independent",
        prompt=f"{story} Which statement describes this prior?",
        offered=draw.shuffled(options),
        hints=(
            "Multiplying two densities claims that they are independent.",
            r"Things that depend on each other must stay inside one $p(\cdot)$.",
        ),
        worked=worked,
    )
