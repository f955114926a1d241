import copy
import io
import pickle
import subprocess
import sys
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from designs import SLEEP, reading_model
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

import covprior as cp

FORMULA = "reaction ~ days + (1 + days | subject)"
SCALES = [cp.half_normal(50), cp.half_normal(10)]
PRIOR = cp.JointPrior(SCALES, cp.LKJ(dim=2, eta=2))
GIVEN = {
    "family": "gaussian",
    "beta": {"Intercept": 250, "days": stats.norm(10, 2)},
    "effects": {"subject": PRIOR},
    "sigma": 25,
}


def model(formula=FORMULA, data=SLEEP, **change):
    return cp.Model(formula, data, **GIVEN | change)


def brms(prior, formula=FORMULA, data=SLEEP, family="gaussian"):
    return cp.Model.from_brms(formula, data, family=family, prior=prior)


def draws(one):
    return cp.prior_predictive(one, n=5, rng=0).y


def test_importing_the_library_loads_no_data_frames():
    heavy = {"pandas", "arviz_stats", "matplotlib"}
    check = f"import sys, covprior; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_a_model_and_the_array_call_are_one_simulation():
    Z = np.column_stack([np.ones(180), SLEEP.days])
    arrays = {"beta": list(GIVEN["beta"].values()), "sigma": 25, "n": 5, "rng": 0}
    assert_array_equal(draws(model()), cp.prior_predictive(PRIOR, Z, SLEEP.subject, **arrays).y)


def test_the_reading_design():
    sim = cp.prior_predictive(reading_model(), n=8000, rng=0)
    squares = ((np.log(sim.y) - 6) ** 2).mean(axis=1)
    assert abs(squares.mean() - 0.618125) < 5 * stats.sem(squares)
    assert_allclose(
        sim.mean[:9], np.exp(sim.linear[:9] + sim.parameters["sigma"][:9, None] ** 2 / 2)
    )


def test_rows_keep_their_order_and_find_their_groups():
    frame = pd.DataFrame(
        {"s": list("baab"), "i": [2, 1, 2, 2], "x": [1, 2, 3, 4], "t": [1, 2, 4, 8]}
    )
    one = cp.Model(
        "y ~ x + offset(log(t)) + (0 + x | s) + (1 | i)",
        frame.set_axis([9, 3, 5, 0]),
        family="poisson",
        beta={"x": 0.1, "Intercept": 2},
        effects={"i": cp.half_normal(1), "s": cp.half_normal(1)},
    )
    sim = cp.prior_predictive(one, n=3, rng=0)
    by_s, by_i = (term.effects[:, :, 0] for term in sim.terms)
    x, t = frame.x.to_numpy(), frame.t.to_numpy()
    expected = 2 + 0.1 * x + np.log(t) + by_s[:, [0, 1, 1, 0]] * x + by_i[:, [0, 1, 0, 0]]
    assert_allclose(sim.linear, expected)


@pytest.mark.parametrize(
    "formula, family, extra, law",
    [
        ("y ~ 1", "lognormal", {"sigma": 0.5}, stats.lognorm(0.5, scale=np.e)),
        ("y ~ 1", "negbinomial", {"shape": 2}, stats.nbinom(2, 2 / (2 + np.e))),
        ("y | trials(n) ~ 1", "binomial", {}, stats.binom(7, special.expit(1))),
        ("y ~ 1", 'bernoulli(link = "logit")', {}, stats.bernoulli(special.expit(1))),
    ],
)
def test_families(formula, family, extra, law):
    one = cp.Model(formula, {"n": [7] * 10}, family=family, beta={"Intercept": 1}, **extra)
    sim = cp.prior_predictive(one, n=5000, rng=0)
    cuts = law.ppf([0.1, 0.5, 0.9])
    assert_allclose((sim.y.reshape(-1, 1) <= cuts).mean(axis=0), law.cdf(cuts), atol=0.011)
    assert_allclose(sim.mean, law.mean())


