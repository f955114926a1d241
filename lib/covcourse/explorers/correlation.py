"""Explorers for lessons 04 to 06: valid matrices, and the LKJ prior on them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

import covprior as cp
from covprior import plots
from covprior.matrices import geometry
from covprior.plots import BLUE, GREY, RED
from covprior.plots.panels import RHO
from covprior.priors import correlation_law, lkj_factors

from ..display import estimate
from .base import ETAS, Explorer, slider, steps, strands

GRID = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 303)[1:-1])  # Dense near -1 and 1.


class ValidRegion(Explorer):
    """The correlations a and b shrink the interval that is left for c."""

    alt = "Left: the valid (b, c) for this a, an ellipse. Right: the determinant against c."

    def setup(self, *axes: Axes) -> dict[str, Any]:
        left, right = axes
        self.region = self.live(plots.valid_slice(left, 0).patches[-1])
        left.set_title("Valid for this a (grey)")
        right.axhline(0, color=GREY, linewidth=1)
        right.set(xlabel="correlation c", ylabel="det R", xlim=(-1.05, 1.05), ylim=(-1.1, 1.1))
        right.set_title("Allowed c (thick bar)")
        self.parabola = self.curve(right, GREY)
        self.bars = [self.curve(ax, linewidth=5, solid_capstyle="butt") for ax in axes]
        self.marks = [self.curve(ax, markersize=11, markeredgecolor="white") for ax in axes]
        return {
            "a": slider("a = R[0, 1]", 0.4, -1, 1, 0.01),
            "b": slider("b = R[1, 2]", -0.2, -1, 1, 0.01),
            "c": slider("c = R[0, 2]", 0.3, -1, 1, 0.01),
        }

    def update(self, a: float, b: float, c: float) -> str:
        R = geometry.three(a, b, c)
        report = cp.check_correlation(R)
        self.region.set_xy(geometry.valid_slice(a).T)  # type: ignore[attr-defined]
        self.parabola.set_data(GRID, np.linalg.det(geometry.three(a, b, GRID)))
        for mark, x, y in zip(self.marks, (b, c), (c, max(report.determinant, -1.05)), strict=True):
            mark.set(
                data=([x], [y]), marker="o" if report else "X", color="black" if report else RED
            )
        if max(abs(a), abs(b)) > 0.999:
            ends, text = (np.nan, np.nan), "With a or b at -1 or 1, no c is allowed."
        else:
            ends = cp.correlation_bounds(R, 0, 2)
            text = "c must lie strictly between {:.4f} and {:.4f}.".format(*ends)
        self.bars[0].set_data([b, b], ends)
        self.bars[1].set_data(ends, [0, 0])
        return f"{text}\n{report.reason}"


class Shape(Explorer):
    """The shape eta and an interval drive the shaded probability."""

    alt = "Left: the LKJ density with an interval shaded. Right: that probability against eta."

    def setup(self, *axes: Axes) -> dict[str, Any]:
        left, right = axes
        left.set(xlabel=RHO, ylabel="density", xlim=(-1.02, 1.02), ylim=(0, 2.3))
        left.set_title("Height is density, area is probability")
        right.set(xlabel="shape η", ylabel="probability of the interval", xscale="log")
        right.set(xlim=(0.09, 17), ylim=(-0.03, 1.03), title="The same interval at every η")
        right.set_xticks([0.1, 0.5, 1, 2, 5, 15], ["0.1", "0.5", "1", "2", "5", "15"])
        self.etas = np.geomspace(0.1, 15, 60)
        self.area = self.live(left.fill([0], [0], color=BLUE, alpha=0.3, linewidth=0)[0])
        self.density, self.trend = self.curve(left), self.curve(right, GREY)
        self.ends = self.curve(left, GREY, ":", linewidth=1.5)
        self.mark = self.curve(right, marker="o", markersize=10)
        return {
            "eta": steps("shape η", 2, ETAS),
            "interval": slider("interval", (-0.5, 0.5), -1, 1, 0.05),
        }

    def update(self, eta: float, interval: tuple[float, float]) -> str:
        rho, (low, high) = cp.LKJ(dim=2, eta=eta).marginal(), interval
        self.density.set_data(GRID, rho.pdf(GRID))
        x = GRID.clip(low, high).clip(GRID[0], GRID[-1])
        self.area.set_xy(np.column_stack([[x[0], *x, x[-1]], [0, *rho.pdf(x), 0]]))
        ends = np.array([[low], [high]])
        self.ends.set_data(strands(ends, [0, 3]))
        self.trend.set_data(self.etas, np.diff(correlation_law.cdf(ends, self.etas), axis=0)[0])
        probability = rho.cdf(high) - rho.cdf(low)
        self.mark.set_data([eta], [probability])
        text = f"P({low:.2f} < ρ < {high:.2f}) = {probability:.4f}. Density at 0: {rho.pdf(0):.3f}."
        if high - low < 1e-9:
            return text + "\nAn interval with no width has no probability, whatever the density."
        return text + ("\nThe density grows without limit toward -1 and 1." if eta < 1 else "")


class Dimension(Explorer):
    """Dimension and eta drive the marginal, a pair of correlations and the determinant."""

    alt = "The density of one correlation, a scatter of two, and the law of the determinant."
    panels = 3

    def setup(self, *axes: Axes) -> dict[str, Any]:
        left, middle, right = axes
        self.noise = np.random.default_rng(0).standard_normal((1000, 15, 15))
        left.set(xlabel=RHO, ylabel="density", xlim=(-1, 1), ylim=(0, 2.7), title="One correlation")
        self.density = self.curve(left, label="this q")
        self.bivariate = self.curve(left, RED, "--", label="q = 2")
        left.legend(loc="upper left", handlelength=1.4)
        middle.set(xlabel="R[0, 1]", ylabel="R[0, 2]", xlim=(-1.05, 1.05), ylim=(-1.05, 1.05))
        middle.set(title="Two correlations", yticks=[-1, 0, 1])
        self.cloud = self.dots(middle)
        right.set(xlabel="det R", ylabel="share below this value", xscale="log", xlim=(1e-10, 1.5))
        right.set(ylim=(0, 1.02), title="Determinant", xticks=[1e-9, 1e-6, 1e-3, 1])
        right.axvline(0.1, color=GREY, linestyle=":", linewidth=1.5)
        self.cdf = self.curve(right)
        return {"q": steps("dimension q", 5, range(2, 16)), "eta": steps("shape η", 1, ETAS)}

    def update(self, q: int, eta: float) -> str:
        prior = cp.LKJ(dim=q, eta=eta)
        self.density.set_data(GRID, prior.marginal().pdf(GRID))
        self.bivariate.set_data(GRID, correlation_law.pdf(GRID, eta))
        L = lkj_factors(prior, self.noise)  # Its first column is the first column of R.
        self.cloud.set_data(L[:, 1, 0], L[:, 2, 0] if q > 2 else np.zeros(len(L)))
        det = np.sort(np.einsum("nkk->nk", L).prod(axis=1) ** 2)
        self.cdf.set_data(det.clip(1e-11), np.linspace(0, 1, len(det)))
        text = (
            f"P(|ρ| < 0.5) = {prior.prob_within(0.5):.3f}, exactly. "
            f"P(det R < 0.1), left of the dotted line: {estimate(det < 0.1)}, simulated."
        )
        return text + ("\nTwo effects have only one correlation, so the dots lie flat." * (q == 2))
