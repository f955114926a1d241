"""Lesson 03: the same marginals under different joint priors."""

import numpy as np
from matplotlib.colors import ListedColormap

import covprior as cp
from covprior import plots
from covprior.plots import BLUE, RED, bin_heights

from ..display import estimate
from .core import Canvas, Explorer, Result, Slider, Try, between
from .example import COVARIANCE

SCALES = [cp.half_normal(0.5), cp.half_normal(0.2)]
SCALE_EDGES, EDGES = np.linspace(0, 1.5, 21), np.linspace(-0.3, 0.3, 26)
DOTS = 500


class SameMarginals(Explorer):
    """Dependence moves the covariance while the marginals stay still."""

    alt = "The scales' histograms, the two scales together, and the covariance's histogram."
    panels = 3
    controls = {
        "dependence": Slider("scale_dependence", 0.5, between(0, 1, 0.05)),
        "tie": Slider("corr_dependence", 0, between(-1, 1, 0.1)),
    }
    tries = [
        Try(
            prompt="Move scale_dependence from 0 to 1, and watch only the left panel. Then do it "
            "again and watch the right one.",
            start={"dependence": 0},
            move="dependence",
            notice="Apart from simulation noise, the left panel stands still. On the right the "
            "tails rise, and the bars beside the peak fall. When the scales are small together "
            "or large together, fewer covariances are of middling magnitude.",
        ),
        Try(
            prompt="With scale_dependence at 1, move corr_dependence to 1, then to −1. Compare "
            "the mean correlation with the mean covariance.",
            start={"dependence": 1},
            move="tie",
            notice="The mean correlation stays at zero, within its error, while the covariance "
            "leans to one side. Histograms of single parameters would show none of this. You "
            "have to look at joint draws.",
        ),
    ]

    def compute(self, dependence: float, tie: float) -> Result:
        # Exactly 0 would take a shortcut through other random numbers, and the dots would jump.
        prior = cp.JointPrior(
            SCALES,
            cp.LKJ(dim=2, eta=1),
            scale_dependence=max(dependence, 1e-12),
            corr_dependence=tie,
        )
        draws = prior.sample(8000, rng=2)
        rho, cov = draws.corr[:, 0, 1], draws.cov[:, 0, 1]
        return Result(
            f"Simulated means. Correlation: {estimate(rho)}. Covariance: {estimate(cov)}.\n"
            f"Absolute covariance: {estimate(abs(cov))}.",
            tau=draws.tau,
            rho=rho,
            cov=cov,
            margins=[bin_heights(tau, SCALE_EDGES) for tau in draws.tau.T],
            heights=bin_heights(cov, EDGES),
        )

    def setup(self, canvas: Canvas) -> None:
        left, middle, right = canvas.axes
        self.margins = []
        for scale, color, name in zip(SCALES, (BLUE, RED), ("τ₀", "τ₁"), strict=True):
            plots.density(left, scale, 0, 1.5, label=name)
            bars = left.stairs(np.zeros(20), SCALE_EDGES, fill=True, color=color, alpha=0.3)
            self.margins.append(canvas.live(bars))
        left.set(xlabel="scale (kg, or kg/month)", ylim=(0, 4.5), title="Marginals")
        left.legend()

        # Both signs are one artist, drawn in the draws' own order, so neither covers the other.
        self.cloud = canvas.live(middle.scatter([], [], s=14, alpha=0.7, linewidths=0))
        self.cloud.set(cmap=ListedColormap([RED, BLUE]), clim=(0, 1))
        for color, label in ((BLUE, "ρ > 0"), (RED, "ρ < 0")):
            middle.scatter([], [], s=30, color=color, label=label)
        middle.set(xlabel="τ₀ (kg)", ylabel="τ₁ (kg/month)", xlim=(0, 1.7), ylim=(0, 0.8))
        middle.set_title("Together")
        middle.legend(loc="upper left", ncols=2, columnspacing=0.3, handletextpad=0)

        self.bars = canvas.live(right.stairs(np.ones(25), EDGES, fill=True, alpha=0.6))
        plain = self.compute(0, 0).heights
        canvas.live(right.stairs(plain, EDGES, color=RED, ls="--", lw=1.5, label="independent"))
        right.set(xlabel=COVARIANCE, ylabel="density (log axis)", yscale="log", ylim=(0.02, 150))
        right.set_title("Covariance")
        right.legend(loc="upper left")

    def draw(self, result: Result) -> None:
        for bars, heights in zip(self.margins, result.margins, strict=True):
            bars.set_data(heights)
        self.cloud.set_offsets(result.tau[:DOTS])
        self.cloud.set_array(result.rho[:DOTS] > 0)
        self.bars.set_data(result.heights)
