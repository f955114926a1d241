"""The sampler against exact laws, and against an unrelated construction.

Each test splits a false-alarm rate of 1e-6 among its comparisons (Bonferroni). With
fewer than 100 such tests, a right sampler on new seeds fails this file less than once
in 10,000 runs.
"""

import tracemalloc

import numpy as np
import pytest
from scipy import stats

from covprior import LKJ, check_correlation
from covprior.priors.lkj import draw_one

ALARM = 1e-6


def pairs(R):
    return R[:, *np.triu_indices(R.shape[-1], 1)]


def passes(pvalues):
    return np.min(pvalues) > ALARM / np.size(pvalues)


def entries_follow(R, prior):
    """Count every pair's draws in ten cells. The outer ones absorb rounding near -1 and 1."""
    law = prior.marginal()
    edges = np.unique(law.ppf(np.arange(1, 10) / 10).clip(-1 + 1e-9, 1 - 1e-9))
    below = np.array([(pairs(R) < edge).sum(axis=0) for edge in edges])
    counts = np.diff(below, axis=0, prepend=0, append=len(R))
    expected = len(R) * np.diff(law.cdf(edges), prepend=0, append=1)
    return passes(stats.chisquare(counts, expected[:, None]).pvalue)


def determinants_follow(L, prior):
    """Compare det, read from the factor so that tiny values survive, with det_cdf."""
    log_det = 2 * np.log(np.einsum("nkk->nk", L)).sum(axis=1)
    points = np.unique(np.quantile(log_det, np.arange(1, 20) / 20).clip(-600, None))
    gap = np.abs((log_det[:, None] <= points).mean(axis=0) - prior.det_cdf(np.exp(points)))
    return stats.kstwo(len(L)).sf(gap.max()) > ALARM


def vine(q, eta, n, rng):
    """The C-vine: independent Beta partial correlations, turned into correlations."""
    partial, R = np.zeros((n, q, q)), np.tile(np.eye(q), (n, 1, 1))
    for i in range(q - 1):
        shape = eta + (q - 2 - i) / 2
        for j in range(i + 1, q):
            rho = partial[:, i, j] = 2 * rng.beta(shape, shape, n) - 1
            for k in reversed(range(i)):
                u, v = partial[:, k, i], partial[:, k, j]
                rho = rho * np.sqrt((1 - u**2) * (1 - v**2)) + u * v
            R[:, i, j] = R[:, j, i] = rho
    return R


def agree(R, S):
    def features(M):
        return np.column_stack([pairs(M), pairs(M)[:, :3].prod(axis=1), np.linalg.eigvalsh(M)])

    return passes(stats.ks_2samp(features(R), features(S), method="asymp").pvalue)


@pytest.mark.parametrize("eta", [1e-3, 0.01, 1, 1e12])
@pytest.mark.parametrize("q", [1, 2, 3, 12, 13, 200])
def test_every_draw_is_usable(q, eta):
    prior, n = LKJ(dim=q, eta=eta), max(20, 200_000 // q**2)
    R, L = prior.sample(n, rng=0), prior.sample_cholesky(n, rng=0)
    assert np.array_equal(R, R.mT) and np.all(np.einsum("nkk->nk", R) == 1)
    assert np.isfinite(np.linalg.cholesky(R)).all() and check_correlation(R).valid.all()
    assert np.isfinite(prior.logpdf(R)).all() and np.isfinite(prior.logpdf_cholesky(L)).all()
    assert np.all(np.einsum("nkk->nk", L) > 0)
    np.testing.assert_allclose(L @ L.mT, R, atol=1e-12)


@pytest.mark.parametrize("eta", [1e-3, 0.5, 2, 1e4, 1e12])
@pytest.mark.parametrize("q, n", [(2, 50_000), (3, 50_000), (6, 20_000), (30, 3000)])
def test_every_pair_and_the_determinant(q, n, eta):
    prior = LKJ(dim=q, eta=eta)
    assert entries_follow(prior.sample(n, rng=2), prior)
    assert determinants_follow(prior.sample_cholesky(n, rng=2), prior)


def test_the_laws_hold_at_200_effects():
    prior = LKJ(dim=200, eta=1)
    assert entries_follow(prior.sample(400, rng=3), prior)
    assert determinants_follow(prior.sample_cholesky(400, rng=3), prior)


@pytest.mark.parametrize("q, eta", [(3, 0.5), (4, 1), (6, 3), (14, 1)])
def test_against_the_vine(q, eta):
    rng = np.random.default_rng(4)
    assert agree(LKJ(dim=q, eta=eta).sample(20_000, rng), vine(q, eta, 20_000, rng))


@pytest.mark.parametrize("shift", [-0.5, 0.5])
@pytest.mark.parametrize("q, n", [(2, 50_000), (3, 50_000), (6, 20_000)])
def test_a_shape_off_by_one_half_is_caught(q, n, shift):
    prior, wrong = LKJ(dim=q, eta=2), LKJ(dim=q, eta=2 + shift)
    R = wrong.sample(n, rng=2)
    assert not entries_follow(R, prior)
    assert not determinants_follow(wrong.sample_cholesky(n, rng=2), prior)
    assert not agree(R, vine(q, 2, 20_000, np.random.default_rng(4)))


def test_one_wrong_position_is_caught():
    prior = LKJ(dim=3, eta=2)
    R = prior.sample(50_000, rng=5)
    R[:, 1, 2] = LKJ(dim=3, eta=1.5).sample(50_000, rng=6)[:, 1, 2]
    assert not entries_follow(R, prior)


def test_reference_moments():
    R = LKJ(dim=3, eta=1).sample(200_000, rng=7)
    for values, exact in [(pairs(R).prod(axis=1), 1 / 16), (np.linalg.det(R), 0.375)]:
        assert abs(values.mean() - exact) < 5 * stats.sem(values)


def test_seeds_repeat_and_generators_advance():
    prior, rng = LKJ(dim=3, eta=1), np.random.default_rng(0)
    assert np.array_equal(prior.sample(5, 0), prior.sample(5, rng))
    assert not np.array_equal(prior.sample(5, 0), prior.sample(5, rng))


@pytest.mark.parametrize("q, n", [(2, 10**6), (3, 10**5), (10, 10**5), (50, 2000)])
def test_peak_memory(q, n):
    tracemalloc.start()
    R = LKJ(dim=q, eta=2).sample(n, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * R.nbytes


def test_a_huge_request_is_refused():
    with pytest.raises(ValueError, match="4 GiB.*at most 13,421"):
        LKJ(dim=200, eta=1).sample(10**9)


@pytest.mark.parametrize("q, eta", [(3, 2), (13, 0.7)])
def test_the_tuned_sampler_against_the_plain_one(q, eta):
    rng = np.random.default_rng(1)
    plain = np.array([draw_one(q, eta, rng) for _ in range(3000)])
    tuned = LKJ(dim=q, eta=eta).sample(30_000, rng)

    def features(R):
        return np.column_stack([R[:, 0, 1], R[:, -1, -2], np.linalg.det(R)])

    assert stats.ks_2samp(features(plain), features(tuned)).pvalue.min() > 1e-6
