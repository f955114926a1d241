"""Numbers that the prose quotes, and that no cell beside it prints."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import covprior as cp
from covcourse.material import course_root

ROOT = course_root()


def text(name):
    return (ROOT / name).read_text("utf-8")


@pytest.fixture(scope="module")
def centred_medians():
    """In a balanced study the own lines' scatter is Wishart, so a grid needs no mixed model."""
    Z = np.column_stack([np.ones(10), np.arange(10) - 4.5])
    own, squares, *_ = np.linalg.lstsq(Z, cp.sleepstudy().reaction.reshape(18, 10).T)
    (s00, s01), (_, s11) = 17 * np.cov(own)
    grids = np.geomspace(10, 200, 40), np.geomspace(0.3, 40, 50), np.geomspace(18, 38, 16)
    tau0, tau1, sigma = scales = np.meshgrid(*grids)
    rest = sum(stats.t.logpdf(x, 3, scale=59.3) + np.log(x) for x in scales)
    rest -= 144 * np.log(sigma) + squares.sum() / (2 * sigma**2)
    v0, v1 = tau0**2 + sigma**2 / 10, tau1**2 + sigma**2 / 82.5
    edges, likelihood = np.linspace(-1, 1, 201), []
    for rho in (edges[1:] + edges[:-1]) / 2:
        cov = rho * tau0 * tau1
        det = v0 * v1 - cov**2
        scatter = (v1 * s00 + v0 * s11 - 2 * cov * s01) / det
        likelihood.append(np.exp(rest - rest.max() - 8.5 * np.log(det) - scatter / 2).sum())
    medians = []
    for eta in (1, 2, 10):
        below = np.cumsum([0, *likelihood * np.diff(stats.beta.cdf((edges + 1) / 2, eta, eta))])
        medians.append(np.interp(below[-1] / 2, below, edges))
    return medians


@pytest.mark.parametrize("name", ["README.md", "docs/cheatsheet.md", "lessons/09_posterior.ipynb"])
def test_the_medians_of_the_centred_sleep_study(name, centred_medians):
    assert re.search(".{1,25}".join(f"{median:.3f}" for median in centred_medians), text(name))


def test_the_reply_to_the_reviewer_covers_every_refit():
    lesson = text("lessons/14_after_the_fit.ipynb").replace("−", "-")
    doubled, halved, tenth = (
        pd.read_csv(ROOT / f"lessons/data/naming_{name}.csv")
        for name in ("doubled", "halved", "tenth")
    )
    low, high = -100 * np.expm1(28 * doubled.b_day.quantile([0.975, 0.025]))
    assert f"the widest interval was {low:.0f}% to {high:.0f}%" in lesson
    rhos = [draws.cor_child__Intercept__day.median() for draws in (halved, doubled, tenth)]
    assert f"between {rhos[0]:.2f} and {rhos[1]:.2f} otherwise" in lesson
    assert abs(rhos[2]) < 0.05 and "about zero with the SDs' priors divided by ten" in lesson


def test_the_days_of_the_long_plan_add_up_the_lessons():
    lessons = sorted(ROOT.glob("lessons/[0-9]*.ipynb"))
    minutes = [int(re.search(r"Time: about (\d+)", text(path))[1]) for path in lessons]
    days = re.findall(
        r"\| \d \| (\d\d) \w+ (\d\d)[^|]* \| (\d+) \| \[day", text("docs/teaching.md")
    )
    assert len(days) == 4
    for first, last, total in days:
        assert sum(minutes[int(first) : int(last) + 1]) == int(total)
    assert round(sum(minutes) / 60) == 15 and "about fifteen hours" in text("README.md")
