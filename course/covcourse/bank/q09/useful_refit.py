"""A sensitivity check changes the feature under suspicion."""

from ...questions import Choice, Draw, Option

SEED = Option(
    "new_seed",
    "The same model with a new random seed.",
    "A new seed tests the sampler. The prior is the same.",
)
DRAWS = Option(
    "more_draws",
    "The same model with ten times as many draws.",
    "More draws lower the Monte Carlo error. The prior is the same.",
)
TINY = "That is a tiny change within the same family, which keeps the feature under suspicion."
ELSEWHERE = "That changes another part of the prior, and keeps the one under suspicion."
STORIES = [
    ("incomes", "euros", "thousands of euros"),
    ("reaction times", "ms", "tens of ms"),
    ("birth weights", "grams", "hundreds of grams"),
]


def question(draw: Draw) -> Choice:
    outcome, unit, typical = draw(STORIES[0], STORIES)
    suspect = draw("wishart", ["wishart", "eta", "scales"])
    hint = f"Where in that prior do scales of {typical} lie?"
    if suspect == "wishart":
        story = r"""an inverse Wishart with $\nu = 3$ and the identity as its matrix $S$. It finds
            $\rho$ between 0.97 and 1."""
        wrong = [
            SEED,
            DRAWS,
            Option("tiny_change", r"An inverse Wishart with $\nu = 3.1$ and the identity.", TINY),
        ]
        right = f"Half-t priors on the scales, with $s$ chosen in {unit}, and LKJ(1)."
        worked = r"""Under that prior, large scales come with extreme correlations. Separate
            priors remove this and keep the uniform marginal for $\rho$, so a change in the result
            would point at that prior's treatment of the scales."""
    elif suspect == "eta":
        eta = draw(0, [20, 30, 50])
        story = rf"""scale priors chosen in {unit}, and LKJ({eta}). With eight groups, it finds
            $\rho$ close to zero, with a narrow interval."""
        wrong = [
            draw(SEED, [SEED, DRAWS]),
            Option("tiny_change", f"The same scale priors, and LKJ({eta - 2}).", TINY),
            Option(
                "other_part", f"Scale priors that are twice as wide, and LKJ({eta}).", ELSEWHERE
            ),
        ]
        right = "The same scale priors, and LKJ(1)."
        hint = rf"How wide is the prior on $\rho$ under LKJ({eta}), before any data?"
        worked = rf"""Eight groups say little about $\rho$, and LKJ({eta}) alone confines it to a
            narrow band around zero. A flat prior removes that pull and keeps the rest, so a much
            wider interval would show where the first one came from."""
    else:
        story = f"""half-normal(1) priors on both scales, and LKJ(2). It finds that the
            groups differ far less than the {typical} seen in earlier studies."""
        wrong = [
            draw(SEED, [SEED, DRAWS]),
            Option("tiny_change", "Half-normal(1.2) priors, and LKJ(2).", TINY),
            Option("other_part", "Half-normal(1) priors, and LKJ(1).", ELSEWHERE),
        ]
        right = f"Half-normal priors with $s$ chosen in {unit}, and LKJ(2)."
        worked = f"""The suspect is the half-normal(1), which all but forbids scales of
            {typical}. Priors in the outcome's units remove that and keep the rest, so larger
            estimates would show that the prior had held them down."""
    return Choice(
        title="Choose a sensitivity check",
        points=1,
        section="A sensitivity check",
        prompt=f"""
            A study of {outcome}, in {unit}, uses {story} Which refit best tests whether the prior
            produced that result?
        """,
        offered=draw.shuffled([*wrong, Option("right", right)]),
        hints=(hint, "A useful check changes the feature that you suspect."),
        worked=worked,
    )
