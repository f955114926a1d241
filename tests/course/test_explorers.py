import gc
import io
import itertools
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from scipy import stats

import covprior as cp
from covcourse import explorers
from covcourse.explorers.comparison import CENTRES, EDGES, sleep_likelihood
from covprior.inference.grid import rho_posterior
from covprior.priors.smooth import lkj_factors

every_explorer = pytest.mark.parametrize("name", explorers.__all__)


def ends(control):
    if hasattr(control, "options"):
        options = control.options
        return options if isinstance(options[0], str) else [options[0], options[-1]]
    low, high = control.min, control.max
    return (
        [(low, low), (low, high), (high, high)] if isinstance(control.value, tuple) else [low, high]
    )


def pixels(explorer):
    return np.asarray(Image.open(io.BytesIO(explorer.picture.value)))


def move(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].value = value


@every_explorer
def test_every_corner_of_the_controls(name):
    explorer = getattr(explorers, name)()
    controls, first = explorer.controls, pixels(explorer)
    defaults = {key: control.value for key, control in controls.items()}
    for key, control in controls.items():
        assert getattr(control, "continuous_update", True)
        pictures = set()
        for value in ends(control):
            move(explorer, **{key: value})
            pictures.add(bytes(explorer.picture.value))
        assert len(pictures) == len(ends(control)), f"{key} does not move the picture"
        move(explorer, **defaults)
    for corner in itertools.product(*map(ends, controls.values())):
        move(explorer, **dict(zip(controls, corner, strict=True)))
        assert explorer.text and not re.search(r"\bnan\b", explorer.text)
        bare = np.asarray(explorer._background)[..., :3]
        assert np.any(pixels(explorer) != bare, axis=-1).sum() > 500, corner
    move(explorer, **defaults)
    assert np.array_equal(pixels(explorer), first)  # The same random numbers, and no traces.


@every_explorer
def test_moves_leave_nothing_behind(name):
    explorer = getattr(explorers, name)()
    control = next(iter(explorer.controls.values()))

    def objects_after(moves):
        for value in itertools.islice(itertools.cycle(ends(control)), moves):
            control.value = value
        gc.collect()
        return len(gc.get_objects())

    before = objects_after(12)
    assert objects_after(36) - before < 36


def test_the_cloud_has_the_matrix():
    explorer = explorers.OneMatrix()
    assert "[[0.1600, -0.0720], [-0.0720, 0.0900]]" in explorer.text
    ring = explorer.ring.get_xydata()
    distance = np.einsum("na,ab,nb->n", ring, np.linalg.inv([[0.16, -0.072], [-0.072, 0.09]]), ring)
    assert_allclose(distance, stats.chi2(2).ppf(0.95))
    assert abs(np.corrcoef(explorer.cloud.get_data())[0, 1] + 0.6) < 0.12
    move(explorer, rho=1)
    assert "Not valid" in explorer.text


def test_the_induced_covariance():
    explorer = explorers.InducedCovariance()
    assert "exact 0.03183" in explorer.text
    heights, edges, _ = explorer.bars.get_data()
    assert (
        0.99 < heights @ np.diff(edges) < 1
    )  # The draws out of view are not spread over the rest.
    move(explorer, family="half-Cauchy")
    assert "exact inf" in explorer.text


def test_matched_scales_lie_on_a_line():
    explorer = explorers.SameMarginals()
    move(explorer, dependence=1)
    tau0, tau1 = explorer.up.get_data()
    assert_allclose(tau1, 0.4 * tau0)


def test_the_allowed_interval():
    explorer = explorers.ValidRegion()
    assert_allclose(explorer.bars[0].get_ydata(), [-0.977998, 0.817998], atol=1e-6)
    b, c = explorer.region.get_xy().T
    assert_allclose(1 + 2 * 0.4 * b * c - 0.16 - b**2 - c**2, 0, atol=1e-12)
    move(explorer, c=0.82)
    assert "Not positive definite" in explorer.text and explorer.marks[0].get_marker() == "X"


def test_the_shaded_area_is_the_probability():
    explorer = explorers.Shape()
    x, y = explorer.area.get_xy()[:-1].T
    assert_allclose(np.trapezoid(y, x), 11 / 16, rtol=1e-3)
    assert "= 0.6875" in explorer.text


def test_smooth_draws_follow_the_lkj_law():
    noise = np.random.default_rng(0).standard_normal((20_000, 4, 4))
    L = lkj_factors(cp.LKJ(dim=4, eta=0.5), noise)
    assert stats.kstest((L @ L.mT)[:, 2, 3], stats.beta(1.5, 1.5, -1, 2).cdf).pvalue > 1e-6


def test_the_posterior_curve_matches_the_reference():
    mass = rho_posterior(EDGES, sleep_likelihood(18), eta=1)
    mean = mass @ CENTRES
    assert_allclose([mean, np.sqrt(mass @ (CENTRES - mean) ** 2)], [0.085, 0.299], atol=0.01)


def test_the_posterior_curve_matches_the_sampler_with_few_subjects():
    subject, days, y = (column[:30] for column in cp.sleepstudy())
    Z, wide = np.column_stack([np.ones(30), days]), cp.half_t(3, 59.3)
    prior = cp.JointPrior([wide] * 2, cp.LKJ(dim=2, eta=0.5))
    rho = cp.posterior(prior, y=y, X=Z, Z=Z, groups=subject, sigma=wide, rng=0).corr[:, 0, 1]
    cdf = rho_posterior(EDGES, sleep_likelihood(3), eta=0.5).cumsum()
    assert_allclose((rho[:, None] < EDGES[1:]).mean(axis=0), cdf, atol=0.04)
