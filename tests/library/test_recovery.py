"""`recovery`, against reference values, a brute-force posterior and stored full fits."""

import json
import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from recovery_cases import (
    CASES,
    CROSSED,
    GROWTH,
    TASKS,
    build,
    latin_square,
    thinned,
    two_tasks,
    waves,
)
from scipy import stats

import covprior as cp
from covprior.priors import pair_grid as grid
from covprior.toolkit.recovery.planning import find_pair

STROOP = dict(group="id", effects=("stroop", "flanker"), tau=(25, 25), rho=0.5, sigma=200)
LINE = dict(group="id", effects=("Intercept", "x"), tau=(30, 8), rho=0.5, sigma=25, n=50)
HALVES = [cp.half_normal(50), cp.half_normal(10)]


def stated(prior, rows=None, formula=GROWTH):
    rows = waves(20, 6) if rows is None else rows
    beta = {"Intercept": 0, "x": 0}
    return cp.Model(formula, rows, family="gaussian", beta=beta, effects={"id": prior}, sigma=25)


@pytest.mark.parametrize(
    ("subjects", "trials", "eta", "estimate", "width", "above"),
    [
        (100, 50, 1, 0.31, 1.21, 0.10),
        (100, 50, 4, 0.19, 0.96, 0.04),
        (200, 50, 2, 0.36, 0.86, 0.33),
    ],
)
def test_the_two_task_study(subjects, trials, eta, estimate, width, above):
    found = cp.recovery(build(TASKS, two_tasks(subjects, trials), eta), **STROOP)
    assert found.median.shape == found.lower.shape == found.upper.shape == (1000,)
    assert found.median.mean() == pytest.approx(estimate, abs=0.025)
    assert np.mean(found.upper - found.lower) == pytest.approx(width, abs=0.025)
    assert np.mean(found.lower > 0) == pytest.approx(above, abs=4 * (above / 1000) ** 0.5)
    assert found.reliability["stroop"] == pytest.approx(625 / (625 + 2 * 200**2 / 50))
    assert found.plain.mean() == pytest.approx(0.140, abs=0.012)


def test_two_tasks_that_differ_in_noise():
    rows = two_tasks(200, 100)
    priors = "prior(normal(0, 50), class = sd) + prior(lkj(2), class = cor)"
    model = cp.Model.from_brms(f"bf({TASKS}, sigma ~ 0 + task)", rows, prior=priors)
    truth = STROOP | {"tau": (28, 14), "rho": 0.4}
    own = cp.recovery(model, **truth | {"sigma": rows.task.map({"s": 190, "f": 100})[::-1]})
    pooled = cp.recovery(model, **truth | {"sigma": 152})
    powers = [np.mean(own.lower > 0), np.mean(pooled.lower > 0)]
    assert powers == pytest.approx([0.8, 0.62], abs=0.05)
    exact = {"stroop": 28**2 / (28**2 + 190**2 / 50), "flanker": 14**2 / (14**2 + 100**2 / 50)}
    assert own.reliability == pytest.approx(exact) and "sigma ~ task" not in own._repr_html_()


def test_a_row_with_half_the_variance_is_worth_two():
    rows = waves(20, 6)
    late = rows.x > 3
    weighted = cp.recovery(build(GROWTH, rows), **LINE | {"sigma": np.where(late, 25 / 2**0.5, 25)})
    doubled = cp.recovery(build(GROWTH, pd.concat([rows, rows[late]])), **LINE)
    assert weighted.median == pytest.approx(doubled.median, abs=1e-4)
    assert "sigma ~ task" in weighted._repr_html_() and "sigma ~ task" not in doubled._repr_html_()


def test_a_list_of_sigmas_belongs_to_one_design():
    plans = {"long": build(GROWTH, waves(20, 6)), "wide": build(GROWTH, waves(30, 4))}
    with pytest.raises(ValueError, match="different rows"):
        cp.recovery(plans, **LINE | {"sigma": 25 + waves(20, 6).x})


def test_the_noise_in_a_line_is_correlated():
    """With no true correlation, own intercepts and slopes still correlate negatively."""
    found = cp.recovery(build(GROWTH, waves(200, 4)), **LINE | {"rho": 0, "n": 200})
    noise = 25**2 * np.linalg.inv([[4, 6], [6, 14]])
    expected = noise[0, 1] / np.sqrt((900 + noise[0, 0]) * (64 + noise[1, 1]))
    assert found.plain.mean() == pytest.approx(expected, abs=0.02) and expected < -0.35
    assert abs(found.median.mean()) < 0.06


