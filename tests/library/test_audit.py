import tracemalloc

import numpy as np
import pytest
from designs import SLEEP, reading_model, reading_rows
from numpy.testing import assert_allclose
from scipy import special, stats

import covprior as cp
from covprior.toolkit.audit.estimates import Interval
from covprior.toolkit.audit.evidence import draw_count

X = np.array([0.0, 3, 1, 2, 5])
Z = np.column_stack([np.ones(5), X])
PRIOR = cp.JointPrior([cp.half_normal(0.5), cp.half_normal(0.2)], cp.LKJ(dim=2, eta=1))
ONE = cp.JointPrior([cp.half_normal(1)])


def known(value):
    return cp.discrete([value], [1])


def evidence(*args, **options):
    return cp.audit(*args, **options).evidence["prior"]


def sleep(sd):
    prior = f"prior(normal(10, 2)) + prior(normal(25, 2), class = sigma) + {sd}"
    prior += "+ prior(normal(300, 20), class = Intercept)"
    return cp.Model.from_brms(
        "reaction ~ days + (days | subject)", SLEEP, family="gaussian", prior=prior
    )


def test_each_tail_is_the_normal_tail():
    report = cp.audit(
        cp.JointPrior([known(3)]), np.ones((6, 1)), plausible=(0, 15), fixed=10, sigma=4, n=20_000
    )
    outcomes, table = report.evidence["prior"].outcomes, report.tables["Outcomes"]
    found = outcomes.strays
    low, high = stats.norm.cdf(-2), stats.norm.sf(1)
    for value, exact in ((found.below, low), (found.above, high), (found.outside[0], low + high)):
        assert abs(value - exact) < 5 * (exact * (1 - exact) / 20_000) ** 0.5 < 0.015
    assert table["P(outside the plausible range)"]["prior"] == str(found.outside)
    assert_allclose(outcomes.pooled[:3], stats.norm(10, 5).ppf([0.05, 0.5, 0.95]), atol=0.25)
    assert [line.get_ydata()[0] for line in report.figure().axes[0].lines[1:]] == [0, 15]


def test_the_reading_design_agrees_with_brms():
    value, error = evidence(reading_model(), plausible=(150, 2000)).outside
    assert abs(value - 0.116) < 4 * 2**0.5 * error < 0.015


@pytest.mark.parametrize("jitter", [0, 1e-9], ids=["like rows", "rows that cannot be pooled"])
def test_the_worst_row_is_not_the_luckiest(jitter):
    fixed, ones = jitter * np.arange(1000), np.ones((1000, 1))
    options = {"fixed": fixed, "sigma": 1, "plausible": (-4.5, 4.5)}
    found = [
        evidence(ONE, ones, range(1000), rng=k, **options).outcomes.strays.worst_row
        for k in range(8)
    ]
    values, errors = np.transpose(found)
    assert abs(values.mean() - 0.0070) < 4 * errors.mean() / 8**0.5 < 0.003


def test_the_worst_row_is_found():
    options = {"fixed": [0, 0, -4, 1, 0], "sigma": 4, "plausible": (-10, np.inf), "n": 20_000}
    found = evidence(cp.JointPrior([known(3)]), Z[:, :1], **options)
    value, error = found.outcomes.strays.worst_row
    assert abs(value - stats.norm.cdf(-6 / 5)) < 5 * error < 0.02


