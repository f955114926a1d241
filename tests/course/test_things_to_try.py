"""What each explorer tells a learner to notice is true of what it computes."""

from contextlib import suppress

import numpy as np
import pytest

from covcourse import explorers
from covcourse.explorers.core import Refused
from covcourse.explorers.prior_and_data import CENTRES
from covcourse.explorers.same_marginals import SCALE_EDGES
from covcourse.explorers.two_priors import HALF_T, HUANG_WAND, WISHART_8


class Sweep:
    """The results of a thing to try, at every stop. `sweep["name"]` stacks one of them."""

    def __init__(self, explorer, attempt):
        self.results = {}
        for setting in explorer.settings(attempt):
            with suppress(Refused):
                self.results[setting[attempt.move]] = explorer.compute(**setting)
        self.stops = np.array(list(self.results))

    def __getitem__(self, name):
        return np.array([getattr(result, name) for result in self.results.values()])

    def at(self, stop):
        return self.results[stop]


def four_effects():
    return explorers.Dimension().compute(q=4, eta=2)


def most_alike(weights):
    """The age at which the drawn lines are closest together."""
    ages = np.linspace(0, 6, 61)
    return ages[np.std([np.interp(ages, [0, 6], line) for line in weights], axis=0).argmin()]


def width(sweep, stop):
    return np.ptp(sweep.at(stop).change)


def sd(mass):
    return np.cov(CENTRES, aweights=mass, ddof=0) ** 0.5


def strength(result, low, high):
    """The right panel's median of |rho| where the scale is between low and high."""
    tau, rho = result.tau[1], result.rho[1]
    return np.median(abs(rho[(low < tau) & (tau < high)]))


