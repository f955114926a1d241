"""Draws under one prior, made to stand for another. tests/peers has the NumPyro refits."""

import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from designs import SLEEP
from numpy.testing import assert_allclose
from refit_cases import stretched, tasks, with_eta
from scipy import signal, stats

import covprior as cp
from covprior.toolkit.fits import nuts

CENTRED = SLEEP.assign(days=SLEEP.days - 4.5)
FORMULA = "reaction ~ days + (days | subject)"
MODEL = cp.Model.from_brms(FORMULA, CENTRED, prior='set_prior("", class = "Intercept")')
RHO, NUMBERS = "cor_subject__Intercept__days", ["mean", "sd", "median", "lower", "upper"]


def sampled(model, n=8000):
    """A real fit, from the sampler for arrays."""
    Z, sigma = np.column_stack([np.ones(180), CENTRED.days]), model.parameters["sigma"]
    data = {"y": CENTRED.reaction, "X": Z, "Z": Z, "groups": CENTRED.subject}
    frame = cp.posterior(model.terms[0].prior, **data, sigma=sigma, n=n, rng=0).to_frame()
    names = ["b_Intercept", "b_days", "sd_subject__Intercept", "sd_subject__days", RHO, "", "sigma"]
    return frame.set_axis(names, axis=1).drop(columns="")


@pytest.fixture(scope="module")
def draws():
    return sampled(MODEL)


def numbers(report):
    return report.to_frame().set_index(["prior", "parameter"])


def test_eta_pulls_the_correlation(draws):
    report = cp.sensitivity({eta: with_eta(MODEL, eta) for eta in (1, 2, 4, 60)}, draws=draws)
    found = numbers(report).xs(RHO, level="parameter")
    assert list(found) == NUMBERS + [f"{name}_change_error" for name in NUMBERS]
    assert_allclose(found["median"][:3], [0.70, 0.63, 0.52], atol=0.02)
    assert found.loc["60"].isna().all()
    assert 'No numbers for "60"' in report.findings()[2] and "Refit" in report.findings()[2]
    assert 'For "4" we used LKJ(4) for the by-subject correlations' in report.paragraph()
    assert 'failed for "60"' in report.paragraph()
    assert report.paragraph() in report.methods() and report.paragraph() in MODEL.methods(report)
    drawn = [line.get_xdata()[0] for line in report.figure().axes[2].lines[:4]]
    assert_allclose(drawn, found["median"])


def test_the_usual_priors_against_refits(draws):
    report = cp.sensitivity(MODEL, draws=draws)
    labels = ["as fitted", "LKJ(2)", "LKJ(4)", "SD priors halved", "SD priors doubled"]
    assert list(report.models) == labels
    assert list(report.table)[:3] == ["b_Intercept", "b_days", RHO]
    assert report.models[labels[3]].terms[0].prior.scales[0].kwds["scale"] == 59.3 / 2
    refit = sampled(report.models[labels[3]])
    found = numbers(report).loc[labels[3]].loc[refit.columns, NUMBERS]
    expected = np.c_[refit.mean(), refit.std(), refit.quantile([0.5, 0.025, 0.975]).T]
    assert (abs(found - expected).div(refit.std(), axis=0) < 0.25).all(axis=None)
    assert "lprior" in report.findings()[-1]

    again = cp.sensitivity(MODEL, draws=draws, refits={labels[3]: refit})
    assert_allclose(numbers(again).loc[labels[3]].loc[refit.columns, "mean"], refit.mean())
    assert "For the halved SD priors we refitted" in again.paragraph()
    with pytest.raises(ValueError, match="refits has 'halved'"):
        cp.sensitivity(MODEL, draws=draws, refits={"halved": refit})


