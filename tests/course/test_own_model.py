"""Lesson 12's explorer and template, on models of many shapes."""

import re
from functools import cache

import numpy as np
import pytest
from brms_cases import CASES, COVARIANCE, SAMPLED, Case
from designs import SLEEP
from numpy.testing import assert_allclose
from scipy import stats

import covprior as cp
from covcourse import explorers
from covcourse.authoring import notebooks
from covcourse.explorers import OwnModel
from covcourse.material import course_root

NARROW = "prior(normal(0, 0.3), class = b) + prior(normal(0, 0.3), class = sd)"
HERDS = Case("cbpp", "incidence | trials(size) ~ period + (1 | herd)", "binomial", NARROW)
ANSWERS = Case("verbagg", "r2 ~ btype + (1 | item) + (1 + btype | id)", "bernoulli", NARROW)
FLAT = Case("sleep", "reaction ~ days + (days | subject)")


def sleep(prior, formula="reaction ~ days + (days | subject)", data=SLEEP):
    beta = {"Intercept": 250, "days": 10}
    return cp.Model(
        formula, data, family="gaussian", beta=beta, effects={"subject": prior}, sigma=20
    )


def known(*taus):
    return cp.JointPrior([cp.discrete([tau], [1]) for tau in taus], cp.LKJ(dim=2, eta=2))


MODELS = {name: CASES[name].model for name in [*SAMPLED, *COVARIANCE]} | {
    "herds": HERDS.model,
    "answers": ANSWERS.model,
    "flat slope": FLAT.model,
    "inverse Wishart": lambda: sleep(cp.InverseWishart(df=4, scale=np.diag([900, 25]))),
    "dependent scales": lambda: sleep(
        cp.JointPrior([cp.half_normal(9)] * 2, cp.LKJ(dim=2, eta=1), scale_dependence=0.5)
    ),
}
RANGES = {"herds": (0.01, 0.9), "answers": (0.02, 0.98), "defaults": (100, 600)}
RANGES |= {"flat slope": (100, 600), "counts": (0, 100), "uncentred": (100, 600)}


@cache
def made(name):
    return OwnModel(MODELS[name](), plausible=RANGES.get(name))


@pytest.mark.parametrize("name", MODELS)
def test_every_control_changes_the_result(name):
    explorer = made(name)
    assert {one.name for one in explorer.model.of_kind("sd")} <= set(explorer.controls)
    start = explorer.as_written
    for k, key in enumerate(explorer.controls):
        wide = explorer.compute(**explorer.opening | {key: 30})
        assert_allclose(wide.scales[k], 30 * start.scales[k])
        assert wide.sentence != start.sentence and "nan" not in wide.sentence, key
        if start.bands:
            assert not np.array_equal(wide.bands.quantiles, start.bands.quantiles) or (
                wide.outcomes != start.outcomes
            ), key


@pytest.mark.parametrize("name", ["herds", "flat slope", "counts"])
def test_the_things_to_try_hold_and_are_drawn(name):
    explorer = made(name)
    before = explorer.canvas.image().tobytes()
    for attempt in explorer.tries:
        assert attempt.move in attempt.prompt
        for setting in explorer.settings(attempt):  # Each scale follows its own factor alone.
            medians = explorer.compute(**setting).scales[:, 1]
            assert_allclose(medians, explorer.as_written.scales[:, 1] * [*setting.values()])
        explorer.set(**explorer.opening | {attempt.move: 3})
        assert explorer.canvas.image().tobytes() != before


def test_a_model_without_slopes_hears_nothing_of_them():
    explorer = made("herds")
    assert list(explorer.controls) == ["sd_herd__Intercept"]
    assert not any("slope" in one.prompt + one.notice for one in explorer.tries)


