"""Draws as people have them. The files are the real brms fits that lesson 14 ships."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from refit_cases import CASES, stretched, with_eta
from scipy import stats

import covprior as cp

DATA = Path(__file__).parents[2] / "lessons/data"
FORMULA = "rt ~ 0 + Intercept + day + (1 + day | child) + (1 | picture)"
RESULTS = pd.read_csv(DATA / "naming_results.csv")
DRAWS = pd.read_csv(DATA / "naming_draws.csv").iloc[::20].reset_index(drop=True)


def naming(times=1, formula=FORMULA):
    script = (DATA / "naming_fit.R").read_text()
    priors = script[script.index("priors <-") : script.index("save_fit <-")]
    priors = priors.replace("shift", f"log({times})")
    return cp.Model.from_brms(formula, RESULTS, family="lognormal", prior=priors)


MODEL = naming()


def means(draws, model=MODEL):
    return cp.posterior(model, draws=draws).to_frame().set_index("parameter")["mean"]


@pytest.mark.parametrize("times, name", [(0.5, "halved"), (2, "doubled"), (0.1, "tenth")])
def test_against_refits_in_brms(times, name):
    answer = cp.posterior(MODEL, draws=DATA / "naming_draws.csv").under(naming(times))
    refit = pd.read_csv(DATA / f"naming_{name}.csv")[list(answer.summaries)]
    expected = np.c_[refit.mean(), refit.std(), refit.quantile([0.5, 0.025, 0.975]).T]
    errors = abs(list(answer.summaries.values()) - expected) / expected[:, [1]]
    assert not (errors > 0.25).any()
    assert np.isnan(errors).all() == (name == "tenth")


WIDE = pd.concat(
    [DRAWS.iloc[:, :7], DRAWS.iloc[:, :3].set_axis([f"r_child[é{k},day]" for k in "123"], axis=1)]
    + [DRAWS.iloc[:, 7:]],
    axis=1,
)
SAVED = {
    "write.csv": lambda: WIDE.rename(index=str).to_csv(quoting=2).encode(),
    "write.csv2": lambda: WIDE.to_csv(sep=";", decimal=",").encode("cp1252"),
    "quoted commas": lambda: WIDE.to_csv(decimal=",", index=False).encode(),
    "tabs": lambda: WIDE.to_csv(sep="\t", index=False).encode(),
    "Excel": lambda: (
        f"My draws{',' * 11}\n\n{WIDE.to_csv(index=False)}{',' * 11}\n".replace("\n", "\r\n")
    ).encode("utf-8-sig"),
    "comments": lambda: f"# model = a, b, c\n{WIDE.to_csv(index=False)}# Elapsed\n".encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_it_is_saved(way, tmp_path):
    (tmp_path / "draws.csv").write_bytes(SAVED[way]())
    found = means(str(tmp_path / "draws.csv"))
    assert_allclose(found, DRAWS.mean()[found.index])


def test_tables_and_arrays():
    by_chain = {name: x.to_numpy().reshape(4, -1) for name, x in DRAWS.iloc[:, :7].items()}
    forms = [
        WIDE,
        DRAWS.map(lambda x: str(x).replace(".", ",")),
        DRAWS.reindex(range(410)),
        by_chain | {"r_child": np.ones((4, 100, 24, 2))},
        {name: x.ravel() for name, x in by_chain.items()},
        SimpleNamespace(posterior=by_chain),
    ]
    for draws in forms:
        assert_allclose(found := means(draws), DRAWS.mean()[found.index])


@pytest.mark.parametrize(
    "interaction, threshold",
    [("b_x:w", "[{}]"), ("b_x_w", "[{}]"), ("b_x_w", ".{}"), ("b_x.w", ".{}.")],
)
def test_the_spellings_of_brms_stan_and_r(interaction, threshold):
    names = [f"b_Intercept{threshold.format(k)}" for k in (1, 2, 3)] + ["b_x", "b_w", interaction]
    names += ["cor_id__Intercept__x", "sd_id__Intercept", "sd_id__x"]
    centres = np.array([-1, 0, 1, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6])
    draws = pd.DataFrame(np.random.default_rng(0).normal(centres, 0.02, (200, 9)), columns=names)
    model = CASES["ratings"]()
    found = means(draws, model)
    assert_allclose(found[~found.index.str.startswith("Intercept")], centres, atol=0.01)
    shift = model.design.predictors["mu"].X.mean(axis=0) @ centres[3:6]
    assert_allclose(found["Intercept[3]"], 1 - shift, atol=0.01)
    with pytest.raises(ValueError, match="other data"):
        means(draws.assign(**{f"Intercept{threshold.format(1)}": draws.iloc[:, 0]}), model)


@pytest.mark.parametrize(
    "draws, cause",
    [
        (RESULTS, "not draws of this model.*'child'"),
        (pd.DataFrame({"Estimate": [1], "Est.Error": [1]}), "a summary"),
        (pd.DataFrame({"b_day;sigma": ["1;2"]}), "one column"),
        (DRAWS.drop(columns="sd_child__day"), "lack 'sd_child__day'"),
        (DRAWS.assign(b_age=1, nu=2), "have 'b_age', 'nu'"),
        (DRAWS[:50], "only 50 draws"),
        (DRAWS.assign(sigma=DRAWS.sigma.mask(DRAWS.index == 6)), "Draw 7 of sigma is missing"),
        (DRAWS.assign(sigma="#VALUE!"), "Draw 1 of sigma is '#VALUE!'"),
        (DRAWS.assign(sigma=-DRAWS.sigma), "sigma lies from 0"),
        (DRAWS.assign(sigma=0.2), "in every draw"),
        (DRAWS.assign(b_day=DRAWS.b_day + 0.002 * DRAWS[".chain"]), "not converged.*b_day"),
        (DRAWS.to_numpy(), "not this ndarray"),
    ],
)
def test_the_wrong_draws(draws, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        cp.posterior(MODEL, draws=draws)


@pytest.mark.parametrize(
    "content, cause",
    [
        (DRAWS.to_csv().encode()[:-30], "Line 401 .* cut short"),
        (DRAWS.to_csv().encode("utf-16"), "CSV UTF-8"),
        (b"\x1f\x8b\x08\x00,,a,b,c\x00", "CSV UTF-8"),
        (b"", "not a table of draws"),
        (pd.concat([DRAWS, DRAWS.sigma], axis=1).to_csv().encode(), "two columns named sigma"),
    ],
    ids=range(5),
)
def test_the_wrong_file(content, cause, tmp_path):
    (tmp_path / "draws.csv").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        cp.posterior(MODEL, draws=tmp_path / "draws.csv")


def test_brms_lprior_gives_another_prior_away():
    slope = MODEL.with_priors({"b_day": stats.norm(0, 0.01)})
    for wrong in (with_eta(MODEL, 1), stretched(MODEL, 1.1), slope):
        with pytest.raises(ValueError, match="another prior.*lprior"):
            cp.posterior(wrong, draws=DRAWS)
    with pytest.raises(ValueError, match="another prior"):  # As if the fit had a bound.
        cp.posterior(MODEL, draws=DRAWS.assign(lprior=DRAWS.lprior + 0.5))
    assert cp.posterior(MODEL, draws=DRAWS).prior_checked


def test_the_manuals_example(monkeypatch, capsys):
    monkeypatch.chdir(DATA.parents[1])
    page = Path("docs/sensitivity.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), {})
    printed = " ".join(capsys.readouterr().out.split())
    shown = "".join(re.findall(r"```text\n(.*?)```", page, re.S)).splitlines()
    assert len(shown) > 10 and all(" ".join(line.split()) in printed for line in shown)
