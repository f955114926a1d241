"""The instructor's week: late work, changes by hand, and copies."""

import json
import tempfile

import pytest
from classroom import (
    answered,
    blank,
    canvas,
    checked,
    grade,
    moodle,
    run_grade,
    save,
    scoring,
    spreadsheet,
)

from covcourse.authoring import notebooks, sheets

BOOK = canvas({1: "Li, Ana", 2: "Ek, Bo", 3: "Po, Cy", 4: "Wu, Di"})
FILES = {
    "liana_1_91_x.ipynb": scoring(5),
    "ekbo_2_92_x.ipynb": scoring(6),
    "pocy_3_93_x.pdf": b"%PDF",
}


def retype(outcome, name, change, **form):
    """Open a spreadsheet, change its rows, and save it."""
    rows = outcome.rows(name)
    change(rows)
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    cells = [[row.get(heading, "") for heading in headings] for row in rows]
    save(outcome.out / f"{name}.csv", spreadsheet([headings, *cells], **form))


def test_late_work_is_added_and_changes_by_hand_are_kept(tmp_path):
    first = grade(tmp_path, FILES, book=BOOK, name="in.zip")
    retype(first, "gradebook", lambda rows: rows[1].update({"Sheet 01 (77)": "9"}))
    by_hand = {"score": "7,5", "note": "On paper.", "Seen": "yes"}
    retype(first, "grades", lambda rows: rows[2].update(by_hand), separator=";")
    typed = (first.out / "grades.csv").read_bytes()
    late = [save(tmp_path / f"{name}.ipynb", scoring(8)) for name in ("Di Wu", "u2")]
    for _ in range(2):
        again = grade(tmp_path, FILES, *late, book=BOOK, name="in.zip")
        assert again.entered() == {1: 9, 2: 8, 3: 7.5, 4: 8}
        assert again.scores() == {"Di Wu": "8", "ekbo": "8", "liana": "5", "pocy": "7.5"}
        assert (again.row("pocy")["note"], again.row("pocy")["Seen"]) == ("On paper.", "yes")
        assert len(again.lines("Kept")) == 2 and "instructor set this" in again.page("pocy")
    assert (again.out / "earlier/1/grades.csv").read_bytes() == typed

    retype(again, "gradebook", lambda rows: rows[1].update({"Sheet 01 (77)": ""}))
    assert grade(tmp_path, FILES, *late, name="in.zip").entered() == {1: 5, 2: 8, 3: 7.5, 4: 8}


def test_a_new_export_has_our_grades_and_the_instructors(tmp_path):
    uploaded = (grade(tmp_path, FILES, book=BOOK).out / "gradebook.csv").read_bytes()
    better = FILES | {"liana_1_91_x.ipynb": scoring(10), "ekbo_2_92_x.ipynb": scoring(10)}
    again = grade(tmp_path, better, book=uploaded.replace(b"6.00", b"3.00"))
    assert again.entered() == {1: 10, 2: 3}


def test_a_comment_for_moodle_and_a_row_of_ones_own_are_kept(tmp_path):
    book = moodle({1: "Ana"}, **{"Feedback comments": {1: ""}})
    files = {"Ana_1_assignsubmission_file/x.ipynb": scoring(5)}
    first = grade(tmp_path, files, book=book)
    retype(first, "gradebook", lambda rows: rows[0].update({"Feedback comments": "Good."}))
    retype(first, "grades", lambda rows: rows.append({"student": "Guest", "score": "4"}))
    again = grade(tmp_path, files, book=book)
    assert again.rows("gradebook")[0]["Feedback comments"] == "Good."
    assert again.scores() == {"Ana": "5", "Guest": "4"} and "Guest" in again.lines("Kept")[0]


def test_what_would_lose_results_is_refused(tmp_path):
    first = grade(tmp_path, FILES)
    late = save(tmp_path / "di.ipynb", scoring(8))
    assert "name it after the first" in run_grade(late, "--no-run", out=first.out).said
    retype(first, "grades", lambda rows: rows[0].update(score="seven"))
    assert "'seven' is no number" in grade(tmp_path, FILES).said
    mine = save(tmp_path / "mine/grades.csv", b"edited")
    assert "not empty" in run_grade(late, out=mine.parent).said
    assert "outside the submissions" in run_grade(tmp_path / "in", out=tmp_path / "in/out").said
    assert mine.read_bytes() == b"edited" and not (first.out / "earlier").exists()


@pytest.mark.parametrize("cause", ["below a file", "no permission"])
def test_an_unwritable_out_is_refused_before_the_work(tmp_path, monkeypatch, cause):
    def forbid(*args, **kwargs):
        raise PermissionError(13, "Permission denied")

    source = save(tmp_path / "ana.ipynb", scoring(5))
    if cause == "no permission":  # Root may write anywhere, so a mode would not do.
        monkeypatch.setattr(tempfile, "TemporaryFile", forbid)
    blocker = save(tmp_path / "file", b"")
    outcome = run_grade(source, out=(blocker if cause == "below a file" else tmp_path) / "out")
    assert outcome.status == 1 and "cannot write to" in outcome.said
    assert "Grading" not in outcome.said


def test_solutions_and_copies_are_pointed_out_to_the_instructor_alone(tmp_path):
    source = notebooks.read(notebooks.sheet_path("01", "solutions"))
    solution = checked(json.loads(json.dumps(sheets.learner_solution(source))))
    reworded = json.loads(scoring(7).replace(b"np.sqrt(", b"np.sqrt( "))
    files = {
        "ana/exercises/01.ipynb": scoring(5),
        "ana/solutions/01.ipynb": solution,
        "ana/solutions/02.ipynb": notebooks.sheet_path("02", "solutions").read_bytes(),
        "bo/x.ipynb": solution,
        "cy/exercises/01.ipynb": blank(),
        "cy/solutions/01.ipynb": solution,
        "di/x.ipynb": scoring(7),
        "ed/x.ipynb": reworded,
        "flo/x.ipynb": scoring(5),
        "gil/x.ipynb": checked(answered()),
    }
    outcome = grade(tmp_path, files)
    scores = {"ana": "5", "bo": "10", "cy": "", "di": "7", "ed": "7", "flo": "5", "gil": "10"}
    assert outcome.scores() == scores and len(outcome.rows()) == 7
    told = "\n".join(outcome.lines("Possible copy"))
    assert "bo/x.ipynb is the course's worked solution" in told
    assert "gil, sheet 01: every answer has the very code" in told
    assert "ana, flo have the same file" in told and "di, ed have checks" in told
    assert "ana, flo have the same file" in outcome.page()
    for student in scores:
        assert not any(word in outcome.page(student) for word in ("copy", "solution", "the same"))
