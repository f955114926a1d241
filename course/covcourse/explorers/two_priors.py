"""Lesson 08: one prior against another."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy import stats

import covprior as cp
from covprior.plots import GREY, RED, RHO
from covprior.priors import Prior

from .core import Canvas, Explorer, Menu, Result, Slider, Try
from .example import percent

HALF_T, HUANG_WAND = "half-t(2, s), LKJ(1)", "Huang-Wand(s)"
WISHART_3, WISHART_8 = "inverse Wishart(3, s²I)", "inverse Wishart(8, s²I)"
_PRIORS: dict[str, Callable[[], Prior]] = {
    "half-normal(s), LKJ(1)": lambda: cp.JointPrior([cp.half_normal(1)] * 2, cp.LKJ(dim=2, eta=1)),
    HALF_T: lambda: cp.JointPrior([cp.half_t(2, 1)] * 2, cp.LKJ(dim=2, eta=1)),
    WISHART_3: lambda: cp.InverseWishart(df=3, scale=np.eye(2)),
    WISHART_8: lambda: cp.InverseWishart(df=8, scale=np.eye(2)),
    HUANG_WAND: lambda: cp.HuangWand(scales=[1, 1]),
    "decov(s)": lambda: cp.Decov(dim=2),
}
DOTS = 1200


@cache
def _unit_draws(name: str) -> tuple[np.ndarray, np.ndarray, float]:
    """Draw a scale and rho at s = 1, which any other s only stretches, and rank-correlate them."""
    draws = _PRIORS[name]().sample(10_000, rng=0)
    tau, rho = draws.tau[:, 0], draws.corr[:, 0, 1]
    return tau, rho, stats.spearmanr(tau, abs(rho)).statistic


class TwoPriors(Explorer):
    """Two priors side by side: does the scale say anything about the correlation?"""

    alt = "For each of two priors, draws of the correlation against the intercept's scale."
    controls = {
        "left": Menu("left prior", "half-normal(s), LKJ(1)", list(_PRIORS)),
        "right": Menu("right prior", WISHART_3, list(_PRIORS)),
        "s": Slider("s of both priors (kg)", 1, [0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5]),
    }
    tries = [
        Try(
            prompt="Lower s until the inverse Wishart allows scales below 0.2. What does it now "
            "say about a scale of 1?",
            start={},
            move="s",
            notice="The cloud slides left and keeps its shape. A scale of 1 is now far out in the "
            "tail, where the correlation is near ±1. If the data insist on that scale, the prior "
            "will push ρ to an extreme. Lesson 09 shows it happening.",
        ),
        Try(
            prompt="With half-t(2) on both sides, change the right one to Huang-Wand. Where do "
            "they differ?",
            start={"left": HALF_T, "right": HALF_T},
            move="right",
            notice="At the largest scales, where Huang-Wand thins out in the middle and crowds "
            "toward ±1. At small scales it does the reverse, and avoids ±1.",
        ),
        Try(
            prompt="Both inverse Wisharts have 3 degrees of freedom. Give the right one 8.",
            start={"left": WISHART_3},
            move="right",
            notice="More degrees of freedom pull the correlation toward zero, and also squeeze "
            "the scale into a narrow band. You cannot have one without the other.",
        ),
    ]

    def compute(self, left: str, right: str, s: float) -> Result:
        names = (left, right)
        unit, rho, dependences = map(np.array, zip(*map(_unit_draws, names), strict=True))
        lines = [
            f"{name}: τ₀ < 0.2 in {percent(np.mean(tau < 0.2))} of 10,000 draws; "
            f"rank correlation of τ₀ with |ρ|: {dependence:z.2f}."
            for name, tau, dependence in zip(names, s * unit, dependences, strict=True)
        ]
        return Result("\n".join(lines), names=names, tau=s * unit, rho=rho)

    def setup(self, canvas: Canvas) -> None:
        self.clouds = canvas.dots(canvas.axes[0]), canvas.dots(canvas.axes[1], color=RED)
        self.titles = []
        for ax in canvas.axes:
            ax.set(xscale="log", xlim=(0.003, 100), ylim=(-1.05, 1.05), yticks=[-1, 0, 1])
            ax.set(xlabel="scale τ₀ (kg); dotted at 0.2", ylabel=RHO, title=" ")
            ax.axvline(0.2, color=GREY, linestyle=":", linewidth=1.5)
            title = ax.text(0.5, 1.04, "", transform=ax.transAxes, ha="center")
            self.titles.append(canvas.live(title))

    def draw(self, result: Result) -> None:
        for k, (cloud, title) in enumerate(zip(self.clouds, self.titles, strict=True)):
            cloud.set_data(result.tau[k, :DOTS], result.rho[k, :DOTS])
            title.set_text(result.names[k])