def test_each_prior_beside_its_posterior(draws):
    fit = pickle.loads(pickle.dumps(cp.posterior(MODEL, draws=draws)))
    found = fit.to_frame().set_index("parameter")
    assert_allclose(found.loc[RHO, ["prior_lower", "prior_upper"]].tolist(), [-0.95, 0.95])
    assert_allclose(found.loc["sigma", "prior_upper"], 59.3 * stats.t.ppf(0.9875, 3))
    assert_allclose(found.loc[draws.columns, NUMBERS[2:]], draws.quantile([0.5, 0.025, 0.975]).T)
    assert_allclose(found.loc[draws.columns, "sd"], draws.std(ddof=0))
    assert fit.table["b_days"]["prior"] == "flat"
    assert fit.findings()[0].startswith("No posterior") and "<img" in fit._repr_html_()
    assert cp.posterior(MODEL, draws=fit.draws).answer.summaries == fit.answer.summaries


def test_a_prior_that_is_too_narrow_is_named():
    narrow = with_eta(stretched(MODEL, 0.01), 50).with_priors(
        {"sd_subject__days": cp.half_normal(1), "sd_subject__Intercept": cp.half_normal(50)}
    )
    fit = cp.posterior(narrow, draws=sampled(narrow, 2000))
    assert RHO in fit.findings()[0] and "prior of sd_subject__days" in fit.findings()[1]
    assert fit.under(MODEL).problem


SCALES, LKJ = [cp.half_normal(1), cp.exponential(mean=2), cp.half_t(5, 1)], cp.LKJ(dim=3, eta=1)
PAIRS = {
    "LKJ": [cp.JointPrior(SCALES, LKJ), cp.JointPrior(SCALES, cp.LKJ(dim=3, eta=2))],
    "belief": [
        cp.JointPrior(SCALES, LKJ),
        cp.JointPrior(SCALES, cp.PairwisePrior(dim=3, pairs={(0, 2): stats.norm(0.4, 0.3)})),
    ],
    "copula": [cp.JointPrior(SCALES, LKJ), cp.JointPrior(SCALES, LKJ, corr_dependence=0.3)],
    "Wishart": [
        cp.JointPrior([cp.scale_between(0.2, 1.3, prob=0.9)] * 3, LKJ),
        cp.InverseWishart(df=7, scale=np.eye(3)),
    ],
    "Huang-Wand": [cp.JointPrior(SCALES, LKJ), cp.HuangWand(scales=[0.4, 1, 1], nu=12)],
    "decov": [
        cp.JointPrior([cp.exponential(mean=1.5)] * 3, LKJ),
        cp.Decov(dim=3, regularization=2, concentration=2, shape=4, scale=0.25),
    ],
}


def three_effects(prior):
    fixed = {"family": "gaussian", "beta": {"Intercept": 0}, "sigma": 1}
    return cp.Model("y ~ 1 + (x + w | id)", tasks(), effects={"id": prior}, **fixed)


PAIR = "cor_id__Intercept__x"
CORRELATION = cp.Model(
    "y ~ 1 + (x | id)",
    tasks(),
    family="gaussian",
    beta={"Intercept": 0},
    effects={"id": cp.JointPrior([cp.discrete([1], [1])] * 2, cp.LKJ(dim=2, eta=1))},
    sigma=1,
)


def prior_draws(model, n, rng):
    term, sample = model.terms[0], model.terms[0].prior.sample(n, rng)
    scales = {term.scale_name(k): sample.tau[:, k] for k in range(3)}
    return scales | {k: sample.corr[:, i, j] for k, (i, j) in term.correlation_names().items()}


@pytest.mark.parametrize("name", PAIRS)
def test_without_data_one_prior_becomes_the_other(name):
    """The densities are held against the priors' own samplers."""
    first, second = map(three_effects, PAIRS[name])
    answer = cp.posterior(first, draws=prior_draws(first, 30_000, 0)).under(second)
    for key, x in prior_draws(second, 30_000, 1).items():
        expected = [x.mean(), *np.quantile(x, [0.5, 0.025])]
        found = answer.summaries[key]
        assert_allclose([found.mean, found.median, found.lower], expected, atol=0.12 * x.std())
    assert len(cp.sensitivity(second, draws=prior_draws(second, 500, 2)).models) >= 3


