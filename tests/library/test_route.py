"""The manual's route, with draws that brms made from its exported code."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from route import STEPS, blocks, follow
from scipy import stats

import covprior as cp


@pytest.fixture
def names(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parent / "brms/route_draws.csv", tmp_path / "draws.csv")
    monkeypatch.chdir(tmp_path)
    return follow(STEPS[:2], {})


def test_the_printout_is_that_of_the_first_six_people():
    subject, days, reaction = (column[:60] for column in cp.sleepstudy())
    Z = np.column_stack([np.ones(60), days - 4.5])
    tau, R, sigma = cp.MixedModel(y=reaction, X=Z, Z=Z, groups=subject).reml()
    [printout] = blocks(STEPS[0], "text")
    shown = [float(number) for number in re.findall(r"\d+\.\d+", printout)[:4]]
    assert_allclose(shown, [*tau, R[0, 1], sigma], atol=0.005)


def test_each_step_prints_what_the_page_shows(names, capsys):
    for title in STEPS[2:]:
        follow([title], names)
        printed = " ".join(capsys.readouterr().out.split())
        for shown in blocks(title, "text"):
            assert " ".join(shown.split()) in printed
    assert "Incomplete" not in printed and "excluded zero under LKJ(1)" in printed


@pytest.mark.parametrize(("tau", "prior"), [(0, "normal(0, 4)"), (3, "normal(0, 5)")])
def test_a_singular_pilot_gets_a_half_normal(names, tau, prior):
    assert names["from_pilot"](tau, noise=16, groups=6) == prior


def test_the_counts_are_mostly_zero(names, capsys):
    follow([STEPS[2], "Counts that are mostly zero"], names)
    assert np.mean(cp.prior_predictive(names["counts"], n=500, rng=0).y == 0) > 0.5
    assert capsys.readouterr().out.count("Few outcomes are implausible") == 2
    assert_allclose(stats.beta(3, 6).interval(0.9), [0.11, 0.60], atol=0.005)


def test_the_bayes_factors_are_those_of_fresh_fits(names, capsys):
    follow(["A Bayes factor under another eta"], names)
    found = re.findall(r"LKJ\((\d)\): ([\d.]+)", capsys.readouterr().out)
    assert len(found) == 3

    subject, days, reaction = (column[60:] for column in cp.sleepstudy())
    Z = np.column_stack([np.ones(120), days - 4.5])
    scales = [stats.lognorm(0.41, scale=np.exp(3.89)), stats.lognorm(0.5, scale=np.exp(1.81))]
    data = dict(y=reaction, X=Z, Z=Z, groups=subject, sigma=stats.lognorm(0.3, scale=np.exp(3.55)))
    for eta, factor in found:
        lkj = cp.LKJ(dim=2, eta=int(eta))
        rho = cp.posterior(cp.JointPrior(scales, lkj), **data, n=20_000, rng=0).corr[:, 0, 1]
        fresh = np.mean(abs(rho) < 0.05) / lkj.prob_within(0.05)
        assert_allclose(float(factor), fresh, rtol=0.2)  # Two errors of the stored draws.
