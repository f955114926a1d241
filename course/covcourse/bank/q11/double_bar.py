"""What a double bar claims."""

from ...questions import Choice, Draw, Option


def question(draw: Draw) -> Choice:
    first, span = draw(6, range(4, 11)), draw(6, [4, 6, 8])
    last, middle = first + span, first + span // 2
    zero = draw(0, [0, first, middle, last])
    predictor = f"I(age - {zero})" if zero else "age"
    other = first if zero != first else middle
    feedback = "The groups are most alike where the predictor in the formula is zero."
    options = [
        Option(
            "nothing",
            "Nothing about where they are most alike: it only drops a parameter.",
            "A dropped correlation is fixed at zero, and that is a claim.",
        ),
        Option("other_age", f"Their lines are closest together at age {other}.", feedback),
        Option(
            "constant",
            "They differ by the same amount at every age.",
            "That would need equal slopes. The slopes still vary.",
        ),
        Option("right", f"Their lines are closest together at age {zero}."),
    ]
    return Choice(
        title="What a double bar in a formula claims",
        points=1,
        section="A double bar is a strong prior",
        prompt=f"""
            Children are tested each year from age {first} to age {last}. The model has the term
            `(1 + {predictor} || child)`. What does the double bar claim about the children?
        """,
        offered=draw.shuffled(options),
        hints=(
            r"With $\rho = 0$, the variance between children is $\tau_0^2 + x^2\tau_1^2$.",
            "At which age is the predictor in that term zero?",
        ),
        worked=f"""
            The variance is smallest where the predictor is zero, which here is age {zero}, and it
            grows on both sides. No data can move that point. With a single bar, the correlation
            lets the data choose it.
        """,
    )
