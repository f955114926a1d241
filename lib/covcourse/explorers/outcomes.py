"""Explorers for lessons 07 and 10: from a prior to simulated infants."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

import covprior as cp
from covprior.plots import GREY, PALE, RED
from covprior.plots.panels import RHO
from covprior.priors import lkj_factors

from ..display import estimate
from .base import ETAS, Explorer, menu, steps, strands
from .correlation import GRID
from .example import AGE, BIRTH_WEIGHT, GROWTH, SCALE_FAMILIES, WEIGHT


class _Outcome(NamedTuple):
    label: str
    beta: tuple[float, float]
    plausible: tuple[float, float]
    view: tuple[float, float]


_OUTCOMES = {
    "gaussian": _Outcome(WEIGHT, (BIRTH_WEIGHT, GROWTH), (1.5, 14), (-10, 30)),
    "bernoulli": _Outcome("P(sleeps through)", (-1.5, 0.3), (0.02, 0.98), (-0.03, 1.03)),
    "poisson": _Outcome("wakings per night", (1.1, -0.1), (0.1, 12), (1e-3, 1e4)),
}
_SIZES = [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 2.5]


class _Infants:
    """The curves of 30 infants. Those that leave the plausible band are dashed."""

    def __init__(self, explorer: Explorer, ax: Axes) -> None:
        self._fine = explorer.curve(ax, linewidth=1.1)
        self._absurd = explorer.curve(ax, RED, "--", linewidth=1.3)

    def show(self, ages: np.ndarray, curves: np.ndarray, low: float, high: float) -> np.ndarray:
        """Draw the first 30 curves, and return where each of them all is outside the band."""
        outside = (curves < low) | (curves > high)
        strays = outside[:30].any(axis=1)
        self._fine.set_data(strands(ages, curves[:30][~strays]))
        self._absurd.set_data(strands(ages, curves[:30][strays]))
        return outside


class SimulatedGroups(Explorer):
    """The prior, the family and the predictor's range drive simulated infants."""

    alt = "Left: 30 simulated infants over a plausible band. Right: the share outside it, by age."

    def setup(self, *axes: Axes) -> dict[str, Any]:
        left, right = axes
        self.family = ""
        left.set(xlabel=AGE, xlim=(0, 12), title="30 infants (grey: plausible)")
        right.set(xlabel=AGE, ylabel="share outside the band", xlim=(0, 12), ylim=(-0.04, 1))
        right.set_title("2,000 infants")
        self.band = left.axhspan(0, 1, color=PALE)
        self.infants = _Infants(self, left)
        self.share = self.curve(right, RED, marker="o", markersize=5)
        return {
            "s0": steps("intercept prior s₀", 0.5, _SIZES),
            "s1": steps("slope prior s₁", 1, _SIZES),
            "last": steps("last visit (months)", 6, range(3, 13)),
            "family": menu("family", "gaussian", list(_OUTCOMES)),
        }

    def update(self, s0: float, s1: float, last: int, family: str) -> str:
        outcome = _OUTCOMES[family]
        low, high = outcome.plausible
        if family != self.family:
            self.family, scale = family, "log" if family == "poisson" else "linear"
            self.band.set(y=low, height=high - low)
            self.axes[0].set_ylim(1, 2)  # Valid on either scale.
            self.axes[0].set(yscale=scale, ylabel=outcome.label)
            self.axes[0].set_ylim(outcome.view)
            self.axes_changed()
        ages = np.linspace(0, last, 13)
        prior = cp.JointPrior([cp.half_normal(s0), cp.half_normal(s1)], cp.LKJ(dim=2, eta=2))
        Z, one_infant = np.column_stack([np.ones(13), ages]), np.zeros(13)
        mean = cp.prior_predictive(
            prior, Z, one_infant, family=family, beta=outcome.beta, n=2000, rng=0
        ).mean
        outside = self.infants.show(ages, mean, low, high)
        self.share.set_data(ages, outside.mean(axis=0))
        return (
            f"Share of expected outcomes outside {low:g} to {high:g}. "
            f"At birth: {estimate(outside[:, 0])}. At month {last}: {estimate(outside[:, -1])}."
        )


class Workbench(Explorer):
    """A whole prior on three effects, with its consequences and its code."""

    alt = "Simulated growth curves with an illness at month 3, and the prior on each correlation."

    def setup(self, *axes: Axes) -> dict[str, Any]:
        left, right = axes
        rng = np.random.default_rng(4)
        self.noise, self.z = (rng.standard_normal((2000, 3, 3)), rng.standard_normal((2000, 3)))
        self.ages = np.arange(7)
        self.Z = np.column_stack([np.ones(7), self.ages, self.ages == 3])
        left.axhspan(1.5, 11, color=PALE)
        left.set(xlabel=AGE, ylabel=WEIGHT, xlim=(0, 6), ylim=(-3, 18))
        left.set_title("30 infants (grey: plausible)")
        right.set(xlabel=RHO, ylabel="density", xlim=(-1, 1), ylim=(0, 2.3))
        right.set_title("Each of the three correlations")
        self.infants, self.density = _Infants(self, left), self.curve(right, GREY)
        return {
            "s0": steps("birth s₀ (kg)", 0.5, _SIZES),
            "s1": steps("growth s₁ (kg/month)", 0.2, _SIZES),
            "s2": steps("illness s₂ (kg)", 0.15, _SIZES),
            "eta": steps("shape η", 2, ETAS),
            "family": menu("family", "half-normal", list(SCALE_FAMILIES)),
        }

    def update(self, s0: float, s1: float, s2: float, eta: float, family: str) -> str:
        scales, corr = ([SCALE_FAMILIES[family](s) for s in (s0, s1, s2)], cp.LKJ(dim=3, eta=eta))
        self.prior = cp.JointPrior(scales, corr, names=["intercept", "month", "ill"])
        rng = np.random.default_rng(2)
        tau = np.column_stack([scale.rvs(2000, random_state=rng) for scale in scales])
        b = tau * np.einsum("nkj,nj->nk", lkj_factors(corr, self.noise), self.z)
        weights = (b + [BIRTH_WEIGHT, GROWTH, -0.2]) @ self.Z.T
        outside = self.infants.show(self.ages, weights, 1.5, 11)
        self.density.set_data(GRID, corr.marginal().pdf(GRID))
        limits = ", ".join(f"{scale.ppf(0.95):.2f}" for scale in scales)
        return (
            f"Share of expected weights outside 1.5 to 11 kg: {estimate(outside.mean(axis=1))} "
            f"over all ages, {estimate(outside[:, -1])} at month 6.\n"
            f"P(|ρ| < 0.5) = {corr.prob_within(0.5):.2f}. 95% limits of the scales: {limits}."
        )
