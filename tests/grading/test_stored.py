"""What release d7de439 wrote: posted homework, answered sheets, and results folders of format 2.

`term` has four homeworks. Sheet 01 has a PDF that was marked on paper, a withdrawn file, and
Di's unchecked notebook, whose run lacked a package. week3 and week4 both have the questions
`question1` and `reflection`. In `borrowed`, week4 was graded by week3's key. In `swapped`, week3
was given week4's. `late` has answered notebooks that no folder has seen.

`format-3` is that term, after week3's prompt was mended and Ana had sent a new reflection.
"""

import json
import tarfile
from pathlib import Path

import pytest
from classroom import run_grade

from covcourse.grading.record import stored

LEDGER = ".covcourse-grading.json"
SCORES = {
    "01_covariance": {"ekbo": "6", "liana": "10", "pocy": "7.5", "wudi": "8"},
    "02_joint_prior": {"ekbo": "8", "liana": "9"},
    "week3": {"ekbo": "2.5", "liana": "6"},
    "week4": {"ekbo": "", "liana": "5"},
}


@pytest.fixture(autouse=True)
def unpacked(tmp_path, monkeypatch):
    for number in (2, 3):
        with tarfile.open(Path(__file__).parent / f"stored/results-format-{number}.tar.xz") as tar:
            tar.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def grade(out, *words):
    return run_grade(*words, "--no-run", out=Path(out))


def test_a_term_opens_whole():
    uploads = {path: path.read_bytes() for path in Path("term").glob("gradebook*.csv")}
    pages, marks = set(Path("term").rglob("*.html")), Path("term/marks.csv").read_bytes()
    for _ in range(2):
        outcome = grade("term")
        assert {name: outcome.scores(name) for name in SCORES} == SCORES
        assert not outcome.lines("Changed") and "no_such_package" in outcome.said
        assert len(uploads) == 4 and all(path.read_bytes() == uploads[path] for path in uploads)
        assert set(Path("term").rglob("*.html")) == pages and "Well put." in outcome.page("liana")
        assert Path("term/marks.csv").read_bytes() == marks
    assert grade("term", "--restore", "Bo Ek.ipynb").entered()[2] == 10


def test_every_stored_field_is_read_and_written_back():
    old = json.loads(Path("term", LEDGER).read_bytes())
    new = json.loads(stored.content(stored.ledger(old)))
    markings = [entry["marking"] for entry in old["entries"] if entry["marking"]]
    assert any(marking["hindered"] for marking in markings)
    for marking in markings:  # Format 2 also stored some items that were always empty.
        marking["lines"] = [line[:8] for line in marking["lines"]]
        marking["remarks"] = [remark[:2] for remark in marking["remarks"]]
    assert all(new[key] == old[key] for key in ("entries", "export", "scores", "written"))
    assert all(new["homework"][name].items() >= old["homework"][name].items() for name in SCORES)


def test_answered_sheets_are_graded_by_their_records():
    outcome = grade("term", "late/u3.ipynb", "late/u4.ipynb")
    rows = [row for row in outcome.rows("questions") if row["student"] in ("pocy", "wudi")]
    right = [(row["student"], row["assignment"]) for row in rows if row["verdict"] == "right"]
    assert right.count(("pocy", "week3")) == right.count(("wudi", "week4")) == 2
    assert grade("new", "sheet02").scores() == SCORES["02_joint_prior"]


@pytest.mark.parametrize(
    "folder, name, prompt, score",
    [("borrowed", "week4", "What is the prior SD", "5"), ("swapped", "week3", "How many", "6")],
)
def test_a_key_that_was_borrowed_is_found(folder, name, prompt, score):
    ledger, refused = Path(folder, LEDGER).read_bytes(), grade(folder)
    assert refused.status == 1 and f"for {name} does not fit" in refused.said
    assert prompt in refused.said and "Give --assignment the TOML file" in refused.said
    assert Path(folder, LEDGER).read_bytes() == ledger
    mended = grade(folder, "--assignment", f"{name}.toml")
    assert mended.scores(name)["liana"] == score and mended.lines("Changed")
    assert grade(folder).scores("week3")["ekbo"] == "2.5"


def test_notebooks_that_are_posted_already_get_their_own_keys():
    assert "fits no homework" in grade("new", "week4", "--assignment", "week3.toml").said
    keys = ["--assignment", "week4.toml", "--assignment", "week3.toml"]
    rows = grade("new", "week3", "week4", *keys).rows("questions")
    scores = [row["score"] for row in rows if row["question"] == "question1"]
    assert scores == ["0", "0", "2", "2"]


def test_format_3_is_read_whole():
    old = json.loads(Path("format-3", LEDGER).read_bytes())
    assert json.loads(stored.content(stored.ledger(old))) == old
    outcome = grade("format-3")
    assert {name: outcome.scores(name) for name in SCORES} == SCORES
    assert "reflection was for an earlier answer" in outcome.said
