import json
import textwrap

import numpy as np
import pytest
from answers import OTHER_RIGHT, WRONG_DESIGNS
from classroom import answered
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from scipy import stats

import covprior as cp
from covcourse.authoring import notebooks
from covcourse.exercises import Sheet, bank
from covcourse.exercises.collect import arguments, collect
from covcourse.exercises.questions import STANDARD_ERRORS, Choice, Design

ALL = {q.name: (sheet, q) for sheet in bank.sheets() for q in bank.questions(sheet)}
every_question = pytest.mark.parametrize("name", ALL)


def judge(name, answer, grading=False):
    """Judge by way of JSON, as the grader does."""
    question = ALL[name][1]
    collected = collect({name: answer}, name, question.calls(grading))
    return question.judge(json.loads(json.dumps(collected)), grading)


def test_names_are_unique_and_sheets_are_full():
    assert len(ALL) == sum(len(bank.questions(sheet)) for sheet in bank.sheets())
    for sheet in bank.sheets():
        assert len(bank.questions(sheet)) >= 5
        assert len({type(question) for question in bank.questions(sheet)}) >= 3


@every_question
def test_the_model_answer_passes_by_itself(name):
    cells = answered(ALL[name][0])["cells"]
    (source,) = [
        c["source"] for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == name
    ]
    namespace = {"np": np, "stats": stats, "cp": cp}
    exec(source, namespace)
    assert judge(name, namespace[name], grading=True).status == "right"


@every_question
def test_another_right_answer_passes(name):
    verdict = judge(name, OTHER_RIGHT[name], grading=True)
    assert verdict.status == "right", verdict


@every_question
def test_each_known_mistake_gets_its_own_feedback(name):
    question = ALL[name][1]
    if isinstance(question, Choice):
        wrong = {feedback: letter for letter, feedback in question.mistakes.items()}
        assert sorted([question.answer, *question.mistakes]) == list("ABCD")
    elif isinstance(question, Design):
        wrong = dict(zip(question.mistakes, WRONG_DESIGNS[name], strict=True))
    else:
        wrong = question.mistakes
    assert len(wrong) >= 2
    for feedback, answer in wrong.items():
        verdict = judge(name, answer)
        assert (verdict.status, verdict.mistake) == ("wrong", feedback)


@every_question
def test_each_question_points_to_a_real_section(name):
    sheet, question = ALL[name]
    lesson = notebooks.read(notebooks.sheet_path(sheet, "lessons"))
    assert f"## {question.section}" in "\n".join(c.source for c in lesson.cells).splitlines()


@pytest.mark.parametrize("name", [n for n, (_, q) in ALL.items() if getattr(q, "error", None)])
def test_a_right_simulation_fails_less_than_once_in_a_million(name):
    question, risk = ALL[name][1], 0
    for args in map(arguments, question.calls(grading=True)):
        n, p, slack = args[-2], question.answer(*args), STANDARD_ERRORS * question.error(*args)
        truth = OTHER_RIGHT[name](*args[:-2], 1_000_000, args[-1])
        assert abs(truth - p) < 0.0025
        risk += stats.binom(n, truth).cdf(n * (p - slack)) + stats.binom(n, truth).sf(
            n * (p + slack)
        )
    assert risk < 1e-6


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
        ("share_above", lambda *args: 100 * OTHER_RIGHT["share_above"](*args), "percentage"),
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
