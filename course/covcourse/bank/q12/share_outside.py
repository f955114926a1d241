"""A finding, read from an audit."""

from functools import cache
from itertools import combinations

import numpy as np
from scipy import special

from ...questions import Design, Draw, Fault, misses

SLACK = 0.02  # An audit's Monte Carlo error is under 0.004 here.
WEEKS = np.array([0, 4, 8, 12])[:, None]
# Points that fill the unit cube evenly. They stand for the four scales and the correlation.
_POINTS = (np.arange(1, 2001) * np.sqrt([[2], [3], [5], [7], [11]])) % 1
_FOLDED = special.ndtri((1 + _POINTS[:4]) / 2)
_RHO = 2 * special.betaincinv(2, 2, _POINTS[4]) - 1


@cache
def _tails(size: float, low: float, high: float) -> np.ndarray:
    """Return each week's two tails. Given the scales and rho, an outcome is normal around 140."""
    tau0, tau1, clinic, sigma = _FOLDED * [[size], [size], [size], [8]]
    patient = tau0**2 + 2 * WEEKS * tau0 * tau1 * _RHO + (WEEKS * tau1) ** 2
    sd = np.sqrt(10**2 + (0.5 * (WEEKS - 6)) ** 2 + patient + clinic**2 + sigma**2)
    return special.ndtr([(low - 140) / sd, (140 - high) / sd]).mean(axis=2)


def question(draw: Draw) -> Design:
    sizes, lows, highs = [6, 7, 8, 12, 14, 16, 20, 25], [105, 110, 115, 120], [200, 220]
    if draw.since(2):  # The range must also hold the pressures of `trial_model`.
        sizes, lows, highs = [12, 14, 16, 18, 20, 22, 25], [80, 85, 90], [210, 220, 230, 240]
    size, low, high = draw(10, sizes), draw(100, lows), draw(210, highs)
    by_week = _tails(size, low, high)
    below, above = by_week.mean(axis=1)
    share = below + above
    slips = {"low_tail": below, "high_tail": above, "inside": 1 - share}
    draw.require(abs(share - _tails(10, 100, 210).sum(axis=0).mean()) > 2 * SLACK)
    draw.require(all(abs(a - b) > 2 * SLACK for a, b in combinations([share, *slips.values()], 2)))
    script = [
        "prior(normal(140, 10), class = Intercept) + prior(normal(0, 0.5), class = b) +",
        f"prior(normal(0, {size}), class = sd) + prior(lkj(2), class = cor) +",
        "prior(normal(0, 8), class = sigma)",
    ]
    lines = "\n            ".join(script)

    def fault(value: float) -> Fault:
        if not misses(value, share, SLACK):
            return None
        if not misses(value / 100, share, SLACK):
            return "percentage"
        known = slips | {"worst_row": by_week.sum(axis=0).max()}
        return next((name for name, x in known.items() if not misses(value, x, SLACK)), "other")

    return Design(
        title="Audit a model for implausible outcomes",
        points=2,
        section="Audit it",
        prompt=f"""
            Here is a whole draft. Your colleague finds pressures from {low} to {high} mmHg
            plausible.

            ```r
            {lines}
            ```

            Build the model and audit it. Set `share_outside` to the share of simulated pressures
            outside that range, to two decimals.
        """,
        hints=(
            """Put the R text in triple quotes, and pass it as `prior` to `cp.Model.from_brms`,
            with `formula`, `trial` and the family.""",
            f"`cp.audit(model, plausible=({low}, {high}))` gives the share in its first line.",
        ),
        code=f'''
            draft = """
            {lines}
            """
            model = cp.Model.from_brms(formula, trial, family="gaussian", prior=draft)
            report = cp.audit(model, plausible=({low}, {high}))
            share_outside = report.evidence["prior"].outside.value
        ''',
        worked=f"""
            About {share:.0%} of the pressures are implausible. The first prior that the audit
            names is `sd_patient__week`, and in its figure the outcomes fan out over the weeks. The
            one line for `class = sd` gives the patients' slopes a half-normal({size}), in mmHg a
            week.
        """,
        kind="float",
        fault=fault,
        mistakes={
            "percentage": "That looks like a percentage. Write 25% as 0.25.",
            "low_tail": "That is the share below the range. Add the share above it.",
            "high_tail": "That is the share above the range. Add the share below it.",
            "inside": "That is the share inside the range.",
            "other": "That is not the share over all rows. Check the priors and the range.",
        },
        rarer={"worst_row": "That is the share in the worst row, not over all rows."},
    )
