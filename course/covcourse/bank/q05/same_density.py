"""The symmetries of LKJ."""

from ...questions import Choice, Draw, Option, about, steps

Triple = tuple[float, float, float]


def _determinant(triple: Triple) -> float:
    a, b, c = triple
    return 1 + 2 * a * b * c - a * a - b * b - c * c


def _text(triple: Triple) -> str:
    return f"({', '.join(f'{rho:g}' for rho in triple)})"


def question(draw: Draw) -> Choice:
    sizes = steps(0.1, 0.6, 0.1)
    a, b, c = draw(0.5, sizes), draw(0.3, sizes), draw(0.1, sizes)
    draw.require(len({a, b, c}) == 3)
    a *= draw(1, [1, -1])
    eta = draw(4, [0.5, 2, 3, 4, 6])
    same = draw((-a, -b, c), [(-a, -b, c), (a, -b, -c), (-a, b, -c), (c, a, b), (-b, c, -a)])
    one = draw((-a, b, c), [(-a, b, c), (a, -b, c), (a, b, -c), (b, -c, a)])
    three, mean = (-a, -b, -c), round((a + b + c) / 3, 2) + 0.0
    level = (mean, mean, round(a + b + c - 2 * mean, 2) + 0.0)
    given = _determinant((a, b, c))
    draw.require(
        min(given, _determinant(one)) > 0.0501 and abs(_determinant(level) - given) > 0.01001
    )
    flips = "changes the sign of the product of the three, in the determinant."
    options = [
        Option("right", f"${_text(same)}$"),
        Option("one_sign", f"${_text(one)}$", f"Reversing one correlation alone {flips}"),
        Option("three_signs", f"${_text(three)}$", f"Reversing all three correlations {flips}"),
        Option(
            "same_sum",
            f"${_text(level)}$",
            "The density depends on the determinant, not on the sum of the correlations.",
        ),
    ]
    return Choice(
        title="Which matrices have the same LKJ density?",
        points=1,
        section="What eta is not",
        prompt=rf"""
            Three effects have the correlations $(\rho_{{01}}, \rho_{{12}}, \rho_{{02}}) =
            {_text((a, b, c))}$. Under an LKJ prior with $\eta = {eta}$, which of these has the same
            density?
        """,
        offered=draw.shuffled(options),
        hints=(
            "Equal densities need equal determinants.",
            r"""In $1 + 2\rho_{01}\rho_{12}\rho_{02} - \rho_{01}^2 - \rho_{12}^2 - \rho_{02}^2$,
            only one term cares about signs.""",
        ),
        worked=f"""
            Reversing two correlations leaves their product as it was. It is what happens when you
            reverse the one effect that both of them involve. Nor does their order matter.
            Reversing one or three changes the determinant from {about(given)} to
            {about(_determinant(one))}, and ${_text(level)}$ has {about(_determinant(level))}.
        """,
    )
