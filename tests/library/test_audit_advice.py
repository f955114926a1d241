"""An audit names what to change. Each test is a prior on which advice can go wrong."""

import numpy as np
import pandas as pd
import pytest
from brms_cases import CASES
from designs import SLEEP, reading_model
from numpy.testing import assert_allclose
from scipy import special, stats

import covprior as cp

DAYS = "reaction ~ days + (days | subject)"
FAIR = {
    "Intercept": "normal(300, 20)",
    "b": "normal(10, 2)",
    "sd": "normal(0, 10)",
    "sigma": "normal(25, 2)",
}
CHICKS = pd.DataFrame({"Chick": np.repeat(range(30), 11), "Time": np.tile(range(0, 22, 2), 30)})
TRIALS = pd.DataFrame({"id": np.repeat(range(20), 10), "arm": ["A"] * 96 + ["B"] * 96 + ["C"] * 8})


def model(formula, data, family="gaussian", **laws):
    prior = " + ".join(f"prior({law}, class = {kind})" for kind, law in laws.items())
    return cp.Model.from_brms(formula, data, family=family, prior=prior)


def read(one, **options):
    report = cp.audit(one, **options)
    return report.evidence["prior"], " ".join(report.findings().split())


def known(value):
    return cp.discrete([value], [1])


def chicks(**change):
    laws = {"Intercept": "normal(4.6, 0.2)", "sigma": "normal(0, 0.1)"}
    laws |= {"b": "normal(0, 1)", "sd": "normal(0, 1)"}
    return model("weight ~ Time + (Time | Chick)", CHICKS, "lognormal", **laws | change)


def test_every_wide_prior_is_named_and_fixed_effects_count():
    found, text = read(chicks(), plausible=(20, 500))
    assert found.culprits == ("b_Time", "sd_Chick__Time", "sd_Chick__Intercept")
    assert text.startswith("- Too wide") and "on b_Time (" in text
    mended, text = read(chicks(sd="normal(0, 0.02)"), plausible=(20, 500))
    assert mended.culprits == ("b_Time",) and "Too narrow" not in text
    assert (
        read(chicks(sd="normal(0, 0.02)", b="normal(0.08, 0.02)"), plausible=(20, 500))[0].culprits
        == ()
    )


def test_a_prior_alone_has_the_share_that_algebra_gives():
    one = model(DAYS, SLEEP, **FAIR | {"Intercept": "normal(300, 200)", "b": "constant(0)"})
    value, error = read(one, plausible=(100, 600))[0].faults[0].culprits[0].alone
    assert abs(value - stats.norm.cdf(-1) - stats.norm.sf(1.5)) < 4 * error < 0.06


def test_priors_that_only_add_up_are_named_by_width():
    rows = {"g": range(50), "h": range(50), "k": range(50)}
    effects = {"g": known(1), "h": known(0.95), "k": known(0.1)}
    given = {"family": "gaussian", "beta": {"Intercept": 0}, "effects": effects, "sigma": 0.9}
    found, text = read(
        cp.Model("y ~ (1 | g) + (1 | h) + (1 | k)", rows, **given), plausible=(-3, 3)
    )
    assert set(found.culprits) == {"sd_g__Intercept", "sd_h__Intercept", "sigma"}
    assert "No prior does that alone" in text


def test_a_miss_at_the_centres_is_one_of_location():
    found, text = read(
        model(DAYS, SLEEP, **FAIR | {"Intercept": "normal(0.3, 0.1)"}), plausible=(100, 600)
    )
    assert found.culprits == ("b_Intercept",) and text.startswith("- In the wrong place")
    assert "Raise the prior on b_Intercept (now centred on 0.3; about 350 would suit" in text


def test_vague_inverse_gamma_scales():
    vague = "inv_gamma(0.001, 0.001)"
    one = model(DAYS, SLEEP, **FAIR | {"sd": vague, "sigma": vague})
    report = cp.audit(one, plausible=(100, 600))
    assert report.evidence["prior"].outside.value > 0.99
    assert "nan" not in report.details().split() and "<img" in report._repr_html_()
    assert np.isfinite(cp.prior_predictive(one, rng=0).y).all()


def test_a_wide_sigma_is_not_blamed_on_the_subjects():
    one = model(DAYS, SLEEP, **FAIR | {"sigma": "uniform(0, 10000)"})
    found, text = read(one, plausible=(100, 600))
    assert found.culprits == ("sigma",) and "Too narrow" not in text
    assert "Either the prior on sigma allows too much" in read(one)[1]


