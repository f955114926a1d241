"""Each explorer's picture and sentence, against values found another way."""

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from numpy.testing import assert_allclose
from scipy import stats

import covprior as cp
from covcourse import explorers
from covcourse.explorers.core import Refused
from covcourse.explorers.prior_and_data import CENTRES, EDGES, sleep_likelihood
from covprior.plots import BLUE, RED
from covprior.priors import lkj_factors, one_pair_factors
from covprior.priors.sliders import rho_posterior


def red_and_blue(explorer, x, y):
    """Count the reddish and the bluish pixels of the middle panel, between these limits."""
    pixels = np.asarray(explorer.canvas.image())[::-1] / 255
    corners = explorer.canvas.axes[1].transData.transform(np.transpose([x, y]))
    (left, bottom), (right, top) = corners.astype(int)
    part = pixels[bottom:top, left:right]
    return [(abs(part - to_rgb(color)).max(axis=-1) < 0.3).sum() for color in (RED, BLUE)]


def test_the_cloud_has_the_matrix():
    explorer = explorers.OneMatrix()
    assert "[[0.1600, -0.0720], [-0.0720, 0.0900]]" in explorer.result.sentence
    ring = explorer.ring.get_xydata()
    distance = np.einsum("na,ab,nb->n", ring, np.linalg.inv([[0.16, -0.072], [-0.072, 0.09]]), ring)
    assert_allclose(distance, stats.chi2(2).ppf(0.95))
    assert abs(np.corrcoef(explorer.cloud.get_data())[0, 1] + 0.6) < 0.12
    explorer.set(rho=0.9999)
    assert "Positive definite" in explorer.result.sentence
    explorer.set(rho=1)
    assert "Not valid" in explorer.result.sentence


def test_the_induced_covariance():
    explorer = explorers.InducedCovariance()
    assert "exact 0.03183" in explorer.result.sentence
    heights, edges, _ = explorer.bars.get_data()
    assert 0.99 < heights @ np.diff(edges) < 1  # Draws out of view are not spread over the rest.
    explorer.set(family="half-Cauchy")
    assert "exact inf" in explorer.result.sentence


def test_matched_scales_lie_on_a_line_of_both_colours():
    explorer = explorers.SameMarginals()
    explorer.set(dependence=1)
    tau0, tau1 = explorer.cloud.get_offsets().T
    assert_allclose(tau1, 0.4 * tau0)
    red, blue = red_and_blue(explorer, (0, 1.5), (0, 0.6))
    assert 0.35 < red / (red + blue) < 0.65


def test_the_allowed_interval():
    explorer = explorers.ValidRegion()
    assert_allclose(explorer.bars[0].get_ydata(), [-0.977998, 0.817998], atol=1e-6)
    x, y = explorer.region.get_xy().T
    assert_allclose(1 + 2 * 0.4 * x * y - 0.16 - x**2 - y**2, 0, atol=1e-12)
    explorer.set(rho02=0.82)
    assert "Not positive definite" in explorer.result.sentence
    assert explorer.marks[0].get_marker() == "X"
    explorer.set(rho01=0, rho12=0.8, rho02=0.6)
    assert "Singular" in explorer.result.sentence


@pytest.mark.parametrize(("size", "determinant"), [(0.9, -2.888), (1, -4)])
def test_the_determinant_is_drawn_where_it_is(size, determinant):
    explorer = explorers.ValidRegion()
    explorer.set(rho01=size, rho12=size, rho02=-size)  # 1 - 3 size² - 2 size³
    assert_allclose(explorer.marks[1].get_xydata(), [[-size, determinant]])
    assert explorer.canvas.axes[1].get_ylim()[0] < determinant


def test_the_shaded_area_is_the_probability():
    explorer = explorers.Shape()
    explorer.set(one=0.5, other=-0.5)
    x, y = explorer.area.get_xy()[:-1].T
    assert_allclose(np.trapezoid(y, x), 11 / 16, rtol=1e-3)
    assert "P(-0.5 < ρ < 0.5) = 0.6875" in explorer.result.sentence


def test_nothing_is_rounded_to_a_certainty():
    explorer = explorers.Dimension()
    explorer.set(q=15, eta=15)
    assert f"= {1 - 2 * stats.beta(21.5, 21.5).cdf(0.25):.4f}." in explorer.result.sentence
    explorer = explorers.Shape()
    explorer.set(eta=15, one=-0.9, other=0.9)
    assert "> 0.9999." in explorer.result.sentence
    explorer.set(one=0.85)
    assert "< 0.0001." in explorer.result.sentence


def test_the_third_correlation_colours_the_other_two():
    explorer = explorers.Dimension()
    explorer.set(q=3)
    red, blue = red_and_blue(explorer, (0.5, 1), (0.5, 1))
    assert blue > 5 * red
    red, blue = red_and_blue(explorer, (0.5, 1), (-1, -0.5))
    assert red > 5 * blue


def test_smooth_draws_follow_the_lkj_law():
    noise = np.random.default_rng(0).standard_normal((20_000, 4, 4))
    L = lkj_factors(cp.LKJ(dim=4, eta=0.5), noise)
    assert stats.kstest((L @ L.mT)[:, 2, 3], stats.beta(1.5, 1.5, -1, 2).cdf).pvalue > 1e-6


def test_the_posterior_curve_matches_the_reference():
    mass = rho_posterior(EDGES, sleep_likelihood(18), eta=1)
    mean = mass @ CENTRES
    assert_allclose([mean, np.sqrt(mass @ (CENTRES - mean) ** 2)], [0.085, 0.299], atol=0.01)


