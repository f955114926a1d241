"""Simulated studies, their ordinary fits in Stan, and their true posteriors under five priors.

Nothing here uses the library's reweighting or its prior densities. A Gaussian study with one
term is integrated over its exact marginal likelihood. Any other gets one long refit under a
mixture of the five priors, from which each prior's posterior follows with bounded weights.
"""

import shutil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

import covprior as cp

FAMILIES = ["gaussian", "bernoulli", "poisson", "negbinomial"]
LAWS = {
    "student_t(3, 0, 2.5)": (2.5, lambda scale: stats.t(3, 0, scale)),
    "normal(0, 1)": (1, lambda scale: stats.norm(0, scale)),
    "exponential(1)": (1, lambda scale: stats.expon(0, scale)),
    "lognormal(-0.693147181, 0.7)": (0.5, lambda scale: stats.lognorm(0.7, 0, scale)),
}
HALF_T, NORMAL, EXPONENTIAL, LOGNORMAL = LAWS


class Study(NamedTuple):
    """The truth behind the data, and the priors of the fit. All correlations are rho."""

    family: str
    formula: str
    groups: int
    rows: int  # In each group, before a third of the groups drop out early.
    tau: tuple[float, ...]
    rho: float
    law: str
    eta: float


STUDIES = [
    Study("gaussian", "a + (1 | id)", 4, 12, (0.8,), 0, NORMAL, 1),
    Study("gaussian", "a + (a | id)", 4, 16, (0.7, 0.5), 0.3, EXPONENTIAL, 2),
    Study("gaussian", "t + (t | id)", 5, 12, (1, 0.6), -0.4, HALF_T, 1),
    Study("gaussian", "a * b + (a | id)", 6, 16, (0.6, 0.05), 0, NORMAL, 2),
    Study("gaussian", "t + arm + (t | id)", 8, 12, (0.8, 0.8), 0.9, EXPONENTIAL, 1),
    Study("gaussian", "a + arm + (1 | id)", 12, 8, (0.05,), 0, HALF_T, 1),
    Study("gaussian", "a + b + (a + b | id)", 12, 16, (0.8, 0.5, 0.3), 0.4, NORMAL, 2),
    Study("gaussian", "t + (t | id)", 15, 12, (0.5, 0.4), 0.2, LOGNORMAL, 2),
    Study("gaussian", "a * b + (a * b | id)", 16, 16, (0.8, 0.5, 0.3, 0.05), 0.3, NORMAL, 2),
    Study("gaussian", "t * arm + (t | id)", 20, 12, (1, 1), 0.97, HALF_T, 1),
    Study("gaussian", "a + (a | id)", 24, 8, (0.7, 0.02), 0, EXPONENTIAL, 2),
    Study("gaussian", "a * b + (a * b | id)", 30, 12, (0.7, 0.6, 0.6, 0.5), 0.6, HALF_T, 1),
    Study("gaussian", "a + t + (a + t | id)", 36, 8, (0.9, 0.7, 0.1), -0.3, EXPONENTIAL, 1),
    Study("gaussian", "t * arm + (t | id)", 50, 8, (0.6, 0.9), -0.9, NORMAL, 2),
    Study("gaussian", "a + (a | id)", 70, 4, (0.6, 0.4), 0.5, LOGNORMAL, 1),
    Study("gaussian", "t + arm + (t | id)", 100, 4, (1, 0.7), 0.4, HALF_T, 1),
    Study("gaussian", "a + (a | id) + (1 | item)", 16, 12, (0.7, 0.4), 0.5, NORMAL, 2),
    Study("bernoulli", "a + (1 | id)", 6, 20, (0.8,), 0, NORMAL, 1),
    Study("bernoulli", "a + (a | id) + (1 | item)", 20, 12, (1, 0.6), 0.5, NORMAL, 2),
    Study("bernoulli", "a * b + (a + b | id)", 24, 12, (1, 0.8, 0.05), 0.3, HALF_T, 1),
    Study("poisson", "t + (t | id)", 8, 8, (0.5, 0.4), 0.9, EXPONENTIAL, 2),
    Study("poisson", "t + arm + (t | id)", 30, 4, (0.6, 0.3), -0.5, HALF_T, 1),
    Study("negbinomial", "a + arm + (1 | id)", 14, 8, (0.4,), 0, EXPONENTIAL, 1),
    Study("negbinomial", "a + (a | id)", 16, 8, (0.5, 0.05), 0, NORMAL, 2),
]


