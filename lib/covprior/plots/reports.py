"""Figures for reports: a look for each prior, and a panel for each parameter of a fit."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..support.arguments import Array
from .panels import literal, shortened
from .style import BLUE, COLOURS, GREEN, STYLE, Picture

MOST_PANELS = 24


def look(k: int) -> dict[str, Any]:
    """Return the colour and marker of the k-th prior."""
    lap, place = divmod(k, len(COLOURS))  # When the colours come round again, the markers shift.
    return {"color": COLOURS[place], "marker": "os^Dv"[(place + lap) % len(COLOURS)]}


def legend_keys(labels: Sequence[str]) -> list[Line2D]:
    """Return one legend entry for each prior."""
    return [Line2D([], [], label=literal(label), **look(k)) for k, label in enumerate(labels)]


class Curves(NamedTuple):
    """Two densities on the same bins. A flat prior has none."""

    edges: Array
    posterior: Array
    prior: Array | None


def under_each_prior(found: Mapping[str, Mapping[str, Sequence[float]]]) -> Picture:
    """Draw, for each parameter and then each prior, the low end, the median and the high end."""
    labels = list(next(iter(found.values())))
    with mpl.rc_context(STYLE):
        figure = Picture()
        figure.alt = "Each parameter's posterior median and 95% interval, under each prior."
        for name, ax in _panels(figure, list(found), 0.75 + 0.17 * len(labels)):
            _intervals(ax, np.array([found[name][label] for label in labels]))
            left, right = ax.get_xlim()
            if left < 0 < right:
                ax.axvline(0, color="0.7", linewidth=1, linestyle="-", zorder=0)
        figure.legend(handles=legend_keys(labels), loc="outside upper center", ncols=3)
    return figure


def beside_priors(found: Mapping[str, Curves]) -> Picture:
    """Draw each posterior as a filled histogram, and its prior as a line."""
    with mpl.rc_context(STYLE):
        figure, keys = Picture(), dict[str, Artist]()
        figure.alt = "Each parameter's posterior as a histogram, with its prior as a line."
        for name, ax in _panels(figure, list(found), 1.6):
            edges, posterior, prior = found[name]
            keys["posterior"] = ax.stairs(posterior, edges, fill=True, color=GREEN, alpha=0.4)
            if prior is not None:
                middles = (edges[1:] + edges[:-1]) / 2
                [keys["prior"]] = ax.plot(middles, prior, color=BLUE, linestyle="-")
            ax.set(xlim=edges[[0, -1]], ylim=(0, 1.3 * np.max(posterior)), yticks=[])
        figure.legend(keys.values(), keys, loc="outside upper center", ncols=2)
    return figure


def _intervals(ax: Axes, ends: Array) -> None:
    """Dot a line toward a missing end, with a question mark, or it would look like certainty."""
    for k, (low, median, high) in enumerate(ends):
        ax.hlines(k, np.fmin(low, median), np.fmax(high, median), color=look(k)["color"])
        ax.plot(median, k, linestyle="", **look(k))
    ax.margins(x=0.08)
    ax.set(ylim=(len(ends), -1), yticks=[])
    left, right = ax.set_xlim(ax.get_xlim())
    for k, (low, median, high) in enumerate(ends):
        style: dict[str, Any] = {"color": look(k)["color"], "ha": "center", "va": "center"}
        if np.isnan(median):
            ax.text((left + right) / 2, k, "?", size=10, **style)
            continue
        for end, edge in ((low, 0.97 * left + 0.03 * right), (high, 0.03 * left + 0.97 * right)):
            if np.isnan(end):
                ax.hlines(k, median, edge, color=style["color"], linewidth=1.2, linestyle=":")
                ax.text(edge, k, "?", size=10, backgroundcolor="white", **style)


def _panels(figure: Picture, names: Sequence[str], height: float) -> Iterator[tuple[str, Axes]]:
    rows = math.ceil(min(len(names), MOST_PANELS) / 3)
    figure.set_size_inches(8.6, 0.7 + rows * height)
    if len(names) > MOST_PANELS:
        figure.supxlabel(f"The first {MOST_PANELS} of {len(names)} parameters.", fontsize=10)
    for k, name in enumerate(names[:MOST_PANELS], 1):
        ax = figure.add_subplot(rows, 3, k)
        ax.set_title(shortened(name, 32), fontsize=11)
        ax.spines["left"].set_visible(False)
        ax.locator_params(axis="x", nbins=4)
        ax.tick_params(labelsize=10)
        yield name, ax
