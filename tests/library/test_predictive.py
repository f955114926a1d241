import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import covprior as cp

X = np.array([0.0, 3, 1, 2, 5])
Z = np.column_stack([np.ones(5), X])
GROUPS = ["b", 7, "b", "8", 7]
PRIOR = cp.JointPrior([cp.half_normal(0.5), cp.half_normal(0.2)], cp.LKJ(dim=2, eta=1))


def test_rows_find_their_groups():
    sim = cp.prior_predictive(PRIOR, Z, GROUPS, n=3, rng=0, fixed=X**2, beta=[10, 2], sigma=1)
    assert sim.labels == ("b", 7, "8") and sim.effects.shape == (3, 3, 2)
    for row, group in enumerate([0, 1, 0, 2, 1]):
        expected = X[row] ** 2 + 10 + 2 * X[row] + sim.effects[:, group] @ Z[row]
        assert_allclose(sim.linear[:, row], expected)


def test_effects_have_the_drawn_covariance():
    sim = cp.prior_predictive(
        PRIOR, np.ones((20_000, 2)), range(20_000), fixed=0, sigma=1, n=4, rng=0
    )
    for effects, cov in zip(sim.effects, sim.draws.cov, strict=True):
        distance = np.einsum("ja,ab,jb->j", effects, np.linalg.inv(cov), effects)
        assert stats.kstest(distance, stats.chi2(2).cdf).pvalue > 1e-6


def test_gaussian_variance_by_hand():
    beta, sigma = [stats.norm(5, 2), 0], cp.half_normal(3)
    y = cp.prior_predictive(PRIOR, Z, GROUPS, n=100_000, rng=0, beta=beta, sigma=sigma).y
    squares = (y - 5) ** 2
    assert np.all(abs(squares.mean(0) - (4 + 0.25 + 0.04 * X**2 + 9)) < 5 * stats.sem(squares))


@pytest.mark.parametrize("family, link", [("bernoulli", special.expit), ("poisson", np.exp)])
def test_other_families(family, link):
    sim = cp.prior_predictive(PRIOR, Z[:1], [0], family=family, n=50_000, rng=0, fixed=1)
    assert_allclose(sim.mean, link(sim.linear))
    variance = sim.mean * (1 - sim.mean) if family == "bernoulli" else sim.mean
    assert abs((sim.y - sim.mean).sum()) < 5 * variance.sum() ** 0.5
    assert np.array_equal(sim.y, np.round(sim.y))


def test_the_mean_rating_counts_the_discrimination():
    given = {"beta": {"x": 0, "disc_Intercept": np.log(3)}, "thresholds": [0.2, 0.5]}
    model = cp.Model("bf(y ~ x, disc ~ 1)", {"x": X}, family='cumulative("probit")', **given)
    sim = cp.prior_predictive(model, n=20_000, rng=0)
    assert_allclose(sim.mean, 1 + stats.norm.sf(0.6) + stats.norm.sf(1.5))
    assert_allclose(sim.y.mean(), sim.mean.mean(), atol=0.01)


def test_absurd_counts_are_reported():
    wild = cp.JointPrior([cp.half_cauchy(25)] * 2, cp.LKJ(dim=2, eta=0.01))
    sim = cp.prior_predictive(wild, Z, GROUPS, family="poisson", fixed=0, n=2000, rng=0)
    assert np.all(sim.y >= 0) and sim.y.max() > 1e300
    assert_allclose(sim.y[sim.mean > 1e20], sim.mean[sim.mean > 1e20])


@pytest.mark.parametrize(
    "change, message",
    [
        ({"Z": np.where(Z == 2, np.nan, Z)}, "Z .* row 3"),
        ({"Z": pd.DataFrame({"a": 1, "x": pd.array([1, 2, None, 4, 5])})}, "Z .* row 2"),
        ({"groups": ["a", "b", None, "a", "b"]}, "row 2"),
        ({"groups": ["a", np.nan, "b", "a", "b"]}, "row 1"),
        ({"groups": pd.Series(["a", "b", "a", pd.NA, "b"], dtype="string")}, "row 3"),
        ({"groups": ["s308", "s308 ", "b", "b", "b"]}, "both 's308' and 's308 '"),
        ({"sgima": 1}, "no keyword sgima. It takes .*sigma"),
        ({"groups": [1, 2]}, r"\(2,\).*5 rows"),
        ({"Z": np.ones((5, 3))}, r"\(5, 3\).*2 effects"),
        ({"Z": X}, "column_stack"),
        ({"fixed": [1, 2]}, r"fixed has shape \(2,\)"),
        ({"beta": [1]}, "one entry for each column"),
        ({"family": "binomial"}, "bernoulli"),
        ({"family": "poisson", "sigma": 1}, "no sigma"),
        ({"prior": cp.LKJ(dim=2, eta=1)}, "JointPrior"),
        ({"n": 10**9}, "4 GiB"),
    ],
)
def test_bad_arguments(change, message):
    with pytest.raises((ValueError, TypeError), match=message):
        cp.prior_predictive(
            **{"prior": PRIOR, "Z": Z, "groups": GROUPS, "fixed": 0, "sigma": 1} | change
        )


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_peak_memory(family):
    big = np.column_stack([np.ones(10_000), np.linspace(0, 1, 10_000)])
    tracemalloc.start()
    given = {"family": family, "fixed": 0, "sigma": 1 if family == "gaussian" else None}
    sim = cp.prior_predictive(PRIOR, big, np.arange(10_000) % 500, n=1000, rng=0, **given)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2 * kept and kept < 1.1 * (3 * sim.y.nbytes + sim.effects.nbytes)
