"""The figure of an audit: outcomes against a predictor, and then panels of intervals."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes

from ...plots.panels import RHO, cloud, literal, plain_log_ticks, shortened
from ...plots.reports import MOST_ROWS, Rows, intervals, legend_keys, look
from ...plots.style import GREY, STYLE, Picture
from ...priors.draws import quantiles
from ...support.arguments import Array
from ...support.labels import listed
from ..models.design import ModelDesign, Variable
from ..models.records import exp
from ..models.specification import Specification
from .estimates import correlation_intervals, free_pairs, tail_percent
from .evidence import Evidence

_PROBS = (0.05, 0.25, 0.5, 0.75, 0.95)
_MOST_BINS = 12
_MOST_LEVELS = 24
_FEW_VALUES = 4
Priors = Sequence[Evidence]


class Bands(NamedTuple):
    """The outcomes' 5%, 25%, 50%, 75% and 95% `quantiles`, with shape (5, bins).

    `x` is the predictor's mean in each bin. For a factor, `levels` names the bins.
    """

    predictor: str
    x: Array
    levels: tuple[str, ...]
    quantiles: Array


class Panel(NamedTuple):
    """A panel's title, how to draw it, and how many rows of text high it is."""

    title: str
    draw: Callable[[Axes], None]
    rows: int


def audit_figure(
    evidence: Mapping[str, Evidence], against: str | None = None, part: slice = slice(None)
) -> Picture:
    """Draw the panels that have something to show, with a colour and a marker for each prior."""
    panels = panels_of(list(evidence.values()), against)[part]
    pairs = [panels[k : k + 2] for k in range(0, len(panels), 2)] or [[]]
    heights = [1.1 + 0.3 * max([3, *(panel.rows for panel in pair)]) for pair in pairs]
    with mpl.rc_context(STYLE):
        figure = Picture(figsize=(8.6, sum(heights) + 0.4))
        grid = figure.add_gridspec(len(pairs), 2, height_ratios=heights)
        for k, panel in enumerate(panels):
            panel.draw(figure.add_subplot(grid[k], title=panel.title))
        if len(evidence) > 1:
            figure.legend(handles=legend_keys(list(evidence)), loc="outside upper center", ncols=3)
    figure.alt = f"The audit as a figure. {'; '.join(panel.title for panel in panels)}."
    return figure


def panels_of(priors: Priors, against: str | None = None) -> list[Panel]:
    """List the panels that have something to show."""
    panels = []
    if any(found.outcomes for found in priors):
        draw = partial(_outcome_panel, priors=priors, against=against)
        panels.append(Panel("Outcomes: median, middle 50% and 90%", draw, 7))
    elif against is not None:
        raise ValueError(f"There are no outcomes to plot against {against!r}.")
    for title, rows, label in (
        ("How much groups differ", _spread_rows, partial(_spread_axis, priors=priors)),
        ("Share of the variance", _share_rows, _share_axis),
        ("Scales: median, 5% to 95%", _scale_rows, partial(_log_axis, label="scale τ (own units)")),
        ("Correlations", _correlation_rows, lambda ax: ax.set(xlabel=RHO, xlim=(-1.05, 1.05))),
    ):
        columns = [rows(found) for found in priors]
        if count := len({heading for column in columns for heading in column}):
            panels.append(Panel(title, partial(_intervals, columns, label), min(count, MOST_ROWS)))
    if any(free_pairs(draws) for found in priors for draws in found.covariances):
        panels.append(Panel("Joint draws (first pair)", partial(_joint, priors=priors), 4))
    return panels


def _prefixes(found: Evidence) -> list[str]:
    """What to put before the headings of each term."""
    return [""] if len(found.covariances) == 1 else [f"{label}: " for label in found.labels]


