"""A whole model that meets beliefs from both sides."""

from typing import Any

from ...questions import Design, Draw, Fault, about, above, below, matching, misses, steps
from ...questions.reading import StatedModel

SLACK = 0.015
TERMS = [("clinic", ["Intercept"]), ("patient", ["Intercept", "week"])]


def question(draw: Draw) -> Design:
    start = draw(130, steps(120, 145, 5))
    patient = draw(6, steps(5, 9)), draw(18, steps(14, 22))
    change = draw(1.2, [1.2, 1.8, 2.4]), draw(9, [6, 7.2, 9, 12])
    clinic, sigma = draw(8, steps(5, 10)), draw(7, steps(5, 9))
    slope = change[0] / 12, change[1] / 12
    draw.require((start, sigma) != (130, 7))

    def meets(prior: Any, ends: tuple[float, float]) -> bool:
        tails = prior.cdf(ends[0]), prior.sf(ends[1])
        return not any(misses(tail, 0.05, SLACK) for tail in tails)

    def scale_fault(prior: Any, ends: tuple[float, float], otherwise: str) -> Fault:
        if meets(prior, ends):
            return None
        if not misses(prior.sf(ends[1]), 0.05, SLACK) and above(prior.cdf(ends[0]), 0.065):
            return "near_zero"
        return otherwise

    def clinic_fault(prior: Any) -> Fault:
        if misses(prior.cdf(clinic), 0.95, SLACK):
            slips = {"limit_as_size": 0.6827, "one_tail": 0.9}
            return matching(prior.cdf(clinic), **slips) or "clinics"
        return "clinics_apart" if below(prior.cdf(clinic / 10), 0.02) else None

    def intercept_fault(prior: Any, low: float) -> Fault:
        if meets(prior, (start, start + 20)):
            return "centred"
        if meets(prior, (start - 3, start + 17)):
            return "moved"
        if misses(prior.median(), low + 10, 0.1):
            return "intercept"
        slips = {"half_width_as_sd": 10, "width_as_sd": 20, "usual_quantile": 10 / 1.96}
        return matching(prior.std(), **slips, whole_width=20 / 1.645) or "intercept"

    def fault(model: StatedModel) -> Fault:
        if model.family != "gaussian" or model.terms != TERMS or len(model.beta) != 2:
            return "formula"
        intercept = model.beta.get("Intercept")
        if not hasattr(intercept, "cdf"):
            return "intercept"
        low = start - 0.5 * 6 if model.centred else start  # brms's intercept is at week 6.
        if not meets(intercept, (low, low + 20)):
            return intercept_fault(intercept, low)
        if hasattr(model.beta.get("week"), "cdf") or hasattr(model.sigma, "cdf"):
            return "not_held"
        if model.beta.get("week") != -0.5 or model.sigma != sigma:
            return "known"
        if meets(model.scales["patient", "week"], change):
            return "total_as_slope"
        found = scale_fault(model.scales["patient", "Intercept"], patient, "patients")
        found = found or scale_fault(model.scales["patient", "week"], slope, "slopes")
        found = found or clinic_fault(model.scales["clinic", "Intercept"])
        return found or (None if model.etas == {"patient": 2} else "correlation")

    return Design(
        title="Build a whole model from stated beliefs",
        points=4,
        section="Repair it",
        prompt=rf"""
            You ask for beliefs. Each interval holds 90%, with 5% on each side.

            - The average pressure in week 0 is between {start} and {start + 20} mmHg.
            - The SD between patients in week 0 is between {patient[0]} and {patient[1]} mmHg.
            - The SD of their *total change over the 12 weeks* is between {change[0]} and
              {change[1]} mmHg.
            - Clinics may be all alike. The SD between them is below {clinic} mmHg, with
              probability 0.95.

            Use LKJ(2), hold the fixed slope at $-0.5$, and hold $\sigma$ at {sigma}. Set
            `trial_model` to a `cp.Model`, on `formula` and `trial`, that says all this.
        """,
        hints=(
            """Call `cp.Model(formula, trial, family="gaussian")`, and let its error messages lead
            you from one missing part to the next. The patients' two effects need a
            `cp.JointPrior`, and the clinics' one effect needs only a scale prior. Convert the
            change into a slope first.""",
            """`cp.scale_between` takes both ends. A normal's 90% is its mean ± 1.645 SD, and a
            half-normal's 95% limit is 1.96 times its $s$.""",
        ),
        code=f"""
            patients = [
                cp.scale_between({patient[0]}, {patient[1]}, prob=0.9),
                cp.scale_between({change[0]} / 12, {change[1]} / 12, prob=0.9),
            ]
            trial_model = cp.Model(
                formula,
                trial,
                family="gaussian",
                beta={{"Intercept": stats.norm({start + 10}, 10 / 1.645), "week": -0.5}},
                effects={{
                    "patient": cp.JointPrior(patients, cp.LKJ(dim=2, eta=2)),
                    "clinic": cp.half_normal({clinic} / 1.96),
                }},
                sigma={sigma},
            )
        """,
        worked=f"""
            The slope's scale lies between {about(slope[0])} and {about(slope[1])} mmHg a week.
            Patients surely differ, so their scales keep away from zero. Clinics may not, so a
            half-normal suits them. The next step would be an audit, to check that the model is
            neither too wide nor too narrow: `cp.audit(trial_model, plausible=(80, 200))`.
        """,
        kind="Model",
        fault=fault,
        mistakes={
            "formula": "That is not the trial's model. Use `formula`, and the Gaussian family.",
            "centred": "Your intercept's prior is at the mean week. The belief is about week 0.",
            "intercept": "The intercept's prior does not have 5% on each side of its interval.",
            "known": "Give the fixed slope and sigma as the plain numbers in the question.",
            "total_as_slope": "The third interval is for all 12 weeks, and the slope is per week.",
            "near_zero": "A scale meets its upper end, but has too much weight near zero.",
            "patients": "The prior on the SD in week 0 does not leave 5% on each side.",
            "slopes": "The prior on the slopes' SD does not leave 5% on each side.",
            "clinics": "The clinics' prior does not put 95% below its limit.",
            "correlation": "The patients' two effects need LKJ(2), independent of their scales.",
        },
        rarer={
            "not_held": "You gave a prior where the question holds a value. Pass a plain number.",
            "moved": "You moved the intercept to the mean week. `cp.Model` has it at week 0.",
            "half_width_as_sd": "You used half of the interval as the intercept's SD.",
            "width_as_sd": "You used the width of the interval as the intercept's SD.",
            "usual_quantile": "1.96 belongs to a 95% interval. The intercept's holds 90%.",
            "whole_width": "For the intercept, 1.645 SD is half of the interval, not all of it.",
            "clinics_apart": "Clinics may be all alike, and your prior all but rules that out.",
            "limit_as_size": "You used the clinics' limit itself as a half-normal's s.",
            "one_tail": "For the clinics you counted one tail. In a half-normal, both count.",
        },
    )
