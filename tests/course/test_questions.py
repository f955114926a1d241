"""How answers are judged and explained, on the public sheets."""

import json
import textwrap

import answers
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from scipy import stats

import covprior as cp
from covcourse.authoring import notebooks
from covcourse.exercises import Sheet, bank
from covcourse.exercises.collect import collect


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
