"""One small model, and the files that real CmdStan, brms, PyMC and NumPyro write for it.

To write tests/library/fits.tar.xz again, run this file where `.ci/peers` runs its tests.
"""

import json
import subprocess
import tarfile
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from designs import SLEEP
from export_cases import program

import covprior as cp

ARCHIVE = Path(__file__).parent / "library/fits.tar.xz"
DATA = SLEEP[SLEEP.subject.isin(SLEEP.subject.unique()[:8]) & SLEEP.days.isin([0, 4, 8])]
DATA = DATA.assign(dose=DATA.days / 32, **{"soa.200": np.arange(24) % 2})
FORMULA = "reaction ~ factor(dose) + soa.200 + (1 | subject)"
PRIORS = "prior(normal(0, 50), class = b) + prior(lognormal(3.5, 0.5), class = sd)"
MODEL = cp.Model.from_brms(FORMULA, DATA, prior=PRIORS)

# The draws that each good file has, and the cause for which each other is refused.
GOOD = {"cmdstan_warmup": 400, "brms_plain": 600, "brms_no_chains": 600}
GOOD |= {"pymc_plain": 600, "numpyro_plain": 600}
BAD = {
    **{f"{system}_divergent": "steps diverged" for system in ("cmdstan", "pymc", "numpyro")},
    **{f"cmdstan_{way}": "approximation" for way in ("variational", "pathfinder", "laplace")},
    "cmdstanpy_warmup": "Leave out the warm-up",
    "brms_warmup": "Leave out the warm-up",
    "brms_variational": "approximation",
    "brms_weighted": "have weights",
    "brms_imputed": "R-hat.*imputed data",
    "brms_contrasts": "Contrasts that were set on the data",
}

CMDSTAN = {
    "warmup": "sample num_warmup=200 num_samples=800 thin=2 save_warmup=1 adapt delta=0.95",
    "divergent": "sample num_warmup=200 num_samples=200 adapt delta=0.3",
    "variational": "variational eta=1 adapt engaged=0 output_samples=120",
    "pathfinder": "pathfinder num_psis_draws=120",
    "laplace": "laplace mode=mode.csv draws=120",
}
BRMS = f"""
library(brms)
data <- read.csv("data.csv")
save <- function(draws, name) {{
  write.csv(signif(as.data.frame(draws), 5), paste0("brms_", name, ".csv"))
}}
fit <- brm({FORMULA}, data, prior = {PRIORS}, backend = "cmdstanr", chains = 2, iter = 700,
           warmup = 400, seed = 1, refresh = 0, save_warmup = TRUE)
again <- function(...) update(fit, ..., recompile = FALSE, refresh = 0, seed = 1)
save(as_draws_df(fit), "plain")
save(as.data.frame(fit), "no_chains")
save(as_draws_df(fit, inc_warmup = TRUE), "warmup")
save(posterior::weight_draws(as_draws_df(fit), log_lik(fit)[, 1], log = TRUE), "weighted")
rough <- again(algorithm = "meanfield", iter = 10000, draws = 120, eta = 1, adapt_engaged = FALSE)
save(as_draws_df(rough), "variational")

guess <- function(values) {{
  data$reaction[c(3, 6, 9, 12, 15, 18)] <- values
  again(newdata = data, chains = 2, iter = 550, warmup = 400)
}}
save(as_draws_df(combine_models(guess(290), guess(350), check_data = FALSE)), "imputed")

data$dose <- factor(data$dose)
contrasts(data$dose) <- contr.sum(3)
coded <- brm(reaction ~ dose + soa.200 + (1 | subject), data, prior = {PRIORS}, chains = 1,
             iter = 520, warmup = 400, seed = 1, refresh = 0, backend = "cmdstanr")
save(as_draws_df(coded), "contrasts")
"""


