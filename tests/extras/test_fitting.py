"""`posterior` and `sensitivity` with no draws, which run the exported NumPyro program."""

import numpy as np
import pandas as pd
import pytest
import written_fits
from designs import SLEEP
from export_cases import MODELS, program
from numpy.testing import assert_allclose

import covprior as cp
from covprior.toolkit.fits import nuts


def test_the_sleep_study_is_fitted_and_refitted(tmp_path, monkeypatch):
    """Names that look like code stay names. The narrow prior is out of the weights' reach."""
    monkeypatch.chdir(tmp_path)
    level = "\"'); open('ran', 'w') #\n"
    data = SLEEP.assign(subject=level + SLEEP.subject.astype(str))
    model = cp.Model.from_brms("reaction ~ days + (days | subject)", data)
    narrow = model.with_priors({"sd_subject__Intercept": cp.scale_between(9.9, 10.1, prob=0.9)})
    report = cp.sensitivity({"brms": model, "narrow": narrow})
    found = report.to_frame().set_index(["prior", "parameter"])
    names = ["sd_subject__Intercept", "sd_subject__days", "cor_subject__Intercept__days", "sigma"]
    gaps = found.loc["brms"].loc[names, "mean"] - [26.84, 6.58, 0.085, 25.91]
    assert np.all(abs(gaps) < 0.15 * np.array([6.84, 1.53, 0.299, 1.55]))
    assert report.refitted == ("narrow",) and "lprior" not in repr(report)
    assert_allclose(found.loc["narrow"].loc[names[0], "median"], 10, atol=0.02)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "name", [k for k, (m, _) in MODELS.items() if m.design.response.y is not None]
)
def test_the_program_gets_what_its_own_prepare_makes(name):
    model, frame = MODELS[name]
    ours, theirs = nuts.program_data(model), program(model, "numpyro")["prepare"](frame)
    for key in theirs.keys() - {"coords"}:
        assert_allclose(ours[key], theirs[key], atol=1e-9, err_msg=key)


@pytest.mark.parametrize(
    "shift, divergent, cause", [(0.15, 0, "R-hat is 1.0[1-4]"), (0, 0.02, "2.0% .* diverged")]
)
def test_chains_that_have_not_converged_are_refused(monkeypatch, shift, divergent, cause):
    draws = np.random.default_rng(0).normal(shift * np.arange(4)[:, None], 1, (4, 1000))
    diverging = np.arange(4000).reshape(4, -1) < 4000 * divergent
    found = {"b_Intercept": draws, "sigma": np.exp(draws), "diverging": diverging}
    monkeypatch.setattr(nuts, "_run", lambda *_: found)
    with pytest.raises(cp.SamplingError, match=cause):
        cp.posterior(cp.Model.from_brms("y ~ 1", pd.DataFrame({"y": [1.0, 2, 4]})))


def test_numpyros_own_object_shows_its_divergent_steps():
    fit = written_fits.numpyro_fit(accept=0.2, draws=100)
    with pytest.raises(ValueError, match="steps diverged"):
        cp.posterior(written_fits.MODEL, draws=fit)
