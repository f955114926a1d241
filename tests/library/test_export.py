"""What export writes and refuses. tests/peers runs the code on the real systems."""

import ast
import json
import re

import numpy as np
import pandas as pd
import pytest
from brms_cases import CASES, SAMPLED
from brms_cases import WHOLE as WHOLE_FORMULAS
from export_cases import MODELS, reviewed
from later_data import ALIKE, CODED, LATER, PLAN, planned
from numpy.testing import assert_allclose
from scipy import stats

import covprior as cp

CORR = cp.LKJ(dim=2, eta=2)
SCALES = [cp.exponential(mean=4), stats.gamma(3, scale=0.5)]
TARGETS = ["stan", "brms", "pymc", "numpyro"]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", MODELS)
def test_whole_programs_are_the_reviewed_ones(name, target):
    """.ci/peers runs these same programs on the real systems."""
    assert cp.export(MODELS[name][0], target) == reviewed(name, target).read_text("utf-8")


@pytest.mark.parametrize(
    "target, lines",
    [
        ("stan", ["exponential(0.25)", "gamma(3, 2)", "lkj_corr_cholesky(2)"]),
        ("brms", ['"exponential(0.25)", class = "sd", coef = "Intercept"', '"lkj(2)"']),
        ("pymc", ["lam=0.25", "alpha=3.0, beta=2.0", "eta=2.0"]),
        ("numpyro", ["rate=0.25", "Gamma(3.0, rate=2.0)", "concentration=2.0"]),
    ],
)
def test_means_become_rates(target, lines):
    code = cp.export(cp.JointPrior(SCALES, CORR, names=["intercept", "x"]), target, group="g")
    assert all(line in code for line in lines)


@pytest.mark.parametrize("target", TARGETS)
def test_names_stay_text(target):
    names = ['a "b" {c}', "x\nimport os  # \\ */ \u2028"]
    priors = (cp.JointPrior(SCALES, CORR, names=n) for n in (["a", "b"], names))
    plain, odd = (cp.export(prior, target, group="g") for prior in priors)
    assert plain.count("\n") == odd.count("\n")
    if target in ("pymc", "numpyro"):
        assert ast.dump(ast.parse(plain)) == ast.dump(ast.parse(odd))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    "prior",
    [
        cp.JointPrior(SCALES, CORR, scale_dependence=0.1),
        cp.JointPrior(SCALES, CORR, corr_dependence=0.1),
        cp.JointPrior(
            SCALES[:1] * 3,
            cp.PairwisePrior(dim=3, pairs={(0, 1): stats.uniform()}),
            names=list("abc"),
        ),
        cp.JointPrior([cp.discrete([1, 3], [0.5, 0.5])] * 2, CORR),
        cp.JointPrior([stats.halfnorm(0.5)] * 2, CORR),
    ],
    ids=["dependent", "tied", "hard edge", "discrete", "shifted"],
)
def test_no_nearby_prior_is_written(prior, target):
    with pytest.raises(ValueError, match=f"Cannot express .* in {target}"):
        cp.export(prior, target, group="g")


def test_other_refusals():
    with pytest.raises(ValueError, match="InverseWishart in brms"):
        cp.export(cp.InverseWishart(df=3, scale=np.eye(2)), "brms")
    with pytest.raises(ValueError, match="stan, brms, pymc, numpyro"):
        cp.export(cp.JointPrior(SCALES, CORR), "jags")


@pytest.mark.parametrize(
    "scale, stan, pymc, numpyro",
    [
        (
            stats.lognorm(0.5, scale=np.e**2),
            "lognormal(2, 0.5)",
            "mu=2.0, sigma=0.5",
            "LogNormal(2.0, 0.5)",
        ),
        (
            stats.invgamma(3, scale=4),
            "inv_gamma(3, 4)",
            "alpha=3.0, beta=4.0",
            "InverseGamma(3.0, 4.0)",
        ),
        (
            stats.weibull_min(3, scale=4),
            "weibull(3, 4)",
            "alpha=3.0, beta=4.0",
            "Weibull(4.0, 3.0)",
        ),
        (stats.uniform(1, 4), "<lower=1, upper=5>", "lower=1.0, upper=5.0", "Uniform(1.0, 5.0)"),
        (
            stats.truncnorm(-1, np.inf, 2, 2),
            "normal(2, 2)",
            "sigma=2.0), lower=0.0",
            "2.0), low=0.0",
        ),
    ],
)
def test_one_effect_in_each_family(scale, stan, pymc, numpyro):
    for target, text in (("stan", stan), ("pymc", pymc), ("numpyro", numpyro)):
        assert text in cp.export(scale, target)


def test_brms_code_holds_no_placeholder():
    with pytest.raises(ValueError, match="group="):
        cp.export(cp.JointPrior(SCALES, CORR, names=["Intercept", "x"]), "brms")
    with pytest.raises(ValueError, match="names of the effects"):
        cp.export(cp.JointPrior(SCALES, CORR), "brms", group="id")
    code = cp.export(cp.JointPrior(SCALES[:1] * 2, CORR), "brms", group="id")
    assert code.count('class = "sd", group = "id"') == 1 and "coef" not in code


