"""The standard error of an effect, with crossed subjects and items."""

from ...questions import Draw, Number, Slip, about, steps, total


def question(draw: Draw) -> Number:
    subjects, items = draw(30, [20, 24, 30, 40, 50, 60]), draw(12, [8, 10, 12, 16])
    by_subject, by_item = draw(45, steps(20, 60, 5)), draw(24, steps(15, 50, 5))
    sigma, rows = draw(90, steps(60, 150, 10)), subjects * items
    parts = by_subject**2 / subjects, by_item**2 / items, 4 * sigma**2 / rows

    def solve(slip: Slip) -> float:
        first, second = slip(
            parts[:2],
            no_items=(parts[0], 0),
            no_subjects=(0, parts[1]),
            no_slopes=(0, 0),
            unaveraged=(by_subject**2, by_item**2),
            swapped=(by_subject**2 / items, by_item**2 / subjects),
            by_rows=(by_subject**2 / rows, by_item**2 / rows),
        )
        noise = slip(parts[2], one_mean=parts[2] / 4, all_rows=parts[2] / 2, no_noise=0)
        variance = slip(
            first + second + noise,
            all_doubled=2 * (first + second) + noise,
            independent_rows=4 * (by_subject**2 + by_item**2 + sigma**2) / rows,
            unsquared=by_subject / subjects + by_item / items + 4 * sigma / rows,
        )
        return slip(variance**0.5, variance=variance, sds=first**0.5 + second**0.5 + noise**0.5)

    return Number(
        title="An effect's standard error with subjects and items",
        points=2,
        section="Crossed and nested",
        prompt=rf"""
            Each of {subjects} subjects responds once to each of {items} items. Every subject and
            every item is in each of two conditions equally often. The effect of the condition has
            an SD of {by_subject} ms between subjects and {by_item} ms between items, and
            $\sigma = {sigma}$ ms. Set `effect_error` to the exact standard error, in ms, of the
            difference between the two conditions' means, by formula and not by simulation.
        """,
        hints=(
            "Three variances add: one from the subjects, one from the items, one from the noise.",
            f"The noise enters through two means, each of {rows // 2} rows.",
        ),
        code=f"""
            slopes = {by_subject}**2 / {subjects} + {by_item}**2 / {items}
            effect_error = np.sqrt(slopes + 2 * {sigma}**2 / {rows // 2})
        """,
        worked=f"""
            The three variances are ${total(*(round(part, 2) for part in parts))}$, and the root of
            their sum is {about(sum(parts) ** 0.5)} ms. A model without the items' slopes would
            report about {about((parts[0] + parts[2]) ** 0.5, 2)} ms.
        """,
        solve=solve,
        mistakes={
            "no_items": "You left out the items, as a model without their slopes would.",
            "by_rows": "Divide a slope's variance by its number of groups, not by the rows.",
            "one_mean": "That is the noise in one mean of all rows. You need a difference of two.",
            "variance": "That is the variance. A standard error is its square root.",
            "sds": "Standard errors do not add. Add the variances.",
        },
        rarer={
            "no_subjects": "You left out the subjects' slopes.",
            "swapped": "Divide each slope's variance by the number of its own groups.",
            "all_rows": "There are two means, and each has only half of the rows.",
            "no_slopes": "That is the noise alone. Subjects and items add to the error.",
            "unaveraged": "Divide each slope's variance by the number of its groups.",
            "all_doubled": "Only the noise enters twice. A slope is a difference already.",
            "independent_rows": "The rows are not independent: they share subjects and items.",
            "unsquared": "Square each SD before you divide and add.",
            "no_noise": "You left out the noise.",
        },
    )