def test_an_end_that_the_draws_do_not_reach_is_left_out():
    """Half-normal draws, reweighted to a wider one: k often passes, and the top end is short."""
    given, passed = [], 0
    first, wider = (
        three_effects(cp.JointPrior([cp.half_normal(s), *SCALES[1:]], LKJ)) for s in (1, 1.7)
    )
    for seed in range(20):
        answer = cp.posterior(first, draws=prior_draws(first, 2000, seed)).under(wider)
        passed += not answer.problem
        given.append(answer.summaries["sd_id__Intercept"])
    law = cp.half_normal(1.7)
    errors = abs(np.subtract(given, [law.mean(), law.std(), *law.ppf([0.5, 0.025, 0.975])]))
    assert passed > 10 and np.isfinite(errors[:, 3]).any()
    assert not (errors > 0.25 * law.std()).any()


def test_draws_that_repeat_count_once(draws):
    """Sixteen copies of each draw should have four times the error of as many distinct ones."""
    other, few = with_eta(MODEL, 2), draws[:500]
    sticky, free = (
        cp.posterior(MODEL, draws=given).under(other).change_errors
        for given in (few.loc[few.index.repeat(16)], draws)
    )
    assert 3 < np.mean([sticky[name].mean / free[name].mean for name in free]) < 5.3


def test_stated_errors_are_the_spread_between_fits():
    """Each fit is a chain of autocorrelated draws from the prior, so the change is known."""
    models = [CORRELATION.with_priors({"cor_id": cp.LKJ(dim=2, eta=eta)}) for eta in (1, 3)]
    ends = [model.terms[0].prior.corr.marginal().ppf([0.5, 0.025, 0.975]) for model in models]
    rng, gaps, errors = np.random.default_rng(0), [], []
    for _ in range(60):
        scores = signal.lfilter([0.8], [1, -0.6], rng.normal(size=2000))
        fit = cp.posterior(models[0], draws={PAIR: 2 * stats.norm.cdf(scores) - 1})
        answer = fit.under(models[1])
        change = np.subtract(answer.summaries[PAIR], fit.answer.summaries[PAIR])[2:]
        gaps.append(change - (ends[1] - ends[0]))
        errors.append(answer.change_errors[PAIR][2:])
    ratios = np.mean(errors, axis=0) / np.sqrt(np.mean(np.square(gaps), axis=0))
    assert 0.8 < ratios.min() < 1.25 and ratios.max() < 2  # Ends that move far get a wide margin.


def test_weights_that_change_nothing_lose_no_number(draws):
    """However rough the fit's own ends are."""
    fit = cp.posterior(MODEL, draws=draws[:200])
    assert "Run longer chains" in repr(fit)
    assert "longer chains" not in repr(cp.posterior(MODEL, draws=draws))
    assert cp.posterior(MODEL, draws=draws[:400]).under(stretched(MODEL, 1.02)).complete


def test_a_hard_bound_is_not_smoothed_away():
    rho = np.random.default_rng(0).uniform(-1, 1, 8000)
    belief = cp.PairwisePrior(dim=2, pairs={(0, 1): stats.uniform(-1, 1.2)})
    answer = cp.posterior(CORRELATION, draws={PAIR: rho}).under(
        CORRELATION.with_priors({"cor_id": belief})
    )
    assert_allclose(answer.summaries[PAIR][2:], [-0.4, -0.97, 0.17], atol=0.015)


def test_a_refusal_needs_no_pareto_k(draws, monkeypatch):
    """From 1.1, arviz-stats gives NaN where it cannot fit the tail."""
    from arviz_stats.base import array_stats

    fit = cp.posterior(MODEL, draws=draws)
    monkeypatch.setattr(array_stats, "psislw", lambda x: (x * np.nan, np.nan))
    for eta, cause in ((500, "are worth"), (2, "too much of the weight")):
        problem = fit.under(with_eta(MODEL, eta)).problem
        assert cause in problem and "nan" not in problem