def simulated(study, rng):
    """Return the model of a study, with its outcomes."""
    person, trial = np.divmod(np.arange(study.groups * study.rows), study.rows)
    data = pd.DataFrame({"id": person, "item": trial, "arm": person % 2 - 0.5})
    data["a"], data["b"] = (trial + person) % 2 - 0.5, trial // 2 % 2 - 0.5
    data["t"] = trial / (study.rows - 1)
    data = data[(person % 3 > 0) | (trial < 0.7 * study.rows)]

    planned = _model(study, data)
    X, term, q = planned.whole.predictors["mu"].X, planned.terms[0], len(study.tau)
    R = study.rho + (1 - study.rho) * np.eye(q)
    effects = rng.multivariate_normal(np.zeros(q), cp.covariance(study.tau, R), study.groups)
    mu = X @ rng.normal(0.3, 0.3, X.shape[1]) + (term.Z * effects[term.index]).sum(axis=1)
    if len(planned.terms) > 1:
        mu += rng.normal(0, 0.4, study.rows)[data["item"]]
    outcomes = {
        "gaussian": rng.normal(mu),
        "bernoulli": rng.binomial(1, special.expit(mu)),
        "poisson": rng.poisson(np.exp(mu + 1)),
        "negbinomial": rng.poisson(np.exp(mu + 1) * rng.gamma(4, 1 / 4, len(mu))),
    }
    return _model(study, data.assign(y=outcomes[study.family]))


def _model(study, data):
    laws = {"b": "normal(0, 2.5)", "sd": study.law}
    if len(study.tau) > 1:
        laws["cor"] = f"lkj({study.eta})"
    if own := {"gaussian": "sigma", "negbinomial": "shape"}.get(study.family):
        laws[own] = "gamma(2, 0.5)"
    prior = " + ".join(f"prior({law}, class = {kind})" for kind, law in laws.items())
    formula = f"y ~ 0 + Intercept + {study.formula}"
    return cp.Model.from_brms(formula, data, family=study.family, prior=prior)


def usual_priors(study):
    """Return the scale and the eta under each label that `sensitivity` uses."""
    scale = LAWS[study.law][0]
    priors = {"as fitted": (scale, study.eta)}
    if len(study.tau) > 1:
        priors |= {f"LKJ({eta})": (scale, eta) for eta in (1, 2, 4) if eta != study.eta}
    priors["SD priors halved"] = scale / 2, study.eta
    priors["SD priors doubled"] = scale * 2, study.eta
    return priors


class Sample(NamedTuple):
    """Draws of the fixed effects, the SDs, R's Cholesky factor, and sigma or shape."""

    b: np.ndarray
    tau: np.ndarray
    L: np.ndarray
    own: np.ndarray

    def frame(self, model):
        """Give the draws under brms's names."""
        columns = dict(zip([x.name for x in model.of_kind("b")], self.b.T, strict=True))
        columns |= dict(zip([x.name for x in model.of_kind("sd")], self.tau.T, strict=True))
        for name, (i, j) in model.terms[0].correlation_names().items():
            columns[name] = np.vecdot(self.L[:, i], self.L[:, j])
        return pd.DataFrame(columns | dict.fromkeys(model.parameters, self.own))

    def log_priors(self, study):
        """Give a row for each usual prior: its log density of tau and R, up to a constant."""
        log_det = 2 * np.log(np.einsum("nkk->nk", self.L)).sum(axis=1)
        law, pairs = LAWS[study.law][1], usual_priors(study).values()
        return np.array([law(s).logpdf(self.tau).sum(1) + (eta - 1) * log_det for s, eta in pairs])


def in_stan(study, model, folder, priors, log_shares, **options):
    """Return a sample, and whether each of its steps diverged."""
    from cmdstanpy import CmdStanModel

    program, term, y = folder / "mixed.stan", model.terms[0], model.whole.response.y
    if not program.exists():
        shutil.copy(Path(__file__).with_name("mixed.stan"), program)
    X, last = model.whole.predictors["mu"].X, model.terms[-1]
    data = {"N": len(y), "p": X.shape[1], "q": len(study.tau), "J": study.groups, "K": len(priors)}
    data |= {"X": X, "Z": term.Z, "group": term.index + 1, "y": y, "counts": y.astype(int)}
    data |= {"items": 0 if last is term else len(last.labels), "item": last.index + 1}
    data |= {"family": FAMILIES.index(study.family) + 1, "law": list(LAWS).index(study.law) + 1}
    data["scale"], data["eta"] = np.transpose(priors)
    data["log_share"] = log_shares
    fit = CmdStanModel(stan_file=program).sample(
        data, parallel_chains=1, show_progress=False, sig_figs=8, **options
    )
    return Sample(*map(fit.stan_variable, Sample._fields)), fit.draws_pd("divergent__").to_numpy()


