"""How many groups it takes to learn a correlation."""

from math import ceil

from ...questions import Draw, Number, Slip, about, steps


def question(draw: Draw) -> Number:
    error = draw(0.125, steps(0.085, 0.25, 0.005))
    needed = round(1 / error**2, 9)
    groups = ceil(needed) + 1
    formula = f"1 + (1 / {error}) ** 2"
    if needed.is_integer():
        code, working = formula, f"$J - 1 = {needed:g}$"
    else:
        code, working = f"np.ceil({formula})", f"$J - 1$ must be at least {about(needed, 4)}"
    draw.require(needed.is_integer() or 0.1 < needed % 1 < 0.9)

    def solve(slip: Slip) -> float:
        least = slip(
            needed,
            unsquared=1 / error,
            doubled=2 / error,
            root=error**-0.5,
            interval=1.96**2 * needed,
            halved=4 * needed,
        )
        exact = least + slip(1, no_one=0, subtracted=-1, one_more=2, fisher=3)
        return slip(
            ceil(round(exact, 9)),
            fraction=None if needed.is_integer() else exact,
            one_inside=ceil(round((1 / error + 1) ** 2, 9)),
        )

    return Number(
        title="How many groups does a correlation need?",
        points=1,
        section="From prior to posterior",
        prompt=f"""
            You expect a correlation near zero, and you want its standard error to be no more than
            {error}. Suppose that you could see each group's effects exactly. By the lesson's rough
            formula, what is the smallest number of groups that will do? Set `groups_needed` to it.
        """,
        hints=(
            r"The standard error is about $1/\sqrt{J - 1}$.",
            rf"Solve $\sqrt{{J - 1}} = 1/{error}$. The number of groups must be whole.",
        ),
        code=f"groups_needed = {code}",
        worked=f"""
            {working}, so you need {groups} groups. That is a best case, since real lines are noisy.
            Many studies have too few groups to say much about a correlation.
        """,
        solve=solve,
        whole=True,
        mistakes={
            "no_one": "Remember that the formula has J - 1 under the root, and round J up.",
            "subtracted": "You subtracted the 1. Solving for J adds it.",
            "unsquared": "The error falls with the square root of the number of groups.",
            "one_more": "That is enough, but it is not the smallest number that is.",
        },
        rarer={
            "fraction": "That is not a whole number of groups. Round it up.",
            "root": "You took a square root. To undo the formula's root, square.",
            "interval": "The question limits the standard error, not a 95% interval's half-width.",
            "halved": "The question limits the standard error itself, not twice the error.",
            "fisher": "J - 3 belongs to Fisher's transformation. The lesson's formula has J - 1.",
            "one_inside": "Square first, and add the 1 afterwards.",
            "doubled": "You doubled where the formula needs a square.",
        },
        steering=("no_one", "subtracted", "one_more", "fisher"),
    )
