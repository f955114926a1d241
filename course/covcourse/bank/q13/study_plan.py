"""A design that reaches a stated precision within a budget."""

from math import ceil

import numpy as np

from covprior import Array

from ...questions import Design, Draw, Fault, about, above, steps

PER_TRIAL = 0.02
PUBLIC = (140, 153)  # The model answer of the public sheet.


def question(draw: Draw) -> Design:
    tau, sigma = draw(30, steps(24, 40, 2)), draw(170, steps(130, 200, 10))
    target, fee = draw(0.12, steps(0.09, 0.16, 0.01)), draw(8, steps(5, 14))

    def reliability(trials: float) -> float:
        return tau**2 / (tau**2 + 2 * sigma**2 / trials)

    def error(subjects: float, trials: float) -> float:
        return 1 / (subjects**0.5 * reliability(trials))

    def cost(subjects: float, trials: float) -> float:
        return subjects * (fee + 4 * trials * PER_TRIAL)

    def needed(trials: float) -> int:
        return ceil(round((target * reliability(trials)) ** -2, 9))

    plans = [(needed(m), m) for m in range(10, 501)]
    best = min(plans, key=lambda plan: round(cost(*plan), 6))
    budget = 50 * ceil(round(1.02 * cost(*best) / 50, 9))

    def fault(plan: Array) -> Fault:
        if len(plan) != 2 or not all(1 <= count < 1e9 and count % 1 == 0 for count in plan):
            return "form"
        subjects, trials = plan
        if above(error(subjects, trials), target):
            if not above(error(trials, subjects), target) and cost(trials, subjects) <= budget:
                return "swapped"
            mistake, found = (
                "imprecise",
                f"Your plan's standard error is {error(subjects, trials):.4f}.",
            )
        elif above(cost(subjects, trials), budget):
            mistake, found = "too_dear", f"Your plan costs {cost(subjects, trials):,.2f} euros."
        else:
            return None
        if trials < best[1] and above(cost(needed(trials), trials), budget):
            mistake = "few_trials"
        return mistake, found

    draw.require(fault(np.array(PUBLIC)))
    return Design(
        title="Choose subjects and trials within a budget",
        points=4,
        section="More subjects, or more trials?",
        prompt=rf"""
            Two tasks each have two conditions, with $m$ trials in each, so a subject does $4m$
            trials. In both tasks the effect has $\tau = {tau}$ ms, and one trial has
            $\sigma = {sigma}$ ms. Each subject costs {fee} euros, plus {PER_TRIAL} euros for every
            trial. You have {budget} euros.

            You want the standard error of the correlation, by the lesson's formula, to be at most
            {target}. Set `study_plan` to a list of two whole numbers that achieves this within the
            budget: the number of subjects, and $m$. Several plans will do.
        """,
        hints=(
            r"""For a given $m$, work out the reliability $r$. Then solve
            $\text{SE} = 1/\sqrt{J r^2}$ for $J$, and round up.""",
            """Do that for every $m$ in `np.arange(10, 501)`, and compute each plan's cost.
            `argmin` finds the cheapest.""",
        ),
        code=f"""
            m = np.arange(10, 501)
            r = {tau}**2 / ({tau}**2 + 2 * {sigma}**2 / m)
            J = np.ceil(1 / ({target} * r) ** 2)
            best = np.argmin(J * ({fee} + 4 * m * {PER_TRIAL}))
            study_plan = [J[best], m[best]]
        """,
        worked=f"""
            One cheapest plan has {best[0]} subjects and $m = {best[1]}$, for
            {about(cost(*best))} euros. Its reliability is {about(reliability(best[1]), 2)}. That
            is above ½, because each new subject costs something before doing a single trial.

            The formula is for a correlation near zero, and leaves out the prior. What a plan would
            really find is a question for `cp.recovery`.
        """,
        kind="list",
        fault=fault,
        mistakes={
            "form": "Give two whole numbers: the subjects, and the trials in one condition.",
            "imprecise": "The standard error is too large. Both reliabilities enter it.",
            "too_dear": "That is precise enough, but over the budget. A subject does 4m trials.",
        },
        rarer={
            "swapped": "The number of subjects comes first, and the trials second.",
            "few_trials": "With so few trials, no number of subjects will do. A reliability of one "
            "half is best only if recruiting is free, and here each subject has a price.",
        },
    )