def test_a_slope_of_sigma_is_not_blamed_for_its_intercept():
    prior = """c(prior(normal(300, 20), class = Intercept), prior(normal(0, 0.01), dpar = sigma),
        prior(normal(4.3, 2), class = Intercept, dpar = sigma))"""
    one = cp.Model.from_brms("bf(reaction ~ 1, sigma ~ days)", SLEEP, prior=prior)
    assert read(one, plausible=(200, 400))[0].culprits == ("b_sigma_Intercept",)


@pytest.mark.parametrize("ranged", [True, False])
@pytest.mark.parametrize(
    "family, intercept, plausible, hint",
    [
        ("lognormal", "normal(300, 50)", (100, 600), r"log(300) = 5.70"),
        ("bernoulli", "normal(80, 0.1)", (0.5, 0.99), "logit(0.8)"),
    ],
)
def test_an_intercept_in_the_outcomes_units(family, intercept, plausible, hint, ranged):
    laws = {"Intercept": intercept, "sd": "normal(0, 0.3)"}
    laws |= {"sigma": "normal(0, 0.3)"} if family == "lognormal" else {}
    one = model("y ~ (1 | id)", TRIALS, family, **laws)
    text = read(one, plausible=plausible if ranged else None)[1]
    assert text.startswith("- Wrong units: the prior on b_Intercept") and hint in text
    assert "Too narrow" not in text


def test_a_vague_intercept_is_too_wide_and_nothing_else():
    one = model("y ~ (1 | id)", TRIALS, "bernoulli", Intercept="normal(0, 1e4)", sd="normal(0, 1)")
    for seed in range(4):
        found, text = read(one, plausible=(0.05, 0.95), rng=seed)
        assert found.culprits[0] == "b_Intercept" and text.startswith("- Too wide")
        assert "narrow?" not in text


def test_a_vague_shape_makes_data_sets_of_zeros():
    laws = {"Intercept": "normal(2, 0.3)", "sd": "normal(0, 0.3)", "shape": "gamma(0.01, 0.01)"}
    found, text = read(model("y ~ (1 | id)", TRIALS, "negbinomial", **laws))
    shapes = stats.gamma(0.01, scale=100).ppf(np.linspace(0.001, 0.999, 999)) + 1e-300
    zero = np.exp(shapes * (np.log(shapes) - np.log(shapes + np.e**2)))
    exact = stats.binom.sf(179, 200, zero).mean()  # At least 90% of the 200 rows.
    assert_allclose(found.outcomes.constant.value, exact, atol=0.025)
    assert "Raise the prior on shape" in text and found.culprits == ("shape",)


def ratings(**change):
    laws = {"Intercept": "normal(0, 1)", "b": "normal(0, 0.5)", "sd": "exponential(2)"}
    rows = TRIALS.assign(x=[-0.5, 0.5] * 100)
    return model("y | thres(4) ~ x + (x | id)", rows, 'cumulative("probit")', **laws | change)


@pytest.mark.parametrize(
    "thresholds, verb",
    [(f"normal(0, {sd})", "Narrow") for sd in (5, 10, 100)] + [("normal(0, 0.05)", "Widen")],
)
def test_the_width_of_the_thresholds(thresholds, verb):
    found, text = read(ratings(Intercept=thresholds))
    assert found.culprits == ("b_Intercept",) and f"{verb} the prior on the thresholds" in text
    assert text.startswith("- Too narrow" if verb == "Widen" else "- Too wide")


@pytest.mark.parametrize("kind", ["b", "sd"])
def test_wide_effects_push_ratings_to_the_ends(kind):
    found, text = read(ratings(**{kind: "normal(0, 30)"}))
    assert text.startswith("- Too wide: 9") and "in the two end categories" in text
    assert {name.split("_")[0] for name in found.culprits} == {kind}


@pytest.mark.parametrize("plausible", [None, (100, 600)])
@pytest.mark.parametrize("sd", [10, 0.001])
def test_the_intercept_of_sigma_is_a_log(sd, plausible):
    prior = f"""c(prior(normal(300, 20), class = Intercept), prior(normal(0, 0.05), dpar = sigma),
        prior(normal(50, {sd}), class = Intercept, dpar = sigma))"""
    one = cp.Model.from_brms("bf(reaction ~ 1, sigma ~ days)", SLEEP, prior=prior)
    found, text = read(one, plausible=plausible)
    assert text.startswith("- Wrong units") and found.culprits == ("b_sigma_Intercept",)
    assert f"log(50) = 3.91, with an SD of about {sd / 50:.2g}." in text


