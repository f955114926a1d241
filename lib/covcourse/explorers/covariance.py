"""Explorers for lessons 01 to 03: one covariance matrix, then priors on it."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

import covprior as cp
from covprior import plots
from covprior.matrices import geometry
from covprior.matrices.covariance import rescale
from covprior.plots import BLUE, GREY, RED
from covprior.plots.panels import bin_heights

from ..display import estimate
from .base import Explorer, menu, slider, strands
from .example import AGE, BIRTH_WEIGHT, COVARIANCE, GROWTH, SCALE_FAMILIES, WEIGHT

UNIFORM = cp.LKJ(dim=2, eta=1)


class OneMatrix(Explorer):
    """Two scales and a correlation drive the matrix, the effects and the infants' lines."""

    alt = "Left: a cloud of infants' effects in an ellipse. Right: their growth lines."

    def setup(self, *axes: Axes) -> dict[str, Any]:
        left, right = axes
        left.set(xlabel="intercept effect b₀ (kg)", ylabel="slope effect b₁ (kg/month)")
        left.set(xlim=(-2.2, 2.2), ylim=(-1.1, 1.1), title="300 infants, 95% ellipse")
        right.set(xlabel=AGE, ylabel=WEIGHT, xlim=(0, 6), ylim=(1, 12), title="20 of them")
        self.z = np.random.default_rng(3).standard_normal((2, 300))
        # Give the 20 infants on show exactly the population's mean and covariance.
        few = self.z[:, :20] - self.z[:, :20].mean(axis=1, keepdims=True)
        self.z[:, :20] = np.linalg.solve(np.linalg.cholesky(np.cov(few)), few)
        self.cloud, self.ring = self.dots(left, markersize=4), self.curve(left, GREY)
        self.heavy = self.curve(right, RED, "--", linewidth=1.3, label="born above average")
        self.light = self.curve(right, linewidth=1.3, label="born below average")
        right.legend(loc="upper left")
        return {
            "tau0": slider("τ₀ (kg)", 0.4, 0.05, 0.8, 0.05),
            "tau1": slider("τ₁ (kg/month)", 0.3, 0.02, 0.4, 0.02),
            "rho": slider("correlation ρ", -0.6, -1, 1, 0.05),
        }

    def update(self, tau0: float, tau1: float, rho: float) -> str:
        tau, ages = np.array([tau0, tau1]), np.array([0, 6])
        b0, b1 = geometry.factor(tau, rho) @ self.z
        self.cloud.set_data(b0, b1)
        self.ring.set_data(geometry.ellipse(tau, rho))
        weights = BIRTH_WEIGHT + b0[:20, None] + (GROWTH + b1[:20, None]) * ages
        self.heavy.set_data(strands(ages, weights[b0[:20] > 0]))
        self.light.set_data(strands(ages, weights[b0[:20] <= 0]))
        (v0, c), (_, v1) = rescale(tau, np.array([[1, rho], [rho, 1]]))
        text = f"Σ = [[{v0:.4f}, {c:.4f}], [{c:.4f}, {v1:.4f}]].\n"
        if abs(rho) > 0.999:
            return text + "Not valid: the determinant is 0, and the intercept fixes the slope."
        return text + f"Positive definite, with determinant {v0 * v1 - c**2:.4g}."