@pytest.mark.parametrize(
    "family, extra, inverse, noise",
    [
        ("gaussian", {"sigma": 2}, lambda x: x, 4),
        ("lognormal", {"sigma": 2}, np.exp, 4),
        ("bernoulli", {}, special.expit, np.pi**2 / 3),
        ("poisson", {}, np.exp, np.log1p(np.exp(-1 - 0.25))),
        ("negbinomial", {"shape": 4}, np.exp, np.log1p(np.exp(-1 - 0.25) + 1 / 4)),
    ],
)
def test_spreads_and_shares_by_hand(family, extra, inverse, noise):
    """At x = -1 and 1 the first term has variance 0.09 + 0.16, and the second 0.25."""
    model = cp.Model(
        "y ~ x + (x | g) + (1 | h)",
        {"x": [-1, 1, -1, 1], "g": list("aabb"), "h": list("cdcd")},
        family=family,
        beta={"Intercept": 1, "x": 0.7},
        effects={"g": cp.JointPrior([known(0.3), known(0.4)], PRIOR.corr), "h": known(0.5)},
        **extra,
    )
    found = evidence(model)
    for term in found.terms:
        assert_allclose(term.spread[:3], (inverse(1.5) - inverse(0.5)) / 2)
        assert_allclose(term.share[:3], 0.25 / (0.5 + noise))
    assert_allclose(found.terms[0].slopes["x"].median, inverse(1.4) - inverse(0.6))


def test_a_spread_counts_the_offset():
    """At 1 event a week, a follow-up of 20 weeks has 20 times the events and the spread."""
    rows = {"weeks": [20] * 4, "g": list("aabb")}
    given = {"family": "poisson", "beta": {"Intercept": 0}, "effects": {"g": known(0.5)}}
    (term,) = evidence(cp.Model("y ~ offset(log(weeks)) + (1 | g)", rows, **given)).terms
    assert_allclose(term.spread.median, 20 * np.sinh(0.5))


def test_a_spread_counts_the_correlation():
    belief = cp.PairwisePrior(dim=2, pairs={(0, 1): stats.uniform(-0.6, 1e-9)})
    (term,) = evidence(cp.JointPrior([known(0.4), known(0.3)], belief), [[1, 2]]).terms
    assert_allclose(term.spread.median, 0.481664, rtol=1e-5)


def test_the_opening_lines_tell_narrow_from_wide():
    def opening(sd):
        return " ".join(cp.audit(sleep(sd), plausible=(100, 600)).findings().split())

    fair = "prior(normal(0, 30), class = sd) + prior(normal(0, {}), sd, days, subject)"
    assert "?" not in opening(fair.format(6))
    assert "Too wide" in opening("prior(normal(0, 300), class = sd)")
    assert "Too narrow" in opening("prior(normal(0, 0.001), class = sd)")
    assert "Too narrow? The prior is 95% sure that subject" in opening("prior(normal(0, 0.2), sd)")
    assert "sure that days in subject" in opening(fair.format(0.001))
    report = cp.audit(sleep(fair.format(6)))
    assert repr(report).startswith(report.findings())


def test_one_wide_scale_does_not_make_another_look_narrow():
    wild = "prior(normal(0, 30), class = sd) + prior(normal(0, 1e5), sd, days, subject)"
    assert "Too narrow" not in cp.audit(sleep(wild)).findings()


def test_a_predictor_far_from_zero_is_pointed_out():
    assert "runs from 2015 to 2020" in cp.audit(PRIOR, Z + [0, 2015]).findings()
    assert "Centre" not in cp.audit(PRIOR, Z + [0, 1]).findings()


def test_nothing_is_reported_from_numbers_that_were_not_given():
    for given, missing in (({}, "fixed part"), ({"beta": [1, 1]}, "sigma"), ({"sigma": 1}, "beta")):
        report = cp.audit(PRIOR, Z, **given)
        assert "Outcomes" not in report.tables and report.evidence["prior"].simulated is None
        with pytest.raises(ValueError, match=f"cannot be judged.*{missing}"):
            cp.audit(PRIOR, Z, plausible=(0, 9), **given)
    assert evidence(PRIOR, Z).terms[0].share is None
    assert (
        evidence(PRIOR, Z, family="poisson").terms[0].spread == evidence(PRIOR, Z).terms[0].spread
    )
    with pytest.raises(ValueError, match="give the fixed part .* give sigma"):
        cp.prior_predictive(PRIOR, Z, X)


