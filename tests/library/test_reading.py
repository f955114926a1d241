"""Forms of brms text that `test_brms_results` cannot hold, since brms needs more than the text."""

import numpy as np
import pandas as pd
import pytest
from brms_cases import awkward
from numpy.testing import assert_allclose
from scipy import special, stats

import covprior as cp

DATA = awkward()


def read(formula, prior=None, family=None, data=DATA):
    return cp.Model.from_brms(formula, data, family=family, prior=prior)


@pytest.mark.parametrize(
    "formula, family",
    [
        ("ok ~ x + (x | g)", "bernoulli('probit')"),
        ("f <- ok ~ x +\n (x | g)  # the model", "family = brms::bernoulli(link = probit),"),
        ("bf(ok ~ x + (x | g)) + bernoulli('probit')", None),
        ("brms::bf(formula = 'ok ~ x + (x | g)', family = bernoulli('probit'))", "poisson"),
        ("one <- bf(ok ~ x + (x | g)); one", 'brmsfamily("bernoulli", "probit")'),
        ("as.formula('ok ~ x + (x | g)')", 'c("bernoulli", "probit")'),
    ],
)
def test_the_same_model_as_different_authors_write_it(formula, family):
    model = read(formula, family=family)
    assert (model.family, model.design.link_name) == ("bernoulli", "probit")
    assert model.terms[0].names == ("Intercept", "x")


@pytest.mark.parametrize(
    "prior",
    [
        "s <- 0.5\nprior(normal(0, s), class = sd)",
        "sd <- 0.5; prior(normal(0, sd), class = sd)",
        "p = prior(normal(0, w), class = sd)\nw = 9\nvars <- stanvar(0.5, 'w')",
        "p <- prior(lkj(1), class = cor)\np <- c(p, prior(normal(0, .5), class = sd))",
        "half <- 1/2\nset_prior('normal(0, half)', class = 'sd')",
        "prior(lkj(1), class = cor), prior(normal(0, 0.5), class = sd),",
    ],
)
def test_lines_before_the_priors(prior):
    assert_allclose(read("y ~ (x | g)", prior).terms[0].prior.scales[1].moment(2), 0.25)


def test_a_family_that_is_added_to_one_outcome_leaves_the_others_alone():
    first, second = "bf(wide ~ (1 | g)) + lognormal()", "bf(y ~ (1 | g)) + student()"
    model = read(f"a <- {first}\nb <- {second}\na + b")
    assert model.family == "lognormal and student" and len(model.terms) == 2
    alone = read(first).terms[0].prior.scales[0]
    assert model.terms[0].prior.scales[0].median() == alone.median()


def test_a_formula_in_parts_is_kept_as_what_they_hold():
    """Otherwise a paper would say "a + b", and any two such models would pass for the same."""
    lines = "a <- bf(wide ~ (1 | g))\nf <- y ~ {} + (1 | g)\nb <- bf(formula = f)\na + b"
    model, other = (read(lines.format(term)) for term in ("x", "I(x^2)"))
    assert model.formula == "bf(wide ~ (1 | g)) + bf(formula = y ~ x + (1 | g))"
    assert model.formula in model.methods()
    with pytest.raises(ValueError, match="differ in their formula"):
        cp.sensitivity({"fitted": model, "other": other}, draws={"b_y_x": np.zeros(100)})


def test_a_formula_that_was_written_out_is_still_the_same_model():
    parts = "a <- bf(wide ~ (1 | g)) + lognormal()\nb <- bf(y ~ (1 | g)) + student()\na + b"
    assert read(read(parts).formula).family == "lognormal and student"
    fixed = "s <- 1 + 2\nt <- s\nbf(y ~ (1 | g), sigma = 2 * t)"
    assert read(read(fixed).formula).parameters["sigma"] == 6


def test_a_shared_id_makes_one_larger_matrix():
    apart = read("bf(y ~ (x | g), sigma ~ (1 | g))", "prior(lkj(2), class = cor)")
    shared = read("bf(y ~ (x | p | g), sigma ~ (1 | p | g))", "prior(lkj(2), class = cor)")
    assert [term.names for term in apart.terms] == [("Intercept", "x"), ("sigma_Intercept",)]
    assert [term.prior.corr for term in shared.terms] == [cp.LKJ(dim=3, eta=2)]


