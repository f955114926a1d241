"""Lesson 12: the scales of the learner's own model drive its outcomes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

import covprior as cp
from covprior.plots import BLUE, GREY, PALE, literal, plain_log_ticks, shortened
from covprior.priors import Prior, scaled

from .core import Canvas, Explorer, Result, Slider, Try, strands

DRAWS, LEAST_DRAWS, MOST_OUTCOMES = 400, 100, 400_000
FACTORS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]
MOST = FACTORS[-1]
# From a scale's name and a factor, to the result with only that scale changed.
At = Callable[[str, float], Result]


class Scale(NamedTuple):
    """One scale of a model: brms's name, its term and its place there, and what it moves.

    `z` is its predictor in each row, and `span` turns a slope into the change over z's range.
    """

    name: str
    term: int
    place: int
    parameter: str
    z: np.ndarray
    span: float


def _naming_study() -> cp.Model:
    """Children who name pictures over four weeks, under priors that suit them."""
    child, picture = np.divmod(np.arange(480), 20)
    return cp.Model.from_brms(
        "rt ~ day + (1 + day | child) + (1 | picture)",
        {"child": child, "picture": picture, "day": 7 * ((child + picture) % 5)},
        family="lognormal",
        prior="""c(prior(normal(7, 0.2), class = Intercept), prior(normal(0, 0.005)),
            prior(lognormal(-2, 0.4), class = sd), prior(lognormal(-1.5, 0.3), class = sigma),
            prior(lognormal(-6, 0.5), class = sd, group = child, coef = day),
            prior(lkj(2), class = cor))""",
    )


@dataclass(frozen=True)
class _Stretched:
    """A prior on a whole covariance matrix, with each of its scales multiplied by a factor."""

    prior: Prior
    factors: list[float]

    def sample(self, n: int, rng: Any = None) -> cp.Draws:
        draws = self.prior.sample(n, rng)
        return cp.Draws(draws.tau * self.factors, draws.corr, draws.names)


def _scales(model: cp.Model) -> list[Scale]:
    """List every term's scales. Those of residuals count only where they are unknowns."""
    found = []
    for t, term in enumerate(model.terms):
        for k, effect in enumerate(term.effects):
            if effect.name not in term.unscaled:
                span = effect.column.span if effect.column.span > 0 else 1
                found.append(Scale(term.scale_name(k), t, k, effect.parameter, term.Z[:, k], span))
    return found