def _spread_rows(found: Evidence) -> Rows:
    """With a log link these are factors, and otherwise they are in the outcome's units."""
    rows: dict[str, Sequence[float]] = {}
    for label, term in zip(found.labels, found.terms, strict=False):
        if "mu" in term.sd:
            own = {label: term.sd["mu"] if _in_factors(found) else term.spread}
            effects = term.effect_sd if _in_factors(found) else term.slopes
            own |= {f"{label}: effect of {name}": sd for name, sd in effects.items()}
            rows |= {k: exp(sd[:3]).tolist() if _in_factors(found) else sd for k, sd in own.items()}
    return rows


def _in_factors(found: Evidence) -> bool:
    return found.model is not None and found.model.whole.link.name == "log"


def _share_rows(found: Evidence) -> Rows:
    if not found.terms or not found.differences or not found.differences.residual_share:
        return {}
    pairs = zip(found.labels, found.terms, strict=True)
    rows = {label: term.share for label, term in pairs if term.share and "mu" in term.sd}
    return rows | {"within groups": found.differences.residual_share}


def _scale_rows(found: Evidence) -> Rows:
    terms = zip(_prefixes(found), found.covariances, found.scales, strict=True)
    return {
        prefix + name: scale
        for prefix, draws, scales in terms
        for name, scale in zip(draws.names, scales, strict=True)
    }


def _correlation_rows(found: Evidence) -> Rows:
    terms = zip(_prefixes(found), found.priors, found.covariances, strict=True)
    return {
        prefix + name: rho
        for prefix, prior, draws in terms
        for name, rho in correlation_intervals(prior, draws).items()
    }


def _intervals(columns: list[Rows], label: Callable[..., Any], ax: Axes) -> None:
    label(intervals(ax, columns))


def _spread_axis(ax: Axes, priors: Priors) -> None:
    units = {
        "as a factor" if _in_factors(found) else f"in {found.differences.unit}"
        for found in priors
        if found.terms and found.differences
    }
    label = literal(f"one SD, {' or '.join(sorted(units))}")
    if all(map(_in_factors, priors)) and ax.get_xlim()[1] < 5:
        ax.set(xlabel=label, xlim=(1, None))
    else:
        _log_axis(ax, label)


def _share_axis(ax: Axes) -> None:
    ax.set(xlim=(-0.03, 1.03), xticks=[0, 0.5, 1], xticklabels=["0%", "50%", "100%"])


def _joint(ax: Axes, priors: Priors) -> None:
    for k, found in enumerate(priors):
        if draws := next((one for one in found.covariances if free_pairs(one)), None):
            # Priors share their random numbers, so each shows other draws than the rest.
            some = np.arange(k, len(draws), len(priors))[:500]
            size = np.prod(draws.tau[some, :2].clip(1e-50, 1e50), axis=1)
            cloud(ax, size, draws.corr[some, 0, 1], **look(k), markersize=4)
    ax.set(ylabel=RHO, ylim=(-1.05, 1.05))
    _log_axis(ax, "product of the two scales")


def _log_axis(ax: Axes, label: str) -> None:
    """A tail that reaches over four decades beyond the points runs off the panel."""
    ax.set_xlabel(label)
    points = np.concatenate([np.asarray(line.get_xdata(), dtype=float) for line in ax.lines])
    points = points[points > 0]
    if not len(points):
        return
    ax.set_xscale("log")
    low, high = ax.get_xlim()
    ax.set_xlim(max(low, points.min() / 1e4), min(high, points.max() * 1e4))
    plain_log_ticks(ax.xaxis)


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
    return Bands(name, means, levels, bands.clip(-1e100, 1e100))


