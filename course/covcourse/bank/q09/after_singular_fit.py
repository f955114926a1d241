"""How to read a correlation of plus or minus one."""

from ...questions import Choice, Draw, Option, in_words

STORIES = [("schools", "pupils"), ("hospitals", "patients"), ("farms", "plots")]


def question(draw: Draw) -> Choice:
    groups, members = draw(STORIES[0], STORIES)
    few = draw(True, [True, True, False])
    count = draw(5, [4, 5, 6, 7] if few else [300, 400, 500])
    each = draw(400, [200, 300, 400, 500] if few else [20, 30, 40])
    sign = draw("−1", ["−1", "1"])
    too_few = f"""{in_words(count).title()} {groups} say little about the correlation, and the
        estimate has hit the boundary."""
    fixed = Option(
        "believed",
        f"In the population of {groups}, the intercept fixes the slope.",
        "A boundary estimate is common even when the true correlation is 0.",
    )
    failed = Option(
        "optimiser",
        "The software has failed to find the highest likelihood.",
        "The optimiser did its job: the highest likelihood really is on the boundary.",
    )
    if few:
        finding = ""
        rows = Option(
            "rows",
            f"With {count * each:,} rows, the estimate must be precise.",
            "The rows sharpen each group's line, but there are still only a few lines.",
        )
        options = [fixed, rows, Option("right", too_few), failed]
        hint = "The lesson simulated singular fits. What was the true correlation there?"
        worked = f"""
            There are {in_words(count)} points to learn the correlation from. If the {groups} differ
            little in some direction, noise easily hides that difference, and the highest
            likelihood is on the boundary. A posterior would show how wide the uncertainty is.
        """
    else:
        finding = "It puts the SD of the slopes at almost zero."
        flat = "The slopes hardly differ, so there is almost nothing to correlate with."
        scarce = Option(
            "too_few",
            f"There are too few {groups} to learn any correlation.",
            "Hundreds of groups are plenty. Look at the other estimate.",
        )
        options = [fixed, scarce, Option("right", flat), failed]
        hint = "If all the slopes were equal, what would their correlation with anything be?"
        worked = rf"""
            When $\tau_1$ is near zero, the covariance $\tau_0\tau_1\rho$ is near zero for every
            $\rho$, so the data cannot tell one correlation from another. Noise then often puts the
            highest likelihood on the boundary, however many {groups} there are.
        """
    return Choice(
        title="What a singular fit means",
        points=1,
        section="Few groups",
        prompt=f"""
            A study has {count} {groups} with {each} {members} each. REML reports that the
            correlation between the {groups}' intercepts and slopes is {sign}. {finding} What is the
            best reading?
        """,
        offered=draw.shuffled(options),
        hints=(
            "Picture a scatter plot of slopes against intercepts. How many points does it have?",
            hint,
        ),
        worked=worked,
    )
