import json
from pathlib import Path

import numpy as np
import pytest
from hard_cases import CASES, assert_matches, parameters
from numpy.testing import assert_allclose
from scipy import stats

import covprior as cp
from covprior.toolkit.gaussian import sampler

SUBJECT, DAYS, REACTION = cp.sleepstudy()
Z = np.column_stack([np.ones(180), DAYS])
SLEEP = {"y": REACTION, "X": Z, "Z": Z, "groups": SUBJECT}
WIDE = cp.half_t(3, 59.3)
PRIOR = cp.JointPrior([WIDE, WIDE], cp.LKJ(dim=2, eta=1))
NUTS = json.loads(Path(__file__).with_name("nuts.json").read_text())


@pytest.mark.parametrize("name", ["unbalanced", "three effects"])
def test_likelihood_against_dense_matrices(name):
    prior, data = CASES[name]
    y, Z, groups = data["y"], data["Z"], data["groups"]
    X = np.column_stack([Z, np.sin(np.arange(len(y)))])
    draws, expected = prior.sample(3, rng=0), []
    for Sigma in draws.cov:
        V = Z @ Sigma @ Z.T * np.equal.outer(groups, groups) + 1.3**2 * np.eye(len(y))
        information = X.T @ np.linalg.solve(V, X)
        beta = np.linalg.solve(information, X.T @ np.linalg.solve(V, y))
        volume = np.linalg.slogdet(information / (2 * np.pi))[1]
        expected.append(stats.multivariate_normal(X @ beta, V).logpdf(y) - volume / 2)
    model = cp.MixedModel(y=y, X=X, Z=Z, groups=groups)
    assert_allclose(model.log_likelihood(draws.tau, draws.corr, 1.3), expected, rtol=1e-8)


def test_reml_matches_lme4():
    tau, R, sigma = cp.MixedModel(**SLEEP).reml()
    assert_allclose([*tau, R[0, 1], sigma], [24.741, 5.922, 0.066, 25.592], atol=6e-4)
    centred = cp.MixedModel(**SLEEP | {"Z": Z - [0, 4.5]}).reml()
    assert_allclose(centred.corr[0, 1], 0.753, atol=6e-4)


def test_the_sleep_study():
    fit = cp.posterior(PRIOR, **SLEEP, sigma=WIDE, rng=0)
    draws, sd = (parameters(fit.tau, fit.corr, fit.sigma), np.array([6.84, 1.53, 0.299, 1.55]))
    assert np.all(abs(draws.mean(axis=0) - [26.84, 6.58, 0.085, 25.91]) < 0.1 * sd)
    assert_allclose(draws.std(axis=0), sd, rtol=0.07)
    assert abs(stats.spearmanr(draws[:, 0], draws[:, 2]).statistic + 0.22) < 0.06
    assert len(fit) == 4000 and 3000 < fit.ess < 4000 and "sigma" in fit.summary().rows


@pytest.mark.parametrize("name", CASES)
def test_against_stored_nuts(name):
    assert_matches(name, NUTS[name])


def weighted(prior, data, n=200_000):
    """The posterior mean by another method: prior draws, weighted by their likelihood."""
    draws, sigma = prior.sample(n, rng=0), data["sigma"].rvs(n, random_state=1)
    model = cp.MixedModel(**{key: data[key] for key in ("y", "X", "Z", "groups")})
    weights = np.exp(model.log_likelihood(draws.tau, draws.corr, sigma))
    return np.average(parameters(draws.tau, draws.corr, sigma), axis=0, weights=weights)


SMALL = [cp.half_normal(2), cp.exponential(mean=1), cp.half_normal(1)]


