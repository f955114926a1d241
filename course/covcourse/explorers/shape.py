"""Lesson 05: the LKJ prior on one correlation."""

import numpy as np

import covprior as cp
from covprior.plots import BLUE, GREY, RHO
from covprior.priors import correlation_law

from .core import Canvas, Explorer, Result, Slider, Try, between, strands
from .example import ETAS, RHOS, probability

ALL_ETAS = np.geomspace(0.1, 15, 60)


class Shape(Explorer):
    """The shape eta and an interval drive the shaded probability."""

    alt = "Left: the LKJ density with an interval shaded. Right: that probability against eta."
    controls = {
        "eta": Slider("shape η", 2, ETAS),
        "one": Slider("interval: one end", -0.5, between(-1, 1, 0.05)),
        "other": Slider("interval: other end", 0.5, between(-1, 1, 0.05)),
    }
    tries = [
        Try(
            prompt="Which η first gives the interval from −0.5 to 0.5 a probability above 0.9?",
            start={},
            move="eta",
            notice="η = 5. Notice that the density at 0 is then above 1. A height may pass 1; "
            "an area may not.",
        ),
        Try(
            prompt="Let the interval run from 0 to 1, and move η.",
            start={"one": 0, "other": 1},
            move="eta",
            notice="The probability is one half at every η. LKJ has no opinion about the sign.",
        ),
        Try(
            prompt="Let it run from 0.3 to 0.7. Can any η make that interval likely?",
            start={"one": 0.3, "other": 0.7},
            move="eta",
            notice="No: the probability peaks below 0.25. If you believe that a correlation is "
            "near 0.5, no LKJ prior says so. Lesson 08 shows what does.",
        ),
    ]

    def compute(self, eta: float, one: float, other: float) -> Result:
        rho, (low, high) = cp.LKJ(dim=2, eta=eta).marginal(), sorted((one, other))
        mass = rho.cdf(high) - rho.cdf(low)
        stated = "= 1" if high - low == 2 else probability(mass, 4)
        remark = ""
        if high == low:
            stated = "= 0"
            remark = "\nAn interval with no width has no probability, whatever the density."
        elif eta < 1:
            remark = "\nThe density grows without limit toward -1 and 1."
        inside = RHOS.clip(low, high).clip(RHOS[0], RHOS[-1])
        return Result(
            f"P({low:g} < ρ < {high:g}) {stated}. Density at 0: {rho.pdf(0):.3f}.{remark}",
            eta=eta,
            ends=np.array([[low], [high]]),
            mass=mass,
            density=rho.pdf(RHOS),
            area=np.column_stack([[inside[0], *inside, inside[-1]], [0, *rho.pdf(inside), 0]]),
            trend=correlation_law.cdf(high, ALL_ETAS) - correlation_law.cdf(low, ALL_ETAS),
        )

    def setup(self, canvas: Canvas) -> None:
        left, right = canvas.axes
        left.set(xlabel=RHO, ylabel="density", xlim=(-1.02, 1.02), ylim=(0, 2.3))
        left.set_title("Height is density, area is probability")
        right.set(xlabel="shape η", ylabel="probability of the interval", xscale="log")
        right.set(xlim=(0.09, 17), ylim=(-0.03, 1.03), title="The same interval at every η")
        right.set_xticks([0.1, 0.5, 1, 2, 5, 15], ["0.1", "0.5", "1", "2", "5", "15"])
        self.area = canvas.live(left.fill([0], [0], color=BLUE, alpha=0.3, linewidth=0)[0])
        self.density, self.trend = canvas.curve(left), canvas.curve(right, GREY)
        self.ends = canvas.curve(left, GREY, ":", linewidth=1.5)
        self.mark = canvas.curve(right, marker="o", markersize=10)

    def draw(self, result: Result) -> None:
        self.density.set_data(RHOS, result.density)
        self.area.set_xy(result.area)
        self.ends.set_data(strands(result.ends, [0, 3]))
        self.trend.set_data(ALL_ETAS, result.trend)
        self.mark.set_data([result.eta], [result.mass])
