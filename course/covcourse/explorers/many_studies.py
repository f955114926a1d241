"""Lesson 13: what studies of one design would find for a correlation."""

import numpy as np

import covprior as cp
from covprior.plots import GREEN, GREY
from covprior.priors import balanced_studies

from ..display import TRUTH
from .core import Canvas, Explorer, Result, Slider, Try, between, strands
from .example import ETAS

TAU, SIGMA, STUDIES = 25, 200, 200
BINS = np.linspace(-1, 1, 21)
SHOWN = np.arange(5, STUDIES, 10)  # Evenly spaced ranks.
SCALE_PRIOR = cp.half_normal(50)


class ManyStudies(Explorer):
    """Subjects, trials, the true correlation and eta drive the answers that studies give."""

    alt = (
        "Left: the plain correlation and the model's estimate in 200 simulated studies. "
        "Right: the 95% intervals of 20 of them. A dashed line marks the true correlation."
    )
    controls = {
        "subjects": Slider("subjects", 100, [25, 50, 100, 200, 400, 800]),
        "trials": Slider("trials m", 50, [12, 25, 50, 100, 200, 400, 800]),
        "rho": Slider("true correlation ρ", 0.5, between(-0.9, 0.9, 0.1)),
        "eta": Slider("shape η", 2, ETAS),
    }
    tries = [
        Try(
            prompt="Add subjects. Which of the two estimates reaches the truth?",
            start={"subjects": 25},
            move="subjects",
            notice="Only the model's. The plain correlation stays near 0.14, and its histogram "
            "just gets narrower. More subjects make it more precise, but no less wrong.",
        ),
        Try(
            prompt="Keep 100 subjects, and add trials. Do the intervals shrink to nothing?",
            start={"trials": 12},
            move="trials",
            notice="No. Both estimates climb toward 0.5, but at 800 trials an interval is still "
            "over 0.3 wide. Even if you knew their effects exactly, these are only 100 people.",
        ),
        Try(
            prompt="Raise η to 15. The intervals get narrower. Are they better?",
            start={"eta": 1},
            move="eta",
            notice="No. They close in on zero, and at 15 most of them miss the true 0.5. "
            "That precision came from the prior, not from the data.",
        ),
        Try(
            prompt="Leave η at 15, and move the true correlation. Where does this prior do well?",
            start={"eta": 15},
            move="rho",
            notice="Near zero, where it expected the truth to be. The estimates stay small "
            "wherever the truth goes, so a small estimate under this prior tells you little.",
        ),
    ]

    def compute(self, subjects: float, trials: float, rho: float, eta: float) -> Result:
        Sigma = cp.covariance([TAU, TAU], [[1, rho], [rho, 1]])
        noise = 2 * SIGMA**2 / trials
        priors = [SCALE_PRIOR, SCALE_PRIOR, cp.LKJ(dim=4, eta=eta).marginal()]
        plain, lower, median, upper = balanced_studies(
            round(subjects), Sigma, noise, priors, STUDIES, rng=13
        )
        width, covers = np.mean(upper - lower), np.mean((lower < rho) & (rho < upper))
        shown = np.argsort(median)[SHOWN]
        return Result(
            f"Reliability {TAU**2 / (TAU**2 + noise):.2f}. On average the plain correlation is "
            f"{plain.mean():z.2f}, the model's estimate is {median.mean():z.2f}, and its interval "
            f"is {width:.2f} wide. The interval excludes zero in "
            f"{np.mean(lower * upper > 0):.0%} of studies, and covers the truth in {covers:.0%}.",
            rho=rho,
            plain=plain,
            median=median,
            width=width,
            covers=covers,
            ends=np.column_stack([lower, upper])[shown],
            middles=median[shown],
        )

    def setup(self, canvas: Canvas) -> None:
        left, right = canvas.axes
        empty = np.zeros(len(BINS) - 1)
        self.plain = canvas.live(
            left.stairs(empty, BINS, color=GREY, alpha=0.35, fill=True, label="plain correlation")
        )
        self.model = canvas.live(left.stairs(empty, BINS, color=GREEN, lw=2, label="model"))
        self.truths = [canvas.curve(ax, label="truth", **TRUTH) for ax in canvas.axes]
        left.set(xlabel="estimate of the correlation", ylabel="studies", ylim=(0, STUDIES))
        canvas.figure.legend(*left.get_legend_handles_labels(), loc="outside upper center", ncols=3)
        right.axvline(0, color=GREY, linewidth=1, linestyle="-")
        right.set(xlabel="estimate and 95% interval", ylabel="20 of the studies", yticks=[])
        right.set_ylim(0, STUDIES)
        self.intervals = canvas.curve(right, GREEN, linewidth=1)
        self.middles = canvas.dots(right, color=GREEN, markersize=5, alpha=1)
        for ax in canvas.axes:
            ax.set(xlim=(-1, 1), xticks=[-1, -0.5, 0, 0.5, 1])

    def draw(self, result: Result) -> None:
        self.plain.set_data(np.histogram(result.plain, BINS)[0])
        self.model.set_data(np.histogram(result.median, BINS)[0])
        self.intervals.set_data(strands(result.ends, SHOWN[:, None]))
        self.middles.set_data(result.middles, SHOWN)
        for line in self.truths:
            line.set_data([result.rho] * 2, [0, STUDIES])