@pytest.mark.parametrize(
    "prior",
    [
        cp.JointPrior(SMALL[:1]),
        cp.InverseWishart(df=3, scale=[[4]]),
        cp.JointPrior(SMALL[:2], cp.Uncorrelated(dim=2), scale_dependence=0.6),
        cp.JointPrior(SMALL, cp.Uncorrelated(dim=3)),
        cp.JointPrior(SMALL[:2], cp.PairwisePrior(dim=2, pairs={(0, 1): stats.uniform(-1, 0.8)})),
        cp.JointPrior(SMALL, cp.PairwisePrior(dim=3, pairs={(1, 2): stats.norm(0.6, 0.2)})),
        cp.JointPrior(
            SMALL[:2], cp.LKJ(dim=2, eta=0.5), scale_dependence=0.7, corr_dependence=-0.8
        ),
    ],
)
def test_against_weighted_prior_draws(prior):
    _, data = CASES["three groups"]
    x = data["Z"][:, 1]
    data = data | {"Z": np.column_stack([np.ones_like(x), x + 1, np.sin(3 * x)])[:, : prior.dim]}
    fit = cp.posterior(prior, **data, rng=0)
    got = parameters(fit.tau, fit.corr, fit.sigma)
    assert np.all(abs(got.mean(axis=0) - weighted(prior, data)) <= 0.1 * got.std(axis=0))


def test_fixed_effects_against_dense_matrices():
    prior, data = CASES["unbalanced"]
    y, Z, groups = data["y"], data["Z"], data["groups"]
    X = np.column_stack([Z, 5 + np.sin(np.arange(len(y)))])
    fit = cp.posterior(prior, **data | {"X": X}, n=1000, rng=0)
    scores = []
    for Sigma, sigma, beta in zip(fit.cov, fit.sigma, fit.beta, strict=True):
        V = Z @ Sigma @ Z.T * np.equal.outer(groups, groups) + sigma**2 * np.eye(len(y))
        weighted_X = np.linalg.solve(V, X)
        root = np.linalg.cholesky(X.T @ weighted_X)
        scores.append(np.linalg.solve(root, weighted_X.T @ (y - X @ beta)))
    assert stats.kstest(scores, stats.norm.cdf).pvalue.min() > 1e-6
    assert list(fit.to_frame())[:3] == ["beta[x0]", "beta[x1]", "beta[x2]"]


def test_sensitivity_of_the_fixed_slope():
    priors = {
        "LKJ(1)": cp.JointPrior([WIDE, WIDE], PRIOR.corr, names=["intercept", "days"]),
        "LKJ(10)": cp.JointPrior([WIDE, WIDE], cp.LKJ(dim=2, eta=10)),
        "Wishart": cp.InverseWishart(df=3, scale=np.eye(2)),
        "narrow": cp.JointPrior([cp.half_normal(1)] * 2, PRIOR.corr),
    }
    report = cp.sensitivity(priors, **SLEEP, sigma=WIDE, n=16_000)
    slope = report.to_frame().iloc[4:8]
    assert list(slope.index) == [f"beta[days]: {label}" for label in priors]
    assert_allclose(slope["half-width"], [3.43, 3.40, 2.96, 2.55], rtol=0.04)
    assert_allclose(slope["median"], 10.467, atol=0.08)
    assert_allclose(np.median(report.posteriors["narrow"].tau, axis=0), [1.3, 4.4], atol=0.1)
    drawn = [line.get_xdata()[0] for line in report.figure().axes[1].lines]
    assert_allclose(drawn, slope["median"])


def test_sensitivity_takes_a_bare_scale_prior():
    data = SLEEP | {"X": Z[:, :1], "Z": Z[:, :1], "sigma": WIDE, "n": 200}
    bare, whole = (cp.sensitivity({"a": p}, **data) for p in (WIDE, cp.JointPrior([WIDE])))
    assert bare.table == whole.table


def test_the_effective_size_counts_what_the_draws_remember(monkeypatch):
    monkeypatch.setattr(sampler.Particles, "settle", lambda self: 0.5)
    assert_allclose(cp.posterior(PRIOR, **SLEEP, sigma=WIDE, n=900, rng=0).ess, 300)


def test_a_sampler_that_cannot_move_raises(monkeypatch):
    monkeypatch.setattr(sampler.Particles, "_move", lambda *args, **kwargs: None)
    with pytest.raises(cp.SamplingError, match="reach the posterior|where they began"):
        cp.posterior(PRIOR, **SLEEP, sigma=WIDE, rng=0)


