"""How answers are judged and explained, on the public sheets."""

import json
import math
import re
import textwrap

import answers
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from scipy import stats

import covprior as cp
from covcourse import bank
from covcourse.authoring import notebooks
from covcourse.exercises import Sheet
from covcourse.questions import Design
from covcourse.questions.collect import collect


def judge(name, answer):
    """Judge by way of JSON, as the grader does."""
    question = bank.question(name)
    return question.judge(json.loads(json.dumps(collect({name: answer}, name, question.calls()))))


@pytest.mark.parametrize(
    "name, answer, words",
    [
        ("beyond_point_six", 20.8, "percentage"),
        ("beyond_point_six", "20.8%", "percentage"),
        ("beyond_point_six", (0, 208), "decimal comma"),
        ("beyond_point_six", "0,208", "decimal point"),
        ("beyond_point_six", "0.208", "quotes"),
        ("beyond_point_six", 0.21, "three significant"),
        ("beyond_point_six", -0.208, "sign"),
        ("beyond_point_six", float("nan"), "NaN"),
        ("beyond_point_six", None, "None"),
        ("beyond_point_six", 1j, "complex"),
        ("beyond_point_six", np.zeros(10**6), "1,000,000 numbers"),
        ("beyond_point_six", 10**400, "not a mistake I recognise"),
        ("reading_parts", [6, 1.5], "shape (3,)"),
        ("reading_parts", [6, [1.5, 0.4]], "different lengths"),
        ("reading_parts", [6, 1.5, ...], "still to be filled in"),
        ("same_density", "AB", "one letter"),
        ("same_density", 1, "from A to D"),
        ("cautious_lkj", 4, "cp.LKJ"),
        ("clinic_scale", stats.norm(0, 4), "0 or less"),
        ("clinic_scale", stats.kstwo(10), "families"),
        ("third_range", (0, 1), "must be a function"),
        ("third_range", lambda a, b: None, "`return` missing"),
        ("third_range", lambda a, b: a * b, "shape (2,)"),
        ("build_covariance", lambda tau, R: cp.covariance(tau, R), "does not count"),
        ("build_covariance", cp.covariance, "does not count"),
        (
            "share_above",
            lambda *args: 100 * answers.right(bank.question("share_above"))(*args),
            "percentage",
        ),
        ("is_valid", lambda R: True, "gave True"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_right_is_explained(name, answer, words):
    verdict = judge(name, answer)
    assert verdict.status == "wrong" and words in verdict.message


def run_in_ipython(*cells):
    """Run cells and return the text that they display. Any traceback fails the test."""
    shell = InteractiveShell.instance()
    shell.reset()
    with capture_output() as captured:
        for cell in cells:
            shell.run_cell(cell, store_history=True).raise_error()
    return [output.data for output in captured.outputs]


def test_an_error_shows_the_line_and_the_input():
    cell = """
        def third_range(a, b):
            reach = np.sqrt((1 - a**2) * (1 - b**2))
            centre = b / (1 / a)  # <b>
            return centre - reach, centre + reach
    """
    set_up = "import numpy as np\nfrom covcourse.exercises import Sheet"
    (shown,) = run_in_ipython(
        set_up, textwrap.dedent(cell), "Sheet('04', globals()).check('third_range')"
    )
    assert "third_range(0, 0) raised ZeroDivisionError" in shown["text/plain"]
    assert "Your line: centre = b / (1 / a)" in shown["text/plain"]
    assert "# &lt;b&gt;" in shown["text/html"]


@pytest.mark.parametrize("number", bank.sheets())
def test_an_untouched_sheet_says_not_answered_yet(number):
    cells = notebooks.read(notebooks.sheet_path(number)).cells
    *checks, score = run_in_ipython(*(c.source for c in cells if c.cell_type == "code"))
    assert [check["text/plain"] for check in checks] == [
        f"{question.name}: ○ not answered yet" for question in bank.questions(number)
    ]
    assert score["text/plain"].endswith(f" 0 of {sum(q.points for q in bank.questions(number))}")


def test_require_raises_for_nbgrader():
    with pytest.raises(AssertionError, match="variance"):
        Sheet("01", {"spread_at_four": 0.49}).require("spread_at_four")


def defined(name, code):
    namespace = {"np": np, "stats": stats, "cp": cp, "gamma": math.gamma}
    exec(code, namespace)
    return namespace[name]


@pytest.mark.parametrize(
    "name, code, mistake",
    [
        ("reading_parts", "[36, 2.25, 3.6 / (36 * 2.25)]", "by_variances+variances"),
        ("reading_parts", "[6, 1.5, 3.6 / 6 * 1.5]", "precedence"),
        ("build_covariance", "lambda tau, R: R @ np.diag(tau)", "columns_only"),
        ("build_covariance", "lambda tau, R: tau * R", "columns_only"),
        ("build_covariance", "lambda tau, R: np.diag(tau**2) @ R", "rows_twice"),
        (
            "third_range",
            "lambda a, b: a*b + np.array([-1, 1]) * np.sqrt(1-a*a)*(1-b*b)",
            "precedence",
        ),
        ("third_range", "lambda a, b: np.array([-1, 1]) * (1-a*a)*(1-b*b)", "centred+no_root"),
        ("is_valid", "lambda R: np.linalg.eigvalsh(R).all() > 0", "all_first"),
        ("is_valid", "lambda R: np.all(abs(np.triu(R, 1)) < 1)", "entries"),
        ("is_valid", "lambda R: np.linalg.det(R) > 0", "determinant"),
        (
            "lkj_density",
            "lambda r, eta: gamma(eta+.5)/np.sqrt(np.pi)*gamma(eta) * (1-r*r)**(eta-1)",
            "precedence",
        ),
        ("lkj_density", "lambda r, eta: 0.75 * (1-r*r)**(eta-1)", "fixed_constant"),
        ("wishart_wall", "np.exp(-1/18)", "identity"),
        ("wishart_wall", "1 - np.exp(-3)", "other_tail"),
        ("wishart_wall", "0.95", "other_tail"),
        ("non_centred", "lambda tau, L, u: np.diag(tau) @ L @ u", "as_column"),
        ("stan_mean_scale", "[5, 3]", "rate_as_mean+size_as_mean"),
        ("spread_at_four", "0.89", "no_covariance+variance"),
        ("spread_at_four", "0.94", "no_covariance"),
        ("yield_covariance", "-0.84", "decimal_point"),
        ("covariance_sd", "0.35", "rounded"),
        ("covariance_sd", "0.3512", ""),
        ("covariance_sd", "0.34", ""),
        ("groups_needed", "63", "subtracted"),
        ("chance_within", "lambda q, eta, limit: 0", ""),
        ("mean_variance", "(0.8 * 1.5)**2", "squared_mean"),
        ("covariance_sd", "0.8*1.5 * 0.8*0.4 / np.sqrt(3)", "squared_means"),
        ("score_sd", "np.sqrt((0.8*4)**2 + 100 * (0.8*1.2)**2 + 9)", "squared_means"),
        ("effect_error", "np.sqrt(2 * (45**2/30 + 24**2/12 + 90**2/180))", "all_doubled"),
        ("accuracy_range", "1 / (1 + np.exp(np.log(4) + np.array([-1.2, 1.2])))", "no_minus"),
    ],
)
def test_a_mistake_is_named_as_a_learner_types_it(name, code, mistake):
    verdict = judge(name, defined(name, f"{name} = {code}"))
    assert verdict.status != "right" and verdict.mistake == mistake
    assert ("significant" in verdict.message) == (mistake == "rounded")


def test_a_chance_number_is_seldom_given_a_name():
    rng, named = np.random.default_rng(0), []
    for name in ["yield_covariance", "spread_at_four", "covariance_sd", "centred_rho", "score_sd"]:
        (answer,) = bank.question(name).answer
        named += [judge(name, answer * 4 ** rng.uniform(-1, 1)).mistake for _ in range(60)]
    assert np.mean([bool(mistake) for mistake in named]) < 0.05


def test_a_boundary_that_is_met_exactly_is_met():
    for within, prob in [(0.7, 0.95), (0.3, 0.65)]:
        prior = cp.LKJ.from_statement(dim=2, within=within, prob=prob)
        assert judge("cautious_lkj", prior).status == "right"
        assert judge("cautious_lkj", defined("x", f"x = cp.{prior!r}")).status == "right"
    assert judge("cautious_lkj", cp.LKJ(dim=2, eta=3)).mistake == "too_loose"


def test_the_example_is_the_smallest_with_unequal_sizes():
    message = judge("non_centred", lambda tau, L, u: np.diag(tau) @ L @ u).message
    assert "have shapes (2,), (2, 2), (3, 2)" in message
    message = judge("build_covariance", lambda tau, R: R).message
    assert len(re.findall(r"\d[\d.]*", message)) == 2 + 4 + 4


@pytest.mark.parametrize(
    "name, code, words",
    [
        ("yield_covariance", "-0,084", "decimal comma"),
        ("yield_covariance", "−0.084", "printed symbol"),
        ("yield_covariance", "0.8 * 0.3(-0.35)", "needs its *"),
        ("after_new_units", "C", "needs quotes"),
        ("after_new_units", "“C”", "curly quotes"),
        ("spread_at_four", "0.49^0.5", "not a power"),
        ("spread_at_four", "sqrt(0.49)  # 7^2", "np.sqrt"),
        ("spread_at_four", "70%", "percent sign"),
        ("reading_parts", "c(6, 1.5, 0.4)", "That is R"),
        ("reading_parts", "[6, 1.5, rho]", "name 'rho' is not defined"),
    ],
)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_a_cell_that_cannot_run_is_explained(name, code, words):
    run_in_ipython("from covcourse.exercises import Sheet\nsheet = Sheet('01', globals())")
    with capture_output() as captured:
        for cell in (f"{name} = {code}", f"sheet.check('{name}')"):
            InteractiveShell.instance().run_cell(cell, store_history=True)
    assert words in captured.outputs[-1].data["text/plain"]


SHARE = """def share_above(s0, s1, limit, n, rng):
    tau = abs(s0 * rng.normal(0, 1, n) * s1 * rng.normal(size=n))
    return np.mean(abs(tau * {}) > limit)"""


@pytest.mark.parametrize(
    "name, cell, words, said",
    [
        ("mean_variance", "mean_variance = (15^2) / 100", "not a power", True),
        ("mean_variance", "mean_variance = 3^2", "not a power", True),
        ("mean_variance", "mean_variance = 3^2", "factor s is missing", False),  # It gives 1.
        ("mean_variance", "mean_variance = 1", "factor s is missing", True),
        ("mean_variance", "mean_variance = 2.25  # 1.5^2", "not a power", False),
        ("mean_variance", "mean_variance = 7.77  # 1.5^2", "not a power", False),
        ("clinic_scale", "clinic_scale = cp.half_normal(8) / 1.96", "inside its brackets", True),
        ("share_above", SHARE.format("rng.uniform(-1, 1)"), "one draw", True),
        ("share_above", SHARE.format("rng.normal(0, s1)"), "one draw", True),
        ("share_above", SHARE.format("rng.normal(0, tau)"), "one draw", False),
        ("share_above", SHARE.format("rng.uniform(n, -1, 0.5)"), "it comes last", True),
        ("share_above", SHARE.format("rng.uniform(-3, 3, n)"), "one draw", False),
        ("share_above", SHARE.format("[rng.uniform(-3, 3) for _ in tau]"), "one draw", False),
        ("share_above", SHARE.format("rng.normal(0, tau - 1)"), "SD is negative", True),
    ],
)
def test_a_slip_that_only_the_code_shows(name, cell, words, said):
    run_in_ipython(
        "import numpy as np, covprior as cp\nfrom covcourse.exercises import Sheet",
        "sheet = Sheet('02', globals())",
    )
    with capture_output() as captured:
        for code in (cell, f"sheet.check('{name}')"):
            InteractiveShell.instance().run_cell(code, store_history=True)
    assert (words in captured.outputs[-1].data["text/plain"]) == said


def test_a_design_can_be_text():
    question = Design(
        **{"title": "", "points": 1, "section": "", "prompt": "", "hints": ("", ""), "worked": ""},
        kind="str",
        fault=lambda text: None if "lkj(2)" in text else "no_lkj",
        mistakes={"no_lkj": "The correlation has no prior."},
    )
    verdicts = [question.judge(collect({"x": x}, "x", None)) for x in ("lkj(2)", "sd", 2, ...)]
    assert [verdict.status for verdict in verdicts] == ["right", "wrong", "wrong", "unanswered"]
    assert verdicts[1].mistake == "no_lkj" and "I need text" in verdicts[2].message
