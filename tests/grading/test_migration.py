"""Results folders that release 5f67c83 made, and that were then changed by hand.

In the Canvas class, the instructor gave Cy's PDF 7.5 with a note and a column of their own, gave
Ed's PDF (of no known sheet) 2, added a row for a guest, and changed the first Ana's upload from 10
to 18 of 20. After grading again, they gave Bo 8,5 on sheet 02, and typed 6 for Ed and EX for the
second Ana into the upload. In the Moodle class they typed a comment and a grade into the upload.
"""

import tarfile
from pathlib import Path

import pytest
from classroom import run_grade, save, scoring

ONE, TWO = "01_covariance", "02_joint_prior"
SHEET_ONE = {"Di Wu": "8", "ekbo": "6", "Guest": "4", "liana (101)": "9", "liana (107)": "4"}
SHEET_ONE |= {"müllerzoë": "", "pocy": "7.5", "yied": "3"}


@pytest.fixture
def stored(tmp_path):
    with tarfile.open(Path(__file__).parent / "stored/results-format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def require_whole(outcome):
    assert outcome.status == 0, outcome.said
    assert outcome.scores(ONE) == SHEET_ONE
    assert outcome.scores(TWO) == {"ekbo": "8.5", "liana (101)": "9"}
    assert outcome.entered("Week 1 (77)").items() >= {101: 18, 102: 12, 103: 15, 106: 6}.items()
    assert outcome.entered("Sheet 02 (78)") == {101: 9, 102: 8.5}


def test_scores_notes_and_uploads_carry_over(stored):
    out = stored / "canvas/results"
    old = (out / "grades.csv").read_bytes()
    outcome = run_grade("--no-run", out=out)
    require_whole(outcome)
    assert 107 not in outcome.entered("Week 1 (77)") and "already has EX" in outcome.said
    (cy,) = (row for row in outcome.rows("marks") if row["student"] == "pocy")
    assert (cy["note"], cy["seen"]) == ("On paper; may be a copy.", "yes")
    assert "a copy" not in outcome.page("pocy") and "return R</pre>" in outcome.page("ekbo")
    assert [row["old score"] for row in outcome.rows("marks") if row["old score"]] == ["2"]
    assert (out / "earlier/2/grades.csv").read_bytes() == old


def test_the_old_command_still_works_and_late_work_is_added(stored):
    old = stored / "canvas"
    words = [old / "download.zip", old / "Di Wu.ipynb", "--gradebook", old / "export.csv"]
    outcome = run_grade(*words, "--column", "01=Week 1", "--no-run", out=old / "results")
    require_whole(outcome)
    assert not outcome.lines("Set aside") and len(outcome.lines("Grading")) == 3
    late = run_grade(save(stored / "u102.ipynb", scoring(7)), "--no-run", out=outcome.out)
    assert late.lines("Changed") == [f"ekbo, {ONE}: 6 is now 7."]


def test_a_moodle_comment_and_grade_carry_over(stored):
    out = stored / "moodle/results"
    outcome = run_grade(save(stored / "Cy Po.ipynb", scoring(7)), "--no-run", out=out)
    assert outcome.entered() == {11: 5, 12: 9, 13: 7} and "Well argued." in outcome.page("Ana_Li")


@pytest.mark.parametrize("moves", range(5))
def test_a_migration_that_was_stopped_is_finished(stored, monkeypatch, moves):
    steps, replace = iter(range(moves)), Path.replace

    def stopping(path, target):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        return replace(path, target)

    out = stored / "canvas/results"
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", stopping)
        assert run_grade("--no-run", out=out).status == 130
    require_whole(outcome := run_grade("--no-run", out=out))
    assert len(outcome.rows("marks")) == 6
