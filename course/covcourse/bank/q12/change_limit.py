"""Which line of a script reaches the slope, and what it allows."""

from ...questions import Draw, Number, Slip, about, steps


def question(draw: Draw) -> Number:
    general, patient = draw(5, steps(2.5, 9.5, 0.5)), draw(12, steps(10, 24))
    intercept = draw(25, steps(26, 30))
    group = draw("patient", ["patient", "clinic"])
    size = patient if group == "patient" else general
    line = "second line, for its group" if group == "patient" else "first line, for all scales"

    def solve(slip: Slip) -> float:
        s = slip(size, other_line=general + patient - size, intercept_line=intercept)
        z = slip(1.96, size_as_limit=1, one_tail=1.645, mean=slip.constant(0.7979, rough=0.8))
        weeks = slip(12, per_week=1, visits=4, intervals=3, centred=6, root=12**0.5)
        limit = slip(z * s, as_variance=z * s**0.5, squared=z * s**2) * weeks
        return slip(
            limit,
            with_intercept=(limit**2 + (z * intercept) ** 2) ** 0.5,
            intercept_added=limit + z * intercept,
        )

    return Number(
        title="What a brms prior says in the study's units",
        points=1,
        section="Read it",
        prompt=f"""
            The first draft has these lines for the scales:

            ```r
            prior(normal(0, {general}), class = sd) +
            prior(normal(0, {patient}), class = sd, group = {group}) +
            prior(normal(0, {intercept}), class = sd, group = patient, coef = Intercept)
            ```

            Consider the SD, between patients, of the change in pressure over the 12 weeks. Set
            `change_limit` to the value, in mmHg, that this prior is 95% sure it lies below.
        """,
        hints=(
            "Which line is the most specific one that covers the patients' slope?",
            r"A half-normal's 95% limit is $1.96\,s$, and the change is 12 times the slope.",
        ),
        code=f"change_limit = 1.96 * {size} * 12",
        worked=rf"""
            No line names the slope, so it gets the {line}. The limit is
            $1.96 \times {size} \times 12 = {about(1.96 * size * 12)}$ mmHg, which is absurdly large
            for a change in blood pressure. That line would suit an intercept, but it also covers
            the slope.
        """,
        solve=solve,
        mistakes={
            "other_line": "Another line applies. Check each line's group: the most specific wins.",
            "intercept_line": "That line is for the patients' intercept only.",
            "size_as_limit": "That uses the half-normal's s, which is not its 95% limit.",
            "per_week": "That is the limit for one week. The question is about all twelve.",
            "one_tail": "You counted one tail of the normal. In a half-normal, both count.",
        },
        rarer={
            "mean": "That is the prior's mean, not its 95% limit.",
            "visits": "You multiplied by the number of visits. The slope is per week.",
            "intervals": "You multiplied by the gaps between visits. The slope is per week.",
            "centred": "The change runs over the whole range of weeks, not over half of it.",
            "root": "A slope adds the same amount each week, so its SD grows with the weeks.",
            "with_intercept": "The intercept cancels in a change. Only the slope counts.",
            "intercept_added": "The intercept cancels in a change. Do not add its limit.",
            "squared": "You squared the prior's s. The question is about an SD.",
            "as_variance": "Stan's normal takes a standard deviation, not a variance.",
        },
    )
