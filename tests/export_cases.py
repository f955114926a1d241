"""Whole models to export: one for each family, and between them every kind of term and prior.

Run this file to rewrite tests/library/programs/. Then read what changed, and run .ci/peers.
"""

import numpy as np
import pandas as pd
from brms_cases import FOLDER, SAMPLED, assert_same_draws, awkward, features, our_draws, summarise
from designs import SLEEP
from scipy import stats

import covprior as cp
from covprior.support.distributions import known_value

CATCH_UP = cp.PairwisePrior(dim=2, pairs={(0, 1): cp.correlation_between(-0.9, -0.5, prob=0.8)})
BELIEFS = cp.PairwisePrior(
    dim=3, pairs={(0, 1): stats.norm(-0.6, 0.2), (1, 2): cp.correlation_between(0.3, 0.8, prob=0.8)}
)
PLANNED = awkward().drop(columns="y")
PLANNED["c"] = pd.Categorical(PLANNED.c, categories=["w1", "W_3", "w-2"])


def from_case(name):
    return SAMPLED[name].model(), SAMPLED[name].frame()


def written(formula, frame, **parts):
    return cp.Model(formula, frame, **parts), frame


MODELS = {
    "gaussian": written(
        "reaction ~ 1 + days + (1 + days | subject)",
        SLEEP,
        family="gaussian",
        beta={"Intercept": stats.norm(250, 20), "days": 10},
        effects={
            "subject": cp.JointPrior(
                [cp.scale_between(20, 60, prob=0.9), cp.half_t(5, 9)], CATCH_UP
            )
        },
        sigma=25,
    ),
    "lognormal": written(
        "y ~ c + flag + (1 | g) + (0 + I(x^2) + a || g) + (1 | g:a)",
        PLANNED,
        family="lognormal",
        beta={
            "Intercept": 6,
            "cW_3": stats.norm(1, 0.1),
            "cwM2": stats.t(4, -1, 0.1),
            "flagTRUE": 0.5,
        },
        effects={
            "g": [
                cp.half_normal(0.3),
                cp.JointPrior([cp.exponential(mean=0.05)] * 3, cp.Uncorrelated(dim=3)),
            ],
            "g:a": cp.discrete([0.2], [1]),
        },
        sigma=cp.scale_between(0.1, 0.3, prob=0.9),
    ),
    "bernoulli": from_case("crossed"),
    "binomial": from_case("trials"),
    "poisson": from_case("counts"),
    "negbinomial": written(
        "count ~ 0 + Intercept + Trt + offset(log(Base / 4)) + (1 | patient)",
        pd.read_csv(FOLDER / "epilepsy.csv"),
        family="negbinomial",
        beta={"Intercept": stats.norm(0, 0.3), "Trt": stats.laplace(0, 0.2)},
        effects={"patient": stats.truncnorm(-1, float("inf"), 0.3, 0.3)},
        shape=stats.gamma(4, scale=0.5),
    ),
    "bernoulli_probit": from_case("probit"),
    "binomial_probit": written(
        "hits | trials(h + 2) ~ x + (1 | g)",
        PLANNED,
        family='binomial("probit")',
        beta={"Intercept": stats.norm(1.5, 0.2), "x": -0.2},
        effects={"g": cp.half_normal(0.3)},
    ),
    "cumulative": from_case("ratings"),
    "cumulative_probit": written(
        "bf(stars ~ a + (1 | p | g), disc ~ 0 + x + (1 | p | g))",
        PLANNED,
        family='cumulative("probit")',
        beta={"aHigh": stats.norm(1, 0.3), "disc_x": 0.4},
        effects={
            "g": cp.JointPrior([cp.half_normal(1), cp.half_normal(0.2)], cp.LKJ(dim=2, eta=2))
        },
        thresholds=[stats.norm(-1, 0.1), stats.norm(0, 0.1), stats.norm(1, 0.1)],
    ),
    "shifted_lognormal": from_case("shifted"),
    "zero_inflated_poisson": from_case("inflated"),
    "zero_inflated_negbinomial": from_case("inflated and spread"),
}

PROGRAMS = FOLDER.parent / "programs"
ENDINGS = {"stan": ".stan", "brms": ".R", "pymc": "_pymc.py", "numpyro": "_numpyro.py"}


def reviewed(name, target):
    """The file that holds a model's program, as it was read and then run by .ci/peers."""
    return PROGRAMS / f"{name}{ENDINGS[target]}"


def program(model, target):
    exec(cp.export(model, target), namespace := {})
    return namespace


def assert_same_prior(name, draws, spell=str):
    """Compare a program's outcomes, and its parameters under brms's names, with our simulation."""
    model = MODELS[name][0]
    ours = our_draws(model)
    theirs = features(np.asarray(draws["mu"], float), np.asarray(draws["y"], float))
    known = {one.sampled_name for one in model.unknowns if known_value(one.prior) is not None}
    for key in ours.keys() - theirs.keys() - known:
        vector, _, place = key.partition("[")
        values = np.asarray(draws[spell(vector)], float)
        theirs[key] = values[:, int(place[:-1]) - 1] if place else values
    assert_same_draws(ours, {key: summarise(values) for key, values in theirs.items()})


if __name__ == "__main__":
    for name, (model, _) in MODELS.items():
        for target in ENDINGS:
            reviewed(name, target).write_text(cp.export(model, target), "utf-8")