def by_importance(prior, rows, y, sigma):
    """The posterior from draws of the whole prior, weighted by the likelihood of all rows."""
    Z = np.column_stack([np.ones(len(rows)), rows.x])
    model, draws = cp.MixedModel(y=y, X=Z, Z=Z, groups=rows.id), prior.sample(150_000, rng=0)
    log = model.log_likelihood(draws.tau[:, :2], draws.corr[:, :2, :2], np.full(len(draws), sigma))
    weights = np.exp(log - log.max())
    return np.quantile(
        draws.corr[:, 0, 1], [0.025, 0.5, 0.975], weights=weights, method="inverted_cdf"
    )


@pytest.mark.parametrize(
    ("corr", "unbalanced"),
    [
        (cp.LKJ(dim=2, eta=0.5), False),
        (cp.LKJ(dim=2, eta=2), True),
        (cp.LKJ(dim=5, eta=1), False),
        (cp.PairwisePrior(dim=3, pairs={(0, 1): stats.norm(-0.5, 0.6)}), False),
    ],
)
def test_one_posterior_by_another_route(corr, unbalanced):
    rows, rng = thinned(waves(18, 6), 0.2) if unbalanced else waves(14, 6), np.random.default_rng(3)
    prior = cp.JointPrior([*HALVES, *HALVES * 2][: corr.dim], corr)
    Sigma = np.array([[900, 120], [120, 64]])
    b = rng.multivariate_normal([300, 10], Sigma, 18, method="cholesky")[rows.id]
    y = b[:, 0] + b[:, 1] * rows.x.to_numpy() + rng.normal(0, 15, len(rows))

    pair = find_pair(build(GROWTH, rows), "id", ("Intercept", "x"), 15)
    assert pair.complete.all() != unbalanced
    studies = grid.summarise((pair.weights.T @ y).reshape(-1, 2, 1) / 15, pair.A)
    cells = grid.cells_for(pair.A, Sigma)
    ours = np.ravel(grid.intervals(studies, grid.pair_prior(prior, (0, 1)), cells))
    assert ours == pytest.approx(by_importance(prior, rows, y, 15), abs=0.025)


def test_a_belief_multiplies_the_marginal_of_lkj_1():
    """In such noise the data say nothing. A flat belief then leaves Beta(3, 3), as q = 6."""
    corr = cp.PairwisePrior(dim=6, pairs={(0, 1): stats.uniform(-1, 2)})
    rows = waves(20, 12)
    rows[list("abcd")] = np.random.default_rng(0).normal(size=(len(rows), 4))
    prior = cp.JointPrior([cp.half_normal(0.1)] * 6, corr)
    model = stated(prior, rows, "y ~ x + (x + a + b + c + d | id)")
    found = cp.recovery(model, **LINE | {"tau": (0.1, 0.1)})
    assert found.upper == pytest.approx(2 * stats.beta(3, 3).ppf(0.975) - 1, abs=0.01)


# The grid against the NumPyro fits in recovery_fits.json, which tests/peers/recovery_reference.py
# makes and compares: the mean and the largest gap between the medians, and the ratio of widths.
AGAINST_FULL_FITS = {
    "balanced": (0.00, 0.04, 0.96),
    "unbalanced": (-0.01, 0.04, 1.00),
    "crossed": (0.02, 0.09, 0.99),
    "few subjects for each item": (-0.01, 0.20, 0.98),
    "four waves": (-0.02, 0.11, 0.93),
    "ten groups": (-0.01, 0.08, 0.99),
    "other effects correlated": (-0.05, 0.10, 1.14),
    "coded 0 and 1": (0.00, 0.08, 1.00),
    "coded 0 and 1, like baselines": (-0.06, 0.15, 1.28),
}


@pytest.mark.parametrize("name", CASES)
def test_the_error_against_full_fits(name):
    fits = json.loads((Path(__file__).parent / "recovery_fits.json").read_text())[name]
    full, ours = np.array([fit["interval"] for fit in fits]), CASES[name].shortcut(range(len(fits)))
    gap, widths = (ours - full)[:, 1], np.ptp(ours, axis=1).mean() / np.ptp(full, axis=1).mean()
    assert [gap.mean(), abs(gap).max(), widths] == pytest.approx(AGAINST_FULL_FITS[name], abs=0.006)
    assert abs(gap.mean()) < 0.07 and 0.9 < widths < 1.3


