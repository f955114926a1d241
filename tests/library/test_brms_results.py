"""The comparison of tests/peers/test_brms.py, on results that were saved from brms."""

import json

import pytest
from brms_cases import (
    CASES,
    COVARIANCE,
    FOLDER,
    SAMPLED,
    assert_same_draws,
    assert_same_reading,
    our_draws,
)

BRMS = json.loads((FOLDER / "results.json").read_text())


@pytest.mark.parametrize("name", CASES)
def test_names_matrices_and_priors(name):
    model = CASES[name].model()
    assert bool(model.left_out) == (name in (*COVARIANCE, "horseshoe", "rescor"))
    assert_same_reading(model, BRMS[name])


@pytest.mark.parametrize("name", SAMPLED)
def test_prior_draws(name):
    ours = our_draws(CASES[name].model())
    assert set(ours) == set(BRMS[name]["draws"])
    assert_same_draws(ours, BRMS[name]["draws"])


def test_the_comparison_notices_an_intercept_that_is_not_centred():
    case = CASES["defaults"]
    wrong = case._replace(
        formula=case.formula.replace("~", "~ 0 + Intercept +"),
        prior=case.prior + " + prior(student_t(3, 288.7, 59.3), coef = Intercept)",
    )
    with pytest.raises(AssertionError, match="mean"):
        assert_same_draws(our_draws(wrong.model()), {"mean": BRMS["defaults"]["draws"]["mean"]})