def share_with_varying_slopes(shift):
    """P(tau_1 > 0.7), by summing over a grid in each of the two modes' own coordinates."""
    model = cp.MixedModel(**SLEEP | {"Z": Z + [0, shift]})
    masses = []
    for centred, slopes in ((False, (1e-6, 0.7)), (True, (0.7, 20))):
        axes = [np.geomspace(*ends, 36) for ends in ((0.5, 900), slopes)]
        if centred:
            axes[0] = np.geomspace(15, 110, 36)
        axes += [np.linspace(-6, 6, 61), np.geomspace(20, 40, 16)]
        s0, s1, z, sigma = (axis.ravel() for axis in np.meshgrid(*axes))
        cov = cp.covariance(np.c_[s0, s1], np.eye(2) + np.tanh(z)[:, None, None] * [[0, 1], [1, 0]])
        tau, R = cp.decompose(cp.recentre(cov, -shift - 4.5) if centred else cov)
        # d(tau, rho) is d(Sigma) / (4 tau_0^2 tau_1^2), and recentring keeps volume.
        volume = (s0 / tau[:, 0]) ** 2 * s0 * s1 * sigma / np.cosh(z) ** 2
        density = np.exp(model.log_likelihood(tau, R, sigma) + 880) * WIDE.pdf(tau).prod(axis=1)
        cell = np.log(axes[0][1] / axes[0][0]) * np.log(axes[1][1] / axes[1][0])
        masses.append(cell * np.sum(volume * density * WIDE.pdf(sigma)))
    return masses[1] / sum(masses)


@pytest.mark.parametrize("shift", [500, 1500])
def test_two_modes_get_their_weights(shift):
    """Far from 0, the prior wants equal slopes and the data want different ones."""
    fit = cp.posterior(PRIOR, **SLEEP | {"Z": Z + [0, shift]}, sigma=WIDE, rng=0)
    assert abs(np.mean(fit.tau[:, 1] > 0.7) - share_with_varying_slopes(shift)) < 0.035


def test_modes_that_do_not_mix_raise(monkeypatch):
    monkeypatch.setattr(sampler, "MAX_SWEEPS", 4)
    with pytest.raises(cp.SamplingError, match="separate modes"):
        cp.posterior(PRIOR, **SLEEP | {"Z": Z + [0, 2000]}, sigma=WIDE, rng=0)


def test_a_bounded_prior_far_from_the_data():
    prior = cp.JointPrior([stats.uniform(0, 0.01)] * 2, PRIOR.corr)
    fit = cp.posterior(prior, **SLEEP, sigma=WIDE, n=500, rng=0)
    assert stats.kstest(fit.tau[:, 0], prior.scales[0].cdf).pvalue > 1e-6


@pytest.mark.parametrize(
    "change, message",
    [
        ({"prior": cp.Decov(dim=2)}, "takes a JointPrior"),
        ({"prior": cp.InverseWishart(df=5, scale=np.eye(4))}, "2 or 3"),
        ({"prior": cp.InverseWishart(df=5, scale=np.eye(3))}, "has 3 effects"),
        ({"prior": cp.JointPrior([WIDE] * 2, cp.LKJ(dim=2, eta=0.01))}, "eta >= 0.3"),
        ({"prior": cp.JointPrior([WIDE] * 2, PRIOR.corr, scale_dependence=1)}, "no density"),
        ({"sigma": cp.discrete([25], [1])}, "continuous"),
        ({"sigma": 25}, "frozen SciPy"),
        ({"X": np.column_stack([Z, 2 * DAYS])}, "collinear"),
        ({"y": 3 * DAYS}, "exactly"),
        ({"y": np.where(DAYS == 4, np.nan, REACTION)}, "row 4"),
        ({"groups": np.zeros(180)}, "1 groups"),
        ({"n": 10**6}, "at most"),
    ],
)
def test_what_lies_outside_is_refused(change, message):
    with pytest.raises((ValueError, TypeError), match=message):
        cp.posterior(**{"prior": PRIOR, "sigma": WIDE} | SLEEP | change)
