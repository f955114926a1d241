"""From a symptom in simulated outcomes to the prior that causes it."""

from ...questions import Choice, Draw, Option

SLOPE = r"""The slope adds $x^2 E(\tau_1^2)$ to the variance: nothing at the start, and more and
    more later. The intercept's term is constant"""
INTERCEPT = r"""The intercept adds $E(\tau_0^2)$ to the variance at every time, and at time zero it
    is the only random effect that acts. The slope's term is zero there"""


def question(draw: Draw) -> Choice:
    culprit = draw("slope", ["slope", "intercept"])
    too_wide = draw(True, [True, False])
    outcomes = draw("outcomes", ["reaction times", "test scores", "weights"])
    spread = "far too variable" if too_wide else "far too much alike"
    repair, opposite = ("Narrow", "Widen") if too_wide else ("Widen", "Narrow")
    if culprit == "slope":
        symptom = f"look right at time zero, and {spread} at the end of the study"
        other = "intercept"
        innocent = "The intercept's scale acts at time zero too, where the outcomes are fine."
    else:
        symptom = f"""are {spread} from group to group already at time zero. The changes over
            time look right"""
        other = "slope"
        innocent = "The slope's scale has no effect at time zero, where the trouble already shows."
    backwards = Option(
        "backwards",
        f"{opposite} the prior on the {culprit}'s scale.",
        "That is the right prior, but it would make the symptom worse.",
    )
    heavier = Option(
        "heavier_tail",
        "Change the half-normal priors to half-Cauchy priors with the same $s$.",
        "A heavier tail gives more extreme outcomes, not fewer.",
    )
    options = [
        Option(
            "eta",
            r"Raise $\eta$." if too_wide else r"Lower $\eta$.",
            "Eta shapes the correlations. It does little to how much the outcomes vary.",
        ),
        Option("right", f"{repair} the prior on the {culprit}'s scale."),
        Option("other_scale", f"{repair} the prior on the {other}'s scale.", innocent),
        draw(heavier, [heavier, backwards]) if too_wide else backwards,
    ]
    return Choice(
        title="Which prior to repair after a predictive check",
        points=1,
        section="The four checks",
        prompt=f"Your simulated {outcomes} {symptom}. What do you try first?",
        offered=draw.shuffled(options),
        hints=(
            "Which term of the outcome's variance is zero at $x = 0$?",
            "And which term grows fastest with $x$?",
        ),
        worked=rf"""
            {SLOPE if culprit == "slope" else INTERCEPT}, and $\eta$ does not appear in the variance
            at all.
        """,
    )
