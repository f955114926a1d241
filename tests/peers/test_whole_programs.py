"""Run each exported model on the real system, and compare its prior outcomes with ours."""

import json
import re

import numpy as np
import pytest
from brms_cases import CASES, WHOLE, assert_same_draws, awkward, our_draws
from brms_reference import SAMPLER, SAVE, run_r, saved_draws
from designs import SLEEP
from export_cases import MODELS, assert_same_prior, program
from later_data import ALIKE, CODED, LATER, PLAN
from scipy import special, stats

import covprior as cp
from covprior.toolkit.export.spellings import stan_names

N = 8000
each = pytest.mark.parametrize("name", MODELS)


@each
def test_pymc(name):
    import pymc as pm

    model, frame = MODELS[name]
    code = program(model, "pymc")
    built = code["build_model"](code["prepare"](frame))
    names = list(built.named_vars)
    draws = pm.draw([built[key] for key in names], N, random_seed=0)
    assert_same_prior(name, dict(zip(names, draws, strict=True)))
    if model.design.response.y is not None:
        assert np.isfinite(built.compile_logp()(built.initial_point()))


def compiled(code, folder):
    from cmdstanpy import CmdStanModel

    (folder / "model.stan").write_text(code)
    return CmdStanModel(stan_file=folder / "model.stan")


def run_stan(stan, data):
    return stan.sample(data, chains=1, iter_sampling=12_000, thin=3, seed=1, show_progress=False)


def log_likelihood(model, at):
    """From SciPy, given the values of one Stan draw."""
    y, mu, trials = np.array(at["y_sim"]), at["mu"], model.design.trials
    cdf = stats.norm.cdf if model.design.link_name == "probit" else special.expit
    if model.family == "cumulative":
        cuts = np.r_[-np.inf, at["Intercept" if model.centred else "b_Intercept"], np.inf]
        upper, lower = (cdf(at.get("disc", 1) * (cuts[k.astype(int)] - mu)) for k in (y, y - 1))
        return np.log(upper - lower).sum()
    if model.family in ("bernoulli", "binomial"):
        return stats.binom.logpmf(y, 1 if trials is None else trials, cdf(mu)).sum()
    if "lognormal" in model.family:
        return stats.lognorm.logpdf(y, at["sigma"], at.get("ndt", 0), np.exp(mu)).sum()
    if model.family == "gaussian":
        return stats.norm.logpdf(y, mu, 25).sum()
    law, zi = stats.poisson(np.exp(mu)), at.get("zi", 0)
    if "shape" in at:
        law = stats.nbinom(at["shape"], at["shape"] / (at["shape"] + np.exp(mu)))
    return np.log(zi * (y == 0) + (1 - zi) * law.pmf(y)).sum()


@each
def test_stan(name, tmp_path):
    model = MODELS[name][0]
    code, names = cp.export(model, "stan"), stan_names(model)
    stan, no_outcomes = compiled(code, tmp_path), code.data | {"N_y": 0, "y": []}
    draws = run_stan(stan, no_outcomes).stan_variables()
    assert_same_prior(name, draws | {"y": draws["y_sim"]}, lambda key: names.get(key, key))

    # Drawing never calls the density. Stan drops constants, so compare two points.
    first = {key: values[0] for key, values in draws.items()}
    below = draws["ndt"] < first["y_sim"].min() if "ndt" in draws else np.ones(9, bool)
    second = {key: values[np.flatnonzero(below)[5]] for key, values in draws.items()}
    second["y_sim"] = first["y_sim"]
    y = first["y_sim"].astype(int if model.design.family.outcome.whole else float).tolist()
    gains = []
    for at in (first, second):
        data = (code.data | {"N_y": len(y), "y": y}, no_outcomes)
        with_y, without = (stan.log_prob(at, one, sig_figs=12)["lp__"][0] for one in data)
        gains.append(with_y - without - log_likelihood(model, at))
    assert abs(gains[0] - gains[1]) < 1e-4 * abs(log_likelihood(model, second))


@each
def test_brms(name, tmp_path):
    model, frame = MODELS[name]
    only = "" if model.design.response.y is None else 'sample_prior = "only", '
    run_r(
        tmp_path,
        frame,
        f"{cp.export(model, 'brms')}\nfit <- fit_model(data, {only}{SAMPLER}){SAVE}",
    )
    assert_same_draws(our_draws(model), saved_draws(tmp_path, model.centred))
    assert cp.posterior(model, draws=tmp_path / "draws.csv").prior_checked


