"""Run exported code on the real systems, and compare its prior draws with ours.

Markov chains are thinned until their draws are nearly independent. Each comparison is a
Kolmogorov-Smirnov test at 1e-6.
"""

import subprocess

import numpy as np
import pytest
from export_cases import BELIEFS, CATCH_UP
from scipy import stats

import covprior as cp

N = 4000
ODD = ["intercept", 'dose "high" \\ é', "x\n}"]
PRIORS = [
    cp.JointPrior(
        [cp.half_normal(0.5), cp.half_t(3, 2.5), cp.exponential(mean=4)],
        cp.LKJ(dim=3, eta=2),
        names=ODD,
    ),
    cp.JointPrior(
        [
            cp.half_cauchy(0.3),
            stats.gamma(3, scale=0.5),
            stats.invgamma(4, scale=3),
            stats.lognorm(0.5, scale=2),
        ],
        cp.LKJ(dim=4, eta=1),
    ),
]
OTHERS = [
    cp.InverseWishart(df=5, scale=[[4, 1], [1, 0.5]]),
    cp.HuangWand(scales=[2, 0.5, 1], nu=4),
    cp.Decov(dim=3, regularization=2, concentration=3, shape=2, scale=0.4),
]
PRIORS += [
    cp.JointPrior([cp.half_normal(1), stats.weibull_min(2, scale=3)], CATCH_UP),
    cp.JointPrior([cp.half_normal(1)] * 3, BELIEFS),
]
each = pytest.mark.parametrize(
    "prior", PRIORS, ids=["three families", "four more", "belief", "beliefs"]
)


def features(tau, R, b):
    """Scales, correlations, and effects measured against their own covariance."""
    i, j = np.triu_indices(tau.shape[1], 1)
    z = b / tau
    return np.column_stack([tau, R[:, i, j], np.linalg.det(R), z, z[:, i] * z[:, j] * R[:, i, j]])


def assert_same_law(prior, tau, R, b):
    ours = cp.prior_predictive(
        prior, np.ones((1, prior.dim)), [0], fixed=0, sigma=1, n=40_000, rng=0
    )
    expected = features(ours.draws.tau, ours.draws.corr, ours.effects[:, 0])
    found = features(*(np.asarray(x, dtype=float) for x in (tau, R, b[:, -1])))
    assert stats.ks_2samp(found, expected).pvalue.min() > 1e-6


def exported_function(prior, target):
    exec(cp.export(prior, target), namespace := {})
    return namespace["random_effects"]


@pytest.mark.parametrize(
    "prior, route", [(p, "density") for p in PRIORS] + [(p, "forward") for p in PRIORS[:-1]]
)
def test_pymc(prior, route):
    import pymc as pm

    with pm.Model() as model:
        exported_function(prior, "pymc")(2)
        if route == "forward":
            draws = pm.draw([model[name] for name in ("tau", "R", "b")], N, random_seed=0)
        else:
            trace = pm.sample(3 * N, chains=1, random_seed=0, progressbar=False).posterior
            draws = [trace[name].values[0, ::3] for name in ("tau", "R", "b")]
    assert_same_law(prior, *draws)


@each
def test_numpyro(prior):
    import jax
    from numpyro.infer import MCMC, NUTS, Predictive

    model = exported_function(prior, "numpyro")
    mcmc = MCMC(NUTS(model), num_warmup=1000, num_samples=3 * N, thinning=3, progress_bar=False)
    mcmc.run(jax.random.key(0), 2)
    assert_same_law(prior, *(mcmc.get_samples()[name] for name in ("tau", "R", "b")))
    if prior.corr is not BELIEFS:  # Its code says that it needs MCMC.
        draws = Predictive(model, num_samples=N)(jax.random.key(0), 2)
        assert_same_law(prior, draws["tau"], draws["R"], draws["b"])


def run_stan(path, data):
    from cmdstanpy import CmdStanModel

    options = {"chains": 1, "iter_sampling": 5 * N, "thin": 5, "seed": 1, "sig_figs": 17}
    return CmdStanModel(stan_file=path).sample(
        data, show_progress=False, adapt_delta=0.95, **options
    )


@pytest.mark.parametrize("prior", PRIORS + OTHERS, ids=lambda prior: type(prior).__name__)
def test_stan(prior, tmp_path):
    (path := tmp_path / "prior.stan").write_text(cp.export(prior, "stan"))
    fit = run_stan(path, {"J": 2})
    assert_same_law(prior, *cp.decompose(fit.stan_variable("Sigma")), fit.stan_variable("b"))


def run_r(folder, code):
    (folder / "script.R").write_text(f"suppressMessages(library(brms))\n{code}", "utf-8")
    subprocess.run(["Rscript", "--encoding=UTF-8", "script.R"], cwd=folder, check=True)


@each
def test_brms(prior, tmp_path):
    """brms writes its own Stan program from our priors, and that program is sampled."""
    slopes = [f"x{k}" for k in range(1, prior.dim)]
    prior = cp.JointPrior(prior.scales, prior.corr, names=["intercept", *slopes])
    run_r(
        tmp_path,
        cp.export(prior, "brms", group="id")
        + f"""
        priors <- c(priors, set_prior("normal(0, 1)", class = "sigma"))
        d <- data.frame(y = 1:8, x1 = sin(1:8), x2 = cos(1:8), x3 = log(1:8), id = rep(1:2, 4))
        model <- y ~ 1 + (1 + {" + ".join(slopes)} | id)
        writeLines(stancode(model, d, prior = priors, stanvars = get0("stanvars")), "brms.stan")
        data <- standata(model, d, prior = priors, sample_prior = "only")
        jsonlite::write_json(unclass(data), "data.json", auto_unbox = TRUE)
        """,
    )
    fit = run_stan(tmp_path / "brms.stan", str(tmp_path / "data.json"))
    assert_same_law(prior, *map(fit.stan_variable, ("sd_1", "Cor_1", "r_1")))


def test_names_reach_r_as_text(tmp_path):
    save = 'writeBin(charToRaw(paste(priors$coef[2:3], collapse = "|")), "names")'
    run_r(tmp_path, cp.export(PRIORS[0], "brms", group="id") + save)
    assert (tmp_path / "names").read_text("utf-8") == "|".join(ODD[1:])
