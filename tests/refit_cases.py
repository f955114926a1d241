"""Small models with real or simulated outcomes, on which reweighting is held against refits."""

import numpy as np
import pandas as pd
from brms_cases import FOLDER
from designs import SLEEP

import covprior as cp
from covprior.priors import scaled


def tasks():
    """Twenty people in two conditions, who differ in their mean, their effect and their sigma."""
    rng, person, x = (
        np.random.default_rng(1),
        np.repeat(np.arange(20), 10),
        np.tile([-0.5, 0.5], 100),
    )
    R = [[1, 0.5, 0.4], [0.5, 1, 0], [0.4, 0, 1]]
    b = rng.multivariate_normal([0, 0, 0], cp.covariance([0.8, 0.6, 0.3], R), 20)[person]
    y = rng.normal(b[:, 0] + (0.4 + b[:, 1]) * x, 0.7 * np.exp(b[:, 2]))
    stars = 1 + np.searchsorted([-1, 0, 1], y)
    return pd.DataFrame({"id": person, "x": x, "w": rng.normal(1, 1, 200), "y": y, "stars": stars})


def model(formula, data, family="gaussian", **laws):
    prior = ", ".join(f"prior({law}, class = {kind})" for kind, law in laws.items())
    return cp.Model.from_brms(formula, data, family=family, prior=f"c({prior})")


def table(name):
    return pd.read_csv(FOLDER / f"{name}.csv")


def stretched(model, factor, kind="sd"):
    return model.with_priors({x.name: scaled(x.prior, factor) for x in model.of_kind(kind)})


def with_eta(model, eta):
    cors = model.of_kind("cor")
    return model.with_priors({x.name: cp.LKJ(dim=x.prior.dim, eta=eta) for x in cors})


CASES = {
    "sleep": lambda: model(
        "reaction ~ days + (days | subject)",
        SLEEP.assign(days=SLEEP.days - 4.5),
        b="normal(0, 10)",
        sd="normal(0, 25)",
        cor="lkj(2)",
    ),
    "herds": lambda: model(
        "incidence | trials(size) ~ factor(period) + (1 | herd)",
        table("cbpp"),
        "binomial",
        b="normal(0, 0.7)",
        sd="normal(0, 0.5)",
    ),
    "seizures": lambda: model(
        "count ~ Trt + (1 | patient)",
        table("epilepsy").query("patient % 4 == 0"),
        "negbinomial",
        b="normal(0, 0.5)",
        sd="exponential(3)",
        shape="gamma(2, 0.2)",
    ),
    "five batches": lambda: model(
        "strength ~ 1 + (1 | batch)",
        table("pastes").query("batch < 'F'"),
        sd="normal(0, 2)",
    ),
    "ratings": lambda: model(
        "stars ~ x * w + (x | id)",
        tasks(),
        "cumulative",
        b="normal(0, 0.7)",
        sd="normal(0, 1.5)",
        cor="lkj(2)",
    ),
    "three effects": lambda: model(
        "bf(y ~ x + (x | p | id), sigma ~ 1 + (1 | p | id))",
        tasks(),
        b="normal(0, 0.3)",
        sd="exponential(2)",
        cor="lkj(2)",
    ),
}


def nearby(model):
    """One prior that is narrower than the fitted one, and one that is wider, in every part."""
    slopes = [x for x in model.of_kind("b") if x.name != "b_Intercept" and not x.centred]
    wider = stretched(model, 2).with_priors({x.name: scaled(x.prior, 2) for x in slopes})
    return {"narrower": with_eta(stretched(model, 0.6), 4), "wider": with_eta(wider, 1)}