@pytest.mark.parametrize("target", ["stan", "pymc", "numpyro"])
def test_the_likelihood_gives_the_known_posterior(target, tmp_path):
    """brms's defaults on the sleep study, with its flat prior on the slope."""
    model = cp.Model.from_brms("reaction ~ days + (days | subject)", SLEEP, family="gaussian")
    if target == "stan":
        code = cp.export(model, "stan")
        draws = run_stan(compiled(code, tmp_path), code.data).stan_variables()
    elif target == "pymc":
        import pymc as pm

        code = program(model, "pymc")
        built = code["build_model"](code["prepare"](SLEEP))
        draws = pm.sample(3000, model=built, chains=1, random_seed=0, progressbar=False).posterior
    else:
        import jax
        from numpyro.infer import MCMC, NUTS

        code = program(model, "numpyro")
        mcmc = MCMC(NUTS(code["model"]), num_warmup=1000, num_samples=3000, progress_bar=False)
        mcmc.run(jax.random.key(0), code["prepare"](SLEEP))
        draws = mcmc.get_samples()
    names = ["sd_subject__Intercept", "sd_subject__days", "cor_subject__Intercept__days", "sigma"]
    means = np.array([float(draws[name].mean()) for name in [*names, "b_Intercept"]])
    gaps = means - [26.84, 6.58, 0.085, 25.91, 251.4]
    assert np.all(abs(gaps) < 0.15 * np.array([6.84, 1.53, 0.299, 1.55, 7.4]))


def test_two_terms_share_a_pymc_model():
    import pymc as pm

    small, large = (cp.JointPrior([cp.half_normal(s)] * 2, cp.LKJ(dim=2, eta=2)) for s in (1, 50))
    exec(cp.export(small, "pymc", group="item") + cp.export(large, "pymc", group="id"), named := {})
    with pm.Model() as model:
        named["item_effects"](3), named["id_effects"](4)
        program(small, "pymc")["random_effects"](3), program(large, "pymc")["random_effects"](4)
    for prefix, size in (("item_", 1), ("id_", 50), ("", 1), ("next_", 50)):
        tau = pm.draw(model[prefix + "tau"], 500, random_seed=0)
        assert stats.kstest(tau[:, 0], cp.half_normal(size).cdf).pvalue > 1e-6
    assert not any("std" in name or "chol" in name for name in model.named_vars)


def test_brms_code_refuses_later_data_that_mean_something_else(tmp_path):
    cases = LATER | {"contrasts": (LATER["gap"][0], PLAN, "usual coding")}
    cases = {"alike": (CODED, ALIKE, "^fitted$")} | cases
    lines = ["found <- list()"]
    for k, (name, (model, later, _)) in enumerate(cases.items()):
        later.to_csv(tmp_path / f"{k}.csv", index=False)
        text = "NA" if name == "lost zero" else 'c(list = "character")'
        if name == "contrasts":
            lines.append('options(contrasts = c("contr.sum", "contr.poly"))')
        lines += [
            cp.export(model, "brms"),
            f'later <- read.csv("{k}.csv", colClasses = {text})',
            f'found[["{name}"]] <- tryCatch({{fit_model(later, empty = TRUE); "fitted"}},',
            "  error = conditionMessage)",
        ]
    lines.append('jsonlite::write_json(found, "found.json", auto_unbox = TRUE)')
    run_r(tmp_path, PLAN, "\n".join(lines))
    found = json.loads((tmp_path / "found.json").read_text())
    for name, (_, _, cause) in cases.items():
        assert re.search(cause, found[name]), (name, found[name])


def test_brms_code_makes_our_design_matrices(tmp_path):
    """From data as read.csv gives them, with text in place of factors."""
    models, lines = [CASES[name].model() for name in WHOLE], ["found <- list()"]
    for model in models:
        lines += [cp.export(model, "brms"), 'fit <- fit_model(read.csv("data.csv"), empty = TRUE)']
        lines.append("found <- c(found, list(unname(unclass(standata(fit)$X)[, , drop = FALSE])))")
    lines.append('jsonlite::write_json(found, "found.json", digits = NA)')
    run_r(tmp_path, awkward(), "\n".join(lines))
    for model, X in zip(models, json.loads((tmp_path / "found.json").read_text()), strict=True):
        ours = model.design.predictors["mu"].X
        np.testing.assert_allclose(ours, X, atol=1e-9, err_msg=model.formula)