def test_a_flat_prior_leaves_the_checks_of_the_covariance():
    model = cp.Model.from_brms("reaction ~ days + (days | subject)", SLEEP, family="lognormal")
    report = cp.audit(model)
    assert "Correlations" in report.tables and "Outcomes" not in report.tables
    assert report.evidence["prior"].terms[0].spread.median > 100  # In ms, and not on the log scale.
    with pytest.raises(ValueError, match="cannot be judged.*days is flat"):
        cp.audit(model, plausible=(100, 600))


@pytest.mark.parametrize(
    "family, plausible, message",
    [
        ("bernoulli", (0, 15), "within 0 to 1"),
        ("bernoulli", (0, 1), "holds all"),
        ("poisson", (0, np.inf), "holds all"),
        ("poisson", (-5, -1), "holds none"),
        ("poisson", (5, 1), "low, high"),
    ],
)
def test_ranges_that_cannot_be_judged(family, plausible, message):
    with pytest.raises(ValueError, match=message):
        cp.audit(PRIOR, Z, family=family, fixed=0, plausible=plausible)


def test_a_share_of_zero_reads_as_one():
    assert str(evidence(PRIOR, Z, fixed=0, sigma=1, plausible=(-99, 99)).outside).startswith("0%")


def test_simulated_is_what_was_judged():
    found = evidence(PRIOR, Z, X, family="bernoulli", fixed=1, plausible=(0.5, 0.9), rng=None)
    p = found.simulated.mean
    assert_allclose(found.outside.value, np.mean((p < 0.5) | (p > 0.9)))


def test_memory_does_not_grow_with_the_draws():
    model = reading_model(reading_rows(2500, 40))
    tracemalloc.start()
    cp.audit(model, plausible=(150, 2000), n=200)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 200 * 100_000 / 2  # Half of what the outcomes alone would take.


def test_advice_on_the_number_of_draws_can_be_followed():
    assert draw_count(None, 2_000_000) == 200
    with pytest.raises(ValueError, match="at most 5,000"):
        draw_count(10_000, 2_000_000)
    assert draw_count(5000, 2_000_000) == 5000


def test_priors_without_moments_side_by_side():
    cauchy = cp.JointPrior([cp.half_cauchy(2)] * 2, cp.LKJ(dim=2, eta=1), names=["<b>", "$x^$"])
    priors = {"heavy": cauchy, "<i>": cp.InverseWishart(df=3, scale=np.eye(2))}
    report = cp.audit(priors, Z, X, family="poisson", fixed=0, plausible=(0, 100), n=20_000)
    text, html = repr(report), report._repr_html_()
    assert "nan" not in text.split() and "gross errors only" in text
    assert "<i>" not in html and "[<b>" not in html and html.count("<img") == 1

    def leading(check, row, column):
        return float(report.tables[check][row][column].split()[0].rstrip("%"))

    row = "tau[$x^$] × its predictor's range (5)"
    assert abs(leading("Scales in context", row, "heavy") - 10) < 0.5
    assert abs(leading("Correlations", "P(|rho[<b>, $x^$]| > 0.8)", "<i>") - 20) < 1.5
    assert abs(leading("Support", "P(smallest eigenvalue < 0.05)", "heavy") - 5) < 0.8
    row = "their product with |rho[<b>, $x^$]|"
    assert report.tables["Joint draws"]["dependence"]["heavy"] == "none, by construction"
    matched = cp.JointPrior(PRIOR.scales, PRIOR.corr, scale_dependence=1)
    found = cp.audit(matched).tables["Joint draws"]
    assert found["tau[b0] with tau[b1]"]["prior"] == "+1.00"
    assert abs(float(found["their product with rho[b0, b1]"]["prior"])) < 0.07
    assert leading("Joint draws", row, "<i>") > 0.5


def test_models_with_different_terms_side_by_side():
    none = cp.Model("rt ~ 1", reading_rows(), family="lognormal", beta={"Intercept": 6}, sigma=1)
    report = cp.audit({"none": none, "crossed": reading_model()}, plausible=(150, 2000), n=200)
    row = report.tables["Scales in context"]["item: tau[a]"]
    assert row["none"] == "" and " to " in row["crossed"]
    report.figure().draw_without_rendering()


