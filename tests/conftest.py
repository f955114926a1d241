"""With COVCOURSE_NO_SKIPS set, as in .ci/run, a test that skips counts as failed."""

import os
import random

import pytest

# The tests run side by side, one on each core. Threads within them would only compete.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Give `assign` and `practice` the same numbers in every run, so that none fails by chance."""
    random.seed(item.nodeid)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("COVCOURSE_NO_SKIPS"):
        report.outcome = "failed"
    return report
