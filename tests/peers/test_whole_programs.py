"""Run each exported model on the real system, and compare its prior outcomes with ours."""

import json

import numpy as np
import pytest
from brms_cases import assert_same_draws, our_draws
from brms_reference import SAMPLER, SAVE, run_r, saved_draws
from designs import SLEEP
from export_cases import MODELS, assert_same_outcomes, program
from scipy import stats

import covprior as cp

N = 8000
each = pytest.mark.parametrize("name", MODELS)


@each
def test_pymc(name):
    import pymc as pm

    model, frame = MODELS[name]
    code = program(model, "pymc")
    built = code["build_model"](code["prepare"](frame))
    assert np.isfinite(built.compile_logp()(built.initial_point()))
    assert_same_outcomes(name, *pm.draw([built["mu"], built["y"]], N, random_seed=0))


def run_stan(code, folder, **change):
    from cmdstanpy import CmdStanModel

    (folder / "model.stan").write_text(code)
    (folder / "data.json").write_text(json.dumps(code.data | change))
    options = {"chains": 1, "iter_sampling": 12_000, "thin": 3, "seed": 1, "show_progress": False}
    return CmdStanModel(stan_file=folder / "model.stan").sample(
        str(folder / "data.json"), **options
    )


@each
def test_stan(name, tmp_path):
    fit = run_stan(cp.export(MODELS[name][0], "stan"), tmp_path, N_y=0, y=[])
    assert_same_outcomes(name, fit.stan_variable("mu"), fit.stan_variable("y_sim"))


@each
def test_brms(name, tmp_path):
    model, frame = MODELS[name]
    only = "" if model.design.y is None else 'sample_prior = "only", '
    run_r(
        tmp_path,
        frame,
        f"{cp.export(model, 'brms')}\nfit <- fit_model(data, {only}{SAMPLER}){SAVE}",
    )
    assert_same_draws(our_draws(model), saved_draws(tmp_path))


@pytest.mark.parametrize("target", ["stan", "pymc", "numpyro"])
def test_the_likelihood_gives_the_known_posterior(target, tmp_path):
    """brms's defaults on the sleep study, with its flat prior on the slope."""
    model = cp.Model.from_brms("reaction ~ days + (days | subject)", SLEEP, family="gaussian")
    if target == "stan":
        fit = run_stan(cp.export(model, "stan"), tmp_path)
        tau, sigma = fit.stan_variable("tau_subject"), fit.stan_variable("sigma")
    elif target == "pymc":
        import pymc as pm

        code = program(model, "pymc")
        built = code["build_model"](code["prepare"](SLEEP))
        fit = pm.sample(3000, model=built, chains=1, random_seed=0, progressbar=False).posterior
        tau, sigma = fit["subject_tau"].values[0], fit["sigma"].values[0]
    else:
        import jax
        from numpyro.infer import MCMC, NUTS

        code = program(model, "numpyro")
        mcmc = MCMC(NUTS(code["model"]), num_warmup=1000, num_samples=3000, progress_bar=False)
        mcmc.run(jax.random.key(0), code["prepare"](SLEEP))
        tau, sigma = mcmc.get_samples()["subject_tau"], mcmc.get_samples()["sigma"]
    gaps = np.column_stack([tau, sigma]).mean(axis=0) - [26.84, 6.58, 25.91]
    assert np.all(abs(gaps) < 0.15 * np.array([6.84, 1.53, 1.55]))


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
