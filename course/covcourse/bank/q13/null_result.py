"""What a small estimate means depends on what the study could have found."""

from ...questions import Choice, Draw, Option, steps

# What `recovery` gives in the lesson's two tasks with a truth of 0.5, by subjects and trials:
# the range of nine estimates in ten, and about half the width of an interval near zero.
DESIGNS = {
    (100, 50): (-0.05, 0.54, 0.59),
    (80, 50): (-0.07, 0.51, 0.61),
    (200, 200): (0.3, 0.62, 0.22),
    (300, 150): (0.32, 0.62, 0.20),
}


def question(draw: Draw) -> Choice:
    subjects, trials = draw((100, 50), list(DESIGNS))
    estimate = draw(0.08, steps(0.02, 0.12, 0.02))
    low, high, half = DESIGNS[subjects, trials]
    weak = low < estimate
    options = [
        Option(
            "zero",
            "The two effects are uncorrelated.",
            "An interval that includes zero includes other values too. Look at its ends.",
        ),
        Option(
            "ruled_out",
            "A correlation as large as 0.5 is unlikely, though a small one is possible.",
            "Would this estimate be unusual if the truth were 0.5? Look again." if weak else "",
        ),
        Option(
            "raise_eta",
            r"Nothing yet: refit with a larger $\eta$, to get a narrower interval.",
            "That would narrow the interval by assuming the answer, and add no evidence.",
        ),
        Option(
            "too_weak",
            "This study cannot tell a correlation of 0.5 from none.",
            "" if weak else "Studies with a truth of 0.5 seldom give an estimate this small.",
        ),
    ]
    if weak:
        worked = f"""An estimate of {estimate} is ordinary even when the truth is 0.5, and the
            interval reaches past 0.5 too. Noise and the prior keep this design's estimates small,
            so a small one is little evidence against a correlation."""
    else:
        worked = f"""If the truth were 0.5, an estimate as small as {estimate} would be very rare,
            and the interval stops well short of 0.5. It still includes small correlations, so the
            study does not show that there is none."""
    return Choice(
        title="What a small estimated correlation shows",
        points=1,
        section="Many studies at once",
        prompt=f"""
            A study of {subjects} people, with {trials} trials in each condition, estimates a
            correlation at {estimate}. Its 95% interval runs from ${estimate - half:.2f}$ to
            ${estimate + half:.2f}$. In simulated studies with its design, its priors and a true
            correlation of 0.5, nine estimates in ten lie between ${low}$ and ${high}$. What can
            you conclude?
        """,
        offered=draw.shuffled(options),
        hints=(
            "Suppose that the truth is 0.5. Would the study's estimate surprise you?",
            "An interval speaks against the values outside it. It does not pick one inside it.",
        ),
        worked=worked,
    )
