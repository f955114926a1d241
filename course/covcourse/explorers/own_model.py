"""Lesson 12: the scales of the learner's own model drive its outcomes."""

import numpy as np

import covprior as cp
from covprior.auditing.bands import binned, chosen_predictor, predictor_named
from covprior.auditing.findings import gather
from covprior.auditing.tables import term_labels
from covprior.plots import BLUE, PALE
from covprior.plots.panels import literal, plain_log_ticks, shortened
from covprior.priors import scaled

from .core import Canvas, Explorer, Result, Slider, Try, strands

FACTORS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]
DRAWS, MOST_OUTCOMES = 400, 2 * 10**6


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


class OwnModel(Explorer):
    """Multiply the scales of any model, and see its outcomes and its groups' spreads.

    Parameters
    ----------
    model : covprior.Model
        With at least one term, and no flat prior. By default a made-up naming study.
    plausible : (low, high)
        As for `covprior.audit`.
    """

    alt = (
        "Left: the model's outcomes against a predictor, over the plausible band. Right: how "
        "far a typical group of each term lies from the average."
    )
    controls = {
        "intercept": Slider("first term: intercept's scale ×", 1, FACTORS),
        "slopes": Slider("first term: slopes' scales ×", 1, FACTORS),
        "others": Slider("other terms: all scales ×", 1, FACTORS),
    }
    tries = [
        Try(
            prompt="Multiply the first term's slopes. Where along the predictor does the band "
            "open?",
            start={},
            move="slopes",
            notice="Away from the predictor's zero. A slope does nothing at zero, and most "
            "where the predictor is largest in size. If your predictor never comes near zero, "
            "the whole band opens.",
            check=lambda s: [
                np.ptp(s["bands"][:, :, 0], axis=0) < 1e-9,
                s.at(30).bands[2, -1] > 5 * s.at(1).bands[2, -1],
            ],
        ),
        Try(
            prompt="Shrink the intercept's scale, and watch the share outside. Does it warn you?",
            start={},
            move="intercept",
            notice="No. Alike groups give no absurd outcomes. Only the right panel shows a "
            "prior that is too narrow, and only you know how far it may go.",
            check=lambda s: [
                s["outside"][s.stops < 1] <= s.at(1).outside,
                s.at(0.01).spreads[0, 1] < 0.5 * s.at(1).spreads[0, 1],
            ],
        ),
        Try(
            prompt="If the model has a second term, move its scales. How far can they be "
            "wrong before the left panel shows it?",
            start={},
            move="others",
            notice="Downward, without limit. Upward, until that term rivals all the other "
            "variation together, because variances add.",
            check=lambda s: [
                abs(s["bands"][s.stops < 1] / s.at(1).bands - 1) < 0.1,
                s.at(10).outside > 0.1,
            ],
        ),
    ]

    def __init__(
        self, model: cp.Model | None = None, plausible: tuple[float, float] | None = None
    ) -> None:
        if model is None:
            model, plausible = _naming_study(), (400, 5000)
        if not isinstance(model, cp.Model) or not model.terms:
            raise ValueError("This needs a cp.Model whose formula has a term such as (1 | g).")
        if plausible is None:
            raise ValueError("Give the outcomes that you find plausible, as plausible=(low, high).")
        self.model, self.plausible = model, plausible
        self.against = chosen_predictor(model, None)
        super().__init__()

    def compute(self, intercept: float, slopes: float, others: float) -> Result:
        priors = {}
        for one in self.model.of_kind("sd"):
            first = intercept if one.name.endswith("__Intercept") else slopes
            priors[one.name] = scaled(one.prior, others if one.term else first)
        model = self.model.with_priors(priors)
        n = max(100, min(DRAWS, MOST_OUTCOMES // model.whole.rows))
        found = gather(model, self.plausible, n, np.random.default_rng(0))
        assert found.outcomes is not None and found.outside is not None
        x, bands = binned(
            predictor_named(model, self.against), found.outcomes.rows, found.outcomes.values
        )
        labels = term_labels(found)
        spreads = "; ".join(f"{k} {t.spread}" for k, t in zip(labels, found.terms, strict=True))
        return Result(
            f"Too wide? Outside {self.plausible[0]:g} to {self.plausible[1]:g}: {found.outside}.\n"
            f"Too narrow? Spread in {model.whole.judged_name}: {spreads}.",
            x=x,
            bands=bands[::2],
            outside=found.outside.value,
            spreads=np.array([term.spread[:3] for term in found.terms]).clip(1e-100, 1e100),
            labels=labels,
            unit=model.whole.judged_name,
        )

    def setup(self, canvas: Canvas) -> None:
        left, right = canvas.axes
        start = self.compute(1, 1, 1)
        low, high = self._view(start)
        left.axhspan(*np.clip(self.plausible, low, high), color=PALE)
        if self.model.whole.link.name == "log":
            left.set_yscale("symlog" if self.model.whole.family.outcome.whole else "log")
        left.set(ylim=(low, high), ylabel=literal(start.unit), xlabel=literal(self.against))
        if left.get_yscale() == "log":
            plain_log_ticks(left.yaxis)
        room = 0.08 * np.ptp(start.x) or 1
        left.set(xlim=(start.x[0] - room, start.x[-1] + room), title="Median and middle 90%")
        if levels := predictor_named(self.model, self.against).levels:
            left.set_xticks(start.x, [shortened(levels[round(x)], 14) for x in start.x])
            left.tick_params(axis="x", labelrotation=20, labelsize=9)

        middle = np.median(start.spreads[:, 1])
        widest = 1 if self.model.whole.family.outcome.probability else middle * 100
        right.set(xscale="log", xlim=(middle / 300, widest), title="How much groups differ")
        right.set(xlabel=literal(f"spread in {start.unit}"), ylim=(len(start.labels) - 0.5, -0.5))
        right.set_yticks(range(len(start.labels)), [shortened(text, 20) for text in start.labels])
        plain_log_ticks(right.xaxis)
        self.band = canvas.curve(left, linewidth=5, alpha=0.45, solid_capstyle="butt")
        self.median = canvas.curve(left, BLUE, marker="o")
        self.bars, self.dots = canvas.curve(right), canvas.dots(right, markersize=9, alpha=1)

    def draw(self, result: Result) -> None:
        low, median, high = result.bands
        self.band.set_data(strands(result.x[:, None], np.column_stack([low, high])))
        self.median.set_data(result.x, median)
        rows = np.arange(len(result.spreads))
        self.bars.set_data(strands(result.spreads[:, ::2], rows[:, None]))
        self.dots.set_data(result.spreads[:, 1], rows)

    def _view(self, start: Result) -> tuple[float, float]:
        """The plausible range and the medians, with room on both sides."""
        design = self.model.whole
        ends = np.array([*self.plausible, *start.bands[1]])
        ends = ends[np.isfinite(ends)]
        if design.family.outcome.probability:
            return -0.03, 1.03
        if design.family.outcome.whole:
            return -0.2, 10 * ends.max() + 10
        if design.link.name == "log":
            return ends[ends > 0].min() / 5, 5 * ends.max()
        room = np.ptp(ends) or np.ptp(start.bands)
        return ends.min() - room, ends.max() + room
