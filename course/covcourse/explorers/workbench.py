"""Lesson 10: a whole prior on three effects, judged from both sides."""

from typing import Any

import numpy as np

import covprior as cp
from covprior.plots import BLUE, PALE, RHO
from covprior.priors import lkj_factors, one_pair_factors

from .core import Canvas, Control, Explorer, Menu, Refused, Result, Slider, Try, between
from .example import AGE, BIRTH_WEIGHT, ETAS, GROWTH, RHOS, SCALE_FAMILIES, WEIGHT, Infants, percent

AGES = np.arange(7)
Z = np.column_stack([np.ones(7), AGES, AGES == 3])
BETA, LOW, HIGH = [BIRTH_WEIGHT, GROWTH, -0.2], 1.5, 11
EFFECTS = [("birth", "₀", "kg"), ("growth", "₁", "kg/month"), ("illness", "₂", "kg")]
SYSTEMS = {"brms": "brms", "Stan": "stan", "PyMC": "pymc", "NumPyro": "numpyro"}
STOPS = [0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.17, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2.5]
BY_SHAPE, BY_BELIEF = "LKJ, from its η", "LKJ, from a belief"
PAIRS = {"birth with growth": (0, 1), "birth with illness": (0, 2), "growth with illness": (1, 2)}
ENDS = between(-0.9, 0.9, 0.1)
NARROWEST = 0.05  # The grid RHOS cannot draw the prior for a narrower interval.
_rng = np.random.default_rng(4)
NOISE, NORMALS = _rng.standard_normal((2000, 3, 3)), _rng.standard_normal((2000, 3))
LEVELS = _rng.permuted(np.tile((np.arange(2000) + 0.5) / 2000, (3, 1)), axis=1)


def _scale_controls(k: int, family: str, s: float, low: float, high: float) -> dict[str, Control]:
    """A lognormal is stated by the ends of its central 90%, and any other family by its s."""
    effect, index, unit = EFFECTS[k]
    by_ends, by_s = {f"family{k}": ["lognormal"]}, {f"family{k}": list(SCALE_FAMILIES)}
    return {
        f"family{k}": Menu(f"{effect} τ{index} ({unit})", family, ["lognormal", *SCALE_FAMILIES]),
        f"s{k}": Slider(f"{effect}: s{index} of the prior", s, STOPS, when=by_s),
        f"low{k}": Slider(f"{effect}: 90% from", low, STOPS, when=by_ends),
        f"high{k}": Slider(f"{effect}: 90% up to", high, STOPS, when=by_ends),
    }


def _scale_prior(k: int, values: dict[str, Any]) -> Any:
    family, s, low, high = (values[f"{name}{k}"] for name in ("family", "s", "low", "high"))
    if family != "lognormal":
        return SCALE_FAMILIES[family](s)
    if low >= high:
        raise Refused(_backwards(EFFECTS[k][0], low, high))
    return cp.scale_between(low, high, prob=0.9)


def _correlation_prior(values: dict[str, Any]) -> cp.LKJ | cp.PairwisePrior:
    way, low, high = values["correlations"], values["rho_low"], values["rho_high"]
    if way == BY_SHAPE:
        return cp.LKJ(dim=3, eta=values["eta"])
    if way == BY_BELIEF:
        return _lkj_from_belief(values["within"], values["prob"])
    if low >= high:
        raise Refused(_backwards("the correlation", low, high))
    if round(high - low, 9) < NARROWEST:
        raise Refused(f"The interval for the correlation must be at least {NARROWEST} wide.")
    return cp.PairwisePrior(dim=3, pairs={PAIRS[way]: cp.correlation_between(low, high, prob=0.9)})


def _lkj_from_belief(within: float, prob: float) -> cp.LKJ:
    least = cp.LKJ(dim=3, eta=1e-9).prob_within(within)
    if prob <= least:
        raise Refused(
            f"With three effects, every LKJ prior puts more than {least:.1%} within ±{within:g}. "
            "Raise the probability, or narrow the interval."
        )
    return cp.LKJ.from_statement(dim=3, within=within, prob=prob)


def _backwards(name: str, low: float, high: float) -> str:
    return f"The interval for {name} cannot run from {low:g} to {high:g}. Move one of its ends."


