"""Our reading of a formula and its priors, against brms itself."""

import pytest
from brms_cases import CASES, SAMPLED, assert_same_draws, assert_same_reading, our_draws
from brms_reference import layouts, prior_draws
from generated import generated


def test_the_chosen_models(tmp_path):
    for case, brms in zip(CASES.values(), layouts(list(CASES.values()), tmp_path), strict=True):
        assert_same_reading(case.model(), brms)


def test_generated_models(tmp_path):
    """What brms reads, we read alike. What it refuses, we refuse."""
    cases, faults, compared = generated(400, seed=0), [], 0
    for case, brms in zip(cases, layouts(cases, tmp_path), strict=True):
        try:
            model = case.model()
            if model.left_out and "do not correspond" in brms.get("error", ""):
                continue  # At this level, priors on the fixed part are not read.
            assert "error" not in brms, brms["error"]
            assert_same_reading(model, brms)
            compared += 1
        except ValueError as error:
            if "error" not in brms:
                faults.append((case, error))
        except (AssertionError, KeyError) as error:
            faults.append((case, error))
    assert not faults, "\n".join(f"{case}\n    {str(error)[:300]}" for case, error in faults)
    assert compared > 250


@pytest.mark.parametrize("name", SAMPLED)
def test_prior_draws(name, tmp_path):
    ours, theirs = our_draws(CASES[name].model()), prior_draws(CASES[name], tmp_path)
    assert set(ours) == set(theirs)
    assert_same_draws(ours, theirs)
