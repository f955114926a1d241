"""A sensitivity check on the number that would be published."""

from functools import cache

import numpy as np
from scipy import optimize, special

import covprior as cp

from ...questions import Design, Draw, Fault, about, misses

SLACK = 0.1  # At 4,000 draws a half-width has a Monte Carlo error of about 2%.
_TAU, _SIGMA = np.meshgrid(np.geomspace(0.01, 300, 150), np.geomspace(3, 200, 80))


@cache
def _half_width(subjects: int, days: int, size: float) -> float:
    """In a balanced one-way design, the mean is normal given the two scales. Sum over those."""
    y = cp.sleepstudy().reaction.reshape(18, 10)[:subjects, :days]
    of_mean = _TAU**2 + _SIGMA**2 / days
    within = -subjects * (days - 1) * np.log(_SIGMA) - y.var(axis=1).mean() * y.size / 2 / _SIGMA**2
    between = -(subjects - 1) / 2 * np.log(of_mean) - y.mean(axis=1).var() * subjects / 2 / of_mean
    prior = np.log(_TAU * _SIGMA) - (_TAU / size) ** 2 / 2 - (_SIGMA / 50) ** 2 / 2
    weights, error = special.softmax(within + between + prior), np.sqrt(of_mean / subjects)
    return optimize.brentq(lambda h: np.sum(weights * special.ndtr(h / error)) - 0.975, 0, 500)


def _near(given: np.ndarray, wanted: np.ndarray, slack: float = SLACK) -> bool:
    return not any(misses(ratio, 1, slack) for ratio in given / wanted)


def question(draw: Draw) -> Design:
    subjects, days = draw(4, range(5, 17)), draw(4, range(3, 6))
    exact = np.array([_half_width(subjects, days, size) for size in (50, 2)])
    public = np.array([_half_width(4, 4, size) for size in (50, 2)])
    draw.require(not _near(public, exact, 2 * SLACK))
    slips = {"reversed": exact[::-1], "whole_width": 2 * exact, "errors": exact / 1.96}
    slips["prior_limits"] = 1.96 * np.array([50, 2])

    def fault(given: np.ndarray) -> Fault:
        if given.shape != (2,):
            return "two"
        if _near(given, exact):
            return None
        return next((name for name, x in slips.items() if _near(given, x)), "other")

    return Design(
        title="Compare an interval under two scale priors",
        points=2,
        section="Hand it over",
        prompt=rf"""
            Your colleague doubts that a narrow scale prior can do harm. Show it on real data.
            Take the first {subjects} subjects of the sleep study, on their first {days} days, with
            an intercept as the only fixed and the only random effect. Give $\sigma$ a
            half-normal(50). Run `cp.sensitivity` with two priors on the subjects' scale:
            half-normal(50), and half-normal(2). With one effect, a scale prior is the whole
            prior. Set `two_widths` to the list of the half-widths of the fixed intercept's 95%
            interval, in that order.
        """,
        hints=(
            f"""The data are sorted by subject, with ten rows each. So the rows that you need are
            `(np.arange(180) < {10 * subjects}) & (days < {days})`.""",
            """`X` and `Z` are one column of ones. Pass a dict of the two scale priors, and then
            `y`, `X`, `Z`, `groups` and `sigma` by name. Read the table's first two rows.""",
        ),
        code=f"""
            subject, days, reaction = cp.sleepstudy()
            rows = (np.arange(180) < {10 * subjects}) & (days < {days})
            ones = np.ones((rows.sum(), 1))
            data = dict(y=reaction[rows], X=ones, Z=ones, groups=subject[rows])
            priors = {{s: cp.half_normal(s) for s in (50, 2)}}
            table = cp.sensitivity(priors, **data, sigma=cp.half_normal(50)).table
            two_widths = [table[name]["half-width"] for name in list(table)[:2]]
        """,
        worked=f"""
            They are about {about(exact[0], 2)} and {about(exact[1], 2)} ms. The narrow prior treats
            {subjects * days} measurements as if they came from as many people, and shortens the
            interval by {1 - exact[1] / exact[0]:.0%}. It was not a prior on the intercept at all.
        """,
        kind="list",
        fault=fault,
        mistakes={
            "two": "I need two numbers, one for each prior.",
            "reversed": "The order is reversed: the wide prior comes first.",
            "whole_width": "Those are the whole widths of the intervals. Give half of each.",
            "errors": "Those look like posterior SDs. The question is about the 95% interval.",
            "other": "Those are not the half-widths. Check the rows, the priors and the parameter.",
        },
        rarer={"prior_limits": "Those are limits of the two priors. You need the posterior."},
    )
