"""A description of a prior that is complete and correct."""

from ...questions import Choice, Draw, Option, steps


def question(draw: Draw) -> Choice:
    s0, s1, s2 = draw(7, steps(5, 12)), draw(1, [0.5, 1.5, 2]), draw(2, steps(2, 4))
    eta = draw(1, [1, 1, 2, 3, 4])
    scales = f"""The three SDs had independent half-normal priors with scale parameters {s0}
        points, {s1} {"point" if s1 == 1 else "points"}/year and {s2} points."""
    lkj = f"the correlation matrix had an LKJ prior with shape {eta}"
    if eta == 1:
        misread = "The correlations had independent uniform priors, that is, LKJ with shape 1."
        feedback = "With three effects, LKJ(1) is neither uniform nor independent in the entries."
        hint = "Is LKJ(1) uniform in each entry when $q = 3$?"
    else:
        misread = (
            f"The correlations had an LKJ prior with shape {eta}, which favours positive ones."
        )
        feedback = "Every LKJ prior is symmetric in the sign. A larger shape favours weak ones."
        hint = f"Does LKJ({eta}) prefer one sign to the other?"
    vague = Option(
        "vague",
        'In its place: "All variance components had weakly informative priors."',
        "A reader cannot rebuild a prior from the words 'weakly informative'.",
    )
    no_shape = Option(
        "no_shape",
        'That sentence, and then: "Independently of them, '
        'the correlation matrix had an LKJ prior."',
        "LKJ is a family. Without its shape, a reader cannot rebuild the prior.",
    )
    options = [
        draw(vague, [vague, no_shape]),
        Option(
            "scales_only",
            "That sentence alone.",
            "Priors on the scales are not a complete prior: the correlations are missing.",
        ),
        Option("right", f'That sentence, and then: "Independently of them, {lkj}."'),
        Option("misread", f'That sentence, and then: "{misread}"', feedback),
    ]
    return Choice(
        title="Report a prior in full",
        points=1,
        section="The methods paragraph",
        prompt=f"""
            A draft describes a prior on three random effects with this sentence: "{scales}" Which
            description is both complete and correct?
        """,
        offered=draw.shuffled(options),
        hints=(
            "A complete prior covers the scales, the correlations and any dependence.",
            hint,
        ),
        worked="""
            The complete version gives the scale priors with their units, gives the correlation
            prior with its shape, and says that the two are independent. Another version names the
            right prior, but describes it wrongly. A full paragraph would also say how the
            predictors were coded, and what was checked.
        """,
    )
