"""What holds for every prior: it can be stored, and labels on its parts count."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import covprior as cp
from covprior.support.distributions import truncated
from covprior.toolkit.models.terms import rearranged

SCALES = [cp.half_t(3, 2), cp.discrete([1, 3], [0.5, 0.5]), truncated(stats.t(3, 1), 0, np.inf)]
PRIORS = [
    cp.JointPrior(SCALES, cp.PairwisePrior(dim=3, pairs={(0, 1): stats.norm(0.5, 0.1)})),
    cp.JointPrior(SCALES, cp.LKJ(dim=3, eta=2), corr_dependence=0.9, tied_pair=(0, 2)),
    cp.JointPrior(SCALES, cp.Uncorrelated(dim=3)),
    cp.InverseWishart(df=9, scale=[[4, 1, 0], [1, 1, 0], [0, 0, 9]]),
    cp.HuangWand(scales=[1, 2, 3]),
    cp.Decov(dim=3),
]


@pytest.mark.parametrize("prior", PRIORS)
def test_pickles_and_copies_draw_the_same(prior):
    for twin in (pickle.loads(pickle.dumps(prior)), copy.deepcopy(prior)):
        assert_array_equal(twin.sample(20, rng=0).cov, prior.sample(20, rng=0).cov)


@pytest.mark.parametrize("prior", PRIORS)
def test_rearranging_keeps_the_law(prior):
    order = [2, 0, 1]
    before = prior.sample(8000, rng=0).cov[:, order][:, :, order]
    after = rearranged(prior, order, ["c", "a", "b"]).sample(8000, rng=1).cov
    test = stats.ks_2samp(before.reshape(-1, 9), after.reshape(-1, 9), method="asymp")
    assert test.pvalue.min() > 1e-6


def test_one_effect_and_uncorrelated_effects():
    assert_allclose(cp.JointPrior([cp.half_normal(2)]).cov_mean(), [[4]])
    heavy = cp.JointPrior([cp.half_cauchy(1)] * 2, cp.Uncorrelated(dim=2))
    assert heavy.cov_mean().tolist() == [[np.inf, 0], [0, np.inf]]
    assert not heavy.sample(9, rng=0).cov[:, 0, 1].any()
    with pytest.raises(ValueError, match="give corr"):
        cp.JointPrior([cp.half_normal(2)] * 2)


def test_a_finite_moment_is_finite():
    assert_allclose(cp.JointPrior([stats.lognorm(3.6)]).cov_sd(), 3.26457e22, rtol=2e-6)
    matched = cp.JointPrior([stats.lognorm(5)] * 2, cp.LKJ(dim=2, eta=1), scale_dependence=0.5)
    assert_allclose(matched.cov_abs_mean()[0, 1], np.exp(25 * 1.5) / 2, rtol=1e-6)
    with pytest.raises(ValueError, match="too large for a float"):
        cp.JointPrior([stats.lognorm(12)]).cov_sd()


@pytest.mark.parametrize("low, high", [(0, np.inf), (-1, 2), (12, np.inf)])
def test_truncation_against_the_truncated_normal(low, high):
    ours, scipys = truncated(stats.norm(), low, high), stats.truncnorm(low, high)
    x = scipys.ppf([0.01, 0.4, 0.99])
    assert_allclose(ours.ppf([0.01, 0.4, 0.99]), x)
    assert_allclose([ours.cdf(x), ours.pdf(x)], [scipys.cdf(x), scipys.pdf(x)])


def test_labels_that_disagree_are_refused():
    R = pd.DataFrame([[1, 0.5], [0.5, 1]], index=["a", "b"], columns=["a", "b"])
    backwards = pd.Series({"b": 2.0, "a": 1.0})
    for call in (
        lambda: cp.covariance(backwards, R),
        lambda: cp.decompose(R[["b", "a"]]),
        lambda: cp.InverseWishart(df=3, scale=R, names=["b", "a"]),
        lambda: cp.HuangWand(scales=backwards, names=["a", "b"]),
        lambda: cp.JointPrior(
            backwards.map(cp.half_normal), cp.LKJ(dim=2, eta=1), names=["a", "b"]
        ),
        lambda: cp.discrete(backwards, pd.Series({"a": 0.1, "b": 0.9})),
    ):
        with pytest.raises(ValueError, match="labels|indexes"):
            call()
    assert cp.HuangWand(scales=backwards).names == ("b", "a")


def test_tables_and_draws_as_frames():
    draws = cp.Draws([[2.0, 3.0]], [[[1, 0.5], [0.5, 1]]], ["a", "b"])
    row = {"tau[a]": 2, "tau[b]": 3, "rho[a, b]": 0.5, "cov[a, b]": 3}
    assert draws.to_frame().to_dict("records") == [row]
    table = draws.summary()
    assert table.to_frame()["median"].to_dict() == row
    assert "tau[a]" in table and "x" not in table and list(table) == list(row)
