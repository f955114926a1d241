"""The determinant of a 3 by 3 correlation matrix."""

from ...questions import Draw, Number, Slip, steps, total

VALUES = steps(-0.8, 0.8, 0.1, but=(-0.1, 0, 0.1))


def question(draw: Draw) -> Number:
    a, b, c = draw(0.6, VALUES), draw(0.5, VALUES), draw(-0.5, VALUES)
    terms = 1, 2 * a * b * c, -(a**2), -(b**2), -(c**2)
    draw.require(abs(sum(terms)) > 0.0201)
    if sum(terms) < 0:
        moral = (
            "It is negative, so no population has these correlations, although each is in range."
        )
    else:
        moral = "It is positive, and each correlation is in range, so the proposal is possible."

    def solve(slip: Slip) -> float:
        product = slip(2, no_product=0, once=1) * slip(a * b * c, product_sign=-a * b * c)
        squares = slip(
            a * a + b * b + c * c,
            unsquared=a + b + c,
            squares_added=-(a * a + b * b + c * c),
            minus_squared=a * abs(a) + b * abs(b) + c * abs(c) if min(a, b, c) < 0 else None,
            bracket=a * a - b * b - c * c,
            doubled=2 * (a + b + c),
            squared_sum=(a + b + c) ** 2,
            no_squares=0,
            last_square=a * a + b * b,
        )
        return slip(slip(1, no_one=0) + product - squares, one_triangle=1)

    return Number(
        title="The determinant of three correlations",
        points=1,
        section="The bounds on the third correlation",
        prompt=rf"""
            Someone proposes $\rho_{{01}} = {a}$, $\rho_{{12}} = {b}$ and $\rho_{{02}} = {c}$ for
            three effects. Set `three_determinant` to the determinant of this correlation matrix. A
            negative value would mean that the proposal is impossible.
        """,
        hints=(
            "The determinant has a 1, a term with all three correlations, and their three squares.",
            r"""Use $1 + 2\rho_{01}\rho_{12}\rho_{02} - \rho_{01}^2 - \rho_{12}^2 - \rho_{02}^2$,
            and mind the sign of the product.""",
        ),
        code=f"""
            r01, r12, r02 = {a}, {b}, {c}
            three_determinant = 1 + 2 * r01 * r12 * r02 - r01**2 - r12**2 - r02**2
        """,
        worked=f"${total(*terms)} = {sum(terms):g}$. {moral}",
        solve=solve,
        mistakes={
            "no_product": "The term with the product of all three correlations is missing.",
            "product_sign": "The term with the product of the correlations has the wrong sign.",
            "once": "The product appears twice in the determinant, and you counted it once.",
            "minus_squared": "A square is positive. In Python, -0.5**2 is -(0.5**2): use brackets.",
            "squares_added": "You added the squares. Each is subtracted.",
            "no_one": "The 1, from the diagonal, is missing.",
        },
        rarer={
            "one_triangle": "That is the diagonal alone. Fill in both triangles of the matrix.",
            "unsquared": "You subtracted the correlations themselves, not their squares.",
            "bracket": "All three squares are subtracted, and you added the last two.",
            "doubled": "You doubled the correlations where they are squared: `**2`, not `*2`.",
            "squared_sum": "You squared the sum. Square each correlation by itself.",
            "last_square": "The square of the third correlation is missing.",
            "no_squares": "The three squares are missing.",
        },
    )
