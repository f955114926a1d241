"""A panel of medians with intervals, one row for each quantity."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .panels import literal, shortened
from .style import COLOURS

MOST_ROWS = 12
_WIDTH = 24
Rows = Mapping[str, Sequence[float]]  # A heading, and then the low end, median and high end.


def look(k: int) -> dict[str, Any]:
    """Return the colour and marker of the k-th prior."""
    lap, place = divmod(k, len(COLOURS))  # When the colours come round again, the markers shift.
    return {"color": COLOURS[place], "marker": "os^Dv"[(place + lap) % len(COLOURS)]}


def legend_keys(labels: Sequence[str]) -> list[Line2D]:
    """Return one legend entry for each prior."""
    return [Line2D([], [], label=literal(label), **look(k)) for k, label in enumerate(labels)]


def intervals(ax: Axes, columns: Sequence[Rows]) -> Axes:
    """Draw the rows of several priors side by side. A note counts any rows that do not fit."""
    headings = list(dict.fromkeys(heading for rows in columns for heading in rows))
    shown = headings[:MOST_ROWS]
    for k, rows in enumerate(columns):
        place = np.arange(len(shown)) + 0.7 * ((k + 0.5) / len(columns) - 0.5)
        ends = np.array([rows.get(heading, [np.nan] * 3)[:3] for heading in shown])
        low, median, high = ends.clip(-1e100, 1e100).reshape(-1, 3).T
        ax.hlines(place, low, high, color=look(k)["color"], linewidth=2)
        ax.plot(median, place, linestyle="", **look(k))
    labels = [_fitted(heading) for heading in shown]
    ax.set_yticks(range(len(shown)), labels, fontsize=10)
    ax.set_ylim(len(shown) - 0.5, -0.5)
    if len(headings) > len(shown):
        ax.set_ylabel(f"the first {len(shown)} of {len(headings)}", fontsize=10)
    return ax


def _fitted(heading: str) -> str:
    """At most two lines, broken after a comma or else after a colon."""
    for mark in (", ", ": "):
        if len(heading) > _WIDTH and mark in heading:
            first, second = heading.split(mark, 1)
            return f"{shortened(first, _WIDTH)}{mark[0]}\n{shortened(second, _WIDTH)}"
    return shortened(heading, _WIDTH)
