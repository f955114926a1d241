"""A half-normal prior from an upper limit."""

from typing import Any

from ...questions import Design, Draw, Fault, about, matching, misses, steps
from ..laws import half_normal_size

# For each probability: the normal's limit with both tails counted, and with one.
LIMITS = {0.8: (1.282, 0.8416), 0.9: (1.645, 1.282), 0.95: (1.96, 1.645)}
STORIES = [
    ("blood pressure", "mmHg", steps(4, 16)),
    ("waiting time", "minutes", steps(10, 60, 5)),
    ("cholesterol", "mmol/L", steps(0.2, 0.9, 0.05)),
    ("stay after surgery", "days", steps(1.2, 3, 0.2)),
]


def question(draw: Draw) -> Design:
    outcome, unit, limits = draw(STORIES[0], STORIES)
    limit = draw(8, limits)
    prob = draw(0.95, list(LIMITS))
    z, one_sided = LIMITS[prob]
    s = limit / z
    draw.require(abs(s - 4.08) > 0.2 and not 0.85 < s < 1.15)

    def fault(prior: Any) -> Fault:
        if prior.support()[0] > 0:
            return "location"
        if prior.dist.name != "halfnorm":
            return "family"
        if not misses(found := prior.cdf(limit), prob, 0.005):
            return None
        size = half_normal_size(prior)
        slip = matching(size, limit_as_size=limit, one_tail=limit / one_sided, multiplied=limit * z)
        slip = slip or matching(
            size,
            variance=s**2,
            root=s**0.5,
            inverted=1 / s,
            times_probability=limit * prob,
            by_probability=limit / prob,
            both_sides=s / 2,
            limit_squared=limit**2 / z,
            limit_root=limit**0.5 / z,
        )
        return slip or ("misses", f"It is {found:.3f}.")

    return Design(
        title="A scale prior from a stated belief",
        points=2,
        section="Marginal and joint",
        prompt=f"""
            Clinics differ in their patients' mean {outcome}. You are {prob:.0%} sure that the SD
            between clinics is below {limit} {unit}. Set `clinic_scale` to the half-normal prior
            that says so, as `cp.half_normal(...)`.
        """,
        hints=(
            rf"""$\tau = s\lvert u \rvert$ is below {limit} when $\lvert u \rvert$ is below
            ${limit}/s$.""",
            f"A standard normal lies between −{z} and {z} with probability {prob}.",
        ),
        code=f"clinic_scale = cp.half_normal({limit} / {z})",
        worked=f"""
            We need ${limit}/s = {z}$, so $s = {about(s)}$ {unit}. As a rule of thumb, a
            half-normal's 95% limit is twice its $s$. You can confirm your prior with
            `clinic_scale.cdf({limit})`.
        """,
        kind="scale",
        fault=fault,
        mistakes={
            "location": "This prior rules out small scales. In SciPy the location comes first.",
            "family": "The question asks for a half-normal.",
            "limit_as_size": "You used the limit itself as s, which leaves 32% above it.",
            "one_tail": "You counted one tail of the normal. Both end up above the limit.",
            "multiplied": "You multiplied the limit by the normal's quantile. Solve for s again.",
            "misses": "The probability below the limit is not the one asked for.",
        },
        rarer={
            "variance": "You gave the square of s. `half_normal` takes s itself.",
            "root": "You took a square root. The limit is an SD already, not a variance.",
            "inverted": "The ratio is upside down. A larger limit needs a larger s.",
            "times_probability": "You multiplied by the probability. You need its quantile.",
            "by_probability": "You divided by the probability. You need its quantile.",
            "both_sides": "The limit is measured from zero, not across both sides of a normal.",
            "limit_squared": "You squared the limit. It is in the units of an SD, and so is s.",
            "limit_root": "You took the root of the limit. It is an SD, not a variance.",
        },
    )
