"""The things to try on a learner's own model. What they say is worked out from that model."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .core import Result, Sweep, Try

FACTORS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]
MOST = FACTORS[-1]
# From a scale's name and a factor, to the result with only that scale changed.
At = Callable[[str, float], Result]


class Scale(NamedTuple):
    """One scale of a model: brms's name, its term and its place there, and what it moves.

    `z` is its predictor in each row, and `span` turns a slope into the change over z's range.
    """

    name: str
    term: int
    place: int
    parameter: str
    z: np.ndarray
    span: float


def rounded(number: float) -> str:
    """Write three digits of a number, as in 1,920 or 0.0261."""
    return f"{float(f'{number:.3g}'):,g}"


def things_to_try(scales: Sequence[Scale], at: At) -> list[Try]:
    """Choose those that this model has the parts for."""
    of_mean = [one for one in scales if one.parameter == "mu"] or scales
    slopes = [one for one in scales if np.ptp(one.z) > 0]
    start = at(scales[0].name, 1)
    if start.bands is None:
        tries = [_limit(scales[0], scales, start)]
    else:
        intercepts = [one for one in of_mean if np.ptp(one.z) == 0] or of_mean
        tries = [_widen(intercepts[-1], at), _narrow(intercepts[0], scales)]
        slopes.sort(key=lambda one: f"__{start.bands.predictor}" not in one.name)  # On show first.
    return [*(_slope(one, scales) for one in slopes[:1]), *tries]


def _slope(scale: Scale, scales: Sequence[Scale]) -> Try:
    z, magnitude = scale.z, abs(scale.z)
    rule = "A slope is multiplied by its predictor"
    if np.ptp(magnitude) == 0:
        notice = f"Yes. {rule}, and this one is ±{magnitude[0]:.4g} in every row."
    else:
        most, least = z[magnitude.argmax()], z[magnitude.argmin()]
        notice = f"No. {rule}. So it acts most in the rows where that is {most:.4g}, and "
        notice += f"least where it is {least:.4g}." if least else "not at all where it is 0."
    if magnitude.min() > np.ptp(z):
        notice += (
            " That is far from zero, so it acts on every row. Think about centring the predictor."
        )
    return Try(
        prompt=f"Widen {scale.name}, the scale of a slope. Does it act on all rows alike?",
        start={},
        move=scale.name,
        notice=notice,
        check=lambda s: _it_alone_follows(s, scale, scales),
    )


def _widen(scale: Scale, at: At) -> Try:
    written, widest = at(scale.name, 1), at(scale.name, MOST)
    return Try(
        prompt=f"Widen {scale.name}. At which factor do the outcomes begin to change?",
        start={},
        move=scale.name,
        notice=f"As written, {written.outcomes}. At × {MOST}, {widest.outcomes}. A scale shows in "
        "the outcomes only once it rivals the other sources of variation, so a prior can pass "
        "and still be too wide.",
        check=lambda s: [s.at(MOST).outcomes == widest.outcomes],
    )


def _narrow(scale: Scale, scales: Sequence[Scale]) -> Try:
    return Try(
        prompt=f"Narrow {scale.name}. Do the outcomes tell you when it has become too narrow?",
        start={},
        move=scale.name,
        notice="No. Groups that are almost identical can still give believable outcomes. To find "
        "a prior that is too narrow, compare the SDs with what you know about your groups.",
        check=lambda s: _it_alone_follows(s, scale, scales),
    )


def _limit(scale: Scale, scales: Sequence[Scale], written: Result) -> Try:
    high = rounded(written.scales[0, 2] / scale.span)
    return Try(
        prompt=f"Move {scale.name}. At which factor does its upper limit match what you know?",
        start={},
        move=scale.name,
        notice=f"As written, the prior is 95% sure that this SD is below about {high}, and the "
        "factor multiplies that. With no outcomes to judge, your own knowledge is the only check.",
        check=lambda s: _it_alone_follows(s, scale, scales),
    )


def _it_alone_follows(sweep: Sweep, scale: Scale, scales: Sequence[Scale]) -> list[np.ndarray]:
    moved = np.array([one.name == scale.name for one in scales])
    factors = np.where(moved, sweep.stops[:, None], 1)
    return [np.isclose(sweep["scales"][:, :, 1], factors * sweep.at(1).scales[:, 1])]
