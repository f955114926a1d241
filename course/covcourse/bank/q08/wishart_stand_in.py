"""Keep the inverse Wishart's uniform correlations, and allow small scales."""

from math import log

import covprior as cp

from ...questions import Design, Draw, Fault, about, below, in_words, matching, misses, steps

QUARTILE = 0.67449  # The median of a standard half-normal.


def question(draw: Draw) -> Design:
    q = draw(3, [2, 3, 3])
    median = draw(
        2, steps(0.1, 0.9, 0.05) + steps(1.5, 9.5, 0.5, but=(2,)) + steps(10, 30) + steps(35, 95, 5)
    )
    eta, small = 2 - q / 2, median / 10

    def fault(prior: cp.JointPrior) -> Fault:
        assert isinstance(prior.corr, cp.LKJ)
        if prior.dim != q:
            return "dimension"
        if not prior.independent:
            return "dependent"
        if misses(prior.corr.eta, eta, 0.005):
            slip = matching(prior.corr.eta, flat_matrices=1, half_q=q / 2, habit=2)
            return slip or "not_uniform"
        for scale in prior.scales:
            if misses(found := scale.median(), median, median / 100):
                slip = matching(
                    found,
                    size_as_median=median * QUARTILE,
                    mean_as_median=median * log(2),
                    multiplied=median * QUARTILE**2,
                    times_log=median * log(2) ** 2,
                    as_rate=log(2) / median,
                    by_mean=median * QUARTILE / 0.79788,
                )
                return slip or ("median", f"It is {about(found)}.")
        return "wall" if any(below(scale.cdf(small), 0.04) for scale in prior.scales) else None

    backwards = "The median is below s, so s must be larger. Divide, do not multiply."
    return Design(
        title="A joint prior to replace an inverse Wishart",
        points=3,
        section="The inverse Wishart",
        prompt=f"""
            An old analysis with {in_words(q)} effects used an inverse Wishart, because its authors
            wanted each correlation to be uniform. Keep that, but allow small scales. Set
            `wishart_stand_in` to a `cp.JointPrior` with independent parts, in which:

            - each single correlation is uniform between −1 and 1;
            - each scale has a median of {median};
            - each scale has a probability of at least 0.04 of lying below {small:g}.

            A scale prior has the methods `.median()` and `.cdf(x)`.
        """,
        hints=(
            r"A correlation is uniform when $\alpha = \eta - 1 + q/2$ equals 1.",
            f"""Any of `cp.half_normal(...)`, `cp.half_cauchy(...)` and `cp.exponential(mean=...)`
            can work. Check yours with `.median()` and `.cdf({small:g})`.""",
        ),
        code=f"""
            scale = cp.half_normal({median} / stats.norm.ppf(0.75))
            wishart_stand_in = cp.JointPrior([scale] * {q}, cp.LKJ(dim={q}, eta={eta:g}))
        """,
        worked=rf"""
            {in_words(q).title()} effects need $\eta = {eta:g}$ for uniform marginals. The median of
            a half-normal is $0.674\,s$, so $s = {about(median / QUARTILE)}$, and that puts a
            probability of 0.054 below {small:g}. With four or more effects, no LKJ prior would do.
        """,
        kind="JointPrior",
        fault=fault,
        mistakes={
            "dimension": "Count the effects again, and give each one a scale prior.",
            "dependent": "The parts should be independent.",
            "flat_matrices": "Eta = 1 is flat over matrices, but not in one correlation here.",
            "not_uniform": "With this many effects, that eta does not make a correlation uniform.",
            "size_as_median": "You used the median as a half-normal's s. Its median is smaller.",
            "mean_as_median": "You used the median as an exponential's mean. "
            "Its median is smaller.",
            "multiplied": backwards,
            "median": "A scale's median is not the one asked for, to within 1%.",
            "wall": "Small scales are still too unlikely, as under the inverse Wishart.",
        },
        rarer={
            "times_log": backwards,
            "half_q": "A sign slipped as you solved for eta: q/2 is subtracted.",
            "habit": "The familiar eta of 2 favours weak correlations. It is not uniform.",
            "as_rate": "You used the median as an exponential's rate. Find its mean instead.",
            "by_mean": "You matched the half-normal's mean. The question fixes its median.",
        },
    )