WHOLE = {
    name: (CASES[name].model, CASES[name].frame) for name in [*SAMPLED, *WHOLE_FORMULAS, "bounds"]
}


def case(name):
    return MODELS[name] if name in MODELS else tuple(part() for part in WHOLE[name])


def prepare_of(model):
    """The exported function that reads the data, which needs no sampler."""
    tree = ast.parse(cp.export(model, "pymc"))
    tree.body = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    exec(ast.unparse(tree), code := {"np": np, "pd": pd})
    return code["prepare"]


@pytest.mark.parametrize("name", [*WHOLE, *list(MODELS)[1:]])
def test_brms_code_reads_back_as_the_same_model(name):
    model, frame = case(name)
    code = cp.export(model, "brms")
    formula = re.search(r"formula <- .*", code)[0]
    prior = re.search(r"priors <- .*?\n\)", code, re.S)[0]
    again = cp.Model.from_brms(formula, frame, prior=prior)
    assert again.centred == model.centred
    assert [one.name for one in again.unknowns] == [one.name for one in model.unknowns]
    for read, written in zip(again.unknowns, model.unknowns, strict=True):
        if hasattr(written.prior, "ppf"):
            assert_allclose(read.prior.ppf([0.1, 0.7]), written.prior.ppf([0.1, 0.7]), rtol=2e-5)
        else:
            assert repr(read.prior) == repr(written.prior)


@pytest.mark.parametrize("name", [*WHOLE, *MODELS])
def test_the_code_that_reads_the_data(name):
    model, frame = case(name)
    data, stan = prepare_of(model)(frame), json.loads(json.dumps(cp.export(model, "stan").data))
    for parameter, predictor in model.design.predictors.items():
        s = "" if parameter == "mu" else f"_{parameter}"
        assert_allclose(data[f"X{s}"], predictor.centred_X, atol=1e-9)
        assert_allclose(stan.pop(f"X{s}"), predictor.X)
        assert_allclose(data[f"offset{s}"], stan.pop(f"known{s}", 0))
    assert_allclose([] if data["y"] is None else data["y"], stan.pop("y"))
    for key in stan.keys() - {"N", "N_y"}:
        assert_allclose(data[key] + key.startswith("group_"), stan[key], atol=1e-12)


@pytest.mark.parametrize("name", LATER)
def test_later_data_that_mean_something_else_are_refused(name):
    model, later, cause = LATER[name]
    with pytest.raises(ValueError, match=cause):
        prepare_of(model)(later)


def test_only_a_coding_must_keep_its_values():
    data = prepare_of(CODED)(ALIKE)
    assert_allclose(data["offset"], np.log(ALIKE.week))
    assert_allclose(data["Z_id"][:, 1], ALIKE.x)


def test_later_data_in_another_order_mean_the_same(capsys):
    dated = PLAN.assign(day=pd.to_datetime(["2024-01-02", "2024-01-01"] * 4))
    model = planned("acc ~ cond + factor(day) + (1 | id)", dated, "bernoulli", centred=False)
    for later in (dated[::-1], dated[::-1].astype({"day": str, "cond": "category"})):
        data = prepare_of(model)(later)
        assert_allclose(data["X"], model.design.predictors["mu"].X[::-1])
        assert data["X"][:, 2].tolist() == [0, 1] * 4 and data["y"].tolist() == [1, 0] * 4
    assert prepare_of(model)(dated.drop(columns="acc"), outcomes=False)["y"] is None
    unrun = planned("later ~ cond + (1 | id)", PLAN, "poisson")
    assert prepare_of(unrun)(PLAN)["y"] is None and "is the prior" in capsys.readouterr().out


def test_numbers_are_the_ones_that_were_given():
    scales = [cp.scale_between(15, 60, prob=0.9), cp.half_normal(1234.5678)]
    code = cp.export(cp.JointPrior(scales, CORR), "stan")
    assert "lognormal(3.4012, 0.421404)" in code and "normal(0, 1234.5678)" in code


def test_an_uncorrelated_term_tells_brms_users_of_the_double_bar():
    alone = cp.JointPrior(SCALES[:1] * 2, cp.Uncorrelated(dim=2))
    assert "||" in cp.export(alone, "brms", group="id")


@pytest.mark.parametrize("target", ["stan", "pymc", "numpyro"])
def test_columns_and_levels_stay_text(target):
    odd = 'x""" \'\\ {y} */'
    frame = pd.DataFrame({odd: ["a", 'b")\nimport os', "a"], "größe": [1, 1, 2]})
    model = cp.Model.from_brms(f"y ~ `{odd}` + (`{odd}` | größe)", frame, family="bernoulli")
    code = cp.export(model, target)
    assert "\nimport os" not in code
    if target == "stan":
        assert code.isascii()
    else:
        ast.parse(code)
    with pytest.raises(ValueError, match="Rename them"):
        cp.export(model, "brms")


def test_a_notebook_shows_code():
    code = cp.export(cp.JointPrior(SCALES, CORR), "pymc")
    assert isinstance(code, str) and code._repr_markdown_() == f"```python\n{code}```"
