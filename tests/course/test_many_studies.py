"""The numbers in lesson 13's explorer and sheet, against reference values and `recovery`."""

import numpy as np
import pytest
from recovery_cases import TASKS, build, two_tasks

import covprior as cp
from covcourse import explorers
from covcourse.bank.q13.null_result import DESIGNS


@pytest.mark.parametrize(
    ("setting", "plain", "estimate", "width"),
    [({}, 0.14, 0.26, 1.11), ({"eta": 4}, 0.14, 0.19, 0.96), ({"trials": 100}, 0.22, 0.39, 0.76)],
)
def test_the_explorer_gives_the_reference_values(setting, plain, estimate, width):
    explorer = explorers.ManyStudies()
    explorer.set(**setting)
    found = explorer.result
    means = [found.plain.mean(), found.median.mean(), found.width]
    assert means == pytest.approx([plain, estimate, width], abs=0.035)  # Of 200 studies.
    assert explorer.model.get_data().values.sum() == 200
    assert np.mean(explorer.middles.get_xdata()) == pytest.approx(estimate, abs=0.035)


@pytest.mark.parametrize("design", DESIGNS)
def test_the_sheet_quotes_what_recovery_gives(design):
    truth = dict(group="id", effects=("stroop", "flanker"), tau=(25, 25), rho=0.5, sigma=200)
    found = cp.recovery(build(TASKS, two_tasks(*design)), **truth)
    assert np.quantile(found.median, [0.05, 0.95]) == pytest.approx(DESIGNS[design][:2], abs=0.03)
