"""Models as people write them for brms, and how our reading is compared with its own."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from designs import SLEEP
from numpy.testing import assert_allclose
from scipy import stats

import covprior as cp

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

    def model(self):
        return cp.Model.from_brms(self.formula, self.frame(), family=self.family, prior=self.prior)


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
            "h": k % 5,
            "site": np.array(["north", "south"])[k // 24],
            "dose": pd.Categorical.from_codes(k // 3 % 5, list("nlmhx"), ordered=True),
            "rating": 1 + k * k % 7 % 5,
            "rt": np.round(0.3 + np.exp(np.sin(k)) / 4, 3),
            "count": k**3 % 11 * (k % 4 > 0),
            "wide": np.round(np.exp(6 * np.sin(2 * k)), 4),
            "ok": k % 3 % 2,
            "gaps": np.where(k % 9, 10.0 * k, np.nan),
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
    "ratings": Case(
        "awkward",
        "rating ~ x + dose + (x | g)",
        "cumulative",
        """c(prior(normal(0, 2), class = Intercept), prior(normal(0.5, 0.5)),
        prior(exponential(2), class = sd))""",
    ),
    "probit ratings": Case(
        "awkward",
        "bf(rating ~ x + (1 | p | g)) + lf(disc ~ 0 + x + (1 | p | g))",
        'cumulative("probit")',
        """c(set_prior(c("normal(-1, 0.5)", "normal(-0.3, 0.5)", "normal(0.3, 0.5)",
        "normal(1, 0.5)"), "Intercept", coef = 1:4),
        prior(normal(0, 0.5)), prior(normal(0.3, 0.1), dpar = disc), prior(lkj(2), class = cor),
        prior(normal(0, 0.5), class = sd), prior(normal(0, 0.2), class = sd, dpar = disc))""",
    ),
    "shifted": Case(
        "awkward",
        "bf(rt ~ a + (a | p | g), sigma ~ x + (1 | p | g) + (1 | h))",
        "shifted_lognormal()",
        """c(prior(normal(-1, 0.3), class = Intercept), prior(normal(0, 0.2)),
        prior(normal(-1, 0.2), class = Intercept, dpar = sigma),
        prior(normal(0.5, 0.1), dpar = sigma), prior(normal(0, 0.3), class = sd),
        prior(normal(0, 0.4), class = sd, dpar = sigma),
        prior(normal(0.3, 0.2), class = ndt))""",
    ),
    "inflated": Case(
        "awkward",
        "bf(count ~ x + (1 | g), zi ~ a + (1 | g))",
        "zero_inflated_poisson",
        """c(prior(normal(1.5, 0.3), class = Intercept), prior(normal(0, 0.3)),
        prior(normal(2, 0.5), dpar = zi), prior(normal(0, 0.5), class = sd),
        prior(normal(0, 1), class = sd, dpar = zi))""",
    ),
    "inflated and spread": Case(
        "awkward",
        "bf(count ~ x + (1 | g), shape ~ 1 + (1 | h), center = FALSE)",
        "zero_inflated_negbinomial",
        """c(prior(normal(0.7, 0.2)), prior(beta(2, 6), class = zi),
        prior(normal(0, 0.5), class = Intercept, dpar = shape),
        prior(normal(0, 0.5), class = sd), prior(normal(0, 0.5), class = sd, dpar = shape))""",
    ),
    "probit": Case(
        "awkward",
        "ok ~ C(c, 'contr.sum') + poly(x, 2) + (1 | g)",
        "bernoulli(link = probit)",
        """c(prior(normal(1, 0.3), class = Intercept), prior(normal(0, 0.3)),
        prior(normal(0, 0.3), class = sd))""",
    ),
}
# brms only lays these out.
WHOLE = [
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
    "y ~ x + (0 + a) + (1 | g)",
    "y ~ (a - 1) * c + (1 | g + h)",
    "y ~ c:(1 + a) + offset(x) + offset(x) + (1 | gr(g))",
    "y ~ 0 + I(flag) + (I(x > 2) | g)",
    "y ~ a + -1 + (x | gr(g, cor = FALSE))",
    "y ~ (1 + a) * c + I(x^3L) + a %in% flag + (1 | g)",
    "y ~ 0 + intercept + c + (0 + Intercept + x | g)",
    "y ~ dose + as.factor(h) + poly(x, 3) + poly(my.var, 2, raw = TRUE) + (dose | g)",
    "y ~ C(c, 'contr.helmert') * ordered(h) + relevel(a, ref = 'High') + (C(c, 'contr.sum') | g)",
    "y ~ scale(x, scale = FALSE) + sqrt(x) + I(c == 'w1') + as.numeric(flag) + (1 | g)",
    "bf(y ~ x + (1 | p | g) + (0 + x | p | g), sigma ~ a + (a | gr(g, id = 'p')))",
    "bf(y ~ 0 + c + (0 + a | g), cmc = FALSE) + lf(sigma ~ 0 + a + (0 + c | h), cmc = FALSE)",
    "bf(wide ~ x + (1 | g), sigma ~ (1 | g)) + gaussian()",
    "brmsformula(formula(y ~ x + (1 | g)), sigma = 2, family = lognormal)",
]
COVARIANCE = {
    "y ~ s(x) + (1 + x | g)": "student",
    "wide ~ x + (x | g)": "Gamma(link = 'log')",
    "wide ~ a + (1 | g)": "Gamma",
    "wide ~ a + (a | g)": "hurdle_lognormal()",
    "wide ~ (1 | g)": "gaussian('log')",
    "gaps | mi() ~ x + (x | g)": "gaussian",
    "y | se(x) + weights(x) ~ 1 + (1 | g/h)": "gaussian",
    "rating | thres(gr = site) ~ (0 + a | g)": "cumulative",
    "rating ~ cs(x) + (cs(1) | g) + (x | h)": "acat",
    "rating ~ mo(dose) + (mo(dose) + x | g)": "sratio('cloglog')",
    "c ~ x + (x | p | g) + (1 | h)": "categorical",
    "y ~ x + (x | gr(g, by = site)) + (1 | gr(h, dist = 'student'))": "gaussian",
    "y ~ x + (x | mm(g, h))": "gaussian",
    "bf(y ~ x + (0 + c | g), decomp = 'QR', cmc = FALSE)": "gaussian",
    "bf(y ~ A * exp(beta * x), A + beta ~ (1|p|g), sigma ~ (1|p|g), nl = TRUE)": "gaussian",
    "mvbind(y, my.var) ~ x + (1 | p | g)": "gaussian",
    "bf(y ~ (1|p|g), sigma ~ (1|p|g)) + bf(log(rt) ~ (x | g)) + set_rescor(TRUE)": "student",
    "mvbf(bf(y ~ (1|q|g)), bf(count ~ (a|q|g), family = poisson), rescor = FALSE)": "gaussian",
    "wide ~ x + (1 | p | g)": "mixture(lognormal, lognormal)",
    "bf(y ~ x + (x | g), mu2 ~ x)": "mixture(gaussian, gaussian)",
    "bf(c ~ x + (x | p | g), muw2 ~ x)": "categorical",
    "bf(c ~ 0 + (0 + a | p | g), muw1 ~ (0 + a | p | g), cmc = FALSE)": "categorical",
    "y ~ (x | mm(g:site, h:site))": "gaussian",
    "bf(y ~ A * B, nlf(B ~ exp(C)), A + C ~ (1 | p | g), nl = TRUE)": "gaussian",
    "bf(y ~ (0 + a | g), lf(sigma ~ (0 + c | g), cmc = FALSE))": "student",
    "bf(y ~ x, sigma = ~ (x | g), nu = 9 / 2)": "student",
    "bf(rt | dec(ok) ~ a + (a | p | g), bs ~ (1 | p | g), bias = 0.5)": "wiener()",
}
LAID_OUT = {
    "plates": Case("penicillin", "diameter ~ (1 | plate) + (1 | sample)", "lognormal"),
    "paired": Case(
        "awkward",
        "y ~ x + (x | g) + (x | h)",
        prior="""first <- set_prior("normal(0, 1.0/2)", "sd",
            coef = c("Intercept", "x"), group = c("g", "h"))
        c(first, set_prior("normal(0, 1)"), prior_(~lkj(3), class = ~cor))""",
    ),
    "bounds": Case(
        "awkward",
        "y ~ x + (1 | g) + (1 | h) + (1 | c)",
        prior="""prior(normal(0, 9), class = sd, ub = 5) +
        prior(normal(0, 7), class = sd, group = g, lb = 0) + prior(cauchy(0, 3), sd, group = h)""",
    ),
    "borrowed": Case(
        "awkward",
        "bf(y ~ (1 | p | g), sigma ~ (1 | p | g) + (0 + x | g))",
        prior="prior(normal(0, 3), class = sd, group = g) + prior(normal(0, 2), sd, dpar = sigma)",
    ),
    "horseshoe": Case("awkward", "y ~ x + a + (x | g)", prior="prior(horseshoe(1))"),
    "rescor": Case(
        "awkward",
        "mvbind(y, rt) ~ (1 | g)",
        prior="""prior(lkj(3), class = rescor) + prior(exponential(2), class = sigma, resp = rt) +
        prior(normal(0, 9), class = sd, resp = y)""",
    ),
}
LAID_OUT |= {formula: Case("awkward", formula) for formula in WHOLE}
LAID_OUT |= {formula: Case("awkward", formula, family) for formula, family in COVARIANCE.items()}
CASES = SAMPLED | LAID_OUT
# Stan's distributions in SciPy, written apart from the library's table.
LAWS = {
    "normal": stats.norm,
    "student_t": stats.t,
    "cauchy": stats.cauchy,
    "logistic": stats.logistic,
    "double_exponential": stats.laplace,
    "beta": stats.beta,
    "uniform": lambda low, high: stats.uniform(low, high - low),
    "exponential": lambda rate: stats.expon(0, 1 / rate),
    "gamma": lambda shape, rate: stats.gamma(shape, 0, 1 / rate),
    "inv_gamma": lambda shape, scale: stats.invgamma(shape, 0, scale),
    "lognormal": lambda mean, sd: stats.lognorm(sd, 0, np.exp(mean)),
    "weibull": lambda shape, scale: stats.weibull_min(shape, 0, scale),
}


def probe(rows):
    """Weights that turn a column into one number, which any slip in the column would change."""
    return np.sin(np.arange(1, rows + 1))


def assert_same_reading(model, brms):
    """Compare names, matrices and priors with what `brms_reference.layouts` found."""
    weights = probe(len(model.terms[0].index))
    ours = {(term.group, *term.names): term for term in model.terms}
    assert set(ours) == {(term["group"], *term["names"]) for term in brms["terms"]}
    for theirs in brms["terms"]:
        term = ours[theirs["group"], *theirs["names"]]
        assert theirs["correlated"] == term.correlated
        if not model.left_out:
            assert_allclose(weights @ term.Z, theirs["probed"], rtol=1e-9, atol=1e-9)
            assert_allclose(weights @ term.index, theirs["index"], rtol=1e-9)
    if not model.left_out:
        assert set(model.design.predictors) == set(brms["X"])
        for name, predictor in model.design.predictors.items():
            theirs = brms["X"][name]
            assert [column.name for column in predictor.columns] == theirs["names"]
            assert_allclose(weights @ predictor.X, theirs["probed"], rtol=1e-9, atol=1e-9)
            assert_allclose(weights @ predictor.offset.values, theirs["offset"], atol=1e-9)
    free = {}
    for one in model.unknowns:
        if one.kind == "cor":
            free[next(iter(model.terms[one.term].correlation_names()))] = one.prior
        elif one.name not in (model.design.fixed if model.design else ()):
            free[one.sampled_name] = one.prior
    assert model.left_out or set(free) == set(brms["priors"])
    for name, prior in free.items():
        assert_same_prior(prior, *brms["priors"][name], name)


def assert_same_prior(ours, code, low, high, name):
    """`code`, `low` and `high` are from the Stan program that brms wrote."""
    if not code:
        assert repr(ours) == "flat", name
        return
    function, arguments = re.fullmatch(r"(\w+)\((.*)\)", code).groups()
    values = eval(f"[{arguments}]", {"log": np.log})
    if function == "constant":
        assert ours == values[0], name
    elif function == "lkj_corr_cholesky":
        assert ours.eta == values[0], name
    else:
        law, levels = LAWS[function](*values), np.array([0.1, 0.5, 0.9])
        first, last = law.cdf([float(low or "-inf"), float(high or "inf")])
        assert_allclose(
            ours.ppf(levels), law.ppf(first + levels * (last - first)), 1e-9, 1e-12, err_msg=name
        )


def features(linear, y):
    """Single rows, and differences within and between groups, which the correlations shape."""
    found = {"first y": y[:, 0], "last y": y[:, -1], "mean": linear.mean(axis=1)}
    found |= {"first": linear[:, 0], "last": linear[:, -1], "spread": linear.std(axis=1)}
    return found | {"near": linear[:, 0] - linear[:, 2], "far": linear[:, 1] - linear[:, -1]}


def our_draws(model, n=20_000):
    """Our draws, under the names that brms gives its own."""
    sim = cp.prior_predictive(model, n=n, rng=0)
    found = features(sim.linear, sim.y)
    for one, values in zip(model.of_kind("b"), sim.beta.T, strict=True):
        found[one.sampled_name] = values
    for one in model.of_kind("threshold"):
        found[one.sampled_name] = sim.parameters["thresholds"][:, one.place]
    for term, draws, _ in sim.terms:
        found |= {term.scale_name(k): tau for k, tau in enumerate(draws.tau.T)}
        found |= {name: draws.corr[:, i, j] for name, (i, j) in term.correlation_names().items()}
    found |= {name: sim.parameters[name] for name in model.parameters}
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
