"""Lesson 10: a whole prior on three effects, judged from both sides."""

from typing import Any

import numpy as np

import covprior as cp
from covprior.plots import BLUE, GREY, PALE
from covprior.plots.panels import RHO
from covprior.priors import lkj_factors

from ..display import estimate
from .core import Canvas, Control, Explorer, Menu, Refused, Result, Slider, Try
from .example import AGE, BIRTH_WEIGHT, ETAS, GROWTH, RHOS, SCALE_FAMILIES, WEIGHT, Infants, percent

AGES = np.arange(7)
Z = np.column_stack([np.ones(7), AGES, AGES == 3])
BETA, LOW, HIGH = [BIRTH_WEIGHT, GROWTH, -0.2], 1.5, 11
EFFECTS = [("birth", "₀", "kg"), ("growth", "₁", "kg/month"), ("illness", "₂", "kg")]
SYSTEMS = {"brms": "brms", "Stan": "stan", "PyMC": "pymc", "NumPyro": "numpyro"}
STOPS = [0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.17, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2.5]


def _scale_controls(k: int, family: str, s: float, low: float, high: float) -> dict[str, Control]:
    """A lognormal is stated by the ends of its central 90%, and any other family by its size."""
    effect, index, unit = EFFECTS[k]
    by_ends, by_size = {f"family{k}": ["lognormal"]}, {f"family{k}": list(SCALE_FAMILIES)}
    return {
        f"family{k}": Menu(f"{effect} τ{index} ({unit})", family, ["lognormal", *SCALE_FAMILIES]),
        f"s{k}": Slider(f"{effect}: size s{index}", s, STOPS, when=by_size),
        f"low{k}": Slider(f"{effect}: 5% below", low, STOPS, when=by_ends),
        f"high{k}": Slider(f"{effect}: 5% above", high, STOPS, when=by_ends),
    }


def _scale_prior(k: int, values: dict[str, Any]) -> Any:
    family, s, low, high = (values[f"{name}{k}"] for name in ("family", "s", "low", "high"))
    if family != "lognormal":
        return SCALE_FAMILIES[family](s)
    if low >= high:
        raise Refused(f"For {EFFECTS[k][0]}, “5% below” must be less than “5% above”.")
    return cp.scale_between(low, high, prob=0.9)