def from_cmdstan(folder):
    from cmdstanpy import CmdStanModel

    (folder / "model.stan").write_text(code := cp.export(MODEL, "stan"))
    (folder / "data.json").write_text(json.dumps(code.data))
    stan = CmdStanModel(stan_file=folder / "model.stan")
    runs = {"mode": "optimize jacobian=1"} | {f"cmdstan_{k}": v for k, v in CMDSTAN.items()}
    for name, method in runs.items():
        rest = f"data file=data.json random seed=1 output file={name}.csv sig_figs=5"
        subprocess.run(["./model", *method.split(), *rest.split()], cwd=folder, check=True)
    fit = stan.sample(code.data, chains=1, iter_warmup=150, seed=1, save_warmup=True, sig_figs=5)
    table = fit.draws_pd(inc_warmup=True).filter(regex="^(b_|sd_|sigma|lp__)")
    table.to_csv(folder / "cmdstanpy_warmup.csv")


def from_brms(folder):
    DATA.to_csv(folder / "data.csv", index=False)
    (folder / "fit.R").write_text(BRMS)
    subprocess.run(["Rscript", "fit.R"], cwd=folder, check=True)


def pymc_fits():
    """Return a good fit, one with divergent steps, and a variational one."""
    import pymc as pm

    code = program(MODEL, "pymc")
    with code["build_model"](code["prepare"](DATA)):
        options = {"chains": 2, "cores": 1, "random_seed": 1, "progressbar": False}
        return {
            "plain": pm.sample(300, **options, target_accept=0.95),
            "divergent": pm.sample(100, **options, target_accept=0.2),
            "variational": pm.fit(3000, random_seed=1, progressbar=False).sample(200),
        }


def from_pymc(folder):
    for name, fit in pymc_fits().items():
        if name != "variational":
            single = [key for key, x in fit.posterior.data_vars.items() if x.ndim == 2]
            table = pd.DataFrame({key: fit.posterior[key].to_series() for key in single})
            table["diverging"] = fit.sample_stats["diverging"].to_series()
            table.to_csv(folder / f"pymc_{name}.csv", float_format="%.5g")


def numpyro_fit(accept, draws):
    import jax
    from numpyro.infer import MCMC, NUTS

    code = program(MODEL, "numpyro")
    options = {"num_chains": 2, "chain_method": "vectorized", "progress_bar": False}
    kernel = NUTS(code["model"], target_accept_prob=accept)
    fit = MCMC(kernel, num_warmup=500, num_samples=draws, **options)
    fit.run(jax.random.key(1), code["prepare"](DATA))
    return fit


def from_numpyro(folder):
    for name, fit in {"plain": numpyro_fit(0.95, 300), "divergent": numpyro_fit(0.2, 100)}.items():
        single = {key: x for key, x in fit.get_samples().items() if x.ndim == 1}
        table = pd.DataFrame(single | fit.get_extra_fields())
        table.to_csv(folder / f"numpyro_{name}.csv", float_format="%.5g")


def assert_read(folder, name):
    """The right rows are the file's last, as pandas reads them."""
    fit = cp.posterior(MODEL, draws=folder / f"{name}.csv")
    rows = pd.read_csv(folder / f"{name}.csv", comment="#")[-GOOD[name] :]
    found = fit.answer.summaries
    assert len(fit) == GOOD[name] and {"b_factordose0.125", "b_soa.200"} < found.keys()
    assert found["b_Intercept"].mean == pytest.approx(rows.b_Intercept.mean())
    assert found["b_Intercept"].sd == pytest.approx(rows.b_Intercept.std(ddof=0))


def assert_refused(folder, name):
    with pytest.raises(ValueError, match=BAD[name]):
        cp.posterior(MODEL, draws=folder / f"{name}.csv")


def pack(folder):
    with tarfile.open(ARCHIVE, "w:xz") as archive:
        for path in sorted(folder.glob("*_*.csv")):
            archive.add(path, path.name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for write in (from_cmdstan, from_brms, from_pymc, from_numpyro):
            write(Path(name))
        pack(Path(name))
