"""The report of `sensitivity` and its paragraph, on draws whose changes are known by design."""

import re

import numpy as np
import pandas as pd
import pytest
from designs import SLEEP
from refit_cases import stretched, tasks
from scipy import stats

import covprior as cp

ROWS = tasks().assign(a=lambda d: d.x, b=lambda d: d.index // 2 % 2, item=lambda d: d.index % 7)
SQUARE = cp.Model.from_brms(
    "y ~ 0 + Intercept + a * b + (a * b | id) + (a * b | item)",
    ROWS,
    prior="c(prior(normal(0, 1), class = sd), prior(lkj(2), class = cor))",
)
RHO = "cor_id__Intercept__a"


def posterior_like(model, n=4000, **effects):
    """Independent draws. Each effect is normal with an SD of 1, around 5 unless it is named."""
    rng, draws = np.random.default_rng(0), {}
    for one in model.of_kind("b"):
        draws[one.name] = rng.normal(effects.get(one.name, 5), 1, n)
    for one in model.of_kind("sd", "parameter"):
        draws[one.name] = rng.lognormal(-1, 0.2, n)
    for term in model.terms:
        R = cp.LKJ(dim=len(term.names), eta=12).sample(n, rng)
        draws |= {name: R[:, i, j] for name, (i, j) in term.correlation_names().items()}
    return pd.DataFrame(draws)


DRAWS = posterior_like(SQUARE, b_a=2.2, b_b=0)


def with_prior(name, prior, draws=DRAWS, **options):
    models = {"ours": SQUARE, "theirs": SQUARE.with_priors({name: prior})}
    return cp.sensitivity(models, draws=draws, **options)


def test_a_crossed_two_by_two_fits_on_a_screen():
    report = cp.sensitivity(SQUARE, draws=DRAWS)
    lines = repr(report).splitlines()
    assert len(lines) <= 30 and max(map(len, lines)) <= 100
    shown = [line.split()[0] for line in lines if line.startswith(("b_", "cor_", "sd_", "sigma"))]
    assert shown == list(report.table)[:16] and len(report.table) == 25
    assert re.search(r"\nb_a:b .* unchanged\n", repr(report))

    text = report.paragraph()
    told = re.findall(r"The (effect of \w|a × b interaction|by-\w+ correlation|intercept)", text)
    assert told[:3] == ["effect of a", "effect of b", "a × b interaction"] and len(told) == 4
    assert "the most sensitive of the 12 correlations" in text and "[" not in text


def test_parameters_choose_the_rows_and_lead_the_paragraph():
    report = cp.sensitivity(SQUARE, draws=DRAWS, parameters=[RHO, "sd_item__a"])
    assert repr(report).count("\nLKJ(4) ") == 2 and "b_a:b" not in repr(report)
    assert len(report.figure().axes) == 2 and len(report.to_frame()) == 5 * 25
    first, second = re.findall(r"\. The (.*?) was", report.paragraph())
    assert first == "by-id correlation between the intercept and the slope of a"
    assert second == "by-item SD of the slope of a" and report.paragraph().count("zero") == 1
    assert cp.sensitivity(SQUARE, draws=DRAWS, parameters="b_a").parameters == ("b_a",)
    with pytest.raises(ValueError, match="parameters has 'a'; the fit estimates 'b_Intercept'"):
        cp.sensitivity(SQUARE, draws=DRAWS, parameters=["a"])


@pytest.mark.parametrize(
    "name, prior, words",
    [
        # These priors turn normal(2.2, 1) into normal(1.37, 0.83), and into normal(1.76, 0.89).
        ("b_a", stats.norm(-0.5, 1.5), 'excluded zero as fitted, and included zero under "theirs"'),
        ("b_a", stats.norm(0, 2), 'and ended within Monte Carlo error of zero under "theirs"'),
        (
            "b_b",
            stats.uniform(0.3, 9),
            'included zero as fitted, and excluded zero under "theirs"',
        ),
    ],
)
def test_an_interval_that_crosses_zero_is_told(name, prior, words):
    assert words in with_prior(name, prior).paragraph()
    if "Monte Carlo" not in words:
        asked = with_prior(name, prior, parameters=["b_a:b"])
        assert words in asked.paragraph() and f"of {name} {words}" in " ".join(asked.findings())


def test_unchanged_allows_for_the_error():
    """A refit of 200 draws from the same posterior changes nothing, but cannot show that."""
    same = posterior_like(SQUARE, 200, b_a=2.2, b_b=0)
    for refit, unchanged in ((DRAWS, True), (same, False)):
        options = {"refits": {"theirs": refit}, "parameters": ["b_a:b"]}
        text = with_prior("b_b", stats.norm(0, 99), **options).paragraph()
        assert ("was unchanged" in text) == unchanged
        assert ("within Monte Carlo error" in text) != unchanged


def test_a_refit_may_fix_a_parameter():
    report = with_prior("b_a", 0.0, refits={"theirs": DRAWS.drop(columns="b_a")})
    assert report.table["b_a"]["theirs"] == "0.0 (0.0 to 0.0)"
    assert report.paragraph().startswith("To check")


def test_only_a_needed_number_makes_the_paragraph_incomplete():
    """From a lognormal to a half-normal, the SD's lower end is always missing."""
    ours = SQUARE.with_priors({"sd_id__a": stats.lognorm(0.3, scale=0.37)})
    models = {"ours": ours, "theirs": SQUARE}
    assert cp.sensitivity(models, draws=DRAWS).paragraph().startswith("To check")
    report = cp.sensitivity(models, draws=DRAWS, parameters=["sd_id__a"])
    assert report.paragraph().startswith('[Incomplete: refit under "theirs"')
    assert not re.search(r"\?|unchanged|largest|every prior", report.paragraph())


def test_nothing_is_claimed_for_a_prior_with_no_numbers():
    models = {"ours": SQUARE, "near": stretched(SQUARE, 1.1), "far": stretched(SQUARE, 0.02)}
    report = cp.sensitivity(models, draws=DRAWS)
    assert not re.search("unchanged|largest|most sensitive|every prior", report.paragraph())
    assert "unchanged" not in repr(report) and "largest known change" in repr(report)
    assert len(repr(report).splitlines()) <= 30


def test_a_rough_end_loses_digits():
    tail = np.random.default_rng(1).lognormal(0, 1, 400)
    found = cp.posterior(SQUARE, draws=DRAWS[:400].assign(sigma=4 * tail)).table["sigma"]
    assert re.fullmatch(r"\d\.\d \(0\.\d to \d\d\)", found["posterior"])


LOGNORMAL = cp.Model.from_brms(
    "reaction ~ 0 + Intercept + (1 | subject)", SLEEP, prior="prior(lognormal(-1, 0.2), class = sd)"
)


@pytest.mark.parametrize(
    "sign, line",
    [
        ("lp__", 'set_prior("lognormal(-1.69315, 0.2)", class = "sd", group = "subject")'),
        ("accept_stat__", "sd_subject__Intercept ~ lognormal(-1.69315, 0.2);"),
        ("diverging", "pm.LogNormal('sd_subject__Intercept', mu=-1.69315, sigma=0.2)"),
    ],
)
def test_a_prior_to_refit_is_in_the_users_system(sign, line):
    report = cp.sensitivity(LOGNORMAL, draws=posterior_like(LOGNORMAL).assign(**{sign: 0}))
    assert line in repr(report) and "<pre" in report._repr_html_()


@pytest.mark.parametrize(
    "formula, family, places",
    [
        ("y ~ s(w) + (x | id)", "gaussian", [""]),
        ("bf(y ~ (x | p | id), sigma ~ (1 | p | id))", "student", ["", ", dpar = sigma"]),
        ("bf(mvbind(y, w) ~ (1 | p | id))", "gaussian", [", resp = y", ", resp = w"]),
        ("bf(y ~ k * x, k ~ (w | id), nl = TRUE)", "gaussian", [", nlpar = k"]),
    ],
)
def test_refit_priors_at_the_covariance_level_read_back(formula, family, places):
    prior = " + ".join(f"prior(lognormal(-1, 0.2), class = sd{place})" for place in places)
    model = cp.Model.from_brms(formula, tasks(), family=family, prior=prior)
    report = cp.sensitivity(model, draws=posterior_like(model))
    code = repr(report).split("# 'SD priors halved'\n")[1].split("#")[0]
    again = cp.Model.from_brms(formula, tasks(), family=family, prior=f"c({code})")
    scales = [one for one in again.of_kind("sd") if one.name.startswith("sd_")]
    assert [one.prior.median() for one in scales] == pytest.approx(
        [np.exp(-1) / 2] * len(scales), rel=1e-5
    )
    assert all(f"{key} = " in code for key in re.findall(r"(\w+) = ", "".join(places)))