def test_named_parts_may_come_in_any_order():
    backwards = cp.JointPrior(SCALES[::-1], PRIOR.corr, names=["days", "intercept"])
    beta = pd.Series(GIVEN["beta"]).iloc[::-1]
    other = model(
        data=SLEEP[["reaction", "days", "subject"]], beta=beta, effects={"subject": backwards}
    )
    assert other.terms[0].names == ("Intercept", "days")
    assert_array_equal(draws(other), draws(model()))


def test_a_categorical_keeps_its_order_and_drops_unused_levels():
    dose = pd.Categorical(["low", "high"] * 90, categories=["none", "low", "high"])
    assert list(brms("", "reaction ~ dose", SLEEP.assign(dose=dose)).beta) == [
        "Intercept",
        "dosehigh",
    ]
    text = SLEEP.assign(dose=dose.astype(str))
    assert list(brms("", "reaction ~ dose", text).beta) == ["Intercept", "doselow"]


def test_a_model_is_a_value():
    one = brms("prior(normal(0, 5)) + prior(student_t(3, 20, 9), class = sd)")
    for twin in (pickle.loads(pickle.dumps(one)), copy.deepcopy(one)):
        assert_array_equal(draws(twin), draws(one))
    with pytest.raises(AttributeError):
        one.family = "poisson"
    frame = SLEEP.copy()
    one = model(data=frame)
    frame.loc[:, "days"] = 0
    assert_array_equal(draws(one), draws(model()))


def test_a_changed_prior_is_checked_like_the_first():
    changed = model().with_priors({"sigma": 20, "b_days": 3})
    same = model(sigma=20, beta={"Intercept": 250, "days": 3})
    assert cp.export(changed, "stan") == cp.export(same, "stan")
    with pytest.raises(ValueError, match="allows values of 0 or less"):
        model().with_priors({"sigma": stats.norm(0, 25)})


def test_the_most_specific_prior_wins_and_defaults_are_shown():
    one = brms(
        """c(prior(normal(0.5, 2), class = sd, group = subject, coef = days), # the slope
        prior(exponential(0.1), class = sd), set_prior("cauchy(0, 7)", "sd", group = "subject"),)"""
    )
    intercept, slope = one.terms[0].prior.scales
    assert_allclose(intercept.median(), 7)
    assert_allclose(slope.cdf(0.5), (0.5 - special.ndtr(-0.25)) / special.ndtr(0.25))
    sources = one.priors().to_frame()["source"]
    assert list(sources[sources == "given"].index) == [
        "sd_subject__Intercept",
        "sd_subject__days",
    ]
    with pytest.raises(ValueError, match="days is flat"):
        cp.prior_predictive(one)


def test_methods_reads_like_a_paper():
    text = brms("prior(normal(10, 2.34567)) + prior(lkj(2), class = cor)").methods()
    (paragraph,) = text.paragraphs
    assert paragraph.startswith("We used a Gaussian mixed model") and len(paragraph.split()) < 100
    for part in (FORMULA, "days ran from 0 to 9", "probability 0.69", "default of brms"):
        assert part in paragraph
    assert text.table.rows == {
        "Intercept, at the predictors' means": ["Student t(3, 288.7, 59.3)*", "149 to 428"],
        "Effect of days": ["normal(10, 2.34567)", "6.14 to 13.9"],
        "SD of Intercept by subject": ["half-t(3, 59.3)*", "4.04 to 189"],
        "SD of days by subject": ["half-t(3, 59.3)*", "4.04 to 189"],
        "Correlations by subject": ["LKJ(2), 2 × 2", "-0.729 to 0.729"],
        "Residual SD": ["half-t(3, 59.3)*", "4.04 to 189"],
    }
    belief = cp.PairwisePrior(dim=2, pairs={(0, 1): cp.correlation_between(0.2, 0.7, prob=0.9)})
    text = model(effects={"subject": cp.JointPrior(SCALES, belief, scale_dependence=0.3)}).methods()
    assert "predictors of 0" in text and "Intercept with days" in text and "correlation 0.3" in text
    assert "median=34.6, log-SD=0.334" in model(sigma=cp.scale_between(20, 60, prob=0.9)).methods()


def test_methods_keeps_names_as_text():
    odd = SLEEP.rename(columns={"days": "<i>"})
    assert "<i>" not in brms("", "reaction ~ `<i>` + (1 | subject)", odd).methods()._repr_html_()