@pytest.mark.parametrize("rho", [-0.95, 0.3])
def test_a_narrow_posterior_is_resolved(rho):
    """With many groups and no noise, the posterior is Fisher's interval."""
    truth = LINE | {"rho": rho, "sigma": 0.3}
    found = cp.recovery(build(GROWTH, waves(1000, 4), eta=1), **truth)
    for end, z in ((found.lower, -1.96), (found.median, 0), (found.upper, 1.96)):
        errors = (np.arctanh(end) - np.arctanh(found.plain)) * 997**0.5
        assert errors == pytest.approx(z, abs=0.15)


def from_zero(zero):
    """Rows whose predictor is centred at `zero`, and Sigma for SDs of 3 and 8 at that centre."""
    rows = waves(18, 6).assign(x=lambda rows: rows.x - 2.5 + zero)
    return rows, np.array([[9 + 64 * zero**2, -64 * zero], [-64 * zero, 64]])


def test_a_thin_ridge_gets_a_finer_grid():
    rows, Sigma = from_zero(5)
    A = find_pair(build(GROWTH, rows), "id", ("Intercept", "x"), 25).A
    studies = grid.summarise(grid.simulate(A, Sigma, 60, np.random.default_rng(0)), A)
    flat = [lambda edges: np.log(np.diff(edges))] * 3
    ours, fine = (
        grid.intervals(studies, flat, k) for k in (grid.cells_for(A, Sigma), (90, 90, 60))
    )
    assert np.array(ours) == pytest.approx(np.array(fine), abs=0.01)


def test_a_predictor_far_from_zero():
    rows, Sigma = from_zero(40)
    tau, R = cp.decompose(Sigma)
    with pytest.raises(ValueError, match="centre the predictor"):
        cp.recovery(build(GROWTH, rows), **LINE | {"tau": tau, "rho": R[0, 1]})
    # In the year 0 an intercept with an SD of 30 is lost in noise, so the prior comes back.
    found = cp.recovery(build(GROWTH, from_zero(2000)[0], eta=1), **LINE)
    assert found.upper == pytest.approx(0.95, abs=0.01)


def test_priors_that_contradict_the_truth_decide():
    narrow = cp.JointPrior([cp.half_normal(1), cp.half_normal(0.25)], cp.LKJ(dim=2, eta=1))
    found = cp.recovery(stated(narrow), **LINE)
    # Such SDs can spread the groups this far only if they act together.
    assert found.median.mean() > 0.8 > 0.6 > found.flat_median.mean()
    belief = cp.PairwisePrior(dim=2, pairs={(0, 1): stats.uniform(-0.9, 0.4)})
    found = cp.recovery(stated(cp.JointPrior(HALVES, belief)), **LINE)
    assert found.upper.max() < -0.49 and "pull it down" in " ".join(repr(found).split())


def test_names_count_and_units_do_not():
    model = stated(cp.JointPrior(HALVES, cp.LKJ(dim=2, eta=2)))
    first = cp.recovery(model, **LINE)
    for tau in ({"x": 8, "Intercept": 30}, pd.Series({"x": 8, "Intercept": 30})):
        assert np.array_equal(cp.recovery(model, **LINE | {"tau": tau}).median, first.median)
    turned = cp.recovery(model, **LINE | {"effects": ["x", "Intercept"], "tau": (8, 30)})
    assert turned.reliability == pytest.approx(first.reliability)
    small = cp.JointPrior([cp.half_normal(0.05), cp.half_normal(0.01)], cp.LKJ(dim=2, eta=2))
    seconds = cp.recovery(stated(small), **LINE | {"tau": (0.03, 0.008), "sigma": 0.025})
    assert seconds.median == pytest.approx(first.median, abs=1e-4)


def test_a_lognormal_model_is_gaussian_in_the_logs():
    models = {one: build(GROWTH, waves(20, 6), family=one) for one in ("gaussian", "lognormal")}
    found = cp.recovery(models, **LINE | {"tau": (0.3, 0.08), "sigma": 0.25})
    assert np.array_equal(found["gaussian"].median, found["lognormal"].median)


