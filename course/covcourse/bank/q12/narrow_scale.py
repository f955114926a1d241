"""A prior that is too narrow, where no outcome is absurd."""

from ...questions import Choice, Draw, Option, steps

PARTS = {
    "intercept": "The scale of the patients' intercepts.",
    "slope": "The scale of the patients' slopes.",
    "clinic": "The scale of the clinics' intercepts.",
}


def question(draw: Draw) -> Choice:
    sizes = {
        "intercept": draw(12, steps(10, 15)),
        "slope": draw(0.4, [0.3, 0.4, 0.5]),
        "clinic": draw(4, steps(3, 5)),
    }
    narrow = draw("clinic", list(PARTS))
    # Where an intercept is the culprit, its s is still the larger number.
    sizes[narrow] = {"intercept": 0.6, "slope": 0.01, "clinic": 0.6}[narrow]
    reach = sizes[narrow] * (12 if narrow == "slope" else 1)
    feedback = {
        "intercept": "That prior lets patients differ as much as your colleague expects.",
        "slope": "That prior is per week. Multiply it by 12 weeks before you judge it.",
        "clinic": "That prior lets clinics differ as much as your colleague expects.",
    }
    options = [
        Option(name, text, "" if name == narrow else feedback[name]) for name, text in PARTS.items()
    ]
    options.append(
        Option(
            "none",
            "Not one of them, since the outcomes are plausible.",
            "A prior that is too narrow gives no absurd outcomes. Look at each SD.",
        )
    )
    return Choice(
        title="Find the scale prior that is too narrow",
        points=1,
        section="Audit it",
        prompt=f"""
            The next draft gives hardly any implausible pressures. Its scale priors are:

            ```r
            prior(normal(0, {sizes["intercept"]}), class = sd, group = patient, coef = Intercept) +
            prior(normal(0, {sizes["slope"]}), class = sd, group = patient, coef = week) +
            prior(normal(0, {sizes["clinic"]}), class = sd, group = clinic)
            ```

            Your colleague expects SDs of about 10 mmHg between patients at the start, 4 mmHg
            between their changes over the trial, and 3 mmHg between clinics. Which prior is too
            narrow?
        """,
        offered=draw.shuffled(options),
        hints=(
            "The slope's prior is per week, but the belief is about the change over 12 weeks.",
            r"A half-normal is below $1.96\,s$ with probability 0.95.",
        ),
        worked=f"""
            That prior is 95% sure of an SD below {1.96 * reach:.1f} mmHg, far under what your
            colleague expects. The other two allow their beliefs comfortably. The smallest number
            in a script need not be the narrowest prior.
        """,
    )