class OwnModel(Explorer):
    """Multiply each scale of any model by a factor, and see what the model then expects.

    The controls and the things to try are built from the model, under brms's names.

    Parameters
    ----------
    model : covprior.Model
        With at least one term. By default a made-up naming study. If its outcomes cannot be
        simulated, the explorer says why, and shows the scales alone.
    plausible : (low, high), optional
        As for `covprior.audit`.
    """

    def __init__(self, model: cp.Model | None = None, plausible: Any = None) -> None:
        if model is None and plausible is None:
            model, plausible = _naming_study(), (400, 5000)
        if not isinstance(model, cp.Model) or not _scales(model):
            raise ValueError("This needs a cp.Model whose formula has a term such as (1 | g).")
        self.model, self.scales = model, _scales(model)
        self.plausible = None if model.lacking else plausible
        self.alt = "The median and the middle 90% of the prior on each scale of the model."
        self.panels, self.n = 1, DRAWS
        if not model.lacking:
            self.alt = "Left: the outcomes against a predictor. Right: the prior on each scale."
            self.panels = 2
            self.n = max(LEAST_DRAWS, min(DRAWS, MOST_OUTCOMES // model.whole.rows))
        self.controls = {one.name: Slider(f"{one.name} ×", 1, FACTORS) for one in self.scales}
        self.as_written = self.compute(**self.opening)
        self.tries = things_to_try(
            self.scales, lambda name, factor: self.compute(**self.opening | {name: factor})
        )
        super().__init__()

    def compute(self, **factors: float) -> Result:
        report = cp.audit(self._stretched(factors), plausible=self.plausible, n=self.n)
        found = report.evidence["prior"]
        sds = [found.scales[one.term][one.place].times(one.span)[:3] for one in self.scales]
        scales = np.clip(sds, 1e-100, 1e100)
        if self.model.lacking:
            moved = [
                f"{one.name} is 95% sure to be below {rounded(high / one.span)}."
                for one, high in zip(self.scales, scales[:, 2], strict=True)
                if factors[one.name] != 1
            ]
            sentence = f"No outcomes can be drawn. {self.model.lacking}\n{' '.join(moved)}"
            return Result(sentence.strip(), scales=scales, outside=None, bands=None)
        outcomes = self._outcomes(found)
        return Result(
            f"Too wide? {outcomes}.\n{self._differences(found)}".strip(),
            scales=scales,
            outcomes=outcomes,
            outside=found.outside and found.outside.value,
            bands=report.bands()["prior"],
            plausible=found.plausible,
        )

    def _stretched(self, factors: Mapping[str, float]) -> cp.Model:
        priors: dict[str, Any] = {}
        for one in self.model.unknowns:
            if one.kind == "sd" and factors.get(one.name, 1) != 1:
                priors[one.name] = scaled(one.prior, factors[one.name])
            elif one.kind == "cov" and one.term is not None:
                term = self.model.terms[one.term]
                names = map(term.scale_name, range(len(term.names)))
                priors[one.name] = _Stretched(one.prior, [factors.get(name, 1) for name in names])
        return self.model.with_priors(priors)

    def _outcomes(self, found: Any) -> str:
        name = self.model.whole.judged_name
        if found.plausible:
            return f"{found.outside} of the values of {name} are outside {found.plausible}"
        if self.model.whole.response.thresholds:
            first, *_, last = found.outcomes.categories.values()
            return f"{first.value + last.value:.0%} of the ratings are in the two end categories"
        low, high = rounded(found.outcomes.pooled.low), rounded(found.outcomes.pooled.high)
        zeros = "".join(
            f", and {one.value:.0%} are 0" for one in found.outcomes.categories.values()
        )
        return f"90% of the values of {name} are from {low} to {high}{zeros}"

    def _differences(self, found: Any) -> str:
        terms = [one for one in found.terms if "mu" in one.sd]
        if not terms:
            return ""
        groups = [one.term.group for one in found.terms]
        labels = [t.term.group if groups.count(t.term.group) == 1 else t.term for t in terms]
        sds = "; ".join(f"{label} {one.spread}" for label, one in zip(labels, terms, strict=True))
        return f"Too narrow? SD between groups, in units of {self.model.whole.judged_name}: {sds}."

    def setup(self, canvas: Canvas) -> None:
        ax, written = canvas.axes[-1], self.as_written.scales
        self.rows = np.arange(len(written))
        ax.plot(*strands(written[:, ::2], self.rows[:, None]), color=PALE, linewidth=9)
        ax.set(xscale="log", xlim=(written[:, 1].min() / 200, written[:, 1].max() * 100))
        ax.set(ylim=(len(written) - 0.5, -0.5), title="Scales (grey: as written)")
        label = "SD, in the link's units"
        if any(one.span != 1 for one in self.scales):
            label += "\n(slopes: over the whole range)"
        ax.set_xlabel(label)
        names = [shortened(one.name, 30) for one in self.scales]
        ax.set_yticks(self.rows, names, fontsize=min(9.5, 150 / len(names)))
        plain_log_ticks(ax.xaxis)
        self.bars, self.dots = canvas.curve(ax), canvas.dots(ax, markersize=8, alpha=1)
        if self.as_written.bands:
            self._set_up_outcomes(canvas, canvas.axes[0], self.as_written)

    def _set_up_outcomes(self, canvas: Canvas, ax: Axes, start: Result) -> None:
        design, bands = self.model.whole, start.bands
        ends = [np.median(end) for end in start.plausible or ()]
        # A wild tail may leave the picture, rather than squeeze the plausible range flat.
        low, high = self._view(np.hstack([ends, bands.quantiles[2]]) if ends else bands.quantiles)
        if ends and not np.ptp(start.plausible, axis=1).any():  # One range for all the rows.
            ax.axhspan(*np.clip(ends, low, high), color=PALE)
        if design.link.name == "log":
            ax.set_yscale("symlog" if design.family.outcome.whole else "log")
        ax.set(ylim=(low, high), ylabel=literal(design.judged_name), title="Middle 50% and 90%")
        if design.link.name == "log" and not design.family.outcome.whole:
            plain_log_ticks(ax.yaxis)
        elif design.family.outcome.whole and not design.family.outcome.probability:
            ax.yaxis.set_major_formatter("{x:g}")
        room = 0.1 * np.ptp(bands.x) or 1
        ax.set(xlim=(bands.x[0] - room, bands.x[-1] + room), xlabel=literal(bands.predictor))
        if bands.levels:
            ax.set_xticks(bands.x, [shortened(level, 14) for level in bands.levels], fontsize=9)
            ax.tick_params(axis="x", labelrotation=20 if len(bands.x) < 8 else 90)
        ax.plot(bands.x, bands.quantiles[[0, 4]].T, "_", color=GREY, markersize=13)
        self.outer = canvas.curve(ax, solid_capstyle="butt")
        self.inner = canvas.curve(ax, linewidth=9, alpha=0.45, solid_capstyle="butt")
        self.median = canvas.curve(ax, BLUE, "" if bands.levels else "-", marker="o")

    def draw(self, result: Result) -> None:
        self.bars.set_data(strands(result.scales[:, ::2], self.rows[:, None]))
        self.dots.set_data(result.scales[:, 1], self.rows)
        if bands := result.bands:
            self.outer.set_data(strands(bands.x[:, None], bands.quantiles[[0, 4]].T))
            self.inner.set_data(strands(bands.x[:, None], bands.quantiles[[1, 3]].T))
            self.median.set_data(bands.x, bands.quantiles[2])

    def _view(self, values: np.ndarray) -> tuple[float, float]:
        """Limits that hold these outcomes, with room on both sides."""
        design, values = self.model.whole, values[np.isfinite(values)]
        if design.family.outcome.probability:
            return -0.03, 1.03
        if design.response.thresholds:
            return 0.7, design.response.thresholds + 1.3
        if design.family.outcome.whole:
            return -0.2, 10 * values.max() + 10
        if design.link.name == "log":
            return values[values > 0].min() / 5, 5 * values.max()
        room = np.ptp(values) or np.ptp(self.as_written.bands.quantiles)
        return values.min() - room, values.max() + room


def rounded(number: float) -> str:
    """Write three digits of a number, as in 1,920 or 0.0261."""
    return f"{float(f'{number:.3g}'):,g}"


def things_to_try(scales: Sequence[Scale], at: At) -> list[Try]:
    """Choose those that this model has the parts for. What they say is worked out from it."""
    of_mean = [one for one in scales if one.parameter == "mu"] or scales
    slopes = [one for one in scales if np.ptp(one.z) > 0]
    start = at(scales[0].name, 1)
    if start.bands is None:
        tries = [_limit(scales[0], start)]
    else:
        intercepts = [one for one in of_mean if np.ptp(one.z) == 0] or of_mean
        tries = [_widen(intercepts[-1], at), _narrow(intercepts[0])]
        slopes.sort(key=lambda one: f"__{start.bands.predictor}" not in one.name)  # On show first.
    return [*(_slope(one) for one in slopes[:1]), *tries]


def _slope(scale: Scale) -> Try:
    z, magnitude = scale.z, abs(scale.z)
    rule = "A slope is multiplied by its predictor"
    if np.ptp(magnitude) == 0:
        notice = f"Yes. {rule}, and this one is ±{magnitude[0]:.4g} in every row."
    else:
        most, least = z[magnitude.argmax()], z[magnitude.argmin()]
        notice = f"No. {rule}. So it acts most in the rows where that is {most:.4g}, and "
        notice += f"least where it is {least:.4g}." if least else "not at all where it is 0."
    if magnitude.min() > np.ptp(z):
        notice += (
            " That is far from zero, so it acts on every row. Think about centring the predictor."
        )
    return Try(
        prompt=f"Widen {scale.name}, the scale of a slope. Does it act on all rows alike?",
        start={},
        move=scale.name,
        notice=notice,
    )


def _widen(scale: Scale, at: At) -> Try:
    written, widest = at(scale.name, 1), at(scale.name, MOST)
    return Try(
        prompt=f"Widen {scale.name}. At which factor do the outcomes begin to change?",
        start={},
        move=scale.name,
        notice=f"As written, {written.outcomes}. At × {MOST}, {widest.outcomes}. A scale shows in "
        "the outcomes only once it rivals the other sources of variation, so a prior can pass "
        "and still be too wide.",
    )


def _narrow(scale: Scale) -> Try:
    return Try(
        prompt=f"Narrow {scale.name}. Do the outcomes tell you when it has become too narrow?",
        start={},
        move=scale.name,
        notice="No. Outcomes do not become implausible just because groups are almost identical. "
        "To find a prior that is too narrow, compare the SDs with what you know about your groups.",
    )


def _limit(scale: Scale, written: Result) -> Try:
    high = rounded(written.scales[0, 2] / scale.span)
    return Try(
        prompt=f"Move {scale.name}. At which factor does its upper limit match what you know?",
        start={},
        move=scale.name,
        notice=f"As written, the prior is 95% sure that this SD is below about {high}, and the "
        "factor multiplies that. With no outcomes to judge, your own knowledge is the only check.",
    )
