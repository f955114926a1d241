"""The same belief in other units."""

from typing import Any

from ...questions import Design, Draw, Fault, matching, misses, steps
from ..laws import half_normal_size

PERIODS = [("week", 7), ("fortnight", 14), ("month", 30)]


def question(draw: Draw) -> Design:
    period, days = draw(PERIODS[0], PERIODS)
    daily = draw(0.3, steps(0.05, 0.95, 0.05, but=(0.3,)) + steps(1.2, 3, 0.2))
    s = round(daily * days, 2)
    length = f" of {days} days" if period != "week" else ""

    def fault(prior: Any) -> Fault:
        if prior.support()[0] != 0:
            return "location"
        if prior.dist.name != "halfnorm":
            return "family"
        size = half_normal_size(prior)
        if not misses(size, daily, 0.005 * daily):
            return None
        slip = matching(
            size, wrong_way=s * days, unchanged=s, root=s / days**0.5, square=s / days**2
        )
        slip = slip or matching(
            size,
            wrong_way_root=s * days**0.5,
            wrong_way_square=s * days**2,
            variance=daily**2,
            variance_over_days=s**2 / days,
            upside_down=days / s,
        )
        return slip or "misses"

    return Design(
        title="The same scale prior in other units",
        points=1,
        section="Range, units and coding",
        prompt=f"""
            With time in {period}s{length}, your prior on a slope's scale is half-normal with
            $s = {s:g}$ mm/{period}. The data arrive with time in days. Set `per_day_scale` to the
            prior that states the same belief, as `cp.half_normal(...)`.
        """,
        hints=(
            f"A plant that grows {days} mm a {period} grows how much in a day?",
            "The SD of the slopes converts just as the slopes do.",
        ),
        code=f"per_day_scale = cp.half_normal({s:g} / {days})",
        worked=f"""
            Every slope is divided by {days}, and so is their SD: $s = {daily}$ mm/day. The scale
            times the predictor's range is the same as before.
        """,
        kind="scale",
        fault=fault,
        mistakes={
            "location": "This prior does not start at zero. In SciPy the location comes first.",
            "family": "A change of units keeps the family: a half-normal.",
            "wrong_way": "You converted the wrong way. There is less change in one day.",
            "unchanged": "The same number in new units is a different belief.",
            "root": "You divided by the root of the days. A scale converts just as its slope does.",
            "square": "The square of the factor is for a variance. This is a scale.",
            "wrong_way_square": "You converted the wrong way, and by the square of the factor.",
            "misses": "Your s is not right. A scale converts by the same factor as its slope.",
        },
        rarer={
            "wrong_way_root": "You converted the wrong way, and by the root of the factor.",
            "variance": "You gave the square of s. `half_normal` takes s itself.",
            "variance_over_days": "You squared s. `half_normal` takes s itself.",
            "upside_down": "The ratio is upside down.",
        },
    )
