"""From four beliefs to a whole prior."""

from typing import Any

from scipy import special

import covprior as cp

from ...questions import Design, Draw, Fault, about, in_words, matching, misses, steps
from ..laws import half_normal_size, shape_for, within

QUANTILES = {0.8: 1.282, 0.9: 1.645, 0.95: 1.96}
PARTS = ("intercept", "slope", "tutoring")


def question(draw: Draw) -> Design:
    years, prob = draw(5, range(3, 7)), draw(0.9, list(QUANTILES))
    intercept, tutoring = draw(12, steps(8, 20)), draw(4, steps(3, 7))
    slope, weak = draw(2, steps(1.5, 4, 0.5)), draw(0.6, steps(0.4, 0.7, 0.1))
    limits, z, eta = (intercept, slope, tutoring), QUANTILES[prob], shape_for(weak, prob) - 0.5
    draw.require(len(set(limits)) == 3 and (limits, weak) != ((12, 2, 4), 0.6))
    draw.require(within(eta + 1, weak) > prob + 0.006)  # Or the eta for two effects would pass.
    change, span = slope * years, in_words(years)

    def meets(scale: Any, limit: float) -> bool:
        return not misses(scale.cdf(limit), prob, 0.005)

    def scale_fault(scale: Any, k: int) -> Fault:
        if k == 1 and meets(scale, change):
            return "total_as_slope"
        if k == 1 and meets(scale, change / (years + 1)):
            return "years"
        if k == 1 and (meets(scale, change * years) or meets(scale, change / years**0.5)):
            return "conversion"
        slip = None
        if scale.dist.name == "halfnorm":
            slip = matching(
                half_normal_size(scale) / limits[k],
                limit_as_size=1,
                multiplied=z,
                one_tail=1 / special.ndtri(prob),
                usual_quantile=1 / 1.96,
                rule_of_thumb=1 / 2,
            )
        if scale.dist.name == "expon":
            slip = matching(scale.mean(), limit_as_mean=limits[k], limit_as_rate=1 / limits[k])
        return slip or (PARTS[k], f"The probability below it is {scale.cdf(limits[k]):.3f}.")

    def fault(prior: cp.JointPrior) -> Fault:
        assert isinstance(prior.corr, cp.LKJ)
        if prior.dim != 3:
            return "dimension"
        if not prior.independent:
            return "dependent"
        for k, scale in enumerate(prior.scales):
            if not meets(scale, limits[k]):
                all_there = all(any(meets(s, x) for s in prior.scales) for x in limits)
                return "order" if all_there else scale_fault(scale, k)
        found = within(prior.corr.eta + 0.5, weak)
        if misses(found, prob, 0.005):
            slip = matching(prior.corr.eta, two_effects=eta + 0.5, habit=2, flat=1)
            slip = slip or matching(prior.corr.eta, limit_as_eta=weak, probability_as_eta=prob)
            return slip or ("correlation", f"The probability within it is {found:.3f}.")
        return None

    return Design(
        title="A joint prior from stated beliefs",
        points=4,
        section="From beliefs to a prior",
        prompt=f"""
            Schools are followed from year 0 to year {years}. In this order, each has a random
            intercept (points), a random slope for time (points/year) and a random effect of
            tutoring (points; coded 0 or 1). You are {prob:.0%} sure of each of these, and the
            beliefs are independent:

            - the SD of the intercepts is below {intercept} points;
            - the SD of the *total change over the {span} years* is below {change:g} points;
            - the SD of the tutoring effects is below {tutoring} points;
            - any given correlation is weaker than {weak}.

            Set `school_prior` to a `cp.JointPrior` that says so. The family of each scale prior is
            your choice.
        """,
        hints=(
            f"The total change is {span} times the slope. Convert that limit first.",
            rf"""For a half-normal, the {prob:.0%} limit is ${z}\,s$. `cp.LKJ.from_statement` gives
            the correlation prior.""",
        ),
        code=f"""
            limits = np.array([{intercept}, {change:g} / {years}, {tutoring}])
            school_prior = cp.JointPrior(
                [cp.half_normal(s) for s in limits / stats.halfnorm.ppf({prob})],
                cp.LKJ.from_statement(dim=3, within={weak}, prob={prob}),
                names=["intercept", "year", "tutoring"],
            )
        """,
        worked=rf"""
            The limits for the three scales are {intercept}, {slope} and {tutoring}. Dividing by {z}
            gives half-normals with $s$ = {about(intercept / z)}, {about(slope / z)} and
            {about(tutoring / z)}, and the last statement gives an $\eta$ of about {about(eta, 2)}.
            The next step would be `cp.audit`, with the design and a plausible range of scores.
        """,
        kind="JointPrior",
        fault=fault,
        mistakes={
            "dimension": "Count the effects again, with the intercept.",
            "dependent": "The beliefs are independent, and your prior has dependence.",
            "order": "The scale priors are in the wrong order: intercept, slope, tutoring.",
            "total_as_slope": "The second limit is for all the years, and the slope is per year.",
            "years": "You counted the visits. The change runs over the years between them.",
            "limit_as_size": "You used a limit itself as a half-normal's s. "
            "That leaves 32% of the prior above the limit.",
            "one_tail": "You counted one tail of the normal. In a half-normal, both count.",
            "intercept": "The intercept's prior gives the wrong probability to its limit.",
            "slope": "The slope's prior gives the wrong probability to its limit.",
            "tutoring": "The tutoring effect's prior gives the wrong probability to its limit.",
            "two_effects": "That eta meets the statement for two effects, not for three.",
            "correlation": "With three effects, that eta does not meet the fourth belief.",
        },
        rarer={
            "conversion": "The total change is the slope times the years, so divide by the years.",
            "multiplied": "You multiplied a limit by the normal's quantile. Divide by it.",
            "usual_quantile": "1.96 belongs to a 95% limit. "
            "These beliefs have another probability.",
            "rule_of_thumb": "Half the limit is the rule for 95%. These have another probability.",
            "habit": "The familiar eta of 2 does not say this. Find eta from the statement.",
            "flat": "An eta of 1 allows more strong correlations than the fourth belief does.",
            "limit_as_eta": "Eta is not a correlation. It is found from the statement.",
            "probability_as_eta": "Eta is not the probability. It is found from the statement.",
            "limit_as_mean": "You used a limit as an exponential's mean. The mean must be lower.",
            "limit_as_rate": "You used a limit as an exponential's rate. Solve for the rate.",
        },
    )
