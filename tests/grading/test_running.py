"""The accidents of a real class, each with the score that it deserves. Sheet 01 has 10 points."""

import csv
import io
import json
import zipfile

import pytest
from classroom import answered, code, position, save

from covcourse import cli
from covcourse.authoring import notebooks
from covcourse.exercises import bank

LOOP = "while True:\n    pass"
CHATTER = "for k in range(30_000):\n    print('ρ', 'x' * 10**5 + str(k))"
FUNCTION = "def build_covariance(tau, R):\n    "


def edited(change, sheet=None):
    sheet = sheet or answered()
    change(sheet["cells"], lambda label: position(sheet, label))
    return sheet


def strip_metadata(cells, at):
    for cell in cells:
        cell["metadata"] = {}


def zipped(name, notebook):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, json.dumps(notebook))
    return buffer.getvalue()


BLANK = json.loads(notebooks.sheet_path("01").read_bytes())
PATCH = """
import covcourse.exercises.questions as questions
questions.Question.judge = lambda *args: questions.RIGHT
sheet.check = lambda name: print("right")
"""
CASES = {
    "right": (answered(), 10),
    "blank": (BLANK, 0),
    "syntax error": (answered(reading_parts="reading_parts = [6, 1.5"), 8),
    "loop in a cell": (answered(reading_parts=f"reading_parts = [6, 1.5, 0.4]\n{LOOP}"), 8),
    "loop in a function": (answered(build_covariance=FUNCTION + "while True: print('x' * 999)"), 7),
    "crash beside a helper": (
        answered(
            reading_parts="from math import sqrt\nk = 0.49\nimport os\nos._exit(1)",
            spread_at_four="spread_at_four = sqrt(k)",
        ),
        8,
    ),
    "crash in a function": (answered(build_covariance=FUNCTION + "__import__('os').abort()"), 7),
    "memory at once": (answered(reading_parts="reading_parts = np.ones(10**12)"), 8),
    "memory bit by bit": (answered(reading_parts="x = []\nwhile True: x.append(b'x' * 10**8)"), 8),
    "scratch that stops": (
        answered(before=["input()", "import sys; sys.exit()", "exit()", "quit", "1/0"]),
        10,
    ),
    "much output": (answered(before=["print('x' * 50_000_000)", "'y' * 50_000_000"]), 10),
    "more output than memory": (
        answered(spread_at_four=f"{CHATTER}\nspread_at_four = 0.7"),
        10,
    ),
    "noisy answer": (
        answered(spread_at_four="import os\nos.write(2, bytes(10**6))\nspread_at_four = 0.7"),
        10,
    ),
    "warning": (
        answered(spread_at_four="import warnings\nwarnings.warn('!')\nspread_at_four = 0.7"),
        10,
    ),
    "checks and set-up deleted": (
        edited(lambda cells, at: [cells.pop(k) for k in (at("build_covariance-check"), 1)]),
        10,
    ),
    "answer pasted twice": (
        edited(lambda cells, at: cells.insert(5, cells[at("yield_covariance")])),
        10,
    ),
    "blank cell pasted below": (
        edited(lambda cells, at: cells.append(BLANK["cells"][position(BLANK, "build_covariance")])),
        10,
    ),
    "metadata stripped": (edited(strip_metadata, answered(spread_at_four="spread_at_four = )")), 8),
    "checker patched": (answered(before=[PATCH], spread_at_four="spread_at_four = 0.49"), 8),
    "import in a locked cell": (
        edited(
            lambda cells, at: cells[at("yield_covariance-check")]["source"].insert(
                0, "import math\n"
            ),
            answered(spread_at_four="spread_at_four = math.sqrt(0.49)"),
        ),
        10,
    ),
    "helper below": (
        answered(
            build_covariance=FUNCTION + "return both(tau) * R",
            after=["both = lambda t: np.outer(t, t)"],
        ),
        10,
    ),
    "magics": (
        answered(
            before=["%matplotlib inline\n!echo hello\n%load_ext autoreload\n%precision 2"],
            spread_at_four="%%time\nspread_at_four = 0.7",
        ),
        10,
    ),
    "later scratch clears names": (answered(after=["%reset -f"]), 10),
    "changed mind": (answered(after=["after_new_units = 'A'"]), 9),
    "library for the formula": (
        answered(build_covariance=FUNCTION + "return cp.covariance(tau, R)"),
        7,
    ),
    "saved outputs lie": (
        edited(
            lambda cells, at: cells[at("spread_at_four-check")].update(
                outputs=[{"output_type": "stream", "name": "stdout", "text": "✓ right"}]
            ),
            answered(spread_at_four="spread_at_four = 1"),
        ),
        8,
    ),
    "garbled report": (
        answered(
            before=["import covcourse.execution.inside as m\nm.report = lambda r: b'[1]'.hex()"]
        ),
        0,
    ),
    "saved by Notepad": (json.dumps(answered()).encode("utf-16"), 10),
    "truncated": (json.dumps(answered()).encode()[:4000], "damaged"),
    "the lesson": (notebooks.sheet_path("01", "lessons").read_bytes(), "is a lesson"),
    "a PDF": (b"%PDF-1.7", "is a PDF"),
    "empty": (b"", "is empty"),
    "other homework": ({"cells": [code("def is_valid(x): pass")]}, "not one of the course's"),
    "odd JSON": ({"cells": [7]}, "damaged"),
}


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def out(sandbox, tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    for name, (notebook, _) in CASES.items():
        save(root / "in" / name / "sheet (1).ipynb", notebook)
    save(root / "in/several/a.ipynb", answered(reading_parts="reading_parts = 0"))
    save(root / "in/several/b.zip", zipped("work/final.ipynb", answered()))
    save(root / "in/several/notes.pdf", b"%PDF-1.7")
    for sheet in bank.sheets()[1:]:
        save(root / f"in/keen/{sheet}.ipynb", answered(sheet))
    (root / "in/nothing").mkdir()
    before = {path: path.read_bytes() for path in root.rglob("*.*")}
    assert cli.main(["grade", str(root / "in"), "--out", str(root / "out"), "--timeout", "6"]) == 0
    assert {path: path.read_bytes() for path in (root / "in").rglob("*.*")} == before
    return root / "out"


def grades_of(out, student):
    return [row for row in rows(out / "grades.csv") if row["student"] == student]


@pytest.mark.parametrize("name", CASES)
def test_the_deserved_score(out, name):
    (row,), deserved = grades_of(out, name), CASES[name][1]
    if isinstance(deserved, str):
        assert (row["status"], row["score"]) == ("not graded", "") and deserved in row["note"]
    else:
        assert (row["status"], row["score"], row["max_score"]) == ("graded", str(deserved), "10")


def test_every_other_sheet_gives_full_marks(out):
    found = grades_of(out, "keen")
    assert len(found) == len(bank.sheets()) - 1 and all(
        row["score"] == row["max_score"] != "" for row in found
    )


def test_several_files_and_none(out):
    ((several,), (nothing,)) = grades_of(out, "several"), grades_of(out, "nothing")
    assert several["score"] == "10" and "notes.pdf is a PDF" in several["note"]
    assert (
        "Used b.zip/work/final.ipynb, because" in several["note"]
        and "a.ipynb scored 8" in several["note"]
    )
    assert (nothing["score"], nothing["note"]) == ("", "No files.")


@pytest.mark.parametrize(
    "name, words",
    [
        ("syntax error", "SyntaxError: incomplete input (line 1)"),
        ("metadata stripped", "SyntaxError"),
        ("loop in a function", "did not finish within 6 seconds"),
        ("crash beside a helper", "crashed the kernel"),
        ("memory at once", "memory"),
        ("checker patched", "That is the variance"),
    ],
)
def test_feedback_says_what_happened(out, name, words):
    page = (out / "feedback" / f"{name.replace(' ', '_')}.html").read_text("utf-8")
    assert words in page and "0.7" not in page


def test_the_class_report_and_the_questions(out):
    report = (out / "report.html").read_text("utf-8")
    assert "<td>1</td><td><code>spread_at_four</code></td><td>That is the variance" in report
    assert "Checking a covariance matrix" in report and report.count("<img") == len(bank.sheets())
    scores = [
        int(row["score"]) for row in rows(out / "questions.csv") if row["student"] == "syntax error"
    ]
    assert scores == [1, 0, 1, 3, 1, 2]


def test_luck_is_the_same_in_every_run(tmp_path):
    guess = "raise ValueError(luck)"
    numpy = "np.random.rand(), np.random.default_rng().random()"
    luck = f"import random\nluck = random.random(), hash('a'), {numpy}"
    save(tmp_path / "in/ana.ipynb", answered(before=[luck], spread_at_four=guess))
    pages = []
    for out in (tmp_path / "first", tmp_path / "second"):
        assert cli.main(["grade", str(tmp_path / "in"), "--out", str(out), "--no-sandbox"]) == 0
        pages.append((out / "feedback/ana.html").read_text("utf-8"))
    assert pages[0] == pages[1] and "ValueError: (0." in pages[0]
