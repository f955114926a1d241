"""Pictures of the geometry behind a correlation matrix."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..matrices import geometry
from ..support.arguments import Array
from .style import BLUE, GREEN, GREY, PALE, RED


def valid_region(ax: Any) -> Any:
    """Draw the valid 3 x 3 matrices inside the cube of all triples, on a 3D Axes."""
    levels = np.cos(np.linspace(0, np.pi, 41))
    rho12, rho02 = np.array([geometry.valid_slice(rho01) for rho01 in levels]).transpose(1, 0, 2)
    rho01 = np.broadcast_to(levels[:, None], rho12.shape)
    ax.plot_surface(rho12, rho02, rho01, color=BLUE, alpha=0.3, linewidth=0, rcount=41, ccount=80)
    for level in (-0.9, -0.5, 0, 0.5, 0.9):
        ax.plot(*geometry.valid_slice(level), level, color=BLUE, linestyle="-", linewidth=1.2)
    for first in (-1, 1):
        for second in (-1, 1):
            edge = [[-1, 1], [first] * 2, [second] * 2]
            for turn in range(3):
                ax.plot(*np.roll(edge, turn, axis=0), color=GREY, linestyle="-", linewidth=0.6)
    ends = [-1, 0, 1]
    ax.set(xlabel="ρ₁₂", ylabel="ρ₀₂", zlabel="ρ₀₁", xticks=ends, yticks=ends, zticks=ends)
    ax.set_box_aspect((1, 1, 1), zoom=0.92)
    ax.view_init(elev=16, azim=-28)
    ax.grid(False)
    return ax


def eigen_axes(ax: Axes, rho: float) -> Axes:
    """Draw the one-SD ellipse of two standardised effects, and each eigenvalue on its axis."""
    one_sd = -np.expm1(-0.5)
    ax.fill(*geometry.ellipse([1, 1], rho, one_sd), facecolor=PALE, edgecolor=GREY)
    values, directions = np.linalg.eigh([[1, rho], [rho, 1]])
    for value, direction, colour in zip(values, directions.T, (RED, BLUE), strict=True):
        upward = direction * np.sign(direction[1])
        tip = np.sqrt(value) * upward
        _arrow(ax, tip, colour)
        x, y = tip + 0.3 * upward
        ax.text(x, y, f"{value:.2g}", color=colour, ha="center", va="center")
    ax.set(xlim=(-1.5, 1.5), ylim=(-1.5, 1.5), aspect=1, xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    ax.set(xlabel="z₀", ylabel="z₁")
    return ax


def cholesky_arrows(ax: Axes, L: ArrayLike) -> Axes:
    """Draw the two rows of a 2 x 2 Cholesky factor as arrows, and the shadow that is rho."""
    first, second = np.asarray(L, dtype=float)
    angle = np.linspace(0, np.pi, 100)
    ax.plot(np.cos(angle), np.sin(angle), color=PALE, linestyle="-")
    ax.plot([second[0]] * 2, [0, second[1]], color=GREY, linestyle=":", linewidth=1.3)
    ax.plot([0, second[0]], [-0.07, -0.07], color=GREEN, linestyle="-", linewidth=4)
    _arrow(ax, first, BLUE)
    _arrow(ax, second, RED)
    ax.text(1.06, 0, "row 0", color=BLUE, va="center")
    ax.text(1.13 * second[0], 1.13 * second[1], "row 1", color=RED, ha="center")
    ax.text(second[0] / 2, -0.16, "ρ", color=GREEN, ha="center", va="top")
    ax.set(xlim=(-1.15, 1.6), ylim=(-0.35, 1.3), aspect=1, xticks=[-1, 0, 1], yticks=[0, 1])
    return ax


def _arrow(ax: Axes, tip: Array, colour: str) -> None:
    look = {"arrowstyle": "-|>", "color": colour, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", xy=(tip[0], tip[1]), xytext=(0, 0), arrowprops=look)
