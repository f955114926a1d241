"""A prior for the next study, from an earlier one's printout."""

from math import hypot, log
from typing import Any

from ...questions import Design, Draw, Fault, about, misses, steps


def question(draw: Draw) -> Design:
    low, ratio = draw(22, steps(15, 120)), draw(2.3, steps(1.9, 2.9, 0.1))
    high, factor = round(low * ratio), draw(1.5, [1.4, 1.5, 1.6, 1.75, 2])
    centre, own, between = log(low * high) / 2, log(high / low) / 3.92, log(factor) / 1.645
    total = hypot(own, between)
    draw.require(abs(centre - log(22 * 51) / 2) > 0.15 and abs(own - between) > 0.012)
    draw.require(0.75 < own / between < 2.2)  # So that each mistake changes the width by over 7%.
    estimate = round((low * high) ** 0.5 * (1 + own**2 / 2))

    def fault(prior: Any) -> Fault:
        if prior.dist.name != "lognorm":
            return "family"
        if prior.support()[0] != 0:
            return "loc"
        # The printed estimate will do as a centre too. It lies a little higher.
        if misses(log(prior.median()), centre + 0.015, 0.06):
            return "centre", f"Its median is {about(prior.median())} ms."
        sd = log(prior.ppf(0.95) / prior.median()) / 1.645
        if not misses(sd / total, 1, 0.05):
            return None
        slips = {"not_widened": own, "between_alone": between, "added": own + between}
        slips["variance"] = total**2
        slips["as_ninety"] = hypot(own * 1.96 / 1.645, between)
        named = [name for name, value in slips.items() if not misses(sd / value, 1, 0.01)]
        return named[0] if named else ("width", f"The SD of its logarithm is {about(sd)}.")

    return Design(
        title="A scale prior from an earlier study's printout",
        points=3,
        section="From this study to the next",
        prompt=f"""
            An earlier study's brms summary gives the SD of the subjects' intercepts as
            {estimate} ms, with a 95% interval from {low} to {high}. Your subjects and your task
            differ a little. You are 90% sure that your study's true SD is within a factor of
            {factor} of that study's true SD. Set `next_prior` to the lognormal prior that allows
            for both uncertainties, as `stats.lognorm(...)` or `cp.scale_between(...)`.
        """,
        hints=(
            r"""Work with $\log\tau$. The printed interval is $2 \times 1.96$ SDs wide, and the
            logarithm of your factor is 1.645 SDs of the difference between the studies.""",
            r"""Add the two variances. `stats.lognorm(sd, scale=median)` takes the SD of $\log\tau$,
            and the median of $\tau$ itself.""",
        ),
        code=f"""
            own = np.log({high} / {low}) / (2 * 1.96)
            between = np.log({factor}) / 1.645
            next_prior = stats.lognorm(np.hypot(own, between), scale=np.sqrt({low} * {high}))
        """,
        worked=rf"""
            On the log scale, the earlier study leaves an SD of {about(own)}, and the difference
            between studies adds one of {about(between)}. The two are independent, so together they
            make $\sqrt{{{about(own)}^2 + {about(between)}^2}} = {about(total)}$. The median is
            $\sqrt{{{low} \times {high}}} = {about((low * high) ** 0.5)}$ ms.
        """,
        kind="scale",
        fault=fault,
        mistakes={
            "family": "The question asks for a lognormal.",
            "loc": "SciPy took a number of yours for `loc`, a shift. Give the median as `scale=`.",
            "centre": "The prior's median should lie where the earlier study puts the SD.",
            "not_widened": "That is the earlier posterior as it stands. Your study may differ.",
            "between_alone": "That takes the earlier study's SD as known. It has an interval too.",
            "added": "You added two SDs. For independent uncertainties, add the variances.",
            "width": "The median is right, but the width is not.",
        },
        rarer={
            "variance": "You gave the variance of the logarithm. Take its square root.",
            "as_ninety": "The printed interval holds 95%, so each half is 1.96 SDs wide.",
        },
    )