def with_value(column, value, row=7):
    values = SLEEP[column].astype(object)
    values[row] = value
    return SLEEP.assign(**{column: values})


@pytest.mark.parametrize(
    "change, message",
    [
        ({"data": with_value("days", np.nan)}, "'days' has 1 missing .* row 7"),
        ({"data": with_value("days", np.inf)}, "days is not a finite number in row 7"),
        ({"data": with_value("days", "n/a")}, "'n/a' in row 7"),
        ({"data": with_value("subject", " ")}, "'subject' has 1 missing"),
        ({"data": with_value("subject", "308 ")}, "both 308 and '308 '"),
        ({"data": SLEEP.assign(subject=["s1", "S1"] * 90)}, "both 's1' and 'S1'"),
        ({"data": SLEEP.assign(days=["\u00e9", "e\u0301"] * 90)}, "has both"),
        ({"data": with_value("reaction", None)}, "'reaction' has 1 missing"),
        ({"data": SLEEP.assign(days=[f"{d},5" for d in SLEEP.days.astype(int)])}, "decimal=','"),
        ({"data": SLEEP.assign(days=pd.to_timedelta(SLEEP.days, "D"))}, "dates or durations"),
        (
            {"data": SLEEP.rename(columns={"reaction": "Reaction"})},
            "'reaction', .* are .*'Reaction'",
        ),
        ({"data": pd.read_csv(io.StringIO(SLEEP.to_csv(sep=";")))}, "sep="),
        ({"data": pd.concat([SLEEP, SLEEP.days], axis=1)}, "one column named 'days'"),
        ({"data": dict(SLEEP, days=SLEEP.days[::-1])}, "different indexes"),
        ({"data": dict(SLEEP, days=np.ma.masked_equal(SLEEP.days, 3))}, "missing .* row 3"),
        ({"data": "sleep.csv"}, "read_csv"),
        ({"formula": "reaction ~ day + (1 | subject)"}, "named 'day', .* are .*'days'"),
        ({"formula": "reaction ~ s(days)"}, r"`s\(days\)` is not simulated"),
        (
            {"formula": "reaction | se(days) ~ 1"},
            r"`se\(days\)` are not simulated. Model.from_brms",
        ),
        ({"formula": "reaction ~ I(__import__('os'))"}, "__import__.* cannot be computed"),
        ({"formula": "bf(reaction ~ days, zi ~ 1)"}, "no parameter zi"),
        ({"formula": "bf(reaction ~ days, sigma ~ 1)"}, "already settles sigma"),
        ({"data": SLEEP.assign(days=["0,5", "1,5"] * 90)}, "decimal=','"),
        ({"data": SLEEP.assign(days=["1", "2", "."] * 60)}, "looks like numbers .* '.' in row 2"),
        ({"data": SLEEP.assign(days=[Decimal("0.5"), Decimal(2)] * 90)}, "objects such as Decimal"),
        ({"data": SLEEP.assign(days=[date(2024, 1, 1), date(2024, 1, 2)] * 90)}, "objects such as"),
        ({"formula": "reaction ~ log(days)"}, r"log\(days\) is not a finite number in row 0"),
        ({"formula": "reaction ~ days + 1 | subject"}, "its own brackets"),
        ({"formula": "reaction ~ days + (1 | subject"}, r"at `.*subject`.* bracket"),
        ({"formula": "reaction ~ days days"}, "Cannot read"),
        ({"formula": "reaction ~ days +"}, r"days [+]`.* missing name"),
        ({"formula": "reaction ~ (1 | subject) + (days | subject)"}, "only one term"),
        ({"formula": "reaction ~ days + (days || subject)"}, "Uncorrelated"),
        ({"formula": "reaction ~ " + "*".join(f"x{k}" for k in range(30))}, "more than 1,000"),
        ({"beta": {"intercept": 1, "days": 1}}, r"beta=\{'Intercept': \.\.\., 'days': \.\.\.\}"),
        ({"beta": [250, 10]}, "map names"),
        ({"effects": {}}, r"needs .*'subject'.*LKJ\(dim=2.*names=\['Intercept', 'days'\]"),
        ({"effects": {"subject": SCALES[0]}}, "2 effect"),
        ({"effects": {"subject": cp.Decov(dim=2, names=["a", "days"])}}, "names 'a', 'days'"),
        ({"sigma": None}, "needs sigma"),
        ({"shape": 2}, "no shape"),
        ({"family": "poisson", "sigma": None}, "must be a count"),
        ({"family": "binomial", "sigma": None}, "trials"),
        ({"family": "bernoulli(link = 'cloglog')"}, "logit or probit link only"),
    ],
)
def test_errors_name_their_cause(change, message):
    with pytest.raises((ValueError, TypeError), match=message):
        model(**change)


