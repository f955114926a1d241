"""What a change of units changes."""

from ...questions import Choice, Draw, Option

ALL_BUT_RHO = r"$\tau_0$, $\tau_1$ and the covariance."
RHO = "A correlation has no units, so a change of units cannot alter it."
NOT_ALL = "That is not all. Write down the units of each of the other quantities."


def question(draw: Draw) -> Choice:
    change = draw("predictor", ["predictor", "outcome", "both"])
    dose = draw("bags", ["bags", "sacks", "truckloads"])
    if change == "predictor":
        story = f"You change the fertiliser's unit from {dose} to kilograms."
        hint = f'A quantity changes only if "{dose[:-1]}" appears in its units.'
        options = [
            Option("rho_changes", r"$\tau_1$, the covariance and $\rho$.", RHO),
            Option("incomplete", r"$\tau_1$ only.", NOT_ALL),
            Option("right", r"$\tau_1$ and the covariance."),
            Option(
                "intercept_changes",
                ALL_BUT_RHO,
                "No fertiliser is no fertiliser in any unit, so the intercept is unchanged.",
            ),
        ]
        worked = f"""
            The slope's scale is in tonnes/{dose[:-1]} and the covariance in tonnes²/{dose[:-1]},
            so both change. The intercept's scale is in tonnes, and the correlation has no units.
        """
    elif change == "outcome":
        story = f"Fertiliser is counted in {dose}. You change the yield's unit to kilograms."
        hint = 'A quantity changes only if "tonne" appears in its units.'
        options = [
            Option("rho_changes", r"$\tau_0$, $\tau_1$, the covariance and $\rho$.", RHO),
            Option("incomplete", r"$\tau_0$ and $\tau_1$ only.", NOT_ALL),
            Option("right", ALL_BUT_RHO),
            Option(
                "slope_stays",
                r"$\tau_0$ and the covariance.",
                "A slope is a gain in yield, so it carries the yield's unit too.",
            ),
        ]
        worked = f"""
            The scales are in tonnes and in tonnes/{dose[:-1]}, so each grows 1,000-fold. The
            covariance carries both, and grows a millionfold. The correlation has no units.
        """
    else:
        story = "Fertiliser is in tonnes too. You change both of them to kilograms."
        hint = "The slope is in tonnes per tonne. What is that in kilograms per kilogram?"
        options = [
            Option("rho_changes", r"$\tau_0$, the covariance and $\rho$.", RHO),
            Option("incomplete", r"$\tau_0$ only.", NOT_ALL),
            Option("right", r"$\tau_0$ and the covariance."),
            Option(
                "slope_changes",
                ALL_BUT_RHO,
                "A slope is yield divided by fertiliser, and both grow by the same factor.",
            ),
        ]
        worked = """
            Tonnes per tonne are kilograms per kilogram, so the slope's scale stays. The
            intercept's scale grows 1,000-fold, and takes the covariance with it. The correlation
            has no units.
        """
    return Choice(
        title="What a change of units does to the parameters",
        points=1,
        section="Units",
        prompt=f"""
            A study of farms models yield, in tonnes, with a random intercept and a random slope
            for fertiliser. {story} What changes?
        """,
        offered=draw.shuffled(options),
        hints=("Write down the units of each of the four quantities.", hint),
        worked=worked,
    )
