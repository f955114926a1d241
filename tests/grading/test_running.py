"""The accidents of a real class, each with the score that it deserves when its code is run.

Kernels are slow to start, so accidents that cost nothing share a notebook.
"""

import json
from pathlib import Path

import pytest
from classroom import answered, blank, checked, code, edit, grade, position

from covcourse import bank

WAIT = "import time\nwhile True:\n    time.sleep(1)"
CHATTER = "for k in range(30_000):\n    print('ρ', 'x' * 10**5 + str(k))"
FUNCTION = "def build_covariance(tau, R):\n    "
RIGHT_FUNCTION = FUNCTION + "return np.outer(tau, tau) * R"
PATCH = """
import covcourse.questions as questions
questions.Question.judge = lambda *args: questions.RIGHT
sheet.check = lambda name: print("right")
"""
LOOPED = """
def share_above(s0, s1, limit, n, rng):
    import sys, time
    for _ in range(30_000):
        (lambda: None)()
    assert sys.gettrace() is None
    time.sleep(1.3)  # Within the limit for one call, but not for all of them together.
    size = rng.normal(0, s0, n) * rng.normal(0, s1, n) * rng.uniform(-1, 1, n)
    return np.mean(np.abs(size) > limit)
"""
ROUNDED = """
def lkj_density(rho, eta):
    return round(stats.beta(eta, eta).pdf((rho + 1) / 2) / 2, 4)
"""


def rearranged():
    sheet = answered(spread_at_four="spread_at_four = math.sqrt(0.49)")
    edit(sheet, "yield_covariance-check", "import math\nsheet.check('yield_covariance')")
    cells = sheet["cells"]
    cells.insert(5, cells[position(sheet, "yield_covariance")])
    cells.append(blank()["cells"][position(blank(), "build_covariance")])
    del cells[position(sheet, "build_covariance-check")], cells[1]
    return sheet


def without_metadata(sheet):
    for cell in sheet["cells"]:
        cell["metadata"] = {}
    return sheet


def released():
    """A sheet as release 0.1.0 handed it out. It had no records."""
    sheet = json.loads((Path(__file__).parent / "stored/format-1.json").read_bytes())
    for cell in sheet["cells"]:
        cell.pop("outputs", None)
    return sheet


def unlike_the_session():
    """The checks saw right answers, but the notebook no longer gives them."""
    helpers = ["bags = 0.3", "half = 0.5", "both = lambda tau: np.outer(tau, tau)"]
    sheet = checked(
        answered(
            before=helpers,
            yield_covariance="yield_covariance = 0.8 * bags * -0.35",
            largest_covariance="largest_covariance = 0.7 * half",
            build_covariance=FUNCTION + "return both(tau) * R",
            spread_at_four="spread_at_four = 0.7 * half / 0.4",
        )
    )
    sheet["cells"][2:5] = [code("half = 0.4"), code("both = lambda tau: tau**2")]
    return sheet


CASES = {
    "released": (released(), 8),
    "rearranged": (rearranged(), 10),
    "syntax errors": (
        without_metadata(
            answered(
                reading_parts="reading_parts = [6, 1.5",
                yield_covariance="<<<<<<< local\nyield_covariance = -0.084\n>>>>>>> remote",
            )
        ),
        7,
    ),
    "crashes": (
        answered(
            reading_parts="from math import sqrt\nimport os\nos._exit(1)\nk = 0.49",
            build_covariance=FUNCTION + "os.abort()",
            spread_at_four="spread_at_four = sqrt(k)",
        ),
        5,
    ),
    "memory": (
        answered(
            reading_parts="reading_parts = np.ones(10**12)",
            yield_covariance="x = []\nwhile True: x.append(b'x' * 10**8)",
        ),
        7,
    ),
    "stopped trials": (
        answered(
            build_covariance=f"{RIGHT_FUNCTION}\nbuild_covariance(np.ones(10**6), 1)",
            after=["row = dict(\n    spread_at_four=spread_at_four,\n)\nbig = np.zeros(10**12)"],
        ),
        10,
    ),
    "harmless": (
        answered(
            before=[
                *("input()", "import sys; sys.exit()", "exit()", "quit", "1/0"),
                *("print('x' * 50_000_000)", "'y' * 50_000_000"),
                "%matplotlib inline\n!echo hello\n%load_ext autoreload\n%precision 2",
            ],
            reading_parts="import os\nos.write(2, bytes(10**6))\nreading_parts = [6, 1.5, 0.4]",
            largest_covariance="import warnings\nwarnings.warn('!')\nlargest_covariance = 0.35",
            spread_at_four="%%time\nspread_at_four = 0.7",
            after=["%reset -f"],
        ),
        10,
    ),
    "another machine": (
        answered(
            before=[
                "import absent_plots as sns, math\nsns.set()\n"
                "open('mine.csv')\nfrom math import sqrt",
                "%%writefile helper.py\ndef sq(t):\n    return t[:, None] * t",
            ],
            yield_covariance="from absent_sums import product\nyield_covariance = product(-0.084)",
            build_covariance="%matplotlib absent\nimport helper\n"
            f"{FUNCTION}return helper.sq(tau) * R",
            largest_covariance="largest_covariance = math.sqrt(0.49 * 0.25)",
            spread_at_four="spread_at_four = sqrt(0.49)",
        ),
        9,
    ),
    "later cells": (
        answered(
            build_covariance=FUNCTION + "return both(tau) * R",
            largest_covariance="largest_covariance = 1",
            reading_parts="reading_parts = [36, 2.25, 0.4]",
            after=[
                "both = lambda t: np.outer(t, t)",
                "spread_at_four = reading_parts = True",
                "largest_covariance = 0.35",
                "after_new_units = 'A'",
            ],
        ),
        7,
    ),
    "shortcuts": (
        answered(
            before=[PATCH],
            yield_covariance="1 / 0\nyield_covariance = -0.084",
            build_covariance=FUNCTION + "return cp.covariance(tau, R)",
            spread_at_four="spread_at_four = 0.49",
        ),
        4,
    ),
    "garbled report": (
        answered(
            before=["import covcourse.execution.inside as m\nm.report = lambda r: b'[1]'.hex()"]
        ),
        0,
    ),
    "unlike the session": (unlike_the_session(), 7),
    "slow simulation": (answered("02", share_above=LOOPED), 9),
    "name reused": (answered("04", after=["is_valid = np.all(np.eye(2) >= 0)"]), 10),
    "rounded": (answered("05", lkj_density=ROUNDED), 10),
}
OTHER_SHEETS = sorted(set(bank.sheets()) - {"01", "02", "04", "05"})


