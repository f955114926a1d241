"""The panel of an audit that shows outcomes against a predictor."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ...plots.intervals import look
from ...plots.panels import literal, plain_log_ticks, shortened
from ...plots.style import GREY
from ...priors.draws import quantiles
from ...support.arguments import Array
from ...support.labels import listed
from ..models.design import Variable
from ..models.specification import Specification
from .estimates import tail_percent
from .findings import Evidence
from .outcomes import Outcomes, Rows
from .plausible import Plausible

_PROBS = (0.05, 0.25, 0.5, 0.75, 0.95)
_MOST_BINS = 12
_MOST_LEVELS = 24
_FEW_VALUES = 4


class Bands(NamedTuple):
    """The outcomes' 5%, 25%, 50%, 75% and 95% `quantiles`, with shape (5, bins).

    `x` is the predictor's mean in each bin. For a factor, `levels` names the bins.
    """

    predictor: str
    x: Array
    levels: tuple[str, ...]
    quantiles: Array


def bands_of(found: Evidence, against: str | None) -> Bands:
    """Sum up the simulated outcomes along one predictor."""
    assert found.model is not None and found.outcomes is not None
    name = chosen_predictor(found.model, against)
    predictor = predictor_named(found.model, name)
    x, bands = binned(predictor, found.outcomes.rows, found.outcomes.values)
    levels = tuple(predictor.levels[round(place)] for place in x) if predictor.levels else ()
    return Bands(name, x, levels, bands)


def outcome_panel(ax: Axes, evidence: Sequence[Evidence], against: str | None) -> None:
    """Draw the median, and the middle 50% and 90% of the outcomes, for each prior."""
    model = next(found.model for found in evidence if found.outcomes and found.model)
    name = chosen_predictor(model, against)
    extents = []
    for k, found in enumerate(evidence):
        if found.outcomes is None or found.model is None:
            continue
        if name and name not in found.model.whole.variables:
            continue
        predictor = predictor_named(found.model, name)
        x, bands = binned(predictor, found.outcomes.rows, found.outcomes.values)
        extents.append(bands)
        if _has_bars(predictor, x):
            _bars(ax, predictor, x, bands, k, len(evidence))
        else:
            _ribbons(ax, x, bands, k)

    first = next(found for found in evidence if found.outcomes)
    ax.set_title("Outcomes: median, middle 50% and 90%")
    predictor = predictor_named(model, name)
    label = name if model.formula or not name else f"predictor of {name}"
    shown = len(ax.get_xticks())
    if len(predictor.levels) > shown:
        label += f" ({shown} of its {len(predictor.levels)} levels)"
    ax.set(xlabel=literal(label), ylabel=literal(model.whole.judged_name))
    _fit_axis(ax, first, np.hstack(extents))
    if first.plausible and first.outcomes:
        _limits(ax, predictor, first.outcomes, first.plausible, model.whole.judged)
        _tails(ax, evidence, first.plausible, model.whole.judged)


def chosen_predictor(model: Specification, against: str | None) -> str:
    """Name the predictor to plot: by default one with a random slope and with many values."""
    variables = model.whole.variables
    names = [k for k, one in variables.items() if one.values.ndim == 1 and np.ptp(one.values) > 0]
    if against is not None:
        if against not in names:
            raise ValueError(f"against must be one of {listed(names)}, not {against!r}.")
        return against
    slopes = {name for t in model.terms for one in t.effects for name in one.column.variables}

    def interest(name: str) -> tuple[bool, int]:
        return name in slopes, len(np.unique(variables[name].values))

    return max(names, key=interest, default="")


def predictor_named(model: Specification, name: str) -> Variable:
    """Return a predictor, or a constant one for a model that has none."""
    return model.whole.variables.get(name) or Variable(np.zeros(model.whole.rows), ("all rows",))


def binned(predictor: Variable, rows: Rows, values: Array) -> tuple[Array, Array]:
    """Return the predictor's mean in each bin, and the values' quantiles (5, bins) there."""
    x = predictor.values[rows]
    edges = np.unique(predictor.values)
    if len(edges) > _MOST_BINS and not predictor.levels:
        edges = np.unique(quantiles(predictor.values, tuple(np.arange(_MOST_BINS) / _MOST_BINS)))
    bins = np.searchsorted(edges, x, side="right")
    members = [bins == k for k in np.unique(bins)[:_MOST_LEVELS]]
    bands = np.array([quantiles(values[member], _PROBS) for member in members]).T
    return np.array([x[member].mean() for member in members]), bands.clip(-1e100, 1e100)


def _has_bars(predictor: Variable, x: Array) -> bool:
    return bool(predictor.levels) or len(x) <= _FEW_VALUES


def _ribbons(ax: Axes, x: Array, bands: Array, k: int) -> None:
    colour = look(k)["color"]
    ax.fill_between(x, bands[0], bands[4], color=colour, alpha=0.15, linewidth=0)
    ax.fill_between(x, bands[1], bands[3], color=colour, alpha=0.25, linewidth=0)
    ax.plot(x, bands[2], linestyle="-", markersize=4, **look(k))


def _bars(ax: Axes, predictor: Variable, x: Array, bands: Array, k: int, count: int) -> None:
    place = np.arange(len(x)) + 0.6 * ((k + 0.5) / count - 0.5)
    colour = look(k)["color"]
    ax.vlines(place, bands[0], bands[4], color=colour, linewidth=2)
    ax.vlines(place, bands[1], bands[3], color=colour, linewidth=9, alpha=0.45)
    ax.plot(place, bands[2], linestyle="", **look(k))
    labels = [predictor.levels[round(v)] if predictor.levels else f"{v:.4g}" for v in x]
    ax.set_xticks(range(len(x)), [shortened(label, 16) for label in labels])
    if sum(len(label) + 1 for label in labels) > 20:
        ax.tick_params(axis="x", labelrotation=30 if len(x) < 8 else 90, labelsize=9)
    ax.set_xlim(-0.6, len(x) - 0.4)


def _fit_axis(ax: Axes, found: Evidence, bands: Array) -> None:
    """Show the bands and the plausible range, but let no wild tail squeeze the rest flat."""
    assert found.model is not None
    family = found.model.whole.family
    ends = []
    if found.plausible:
        ends = [
            end
            for end in (found.plausible.low.min(), found.plausible.high.max())
            if np.isfinite(end)
        ]
    low, high = min([bands.min(), *ends]), max([bands.max(), *ends])
    if family.outcome.probability:
        ax.set_ylim(-0.14, 1.14)
        ax.set_yticks([0, 0.25, 0.5, 0.75, 1])
        return
    if found.model.whole.link.name != "log":
        room = 0.16 * (high - low) or 1
        ax.set_ylim(low - room, high + room)
        return
    middle = max(float(np.median(bands[2])), 1 if family.outcome.whole else 1e-100)
    high = max(min(high, middle * 1e6), middle, *ends)
    if family.outcome.whole:
        ax.set_yscale("symlog", linthresh=1, linscale=0.3)
        ax.yaxis.set_major_formatter("{x:g}")
        ax.set_ylim(-0.9, high**1.15 * 1.5)
    else:
        low = min([max(low, middle / 1e6), *(end for end in ends if end > 0)])
        room = max(high / low, 2) ** 0.16
        ax.set(yscale="log", ylim=(low / room, high * room))
        plain_log_ticks(ax.yaxis)


def _limits(
    ax: Axes,
    predictor: Variable,
    found: Outcomes,
    plausible: Plausible,
    judged: tuple[float, float],
) -> None:
    """Mark each end of the plausible range. One that differs by row is drawn at its median."""
    style: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 1.2}
    for end in plausible:
        if end.min() < end.max():
            x, bands = binned(predictor, found.rows, end[found.rows])
            ax.plot(np.arange(len(x)) if _has_bars(predictor, x) else x, bands[2], **style)
        elif judged[0] < end[0] < judged[1]:
            ax.axhline(end[0], **style)


def _tails(
    ax: Axes, evidence: Sequence[Evidence], plausible: Plausible, judged: tuple[float, float]
) -> None:
    """Print the share beyond each end."""
    found = [one.outcomes.strays for one in evidence if one.outcomes and one.outcomes.strays]
    sides = [
        ("below", [one.below for one in found], 0.01, "bottom"),
        ("above", [one.above for one in found], 0.99, "top"),
    ]
    for side, (word, shares, height, anchor) in enumerate(sides):
        if ((judged[0] < plausible[side]) & (plausible[side] < judged[1])).any():
            numbers = " | ".join(tail_percent(share.value) for share in shares)
            text = f"{word} {plausible.end(side)}: {numbers}"
            ax.text(0.02, height, text, transform=ax.transAxes, va=anchor, fontsize=10.5)