@pytest.mark.parametrize(("eta", "median"), [(1, 0.70), (2, 0.63), (4, 0.52), (10, 0.32)])
def test_eta_pulls_the_centred_correlation(eta, median):
    """The medians are from a grid on the subjects' own fitted lines."""
    cdf = rho_posterior(EDGES, sleep_likelihood(18, zero=4.5), eta).cumsum()
    assert np.interp(0.5, cdf, EDGES[1:]) == pytest.approx(median, abs=0.01)


def test_the_posterior_curve_matches_the_sampler_with_few_subjects():
    subject, days, y = (column[:30] for column in cp.sleepstudy())
    Z, wide = np.column_stack([np.ones(30), days]), cp.half_t(3, 59.3)
    prior = cp.JointPrior([wide] * 2, cp.LKJ(dim=2, eta=0.5))
    rho = cp.posterior(prior, y=y, X=Z, Z=Z, groups=subject, sigma=wide, rng=0).corr[:, 0, 1]
    cdf = rho_posterior(EDGES, sleep_likelihood(3), eta=0.5).cumsum()
    assert_allclose((rho[:, None] < EDGES[1:]).mean(axis=0), cdf, atol=0.04)


def test_the_workbench_opens_on_the_lessons_prior():
    bench = explorers.Workbench()
    birth, growth, illness = bench.prior.scales
    assert_allclose([birth.ppf([0.05, 0.95]), growth.ppf([0.05, 0.95])], [[0.3, 0.7], [0.05, 0.25]])
    assert_allclose(illness.cdf(0.15), stats.halfnorm.cdf(1))
    assert bench.prior.corr.eta == 2 and "0.30 to 0.70 kg at birth" in bench.result.sentence
    z = np.array([1, 6, 0])
    spread = np.sqrt(z @ bench.prior.sample(50_000, rng=0).cov @ z)
    assert_allclose(bench.result.spread[:, -1], np.quantile(spread, [0.05, 0.5, 0.95]), rtol=0.05)


def test_the_workbench_holds_half_normals_and_shows_one_systems_code():
    bench = explorers.Workbench()
    bench.set(family0="half-normal", family1="half-normal", s1="0.17")
    assert_allclose([scale.moment(2) for scale in bench.prior.scales], [0.25, 0.17**2, 0.15**2])
    assert "38.3%" in bench.result.sentence  # P(|z| < 0.5)
    assert '"normal(0, 0.17)", class = "sd", coef = "month", group = "infant"' in bench.result.code
    bench.set(system="Stan")
    assert "normal(0, 0.17);" in bench.result.code and "set_prior" not in bench.result.code


@pytest.mark.parametrize("typed", ["", "abc", "0,17", "nan", "inf", "-1", "3", "0.7"])
def test_a_refused_value_changes_nothing(typed):
    bench = explorers.Workbench()
    result = bench.result
    with pytest.raises(Refused, match="birth"):
        bench.set(eta=4, low0=typed)
    assert bench.values == bench.opening and bench.result is result


def test_the_workbench_takes_a_belief_about_every_correlation():
    bench = explorers.Workbench()
    bench.set(correlations="LKJ, from a belief", within=0.4, prob=0.8)
    alpha = bench.prior.corr.eta + 0.5
    assert_allclose(1 - 2 * stats.beta(alpha, alpha).cdf(0.3), 0.8)
    assert "within ±0.4 with probability 0.80" in bench.result.sentence
    least = 2 * np.arcsin(0.9) / np.pi  # As eta falls to 0, each correlation has the arcsine law.
    with pytest.raises(Refused, match=f"more than {least:.1%} within ±0.9. Raise the probability"):
        bench.set(within=0.9, prob=0.5)


def test_the_workbench_refuses_an_interval_too_narrow_to_draw():
    bench = explorers.Workbench()
    bench.set(correlations="birth with growth", rho_low=0.2, rho_high=0.25)
    assert "from 0.20 to 0.25" in bench.result.sentence
    with pytest.raises(Refused, match="at least 0.05 wide"):
        bench.set(rho_high=0.2001)


@pytest.mark.parametrize("pair", ["birth with growth", "birth with illness", "growth with illness"])
def test_the_workbench_takes_a_belief_about_one_pair(pair):
    """Its smooth draws are held against the prior's own, which come from rejection."""
    bench = explorers.Workbench()
    bench.set(correlations=pair, rho_low=-0.9, rho_high=-0.3, s2=1)
    [(place, belief)] = bench.prior.corr.pairs.items()
    assert [["birth", "growth", "illness"][k] for k in place] == pair.split(" with ")
    assert_allclose(belief.cdf([-0.9, -0.3]), [0.05, 0.95])
    draws, z = bench.prior.sample(20_000, rng=0), np.array([1, 3, 1])
    exact = np.quantile(np.sqrt(z @ draws.cov @ z), [0.05, 0.5, 0.95])
    assert_allclose(bench.result.spread[:, 3], exact, rtol=0.06)
    rho, density = bench.density.get_data()
    assert abs(np.trapezoid(rho * density, rho) - draws.corr[:, *place].mean()) < 0.005
    F = one_pair_factors(bench.prior.corr, explorers.workbench.NOISE, rho)[0]
    for i, j in [(0, 1), (0, 2), (1, 2)]:
        assert stats.ks_2samp((F @ F.mT)[:, i, j], draws.corr[:, i, j]).pvalue > 1e-4


def test_a_count_takes_only_its_stops():
    explorer = explorers.PriorAndData()
    explorer.set(subjects=" 6.0 ", eta="2.5")
    assert explorer.values == {"subjects": 6, "eta": 2.5, "zero": 0}
    with pytest.raises(Refused, match="one of 3, 4, 6, 9"):
        explorer.set(subjects="5")
    with pytest.raises(TypeError, match="no control subject. Use eta, subjects"):
        explorer.set(subject=3)