def test_the_share_of_zeros_varies_with_zi():
    laws = {"Intercept": "normal(2.5, 0.1)", "sd": "normal(0, 0.1)"}
    for zi, law in (("beta(30, 2)", stats.beta(30, 2)), ("beta(1, 1)", stats.uniform())):
        one = model("y ~ (1 | id)", TRIALS, "zero_inflated_poisson", **laws, zi=zi)
        found, text = read(one, plausible=(0, 40))
        assert_allclose(found.outcomes.commonest[:3], law.ppf([0.05, 0.5, 0.95]), atol=0.025)
        assert f"In a data set, {found.outcomes.commonest} are zero" in text
        is_high = law.mean() > 0.9
        assert ("nearly all outcomes are zero" in text) == is_high == ("Few outcomes" not in text)


def test_two_priors_in_the_wrong_place_are_both_named():
    one = model(DAYS, SLEEP, **FAIR | {"Intercept": "normal(3000, 20)", "b": "normal(-900, 2)"})
    text = read(one, plausible=(100, 600))[1]
    assert "Lower the prior on b_Intercept" in text and "Raise the prior on b_days" in text


def test_coefficients_that_are_right_only_together_are_left_alone():
    beta = {"Intercept": 208.8, "year": -0.1}  # About 1,000 ms in these years, on the log scale.
    given = {"family": "shifted_lognormal", "beta": beta, "sigma": 0.1, "ndt": 200_000}
    one = cp.Model("y ~ year", {"year": [2018, 2019, 2020]}, **given)
    assert read(one, plausible=(300, 3000))[0].culprits == ("ndt",)


def test_a_cell_mean_is_named_in_a_range_with_one_end():
    beta = {"armA": stats.norm(500, 50), "armB": stats.norm(-500, 50), "armC": 500}
    one = cp.Model("y ~ 0 + arm", TRIALS, family="gaussian", beta=beta, sigma=cp.half_normal(50))
    found, text = read(one, plausible=(0, np.inf))
    assert found.culprits == ("b_armB",) and "Raise the prior on b_armB" in text


def test_a_miss_that_no_prior_causes_names_none():
    report = cp.audit(cp.half_normal(1), np.ones((9, 1)), fixed=100, sigma=1, plausible=(0, 10))
    assert report.evidence["prior"].culprits == () and "any offset" in repr(report)


def test_a_small_arm_that_is_always_implausible():
    beta = {"Intercept": 50, "armB": stats.norm(0, 2), "armC": stats.norm(0, 1e6)}
    one = cp.Model(
        "y ~ arm + (1 | id)",
        TRIALS,
        family="gaussian",
        beta=beta,
        effects={"id": known(3)},
        sigma=5,
    )
    found, text = read(one, plausible=(0, 100))
    assert found.culprits == ("b_armC",) and "where arm is C, over 99% of the outcomes" in text


def test_the_noise_shrinks_with_the_trials():
    given = {"family": "binomial", "beta": {"Intercept": 0}, "effects": {"id": known(0.1)}}
    found, text = read(cp.Model("y | trials(1000) ~ (1 | id)", TRIALS, **given))
    assert_allclose(found.terms[0].share.median, 0.01 / (0.01 + np.pi**2 / 3000))
    assert "Too narrow" not in text


def test_pairs_without_a_belief_are_not_called_uniform():
    """With one belief, the others are as under LKJ(1) given that entry: near 0.68 here."""
    corr = cp.PairwisePrior(dim=4, pairs={(0, 1): cp.correlation_between(0.2, 0.7, prob=0.8)})
    prior = cp.JointPrior([cp.half_normal(0.2)] * 4, corr)
    one = reading_model().with_priors({"cor_subject": corr})
    assert_allclose(corr.others_within(0.5), cp.LKJ(dim=4, eta=1).prob_within(0.5), atol=0.015)
    for text in (read(prior)[1], one.methods()):
        assert "±0.5 with probability 0.6" in text and "uniform" not in text


def test_each_row_has_its_own_range():
    one = chicks(sd="normal(0, 0.01)", b="normal(0, 0.001)")
    low, high = 25 * np.exp(0.08 * CHICKS.Time), 60 * np.exp(0.11 * CHICKS.Time)
    report = cp.audit(one, plausible=(low[::-1], high))
    found = report.evidence["prior"]
    y = found.simulated.y
    assert_allclose(found.outside.value, np.mean((y < low.to_numpy()) | (y > high.to_numpy())))
    assert found.outside.value > 0.3 and read(one, plausible=(25, 600))[0].outside.value < 0.01
    assert_allclose(report.figure().axes[0].lines[-1].get_ydata(), np.unique(high))
    with pytest.raises(ValueError, match="another index"):
        cp.audit(one, plausible=(low[:30], 500))
    with pytest.raises(ValueError, match="each of the 330 rows"):
        cp.audit(one, plausible=([1, 2], 500))


