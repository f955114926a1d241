"""Models as people write them for brms, and how our reading is compared with its own."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from designs import SLEEP
from numpy.testing import assert_allclose

import covprior as cp
from covprior.models.brms_text import read_priors
from covprior.support.distributions import parameters
from covprior.support.truncated import uncut

FOLDER = Path(__file__).parent / "library" / "brms"


class Case(NamedTuple):
    data: str
    formula: str
    family: str = "gaussian"
    prior: str = ""

    def frame(self):
        if self.data == "sleep":
            return SLEEP
        return awkward() if self.data == "awkward" else pd.read_csv(FOLDER / f"{self.data}.csv")

    def model(self, prior=None):
        prior = self.prior if prior is None else prior
        return cp.Model.from_brms(self.formula, self.frame(), family=self.family, prior=prior)


def awkward():
    """Made-up rows, with levels that R and Python sort and spell differently."""
    k = np.arange(48)
    return pd.DataFrame(
        {
            "y": np.round(300 + 40 * np.sin(k) ** 3, 1),
            "x": np.round(2 + np.cos(k), 2),
            "my.var": k % 5 / 2,
            "a": np.array(["High", "b low"])[k % 2],
            "c": np.array(["w1", "w-2", "W_3"])[k // 2 % 3],
            "flag": k % 7 < 3,
            "g": k // 6,
        }
    )


# brms samples these.
SAMPLED = {
    "defaults": Case(
        "sleep", "reaction ~ days + (days | subject)", prior="prior(normal(10, 5), class = b)"
    ),
    "uncentred": Case(
        "sleep",
        "reaction ~ 0 + Intercept + days + I(days^2) + (days || subject)",
        "lognormal",
        """prior(normal(0, 0.005)) + prior(normal(log(250), 0.2), coef = Intercept) +
        prior(constant(0.03), coef = days) +  # known from earlier work
        prior(exponential(20), class = sd) + prior(gamma(2, 10), class = sigma)""",
    ),
    "counts": Case(
        "epilepsy",
        "count ~ scale(Age) + log(Base) * factor(Trt) + (1 + visit | patient)",
        "poisson",
        """priors <- c(set_prior("normal(0, 0.3)", class = "b"),
        brms::set_prior("normal(1.5, 0.5)", class = "Intercept"),
        set_prior("normal(0, 0.5)", class = "sd"), set_prior("lkj(4)", class = "cor"),
        set_prior("lognormal(-3, 0.5)", class = "sd", group = "patient", coef = "visit"))""",
    ),
    "offset": Case(
        "epilepsy",
        "count ~ Trt + offset(log(Base / 4)) + (1 | patient)",
        "negbinomial",
        "c(prior(normal(0, 0.5), ub = 0.2), prior(normal(0, 0.3), class = Intercept),"
        "prior(normal(0, 0.4), class = sd))",
    ),
    "trials": Case(
        "cbpp",
        "incidence | trials(size) ~ factor(period) + (1 | herd)",
        "binomial",
        "prior(student_t(5, 0, 1), class = b)",
    ),
    "crossed": Case(
        "verbagg",
        "r2 ~ Gender + btype + (btype | id) + (1 | item)",
        "bernoulli",
        """c(prior(logistic(0, 0.5)), prior(normal(0, 1), class = sd),
        prior(weibull(2, 0.5), class = sd, group = item), prior(lkj(2), class = cor))""",
    ),
    "nested": Case(
        "pastes",
        "strength ~ 1 + (1 | batch/cask)",
        prior="""c(prior(normal(0.5, 2), class = sd, group = batch),
        prior(student_t(4, 3, 1), class = sd, group = "batch:cask"))""",
    ),
    "two terms": Case(
        "cake",
        "angle ~ recipe/I(temp / 100) + (1 | replicate) + (0 + recipe | replicate)",
        prior="""c(prior(double_exponential(0, 2)), prior(inv_gamma(3, 6), class = sd),
        prior(uniform(1, 8), class = sigma, lb = 1, ub = 8))""",
    ),
}
# brms only lays these out.
LAID_OUT = {"plates": Case("penicillin", "diameter ~ (1 | plate) + (1 | sample)", "lognormal")} | {
    formula: Case("awkward", formula)
    for formula in [
        "y ~ a * c + flag + (a * c | g)",
        "y ~ c:a + (0 + c:a | g)",
        "y ~ 0 + a + c + (c || g)",
        "y ~ x:c + a - 1 + (x - 1 | g)",
        "y ~ c:x + x + (1 | g:a)",
        "y ~ (a + c + x)^2 - a:x + (1 | g)",
        "y ~ x:a + a:c + (1 | g/a)",
        "y ~ 0 + c + Intercept + a:flag + (1 | g)",
        "y ~ a * c:x + c / flag + (1 | g)",
        "log(y) ~ log(x + 1) + I(my.var * 1e5) + I(x/.50 - 1) + factor(my.var) + (scale(x) | g)",
    ]
}
CASES = SAMPLED | LAID_OUT


def probe(rows):
    """Weights that turn a column into one number, which any slip in the column would change."""
    return np.sin(np.arange(1, rows + 1))


def assert_same_layout(name, brms):
    model = CASES[name].model()
    weights = probe(model.design.rows)
    assert list(model.beta) == brms["X"]["names"]
    assert_allclose(weights @ model.design.X.values, brms["X"]["probed"], rtol=1e-9, atol=1e-9)
    terms = {(term["group"], *term["names"]): term for term in brms["terms"]}
    assert set(terms) == {(term.group, *term.names) for term in model.terms}
    for term in model.terms:
        theirs = terms[term.group, *term.names]
        assert_allclose(weights @ term.Z, theirs["probed"], rtol=1e-9, atol=1e-9)
        assert_allclose(weights @ term.index, theirs["index"], rtol=1e-9)
        assert theirs["correlated"] == term.correlated


def assert_same_defaults(name, brms):
    model = CASES[name].model(prior="")
    ours = {"sd": model.terms[0].prior.scales[0], "sigma": model.sigma, "shape": model.shape}
    if model.centred:
        ours["Intercept"] = model.beta["Intercept"]
    assert len(model.flat) == len(model.beta) - model.centred
    found = {kind: prior for kind, prior in ours.items() if prior is not None}
    assert set(found) == set(brms["defaults"]) - {"cor"}
    for kind, prior in found.items():
        (theirs,) = read_priors(f"prior({brms['defaults'][kind]})")
        given = parameters(uncut(prior))
        assert_allclose(list(given.values()), list(parameters(theirs.law).values()), rtol=1e-12)
        assert prior.dist.name.removeprefix("half_") == theirs.law.dist.name
    for term in model.terms:
        if term.correlated and len(term.names) > 1:
            assert brms["defaults"]["cor"] == f"lkj({term.prior.corr.eta:g})"


def features(linear, y):
    """Single rows, and differences within and between groups, which the correlations shape."""
    found = {"first y": y[:, 0], "last y": y[:, -1], "mean": linear.mean(axis=1)}
    found |= {"first": linear[:, 0], "last": linear[:, -1], "spread": linear.std(axis=1)}
    return found | {"near": linear[:, 0] - linear[:, 2], "far": linear[:, 1] - linear[:, -1]}


def our_draws(model, n=20_000):
    """Our draws, under the names that brms gives its own."""
    sim = cp.prior_predictive(model, n=n, rng=0)
    found = features(sim.linear, sim.y)
    for name, values in zip(model.beta, sim.beta.T, strict=True):
        found[name if model.centred and name == "Intercept" else f"b_{name}"] = values
    for term, draws, _ in sim.terms:
        for k, name in enumerate(term.names):
            found[f"sd_{term.group}__{name}"] = draws.tau[:, k]
        for i, j in draws.pairs.values() if term.correlated else ():
            found[f"cor_{term.group}__{term.names[i]}__{term.names[j]}"] = draws.corr[:, i, j]
    if sim.dispersion is not None:
        found[model.outcome_law.dispersion] = sim.dispersion
    return found


def summarise(values):
    """Five cut points, and the share of the draws up to each."""
    cuts = np.quantile(values, [0.05, 0.25, 0.5, 0.75, 0.95])
    cuts = np.array([float(f"{cut:.5g}") for cut in cuts]) + 1e-7
    return [cuts.tolist(), (values[:, None] <= cuts).mean(axis=0).round(4).tolist()]


def assert_same_draws(ours, theirs):
    """Shares agree within 0.045: over four standard errors, at 2,500 independent draws."""
    for name, (cuts, shares) in theirs.items():
        found = (ours[name][:, None] <= cuts).mean(axis=0)
        assert_allclose(found, shares, atol=0.045, err_msg=name)
