"""Hold reweighted draws against real refits, and read the draws of each system."""

import numpy as np
import pandas as pd
import pytest
from brms_reference import run_r
from export_cases import program
from refit_cases import CASES, nearby, stretched, tasks, with_eta

import covprior as cp


def gaps(answer, refit):
    """Each number's distance from a refit's, in that posterior's SDs."""
    found = refit.summaries.items()
    return np.array([abs(np.subtract(answer.summaries[k], x)) / x.sd for k, x in found])


def assert_close(answer, refit, fit, name):
    errors = gaps(answer, refit)
    given = np.isfinite(errors).mean()
    print(
        f"\n{name}: k {answer.pareto_k:.2f}, {given:.0%} of the numbers given, largest error "
        f"{np.nan_to_num(errors).max():.2f}, unweighted {gaps(fit.answer, refit).max():.2f}"
    )
    assert not (errors > 0.25).any()
    return given


@pytest.mark.parametrize("name", CASES)
def test_against_numpyro_refits(name):
    model = CASES[name]()
    fit = cp.posterior(model, rng=1)
    n = 16_000 if name == "seizures" else 6000  # The shape's long tail needs a more exact refit.
    given = [
        assert_close(fit.under(other), cp.posterior(other, n=n, rng=2).answer, fit, label)
        for label, other in nearby(model).items()
    ]
    assert max(given) > 0.6
    assert fit.under(stretched(model, 0.01)).problem
    if name in ("sleep", "five batches"):  # These draws never reach where a wide prior would go.
        narrow = cp.posterior(stretched(model, 0.05), rng=3)
        assert narrow.under(model).problem


def test_against_a_brms_refit_at_the_covariance_level(tmp_path):
    formula = "bf(mvbind(y, w) ~ x + (1 | p | id)) + set_rescor(TRUE)"
    priors = "c(prior(lkj({0}), class = cor), prior(lkj({0}), class = rescor))"
    code = [
        f'fit <- brm({formula}, data, student(), {priors.format(eta)}, backend = "cmdstanr", '
        f'refresh = 0, seed = 1, iter = {steps})\nwrite.csv{two}(as_draws_df(fit), "{eta}.csv")'
        for eta, steps, two in ((1, 2000, ""), (3, 4000, "2"))
    ]
    run_r(tmp_path, tasks(), "\n".join(code))
    model = cp.Model.from_brms(formula, tasks(), family="student", prior=priors.format(1))
    other = with_eta(model, 3)
    fit, refit = (cp.posterior(m, draws=tmp_path / f"{k}.csv") for k, m in ((1, model), (3, other)))
    assert model.left_out and {"b_y_x", "rescor__y__w"} < set(fit.answer.summaries)
    assert assert_close(fit.under(other), refit.answer, fit, "covariance level") > 0.8
    for wrong in (other, stretched(model, 0.2)):
        with pytest.raises(ValueError, match="another prior"):
            cp.posterior(wrong, draws=tmp_path / "1.csv")


@pytest.mark.parametrize("target", ["brms", "stan", "pymc"])
def test_each_systems_draws(target, tmp_path):
    """Thresholds are vectors, and Stan and R each have their own spelling of b_x:w."""
    model, saved = CASES["ratings"](), tmp_path / "draws.csv"
    if target == "brms":
        fit = 'fit_model(data, backend = "cmdstanr", refresh = 0, seed = 1)'
        again = 'write.csv(read.csv("draws.csv"), "again.csv")'
        code = f'{cp.export(model, "brms")}\nwrite.csv(as_draws_df({fit}), "draws.csv")\n{again}'
        run_r(tmp_path, tasks(), code)
        forms = [saved, pd.read_csv(saved), tmp_path / "again.csv"]
    elif target == "stan":
        import arviz as az
        from cmdstanpy import CmdStanModel

        (tmp_path / "model.stan").write_text(code := cp.export(model, "stan"))
        fit = CmdStanModel(stan_file=tmp_path / "model.stan").sample(code.data, seed=1)
        forms = [fit.draws_pd(), fit.stan_variables(), az.from_cmdstanpy(fit)]
        forms.append(fit.csv_files[0])
    else:
        import arviz as az
        import pymc as pm

        code = program(model, "pymc")
        built = code["build_model"](code["prepare"](tasks()))
        fit = pm.sample(model=built, chains=2, cores=1, random_seed=1, progressbar=False)
        forms = [fit, fit.posterior, az.extract(fit)]

    ours = cp.posterior(model, rng=0).answer
    for draws in forms:
        errors = gaps(cp.posterior(model, draws=draws).answer, ours)
        assert errors[:, 0].max() < 0.25
