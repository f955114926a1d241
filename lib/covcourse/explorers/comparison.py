"""Explorers for lessons 08 and 09: one prior against another, and against data."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy import stats

import covprior as cp
from covprior.inference.grid import rho_likelihood, rho_posterior
from covprior.plots import BLUE, GREY, PALE, RED
from covprior.plots.panels import RHO
from covprior.priors import Prior

from .base import ETAS, Explorer, menu, steps, strands

_PRIORS: dict[str, Callable[[], Prior]] = {
    "half-normal(s), LKJ(1)": lambda: cp.JointPrior([cp.half_normal(1)] * 2, cp.LKJ(dim=2, eta=1)),
    "half-t(2, s), LKJ(1)": lambda: cp.JointPrior([cp.half_t(2, 1)] * 2, cp.LKJ(dim=2, eta=1)),
    "inverse Wishart(3, s²I)": lambda: cp.InverseWishart(df=3, scale=np.eye(2)),
    "inverse Wishart(8, s²I)": lambda: cp.InverseWishart(df=8, scale=np.eye(2)),
    "Huang-Wand(s)": lambda: cp.HuangWand(scales=[1, 1]),
    "decov(scale = s)": lambda: cp.Decov(dim=2),
}


@cache
def _unit_draws(name: str) -> tuple[cp.Draws, float]:
    """Draws at s = 1, which any other s only stretches, and their rank correlation."""
    draws = _PRIORS[name]().sample(10_000, rng=0)
    return draws, stats.spearmanr(draws.tau[:, 0], abs(draws.corr[:, 0, 1])).statistic


class TwoPriors(Explorer):
    """Two priors side by side: does the scale say anything about the correlation?"""

    alt = "For each of two priors, draws of the correlation against the intercept's scale."

    def setup(self, *axes: Axes) -> dict[str, Any]:
        for ax in axes:
            ax.set(xscale="log", xlim=(0.003, 100), ylim=(-1.05, 1.05), yticks=[-1, 0, 1])
            ax.set(xlabel="scale τ₀ (kg); dotted at 0.2", ylabel=RHO, title=" ")
            ax.axvline(0.2, color=GREY, linestyle=":", linewidth=1.5)
        self.clouds = self.dots(axes[0]), self.dots(axes[1], color=RED)
        self.titles = [
            self.live(ax.text(0.5, 1.04, "", transform=ax.transAxes, ha="center")) for ax in axes
        ]
        return {
            "left": menu("left prior", "half-normal(s), LKJ(1)", list(_PRIORS)),
            "right": menu("right prior", "inverse Wishart(3, s²I)", list(_PRIORS)),
            "s": steps("size s (kg)", 1, [0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5]),
        }

    def update(self, left: str, right: str, s: float) -> str:
        lines = []
        for name, cloud, title in zip((left, right), self.clouds, self.titles, strict=True):
            draws, coupling = _unit_draws(name)
            tau = s * draws.tau[:, 0]
            cloud.set_data(tau[:1200], draws.corr[:1200, 0, 1])
            title.set_text(name)
            lines.append(
                f"{name}: τ₀ < 0.2 in {np.mean(tau < 0.2):.0%} of 10,000 draws; "
                f"rank correlation of τ₀ with |ρ|: {round(coupling, 2) + 0.0:.2f}."
            )
        return "\n".join(lines)


EDGES = np.linspace(-1, 1, 41)
CENTRES = (EDGES[1:] + EDGES[:-1]) / 2
SUBJECTS = [3, 4, 6, 9, 12, 15, 18]


@cache
def sleep_likelihood(subjects: int) -> np.ndarray:
    """Return the likelihood of rho at `CENTRES`, from the study's first subjects."""
    subject, days, reaction = (column[: 10 * subjects] for column in cp.sleepstudy())
    Z = np.column_stack([np.ones(len(days)), days])
    model = cp.MixedModel(y=reaction, X=Z, Z=Z, groups=subject)
    grids = [np.geomspace(0.2, 400, 30), np.geomspace(1, 300, 26), np.geomspace(18, 48, 10)]
    return rho_likelihood(model, CENTRES, [cp.half_t(3, 59.3)] * 3, grids)


class PriorAndData(Explorer):
    """The shape eta and the number of subjects drive the posterior of the correlation."""

    alt = "Left: reaction times of the subjects in use. Right: prior and posterior of rho."

    def setup(self, *axes: Axes) -> dict[str, Any]:
        left, right = axes
        self.likelihoods = {count: sleep_likelihood(count) for count in SUBJECTS}
        self.reaction = cp.sleepstudy().reaction.reshape(18, 10)
        left.plot(*strands(range(10), self.reaction), color=PALE, linewidth=1)
        left.set(xlabel="day of the study", ylabel="reaction time (ms)", title="Subjects in use")
        self.data = self.curve(left, linewidth=1.2)
        right.set(xlabel=RHO, ylabel="density", xlim=(-1, 1), ylim=(0, 2.7))
        right.set_title("Before and after the data")
        self.prior = self.curve(right, GREY, "--", label="prior")
        self.posterior = self.curve(right, BLUE, label="posterior")
        right.legend(loc="upper left")
        return {"eta": steps("shape η", 1, ETAS), "subjects": steps("subjects", 18, SUBJECTS)}

    def update(self, eta: float, subjects: int) -> str:
        self.data.set_data(strands(range(10), self.reaction[:subjects]))
        before = rho_posterior(EDGES, np.ones(len(CENTRES)), eta)
        after = rho_posterior(EDGES, self.likelihoods[subjects], eta)
        self.prior.set_data(CENTRES, before / np.diff(EDGES))
        self.posterior.set_data(CENTRES, after / np.diff(EDGES))
        large = abs(CENTRES) > 0.5
        return (
            f"P(|ρ| > 0.5): {before[large].sum():.2f} before the data, {after[large].sum():.2f} "
            f"after. Posterior mean of ρ: {after @ CENTRES:.2f}."
        )