@pytest.mark.parametrize(
    "prior, message",
    [
        ("prior(normal(0, 1), coef = Days)", r'(?s)coef = Days\) matches no .*coef = "days"'),
        ("prior(normal(0, 1), class = sd, coef = days)", "matches no"),
        ("prior(normal(0, 1), coef = Intercept)", "matches no"),
        ("prior(normal(0, 1), class = shape)", "matches no"),
        ("prior(normal(0, 1)) + prior(normal(0, 2), class = b)", "Two priors"),
        ("prior(lkj(2))", "class = cor"),
        ("prior(horseshoe(1), class = sd)", "horseshoe is not among"),
        ("prior(nromal(0, 1))", "Write normal"),
        ("prior(normal(0, -1))", "scale cannot be -1"),
        ("prior(normal(0))", r"normal\(location, scale\)"),
        ("prior(normal(0, s))", "`s` is not a number"),
        ("prior(exponential(1/2), class = sd)", "without a remainder"),
        ("prior(normal(3.0/2, 1))", "turns 1.0 into 1"),
        ("prior(uniform(-2, -1), class = sd)", "no probability"),
        ("prior(normal(0, 1), dpar = sigma)", "dpar"),
        ("prior(normal(0, 1), coef = days, lb = 0)", "no lb or ub"),
        ("prior(normal(0, 1))\nprior(lkj(2), class = cor)", "missing comma"),
        ("set_prior(“normal(0, 1)”)", "word processor"),
        pytest.param(f"prior(normal(0, {'(' * 900}1{')' * 900}))", "nested|Cannot read", id="deep"),
        ("p <- prior(normal(0, 1))\nq <- prior(lkj(2), class = cor)", "does not use"),
        ("c(earlier, prior(lkj(2), class = cor))", "`earlier`.* paste the line"),
        ("p <- prior(normal(0, 1))\np$prior[1] <- 'normal(0, 2)'", "never run"),
        pytest.param(
            "a <- 1;" + "a <- a + a;" * 50 + "prior(normal(0, a))", "too large", id="huge"
        ),
        ("prior(LKJ(2), class = cor)", "lower case"),
        ("system('ls')", "Cannot read"),
    ],
)
def test_errors_in_brms_text(prior, message):
    with pytest.raises(ValueError, match=message):
        brms(prior)


def test_the_reading_of_the_outcome_is_shown():
    answers = SLEEP.assign(y=np.where(SLEEP.days < 8, "correct", "error"))
    one = brms("prior(normal(logit(0.8), 1), class = Intercept)", "y ~ 1", answers, "bernoulli")
    assert_allclose([one.design.response.y.mean(), one.beta["Intercept"].mean()], [0.2, np.log(4)])
    assert "A success is 'error'" in repr(one) and "error counted as a success" in one.methods()
    assert 'c("correct", "error")' in cp.export(one, "brms")
    assert "no acc: a planned study" in repr(brms("", "acc ~ 1", answers, "bernoulli"))


def test_short_codes_may_differ_in_case():
    gene = SLEEP.assign(gene=["AA", "Aa", "aa"] * 60)
    assert list(brms("", "reaction ~ gene", gene).beta) == ["Intercept", "geneAa", "geneAA"]
    with pytest.raises(ValueError, match="both 'low' and 'LOW'"):
        brms("", "reaction ~ dose", SLEEP.assign(dose=["low", "LOW"] * 90))


def test_a_default_that_needs_the_outcomes_is_not_guessed():
    with pytest.raises(ValueError, match="from the outcomes"):
        brms("", data=SLEEP.drop(columns="reaction"))