def _outcome_panel(ax: Axes, priors: Priors, against: str | None) -> None:
    """Draw the median, and the middle 50% and 90% of the outcomes, for each prior."""
    first = next(found for found in priors if found.outcomes)
    assert first.model is not None
    design, name = first.model.whole, chosen_predictor(first.model, against)
    extents = []
    for k, found in enumerate(priors):
        if found.outcomes and found.model and name in ("", *found.model.whole.variables):
            bands = bands_of(found, name)
            extents.append(bands.quantiles)
            if _has_bars(bands):
                _bars(ax, bands, k, len(priors))
            else:
                _ribbons(ax, bands, k)

    label = name if first.model.formula or not name else f"predictor of {name}"
    levels, shown = len(_predictor(design, name).levels), len(ax.get_xticks())
    if levels > shown:
        label += f" ({shown} of its {levels} levels)"
    ax.set(xlabel=literal(label), ylabel=literal(design.judged_name))
    ends = (first.plausible.low.min(), first.plausible.high.max()) if first.plausible else ()
    _fit_axis(ax, design, np.hstack(extents), [end for end in ends if np.isfinite(end)])
    for side in range(len(ends)):
        _limit(ax, [found for found in priors if found.outcomes], name, side)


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


def _has_bars(bands: Bands) -> bool:
    return bool(bands.levels) or len(bands.x) <= _FEW_VALUES


def _ribbons(ax: Axes, bands: Bands, k: int) -> None:
    colour = look(k)["color"]
    ax.fill_between(bands.x, *bands.quantiles[[0, 4]], color=colour, alpha=0.15, linewidth=0)
    ax.fill_between(bands.x, *bands.quantiles[[1, 3]], color=colour, alpha=0.25, linewidth=0)
    ax.plot(bands.x, bands.quantiles[2], linestyle="-", markersize=4, **look(k))


def _bars(ax: Axes, bands: Bands, k: int, count: int) -> None:
    labels = bands.levels or [f"{value:.4g}" for value in bands.x]
    place, colour = np.arange(len(labels)) + 0.6 * ((k + 0.5) / count - 0.5), look(k)["color"]
    ax.vlines(place, *bands.quantiles[[0, 4]], color=colour, linewidth=2)
    ax.vlines(place, *bands.quantiles[[1, 3]], color=colour, linewidth=9, alpha=0.45)
    ax.plot(place, bands.quantiles[2], linestyle="", **look(k))
    ax.set_xticks(range(len(labels)), [shortened(label, 16) for label in labels])
    if sum(len(label) + 1 for label in labels) > 20:
        ax.tick_params(axis="x", labelrotation=30 if len(labels) < 8 else 90, labelsize=9)
    ax.set_xlim(-0.6, len(labels) - 0.4)


def _fit_axis(ax: Axes, design: ModelDesign, bands: Array, ends: list[float]) -> None:
    """Show the bands and the ends of the range, but let no wild tail squeeze the rest flat."""
    family = design.family
    low, high = min([bands.min(), *ends]), max([bands.max(), *ends])
    if family.outcome.probability:
        ax.set_ylim(-0.14, 1.14)
        ax.set_yticks([0, 0.25, 0.5, 0.75, 1])
        return
    if design.link.name != "log":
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


def _limit(ax: Axes, priors: Priors, name: str, side: int) -> None:
    """Mark one end of the range, at its median if it differs by row, and the shares beyond it."""
    first = priors[0]
    assert first.model is not None and first.plausible is not None
    end, (least, most) = first.plausible[side], first.model.whole.judged
    if not ((least < end) & (end < most)).any():
        return
    style: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 1.2}
    if end.min() < end.max():
        bands = bands_of(first, name, end)
        x = np.arange(len(bands.x)) if _has_bars(bands) else bands.x
        ax.plot(x, bands.quantiles[2], **style)
    else:
        ax.axhline(end[0], **style)
    word, height, anchor = [("below", 0.01, "bottom"), ("above", 0.99, "top")][side]
    strays = [found.outcomes.strays for found in priors if found.outcomes]
    numbers = " | ".join(tail_percent(getattr(one, word).value) for one in strays)
    text = f"{word} {first.plausible.end(side)}: {numbers}"
    ax.text(0.02, height, text, transform=ax.transAxes, va=anchor, fontsize=10.5)