def ordinary_fit(study, model, folder, seed):
    """Run four chains of 1,000 draws. Like a user, raise adapt_delta if steps diverge."""
    priors = [usual_priors(study)["as fitted"]]
    for delta in (0.8, 0.95, 0.99):
        sample, diverged = in_stan(study, model, folder, priors, [0], adapt_delta=delta, seed=seed)
        if diverged.mean() <= 0.001:
            break
    extra = {".chain": np.arange(4000) // 1000, "divergent__": diverged.ravel()}
    return sample, sample.frame(model).assign(**extra)


def truth(study, model, folder, fitted, rng):
    """Return the summaries under each usual prior, and the least worth of their weights."""
    if study.family == "gaussian" and len(model.terms) == 1:
        sample, logs = _integrated(study, model, fitted, rng)
    else:
        sample, logs = _long_refit(study, model, folder, fitted, rng)
    rows = []
    for label, w in zip(usual_priors(study), special.softmax(logs, axis=1), strict=True):
        for name, x in sample.frame(model).items():
            ends = np.quantile(x, [0.5, 0.025, 0.975], weights=w, method="inverted_cdf")
            rows.append([label, name, w @ x, np.sqrt(w @ (x - w @ x) ** 2), *ends, 1 / (w @ w)])
    numbers = ["mean", "sd", "median", "lower", "upper", "worth"]
    return pd.DataFrame(rows, columns=["prior", "parameter", *numbers])


def _long_refit(study, model, folder, fitted, rng):
    """Any shares would be valid. These give the five posteriors about equal parts."""
    pilot = fitted.log_priors(study)
    shares = -special.logsumexp(pilot - pilot[0], axis=1)
    priors = list(usual_priors(study).values())
    # Stan's LKJ density has its constant, and ours has none.
    q = len(study.tau)
    constants = [cp.LKJ(dim=q, eta=eta).logpdf(np.eye(q)) if q > 1 else 0 for _, eta in priors]
    options = {"chains": 1, "iter_sampling": 60_000, "seed": int(rng.integers(2**31))}
    sample, _ = in_stan(
        study, model, folder, priors, shares - constants, adapt_delta=0.9, **options
    )
    logs = sample.log_priors(study)
    return sample, logs - special.logsumexp(logs + shares[:, None], axis=0)


def _integrated(study, model, fitted, rng):
    """Sample from a wide Student t, fitted to the five posteriors, and weight by exact densities.

    The coordinates are log sigma, the roots of the SDs, and atanh of the partial correlations.
    """
    term, X, q = model.terms[0], model.whole.predictors["mu"].X, len(study.tau)
    exact = cp.MixedModel(y=model.whole.response.y, X=X, Z=term.Z, groups=term.index)
    i, j = np.tril_indices(q, -1)
    left = 1 - np.cumsum(fitted.L**2, axis=2) + fitted.L**2
    partial = fitted.L[:, i, j] / np.sqrt(left[:, i, j])
    points = np.c_[np.log(fitted.own), np.sqrt(fitted.tau), np.arctanh(partial)]
    w = np.ones(len(points))
    for n in (30_000, 30_000, 300_000 * max(q - 1, 1)):
        proposal = stats.multivariate_t(w @ points / w.sum(), np.cov(points.T, aweights=w), df=4)
        points = proposal.rvs(n, rng)
        points = points[(points[:, 1 : q + 1] > 0).all(axis=1) & (abs(points) < 9).all(axis=1)]
        sigma, tau = np.exp(points[:, 0]), points[:, 1 : q + 1] ** 2
        P = np.tile(np.eye(q), (len(points), 1, 1))
        P[:, i, j] = partial = np.tanh(points[:, q + 1 :])
        L = P.copy()
        L[:, :, 1:] *= np.sqrt(np.cumprod(1 - P[:, :, :-1] ** 2, axis=2))
        jacobian = np.log(sigma) + np.log(tau).sum(axis=1) / 2
        jacobian += np.log1p(-(partial**2)) @ ((q - j) / 2)
        C = tau[..., None] * L
        sample = Sample(exact.draw_beta(C, sigma, rng), tau, L, sigma)
        logs = sample.log_priors(study) + exact.at_factor(C, sigma) + jacobian
        logs += stats.gamma.logpdf(sigma, 2, scale=2) + stats.norm.logpdf(sample.b, 0, 2.5).sum(1)
        logs -= proposal.logpdf(points)
        w = special.softmax(logs, axis=1).sum(axis=0)
    return sample, logs


def made(number, seed, folder):
    """Return a study's model, its draws and the truth. The folder keeps them for the next run."""
    study, rng = STUDIES[number], np.random.default_rng([seed, number])
    model = simulated(study, rng)
    draws, known = (folder / f"{seed}-{number}-{part}.csv" for part in ("draws", "truth"))
    if not known.exists():
        fitted, frame = ordinary_fit(study, model, folder, seed)
        frame.to_csv(draws, index=False)
        truth(study, model, folder, fitted, rng).to_csv(known, index=False)
    return model, pd.read_csv(draws), pd.read_csv(known, index_col=["prior", "parameter"])
