"""The figure of an audit. It shows what no table can: outcomes along a predictor, and a cloud."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes

from ...plots.panels import RHO, cloud, literal, plain_log_ticks, shortened
from ...plots.reports import legend_keys, look
from ...plots.style import GREY, STYLE, Picture
from ...priors.draws import quantiles
from ...support.arguments import HUGE, Array
from ...support.labels import listed
from ..models.design import ModelDesign, Variable
from ..models.specification import Specification
from .evidence import Evidence

_PROBS = (0.05, 0.25, 0.5, 0.75, 0.95)
_MOST_BINS = 12
_MOST_LEVELS = 24


class Bands(NamedTuple):
    """The outcomes' 5%, 25%, 50%, 75% and 95% `quantiles`, with shape (5, bins).

    `x` is the predictor's mean in each bin. For a factor, `levels` names the bins.
    """

    predictor: str
    x: Array
    levels: tuple[str, ...]
    quantiles: Array


def audit_figure(evidence: Mapping[str, Evidence], against: str | None) -> Picture:
    """Draw the panels that have something to show, with a colour and a marker for each prior."""
    priors = list(evidence.values())
    panels: dict[str, Any] = {}
    if any(found.outcomes for found in priors):
        panels["Outcomes: median, middle 50% and 90%"] = partial(_outcomes, against=against)
    elif against is not None:
        raise ValueError(f"There are no outcomes to plot against {against!r}.")
    if any(found.correlated for found in priors):
        panels["Joint draws (first pair)"] = _joint
    with mpl.rc_context(STYLE):
        figure = Picture(figsize=(8.6, 3.6))
        for k, (title, draw) in enumerate(panels.items(), 1):
            draw(figure.add_subplot(1, len(panels), k, title=title), priors)
        if len(priors) > 1:
            figure.legend(handles=legend_keys(list(evidence)), loc="outside upper center", ncols=3)
    figure.alt = f"The audit as a figure. {'; '.join(panels)}."
    return figure


def bands_of(found: Evidence, name: str, values: Array | None = None) -> Bands:
    """Sum up the simulated outcomes along one predictor; or, given them, other `values` by row."""
    assert found.model is not None and found.outcomes is not None
    predictor, rows = _predictor(found.model.whole, name), found.outcomes.rows
    values = found.outcomes.values if values is None else values[rows]
    x, edges = predictor.values[rows], np.unique(predictor.values)
    if len(edges) > _MOST_BINS and not predictor.levels:
        edges = np.unique(quantiles(predictor.values, tuple(np.arange(_MOST_BINS) / _MOST_BINS)))
    bins = np.searchsorted(edges, x, side="right")
    members = [bins == k for k in np.unique(bins)[:_MOST_LEVELS]]
    bands = np.array([quantiles(values[member], _PROBS) for member in members]).T
    means = np.array([x[member].mean() for member in members])
    levels = tuple(predictor.levels[round(place)] for place in means) if predictor.levels else ()
    return Bands(name, means, levels, bands.clip(-HUGE, HUGE))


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


def _predictor(design: ModelDesign, name: str) -> Variable:
    """Return a predictor, or a constant one for a model that has none."""
    return design.variables.get(name) or Variable(np.zeros(design.rows), ("all rows",))


def _outcomes(ax: Axes, priors: Sequence[Evidence], against: str | None) -> None:
    first = next(found for found in priors if found.outcomes)
    assert first.model is not None
    design, name = first.model.whole, chosen_predictor(first.model, against)
    for k, found in enumerate(priors):
        if found.outcomes and found.model and name in ("", *found.model.whole.variables):
            bands = bands_of(found, name)
            draw = partial(_bars, count=len(priors)) if bands.levels else _ribbons
            draw(ax, bands, k)

    least, most = design.judged
    style: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 1.2}
    for end in first.plausible or ():
        end = np.where((least < end) & (end < most), end, np.nan)  # Others rule nothing out.
        if (end == end[0]).all():
            ax.axhline(end[0], **style)
        elif np.isfinite(end).any():  # It differs by row, so show its median in each bin.
            bands = bands_of(first, name, end)
            ax.plot(bands.x, bands.quantiles[2], **style)

    label = name if first.model.formula or not name else f"predictor of {name}"
    levels = len(_predictor(design, name).levels)
    if levels > _MOST_LEVELS:
        label += f" ({_MOST_LEVELS} of its {levels} levels)"
    ax.set(xlabel=literal(label), ylabel=literal(design.judged_name))
    if design.link.name == "log" and design.family.outcome.whole:
        ax.set_yscale("symlog", linthresh=1, linscale=0.3)
        ax.yaxis.set_major_formatter("{x:g}")
        ax.set_ylim(-0.3, 2 * ax.get_ylim()[1])
    elif design.link.name == "log":
        ax.set_yscale("log")
        plain_log_ticks(ax.yaxis)


def _ribbons(ax: Axes, bands: Bands, k: int) -> None:
    colour = look(k)["color"]
    ax.fill_between(bands.x, *bands.quantiles[[0, 4]], color=colour, alpha=0.15, linewidth=0)
    ax.fill_between(bands.x, *bands.quantiles[[1, 3]], color=colour, alpha=0.25, linewidth=0)
    ax.plot(bands.x, bands.quantiles[2], linestyle="-", markersize=4, **look(k))


def _bars(ax: Axes, bands: Bands, k: int, count: int) -> None:
    place, colour = bands.x + 0.6 * ((k + 0.5) / count - 0.5), look(k)["color"]
    ax.vlines(place, *bands.quantiles[[0, 4]], color=colour, linewidth=2)
    ax.vlines(place, *bands.quantiles[[1, 3]], color=colour, linewidth=9, alpha=0.45)
    ax.plot(place, bands.quantiles[2], linestyle="", **look(k))
    ax.set_xticks(bands.x, [shortened(label, 16) for label in bands.levels])
    if sum(len(label) + 1 for label in bands.levels) > 20:
        ax.tick_params(axis="x", labelrotation=30 if len(place) < 8 else 90, labelsize=9)
    ax.set_xlim(bands.x[0] - 0.6, bands.x[-1] + 0.6)


def _joint(ax: Axes, priors: Sequence[Evidence]) -> None:
    for k, found in enumerate(priors):
        for draws in found.correlated[:1]:
            # Priors share their random numbers, so each shows other draws than the rest.
            some = np.arange(k, len(draws), len(priors))[:500]
            size = np.prod(draws.tau[some, :2].clip(1e-50, 1e50), axis=1)
            cloud(ax, size, draws.corr[some, 0, 1], **look(k), markersize=4)
    ax.set(xscale="log", xlabel="product of the two scales", ylabel=RHO, ylim=(-1.05, 1.05))
    plain_log_ticks(ax.xaxis)