class InducedCovariance(Explorer):
    """The scale priors drive the prior on the covariance, exact beside simulated."""

    alt = "Left: the two scale priors. Right: the sharply peaked prior on the covariance."

    def setup(self, *axes: Axes) -> dict[str, Any]:
        left, right = axes
        left.set(xlabel="scale (kg, or kg/month)", ylabel="density", xlim=(0, 2), ylim=(0, 5))
        right.set(xlabel=COVARIANCE, ylabel="density", xlim=(-0.3, 0.3), ylim=(0, 45))
        left.set_title("What you write")
        right.set_title("What it induces")
        self.x, self.edges = np.linspace(0, 2, 150), np.linspace(-0.3, 0.3, 42)
        self.priors = (self.curve(left, label="τ₀"), self.curve(left, RED, "--", label="τ₁"))
        self.bars = self.live(right.stairs(self.edges[1:], self.edges, fill=True, alpha=0.6))
        left.legend()
        return {
            "s0": slider("s₀ (kg)", 0.5, 0.2, 1.5, 0.05),
            "s1": slider("s₁ (kg/month)", 0.2, 0.1, 1, 0.05),
            "family": menu("family", "half-normal", list(SCALE_FAMILIES)),
        }

    def update(self, s0: float, s1: float, family: str) -> str:
        prior = cp.JointPrior([SCALE_FAMILIES[family](s) for s in (s0, s1)], UNIFORM)
        for line, scale in zip(self.priors, prior.scales, strict=True):
            line.set_data(self.x, scale.pdf(self.x))
        cov = prior.sample(10_000, rng=0).cov[:, 0, 1]
        self.bars.set_data(bin_heights(cov, self.edges))
        exact, hidden = prior.cov_abs_mean()[0, 1], np.mean(abs(cov) > 0.3)
        found = estimate(abs(cov))
        if np.isinf(exact):
            batches = ", ".join(f"{mean:.2f}" for mean in abs(cov).reshape(5, -1).mean(axis=1))
            found = f"{batches} in five batches of 2,000"
        text = f"Mean absolute covariance: exact {exact:.4g}, simulated {found}.\n"
        text += f"Median absolute covariance: {np.median(abs(cov)):.2g}. "
        return text + f"{hidden:.1%} of the draws lie outside the picture."


class SameMarginals(Explorer):
    """Dependence moves the covariance while the marginals stay still."""

    alt = "The scales' histograms, the two scales together, and the covariance's histogram."
    panels = 3

    def setup(self, *axes: Axes) -> dict[str, Any]:
        left, middle, right = axes
        self.scales = [cp.half_normal(0.5), cp.half_normal(0.2)]
        self.scale_edges, self.edges = (np.linspace(0, 1.5, 21), np.linspace(-0.3, 0.3, 26))
        self.margins = []
        for scale, color, name in zip(self.scales, (BLUE, RED), ("τ₀", "τ₁"), strict=True):
            plots.density(left, scale, 0, 1.5, label=name)
            bars = left.stairs(np.zeros(20), self.scale_edges, fill=True, color=color, alpha=0.3)
            self.margins.append(self.live(bars))
        left.set(xlabel="scale (kg, or kg/month)", ylim=(0, 4.5), title="Marginals")
        left.legend()
        self.up = self.dots(middle, marker="^", markersize=4.5, alpha=0.6, label="ρ > 0")
        self.down = self.dots(middle, color=RED, markersize=4, alpha=0.6, label="ρ < 0")
        middle.set(xlabel="τ₀ (kg)", ylabel="τ₁ (kg/month)", xlim=(0, 1.7), ylim=(0, 0.8))
        middle.set_title("Together")
        middle.legend(
            loc="upper left", ncols=2, columnspacing=0.3, handletextpad=0, markerscale=1.5
        )
        self.bars = self.live(right.stairs(np.ones(25), self.edges, fill=True, alpha=0.6))
        plain = bin_heights(self._draws(0, 0).cov[:, 0, 1], self.edges)
        self.live(right.stairs(plain, self.edges, color=GREY, linewidth=1.5, label="independent"))
        right.set(xlabel=COVARIANCE, ylabel="density (log axis)", yscale="log", ylim=(0.02, 150))
        right.set_title("Covariance")
        right.legend(loc="upper left")
        return {
            "dependence": slider("scale_dependence", 0.5, 0, 1, 0.05),
            "tie": slider("corr_dependence", 0, -1, 1, 0.1),
        }

    def _draws(self, dependence: float, tie: float) -> cp.Draws:
        # Exactly 0 would take a shortcut through other random numbers, and the dots would jump.
        prior = cp.JointPrior(
            self.scales, UNIFORM, scale_dependence=max(dependence, 1e-12), corr_dependence=tie
        )
        return prior.sample(8000, rng=2)

    def update(self, dependence: float, tie: float) -> str:
        draws = self._draws(dependence, tie)
        for bars, tau in zip(self.margins, draws.tau.T, strict=True):
            bars.set_data(bin_heights(tau, self.scale_edges))
        rho, cov = draws.corr[:, 0, 1], draws.cov[:, 0, 1]
        self.up.set_data(draws.tau[:500][rho[:500] > 0].T)
        self.down.set_data(draws.tau[:500][rho[:500] <= 0].T)
        self.bars.set_data(bin_heights(cov, self.edges))
        return (
            f"Simulated means. Correlation: {estimate(rho)}. Covariance: {estimate(cov)}.\n"
            f"Absolute covariance: {estimate(abs(cov))}."
        )
