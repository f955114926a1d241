"""Lesson 07: from a prior to simulated infants."""

from typing import NamedTuple

import numpy as np

import covprior as cp
from covprior.plots import PALE, RED

from ..display import estimate
from .core import Canvas, Explorer, Menu, Result, Slider, Try
from .example import AGE, BIRTH_WEIGHT, GROWTH, SIZES, WEIGHT, Infants


class _Outcome(NamedTuple):
    label: str
    beta: tuple[float, float]
    plausible: tuple[float, float]
    view: tuple[float, float]
    axis: str = "linear"


_OUTCOMES = {
    "gaussian": _Outcome(WEIGHT, (BIRTH_WEIGHT, GROWTH), (1.5, 14), (-10, 30)),
    "bernoulli": _Outcome("P(sleeps through)", (-1.5, 0.3), (0.02, 0.98), (-0.03, 1.03)),
    "poisson": _Outcome("wakings per night", (1.1, -0.1), (0.1, 12), (1e-3, 1e4), "log"),
}


class SimulatedGroups(Explorer):
    """The prior, the family and the predictor's range drive simulated infants."""

    alt = "Left: 30 simulated infants over a plausible band. Right: the share outside it, by age."
    controls = {
        "s0": Slider("prior on τ₀: s₀", 0.5, SIZES),
        "s1": Slider("prior on τ₁: s₁", 1, SIZES),
        "last": Slider("last visit (months)", 6, range(3, 13)),
        "family": Menu("family", "gaussian", list(_OUTCOMES)),
    }
    tries = [
        Try(
            prompt="Lower s₁ until fewer than 1% of the infants are outside the band at month 6.",
            start={},
            move="s1",
            notice="0.3 is borderline, and 0.2 will do.",
        ),
        Try(
            prompt="Keep s₁ = 0.2, and move the last visit to month 12.",
            start={"s1": 0.2},
            move="last",
            notice="The same prior now fails. A prior is reasonable only for a stated range. "
            "(The straight line is to blame too: real growth slows down.)",
        ),
        Try(
            prompt="With s₁ = 0.1, raise s₀. At what age are the most infants outside the band?",
            start={"s1": 0.1},
            move="s0",
            notice="At birth, when the average infant is nearest the lower edge of the band. A "
            "large s₁ does the opposite: it has no effect at birth, and more with each month.",
        ),
        Try(
            prompt="This prior suits the weights. Switch the family.",
            start={"s1": 0.2},
            move="family",
            notice="The same numbers now mean log odds or log rates, so they must be judged "
            "afresh. A scale prior cannot be carried from one family to another.",
        ),
    ]

    def compute(self, s0: float, s1: float, last: float, family: str) -> Result:
        outcome, ages = _OUTCOMES[family], np.linspace(0, last, 13)
        prior = cp.JointPrior([cp.half_normal(s0), cp.half_normal(s1)], cp.LKJ(dim=2, eta=2))
        Z, one_infant = np.column_stack([np.ones(13), ages]), np.zeros(13)
        noise = {"sigma": 0} if family == "gaussian" else {}  # Only the expected values are shown.
        curves = cp.prior_predictive(
            prior, Z, one_infant, family=family, beta=outcome.beta, n=2000, rng=0, **noise
        ).mean
        low, high = outcome.plausible
        outside = (curves < low) | (curves > high)
        return Result(
            f"Share of expected outcomes outside {low:g} to {high:g}. "
            f"At birth: {estimate(outside[:, 0])}. At month {last:g}: {estimate(outside[:, -1])}.",
            outcome=outcome,
            ages=ages,
            curves=curves,
            outside=outside,
            share=outside.mean(axis=0),
        )

    def setup(self, canvas: Canvas) -> None:
        left, right = canvas.axes
        left.set(xlabel=AGE, xlim=(0, 12), title="30 infants (grey: plausible)")
        right.set(xlabel=AGE, ylabel="share outside the band", xlim=(0, 12), ylim=(-0.04, 1))
        right.set_title("2,000 infants")
        self.band = left.axhspan(0, 1, color=PALE)
        self.infants = Infants(canvas, left)
        self.share = canvas.curve(right, RED, marker="o", markersize=5)

    def draw(self, result: Result) -> None:
        left, outcome = self.canvas.axes[0], result.outcome
        if left.get_ylabel() != outcome.label:
            low, high = outcome.plausible
            self.band.set(y=low, height=high - low)
            left.set_ylim(1, 2)  # Valid on either kind of axis.
            left.set(yscale=outcome.axis, ylabel=outcome.label)
            left.set_ylim(outcome.view)
            self.canvas.axes_changed()
        self.infants.draw(result.ages, result.curves, result.outside)
        self.share.set_data(result.ages, result.share)
