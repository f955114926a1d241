"""Hold reweighted draws against real refits, and read the draws of each system."""

import numpy as np
import pandas as pd
import pytest
import written_fits
from brms_reference import run_r
from export_cases import program
from refit_cases import CASES, nearby, stretched, tasks, with_eta

import covprior as cp
from covprior.toolkit.export.brms import changed_priors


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
    """Both fits are long, since the ends of a short one are off by as much as the limit."""
    formula = "bf(mvbind(y, w) ~ x + (1 | p | id)) + set_rescor(TRUE)"
    priors = "c(prior(lkj({0}), class = cor), prior(lkj({0}), class = rescor))"
    code = [
        f'fit <- brm({formula}, data, student(), {priors.format(eta)}, backend = "cmdstanr", '
        f'refresh = 0, seed = 1, iter = {steps})\nwrite.csv{two}(as_draws_df(fit), "{eta}.csv")'
        for eta, steps, two in ((1, 4000, ""), (3, 12_000, "2"))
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


def test_brms_takes_the_priors_to_refit(tmp_path):
    """At the covariance level, with each of resp, dpar and nlpar."""
    formula = (
        "bf(y ~ k * x, k ~ (x | p | id), sigma ~ (1 | p | id), nl = TRUE) + "
        "bf(w ~ (x | id2)) + set_rescor(TRUE)"
    )
    data = tasks().assign(id2=lambda rows: rows.id % 7)
    model = cp.Model.from_brms(formula, data)
    scales = {one.name: cp.exponential(mean=4) for one in model.of_kind("sd")}
    lines = changed_priors(model, with_eta(model, 3).with_priors(scales))
    priors = "\n".join(["c(", *lines, ")"])
    run_r(tmp_path, data, f'cat(stancode({formula}, data, prior = {priors}), file = "model.stan")')
    code = (tmp_path / "model.stan").read_text()
    assert code.count("| 0.25)") == 5 and code.count("| 3)") == 3
    assert "student_t_lpdf(sd" not in code and "student_t_lpdf(sigma" not in code


def test_pymcs_own_objects():
    fits = written_fits.pymc_fits()
    assert len(cp.posterior(written_fits.MODEL, draws=fits["plain"])) == 600
    for name, cause in (("divergent", "steps diverged"), ("variational", "approximation")):
        with pytest.raises(ValueError, match=cause):
            cp.posterior(written_fits.MODEL, draws=fits[name])
    five = cp.Model.from_brms(written_fits.FORMULA, written_fits.DATA[:15])
    with pytest.raises(ValueError, match="8 levels of subject"):
        cp.posterior(five, draws=fits["plain"])


def test_what_cmdstan_writes_today(tmp_path):
    written_fits.from_cmdstan(tmp_path)
    written_fits.assert_read(tmp_path, "cmdstan_warmup")
    for name in written_fits.BAD:
        if name.startswith("cmdstan"):
            written_fits.assert_refused(tmp_path, name)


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
