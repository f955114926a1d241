"""What a shape below 1 says, and what it does not."""

from ...questions import Choice, Draw, Option, steps


def question(draw: Draw) -> Choice:
    eta = draw(0.3, steps(0.1, 0.9, 0.1))
    truths = [
        "Strong correlations of either sign are more likely than under a uniform prior.",
        "A correlation near zero is less likely than under a uniform prior.",
        f"A correlation near $-{eta}$ is just as likely as one near ${eta}$.",
        "The density is lowest at a correlation of zero.",
    ]
    wrong = [
        Option(
            "as_correlation",
            f"The correlation is expected to be about {eta}.",
            "Eta is not a correlation. Every LKJ prior is symmetric about zero.",
        ),
        Option(
            "lump",
            "There is a positive probability that the correlation is exactly 1 or −1.",
            "An infinite density is not a lump of probability. Think of ever narrower strips.",
        ),
        Option(
            "improper",
            "Nothing: the density is infinite at the ends, so the prior is not proper.",
            "A density can be unbounded and still enclose a finite area.",
        ),
        Option(
            "backwards",
            "Weak correlations are more likely than under `lkj(2)`.",
            "It is a larger eta that pulls correlations toward zero.",
        ),
        Option(
            "as_limit",
            f"The correlation probably lies between $-{eta}$ and ${eta}$, and cannot be near ±1.",
            "Eta is not a limit on the correlation. Every valid value stays possible.",
        ),
    ]
    first, second, third = draw.some(3, wrong)
    return Choice(
        title="What the eta of an LKJ prior says",
        points=1,
        section="An infinite density with nothing at the edge",
        prompt=f"A paper uses `lkj({eta})` for two effects. What does that prior say?",
        offered=draw.shuffled([first, second, Option("right", draw(truths[0], truths)), third]),
        hints=(
            r"What is the sign of the exponent $\eta - 1$?",
            "Keep the height of a density apart from the area under it.",
        ),
        worked=rf"""
            The exponent is ${eta - 1:g}$, so the density is U-shaped and symmetric about zero: it
            takes probability from the middle, and moves it toward both ends. Its area is finite
            for every $\eta > 0$, and the two end points have probability zero.
        """,
    )
