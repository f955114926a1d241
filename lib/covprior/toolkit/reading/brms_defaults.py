"""The numbers that brms takes from the outcomes for its default priors."""

import math
from collections.abc import Callable

import numpy as np

from ...support.arguments import Array

SCALE_PRIOR = "student_t(3, 0, spread)"
INTERCEPT_PRIOR = "student_t(3, centre, spread)"
_LEAST_SPREAD = 2.5
_MAD_TO_SD = 1.4826
# Other links leave the outcomes out of it. Where a link cannot take 0, brms uses 0.1.
_LINKS: dict[str, Callable[[Array], Array]] = {
    "identity": lambda y: y,
    "sqrt": np.sqrt,
    "log": lambda y: np.log(np.where(y == 0, 0.1, y)),
    "inverse": lambda y: 1 / np.where(y == 0, 0.1, y),
    "1/mu^2": lambda y: np.where(y == 0, 0.1, y) ** -2.0,
}


def from_outcomes(
    name: str, outcomes: Callable[[], Array], link: str, offset: float = 0.0
) -> float | None:
    """Return `min_Y`, or the `centre` or `spread` of the outcomes on a link's scale.

    Those are their median and MAD, rounded as brms rounds them. `outcomes` is called only
    if they are needed.
    """
    if name.startswith("min_Y"):
        return float(outcomes().min())
    if name not in ("centre", "spread"):
        return None
    y = outcomes() if link in _LINKS else np.empty(0)
    if not len(y):
        return 0.0 if name == "centre" else _LEAST_SPREAD
    with np.errstate(invalid="ignore"):
        y = _LINKS[link](y)
        middle = float(np.median(y))
    if name == "centre":
        return (_round_as_r(middle) if math.isfinite(middle) else 0.0) - offset
    spread = _MAD_TO_SD * float(np.median(abs(y - middle)))
    return max(_LEAST_SPREAD, _round_as_r(spread)) if math.isfinite(spread) else _LEAST_SPREAD


def _round_as_r(value: float) -> float:
    """Round to one decimal. R takes the nearer candidate in floats, and the even one at a tie."""
    down, up = math.floor(10 * value), math.ceil(10 * value)
    below, above = value - down / 10, up / 10 - value
    if below < above or (below == above and down % 2 == 0):
        return down / 10
    return up / 10
