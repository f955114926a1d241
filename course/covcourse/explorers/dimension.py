"""Lesson 06: the LKJ prior as the number of effects grows."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

import covprior as cp
from covprior.plots import BLUE, GREY, RED, RHO
from covprior.priors import correlation_law, lkj_factors

from ..display import estimate
from .core import Canvas, Explorer, Result, Slider, Try
from .example import ETAS, RHOS, probability

SIGNS = LinearSegmentedColormap.from_list("signs", [RED, RED, "#CCCCCC", BLUE, BLUE])
NOISE = np.random.default_rng(0).standard_normal((1000, 15, 15))


class Dimension(Explorer):
    """Dimension and eta drive the marginal, three correlations and the determinant."""

    alt = (
        "The density of one correlation, a scatter of two that is coloured by the third, "
        "and the distribution of the determinant."
    )
    panels = 3
    controls = {
        "q": Slider("dimension q", 5, range(2, 16), only_stops=True),
        "eta": Slider("shape η", 1, ETAS),
    }
    tries = [
        Try(
            prompt="Keep η = 1, and raise q from 2 to 15. Watch the left and right panels.",
            start={"q": 2},
            move="q",
            notice="The correlation narrows toward 0, while the determinant runs toward 0 as well.",
        ),
        Try(
            prompt="With three effects, look at the colours in the middle panel, and lower η. "
            "Do two correlations say anything about the third?",
            start={"q": 3},
            move="eta",
            notice="Yes. Where ρ₀₁ and ρ₀₂ have the same sign, ρ₁₂ leans positive, and where "
            "they differ it leans negative. The smaller η is, the stronger this pattern. Any two "
            "of the correlations are independent, but the three together are not.",
        ),
        Try(
            prompt="At q = 4 and η = 2, P(|ρ| < 0.5) is 0.793, and P(det R < 0.1) is about 0.07. "
            "Which η gives the first number at q = 6? Does it give the second too?",
            start={"q": 6, "eta": 2},
            move="eta",
            notice="η = 1. Both have α = 3, so the left curves are the same. The determinants are "
            "not. One marginal does not describe the whole prior.",
        ),
    ]

    def compute(self, q: int, eta: float) -> Result:
        prior = cp.LKJ(dim=q, eta=eta)
        L = lkj_factors(prior, NOISE)
        R = L[:, :3, :3] @ L[:, :3, :3].mT
        det = np.sort(np.einsum("nkk->nk", L).prod(axis=1) ** 2)
        within = prior.prob_within(0.5)
        sentence = (
            f"From the formula, P(|ρ| < 0.5) {probability(within, 4)}. "
            f"Simulated P(det R < 0.1), left of the dotted line: {estimate(det < 0.1)}."
        )
        if q == 2:
            sentence += "\nTwo effects have only one correlation, so the dots lie flat."
            R = np.pad(R, [(0, 0), (0, 1), (0, 1)])
        return Result(
            sentence,
            within=within,
            density=prior.marginal().pdf(RHOS),
            bivariate=correlation_law.pdf(RHOS, eta),
            three=np.array([R[:, 0, 1], R[:, 0, 2], R[:, 1, 2]]),
            det=det,
        )

    def setup(self, canvas: Canvas) -> None:
        left, middle, right = canvas.axes
        left.set(xlabel=RHO, ylabel="density", xlim=(-1, 1), ylim=(0, 2.7), title="One correlation")
        self.density = canvas.curve(left, label="this q")
        self.bivariate = canvas.curve(left, RED, "--", label="q = 2")
        left.legend(loc="upper left", handlelength=1.4)
        middle.set(xlabel="ρ₀₁", ylabel="ρ₀₂", xlim=(-1.05, 1.05), ylim=(-1.05, 1.05))
        middle.set(title="Coloured by ρ₁₂", yticks=[-1, 0, 1])
        self.cloud = canvas.live(middle.scatter([], [], s=9, linewidths=0))
        self.cloud.set(cmap=SIGNS, clim=(-1, 1))
        canvas.figure.colorbar(self.cloud, ticks=[-1, 0, 1], pad=0.02)
        right.set(xlabel="det R", ylabel="share below this value", xscale="log", xlim=(1e-10, 1.5))
        right.set(ylim=(0, 1.02), title="Determinant", xticks=[1e-9, 1e-6, 1e-3, 1])
        right.axvline(0.1, color=GREY, linestyle=":", linewidth=1.5)
        self.cdf = canvas.curve(right)

    def draw(self, result: Result) -> None:
        self.density.set_data(RHOS, result.density)
        self.bivariate.set_data(RHOS, result.bivariate)
        self.cloud.set_offsets(result.three[:2, :600].T)
        self.cloud.set_array(result.three[2, :600])
        self.cdf.set_data(result.det.clip(1e-11), np.linspace(0, 1, len(result.det)))
