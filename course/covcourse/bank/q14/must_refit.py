"""Which of a reviewer's requests no weights can meet."""

from ...questions import Choice, Draw, Option, steps


def question(draw: Draw) -> Choice:
    top, eta = draw(40, steps(30, 80, 10)), draw(2, [2, 3])
    beyond = [
        (
            "Let the subjects' intercepts and slopes correlate, with an LKJ(2) prior.",
            "Every draw has that correlation at exactly 0, so no weights can move it.",
        ),
        (
            f"Give the residual SD a uniform prior from 0 to {2 * top} ms.",
            f"""The old prior forbade values above {top} ms, and some draws come close to that
            bound. So the new posterior reaches where there are no draws.""",
        ),
        (
            "Leave out the three subjects who made the most errors.",
            "That changes the likelihood, and the ratio of the priors knows nothing about it.",
        ),
        (
            "Add a fixed effect of age, with a normal(0, 5) prior.",
            "That adds a parameter, of which the fit has no draws.",
        ),
    ]
    within = [
        Option(
            "eta",
            f"Use LKJ({eta + 1}) for the items' correlation.",
            "That changes a prior alone, and allows the same correlations as before.",
        ),
        Option(
            "narrower",
            "Use half-normal(40) for all the random effects' SDs.",
            "That is a nearby prior on the same values, so reweighting is worth a try.",
        ),
        Option(
            "coefficient",
            "Use a normal(0, 30) prior for the effect of x.",
            "A fixed effect's prior can be reweighted like any other.",
        ),
    ]
    request, reason = draw(beyond[0], beyond)
    return Choice(
        title="Which change of prior needs a refit?",
        points=1,
        section="When the weights give out",
        prompt=f"""
            You fitted `rt ~ x + (1 + x || subject) + (1 + x | item)`. The priors were normal(0, 50)
            for the effect of x, half-normal(50) for the random effects' SDs, and LKJ({eta}). The
            residual SD was uniform from 0 to {top} ms, and its draws run from {top - 4} ms right up
            to {top}. A reviewer has four requests. Which can the ratio of two priors not answer,
            however many draws you have?
        """,
        offered=draw.shuffled([within[0], within[1], Option("right", request), within[2]]),
        hints=(
            "Weights can only move belief among the values that the draws have visited.",
            "Ask of each request whether it changes priors alone, and if it allows new values.",
        ),
        worked=f"""
            The one that needs a refit is: "{request}" {reason} The other three only change the
            density of values that were already allowed. For those, try reweighting, and check what
            the weights are worth.
        """,
    )