def test_what_the_fitted_prior_forbade(draws):
    bounded = MODEL.with_priors({"sd_subject__days": stats.uniform(0, 50)})
    fit = cp.posterior(bounded, draws=draws)
    assert "allows values of sd_subject__days" in fit.under(MODEL).problem
    assert "fixes sigma" in fit.under(bounded.with_priors({"sigma": 25.0})).problem
    kept = draws.b_days[draws.sd_subject__days < 7]
    cut = fit.under(MODEL.with_priors({"sd_subject__days": stats.uniform(0, 7)}))
    assert_allclose(cut.summaries["b_days"][:2], [kept.mean(), kept.std()], rtol=1e-3)


def test_a_lower_bound_cannot_be_taken_away(draws):
    """The draws stop at 10, so no weights can bring back the quarter of the posterior below."""
    positive = MODEL.with_priors({"b_days": stats.uniform(10, 90)})
    fit = cp.posterior(positive, draws=draws[draws.b_days > 10])
    answer = fit.under(MODEL.with_priors({"b_days": stats.uniform(0, 100)}))
    assert "allows values of b_days" in answer.problem
    assert np.isnan(answer.summaries["b_days"].median)


@pytest.mark.parametrize("name", ["LKJ", "Wishart", "Huang-Wand", "decov"])
def test_halved_and_doubled_are_what_happens_to_each_sd(name):
    model = three_effects(PAIRS[name][1])
    models = cp.sensitivity(model, draws=prior_draws(model, 500, 0)).models

    def median_sds(one):
        return np.median(one.terms[0].prior.sample(10_000, 1).tau, axis=0)

    assert_allclose(median_sds(models["SD priors halved"]), median_sds(model) / 2, rtol=0.06)
    assert_allclose(median_sds(models["SD priors doubled"]), median_sds(model) * 2, rtol=0.06)


def test_an_intercepts_prior_may_move_to_the_means(draws):
    at_zero = "reaction ~ 0 + Intercept + days + (days | subject)"
    shifted = CENTRED.assign(days=SLEEP.days)  # Only the priors matter here.
    fit = cp.posterior(cp.Model.from_brms(at_zero, shifted), draws=draws)
    other = cp.Model.from_brms(FORMULA, shifted, prior="prior(normal(340, 10), class = Intercept)")
    weights = stats.norm.pdf(draws.b_Intercept + 4.5 * draws.b_days, 340, 10)
    expected = np.average(draws.b_days, weights=weights)
    assert_allclose(fit.under(other).summaries["b_days"].mean, expected, rtol=1e-3)


def test_the_covariance_level(draws):
    """With an lprior that also holds priors which we have not read."""
    model = cp.Model.from_brms(FORMULA, CENTRED, family="student")
    nu = np.random.default_rng(0).gamma(5, 2, len(draws))
    scales = stats.t.logpdf(draws.filter(regex="^s"), 3, 0, 59.3).sum(axis=1)
    unread = stats.gamma.logpdf(nu, 2, scale=10) + stats.t.logpdf(draws.b_Intercept, 3, 289, 20)
    saved = draws.assign(nu=nu, lprior=scales + unread)
    report = cp.sensitivity(model, draws=saved)
    assert list(report.table)[:3] == ["b_Intercept", "b_days", RHO]
    assert_allclose(report.answers["LKJ(4)"].summaries[RHO].median, 0.52, atol=0.02)
    assert "covariance matrices" in report.methods()
    assert report.fit.table["b_days"]["prior"] == "not read"
    for wrong in (with_eta(model, 2), stretched(model, 0.5)):
        with pytest.raises(ValueError, match="another prior"):
            cp.posterior(wrong, draws=saved)
    other = cp.Model.from_brms(FORMULA, CENTRED, family="student", prior="prior(normal(0, 1))")
    with pytest.raises(ValueError, match="priors on other parts"):
        cp.sensitivity({"ours": model, "other": other}, draws=saved)
    with pytest.raises(ValueError, match="Fit it in brms"):
        cp.posterior(model)


