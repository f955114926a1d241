"""brms text that means a given prior."""

from typing import Any

import covprior as cp

from ...questions import Design, Draw, Fault, matching, misses

FORMULA = "score ~ week + (1 + week | pupil)"


def question(draw: Draw) -> Design:
    last = draw(8, [6, 8, 12])
    start, gain = draw((50, 2), [(35, 3), (50, 2), (60, 1.5)])
    mean, size = draw(5, [4, 8, 10]), draw(0.5, [0.3, 0.8])
    centre = start + gain * last / 2

    def fault(text: str) -> Fault:
        rows = {"score": [0, 1], "week": [0, last], "pupil": [0, 0]}
        model = cp.Model.from_brms(FORMULA, rows, family="gaussian", prior=text)
        prior = model.terms[0].prior
        assert isinstance(prior, cp.JointPrior)
        if any(name.startswith(("b_Intercept", "sd_")) for name in model.defaults):
            return "default"
        intercept = model.beta["Intercept"]
        found = intercept if isinstance(intercept, float) else intercept.median()
        if misses(found, centre, 0.05):
            return matching(found, week_zero=start, last_week=start + gain * last) or "intercept"
        if isinstance(intercept, float) or not _is(intercept, "norm", intercept.std(), 3):
            return "intercept"
        pupils, slopes = prior.scales
        if not _is(pupils, "expon", pupils.mean(), mean):
            return matching(pupils.mean(), mean_as_rate=1 / mean) or "intercept_scale"
        if not _is(slopes, "halfnorm", slopes.moment(2), size**2):
            if slopes.dist.name == "expon":
                return "same_scales"
            return matching(slopes.moment(2), as_variance=size**4) or "slope_scale"
        return None

    return Design(
        title="Write stated priors in brms",
        points=3,
        section="What brms assumes",
        prompt=f"""
            Every pupil is tested in each of the weeks 0 to {last}, and the Gaussian model is
            `{FORMULA}`. You expect an average score of {start} in week 0, and a gain of {gain}
            a week. You want these three priors:

            - for `class = Intercept`, a normal with SD 3, centred where you expect that parameter
              to be;
            - for the scale of the pupils' intercepts, an exponential with mean {mean};
            - for the scale of their slopes, a half-normal({size}).

            Set `brms_priors` to the R text that says so, in triple quotes. Leave the other priors
            to brms.
        """,
        hints=(
            "With which value of `week` does brms read the intercept's prior?",
            """One line looks like `prior(normal(0, 1), class = sd, group = pupil, coef = week)`.
            Join the lines with `+`. Stan's exponential takes a rate.""",
        ),
        code=f'''
            brms_priors = """
                prior(normal({centre:g}, 3), class = Intercept) +
                prior(exponential({1 / mean:g}), class = sd, group = pupil, coef = Intercept) +
                prior(normal(0, {size}), class = sd, group = pupil, coef = week)
            """
        ''',
        worked=rf"""
            brms centres `week` at its mean of {last // 2}, where you expect
            ${start} + {last // 2} \times {gain} = {centre:g}$. A mean of {mean} is a rate of
            {1 / mean:g}. brms cuts the normal off at zero, which makes it a half-normal.
        """,
        kind="str",
        fault=fault,
        mistakes={
            "default": "One of the three priors is missing, so brms would use its default there.",
            "week_zero": "That is your belief about week 0. brms centres the predictor first.",
            "intercept": "The prior for class Intercept is not the normal that was asked for.",
            "mean_as_rate": "Stan's exponential takes a rate, not a mean.",
            "intercept_scale": "The scale of the intercepts does not get that exponential.",
            "same_scales": "The exponential covers the slopes' scale too. Give that its own line.",
            "slope_scale": "The scale of the slopes does not get that half-normal.",
        },
        rarer={
            "last_week": "That is your belief about the last week, not about the mean week.",
            "as_variance": "Stan's normal takes a standard deviation, not a variance.",
        },
    )


def _is(prior: Any, family: str, found: float, wanted: float) -> bool:
    return prior.dist.name == family and not misses(found / wanted, 1, 0.01)