def test_a_shared_term_correlates_the_mean_with_sigma():
    belief = cp.PairwisePrior(dim=2, pairs={(0, 1): stats.uniform(0.8, 1e-9)})
    known = cp.JointPrior([cp.discrete([2], [1]), cp.discrete([0.5], [1])], belief)
    model = cp.Model(
        "bf(y ~ (1 | p | g), sigma ~ (1 | p | g))",
        {"g": range(50)},
        family="gaussian",
        beta={"Intercept": 0, "sigma_Intercept": 1},
        effects={"g": known},
    )
    sim = cp.prior_predictive(model, n=2000, rng=0)
    found = np.cov(sim.linear.ravel(), np.log(sim.parameters["sigma"]).ravel())
    assert_allclose(found, [[4, 0.8], [0.8, 0.25]], rtol=0.03)
    assert_allclose(np.std((sim.y - sim.linear) / sim.parameters["sigma"]), 1, rtol=0.01)


@pytest.mark.parametrize(
    "family, extra, mean",
    [
        ("shifted_lognormal", {"sigma": 0.5, "ndt": 2}, 2 + np.exp(1.125)),
        ("zero_inflated_poisson", {"zi": 0.3}, 0.7 * np.e),
        ("zero_inflated_negbinomial", {"zi": 0.3, "shape": 2}, 0.7 * np.e),
        ("bernoulli('probit')", {}, special.ndtr(1)),
        ("cumulative", {"thresholds": [0, 3]}, 1 + special.expit([1, -2]).sum()),
    ],
)
def test_means_of_the_families(family, extra, mean):
    beta = {"x": 1} if "thresholds" in extra else {"Intercept": 0, "x": 1}
    model = cp.Model("y ~ x", {"x": [1] * 20}, family=family, beta=beta, **extra)
    sim = cp.prior_predictive(model, n=5000, rng=0)
    assert_allclose(sim.mean, mean)
    assert abs(sim.y.mean() - mean) < 5 * stats.sem(sim.y, axis=None)


def test_ordered_factors_are_polynomial_in_brms_alone():
    assert list(read("y ~ dose").beta)[1:] == ["dose.L", "dose.Q", "dose.C", "doseE4"]
    with pytest.raises(ValueError, match="'dosel': ..., 'dosem'"):
        cp.Model("y ~ dose", DATA, family="gaussian")


def test_ratings_may_be_ordered_labels():
    labels = pd.Categorical.from_codes(DATA.rating - 1, list("vwxyz")[::-1], ordered=True)
    model = read("rating ~ x", family="cumulative", data=DATA.assign(rating=labels))
    assert model.design.response.y.tolist() == DATA.rating.rank(method="dense").tolist()
    assert "categories, z < " in repr(model)


def test_the_covariance_level_says_what_it_left_out():
    model = read("y ~ s(x) + (x | gr(g, cov = A))", "prior(horseshoe(1)) + prior(lkj(4), cor)")
    assert model.left_out == "The term `s(x)` is not simulated." and model.left_out in repr(model)
    assert model.terms[0].prior.corr == cp.LKJ(dim=2, eta=4)
    assert read("y ~ . + (1 | g)", data=DATA[["y", "x", "g"]]).left_out
    assert model.unread == ("prior(horseshoe(1))",)
    for needs_outcomes in (cp.prior_predictive, lambda one: cp.export(one, "stan")):
        with pytest.raises(ValueError, match=r"needs the whole model.*`s\(x\)`"):
            needs_outcomes(model)


@pytest.mark.parametrize(
    "formula, family, prior, message",
    [
        ("y ~ (bs(x, 3) | g)", None, None, r"`bs\(x, 3\)` cannot be computed"),
        ("brm(y ~ x, data = d)", None, None, "arguments of brm"),
        ("y ~ s(x)", None, None, "no group term"),
        ("y ~ (1 | g)", "my_family", None, "no family 'my_family'"),
        ("y ~ (1 | g)", "gausian", None, "no family 'gausian'.* simulated for gaussian"),
        ("first + second", None, None, "`first`. If that is a variable"),
        ("y ~ (1 | g)", "student", "prior(normal(0, s), class = sd)", "`s` is not a number"),
        ("y ~ (1 | g)", None, "prior(normal(0, spread), sd)", "`spread` is not a number"),
        ("y ~ (1 | g)", "student", "prior(lkj(2), class = cor)", "matches no parameter"),
        ("y ~ (1 | g)", None, "set_prior('target += 1', check = FALSE)", "check = FALSE"),
        ("y ~ (1 | p | g) + (1 | p | h)", None, None, "need one group"),
        ("bf(y ~ a, b ~ (1 | g))", None, None, "no parameter b.*nl = TRUE"),
        (
            "bf(y ~ (1|p|g), sigma ~ (1|p|g))",
            None,
            "prior(normal(0, 1), sd, ub = 2)",
            "same bounds",
        ),
        ("bf(y ~ (1 | g), sigam = 1)", "student", None, "no parameter sigam"),
        ("options(contrasts = sums)\ny ~ a + (a | g)", None, None, "what `options.*does"),
        ("bf(y ~ (1 | g), mu = 0)", None, None, "mu is a mean"),
        ("y ~ (1 | mm(g))", None, None, "two or more"),
        ("rating ~ 0 + x", "cumulative", None, "cannot lose its intercept"),
        ("c ~ x", "cumulative", None, "have no order"),
        ("later ~ x", "cumulative", None, r"thres\(4\)"),
        ("cbind(ok, h) ~ x", "binomial", None, r"trials\(n\)"),
    ],
)
def test_what_is_not_certain_is_refused_by_name(formula, family, prior, message):
    with pytest.raises(ValueError, match=message):
        read(formula, prior, family)