class Workbench(Explorer):
    """A whole prior on three effects, with its consequences and its code."""

    alt = (
        "Simulated growth curves with an illness at month 3, the SD between infants at each "
        "age, and the prior on each correlation."
    )
    panels = 3
    controls = {
        **_scale_controls(0, "lognormal", 0.5, 0.3, 0.7),
        **_scale_controls(1, "lognormal", 0.17, 0.05, 0.25),
        **_scale_controls(2, "half-normal", 0.15, 0.05, 0.3),
        "eta": Slider("shape η", 2, ETAS),
        "system": Menu("code for", "brms", list(SYSTEMS)),
    }
    tries = [
        Try(
            prompt="Raise the upper end of growth's interval. Which part of the curves does it "
            "control, and when is the prior too wide?",
            start={},
            move="high1",
            notice="Growth fans the curves out, and leaves birth alone. From 0.4 kg/month on, "
            "more than 1% of the infants are outside the band at month 6.",
            check=lambda s: [
                np.ptp(s["spread"][:, :, 0], axis=0) < 1e-12,
                (s["outside"][:, :, -1].mean(axis=1) > 0.01) == (s.stops >= 0.4),
            ],
        ),
        Try(
            prompt="Birth now has a half-normal prior. Shrink its size. Does the share outside "
            "the band warn you?",
            start={"family0": "half-normal"},
            move="s0",
            notice="Never: a narrower prior only passes more easily. But at a size of 0.1 it is "
            "99% sure that birth weights have an SD below 0.25 kg, and even at 0.5 it gives that "
            "38%. Real infants differ about twice as much. Check a prior from both sides.",
            check=lambda s: [
                s["outside"][s.stops <= 0.5].mean(axis=(1, 2)) < 0.01,
                np.round([s.at(0.1).alike, s.at(0.5).alike], 2) == [0.99, 0.38],
            ],
        ),
        Try(
            prompt="Move η from one end to the other. How much does the share outside the band "
            "change?",
            start={},
            move="eta",
            notice="Very little. Plausible outcomes are mostly a matter of the scales, so this "
            "check cannot choose η for you. That is why the correlations get a check of their own.",
            check=lambda s: [np.ptp(s["outside"].mean(axis=(1, 2))) < 0.003],
        ),
        Try(
            prompt="Growth now has a half-Cauchy prior. How far must you shrink its size before "
            "only about 1% of the infants are outside the band at month 6?",
            start={"family1": "half-Cauchy"},
            move="s1",
            notice="To about 0.02, and the typical infants then hardly fan out at all. A heavy "
            "tail buys its tolerance of surprises with some absurd draws.",
            check=lambda s: [
                (s["outside"][:, :, -1].mean(axis=1) < 0.015) == (s.stops <= 0.02),
                s.at(0.02).spread[1, -1] < 1.2 * s.at(0.02).spread[1, 0],
            ],
        ),
        Try(
            prompt="Choose your system. Can you find 0.3 and 0.7, the ends of birth's interval, "
            "in its code?",
            start={},
            move="system",
            notice="No. Each system states a lognormal by the mean and SD of log τ, here −0.78 "
            "and 0.26. Say in a comment which interval they came from.",
            check=lambda s: ["-0.78" in code and "0.25756" in code for code in s["code"]],
        ),
    ]

    def __init__(self) -> None:
        rng = np.random.default_rng(4)
        self.noise, self.z = rng.standard_normal((2000, 3, 3)), rng.standard_normal((2000, 3))
        self.levels = rng.permuted(np.tile((np.arange(2000) + 0.5) / 2000, (3, 1)), axis=1)
        super().__init__()

    @property
    def prior(self) -> cp.JointPrior:
        """The prior that the controls now hold."""
        return self.result.prior

    def compute(self, eta: float, system: str, **values: Any) -> Result:
        scales, corr = [_scale_prior(k, values) for k in range(3)], cp.LKJ(dim=3, eta=eta)
        prior = cp.JointPrior(scales, corr, names=["intercept", "month", "ill"])
        tau = np.column_stack([s.ppf(u) for s, u in zip(scales, self.levels, strict=True)])
        ZDL = Z @ (tau[:, :, None] * lkj_factors(corr, self.noise))
        weights = Z @ BETA + np.einsum("nak,nk->na", ZDL, self.z)
        outside = (weights < LOW) | (weights > HIGH)
        spread = np.quantile(np.linalg.norm(ZDL, axis=2), [0.05, 0.5, 0.95], axis=0)
        alike = scales[0].cdf(0.25)
        return Result(
            f"Too wide? Percent of weights outside {LOW} to {HIGH} kg: "
            f"{estimate(100 * outside.mean(axis=1))}; "
            f"at month 6, {estimate(100 * outside[:, -1])}.\n"
            f"Too narrow? The SD between infants (central 90%) is {spread[0, 0]:.2f} to "
            f"{spread[2, 0]:.2f} kg at birth, and {spread[0, -1]:.2f} to {spread[2, -1]:.2f} at "
            f"month 6. Chance of under 0.25 kg at birth: {percent(alike)}.",
            prior=prior,
            code=cp.export(prior, SYSTEMS[system], group="infant"),
            weights=weights,
            outside=outside,
            spread=spread,
            alike=alike,
            density=corr.marginal().pdf(RHOS),
        )

    def setup(self, canvas: Canvas) -> None:
        left, middle, right = canvas.axes
        left.axhspan(LOW, HIGH, color=PALE)
        left.set(xlabel=AGE, ylabel=WEIGHT, xlim=(0, 6), ylim=(-1, 14), yticks=[0, 5, 10])
        left.set_title("30 infants (grey: plausible)")
        middle.set(xlabel=AGE, ylabel="SD between infants (kg)", xlim=(0, 6), ylim=(0, 3))
        middle.set_title("How much they differ")
        right.set(xlabel=RHO, ylabel="density", xlim=(-1, 1), ylim=(0, 2.3))
        right.set_title("Each correlation")
        self.infants = Infants(canvas, left)
        self.median, self.density = canvas.curve(middle, label="median"), canvas.curve(right, GREY)
        [band] = middle.fill([0], [0], color=BLUE, alpha=0.3, linewidth=0, label="central 90%")
        self.band = canvas.live(band)
        middle.legend(loc="upper left")

    def draw(self, result: Result) -> None:
        low, median, high = result.spread
        self.infants.draw(AGES, result.weights, result.outside)
        self.band.set_xy(np.column_stack([[*AGES, *AGES[::-1]], [*low, *high[::-1]]]))
        self.median.set_data(AGES, median)
        self.density.set_data(RHOS, result.density)
