"""Single panels. Each function draws on the Axes that it is given, and returns it."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from numpy.typing import ArrayLike

from ..matrices import geometry
from ..matrices.covariance import decompose
from ..priors.draws import Draws
from ..priors.lkj import LKJ
from ..priors.pairwise import PairwisePrior
from ..support.arguments import Array, Distribution
from .style import BLUE, GREEN, GREY, PALE, RED

RHO = "correlation ρ"


def literal(text: str) -> str:
    """Keep Matplotlib from reading a user's name as mathematics."""
    return text.replace("$", r"\$")


def shortened(text: str, most: int) -> str:
    """Fit a user's name into a label. Names often differ at their ends, so cut the middle."""
    if len(text) > most:
        text = f"{text[: most // 3]}…{text[most // 3 + 1 - most :]}"
    return literal(text)


def plain_log_ticks(axis: Axis) -> None:
    """Label a logarithmic axis with a few plain numbers, such as 0.3 and 100."""
    low, high = axis.get_view_interval()
    decades = np.log10(high / low)
    steps = (1,) if decades > 2.5 else (1, 3) if decades > 1 else (1, 2, 3, 5, 7)
    axis.set_major_locator(ticker.LogLocator(subs=steps, numticks=4 if decades > 4 else 5))
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
    axis.set_minor_formatter(ticker.NullFormatter())


def bin_heights(values: ArrayLike, edges: Array) -> Array:
    """Give histogram heights whose area is the share of `values` between the edges."""
    return np.histogram(values, edges)[0] / (np.size(values) * np.diff(edges))


def histogram(
    ax: Axes, values: ArrayLike, low: float, high: float, *, bins: int = 50, **style: Any
) -> Axes:
    """Draw a histogram on the density scale; draws out of view still count in the total."""
    edges = np.linspace(low, high, bins + 1)
    look: dict[str, Any] = {"linewidth": 2, "baseline": None}
    if style.get("fill"):
        look = {"alpha": 0.35}
    ax.stairs(bin_heights(values, edges), edges, **look | style)
    ax.set(ylabel="density", xlim=(low, high))
    ax.set_ylim(bottom=0, auto=None)
    return ax


def density(ax: Axes, dist: Distribution, low: float, high: float, **style: Any) -> Axes:
    """Draw the density of a frozen SciPy distribution."""
    x = np.linspace(low, high, 802)[1:-1]
    ax.plot(x, dist.pdf(x), **style)
    ax.set(ylabel="density", xlim=(low, high))
    ax.set_ylim(bottom=0, auto=None)
    return ax


def marginal(ax: Axes, prior: LKJ, *, within: float | None = None, **style: Any) -> Axes:
    r"""Draw the density of one correlation, with :math:`|\rho|` < `within` shaded."""
    density(ax, prior.marginal(), -1, 1, **style)
    if within is not None:
        x = np.linspace(-within, within, 401)
        color = ax.lines[-1].get_color()
        ax.fill_between(x, prior.marginal().pdf(x), color=color, alpha=0.25, linewidth=0)
    ax.set(xlabel=RHO, xticks=[-1, -0.5, 0, 0.5, 1])
    return ax


def cloud(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> Axes:
    """Draw many points, small and translucent."""
    look: dict[str, Any] = {
        "marker": "o",
        "markersize": 3,
        "markeredgewidth": 0,
        "alpha": 0.4,
        "color": BLUE,
    }
    ax.plot(x, y, linestyle="", **look | style)
    return ax


def ellipse(ax: Axes, cov: ArrayLike, *, mass: float = 0.95, **style: Any) -> Axes:
    """Draw the ellipse that holds `mass` of two normal effects, for each matrix in `cov`."""
    tau, R = decompose(cov)
    if tau.shape[-1] != 2:
        raise ValueError(f"An ellipse shows two effects, not {tau.shape[-1]}. Pass a 2 x 2 block.")
    look: dict[str, Any] = {"color": GREY, "linestyle": "-"}
    for scales, rho in zip(tau.reshape(-1, 2), R[..., 0, 1].ravel(), strict=True):
        ax.plot(*geometry.ellipse(scales, float(rho), mass), **look | style)
    return ax


def lines(ax: Axes, coefficients: ArrayLike, x: ArrayLike, **style: Any) -> Axes:
    """Draw one line for each row (intercept, slope) of `coefficients`."""
    intercept, slope = np.transpose(coefficients)
    look: dict[str, Any] = {"color": BLUE, "linestyle": "-", "linewidth": 1.2, "alpha": 0.6}
    ax.plot(x, intercept + np.outer(np.asarray(x), slope), **look | style)
    return ax


def valid_slice(ax: Axes, a: float) -> Axes:
    """Shade the pairs (R[1, 2], R[0, 2]) that make a valid 3 x 3 matrix with R[0, 1] = a."""
    ax.fill(*geometry.valid_slice(a), facecolor=PALE, edgecolor=GREY, linestyle="--")
    ticks = [-1, 0, 1]
    ax.set(xlim=(-1.05, 1.05), ylim=(-1.05, 1.05), xticks=ticks, yticks=ticks, aspect=1)
    ax.set(xlabel="correlation ρ₁₂", ylabel="correlation ρ₀₂")
    return ax


def scale_against_rho(ax: Axes, draws: Draws, pair: tuple[int, int] = (0, 1), **style: Any) -> Axes:
    """Draw a correlation against the first of its two scales, on a logarithmic axis."""
    cloud(ax, draws.tau[:, pair[0]], draws.corr[:, *pair], **style)
    label = f"scale τ of {literal(draws.names[pair[0]])}"
    ax.set(xscale="log", xlabel=label, ylabel=RHO, ylim=(-1.05, 1.05), yticks=[-1, 0, 1])
    return ax


def written_and_obtained(ax: Axes, prior: PairwisePrior, pair: tuple[int, int]) -> Axes:
    """Draw the belief written for a pair over the marginal that it turns into."""
    rho = prior.sample(8000, rng=0)[:, *pair]
    histogram(ax, rho, -1, 1, bins=40, fill=True, color=BLUE, label="obtained")
    density(ax, prior.written(*pair), -1, 1, color=RED, linestyle="--", label="written")
    ax.set(xlabel=f"{RHO} of effects {pair[0]} and {pair[1]}")
    return ax


def groups(
    ax: Axes,
    simulated: Any,
    x: ArrayLike | None = None,
    *,
    draw: int = 0,
    most: int = 30,
    **style: Any,
) -> Axes:
    """Draw one simulated data set: each group's expected outcome, and its outcomes as dots.

    Parameters
    ----------
    ax : Axes
    simulated : Predictive
    x : array_like, shape (N,), optional
        The horizontal position of each row; the last column of Z by default.
    draw : int
        Which data set to show.
    most : int
        The largest number of groups to show.
    """
    x = simulated.Z[:, -1] if x is None else np.asarray(x)
    look: dict[str, Any] = {"color": BLUE, "linestyle": "-", "linewidth": 1.2, "alpha": 0.6} | style
    order = np.argsort(x)
    for group in range(min(most, len(simulated.labels))):
        rows = order[simulated.index[order] == group]
        # Matplotlib's axes overflow near the largest float.
        mean, y = np.minimum([simulated.mean[draw, rows], simulated.y[draw, rows]], 1e100)
        ax.plot(x[rows], mean, **look)
        cloud(ax, x[rows], y, color=look["color"])
    ax.set(xlabel="predictor", ylabel="outcome")
    return ax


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