@pytest.mark.parametrize(
    "prior, message",
    [
        ("prior(lkj(8), class = corr)", "classes are sd, cor, b, Intercept, sigma, nu[.]"),
        ("prior(normal(0, 1), class = SD)", "classes are"),
        ("prior(normal(0, 1), class = sds)", "classes are"),
        ("prior(lkj(8), class = corme)", "classes are"),
        ("prior(lkj(8))", "goes with class = cor"),
        ("prior(normal(0, 1), group = g)", "class = sd missing"),
        ("prior(normal(0, 1), class = Intercept, group = g)", "class = sd missing"),
        ("prior(normal(0, 1), dpar = sigma)", "can name mu"),
    ],
)
def test_a_prior_that_is_not_read_must_still_have_a_place(prior, message):
    with pytest.raises(ValueError, match=f"matches no parameter.*{message}"):
        read("y ~ x + (x | g)", prior, "student")


FORMULA, PRIOR = r"print\(formula, showEnv", r"as.call\(c\(quote\(set_prior"


@pytest.mark.parametrize(
    "given, named, call",
    [
        ({"prior": "sd <- function(s) prior(normal(0, s), sd)\nsd(1)"}, "function(s)", PRIOR),
        ({"prior": "sd <- \\(s) prior(normal(0, s), sd)\nsd(1)"}, "\\(s)", PRIOR),
        ({"prior": "my_priors(2)"}, "my_priors(2)", PRIOR),
        ({"prior": 'sets[["main"]]'}, 'sets[["main"]]', PRIOR),
        ({"prior": "sets$main"}, "sets$main", PRIOR),
        ({"prior": "if (wide)\n  p <- prior(lkj(1), cor)"}, "if (wide)", PRIOR),
        ({"prior": "p <- prior(lkj(1), cor)\np$prior[1] <- 'lkj(2)'"}, "", PRIOR),
        ({"prior": "set_prior(paste0('lkj(', nrow(d), ')'), 'cor')"}, "paste0(", PRIOR),
        ({"formula": "as.formula(paste0('y ~ ', rhs))"}, "paste0(", FORMULA),
        ({"formula": "f <- y ~ x\nupdate(f, . ~ . + (1 | g))"}, "update(f", FORMULA),
        ({"formula": "bf(y ~ x) |> update(~ . + (1 | g))"}, "|> update(", FORMULA),
        ({"formula": "bf(y ~ (1 | g), sigma = reformulate(v))"}, "reformulate(v)", FORMULA),
        ({"formula": "bf(y ~ (1 | g), flist = lapply(v, f))"}, "lapply(v, f)", FORMULA),
        ({"family": "families$rt"}, "families$rt", r"print\(family"),
    ],
)
def test_code_that_r_must_run_is_refused_with_the_way_to_its_text(given, named, call):
    with pytest.raises(ValueError, match=call) as refusal:
        read(**{"formula": "y ~ (x | g)", "family": "student"} | given)
    assert named in str(refusal.value) and "comma" not in str(refusal.value)


def test_groups_with_several_members_are_counted_once():
    (term,) = read("y ~ (1 | mm(g:site, h:site))").terms
    pairs = {*zip(DATA.g, DATA.site, strict=True), *zip(DATA.h, DATA.site, strict=True)}
    assert term.scale_name(0) == "sd_mmg:siteh:site__Intercept" and set(term.labels) == pairs


def test_draws_of_a_group_with_several_members_are_read():
    model = read("y ~ (1 | mm(g:site, h:site))", "prior(normal(0, 1), class = sd)")
    name, tau = "sd_mmg:siteh:site__Intercept", abs(np.random.default_rng(0).normal(size=2000))
    assert_allclose(cp.posterior(model, draws={name: tau}).draws[name], tau)


def test_a_cholesky_factor_is_called_that():
    L = np.linalg.cholesky([[4, 1.8], [1.8, 1]])
    with pytest.raises(ValueError, match=r"Cholesky factor L, use L @ L.T"):
        cp.decompose(L)


def test_one_scale_prior_will_do_for_one_effect():
    report = cp.audit(cp.half_normal(2), np.ones((4, 1)))
    assert_allclose(report.evidence["prior"].terms[0].spread.median, 1.349, rtol=0.06)