def test_the_figure_shows_outcomes_against_the_predictor():
    prior = cp.JointPrior([known(3), known(1e-9)], cp.Uncorrelated(dim=2))
    report = cp.audit(prior, Z, beta=[10, 2], sigma=4, n=20_000)
    ax = report.figure().axes[0]
    x, median = ax.lines[0].get_data()
    assert_allclose(median, 10 + 2 * x, atol=0.2)
    assert_allclose(ax.collections[0].get_paths()[0].vertices[:, 1].max(), 20 + 8.224, atol=0.35)
    with pytest.raises(ValueError, match="one of 'b1'"):
        report.figure(against="x")


def test_the_figure_shows_the_joint_draws_if_there_are_any():
    report = cp.audit(cp.JointPrior([cp.half_cauchy(2)] * 6, cp.LKJ(dim=6, eta=1)), n=500)
    draws, figure = report.evidence["prior"].draws, report.figure()
    shown = figure.axes[0].lines[0].get_data()
    assert_allclose(shown, [draws.tau[:, 0] * draws.tau[:, 1], draws.corr[:, 0, 1]])
    figure.draw_without_rendering()
    assert "<img" not in cp.audit(ONE)._repr_html_()


@pytest.mark.parametrize("seed", range(3))
def test_what_has_a_formula_is_exact(seed):
    assert "0.98 for b0, 0.392 for b1" in cp.audit(PRIOR, n=100, rng=seed).findings()
    report = cp.audit(PRIOR, Z, n=100, rng=seed)
    scales, rho = report.tables["Scales in context"], report.tables["Correlations"]
    assert scales["tau[b0]"]["prior"] == "0.337 (0.0314 to 0.98)"
    assert scales["tau[b1] × its predictor's range (5)"]["prior"] == "0.674 (0.0627 to 1.96)"
    assert [rho[row]["prior"] for row in rho] == [
        "0 (-0.9 to 0.9)",
        *["20.0%"] * 2,
    ]
    alone = cp.audit(cp.half_normal(0.5), Z[:, :1], n=100, rng=seed)
    assert "0.337 to y (90%: 0.0314 to 0.98)" in " ".join(alone.findings().split())


@pytest.mark.parametrize(
    "prior",
    [
        cp.InverseWishart(df=6, scale=np.diag([1.0, 4, 9])),
        cp.InverseWishart(df=4, scale=[[1, 0.8], [0.8, 1]]),
        cp.HuangWand(scales=[1, 3, 2], nu=5),
        cp.Decov(dim=3, regularization=3),
    ],
)
def test_the_marginals_of_other_priors_agree_with_their_draws(prior):
    draws, report = prior.sample(200_000, rng=1), cp.audit(prior, n=50_000)
    exact = np.quantile(draws.tau[:, 1], [0.05, 0.5, 0.95])
    assert_allclose(report.evidence["prior"].scales[0][1][:3], exact, rtol=0.05)
    within = np.mean(abs(draws.corr[:, 0, 1]) < 0.2)
    [row] = [row for row in report.tables["Correlations"] if "< 0.2" in row]
    printed = report.tables["Correlations"][row]["prior"].split("%")[0]
    assert float(printed) == pytest.approx(100 * within, abs=0.6)


def test_a_simulated_number_has_the_digits_that_its_error_supports():
    assert str(Interval(7.853, 1234.5, 156_859, error=20)) == "1,200 (7.9 to 160,000)"
    assert str(Interval(991.23, 1000.4, 1009.6, error=0.1)) == "1,000 (991 to 1,010)"
    assert str(Interval(-0.1234, 0.0004, 0.1267, error=0.001)) == "0 (-0.12 to 0.13)"


def test_half_a_request_is_refused():
    with pytest.raises(ValueError, match="pass Z"):
        cp.audit(PRIOR, plausible=(0, 1))
    with pytest.raises(ValueError, match="same dimension"):
        cp.audit([PRIOR, cp.Decov(dim=3)])
    with pytest.raises(TypeError, match="leave out sigma"):
        cp.audit(reading_model(), sigma=1)
