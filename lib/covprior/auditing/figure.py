"""The figure of an audit."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..plots.intervals import MOST_ROWS, Rows, intervals, legend_keys, look
from ..plots.panels import RHO, cloud, literal, plain_log_ticks
from ..plots.style import STYLE
from ..priors.draws import Draws
from ..priors.lkj import LKJ
from .bands import outcome_panel
from .estimates import Interval, interval
from .findings import Evidence
from .tables import free_pairs, spread_unit, term_labels

Priors = Sequence[Evidence]


def audit_figure(evidence: Mapping[str, Evidence], against: str | None) -> Figure:
    """Draw each panel that has something to show, with a colour and a marker for each prior."""
    priors = list(evidence.values())
    panels: list[tuple[Callable[[Axes, Priors], None], int]] = []  # Each with its rows.
    if any(found.outcomes for found in priors):
        panels.append((partial(outcome_panel, against=against), 7))
    for draw, rows in (
        (_spreads, _spread_rows),
        (_shares, _share_rows),
        (_scales, _scale_rows),
        (_correlations, _correlation_rows),
    ):
        if headings := {heading for found in priors for heading in rows(found)}:
            panels.append((draw, min(len(headings), MOST_ROWS)))
    if any(free_pairs(draws) for found in priors for draws in found.covariances):
        panels.append((_joint, 4))

    pairs = [panels[k : k + 2] for k in range(0, len(panels), 2)] or [[]]
    heights = [1.1 + 0.3 * max([3, *(rows for _, rows in pair)]) for pair in pairs]
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(8.6, sum(heights) + 0.4))
        grid = figure.add_gridspec(len(pairs), 2, height_ratios=heights)
        for k, (panel, _) in enumerate(panels):
            panel(figure.add_subplot(grid[k]), priors)
        if len(priors) > 1:
            figure.legend(handles=legend_keys(list(evidence)), loc="outside upper center", ncols=3)
    return figure


def _named_draws(found: Evidence) -> list[tuple[str, Draws]]:
    """Each term's draws, with what to put before its headings."""
    if len(found.covariances) == 1:
        return [("", found.draws)]
    prefixes = [f"{label}: " for label in term_labels(found)]
    return list(zip(prefixes, found.covariances, strict=True))


def _spread_rows(found: Evidence) -> Rows:
    rows: dict[str, Interval] = {}
    for label, term in zip(term_labels(found), found.terms, strict=False):
        rows[label] = term.spread
        rows |= {f"{label}: effect of {name}": spread for name, spread in term.slopes.items()}
    return rows


def _share_rows(found: Evidence) -> Rows:
    if not found.terms or not found.differences or not found.differences.residual_share:
        return {}
    pairs = zip(term_labels(found), found.terms, strict=True)
    rows = {label: term.share for label, term in pairs if term.share}
    return rows | {"within groups": found.differences.residual_share}


def _scale_rows(found: Evidence) -> Rows:
    return {
        prefix + name: interval(tau)
        for prefix, draws in _named_draws(found)
        for name, tau in zip(draws.names, draws.tau.T, strict=True)
    }


def _correlation_rows(found: Evidence) -> Rows:
    """Under LKJ all pairs of a term are alike, so they share a row."""
    rows: dict[str, Interval] = {}
    for k, (prefix, draws) in enumerate(_named_draws(found)):
        pairs = free_pairs(draws)
        corr = getattr(found.priors[k], "corr", None)
        if len(pairs) > 3 and isinstance(corr, LKJ):
            pairs = {f"each of {len(pairs)} pairs": (0, 1)}
        rows |= {prefix + name: interval(draws.corr[:, *pair]) for name, pair in pairs.items()}
    return rows


def _spreads(ax: Axes, priors: Priors) -> None:
    units = {spread_unit(found) for found in priors if found.terms}
    intervals(ax, [_spread_rows(found) for found in priors])
    ax.set(
        title="How much groups differ", xlabel=literal(f"spread in {' or '.join(sorted(units))}")
    )
    _log_axis(ax)


def _shares(ax: Axes, priors: Priors) -> None:
    intervals(ax, [_share_rows(found) for found in priors])
    ax.set(title="Share of the variance", xlim=(-0.03, 1.03))
    ax.set_xticks([0, 0.5, 1], ["0%", "50%", "100%"])


def _scales(ax: Axes, priors: Priors) -> None:
    intervals(ax, [_scale_rows(found) for found in priors])
    ax.set(title="Scales: median, 5% to 95%", xlabel="scale τ (own units)")
    _log_axis(ax)


def _correlations(ax: Axes, priors: Priors) -> None:
    intervals(ax, [_correlation_rows(found) for found in priors])
    ax.set(title="Correlations", xlabel=RHO, xlim=(-1.05, 1.05))


def _joint(ax: Axes, priors: Priors) -> None:
    for k, found in enumerate(priors):
        if draws := next((one for one in found.covariances if free_pairs(one)), None):
            # Priors share their random numbers, so each shows other draws than the rest.
            some = np.arange(k, len(draws), len(priors))[:500]
            size = np.prod(draws.tau[some, :2].clip(1e-50, 1e50), axis=1)
            cloud(ax, size, draws.corr[some, 0, 1], **look(k), markersize=4)
    ax.set(title="Joint draws (first pair)", ylabel=RHO, ylim=(-1.05, 1.05))
    ax.set_xlabel("product of the two scales")
    _log_axis(ax)


def _log_axis(ax: Axes) -> None:
    """A tail that reaches over four decades beyond the points runs off the panel."""
    points = np.concatenate([np.asarray(line.get_xdata(), dtype=float) for line in ax.lines])
    points = points[points > 0]
    if not len(points):
        return
    ax.set_xscale("log")
    low, high = ax.get_xlim()
    ax.set_xlim(max(low, points.min() / 1e4), min(high, points.max() * 1e4))
    plain_log_ticks(ax.xaxis)