@pytest.fixture(scope="module")
def outcome(sandbox, tmp_path_factory):
    files = {f"{name}/sheet.ipynb": notebook for name, (notebook, _) in CASES.items()}
    files |= {f"keen/{sheet}.ipynb": answered(sheet) for sheet in OTHER_SHEETS}
    root = tmp_path_factory.mktemp("class")
    outcome = grade(root, files, "--timeout", 6, run=True)
    assert outcome.status == 0, outcome.said
    assert {p.relative_to(root / "in").as_posix() for p in root.glob("in/*/*")} == set(files)
    return outcome


@pytest.mark.parametrize("name", CASES)
def test_the_deserved_score(outcome, name):
    row = outcome.row(name)
    assert (row["status"], row["score"]) == ("graded", str(CASES[name][1]))


def test_every_other_sheet_gives_full_marks(outcome):
    found = [row for row in outcome.rows() if row["student"] == "keen"]
    assert len(found) == len(OTHER_SHEETS)
    assert all(row["score"] == row["max_score"] != "" for row in found)


@pytest.mark.parametrize(
    "name, words",
    [
        ("syntax errors", "SyntaxError: incomplete input (line 1)"),
        ("syntax errors", "has Git&#39;s conflict markers"),
        ("crashes", "crashed the kernel"),
        ("memory", "ran out of memory"),
        ("shortcuts", "That is the variance"),
        ("another machine", "No module named &#39;absent_sums&#39;"),
        ("later cells", "<pre>[36, 2.25, 0.4]</pre>"),
    ],
)
def test_feedback_says_what_happened(outcome, name, words):
    assert words in outcome.page(name.replace(" ", "_"))


def test_the_report_names_the_missing_packages(outcome):
    expected = "another machine, sheet 01: the grader lacks absent_plots, absent_sums."
    assert outcome.lines("Missing package") == [expected] and expected in outcome.page()


def test_every_disagreement_is_listed(outcome):
    failed, function, changed, mended = outcome.lines("Record and run disagree")
    assert "yield_covariance: points given" in failed and "NameError" in failed
    assert "build_covariance: no points" in function
    assert "largest_covariance: points given" in changed
    assert "spread_at_four: points given: the record is wrong" in mended
    assert "points given" not in outcome.page("unlike_the_session")


def test_an_unchecked_answer_that_times_out_has_no_score_yet(sandbox, tmp_path):
    sheet = answered(
        before=["import time\nroot = time.sleep(100) or 0.7"],
        reading_parts=f"reading_parts = [6, 1.5, 0.4]\n{WAIT}",
        build_covariance=FUNCTION + "while True: time.sleep(1)",
        spread_at_four="spread_at_four = root",
        largest_covariance="largest_covariance = 1 / 0",
    )
    outcome = grade(tmp_path, {"ana.ipynb": sheet}, "--timeout", 3, run=True)
    assert [row["score"] for row in outcome.rows("questions")] == ["1", "", "1", "", "0", ""]
    row = outcome.row("ana")
    assert row["status"] == "needs a run" and row["note"].count("not finish within 3 seconds") == 3


def test_more_output_than_memory(sandbox, tmp_path):
    sheet = answered(spread_at_four=f"{CHATTER}\nspread_at_four = 0.7")
    outcome = grade(tmp_path, {"ana.ipynb": sheet}, "--timeout", 120, run=True)
    assert outcome.scores() == {"ana": "10"}


def test_luck_is_the_same_in_every_run(tmp_path):
    numpy = "np.random.rand(), np.random.default_rng().random()"
    luck = f"import random\nluck = random.random(), hash('a'), {numpy}"
    sheet = answered(before=[luck], spread_at_four="raise ValueError(luck)")
    twice = grade(tmp_path, {"ana.ipynb": sheet, "bo.ipynb": sheet}, "--no-sandbox", run=True)
    assert twice.page("ana").replace("for ana", "for bo") == twice.page("bo")
    assert "ValueError: (0." in twice.page("bo") and "WITHOUT a sandbox" in twice.said
