"""The figure of an audit."""

from collections.abc import Mapping
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..plots.panels import RHO, cloud, literal
from ..plots.style import COLOURS, PALE, STYLE
from ..priors.draws import quantiles
from .findings import Evidence

_PROBS = tuple(np.linspace(0.005, 0.995, 199))
_MOST_ROWS = 10


def audit_figure(evidence: Mapping[str, Evidence]) -> Figure:
    """Draw four panels, with one colour and one marker or line style for each prior."""
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(8.6, 6))
        (scales, rho), (joint, last) = figure.subplots(2, 2)
        for k, (label, found) in enumerate(evidence.items()):
            draws, shift = found.draws, 0.7 * ((k + 0.5) / len(evidence) - 0.5)
            _intervals(scales, dict(zip(draws.names, draws.tau.T, strict=True)), k, shift)
            scales.lines[-1].set_label(literal(label))
            if draws.pairs:
                values = {name: draws.corr[:, *pair] for name, pair in draws.pairs.items()}
                _intervals(rho, values, k, shift)
                # Priors share their random numbers, so each shows other draws than the rest.
                some = np.arange(k, len(draws), len(evidence))[:500]
                size = draws.tau[some, 0] * draws.tau[some, 1]
                cloud(joint, size, draws.corr[some, 0, 1], **_look(k), markersize=4)
            shown = np.linalg.det(draws.corr) if found.outcomes is None else found.outcomes
            last.plot(quantiles(shown, _PROBS).clip(-1e100, 1e100), _PROBS)
        scales.set(title="Scales: median, 5% to 95%", xscale="log", xlabel="scale τ (own units)")
        rho.set(title="Correlations", xlabel=RHO, xlim=(-1.05, 1.05))
        joint.set(title="Joint draws (first pair)", xscale="log", ylabel=RHO, ylim=(-1.05, 1.05))
        joint.set_xlabel("product of the two scales")
        _label_last(last, found)
        if len(evidence) > 1:
            figure.legend(handles=scales.lines[1::2], loc="outside upper center", ncols=3)
    return figure


def _look(k: int) -> dict[str, Any]:
    return {"color": COLOURS[k % 5], "marker": "os^Dv"[k % 5]}


def _intervals(ax: Axes, quantities: Mapping[str, np.ndarray], k: int, shift: float) -> None:
    names = list(quantities)[:_MOST_ROWS]
    low, median, high = np.array([quantiles(quantities[name]) for name in names]).T
    rows = np.arange(len(names))
    gaps = np.full_like(low, np.nan)
    x, y = np.column_stack([low, high, gaps]).ravel(), np.repeat(rows + shift, 3)
    ax.plot(x, y, color=COLOURS[k % 5], linestyle="-")
    ax.plot(median, rows + shift, linestyle="", **_look(k))
    ax.set_yticks(rows, [literal(name).replace(", ", ",\n") for name in names])
    ax.set_ylim(len(names) - 0.5, -0.5)


def _label_last(ax: Axes, found: Evidence) -> None:
    ax.set(ylabel="share below this value", ylim=(0, 1))
    if found.simulated is None:
        ax.set(title="Nearness to singular", xlabel="det R", xlim=(-0.02, 1.02))
        return
    family = found.simulated.family
    ax.set(title="Outcomes", xlabel="success probability" if family == "bernoulli" else "outcome")
    if family == "poisson":
        ax.set_xscale("symlog", linthresh=1)
        ax.set_xlim(0, min(max(ax.get_xlim()[1], 10), 1e9))
    if found.plausible:
        view = ax.get_xlim()
        low, high = np.clip(found.plausible, *view)
        ax.axvspan(low, high, color=PALE, zorder=0)
        ax.set(title="Outcomes (grey: plausible)", xlim=view)
