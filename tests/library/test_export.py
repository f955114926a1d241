"""What export writes and refuses. tests/peers runs the code on the real systems."""

import ast
import json
import re

import numpy as np
import pandas as pd
import pytest
from brms_cases import CASES
from export_cases import MODELS, reviewed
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
        ("stan", ["exponential(0.25)", "gamma(3.0, 2.0)", "lkj_corr_cholesky(2.0)"]),
        ("brms", ['"exponential(0.25)", class = "sd", coef = "Intercept"', '"lkj(2.0)"']),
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
            "lognormal(2.0, 0.5)",
            "mu=2.0, sigma=0.5",
            "LogNormal(2.0, 0.5)",
        ),
        (
            stats.invgamma(3, scale=4),
            "inv_gamma(3.0, 4.0)",
            "alpha=3.0, beta=4.0",
            "InverseGamma(3.0, 4.0)",
        ),
        (
            stats.weibull_min(3, scale=4),
            "weibull(3.0, 4.0)",
            "alpha=3.0, beta=4.0",
            "Weibull(4.0, 3.0)",
        ),
        (stats.uniform(1, 4), "<lower=1, upper=5>", "lower=1.0, upper=5.0", "Uniform(1.0, 5.0)"),
        (
            stats.truncnorm(-1, np.inf, 2, 2),
            "normal(2.0, 2.0)",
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


@pytest.mark.parametrize("name", [*CASES, *list(MODELS)[1:]])
def test_brms_code_reads_back_as_the_same_model(name):
    model, frame = MODELS[name] if name in MODELS else (CASES[name].model(), CASES[name].frame())
    code = cp.export(model, "brms")
    formula = re.search(r"bf\((.*), family", code)[1]
    prior = re.search(r"priors <- .*?\n\)", code, re.S)[0]
    again = cp.Model.from_brms(formula, frame, family=model.family, prior=prior)
    assert again.centred == model.centred
    assert again.priors().to_frame().prior.equals(model.priors().to_frame().prior)


@pytest.mark.parametrize("name", [*CASES, *MODELS])
def test_the_code_that_reads_the_data(name):
    model, frame = MODELS[name] if name in MODELS else (CASES[name].model(), CASES[name].frame())
    tree = ast.parse(cp.export(model, "numpyro"))
    tree.body = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    exec(ast.unparse(tree), code := {"np": np, "pd": pd})
    data, stan = code["prepare"](frame), json.loads(json.dumps(cp.export(model, "stan").data))
    assert_allclose(data["X"], model.X, atol=1e-9)
    assert_allclose(data["offset"], stan.pop("known", 0))
    assert_allclose([] if data["y"] is None else data["y"], stan.pop("y"))
    for key in stan.keys() - {"N", "N_y", "X"}:
        assert_allclose(data[key] + key.startswith("group_"), stan[key], atol=1e-12)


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
