"""Say what a sensitivity table supports."""

from ...questions import Choice, Draw, Option, steps

CLAIMS = {
    "both": "The effect and the correlation are both clearly positive under every prior listed.",
    "effect": "The effect is clearly positive under every prior listed, and the correlation under "
    "only some.",
    "correlation": "The correlation is clearly positive under every prior listed, and the effect "
    "under only some.",
    "unknown": "One prior has not been checked yet. It needs a refit before we can speak for all.",
}
FEEDBACK = {
    "both": "Read the lower end of every interval. Is each one given, and above zero?",
    "effect": "Read down each column by itself. Is every row given, and in which is zero included?",
    "correlation": "Read down each column by itself. Is every row given, and where is zero inside?",
    "unknown": "A prior that was not checked would have a question mark. This table has none.",
}


def question(draw: Draw) -> Choice:
    true = draw("effect", list(CLAIMS))
    effect, rho = draw(24, steps(18, 34, 2)), draw(0.52, steps(0.46, 0.58, 0.02))
    reach = effect - 2 if true == "correlation" else effect // 2
    wider = round(1.2 * reach)
    below = rho - 0.05 if true == "effect" else 0.28

    def of_effect(half: float) -> str:
        return f"{effect:g} ({effect - half:g} to {effect + half:g})"

    def of_rho(shift: float) -> str:
        median = rho + shift
        return f"{median:.2f} ({median - below:.2f} to {median + 0.25:.2f})"

    rows = [
        ("as fitted, with LKJ(2)", of_effect(reach), of_rho(0)),
        ("LKJ(1)", of_effect(reach), of_rho(0.06)),
        ("LKJ(4)", of_effect(reach), of_rho(-0.11)),
        ("SD priors halved", of_effect(round(0.85 * reach)), of_rho(0.01)),
        (
            "SD priors doubled",
            *(("?", "?") if true == "unknown" else (of_effect(wider), of_rho(0))),
        ),
    ]
    table = "\n            ".join(f"| {' | '.join(row)} |".replace("-", "−") for row in rows)
    reasons = {
        "both": "Every row is given, and every lower end is above zero.",
        "effect": """The effect's lower end stays well above zero. The correlation's falls below it
            under LKJ(4), which pulls correlations toward zero.""",
        "correlation": """The correlation's lower end stays above zero. The effect's falls below it
            when the SDs' priors are doubled, since larger SDs make an average less certain.""",
        "unknown": """A question mark means that reweighting failed. It does not mean that nothing
            changed, and that prior may be the one that changes most.""",
    }
    return Choice(
        title="Report a sensitivity table to a reviewer",
        points=1,
        section="The reply to the reviewer",
        prompt=f"""
            A sensitivity check gives these posterior medians and 95% intervals. Call a number
            clearly positive if its whole interval is above zero.

            | Prior | Effect (ms) | Correlation |
            |:--|:--|:--|
            {table}

            Which sentence can you send to the reviewer?
        """,
        offered=draw.shuffled(
            [
                Option(name, text) if name == true else Option(name, text, FEEDBACK[name])
                for name, text in CLAIMS.items()
            ]
        ),
        hints=(
            "Take one column at a time, and read the lower end of each interval.",
            "A claim about every prior needs a number in every row.",
        ),
        worked=f"""
            {reasons[true]} In the reply, give the intervals themselves too. An end that is just
            above zero and one that is just below it say nearly the same.
        """,
    )
