import pytest
from numpy.testing import assert_allclose

import covprior as cp


def test_known_values():
    scale = cp.scale_between(20, 60, prob=0.9)
    assert_allclose([scale.median(), *scale.args], [34.641, 0.333954], rtol=2e-6)
    rho = cp.correlation_between(0.2, 0.7, prob=0.8)
    assert_allclose(rho.args, [14.6246, 5.4016], atol=5e-5)
    assert rho.support() == (-1, 1)
    assert_allclose(cp.correlation_between(-0.5, 0.5, prob=0.6875).args, 2)  # LKJ(2)


@pytest.mark.parametrize("prob", [0.05, 0.5, 0.9, 0.999])
@pytest.mark.parametrize(
    "make, ends",
    [
        (cp.scale_between, (1e-6, 1e4)),
        (cp.scale_between, (5, 5.001)),
        (cp.correlation_between, (-0.99, 0.99)),
        (cp.correlation_between, (-0.9, -0.89)),
        (cp.correlation_between, (0, 0.999)),
    ],
)
def test_the_tails_are_equal(make, ends, prob):
    prior = make(*ends, prob=prob)
    assert_allclose([prior.cdf(ends[0]), prior.sf(ends[1])], (1 - prob) / 2, rtol=1e-6)


@pytest.mark.parametrize(
    "make, low, high, prob, message",
    [
        (cp.scale_between, 0, 1, 0.9, "half_normal"),
        (cp.scale_between, 2, 1, 0.9, "below high"),
        (cp.scale_between, 1, 2, 90, "as in 0.9"),
        (cp.correlation_between, 0, 1, 0.9, "strictly within"),
        (cp.correlation_between, 0.5, 0.5 + 1e-9, 0.9, "Widen"),
    ],
)
def test_refusals(make, low, high, prob, message):
    with pytest.raises(ValueError, match=message):
        make(low, high, prob=prob)
