"""Lesson 09: a prior against data."""

from functools import cache
from itertools import product

import numpy as np

import covprior as cp
from covprior.plots import GREY, PALE, RHO
from covprior.priors import rho_likelihood, rho_posterior

from ..display import POSTERIOR, PRIOR
from .core import Canvas, Explorer, Result, Slider, Try, strands
from .example import ETAS, probability

EDGES = np.linspace(-1, 1, 41)
CENTRES = (EDGES[1:] + EDGES[:-1]) / 2
SUBJECTS = [3, 4, 6, 9, 12, 15, 18]
ZEROS = [0, 4.5]  # The first day, and the middle of the study.
REACTIONS = (180, 480)  # The ends of the left panel's axis, in ms.


@cache
def sleep_likelihood(subjects: int, zero: float = 0) -> np.ndarray:
    """Return the likelihood of rho at `CENTRES`, from the first subjects, centred at `zero`."""
    subject, days, reaction = (column[: 10 * subjects] for column in cp.sleepstudy())
    Z = np.column_stack([np.ones(len(days)), days - zero])
    model = cp.MixedModel(y=reaction, X=Z, Z=Z, groups=subject)
    grids = [np.geomspace(0.2, 400, 30), np.geomspace(1, 300, 26), np.geomspace(18, 48, 10)]
    return rho_likelihood(model, CENTRES, [cp.half_t(3, 59.3)] * 3, grids)


class PriorAndData(Explorer):
    """Eta, the number of subjects and the predictor's zero drive the correlation's posterior."""

    alt = "Left: reaction times of the subjects in use. Right: prior and posterior of rho."
    controls = {
        "eta": Slider("shape η", 1, ETAS),
        "subjects": Slider("subjects", 18, SUBJECTS, only_stops=True),
        "zero": Slider("intercept at day", 0, ZEROS, only_stops=True),
    }
    tries = [
        Try(
            prompt="With three subjects, move η through its range. Watch the posterior mean.",
            start={"subjects": 3, "eta": 0.1},
            move="eta",
            notice="It runs from 0.73 down to 0.02. The data tilt the curve toward positive "
            "values, but they rule nothing out, so your choice of η decides the answer.",
        ),
        Try(
            prompt="With all 18, compare η = 1, 2 and 15.",
            start={},
            move="eta",
            notice="The posterior stays centred near zero. Going from 1 to 2 changes little. At 15 "
            "it is much narrower, but nearly all of that certainty comes from the prior.",
        ),
        Try(
            prompt="Now the intercept is at day 4.5, with all 18. Raise η from 1 to 2, and on "
            "to 10. Watch the posterior mean.",
            start={"zero": 4.5},
            move="eta",
            notice="It falls from 0.67 to 0.61, and on to 0.32. Here the data suggest a strong "
            "correlation, so a pull toward zero changes the estimate itself.",
        ),
    ]

    def __init__(self) -> None:
        self.reaction = cp.sleepstudy().reaction.reshape(18, 10)
        self.likelihoods = {key: sleep_likelihood(*key) for key in product(SUBJECTS, ZEROS)}
        super().__init__()

    def compute(self, eta: float, subjects: int, zero: float = 0) -> Result:
        before = rho_posterior(EDGES, np.ones(len(CENTRES)), eta)
        after = rho_posterior(EDGES, self.likelihoods[subjects, zero], eta)
        large, mean = abs(CENTRES) > 0.5, after @ CENTRES
        return Result(
            f"Prior: P(|ρ| > 0.5) {probability(before[large].sum(), 2)}. "
            f"Posterior: P(|ρ| > 0.5) {probability(after[large].sum(), 2)}. "
            f"Posterior mean of ρ: {mean:z.2f}.",
            reaction=self.reaction[:subjects],
            zero=zero,
            before=before,
            after=after,
            mean=mean,
        )

    def setup(self, canvas: Canvas) -> None:
        left, right = canvas.axes
        left.plot(*strands(range(10), self.reaction), color=PALE, linewidth=1)
        left.set(xlabel="day of the study", ylabel="reaction time (ms)", title="Subjects in use")
        self.data = canvas.curve(left, GREY, linewidth=1.2)
        left.set_ylim(REACTIONS)
        self.zero = canvas.curve(left, "black", ":", linewidth=1.5)
        right.set(xlabel=RHO, ylabel="density", xlim=(-1, 1), ylim=(0, 3.2))
        right.set_title("Before and after the data")
        self.prior = canvas.curve(right, label="prior", **PRIOR)
        self.posterior = canvas.curve(right, label="posterior", linewidth=3, **POSTERIOR)
        right.legend(loc="upper left")

    def draw(self, result: Result) -> None:
        self.data.set_data(strands(range(10), result.reaction))
        self.zero.set_data([result.zero] * 2, REACTIONS)
        self.prior.set_data(CENTRES, result.before / np.diff(EDGES))
        self.posterior.set_data(CENTRES, result.after / np.diff(EDGES))
