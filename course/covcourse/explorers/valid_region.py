"""Lesson 04: which three correlations make a valid matrix."""

import numpy as np

import covprior as cp
from covprior import plots
from covprior.matrices import geometry
from covprior.plots import GREY, RED

from .core import Canvas, Explorer, Result, Slider, Try, between

STOPS, LINE = between(-1, 1, 0.01), np.linspace(-1, 1, 101)


class ValidRegion(Explorer):
    """Two correlations shrink the interval that is left for the third."""

    alt = (
        "Left: the valid pairs of ρ₁₂ and ρ₀₂ for this ρ₀₁, an ellipse. "
        "Right: the determinant against ρ₀₂."
    )
    controls = {
        "rho01": Slider("correlation ρ₀₁", 0.4, STOPS),
        "rho12": Slider("correlation ρ₁₂", -0.2, STOPS),
        "rho02": Slider("correlation ρ₀₂", 0.3, STOPS),
    }
    tries = [
        Try(
            prompt="With the other two at 0.9, what is the smallest ρ₀₂ allowed?",
            start={"rho01": 0.9, "rho12": 0.9, "rho02": 0.9},
            move="rho02",
            notice="It must be above 0.62. Two strong correlations leave the third little room.",
        ),
        Try(
            prompt="With ρ₀₁ at 0.7, how large must ρ₁₂ be before ρ₀₂ is forced to be positive?",
            start={"rho01": 0.7, "rho12": 0.3},
            move="rho12",
            notice="Above 0.71, where the squares of the two add up to 1. Below that, “0 goes "
            "with 1, and 1 goes with 2” does not imply “0 goes with 2”.",
        ),
        Try(
            prompt="Move ρ₀₁ to 0. Is ρ₀₂ free now?",
            start={"rho12": 0.8},
            move="rho01",
            notice="No. The region is a disc, ρ₁₂² + ρ₀₂² < 1. Effect 2 cannot follow two "
            "unrelated effects closely at the same time.",
        ),
    ]

    def compute(self, rho01: float, rho12: float, rho02: float) -> Result:
        R = geometry.three(rho01, rho12, rho02)
        report = cp.check_correlation(R)
        if cp.check_correlation([[[1, rho], [rho, 1]] for rho in (rho01, rho12)]).valid.all():
            ends = cp.correlation_bounds(R, 0, 2)
            allowed = f"ρ₀₂ must lie strictly between {ends[0]:z.4f} and {ends[1]:z.4f}."
        else:
            ends, allowed = (np.nan, np.nan), "With ρ₀₁ or ρ₁₂ at -1 or 1, no ρ₀₂ is allowed."
        if report.valid:
            verdict = report.reason
        elif abs(report.determinant) < 1e-12:
            verdict = "Singular: the determinant is 0, and one effect is fixed by the others."
        else:
            verdict = f"Not positive definite: the determinant is {report.determinant:.4g}."
        return Result(
            f"{allowed}\n{verdict}",
            point=(rho12, rho02),
            valid=report.valid,
            determinant=report.determinant,
            ends=ends,
            region=geometry.valid_slice(rho01),
            parabola=np.linalg.det(geometry.three(rho01, rho12, LINE)),
        )

    def setup(self, canvas: Canvas) -> None:
        left, right = canvas.axes
        self.region = canvas.live(plots.valid_slice(left, 0).patches[-1])
        left.set(xlabel="correlation ρ₁₂", ylabel="correlation ρ₀₂")
        left.set_title("Valid for this ρ₀₁ (grey)")
        right.axhline(0, color=GREY, linewidth=1)
        right.set(xlabel="correlation ρ₀₂", ylabel="det R", title="Allowed ρ₀₂ (thick bar)")
        right.set(xlim=(-1.05, 1.05), ylim=(-4.25, 1.25))  # The determinant runs from -4 to 1.
        right.set_yticks(range(-4, 2))
        self.parabola = canvas.curve(right, GREY)
        self.bars = [canvas.curve(ax, linewidth=5, solid_capstyle="butt") for ax in canvas.axes]
        self.marks = [
            canvas.curve(ax, markersize=11, markeredgecolor="white") for ax in canvas.axes
        ]

    def draw(self, result: Result) -> None:
        rho12, rho02 = result.point
        self.region.set(xy=result.region.T)
        self.parabola.set_data(LINE, result.parabola)
        self.bars[0].set_data([rho12, rho12], result.ends)
        self.bars[1].set_data(result.ends, [0, 0])
        self.marks[0].set_data([rho12], [rho02])
        self.marks[1].set_data([rho02], [result.determinant])
        for mark in self.marks:
            mark.set(marker="o" if result.valid else "X", color="black" if result.valid else RED)
