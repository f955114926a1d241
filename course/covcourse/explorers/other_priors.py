"""Lesson 14: the same draws under other priors."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

import covprior as cp
from covprior.plots import GREEN, GREY, PALE, RED, RHO, plain_log_ticks
from covprior.priors import scaled

from ..material import course_root
from .core import Canvas, Explorer, Result, Slider, Try

FORMULA = "rt ~ 0 + Intercept + day + (1 + day | child) + (1 | picture)"
SLOPES, CORRELATION = "sd_child__day", "cor_child__Intercept__day"
FACTORS = [0.2, 0.5, 0.7, 1, 1.4, 2, 5]


@cache
def naming_fit() -> cp.ModelPosterior:
    """Return the fit that lesson 14 ships, with the priors of the script that made it."""
    import pandas as pd

    folder = course_root() / "lessons/data"
    script = (folder / "naming_fit.R").read_text("utf-8")
    priors = "shift <- 0\n" + script[script.index("priors <-") : script.index("save_fit <-")]
    data = pd.read_csv(folder / "naming_results.csv")
    model = cp.Model.from_brms(FORMULA, data, family="lognormal", prior=priors)
    return cp.posterior(model, draws=folder / "naming_draws.csv")


@cache
def _times(name: str, factor: float) -> object:
    [prior] = [one.prior for one in naming_fit().model.unknowns if one.name == name]
    return prior if factor == 1 else scaled(prior, factor)


def _published(answer: cp.Answer) -> tuple[np.ndarray, np.ndarray]:
    """The median and the ends of the change over four weeks in percent, and of the correlation."""
    day, rho = (np.array(answer.summaries[name][2:]) for name in ("b_day", CORRELATION))
    return 100 * np.expm1(28 * day), rho


def _written(numbers: np.ndarray, form: str) -> str:
    median, low, high = ("?" if np.isnan(x) else form.format(x) for x in numbers)
    return "?" if median == "?" else f"{median} ({low} to {high})"


class OtherPriors(Explorer):
    """Another eta and other scale priors move the published intervals, until the weights fail."""

    alt = (
        "Intervals for the change over four weeks and for the correlation, as fitted and "
        "reweighted, and a bar for the effective sample size of the weights."
    )
    panels = 3
    controls = {
        "eta": Slider("shape η", 2, [0.5, 1, 2, 4, 8, 16]),
        "slopes": Slider("slopes' SD prior ×", 1, FACTORS),
        "others": Slider("other SD priors ×", 1, FACTORS),
    }
    tries = [
        Try(
            prompt="Raise η from 1 to 16. Which of the two intervals moves?",
            start={"eta": 1},
            move="eta",
            notice="Only the correlation's. Its median goes from −0.49 to −0.11, while the change "
            "over four weeks stays at −8.6%. At η = 16 you would report little but your prior.",
        ),
        Try(
            prompt="Move the prior of the slopes' SD from × 0.7 to × 2. Watch the left interval.",
            start={"slopes": 0.7},
            move="slopes",
            notice="It grows by about a sixth, around nearly the same median. If the children's "
            "slopes differ more, their average is less certain.",
        ),
        Try(
            prompt="Move the other SDs' priors out to each end. What happens to the bar?",
            start={},
            move="others",
            notice="It shrinks on both sides, and in the end no interval is left. Those priors "
            "favour SDs that the fit hardly visited, so a few draws get nearly all the weight. "
            "That tells you nothing about the answer under them: you would have to refit.",
        ),
    ]

    def compute(self, eta: float, slopes: float, others: float) -> Result:
        fit = naming_fit()
        names = [one.name for one in fit.model.of_kind("sd", "parameter")]
        priors = {name: _times(name, slopes if name == SLOPES else others) for name in names}
        answer = fit.under(fit.model.with_priors(priors | {"cor_child": cp.LKJ(dim=2, eta=eta)}))
        change, rho = _published(answer)
        found = (
            f"Change over four weeks: {_written(change, '{:z.1f}%')}. "
            f"Correlation: {_written(rho, '{:z.2f}')}."
        )
        if answer.problem:
            found = "Too few draws carry the weight, so there are no numbers. Refit."
        worth = f"The weights are worth {answer.ess:,.0f} of the {len(fit):,} draws."
        return Result(f"{worth} {found}", change=change, rho=rho, ess=answer.ess)

    def setup(self, canvas: Canvas) -> None:
        left, middle, right = canvas.axes
        left.set(xlabel="change in naming time (%)", xlim=(-18, 2), title="Over four weeks")
        middle.set(xlabel=RHO, xlim=(-1, 1), title="Intercept with slope")
        fitted = _published(naming_fit().answer)
        self.rows = [self._row(canvas, *pair) for pair in zip((left, middle), fitted, strict=True)]
        left.set_yticks([1, 0], ["as fitted", "reweighted"])

        right.set(xscale="log", xlim=(1, 10_000), ylim=(-0.8, 1.8), yticks=[])
        right.set(xlabel="effective sample size", title="The weights")
        plain_log_ticks(right.xaxis)
        right.axvspan(1, 200, color=PALE)
        right.text(14, 0.5, "too few", ha="center", va="center", color=GREY)
        look: dict[str, Any] = {"linewidth": 12, "solid_capstyle": "butt"}
        right.plot([1, len(naming_fit())], [1, 1], color=GREY, linestyle="-", **look)
        self.bar = canvas.curve(right, **look)

    def _row(self, canvas: Canvas, ax: Axes, fitted: np.ndarray) -> tuple[Any, ...]:
        ax.set(ylim=(-0.8, 1.8), yticks=[])
        ax.axvline(0, color=PALE, linestyle="-", zorder=0)
        ax.vlines(fitted[1:], -0.4, 1, color=GREY, linestyle=":", linewidth=1)
        look: dict[str, Any] = {"marker": "o", "markevery": [1], "markersize": 8, "linewidth": 3}
        ax.plot(fitted[[1, 0, 2]], [1] * 3, color=GREY, linestyle="-", **look)
        mark: dict[str, Any] = {"color": RED, "va": "center", "size": 15, "weight": "bold"}
        before = canvas.live(ax.text(0, 0, "?  ", ha="right", **mark))
        after = canvas.live(ax.text(0, 0, "  ?", ha="left", **mark))
        return canvas.curve(ax, GREEN, **look), before, after, np.mean(ax.get_xlim())

    def draw(self, result: Result) -> None:
        for (line, before, after, middle), (median, low, high) in zip(
            self.rows, (result.change, result.rho), strict=True
        ):
            line.set_data([low, median, high], [0] * 3)
            x = middle if np.isnan(median) else median
            before.set(x=x, visible=np.isnan(low))
            after.set(x=x, visible=np.isnan(high) and not np.isnan(median))
        self.bar.set(data=([1, max(result.ess, 1.2)], [0, 0]))
        self.bar.set_color(RED if np.isnan(result.change[0]) else GREEN)
