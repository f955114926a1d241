"""Lesson 02: the prior that scale priors induce on a covariance."""

import numpy as np

import covprior as cp
from covprior.plots import RED, bin_heights

from ..display import estimate
from .core import Canvas, Explorer, Menu, Result, Slider, Try, between
from .example import COVARIANCE, SCALE_FAMILIES, percent

SCALES, EDGES = np.linspace(0, 2, 150), np.linspace(-0.3, 0.3, 42)


class InducedCovariance(Explorer):
    """The scale priors drive the prior on the covariance, exact beside simulated."""

    alt = "Left: the two scale priors. Right: the sharply peaked prior on the covariance."
    controls = {
        "s0": Slider("prior on τ₀: s₀ (kg)", 0.5, between(0.2, 1.5, 0.05)),
        "s1": Slider("prior on τ₁: s₁ (kg/month)", 0.2, between(0.1, 1, 0.05)),
        "family": Menu("family", "half-normal", list(SCALE_FAMILIES)),
    }
    tries = [
        Try(
            prompt="Double s₀, from 0.5 to 1. What happens to the mean absolute covariance?",
            start={},
            move="s0",
            notice="It doubles, from 0.032 to 0.064. It would double with s₁ too: only the "
            "product s₀s₁ matters to the covariance.",
        ),
        Try(
            prompt="Move s₁. Can you make the covariance prior lean to one side?",
            start={},
            move="s1",
            notice="No. The sign comes from ρ, and its prior is symmetric.",
        ),
        Try(
            prompt="Go down the menu. Compare the exact and simulated means for the half-Cauchy.",
            start={},
            move="family",
            notice="The exact mean is infinite. A simulation still returns a finite number, but "
            "it depends on a few huge draws, so each batch gives another. Even the plain mean "
            "E(Σ₀₁) does not exist then. For heavy tails, use the median.",
        ),
    ]

    def compute(self, s0: float, s1: float, family: str) -> Result:
        prior = cp.JointPrior([SCALE_FAMILIES[family](s) for s in (s0, s1)], cp.LKJ(dim=2, eta=1))
        cov = prior.sample(10_000, rng=0).cov[:, 0, 1]
        exact, batches = prior.cov_abs_mean()[0, 1], abs(cov).reshape(5, -1).mean(axis=1)
        found = estimate(abs(cov))
        if np.isinf(exact):
            found = ", ".join(f"{mean:.2f}" for mean in batches) + " in five batches of 2,000"
        return Result(
            f"Mean absolute covariance: exact {exact:.4g}, simulated {found}.\n"
            f"Median absolute covariance: {np.median(abs(cov)):.2g}. "
            f"Draws outside the picture: {percent(np.mean(abs(cov) > EDGES[-1]))}.",
            cov=cov,
            exact=exact,
            batches=batches,
            densities=[scale.pdf(SCALES) for scale in prior.scales],
            heights=bin_heights(cov, EDGES),
        )

    def setup(self, canvas: Canvas) -> None:
        left, right = canvas.axes
        left.set(xlabel="scale (kg, or kg/month)", ylabel="density", xlim=(0, 2), ylim=(0, 5))
        right.set(xlabel=COVARIANCE, ylabel="density", xlim=(-0.3, 0.3), ylim=(0, 45))
        left.set_title("What you write")
        right.set_title("What it induces")
        self.priors = (canvas.curve(left, label="τ₀"), canvas.curve(left, RED, "--", label="τ₁"))
        self.bars = canvas.live(right.stairs(EDGES[1:], EDGES, fill=True, alpha=0.6))
        left.legend(loc="upper right")

    def draw(self, result: Result) -> None:
        for line, density in zip(self.priors, result.densities, strict=True):
            line.set_data(SCALES, density)
        self.bars.set_data(result.heights)
