"""Lesson 01: one covariance matrix."""

import numpy as np

from covprior.matrices import geometry, rescale
from covprior.plots import GREY, RED

from .core import Canvas, Explorer, Result, Slider, Try, between, strands
from .example import AGE, BIRTH_WEIGHT, GROWTH, WEIGHT

AGES = np.array([0, 6])
NORMALS = np.random.default_rng(3).standard_normal((2, 300))
# Give the 20 infants on show exactly the population's mean and covariance.
_few = NORMALS[:, :20] - NORMALS[:, :20].mean(axis=1, keepdims=True)
NORMALS[:, :20] = np.linalg.solve(np.linalg.cholesky(np.cov(_few)), _few)


class OneMatrix(Explorer):
    """Two scales and a correlation drive the matrix, the effects and the infants' lines."""

    alt = "Left: a cloud of infants' effects in an ellipse. Right: their growth lines."
    controls = {
        "tau0": Slider("scale τ₀ (kg)", 0.4, between(0.05, 0.8, 0.05)),
        "tau1": Slider("scale τ₁ (kg/month)", 0.3, between(0.02, 0.4, 0.02)),
        "rho": Slider("correlation ρ", -0.6, between(-1, 1, 0.05)),
    }
    tries = [
        Try(
            prompt="Move ρ from −0.9 to 0.9. Which entries of Σ change?",
            start={"rho": -0.9},
            move="rho",
            notice="Only the covariance. The ellipse tilts, but it reaches just as far left and "
            "right, and up and down, because the scales have not changed.",
        ),
        Try(
            prompt="With ρ = −0.9 and τ₁ = 0.1, at what age are the infants most alike? "
            "What if you double τ₁?",
            start={"rho": -0.9, "tau1": 0.1},
            move="tau1",
            notice="The lines pinch together between three and four months. Doubling τ₁ halves "
            "that age. Lesson 07 finds the formula, −ρτ₀/τ₁.",
        ),
        Try(
            prompt="Push ρ all the way to 1.",
            start={"rho": 0.6},
            move="rho",
            notice="The cloud collapses to a line and the determinant is zero. Birth weight now "
            "fixes growth exactly, so there is really only one random effect.",
        ),
    ]

    def compute(self, tau0: float, tau1: float, rho: float) -> Result:
        tau = np.array([tau0, tau1])
        effects = geometry.factor(tau, rho) @ NORMALS
        b0, b1 = effects[:, :20, None]
        cov = rescale(tau, np.array([[1, rho], [rho, 1]]))
        (v0, c), (_, v1) = cov
        verdict = f"Positive definite, with determinant {v0 * v1 * (1 - rho**2):.4g}."
        if abs(rho) == 1:
            verdict = "Not valid: the determinant is 0, and the intercept fixes the slope."
        return Result(
            f"Σ = [[{v0:.4f}, {c:.4f}], [{c:.4f}, {v1:.4f}]].\n{verdict}",
            cov=cov,
            effects=effects,
            ring=geometry.ellipse(tau, rho),
            weights=BIRTH_WEIGHT + b0 + (GROWTH + b1) * AGES,
        )

    def setup(self, canvas: Canvas) -> None:
        left, right = canvas.axes
        left.set(xlabel="intercept effect b₀ (kg)", ylabel="slope effect b₁ (kg/month)")
        left.set(xlim=(-2.2, 2.2), ylim=(-1.1, 1.1), title="300 infants, 95% ellipse")
        right.set(xlabel=AGE, ylabel=WEIGHT, xlim=(0, 6), ylim=(1, 12), title="20 of them")
        self.cloud, self.ring = canvas.dots(left, markersize=4), canvas.curve(left, GREY)
        self.heavy = canvas.curve(right, RED, "--", linewidth=1.3, label="born above average")
        self.light = canvas.curve(right, linewidth=1.3, label="born below average")
        right.legend(loc="upper left")

    def draw(self, result: Result) -> None:
        self.cloud.set_data(result.effects)
        self.ring.set_data(result.ring)
        heavy = result.weights[:, 0] > BIRTH_WEIGHT
        self.heavy.set_data(strands(AGES, result.weights[heavy]))
        self.light.set_data(strands(AGES, result.weights[~heavy]))
