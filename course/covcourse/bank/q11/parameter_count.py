"""Scales and correlations, counted from a formula."""

from ...questions import Draw, Number, Slip, in_words


def question(draw: Draw) -> Number:
    tasks, lists = draw(3, range(3, 7)), draw(4, range(3, 9))
    join = draw("*", ["*", "+"])
    crossed = join == "*"
    q = 2 * tasks if crossed else tasks + 1
    nested = draw("school/class", ["school/class", "school"])
    plain = 2 if "/" in nested else 1
    parts = f"1 + 1 + {tasks - 1}" + (f" + {tasks - 1}" if crossed else "")

    def solve(slip: Slip) -> list[float]:
        subject, item = slip(
            (q, lists),
            words=(4 if crossed else 3, 2),
            no_intercept=(q - 1, lists - 1),
            all_levels=(2 * tasks + 2 if crossed else q + 1, lists + 1),
            no_interaction=(tasks + 1, lists) if crossed else None,
        )
        others = slip(plain, one_nested=1 if plain == 2 else None, nested_left_out=0)
        scales = subject + item + others
        pairs = subject * (subject - 1) / 2
        return [
            scales,
            slip(
                pairs,
                double_bar=pairs + item * (item - 1) / 2,
                both_triangles=2 * pairs,
                with_diagonal=pairs + subject,
                one_matrix=scales * (scales - 1) / 2,
                nested_pair=pairs + 1 if plain == 2 else None,
                per_effect=subject,
            ),
        ]

    return Number(
        title="Count a formula's scales and correlations",
        points=2,
        section="From a formula to terms",
        prompt=f"""
            In this brms formula, `time` is a number, `task` is a factor with {tasks} levels, and
            `voice` is a factor with {lists} levels.

            ```r
            y ~ time + (time {join} task | pupil) + (voice || word) + (1 | {nested})
            ```

            Set `parameter_count` to a list of two numbers: how many scales its random effects
            have in all, and how many correlations.
        """,
        hints=(
            "Take each term by itself. Count its columns, with the intercept.",
            """A factor brings one column fewer than it has levels. A term with $q$ effects has
            $q(q-1)/2$ correlations, unless it has a double bar.""",
        ),
        code=f"""
            pupil, word, schools = {parts}, {lists}, {plain}
            parameter_count = [pupil + word + schools, pupil * (pupil - 1) / 2]
        """,
        worked=f"""
            The pupils have $q = {parts} = {q}$, and so {q * (q - 1) // 2} correlations. The words
            have {lists} scales, and the double bar fixes their correlations at zero. The last
            bracket has {in_words(plain)} more, which makes {q + lists + plain} scales.
        """,
        solve=solve,
        whole=True,
        mistakes={
            "words": "You counted the words in each term. A factor brings several columns.",
            "no_intercept": "Each term has an intercept, although the formula does not write it.",
            "all_levels": "A factor's first level is the reference, and gets no column of its own.",
            "double_bar": "A term with a double bar has no correlations.",
            "both_triangles": "Each pair of effects has one correlation, not two.",
            "one_matrix": "Effects in different terms are not correlated with each other.",
        },
        rarer={
            "no_interaction": "A star brings the interaction's columns too.",
            "one_nested": "A slash makes two terms, each with a scale.",
            "nested_left_out": "A term with only an intercept still has a scale.",
            "nested_pair": "A slash makes two separate terms, with no correlation between them.",
            "per_effect": "There is a correlation for each pair of effects, not for each effect.",
            "with_diagonal": "The ones on the diagonal are not parameters.",
        },
    )
