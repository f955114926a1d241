"""The figure of an audit."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes

from ...plots.images import Picture
from ...plots.intervals import MOST_ROWS, Rows, intervals, legend_keys, look
from ...plots.panels import RHO, cloud, literal, plain_log_ticks
from ...plots.style import STYLE
from ...priors.draws import Draws
from ..models.records import exp
from .bands import outcome_panel
from .estimates import Interval, interval
from .findings import Evidence
from .tables import distinct_pairs, free_pairs, spread_unit, term_labels

Priors = Sequence[Evidence]


class Panel(NamedTuple):
    """What a panel shows, how to draw it, and how many rows of text high it is."""

    words: str
    draw: Callable[[Axes, Priors], None]
    rows: int


def audit_figure(evidence: Mapping[str, Evidence], against: str | None) -> Picture:
    """Draw each panel that has something to show, with a colour and a marker for each prior."""
    return _drawn(evidence, _panels(list(evidence.values()), against))


def audit_figures(evidence: Mapping[str, Evidence]) -> list[Picture]:
    """Draw the first two panels, which fit one screen beside the findings, apart from the rest."""
    panels = _panels(list(evidence.values()), None)
    return [_drawn(evidence, some) for some in (panels[:2], panels[2:]) if some or not panels]


def _panels(priors: Priors, against: str | None) -> list[Panel]:
    panels = []
    if any(found.outcomes for found in priors):
        panels.append(Panel("outcomes", partial(outcome_panel, against=against), 7))
    elif against is not None:
        raise ValueError(f"There are no outcomes to plot against {against!r}. {priors[0].lacking}")
    for words, draw, rows in (
        ("differences between groups", _spreads, _spread_rows),
        ("shares of the variance", _shares, _share_rows),
        ("scales", _scales, _scale_rows),
        ("correlations", _correlations, _correlation_rows),
    ):
        if headings := {heading for found in priors for heading in rows(found)}:
            panels.append(Panel(words, draw, min(len(headings), MOST_ROWS)))
    if any(free_pairs(draws) for found in priors for draws in found.covariances):
        panels.append(Panel("joint draws", _joint, 4))
    return panels


def _drawn(evidence: Mapping[str, Evidence], panels: list[Panel]) -> Picture:
    pairs = [panels[k : k + 2] for k in range(0, len(panels), 2)] or [[]]
    heights = [1.1 + 0.3 * max([3, *(panel.rows for panel in pair)]) for pair in pairs]
    with mpl.rc_context(STYLE):
        figure = Picture(figsize=(8.6, sum(heights) + 0.4))
        grid = figure.add_gridspec(len(pairs), 2, height_ratios=heights)
        for k, panel in enumerate(panels):
            panel.draw(figure.add_subplot(grid[k]), list(evidence.values()))
        if len(evidence) > 1:
            figure.legend(handles=legend_keys(list(evidence)), loc="outside upper center", ncols=3)
    figure.alt = f"The audit as a figure: {', '.join(panel.words for panel in panels)}."
    return figure


def _named_draws(found: Evidence) -> list[tuple[str, Draws]]:
    """Each term's draws, with what to put before its headings."""
    if len(found.covariances) == 1:
        return [("", found.draws)]
    prefixes = [f"{label}: " for label in term_labels(found)]
    return list(zip(prefixes, found.covariances, strict=True))


def _spread_rows(found: Evidence) -> Rows:
    """With a log link these are factors, and otherwise they are in the outcome's units."""
    rows: dict[str, Sequence[float]] = {}
    for label, term in zip(term_labels(found), found.terms, strict=False):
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
    pairs = zip(term_labels(found), found.terms, strict=True)
    rows = {label: term.share for label, term in pairs if term.share and "mu" in term.sd}
    return rows | {"within groups": found.differences.residual_share}


def _scale_rows(found: Evidence) -> Rows:
    return {
        prefix + name: interval(tau)
        for prefix, draws in _named_draws(found)
        for name, tau in zip(draws.names, draws.tau.T, strict=True)
    }


def _correlation_rows(found: Evidence) -> Rows:
    rows: dict[str, Interval] = {}
    for k, (prefix, draws) in enumerate(_named_draws(found)):
        pairs = distinct_pairs(found.priors[k], draws)
        rows |= {prefix + name: interval(draws.corr[:, *pair]) for name, pair in pairs.items()}
    return rows


def _spreads(ax: Axes, priors: Priors) -> None:
    units = {
        "as a factor" if _in_factors(found) else f"in {spread_unit(found)}"
        for found in priors
        if found.terms
    }
    intervals(ax, [_spread_rows(found) for found in priors])
    ax.set(title="How much groups differ", xlabel=literal(f"one SD, {' or '.join(sorted(units))}"))
    if all(map(_in_factors, priors)) and ax.get_xlim()[1] < 5:
        ax.set_xlim(left=1)
    else:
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