class Workbench(Explorer):
    """A whole prior on three effects, with its consequences and its code."""

    alt = (
        "Simulated growth curves with an illness at month 3, the SD between infants at each "
        "age, and the prior on a correlation."
    )
    panels = 3
    controls = {
        **_scale_controls(0, "lognormal", 0.5, 0.3, 0.7),
        **_scale_controls(1, "lognormal", 0.17, 0.05, 0.25),
        **_scale_controls(2, "half-normal", 0.15, 0.05, 0.3),
        "correlations": Menu("correlations", BY_SHAPE, [BY_SHAPE, BY_BELIEF, *PAIRS]),
        "eta": Slider("shape η", 2, ETAS, when={"correlations": [BY_SHAPE]}),
        "within": Slider(
            "each ρ is within ±", 0.5, between(0.2, 0.9, 0.1), when={"correlations": [BY_BELIEF]}
        ),
        "prob": Slider(
            "with probability", 0.75, between(0.5, 0.95, 0.05), when={"correlations": [BY_BELIEF]}
        ),
        "rho_low": Slider("ρ: 90% from", 0.2, ENDS, when={"correlations": list(PAIRS)}),
        "rho_high": Slider("ρ: 90% up to", 0.7, ENDS, when={"correlations": list(PAIRS)}),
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
        ),
        Try(
            prompt="Birth now has a half-normal prior. Lower its s. Does the share outside "
            "the band warn you?",
            start={"family0": "half-normal"},
            move="s0",
            notice="Never: a narrower prior only passes more easily. But with s = 0.1 it is "
            "99% sure that birth weights have an SD below 0.25 kg, and even s = 0.5 gives that "
            "38%. Real infants differ about twice as much. Check a prior from both sides.",
        ),
        Try(
            prompt="Move η from one end to the other. How much does the share outside the band "
            "change?",
            start={},
            move="eta",
            notice="Very little. Plausible outcomes are mostly a matter of the scales, so this "
            "check cannot choose η for you. That does not make η harmless: it can still move the "
            "estimate of a correlation, as lesson 09 showed.",
        ),
        Try(
            prompt="The correlation of birth weight with growth now has an interval of its own. "
            "Raise its lower end. At which age do the infants come to differ more?",
            start={"correlations": "birth with growth", "rho_low": -0.9, "rho_high": 0.9},
            move="rho_low",
            notice="At month 6, and not at birth. With a positive correlation the heavy newborns "
            "also grow faster, so their lead builds up. No LKJ prior can say this, since LKJ "
            "treats both signs alike. The code now has a density for that one pair.",
        ),
        Try(
            prompt="Choose your system. Can you find 0.3 and 0.7, the ends of birth's interval, "
            "in its code?",
            start={},
            move="system",
            notice="No. Each system states a lognormal by the mean and SD of log τ, here −0.78 "
            "and 0.26. Say in a comment which interval they came from.",
        ),
    ]

    @property
    def prior(self) -> cp.JointPrior:
        """The prior that the controls now hold."""
        return self.result.prior

    def compute(self, system: str, **values: Any) -> Result:
        scales, corr = [_scale_prior(k, values) for k in range(3)], _correlation_prior(values)
        prior = cp.JointPrior(scales, corr, names=["intercept", "month", "ill"])
        tau = np.column_stack([s.ppf(u) for s, u in zip(scales, LEVELS, strict=True)])
        if isinstance(corr, cp.LKJ):
            L, density = lkj_factors(corr, NOISE), corr.marginal().pdf(RHOS)
            within = values["within"] if values["correlations"] == BY_BELIEF else 0.5
            on_rho = f"Under LKJ({corr.eta:.3g}), each ρ is within ±{within:g} with probability "
            on_rho += f"{corr.prob_within(within):.2f}."
        else:
            [pair] = corr.pairs
            L, density = one_pair_factors(corr, NOISE, RHOS)
            low, high = np.quantile(np.vecdot(L[:, pair[0]], L[:, pair[1]]), [0.05, 0.95])
            on_rho = f"Among valid matrices, 90% of that ρ is from {low:.2f} to {high:.2f}."
        ZDL = Z @ (tau[:, :, None] * L)
        weights = Z @ BETA + np.einsum("nak,nk->na", ZDL, NORMALS)
        outside = (weights < LOW) | (weights > HIGH)
        spread = np.quantile(np.linalg.norm(ZDL, axis=2), [0.05, 0.5, 0.95], axis=0)
        alike = scales[0].cdf(0.25)
        return Result(
            f"Too wide? In {len(weights):,} simulated infants, {percent(outside.mean())} of the "
            f"weights are outside {LOW} to {HIGH} kg "
            f"({percent(outside[:, -1].mean())} at month 6).\n"
            f"Too narrow? The SD between infants is 90% sure to be {spread[0, 0]:.2f} to "
            f"{spread[2, 0]:.2f} kg at birth, and {spread[0, -1]:.2f} to {spread[2, -1]:.2f} at "
            f"month 6. The chance that it is below 0.25 kg at birth is {percent(alike)}. {on_rho}",
            prior=prior,
            code=cp.export(prior, SYSTEMS[system], group="infant"),
            weights=weights,
            outside=outside,
            spread=spread,
            alike=alike,
            density=density,
        )

    def setup(self, canvas: Canvas) -> None:
        left, middle, right = canvas.axes
        left.axhspan(LOW, HIGH, color=PALE)
        left.set(xlabel=AGE, ylabel=WEIGHT, xlim=(0, 6), ylim=(-1, 14), yticks=[0, 5, 10])
        left.set_title("30 infants (grey: plausible)")
        middle.set(xlabel=AGE, ylabel="SD between infants (kg)", xlim=(0, 6), ylim=(0, 3))
        middle.set_title("How much they differ")
        right.set(xlabel=RHO, ylabel="density", xlim=(-1, 1), ylim=(0, 3.5))
        right.set_title("The correlation")
        self.infants = Infants(canvas, left)
        self.median, self.density = canvas.curve(middle, label="median"), canvas.curve(right)
        [band] = middle.fill([0], [0], color=BLUE, alpha=0.3, linewidth=0, label="central 90%")
        self.band = canvas.live(band)
        middle.legend(loc="upper left")

    def draw(self, result: Result) -> None:
        low, median, high = result.spread
        self.infants.draw(AGES, result.weights, result.outside)
        self.band.set_xy(np.column_stack([[*AGES, *AGES[::-1]], [*low, *high[::-1]]]))
        self.median.set_data(AGES, median)
        self.density.set_data(RHOS, result.density)
