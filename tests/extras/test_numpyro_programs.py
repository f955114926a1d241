"""Run the NumPyro program of each family, and compare its prior outcomes with our simulation."""

import jax
import pytest
from export_cases import MODELS, assert_same_prior, program
from numpyro.infer import Predictive


@pytest.mark.parametrize("name", MODELS)
def test_prior_outcomes(name):
    model, frame = MODELS[name]
    code = program(model, "numpyro")
    data = code["prepare"](frame, outcomes=False)
    draws = Predictive(code["model"], num_samples=8000)(jax.random.key(0), data)
    assert_same_prior(name, draws)
