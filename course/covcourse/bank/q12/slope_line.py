"""One line of brms for a belief about a slope."""

from math import exp, log

import covprior as cp

from ...questions import Design, Draw, Fault, about, matching, misses, steps

FORMULA = "pressure ~ week + (1 + week | patient) + (1 | clinic)"
ROWS = {"pressure": [0, 1], "week": [0, 12], "patient": [0, 1], "clinic": [0, 1]}
SLOPE = "sd_patient__week"
FIXED_SLOPE = "b_week"


def question(draw: Draw) -> Design:
    low, high = draw(0.2, steps(0.05, 0.3, 0.05)), draw(0.9, steps(0.5, 1.4, 0.1))
    mean, sd = log(low * high) / 2, log(high / low) / (2 * 1.645)
    draw.require(low != 0.2 and abs(mean) > 0.3 and sd < 0.85)

    def fault(text: str) -> Fault:
        model = cp.Model.from_brms(FORMULA, ROWS, family="gaussian", prior=text)
        if SLOPE in model.defaults:
            return "elsewhere" if FIXED_SLOPE in model.defaults else "fixed_slope"
        if not {"sd_patient__Intercept", "sd_clinic__Intercept"} <= model.defaults:
            return "too_general"
        assert isinstance(model.terms[0].prior, cp.JointPrior)
        prior = model.terms[0].prior.scales[1]
        if not any(misses(tail, 0.05, 0.01) for tail in (prior.cdf(low), prior.sf(high))):
            return None
        if not misses(prior.sf(high), 0.05, 0.01) and prior.dist.name in ("halfnorm", "expon"):
            return "upper_end_only"
        if prior.dist.name != "lognorm":
            return "tails"
        if low <= log(prior.median()) <= high:
            return "no_log"
        if misses(log(prior.median()), mean, 0.02):
            slips = {"log_of_middle": (low + high) / 2, "base_ten": exp(mean / log(10))}
            slips["converted"] = exp(mean) / 12
            return matching(prior.median(), **slips) or "tails"
        return "log_sd"

    return Design(
        title="One scale's prior as a brms statement",
        points=2,
        section="Hand it over",
        prompt=f"""
            Your colleague thinks again, and is now 90% sure that the scale of the patients' slopes
            lies between {low} and {high} mmHg a week, with 5% on each side. Set `slope_line` to
            one brms statement, in quotes, that gives this prior to that scale and to no other.
        """,
        hints=(
            "The statement needs a `class`, a `group` and a `coef`.",
            r"""Stan's `lognormal` takes the mean and SD of $\log\tau$. Work them out as in lesson
            10, or read them from `cp.export`.""",
        ),
        code=f"""
            slope_line = (
                "prior(lognormal({mean:.3f}, {sd:.3f}), class = sd, group = patient, coef = week)"
            )
        """,
        worked=rf"""
            The mean of $\log\tau$ is halfway between $\log {low}$ and $\log {high}$, at
            ${about(mean)}$. Its SD is their distance over $2 \times 1.645$, which is {about(sd)}.
            Without `coef`, the line would reach the patients' intercepts too.
        """,
        kind="str",
        fault=fault,
        mistakes={
            "elsewhere": "That statement does not reach the scale of the patients' slopes.",
            "too_general": "That statement reaches an intercept's scale too. Name group and coef.",
            "no_log": "A lognormal's first number is the mean of the logarithm, not of the scale.",
            "log_sd": "The centre is right, but the SD of the logarithm is not.",
            "tails": "That prior does not put 5% on each side of the interval.",
        },
        rarer={
            "log_of_middle": "Take the logarithms first, and then the point halfway between them.",
            "fixed_slope": "That is a prior on the fixed slope. A scale has `class = sd`.",
            "upper_end_only": "That meets the upper end only. It has too much weight near zero.",
            "converted": "The interval is per week already. Do not divide it by 12.",
            "base_ten": "Stan's lognormal uses natural logarithms, not those to base 10.",
        },
    )
