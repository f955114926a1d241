"""The array calls go by labels or refuse. They never read labelled data by position."""

import numpy as np
import pandas as pd
import pytest
from designs import SLEEP
from numpy.testing import assert_array_equal

import covprior as cp

FRAME = SLEEP.assign(intercept=1.0)
Z, BACKWARDS = FRAME[["intercept", "days"]], FRAME[["days", "intercept"]]
PRIOR = cp.JointPrior(
    [cp.half_normal(50), cp.half_normal(10)],
    cp.LKJ.from_statement(dim=2, within=0.5, prob=0.7),
    names=["intercept", "days"],
)
AUDIT = {"Z": Z, "groups": SLEEP.subject, "beta": [250, 10], "sigma": 25, "plausible": (100, 600)}
FIT = {"y": SLEEP.reaction, "X": Z, "Z": Z, "groups": SLEEP.subject, "sigma": cp.half_normal(50)}


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"Z": BACKWARDS, "beta": {"intercept": 250, "days": 10}},
        {"Z": BACKWARDS, "X": Z},
        {"X": BACKWARDS, "beta": [10, 250]},
        {"beta": pd.Series({"days": 10, "intercept": 250})},
        {"Z": Z.to_numpy(), "beta": pd.Series({"days": 10, "Intercept": 250})},
        {"beta": {0: 250, 1: 10}},
        {"beta": {1: 10, 0: 250}},
    ],
)
def test_every_spelling_gives_the_true_share(change):
    value, error = cp.audit(PRIOR, **AUDIT | change).evidence["prior"].outside
    assert abs(value - 0.017) < 0.0005 + 4 * error < 0.005


@pytest.mark.parametrize(
    "change, message",
    [
        ({"Z": BACKWARDS}, "Say which beta follows"),
        ({"Z": Z.set_axis(["day", "one"], axis=1)}, "same names"),
        ({"beta": {"a": 250, "days": 10}}, "beta names 'a'"),
        ({"beta": {250, 10}}, "one entry for each"),
        ({"groups": SLEEP.subject.sample(frac=1, random_state=0)}, "different indexes"),
        ({"fixed": SLEEP.days[::-1]}, "different indexes"),
        ({"groups": np.ma.masked_equal(SLEEP.subject, 309)}, "row 10"),
        ({"Z": Z.astype({"days": "category"})}, "categories"),
        ({"Z": [np.ma.masked_equal(row, 2) for row in Z.to_numpy()]}, "row 2"),
    ],
)
def test_an_audit_refuses(change, message):
    with pytest.raises(ValueError, match=message):
        cp.audit(PRIOR, **AUDIT | change)


@pytest.mark.parametrize(
    "y, message",
    [
        (SLEEP.reaction.sample(frac=1, random_state=0), "different indexes"),
        (np.ma.masked_equal(np.where(SLEEP.days == 4, -999, SLEEP.reaction), -999), "row 4"),
        (
            pd.to_timedelta(SLEEP.reaction.where(SLEEP.days != 4), "ms"),
            "NaT, not a number, in row 4",
        ),
        (pd.to_timedelta(SLEEP.reaction, "ms"), "durations"),
        (np.array([pd.NaT, *SLEEP.reaction[1:]]), "NaT, not a number, in row 0"),
        (SLEEP.reaction.round().astype("category"), "categories"),
    ],
)
def test_a_fit_refuses(y, message):
    data = {key: FIT[key] for key in ("X", "Z", "groups")}
    for call in (lambda: cp.posterior(PRIOR, **FIT | {"y": y}), lambda: cp.MixedModel(y=y, **data)):
        with pytest.raises(ValueError, match=message):
            call()


def test_a_fit_goes_by_the_names_of_the_columns():
    fit, other = (cp.posterior(PRIOR, **FIT | {"Z": z}, n=9, rng=0) for z in (Z, BACKWARDS))
    assert_array_equal(fit.cov, other.cov)
