"""Our reading of a formula and its priors, against brms itself."""

import json
import re

import pytest
from brms_cases import (
    CASES,
    FOLDER,
    SAMPLED,
    Case,
    assert_same_draws,
    assert_same_reading,
    awkward,
    our_draws,
)
from brms_reference import layouts, prior_draws, run_r
from generated import beyond, generated


def test_the_chosen_models(tmp_path):
    for case, brms in zip(CASES.values(), layouts(list(CASES.values()), tmp_path), strict=True):
        assert_same_reading(case.model(), brms)


def compare(cases, results):
    """What brms reads, we read alike. What it refuses, we refuse. Returns how many were read."""
    faults, compared = [], 0
    for case, brms in zip(cases, results, strict=True):
        try:
            model = case.model()
            if model.left_out and lacks_a_coefficient(brms.get("error", "")):
                continue
            assert "error" not in brms, brms["error"]
            assert_same_reading(model, brms)
            compared += 1
        except ValueError as error:
            if "error" not in brms:
                faults.append((case, error))
        except (AssertionError, KeyError) as error:
            faults.append((case, error))
    assert not faults, "\n".join(f"{case}\n    {str(error)[:300]}" for case, error in faults)
    return compared


def lacks_a_coefficient(error):
    """At the covariance level, the fixed part's columns are not worked out. Its groups would be."""
    faulty = re.findall(r"(\S+) ~ ", error) if "do not correspond" in error else []
    return faulty and all(re.fullmatch(r"(b|Intercept)(_(?!g$)\w+)?", name) for name in faulty)


def test_generated_models(tmp_path):
    cases = generated(400, seed=0)
    assert compare(cases, layouts(cases, tmp_path)) > 250


def test_generated_models_at_the_covariance_level(tmp_path):
    cases = beyond(200, seed=0)
    assert compare(cases, layouts(cases, tmp_path)) > 70


@pytest.mark.parametrize("table", ["prior", "validate_prior(prior, formula, data, family)"])
def test_the_r_calls_in_our_refusals_print_the_same_model(table, tmp_path):
    """Both for priors as they were stated, and for brms's whole table, as in fit$prior."""
    calls = []
    for given in ({"formula": "helper()"}, {"prior": "helper()"}):
        with pytest.raises(ValueError) as refusal:
            Case("awkward", "y ~ x")._replace(**given).model()
        calls.append(str(refusal.value).splitlines()[-1])
    names = ["ratings", "probit", "paired", "bounds", "shifted", "inflated", "borrowed", "rescor"]
    saved, lines = json.loads((FOLDER / "results.json").read_text()), []
    for k, case in enumerate(CASES[name] for name in names):
        lines += [
            f"formula <- {case.formula}; family <- {case.family}; prior <- {{{case.prior}}}",
            f"prior <- {table}",
            f'capture.output({calls[0]}, file = "{k}.formula")',
            f'capture.output({calls[1]}, file = "{k}.prior")',
        ]
    run_r(tmp_path, awkward(), "\n".join(lines))
    for k, name in enumerate(names):
        formulas = (tmp_path / f"{k}.formula").read_text().splitlines()
        printed = CASES[name]._replace(
            formula=f"bf({', '.join(formulas)})", prior=(tmp_path / f"{k}.prior").read_text()
        )
        assert_same_reading(printed.model(), saved[name])


@pytest.mark.parametrize("name", SAMPLED)
def test_prior_draws(name, tmp_path):
    ours, theirs = our_draws(CASES[name].model()), prior_draws(CASES[name], tmp_path)
    assert set(ours) == set(theirs)
    assert_same_draws(ours, theirs)