def test_differences_are_factors_and_probabilities():
    answers = TRIALS.assign(answer=["correct", "error"] * 100)
    given = {"beta": {"Intercept": -1}, "effects": {"id": known(0.7)}}
    report = cp.audit(cp.Model("answer ~ (1 | id)", answers, family="bernoulli", **given))
    low, high = special.expit([-1.7, -0.3])
    text = " ".join(str(report).split())
    assert f"'error') is {low:.0%} in a group one SD below the average, and {high:.0%} in" in text
    assert report.figure().axes[0].get_ylabel() == "P(answer = 'error')"
    assert "P(answer = 'error')" in report.tables["Outcomes"]
    text = read(cp.Model("n ~ (1 | id)", answers, family="poisson", **given))[1]
    assert f"multiplies n by {np.exp(0.7):.2g} " in text


@pytest.mark.parametrize("low, high", [(0, 1), (-0.5, 0.5), (-1, 1)])
def test_an_interaction_is_a_difference_of_differences(low, high):
    rows = {"a": [low, low, high, high] * 2, "b": [low, high] * 4, "g": [0] * 4 + [1] * 4}
    scale = 7 / (high - low) ** 2  # So that one SD of the difference of differences is 7.
    given = {"family": "gaussian", "beta": {"Intercept": 0}, "effects": {"g": known(scale)}}
    found = read(cp.Model("y ~ (0 + a:b | g)", rows, sigma=1, **given))[0]
    assert_allclose(found.terms[0].slopes["a:b"].median, 7)


def test_shares_of_zeros_and_of_ratings():
    fixed = {"beta": {"Intercept": 1}, "zi": 0.3}
    found, text = read(cp.Model("y ~ 1", TRIALS, family="zero_inflated_poisson", **fixed))
    assert_allclose(found.outcomes.categories[0].value, 0.3 + 0.7 * np.exp(-np.e), atol=0.003)
    exact = stats.binom.ppf([0.05, 0.5, 0.95], 200, 0.3 + 0.7 * np.exp(-np.e)) / 200
    assert_allclose(found.outcomes.commonest[:3], exact, atol=0.006)
    found, text = read(
        cp.Model("y ~ 1", TRIALS, family='cumulative("probit")', thresholds=[-1, 0.5])
    )
    exact = np.diff(stats.norm.cdf([-np.inf, -1, 0.5, np.inf]))
    assert_allclose([part.value for part in found.outcomes.categories.values()], exact, atol=0.003)
    assert "1: 16%, 2: 53%, 3: 31%" in text and "commonest category takes 53%" in text


def test_the_report_is_one_screen_unless_asked():
    report = cp.audit(reading_model(), plausible=(150, 2000))
    assert len(str(report).splitlines()) <= 24 and len(report.details().splitlines()) < 110


def test_the_figure_takes_the_factor_with_a_random_slope_and_counts_its_levels():
    rows = SLEEP.assign(cond=["a", "b"] * 90, site=[f"s{k}" for k in range(30)] * 6)
    report = cp.audit(model("reaction ~ days + site + (cond | subject)", rows, **FAIR), n=200)
    assert report.figure().axes[0].get_xlabel() == "cond"
    figure = report.figure(against="site")
    assert figure.axes[0].get_xlabel() == "site (24 of its 30 levels)"
    assert figure._repr_html_().startswith("<img")


def test_a_misspelt_keyword_is_called_that():
    with pytest.raises(TypeError, match="no keyword plausable. It takes .*plausible"):
        cp.audit(reading_model(), plausable=(150, 2000))


@pytest.mark.parametrize("name", [name for name in CASES if " " not in name or "|p|" in name])
def test_every_kind_of_model_is_audited_and_described(name):
    one = CASES[name].model()
    report = cp.audit(one, n=200)
    assert "nan" not in f"{report.details()} {one.methods()} {one}".split()
    assert one.left_out in report.findings().replace("\n  ", " ")
    for term in one.terms:
        assert ("among" in report.findings()) or not term.correlation_names()


def test_the_bands_are_the_quantiles_along_a_predictor():
    laws = FAIR | {"Intercept": "constant(300)", "b": "constant(10)", "sigma": "constant(15)"}
    one = model("reaction ~ days + (1 | subject)", SLEEP, **laws | {"sd": "constant(20)"})
    bands = cp.audit(one).bands()["prior"]
    assert (bands.predictor, bands.x.tolist(), bands.levels) == ("days", list(range(10)), ())
    exact = stats.norm(255 + 10 * bands.x, 25).ppf([[0.05], [0.25], [0.5], [0.75], [0.95]])
    assert_allclose(bands.quantiles, exact, atol=1.5)
