"""nbval does not compare pictures, so these tests read the plotted data."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import stats

import covprior as cp
from covprior import plots


@pytest.fixture
def ax():
    return Figure().subplots()


def test_marginal(ax):
    assert plots.marginal(ax, cp.LKJ(dim=2, eta=2), within=0.5) is ax
    x, y = ax.lines[0].get_data()
    assert_allclose(y, 0.75 * (1 - x**2))
    assert np.abs(ax.collections[0].get_paths()[0].vertices[:, 0]).max() == 0.5


def test_a_histogram_counts_what_is_out_of_view(ax):
    plots.histogram(ax, [0.5, 1.5, 1.5, 99], 0, 2, bins=2)
    assert ax.patches[0].get_data().values.tolist() == [0.25, 0.5]


def test_an_ellipse_holds_its_mass(ax):
    plots.ellipse(ax, [np.diag([4, 9]), [[1, 0.5], [0.5, 1]]], mass=0.5)
    x, y = ax.lines[0].get_data()
    assert_allclose(x**2 / 4 + y**2 / 9, stats.chi2(2).median())
    assert len(ax.lines) == 2


def test_lines(ax):
    plots.lines(ax, [[1, 2], [3, -1]], x=[0, 5])
    assert [line.get_ydata().tolist() for line in ax.lines] == [[1, 11], [3, -2]]


def test_groups_are_sorted_along_the_predictor(ax):
    Z = [[1, 5], [1, 2], [1, 0], [1, 7]]
    simulated = cp.prior_predictive(
        cp.Decov(dim=2), Z, list("abab"), family="poisson", fixed=0, n=2, rng=0
    )
    plots.groups(ax, simulated, draw=1)
    assert_allclose(ax.lines[0].get_data(), [[0, 5], simulated.mean[1, [2, 0]]])
    assert_allclose(ax.lines[3].get_data(), [[2, 7], simulated.y[1, [1, 3]]])


def test_scale_against_rho(ax):
    draws = cp.Decov(dim=3).sample(5, rng=0)
    plots.scale_against_rho(ax, draws, pair=(1, 2))
    assert_allclose(ax.lines[0].get_data(), [draws.tau[:, 1], draws.corr[:, 1, 2]])


def test_eigenvalues_are_drawn_on_the_axes_of_the_ellipse(ax):
    plots.eigen_axes(ax, 0.6)
    tips = [text.xy for text in ax.texts if hasattr(text, "xy")]
    assert_allclose(tips, [[-(0.2**0.5), 0.2**0.5], [0.8**0.5, 0.8**0.5]])
    radii = np.hypot(*ax.patches[0].get_xy().T)
    assert_allclose([radii.min() ** 2, radii.max() ** 2], [0.4, 1.6], rtol=1e-3)


def test_the_rings_of_the_valid_region_are_singular():
    ax = plots.valid_region(Figure().add_subplot(projection="3d"))
    for ring in ax.lines[:5]:
        x, y, z = ring.get_data_3d()
        assert_allclose(1 + 2 * x * y * z - x**2 - y**2 - z**2, 0, atol=1e-12)


def test_the_shadow_of_the_second_arrow_is_rho(ax):
    plots.cholesky_arrows(ax, [[1, 0], [-0.6, 0.8]])
    assert_allclose(ax.lines[-1].get_xdata(), [0, -0.6])
