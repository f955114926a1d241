import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import covprior as cp


def three(a, b, c):
    return np.array([[1, a, c], [a, 1, b], [c, b, 1]])


def test_the_worked_draw():
    Sigma = cp.covariance([0.4, 0.3], [[1, -0.6], [-0.6, 1]])
    assert_allclose(Sigma, [[0.16, -0.072], [-0.072, 0.09]])
    assert_allclose(np.linalg.det(Sigma), 0.009216)
    assert_allclose(cp.covariance((0.5, 0.2), [[1, 0.4], [0.4, 1]])[0, 1], 0.04)


def test_batches_broadcast_and_are_never_squeezed():
    tau = np.arange(1, 7).reshape(2, 1, 3)
    R = np.array([three(0.1, 0.2, 0.3), three(0, 0, -0.5)])
    Sigma = cp.covariance(tau, R)
    assert Sigma.shape == (2, 2, 3, 3)
    assert_allclose(Sigma[1, 0], np.diag([4, 5, 6]) @ R[0] @ np.diag([4, 5, 6]))
    assert cp.decompose([[[4]]])[0].shape == (1, 1)


def test_data_frames_and_float32_work():
    R = pd.DataFrame(three(0.4, -0.2, 0.3).astype("float32"))
    assert_allclose(cp.covariance(pd.Series([1, 2, 3]), R)[0, 1], 0.8, rtol=1e-6)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: cp.covariance([1, -2], np.eye(2)), "one is -2"),
        (lambda: cp.covariance([1, 2, 3], np.eye(2)), r"\(3,\).*\(2, 2\)"),
        (lambda: cp.covariance([1, 2], 0.5), "shape"),
        (lambda: cp.covariance([1, 1], [np.eye(2), np.ones((2, 2))]), r"index \(1,\).*Singular"),
        (lambda: cp.decompose([[1, 2], [2, 1]]), "outside -1 to 1"),
        (lambda: cp.decompose([[0, 0], [0, 1]]), "one is 0"),
        (lambda: cp.recentre(np.eye(3), 1), r"\(2, 2\)"),
        (lambda: cp.check_correlation([[1, 0], [0]]), "equal length"),
        (lambda: cp.correlation_bounds(np.eye(3), 1, 1), "two different"),
        (lambda: cp.correlation_bounds(three(1.2, 0, 0), 0, 2), "No value"),
    ],
)
def test_bad_arguments_name_the_fault(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_recentre():
    Sigma = cp.covariance([0.4, 0.3], [[1, -0.6], [-0.6, 1]])
    tau, R = cp.decompose(cp.recentre(Sigma, at=2))
    assert_allclose([*tau, R[0, 1]], [0.481664, 0.3, 0.747409], atol=5e-7)
    assert abs(cp.recentre(Sigma, at=0.8)[0, 1]) < 1e-15


def test_the_worked_three_effect_matrix():
    bounds = cp.correlation_bounds(three(0.4, -0.2, np.nan), 2, 0)
    assert_allclose(bounds, (-0.977998, 0.817998), atol=5e-7)
    good, bad = (cp.check_correlation(three(0.4, -0.2, c)) for c in (0.30, 0.82))
    assert good.valid is True and bad.valid is False
    assert_allclose([good.determinant, bad.determinant], [0.6620, -0.0036])
    assert "R[0, 2] strictly between -0.9780 and 0.8180" in bad.reason


def test_bounds_for_two_effects_and_for_a_batch():
    assert cp.correlation_bounds(np.eye(2), 0, 1) == (-1, 1)
    low, high = cp.correlation_bounds([three(0.6, 0, 9), three(0.6, 0.6, 9)], 0, 2)
    assert_allclose([low, high], [[-0.8, -0.28], [0.8, 1]])


@pytest.mark.parametrize(
    "R, words",
    [
        ([[1, 0.5], [0.4, 1]], "Not symmetric"),
        ([[2, 0], [0, 1]], "diagonal"),
        ([[1, 1.5], [1.5, 1]], "between -1.0000 and 1.0000"),
        (three(0.4, -0.2, np.nan), "between -0.9780 and 0.8180"),
        (three(0.5, 0.5, -0.5), "Singular"),
        (np.kron(np.eye(2), three(-0.9, -0.9, -0.9)), "No change to a single entry"),
    ],
)
def test_an_invalid_matrix_is_a_report(R, words):
    report = cp.check_correlation(R)
    assert not report.valid and words in report.reason


def test_a_positive_determinant_is_not_enough():
    report = cp.check_correlation(np.kron(np.eye(2), three(0.9, -0.9, 0.9)))
    assert report.determinant > 0 and not report.valid


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("q", [2, 3, 6, 30])
def test_rounding_is_valid_and_collinearity_is_not(dtype, q):
    rng = np.random.default_rng(q)
    for _ in range(100):
        data = rng.normal(size=(q, 200)).astype(dtype)
        assert cp.check_correlation(np.corrcoef(data, dtype=dtype)).valid
        data[0] = 3 * data[1:].sum(axis=0)
        assert not cp.check_correlation(np.corrcoef(data, dtype=dtype)).valid


def test_a_batch_report():
    report = cp.check_correlation([three(0, 0, 0), three(0.4, -0.2, 0.82), three(0, 0, np.inf)])
    assert report.valid.tolist() == [True, False, False]
    assert "0.8180" in report.reason[1]
