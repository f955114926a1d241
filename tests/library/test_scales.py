import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

import covprior as cp
from covprior.support.distributions import describe, moment

FOLDED = [
    (cp.half_normal(0.5), stats.norm(0, 0.5)),
    (cp.half_t(3, 2.5), stats.t(3, 0, 2.5)),
    (cp.half_cauchy(2), stats.cauchy(0, 2)),
    (cp.exponential(mean=3), stats.laplace(0, 3)),
    (cp.exponential(rate=4), stats.laplace(0, 0.25)),
]


@pytest.mark.parametrize("half, whole", FOLDED)
def test_each_family_is_a_folded_symmetric_one(half, whole):
    x = np.array([1e-3, 0.3, 1, 3])
    assert_allclose(half.pdf(x), 2 * whole.pdf(x))
    assert_allclose(half.cdf(x), 2 * whole.cdf(x) - 1)
    assert_allclose(half.isf(half.sf(x)), x)
    assert_allclose(half.ppf(half.cdf(x[:3])), x[:3])
    assert stats.kstest(half.rvs(20_000, random_state=0), half.cdf).pvalue > 1e-6


def test_half_t_moments():
    dist = cp.half_t(4.5, 2)
    for k in (1, 2, 3):
        expected = integrate.quad(lambda x, k=k: 2 * x**k * stats.t(4.5, 0, 2).pdf(x), 0, np.inf)
        assert_allclose(dist.moment(k), expected[0], rtol=1e-7)
    assert cp.half_t(3, 1).moment(3) == cp.half_t(2, 1).var() == cp.half_t(1, 1).mean() == np.inf


@pytest.mark.parametrize(
    "dist, first_infinite",
    [
        (stats.invgamma(2), 2),
        (stats.lomax(3.5), 4),
        (stats.fisk(3), 3),
        (stats.pareto(4), 4),
        (stats.zipf(3), 2),
        (cp.half_cauchy(1e-6), 1),
    ],
)
def test_a_divergent_moment_is_never_finite(dist, first_infinite):
    finite = [np.isfinite(moment(dist, k)) for k in range(1, 5)]
    assert finite == [k < first_infinite for k in range(1, 5)]


def test_discrete_keeps_fractional_values():
    dist = cp.discrete([2.5, 0.5], [0.25, 0.75])
    assert set(dist.rvs(100, random_state=0)) == {0.5, 2.5}
    assert describe(dist) == "0.5 (probability 0.75) or 2.5 (probability 0.25)"


@pytest.mark.parametrize(
    "call",
    [
        lambda: cp.half_normal(0),
        lambda: cp.half_normal("1"),
        lambda: cp.half_t(3, np.nan),
        lambda: cp.exponential(),
        lambda: cp.exponential(2),
        lambda: cp.exponential(mean=1, rate=1),
        lambda: cp.discrete([0, 1], [0.5, 0.5]),
        lambda: cp.discrete([1, 2], [0.5, 0.6]),
    ],
)
def test_bad_arguments(call):
    with pytest.raises((ValueError, TypeError)):
        call()