def test_a_comparison_and_its_report():
    label = "<b>$\\eta$ = 1"
    models = {
        label: build(GROWTH, waves(20, 6), 1, scale=1e6),
        "ten": build(GROWTH, waves(20, 6), 10),
    }
    found = pickle.loads(pickle.dumps(cp.recovery(models, **LINE, rng=np.random.default_rng(1))))
    flat, ten = found.values()
    assert np.array_equal(flat.plain, ten.plain) and flat.median == pytest.approx(
        ten.flat_median, abs=1e-4
    )
    assert found.to_frame().loc["ten", "estimate"] == pytest.approx(ten.to_frame()["median"].mean())
    assert f"{ten.median.mean():.2f}" in repr(found) and "<b>" not in found._repr_html_()
    pull = round(flat.median.mean(), 2) - round(ten.median.mean(), 2)
    assert f"pull it down by {pull:.2f}" in ten._repr_html_()
    assert "leave it where it is" in flat._repr_html_()
    drawn = ten.figure().axes[1].lines[0].get_xdata()
    assert len(drawn) == 20 and np.isin(drawn, ten.median).all()


def test_the_documented_example(capsys):
    page = (Path(__file__).parents[2] / "docs/recovery.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), {})
    printed = capsys.readouterr().out
    shown = re.findall(r"```text\n(.*?)```", page, re.S)
    assert len(shown) == 2 and all(block in printed for block in shown)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"group": "subject"}, r"Its terms are .*Intercept \+ x \| id"),
        ({"effects": ("Intercept", "days")}, "no correlation between 'Intercept' and 'days'"),
        ({"effects": "x"}, "two different names"),
        ({"effects": ("x", "x")}, "two different names"),
        ({"tau": 25}, "two SDs"),
        ({"tau": (25, 0)}, "above 0"),
        ({"tau": {"x": 1, "y": 2}}, "tau is for"),
        ({"rho": 1}, "between -1 and 1"),
        ({"sigma": 1e6}, "same units"),
        ({"sigma": 0.025}, "same units"),
        ({"tau": (0.03, 0.008)}, "same units"),
        ({"tau": (30_000, 8000), "sigma": 25_000}, "sigma is 25000, but its prior"),
        ({"tau": (30, 8000)}, "sd_id__x is 8000, but its prior"),
        ({"sigma": [25, 50]}, "each of the 120 rows"),
        ({"sigma": pd.Series(25.0, range(240))}, "each of the 120 rows"),
        ({"sigma": pd.Series(25.0, range(1, 121))}, "another index"),
        ({"sigma": [25] * 119 + [np.nan]}, "in row 119 it is nan"),
        ({"sigma": [0] + [25] * 119}, "in row 0 it is 0"),
        ({"n": 10**7}, "at most 100,000"),
    ],
)
def test_bad_arguments(change, message):
    with pytest.raises(ValueError, match=message):
        cp.recovery(build(GROWTH, waves(20, 6)), **LINE | change)


def pasted(formula, rows, family="gaussian"):
    y = np.arange(len(rows)) % 2
    return cp.Model.from_brms(formula, rows.assign(y=y), family=family)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pasted(GROWTH, waves(20, 6), "bernoulli"), "not bernoulli"),
        (lambda: pasted(f"bf({GROWTH}, sigma ~ (1 | id))", waves(20, 6)), "no group terms"),
        (lambda: build(GROWTH, waves(20, 6), family="lognormal"), "on the log scale"),
        (lambda: pasted("y ~ s(x, k = 4) + (x | id)", waves(20, 6)), "whole model"),
        (lambda: pasted("y ~ x + (x || id)", waves(20, 6)), "single bar"),
        (lambda: pasted(GROWTH, waves(9, 6)), "at least 10"),
        (lambda: pasted(GROWTH, waves(30, 6).assign(x=lambda d: d.id % 2)), "0 of the 30"),
        (lambda: pasted("y ~ x + (x + I(x^2) | id)", waves(20, 6)), "overlap with x"),
        (lambda: pasted(GROWTH, waves(30, 3)), "only 30 rows .* and 45 are needed"),
        (lambda: pasted(f"{GROWTH} + (1 | id:x)", pd.concat([waves(20, 3)] * 2)), "id:x"),
        (lambda: pasted(CROSSED, latin_square(24, 8, lists=6)), r"takes \(.* \| item\) as known"),
        (lambda: pasted("y ~ x + factor(id) + (x | id)", waves(20, 6)), "the fixed effects"),
        (lambda: stated(cp.InverseWishart(df=3, scale=np.eye(2))), "independent priors"),
        (lambda: {"few": pasted(GROWTH, waves(9, 6))}, "^few: "),
    ],
)
def test_models_that_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        cp.recovery(make(), **LINE)
