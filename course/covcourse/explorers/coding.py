"""Lesson 11: what the coding of two conditions does to a prior."""

import numpy as np

import covprior as cp
from covprior.plots import BLUE, RED
from covprior.priors import lkj_factors

from ..display import estimate
from .core import Canvas, Explorer, Menu, Result, Slider, Try, strands
from .example import ETAS

CODINGS = {"0 and 1": (0, 1), "−½ and ½": (-0.5, 0.5), "−1 and 1": (-1, 1)}
WIDTHS = [0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5]
SIGMA, DRAWS = 0.3, 8000
SDS = np.linspace(0, 1, 101)
PARTS = ["subjects", "items", "noise"]
_rng = np.random.default_rng(11)
NOISE, FOLDED = _rng.standard_normal((DRAWS, 2, 2)), np.abs(_rng.standard_normal((DRAWS, 3)))


class Coding(Explorer):
    """The coding and the scale priors drive the SD in each condition, and the terms' shares."""

    alt = (
        "Left: the prior on the SD between subjects in each of two conditions. Right: the "
        "shares of the variance that go to subjects, items and noise."
    )
    controls = {
        "coding": Menu("conditions coded", "0 and 1", list(CODINGS)),
        "s0": Slider("subjects' intercept: s", 0.2, WIDTHS),
        "s1": Slider("subjects' slope: s", 0.2, WIDTHS),
        "item": Slider("items' intercept: s", 0.2, WIDTHS),
        "eta": Slider("shape η", 2, ETAS),
    }
    tries = [
        Try(
            prompt="Change the coding. When do the two curves agree?",
            start={},
            move="coding",
            notice="Whenever the zero lies halfway between the conditions. With −1 and 1 both "
            "curves move to the right: each condition now gets the whole slope, not half of it.",
        ),
        Try(
            prompt="With 0 and 1, widen the slope's prior. Which condition is affected?",
            start={"s1": 0.01},
            move="s1",
            notice="Only the second. The condition that is coded 0 never meets the slope.",
        ),
        Try(
            prompt="With 0 and 1, raise η. Does keeping the correlation near zero even out "
            "the two conditions?",
            start={"eta": 0.1},
            move="eta",
            notice="It does the opposite. The second condition varies less only if the "
            "correlation is negative enough: below −τ₁/(2τ₀). The larger η is, the rarer that "
            "becomes.",
        ),
        Try(
            prompt="Narrow the items' prior. Who gets their share of the variance?",
            start={"coding": "−½ and ½", "item": 0.5},
            move="item",
            notice="The subjects and the noise. The shares add up to one, so a prior on one "
            "term is also a claim about how much the others matter.",
        ),
    ]

    def compute(self, coding: str, s0: float, s1: float, item: float, eta: float) -> Result:
        tau0, tau1, tau_item = (FOLDED * [s0, s1, item]).T
        rho = lkj_factors(cp.LKJ(dim=2, eta=eta), NOISE)[:, 1, 0]
        x = np.array(CODINGS[coding])[:, None]
        variances = tau0**2 + 2 * x * tau0 * tau1 * rho + (x * tau1) ** 2
        sds = np.sqrt(np.maximum(variances, 0))
        parts = np.array([variances.mean(axis=0), tau_item**2, np.full(DRAWS, SIGMA**2)])
        first, second = s0**2 + x.ravel() ** 2 * s1**2
        second_wider = sds[1] > sds[0]
        return Result(
            f"Expected variance between subjects: {first:.3g} in the first condition, and "
            f"{second:.3g} in the second.\nP(the second varies more): {estimate(second_wider)}.",
            below=np.array([np.searchsorted(np.sort(sd), SDS) for sd in sds]) / DRAWS,
            medians=np.median(sds, axis=1),
            second_wider=second_wider.mean(),
            shares=np.quantile(parts / parts.sum(axis=0), [0.05, 0.5, 0.95], axis=1),
        )

    def setup(self, canvas: Canvas) -> None:
        left, right = canvas.axes
        left.set(xlabel="SD between subjects (log units)", ylabel="probability below this value")
        left.set(xlim=(0, 1), ylim=(0, 1.02), title="How much subjects differ")
        right.set(xlim=(-0.03, 1.03), ylim=(2.5, -0.5), xlabel="median, and 5% to 95%")
        right.set_xticks([0, 0.5, 1], ["0%", "50%", "100%"])
        right.set_yticks(range(3), PARTS)
        right.set_title("Share of the variance")
        self.curves = [
            canvas.curve(left, BLUE, label="first condition"),
            canvas.curve(left, RED, "--", label="second condition"),
        ]
        left.legend(loc="lower right")
        self.bars = canvas.curve(right)
        self.medians = canvas.dots(right, markersize=9, alpha=1)

    def draw(self, result: Result) -> None:
        for curve, below in zip(self.curves, result.below, strict=True):
            curve.set_data(SDS, below)
        low, median, high = result.shares
        self.bars.set_data(strands(np.column_stack([low, high]), np.arange(3)[:, None]))
        self.medians.set_data(median, np.arange(3))
