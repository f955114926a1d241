import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import covprior as cp


def follows(values, law):
    return stats.kstest(values, law.cdf).pvalue > 1e-6


def coupling(draws):
    return stats.spearmanr(draws.tau[:, 0], abs(draws.corr[:, 0, 1])).statistic


def test_inverse_wishart():
    draws = cp.InverseWishart(df=3, scale=np.eye(2)).sample(30_000, rng=0)
    assert follows(draws.corr[:, 0, 1], stats.uniform(-1, 2))
    assert follows(draws.tau[:, 1] ** 2, stats.invgamma(1, scale=0.5))
    assert abs(coupling(draws) - 0.51) < 0.025
    scale = np.array([[4, 1], [1, 2]])
    assert_allclose(
        cp.InverseWishart(df=30, scale=scale).sample(20_000, 0).cov.mean(0), scale / 27, rtol=0.03
    )


def test_huang_wand():
    draws = cp.HuangWand(scales=[2, 0.5]).sample(30_000, rng=0)
    assert abs(coupling(draws) - 0.28) < 0.03
    draws = cp.HuangWand(scales=[2, 0.5, 1]).sample(30_000, rng=0)
    assert follows(draws.corr[:, 1, 2], stats.uniform(-1, 2))
    draws = cp.HuangWand(scales=[2, 0.5], nu=5).sample(30_000, rng=0)
    assert follows((draws.tau[:, 1] / 0.5) ** 2, stats.f(1, 5))


def test_decov():
    draws = cp.Decov(dim=3).sample(30_000, rng=0)
    trace = np.trace(draws.cov, axis1=1, axis2=2)
    assert follows(np.sqrt(trace / 3), stats.expon())
    assert follows(draws.cov[:, 2, 2] / trace, stats.beta(1, 2))
    assert follows(draws.corr[:, 0, 2], stats.beta(1.5, 1.5, -1, 2))


def test_each_parameter_of_decov_has_its_own_job():
    prior = cp.Decov(dim=3, regularization=3, concentration=4, shape=5, scale=0.2)
    draws = prior.sample(30_000, rng=0)
    trace = np.trace(draws.cov, axis1=1, axis2=2)
    assert follows(np.sqrt(trace / 3), stats.gamma(5, scale=0.2))
    assert follows(draws.cov[:, 2, 2] / trace, stats.beta(4, 8))
    assert follows(draws.corr[:, 0, 2], stats.beta(3.5, 3.5, -1, 2))


@pytest.mark.parametrize("n", [0, 1, 3])
@pytest.mark.parametrize("q", [1, 3])
def test_shapes_are_never_squeezed(q, n):
    for prior in (
        cp.InverseWishart(df=q, scale=np.eye(q)),
        cp.HuangWand(scales=[1] * q),
        cp.Decov(dim=q),
    ):
        assert prior.sample(n, rng=0).cov.shape == (n, q, q)


def test_inverse_wishart_keeps_its_own_copy_and_valid_draws():
    scale = np.eye(3)
    prior = cp.InverseWishart(df=2.2, scale=scale)
    scale[0, 0] = -1
    assert cp.check_correlation(prior.sample(5000, rng=0).corr).valid.all()
    with pytest.raises(ValueError, match="above q - 1 = 2"):
        cp.InverseWishart(df=2, scale=np.eye(3))


@pytest.mark.parametrize("q, share", [(3, 0.616850), (4, 0.182770), (5, 0.022004)])
def test_uniform_pairs_are_lkj_1(q, share):
    prior = cp.PairwisePrior(dim=q, pairs={})
    assert abs(prior.acceptance_rate - share) < 5 * (share * (1 - share) / 200_000) ** 0.5
    R = prior.sample(5000, rng=1)
    assert cp.check_correlation(R).valid.all()
    assert follows(R[:, q - 2, q - 1], stats.beta(q / 2, q / 2, -1, 2))


def test_validity_bends_a_belief():
    """At q = 3 the room left for the other two pairs is proportional to sqrt(1 - rho^2)."""
    prior = cp.PairwisePrior(dim=3, pairs={(2, 0): stats.beta(6, 2, -1, 2)})
    bent = stats.beta(6.5, 2.5, -1, 2)
    assert follows(prior.sample(20_000, rng=0)[:, 0, 2], bent)
    table = prior.compare()
    assert_allclose(table["rho[0, 2] written"]["median"], stats.beta(6, 2, -1, 2).median())
    assert_allclose(table["rho[0, 2] obtained"]["median"], bent.median(), atol=0.03)


def test_hopeless_beliefs_are_refused():
    high, low = stats.uniform(0.8, 0.1), stats.uniform(-0.9, 0.1)
    with pytest.raises(ValueError, match="Only 0 .* contradict"):
        cp.PairwisePrior(dim=3, pairs={(0, 1): high, (1, 2): high, (0, 2): low})
    with pytest.raises(ValueError, match="dim=100"):
        cp.PairwisePrior(dim=100, pairs={})
    with pytest.raises(ValueError, match="too long"):
        cp.PairwisePrior(dim=6, pairs={}).sample(10**6)
    with pytest.raises(ValueError, match="twice"):
        cp.PairwisePrior(dim=3, pairs={(0, 1): high, (1, 0): low})