def test_a_slope_in_a_later_term_is_found_too_wide():
    explorer = made("answers")
    assert explorer.tries[0].move == (slope := "sd_id__btypescold")
    written, wide = (explorer.compute(**explorer.opening | {slope: k}) for k in (1, 30))
    assert wide.outside > written.outside + 0.1
    assert wide.bands.levels == ("curse", "scold", "shout")
    assert_allclose(wide.bands.quantiles[:, ::2], written.bands.quantiles[:, ::2])


@pytest.mark.parametrize(
    ("days", "said"),
    [
        (SLEEP.days, "most in the rows where that is 9, and not at all where it is 0."),
        (SLEEP.days - 6.5, "most in the rows where that is -6.5, and least where it is -0.5."),
        (SLEEP.days % 2 - 0.5, "±0.5 in every row."),
        (SLEEP.days + 2000, "Think about centring the predictor."),
    ],
)
def test_what_a_slope_does_follows_from_its_predictor(days, said):
    explorer = OwnModel(sleep(known(20, 5), data=SLEEP.assign(days=days)))
    assert explorer.tries[0].notice.endswith(said)


def test_the_bands_and_the_share_outside_are_those_of_algebra():
    flat = SLEEP.assign(days=SLEEP.days % 2)
    model = sleep(cp.discrete([5], [1]), "reaction ~ days + (1 | subject)", flat)
    explorer = OwnModel(model, plausible=(155, 355))  # At × 10 the SD is 54.
    explorer.set(sd_subject__Intercept=10)
    assert 0.06 <= explorer.result.outside < 0.07
    exact = stats.norm([250, 260], np.hypot(50, 20)).ppf([[0.05], [0.5], [0.95]])
    assert_allclose(explorer.result.bands.quantiles[::2], exact, atol=5)


def test_a_range_for_each_row():
    line = 250 + 10 * SLEEP.days
    explorer = OwnModel(sleep(known(1e-6, 1e-6)), plausible=(line - 20, line + 20))
    assert abs(explorer.result.outside - 2 * stats.norm.cdf(-1)) < 0.01


def test_a_model_without_terms_is_refused():
    with pytest.raises(ValueError, match=r"a term such as \(1 \| g\)"):
        OwnModel(Case("sleep", "reaction ~ days").model())


def run_template(names, case, without="$^"):
    """Run the lesson's template with another model in it, and return the texts that it folds."""
    cells = notebooks.read(course_root() / "lessons/12_project.ipynb").cells
    [source] = [c.source for c in cells if c.cell_type == "code" and "my_formula =" in c.source]
    values = """my_data, my_formula, my_family = case.frame(), case.formula, case.family
my_priors, my_range = case.prior, None
"""
    source = re.sub(without, "", re.sub(r"my_data =.*\n(?=mine =)", values, source, flags=re.S))
    texts = {}
    names |= {"cp": cp, "case": case, "display": repr, "folded": texts.__setitem__}
    names["explorers"] = explorers
    exec(source, names)
    return texts


@pytest.mark.parametrize("name", ["trials", "ratings", "shifted"])
def test_the_templates_lines_can_be_copied_into_its_priors(name):
    code = run_template(names := {}, CASES[name])["My code"]
    lines = re.findall(r'set_prior\("[^"]*"(, class = "sd".*\))', code)
    assert len(lines) == len(names["mine"].of_kind("sd"))
    for line, scale in zip(lines, names["mine"].of_kind("sd"), strict=True):
        model = CASES[name]._replace(prior=f'set_prior("lognormal(-2, 0.5)"{line}').model()
        assert {one.name for one in model.of_kind("sd")} - model.defaults == {scale.name}


def test_the_template_takes_a_model_that_cannot_be_simulated():
    texts = run_template({}, CASES["y ~ s(x) + (1 + x | g)"], without=".*export.*")
    assert "SD of x by g" in texts["My paragraph"]


def test_no_other_cell_can_show_the_model_of_an_earlier_run():
    cells = notebooks.read(course_root() / "lessons/12_project.ipynb").cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    [template] = [source for source in code if re.search(r"\b(mine|my_\w+)\b", source)]
    assert "explorers.OwnModel(mine" in template
