"""Draws as people have them. The files are real fits: those of lesson 14, and `written_fits`."""

import re
import tarfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import written_fits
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


EFFECTS = pd.DataFrame({f"r_child[é{k},day]": DRAWS.b_day for k in range(24)})
WIDE = pd.concat([DRAWS.iloc[:, :7], EFFECTS, DRAWS.iloc[:, 7:]], axis=1)
SAVED = {
    "write.csv": lambda: WIDE.rename(index=str).to_csv(quoting=2).encode(),
    "write.csv2": lambda: WIDE.to_csv(sep=";", decimal=",").encode("cp1252"),
    "quoted commas": lambda: WIDE.to_csv(decimal=",", index=False).encode(),
    "tabs": lambda: WIDE.to_csv(sep="\t", index=False).encode(),
    "Excel": lambda: (
        f"My draws{',' * 32}\n\n{WIDE.to_csv(index=False)}{',' * 32}\n".replace("\n", "\r\n")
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
        DRAWS.assign(divergent__=DRAWS.index < 2),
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


STUCK = DRAWS.assign(b_day=DRAWS.b_day.mask(DRAWS[".chain"] == 3, -0.005))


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
        (STUCK, "not converged.*b_day"),
        (STUCK.drop(columns=".chain"), "not converged.*b_day"),
        (STUCK.assign(**{".chain": 1}), "not converged.*b_day"),
        ({name: x.to_numpy() for name, x in STUCK.iloc[:, :7].items()}, "not converged.*b_day"),
        (STUCK.iloc[np.arange(400).reshape(4, 100).T.ravel()], "not converged.*b_day"),
        (DRAWS.assign(divergent__=DRAWS.index < 3), "0.8% of the steps diverged"),
        (WIDE.drop(columns=EFFECTS.columns[5:]), "5 levels of child.*data have 24"),
        ({**DRAWS, "r_picture": np.ones((400, 21, 1))}, "21 levels of picture"),
        ({"day": DRAWS.b_day, "1|child_sigma": DRAWS.sigma}, r"Bambi's.*\|\|.*'sd_child__day'"),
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


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fits")
    with tarfile.open(written_fits.ARCHIVE) as archive:
        for member in archive:
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder


@pytest.mark.parametrize("name", written_fits.GOOD)
def test_what_each_system_wrote(name, written):
    written_fits.assert_read(written, name)


@pytest.mark.parametrize("name", written_fits.BAD)
def test_what_each_system_wrote_that_is_no_sample(name, written):
    written_fits.assert_refused(written, name)


@pytest.mark.parametrize("name", ["brms_plain", "cmdstan_warmup"])
def test_draws_of_other_groups(name, written):
    five = written_fits.DATA[:15]
    model = cp.Model.from_brms(written_fits.FORMULA, five, prior=written_fits.PRIORS)
    with pytest.raises(ValueError, match="8 levels of subject, and the model's data have 5"):
        cp.posterior(model, draws=written / f"{name}.csv")


def test_names_with_three_digits_at_the_covariance_level(written):
    model = cp.Model.from_brms(written_fits.FORMULA, written_fits.DATA, family="student")
    draws = pd.read_csv(written / "brms_plain.csv").drop(columns="lprior")
    assert {"b_factordose0.125", "b_soa.200"} < set(means(draws, model).index)


def test_the_advice_on_contrasts_works(written):
    dose = written_fits.DATA.dose
    data = written_fits.DATA.assign(
        dose1=1.0 * (dose == 0) - (dose == 0.25), dose2=1.0 * (dose == 0.125) - (dose == 0.25)
    )
    formula = written_fits.FORMULA.replace("factor(dose)", "(dose1 + dose2)")
    model = cp.Model.from_brms(formula, data, prior=written_fits.PRIORS)
    assert cp.posterior(model, draws=written / "brms_contrasts.csv").prior_checked


def test_what_no_lprior_leaves_unchecked(written):
    draws = pd.read_csv(written / "brms_plain.csv")
    bare, label = draws.drop(columns="lprior"), "SD priors doubled"
    checked, unchecked = (cp.sensitivity(written_fits.MODEL, draws=x) for x in (draws, bare))
    assert "lprior" not in repr(checked) and "marks a default of brms 2.23" in checked.methods()
    assert "lprior" in repr(unchecked) and "marks a default" not in unchecked.methods()
    assert "[Check those with an asterisk" in written_fits.MODEL.methods(unchecked)
    report = cp.sensitivity(written_fits.MODEL, draws=draws, refits={label: bare})
    assert f'With no lprior, the priors of "{label}" are unchecked.' in report.findings()
    with pytest.raises(ValueError, match=f"'{label}'.*diverged"):
        cp.sensitivity(written_fits.MODEL, draws=draws, refits={label: bare.assign(diverging=1)})


def test_the_manuals_example(monkeypatch, capsys):
    monkeypatch.chdir(DATA.parents[1])
    page = Path("docs/sensitivity.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), {})
    printed = " ".join(capsys.readouterr().out.split())
    shown = "".join(re.findall(r"```text\n(.*?)```", page, re.S)).splitlines()
    assert len(shown) >= 8 and all(" ".join(line.split()) in printed for line in shown)
