"""Inside the bounds, on them, or outside."""

from ...questions import Choice, Draw, Option, total

# With the first two correlations as given, the third is exactly on a bound.
SINGULAR = [
    (0.6, 0.8, 0), (0.6, 0.8, 0.96), (0.6, 0.6, -0.28), (0.8, 0.8, 0.28), (0.5, 0.5, -0.5),
    (0.7, 0.7, -0.02), (0.9, 0.9, 0.62), (0.4, 0.4, -0.68), (0.75, 0.75, 0.125),
]  # fmt: skip
TEXTS = {
    "valid": "It is a valid, positive-definite correlation matrix.",
    "singular": "It is singular: one effect is an exact combination of the other two.",
    "impossible": "Some combination of the effects has a negative variance.",
    "scales": "Whether it is valid depends on the scales.",
}
FEEDBACK = {
    "valid": "A valid matrix has a determinant strictly above zero. Work it out at this value.",
    "singular": "A singular matrix has a determinant of exactly zero. Work it out at this value.",
    "impossible": "No combination has a negative variance here. Work out the determinant.",
    "scales": "Scales only stretch the effects. They cannot mend or spoil a correlation matrix.",
}
MEANING = {
    "valid": "is inside its bounds. Every combination of the effects has a positive variance.",
    "singular": """is exactly on a bound. One combination of the effects has no variance at all,
        so any two of them fix the third. The bounds are strict, so the matrix is not allowed.""",
    "impossible": """is outside its bounds. Some combination of the effects would have a negative
        variance, so no population has these correlations.""",
}


def question(draw: Draw) -> Choice:
    truth = draw("singular", list(MEANING))
    a, b, c = draw(SINGULAR[0], SINGULAR)
    if truth != "singular":
        inward = 1 if c < a * b else -1
        c = round(c + draw(0, [0.1, 0.2]) * (inward if truth == "valid" else -inward), 3)
    draw.require(abs(c) < 1)
    if draw(False, [False, True]):  # Reverse the first effect.
        a, c = -a, 0 - c
    terms = 1, 2 * a * b * c, -(a**2), -(b**2), -(c**2)
    options = [
        Option(name, text, "" if name == truth else FEEDBACK[name]) for name, text in TEXTS.items()
    ]
    return Choice(
        title="Are these three correlations possible?",
        points=1,
        section="The bounds on the third correlation",
        prompt=rf"""
            Take $\rho_{{01}} = {a}$, $\rho_{{12}} = {b}$ and $\rho_{{02}} = {c:g}$. What is true of
            this matrix? If you use a computer, round what it gives to ten decimals: it can turn
            an exact zero into a tiny number of either sign.
        """,
        offered=draw.shuffled(options),
        hints=(
            r"Work out the bounds on $\rho_{02}$, or the determinant.",
            "What does a determinant of exactly zero mean? And one on either side of zero?",
        ),
        worked=rf"""
            The determinant is ${total(*filter(None, terms))} = {total(sum(terms))}$, so
            $\rho_{{02}} = {c:g}$ {MEANING[truth]}
        """,
    )