@pytest.mark.parametrize(
    "other, cause",
    [
        (lambda: cp.Model.from_brms("reaction ~ days + (days || subject)", CENTRED), "group terms"),
        (lambda: cp.Model.from_brms("reaction ~ 1 + (days | subject)", CENTRED), "fixed effects"),
        (lambda: cp.Model.from_brms(FORMULA, CENTRED, family="lognormal"), "family"),
        (lambda: cp.Model.from_brms(FORMULA, CENTRED.eval("reaction = reaction + 1")), "outcomes"),
        (lambda: MODEL.terms[0].prior, "must be a Model"),
    ],
)
def test_models_may_differ_in_priors_alone(draws, other, cause):
    with pytest.raises((TypeError, ValueError), match=f"'other'.*{cause}"):
        cp.sensitivity({"ours": MODEL, "other": other()}, draws=draws)


def test_calls_that_mix_the_two_ways(draws):
    with pytest.raises(TypeError, match="leave out sigma"):
        cp.posterior(MODEL, draws=draws, sigma=cp.half_normal(1))
    with pytest.raises(TypeError, match="goes with a Model"):
        cp.posterior(MODEL.terms[0].prior, draws=draws)
    with pytest.raises(TypeError, match="X, Z, groups and sigma"):
        cp.sensitivity({"a": cp.half_normal(1)}, y=[1, 2])
    with pytest.raises(ValueError, match="nothing to fit"):
        cp.posterior(cp.Model("z ~ 1", SLEEP, family="poisson", beta={"Intercept": 0}))


@pytest.mark.parametrize(
    "has, command",
    [(["stamp", "pip"], "start.py add-fit"), (["pip"], "-m pip install numpyro"), ([], "uv pip")],
)
def test_the_command_that_adds_numpyro(monkeypatch, tmp_path, has, command):
    monkeypatch.setattr(nuts.sys, "prefix", str(tmp_path))
    monkeypatch.setattr(nuts.util, "find_spec", lambda name: name in has or None)
    if "stamp" in has:
        (tmp_path / "installed.txt").touch()
    with pytest.raises(ImportError, match=command):
        cp.sensitivity(MODEL)


def test_names_stay_text(draws):
    data = pd.DataFrame({"y": SLEEP.reaction, "g": SLEEP.subject})
    model = cp.Model.from_brms("y ~ 1 + (1 | g)", data)
    own = {"b_Intercept": draws.b_Intercept, "sd_g__Intercept": draws.sigma, "sigma": draws.sigma}
    report = cp.sensitivity({"<u>$a": model, "$\\b$": stretched(model, 2)}, draws=own)
    assert "<u>" not in report._repr_html_()


def naming_fit():
    """The model and the brms draws of lesson 14, from the first example of the manual."""
    root = Path(__file__).parents[2]
    code = re.search(
        r"```python\n(.*?)print", (root / "docs/sensitivity.md").read_text("utf-8"), re.S
    )
    exec(code[1].replace('"lessons/', f'"{root.as_posix()}/lessons/'), found := {})
    return found["model"], found["draws"]


def test_draws_under_a_lognormal_cannot_show_an_sd_near_zero():
    """The weights alone put this end at 0.00094. The exact marginal likelihood gives 0.00066."""
    model, draws = naming_fit()
    fit = cp.posterior(model, draws=draws)
    found = fit.under(model.with_priors({"sd_child__day": cp.half_normal(0.005)})).summaries
    assert np.isnan(found["sd_child__day"].lower) and found["sd_child__day"].upper > 0.005
    assert fit.under(model.with_priors({"sd_child__Intercept": cp.half_normal(0.2)})).complete


def test_the_lessons_template_ends_in_a_whole_paragraph():
    model, draws = naming_fit()
    report = cp.sensitivity(model, draws=draws)
    text = report.paragraph()
    assert text.startswith("To check") and "?" not in text
    assert "The effect of day was -0.0032 (-0.0055 to -0.0009); its largest change" in text
    # A refit puts this end at 0.56. These draws would say 0.65, with an error of 0.07.
    assert np.isnan(report.answers["SD priors halved"].summaries["cor_child__Intercept__day"].upper)
    assert "(-0.0051 to -0.0012) under the halved" in text
    assert "widest under the doubled SD priors, at -0.0032 (-0.0058 to -0.0006)" in text
