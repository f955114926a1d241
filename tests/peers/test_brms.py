"""Our reading of a formula and its priors, against brms itself."""

import pytest
from brms_cases import (
    CASES,
    SAMPLED,
    assert_same_defaults,
    assert_same_draws,
    assert_same_layout,
    our_draws,
)
from brms_reference import ask_brms


@pytest.mark.parametrize("name", CASES)
def test_brms_agrees(name, tmp_path):
    brms = ask_brms(name, tmp_path)
    assert_same_layout(name, brms)
    assert_same_defaults(name, brms)
    if name in SAMPLED:
        ours = our_draws(CASES[name].model())
        assert set(ours) == set(brms["draws"])
        assert_same_draws(ours, brms["draws"])