# For each thing to try, in order: how its notice starts, and the conditions that make it true.
CLAIMS = {
    "Coding": {
        "Whenever the zero lies halfway between the conditions": lambda s: [
            abs(s["second_wider"] - [0.816, 0.5, 0.5]) < 0.02,
            s.at("−1 and 1").medians > s.at("−½ and ½").medians,
        ],
        "Only the second. The condition that is coded 0 never meets the slope": lambda s: [
            np.ptp(s["medians"][:, 0]) == 0,
            np.diff(s["medians"][:, 1]) > 0,
        ],
        "It does the opposite": lambda s: [
            np.diff(s["second_wider"]) > 0,
            s.at(15).second_wider > 0.9,
        ],
        "The subjects and the noise. The shares add up to one": lambda s: [
            np.diff(s["shares"][:, 1], axis=0) * [-1, 1, -1] > 0
        ],
    },
    "Dimension": {
        "The correlation narrows toward 0": lambda s: [
            np.diff(s["within"]) > 0,
            np.diff(np.median(s["det"], axis=1)) < 0,
        ],
        "Yes. Where ρ₀₁ and ρ₀₂ have the same sign, ρ₁₂ leans positive": lambda s: [
            np.mean(s["three"].prod(axis=1) > 0, axis=1) > 0.5,
            np.mean(s.at(0.1).three.prod(axis=0) > 0) > 0.7,
            np.mean(s.at(15).three.prod(axis=0) > 0) < 0.6,
        ],
        "η = 1. Both have α = 3, so the left curves are the same": lambda s: [
            np.isclose(s.at(1).density, four_effects().density),
            round(s.at(1).within, 3) == 0.793,
            round(np.mean(four_effects().det < 0.1), 2) == 0.07,
            np.mean(s.at(1).det < 0.1) > 0.8,
        ],
    },
    "InducedCovariance": {
        "It doubles, from 0.032 to 0.064. It would double with s₁ too": lambda s: [
            np.isclose(s["exact"], s.stops * 0.2 / np.pi)
        ],
        "No. The sign comes from ρ, and its prior is symmetric": lambda s: [
            abs(np.mean(s["cov"] > 0, axis=1) - 0.5) < 0.02
        ],
        "The exact mean is infinite": lambda s: [
            np.isinf(s["exact"]) == (s.stops == "half-Cauchy"),
            s.at("half-Cauchy").batches.max() > 1.5 * s.at("half-Cauchy").batches.min(),
        ],
    },
    "ManyStudies": {
        "Only the model's. The plain correlation stays near 0.14": lambda s: [
            abs(s["plain"].mean(axis=1) - 0.14) < 0.03,
            np.diff(s["plain"].std(axis=1)) < 0,
            np.diff(s["median"].mean(axis=1)) > 0,
            s.at(800).median.mean() > 0.44,
        ],
        "No. Both estimates climb toward 0.5": lambda s: [
            np.diff(s["plain"].mean(axis=1)) > 0,
            np.diff(s["median"].mean(axis=1)) > 0,
            0.3 < s.at(800).width < 0.4,
        ],
        "No. They close in on zero": lambda s: [
            np.diff(s["width"]) < 0,
            s.at(15).covers < 0.5 < s.at(1).covers,
        ],
        "Near zero, where it expected the truth to be": lambda s: [
            s["covers"][abs(s.stops) < 0.15] > 0.95,
            s["covers"][abs(s.stops) > 0.55] < 0.1,
            abs(s["median"].mean(axis=1)) < 0.2,
        ],
    },
    "OneMatrix": {
        "Only the covariance. The ellipse tilts": lambda s: [
            np.isclose(s["cov"][:, [0, 1], [0, 1]], [0.16, 0.09]),
            np.diff(s["cov"][:, 0, 1]) > 0,
            np.ptp(s["ring"].max(axis=2), axis=0) < 0.001,
        ],
        "The lines pinch together between three and four months": lambda s: [
            np.isclose(most_alike(s.at(0.1).weights), 3.6),
            np.isclose(most_alike(s.at(0.2).weights), 1.8),
        ],
        "The cloud collapses to a line and the determinant is zero": lambda s: [
            np.linalg.matrix_rank(s.at(1).effects) == 1,
            "determinant is 0" in s.at(1).sentence,
        ],
    },
    "OtherPriors": {
        "Only the correlation's. Its median goes from −0.49 to −0.11": lambda s: [
            s["rho"][[1, -1], 0].round(2) == [-0.49, -0.11],
            s["change"][1:, 0].round(1) == -8.6,
            abs(width(s, 16) / width(s, 1) - 1) < 0.04,
        ],
        "It grows by about a sixth, around nearly the same median": lambda s: [
            1.14 < width(s, 2) / width(s, 0.7) < 1.2,
            abs(s.at(2).change[0] - s.at(0.7).change[0]) < 0.2,
        ],
        "It shrinks on both sides, and in the end no interval is left": lambda s: [
            np.diff(s["ess"][:4]) > 0,
            np.diff(s["ess"][3:]) < 0,
            np.isnan(s["change"][[0, -1]]),
        ],
    },
    "PriorAndData": {
        "It runs from 0.73 down to 0.02": lambda s: [
            s["mean"][[0, -1]].round(2) == [0.73, 0.02],
            np.diff(s["mean"]) < 0,
        ],
        "The posterior stays centred near zero": lambda s: [
            abs(s["mean"][s.stops >= 1]) < 0.1,
            sd(s.at(2).after) > 0.85 * sd(s.at(1).after),
            sd(s.at(15).before) < sd(s.at(1).after),  # Under η = 1 that is the likelihood.
            sd(s.at(15).after) > 0.8 * sd(s.at(15).before),
        ],
        "It falls from 0.67 to 0.61, and on to 0.32": lambda s: [
            np.array([s.at(eta).mean for eta in (1, 2, 10)]).round(2) == [0.67, 0.61, 0.32]
        ],
    },
    "SameMarginals": {
        "Apart from simulation noise, the left panel stands still": lambda s: [
            np.ptp(s["margins"], axis=0) * np.diff(SCALE_EDGES) < 0.025,
            s.at(1).heights[:5].sum() > 1.5 * s.at(0).heights[:5].sum(),
            s.at(1).heights[[11, 13]] < s.at(0).heights[[11, 13]],
        ],
        "The mean correlation stays at zero, within its error": lambda s: [
            abs(s["rho"].mean(axis=1)) < 0.02,
            s.at(1).cov.mean() > 0.04,
            s.at(-1).cov.mean() < -0.04,
        ],
    },
    "Shape": {
        "η = 5. Notice that the density at 0 is then above 1": lambda s: [
            s.stops[s["mass"] > 0.9].min() == 5,
            s.at(5).density.max() > 1,
        ],
        "The probability is one half at every η": lambda s: [np.isclose(s["mass"], 0.5)],
        "No: the probability peaks below 0.25": lambda s: [s["mass"] < 0.25, s["trend"] < 0.25],
    },
    "SimulatedGroups": {
        "0.3 is borderline, and 0.2 will do": lambda s: [
            0.007 < s.at(0.3).share[-1] < 0.02,
            s.at(0.2).share[-1] < 0.005,
        ],
        "The same prior now fails": lambda s: [s.at(6).share[-1] < 0.01, s.at(12).share[-1] > 0.05],
        "At birth, when the average infant is nearest the lower edge of the band": lambda s: [
            s["share"][s.stops >= 1].argmax(axis=1) == 0
        ],
        "The same numbers now mean log odds or log rates": lambda s: [
            s.at("gaussian").share < 0.01,
            s.at("poisson").share[-1] > 0.03,
        ],
    },
    "TwoPriors": {
        "The cloud slides left and keeps its shape": lambda s: [
            np.mean(s.at(1).tau[1] < 0.2) < 0.001,
            np.mean(s.at(0.1).tau[1] < 0.2) > 0.5,
            np.mean(s.at(0.1).tau[1] > 1) < 0.02,
            strength(s.at(0.1), 0.7, 1.4) > 0.9,
        ],
        "At the largest scales, where Huang-Wand thins out in the middle and": lambda s: [
            strength(s.at(HUANG_WAND), 5, np.inf) > strength(s.at(HALF_T), 5, np.inf) + 0.2,
            strength(s.at(HUANG_WAND), 0, 0.2) < strength(s.at(HALF_T), 0, 0.2) - 0.05,
        ],
        "More degrees of freedom pull the correlation toward zero": lambda s: [
            np.diff(s.at(WISHART_8).rho.std(axis=1)) < -0.2,
            np.diff(np.log(s.at(WISHART_8).tau).std(axis=1)) < -0.3,
        ],
    },
    "ValidRegion": {
        "It must be above 0.62": lambda s: [s.stops[s["valid"]].min() == 0.63],
        "Above 0.71, where the squares of the two add up to 1": lambda s: [
            s.at(0.71).ends[0] < 0 < s.at(0.72).ends[0]
        ],
        "No. The region is a disc, ρ₁₂² + ρ₀₂² < 1": lambda s: [
            np.isclose(np.hypot(*s.at(0).region), 1),
            np.isclose(s.at(0).ends, [-0.6, 0.6]),
        ],
    },
    "Workbench": {
        "Growth fans the curves out, and leaves birth alone": lambda s: [
            np.ptp(s["spread"][:, :, 0], axis=0) < 1e-12,
            (s["outside"][:, :, -1].mean(axis=1) > 0.01) == (s.stops >= 0.4),
        ],
        "Never: a narrower prior only passes more easily": lambda s: [
            s["outside"][s.stops <= 0.5].mean(axis=(1, 2)) < 0.01,
            np.round([s.at(0.1).alike, s.at(0.5).alike], 2) == [0.99, 0.38],
        ],
        "Very little. Plausible outcomes are mostly a matter of the scales": lambda s: [
            np.ptp(s["outside"].mean(axis=(1, 2))) < 0.003
        ],
        "At month 6, and not at birth": lambda s: [
            np.diff(s["spread"][:, 1, -1]) > 0,
            np.ptp(s["spread"][:, :, 0], axis=0) < 1e-12,
            ["beta_lpdf" in code for code in s["code"]],
        ],
        "No. Each system states a lognormal by the mean and SD of log τ": lambda s: [
            "-0.78" in code and "0.25756" in code for code in s["code"]
        ],
    },
}


# OwnModel words its notices from the model, and has tests of its own.
@pytest.mark.parametrize("name", sorted(set(explorers.__all__) - {"OwnModel"}))
def test_what_to_notice_is_true(name):
    explorer = getattr(explorers, name)()
    for attempt, (words, conditions) in zip(explorer.tries, CLAIMS[name].items(), strict=True):
        assert attempt.notice.startswith(words)
        for number, condition in enumerate(conditions(Sweep(explorer, attempt)), 1):
            assert np.size(condition) and np.all(condition), f"{number} fails: {attempt.notice}"
