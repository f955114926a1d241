"""The instructor's weeks: late work, retakes, marks by hand, and what may not be lost."""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from subprocess import PIPE, Popen

import pytest
from classroom import (
    add_marks,
    answered,
    assigned,
    blank,
    canvas,
    checked,
    edit,
    everything,
    grade,
    moodle,
    position,
    run_grade,
    save,
    scoring,
    spreadsheet,
)

from covcourse.authoring import notebooks, sheets
from covcourse.grading.marking import notebooks as marking
from covcourse.grading.record.folder import opened
from covcourse.questions import RIGHT, Number

CLASS = {1: "Li, Ana", 2: "Ek, Bo", 3: "Po, Cy", 4: "Wu, Di"}
BOOK = canvas(CLASS, ["Sheet 01 (77)", "Sheet 02 (78)", "Retake (79)"])
FILES = {
    "liana_1_91_x.ipynb": scoring(5),
    "ekbo_2_92_x.ipynb": scoring(6),
    "pocy_3_93_x.pdf": b"%PDF",
}
ONE = "01_covariance"


@pytest.fixture
def first(tmp_path):
    return grade(tmp_path, FILES, book=BOOK, name="in.zip")


def again(outcome, *words):
    return run_grade(*words, "--no-run", out=outcome.out)


def test_late_work_and_other_weeks_are_added(first, tmp_path):
    monday = again(first, save(tmp_path / "Bo Ek.ipynb", scoring(10)))
    assert monday.lines("Changed") == [f"ekbo, {ONE}: 6 is now 10."]
    again(first, save(tmp_path / "u4.ipynb", scoring(8)))
    (tmp_path / "in.zip").unlink()
    second = grade(tmp_path, {"wudi_4_95_x.ipynb": checked(answered("02"))}, name="week2")
    assert second.scores(ONE) == {"ekbo": "10", "liana": "5", "pocy": "", "u4": "8"}
    assert second.entered() == {1: 5, 2: 10, 4: 8} and second.entered("Sheet 02 (78)") == {4: 10}
    assert len(list(first.out.glob("gradebook*.csv"))) == 2 and not second.lines("Not graded")
    assert "Sheet 01" in second.page("u4") and "Sheet 02" in second.page("u4")
    assert again(first).rows() == second.rows()


def test_the_same_files_again_change_nothing_and_are_not_marked(first, tmp_path, monkeypatch):
    before = everything(again(first).out)
    monkeypatch.delattr(marking, "marks")
    assert grade(tmp_path, FILES, book=BOOK, name="unzipped").status == 0
    assert everything(first.out) == before


def test_a_file_can_be_withdrawn_and_restored(first, tmp_path):
    late = save(tmp_path / "Bo Ek.ipynb", scoring(10))
    again(first, late)
    assert again(first, "--withdraw", late).entered() == {1: 5, 2: 6}
    assert again(first, late).row("ekbo")["score"] == "6"
    (row,) = (row for row in first.rows("files") if row["fate"] == "withdrawn")
    assert (first.out / row["kept_as"]).read_bytes() == scoring(10)
    assert "Give its number" in again(first, "--withdraw", "nothing.ipynb").said
    gone = again(first, "--restore", row["number"], "--withdraw", "in.zip")
    assert gone.entered() == {2: 10} and "5 is gone" in gone.said


def test_marks_feed_the_grades_the_pages_and_the_upload(first):
    add_marks(
        first.out,
        ["pocy", ONE, "", "7,5", "On <paper>."],
        ["Ana Li", "1", "build_covariance", "1.5", "Nearly."],
        ["u4", "01", "", "0", ""],
    )
    typed = (first.out / "marks.csv").read_bytes()
    for _ in range(2):
        outcome = again(first)
        assert outcome.entered() == {1: 6.5, 2: 6, 3: 7.5, 4: 0}
        assert outcome.scores() == {"ekbo": "6", "liana": "6.5", "pocy": "7.5", "Wu, Di": "0"}
    assert "7.5&nbsp;of&nbsp;10" in outcome.page("pocy") and "On &lt;paper" in outcome.page("pocy")
    assert "Graded: 4. Median score: 6.25 of 10" in outcome.page()
    assert (first.out / "marks.csv").read_bytes() == typed


@pytest.mark.parametrize(
    "rows, cause",
    [
        ('liana,01,,7,"Good\nekbo,01,,3,Poor\n', "a quote in line 2 is never closed"),
        ('liana,01,,7,"Good\n"Ek, Bo",01,,3,Poor\n', "a quote in line 2 is never closed"),
        ('ekbo,01,,3,Poor\nliana,01,,7,"Good', "a quote in line 3 is never closed"),
        ('liana,01,,7,"Good\nekbo,01,,3,Poor"\n', "Row 2 has other rows inside"),
    ],
)
def test_an_open_quote_shows_nobody_a_classmates_mark(first, rows, cause):
    with (first.out / "marks.csv").open("a") as file:
        file.write(rows)
    assert cause in again(first).said and "Poor" not in first.page("liana")


def test_marks_as_people_type_and_sort_them(first):
    rows = ["My marks", *["pocy,01,,,"] * 12, "ekbo,01,,3,2nd part is missing"]
    rows += ["student,assignment,question,score,comment", 'pocy,01,,4,"Nearly" right']
    rows += ['liana,01,,10,"3 things:\nsee 1, 2, 3, 4"']
    (first.out / "marks.csv").write_text("\n".join(rows))
    assert again(first).entered() == {1: 10, 2: 3, 3: 4}


def test_two_graders_at_once_lose_nothing(first, tmp_path, monkeypatch):
    words = ["grade", save(tmp_path / "u4.ipynb", scoring(8)), "--no-run", "--out", first.out]
    others, marks = [], marking.marks

    def while_another_starts(*arguments):
        others.append(Popen([sys.executable, "-m", "covcourse", *words], stdout=PIPE, text=True))
        assert "Waiting for another run" in others[0].stdout.readline()
        return marks(*arguments)

    monkeypatch.setattr(marking, "marks", while_another_starts)
    assert again(first, save(tmp_path / "u3.ipynb", scoring(7))).status == 0
    assert "4 of 4 graded" in others[0].communicate()[0]
    assert first.entered() == {1: 5, 2: 6, 3: 7, 4: 8}


def test_a_grader_who_waits_outlasts_a_first_run_that_is_refused(tmp_path):
    words = ["grade", save(tmp_path / "ana.ipynb", scoring(8)), "--no-run", "--out", tmp_path / "o"]
    with opened(tmp_path / "o", print):
        other = Popen([sys.executable, "-m", "covcourse", *words], stdout=PIPE, text=True)
        assert "Waiting for another run" in other.stdout.readline()
    assert "1 of 1 graded" in other.communicate()[0]


@pytest.mark.parametrize("score", ["8", ""])
def test_one_who_was_marked_on_paper_keeps_their_name_and_page(first, tmp_path, score):
    add_marks(first.out, ["Di Wu", ONE, "", score, "On paper."])
    again(first)
    for _ in range(2):
        outcome = grade(tmp_path, {"wudi_4_95_x.ipynb": checked(answered("02"))}, name="week2")
        assert outcome.scores("02_joint_prior") == {"Wu, Di": "9"}
        assert "On paper." in outcome.page("Wu_Di") and "Sheet 02" in outcome.page("Wu_Di")


def test_a_later_row_with_only_a_comment_leaves_the_mark(first):
    add_marks(first.out, ["pocy", ONE, "", "7", "On paper."], ["pocy", ONE, "", "", "Well done."])
    outcome = again(first)
    assert outcome.entered()[3] == 7 and "On paper.\nWell done." in outcome.page("pocy")


def test_a_withdrawn_homework_gives_up_its_column(first, tmp_path):
    again(first, "--withdraw", ONE)
    retake = {"liana_1_92_x.ipynb": checked(assigned("a", assignment="01-again"))}
    outcome = grade(tmp_path, retake, "--column", "Sheet 01", name="retake")
    assert outcome.status == 0 and outcome.entered() == {1: 10}


def test_a_mark_follows_a_student_whose_first_file_comes_later(tmp_path):
    book = canvas({1: "Li, Ana", 2: "Ek, Bo", 3: "Ek, Bo"}, ["Sheet 1", "Sheet 2"])
    outcome = grade(tmp_path, {"liana_1_91_x.ipynb": scoring(5)}, book=book)
    add_marks(outcome.out, ["Ek, Bo (3)", ONE, "", "4", ""])
    assert again(outcome).scores() == {"Ek, Bo (3)": "4", "liana": "5"}
    outcome = grade(tmp_path, {"ekbo_3_92_x.ipynb": checked(answered("02"))}, name="week2")
    assert outcome.entered("Sheet 1") == {1: 5, 3: 4} and not outcome.lines("Changed")


@pytest.mark.parametrize(
    "row, cause",
    [
        (["liana", ONE, "", "11", ""], "from 0 to 10"),
        (["liana", ONE, "", "-1", ""], "from 0 to 10"),
        (["liana", ONE, "spread_at_four", "three", ""], "from 0 to 2"),
        (["liana", ONE, "", "7", "5"], "write 7.5 with a point"),
        (["liana", ONE, "", "2", "5 good"], "write 2.5 with a point"),
        (["liana", ONE, "spread", "1", ""], "the question must be"),
        (["liana", "02", "", "1", ""], "the assignment must be"),
        (["Ana", ONE, "", "", "Good."], "nobody has that name"),
        (["Ek, Bo", ONE, "", "4", ""], "an earlier row gives this 3"),
    ],
)
def test_a_mark_that_cannot_be_used_is_refused_with_its_row(first, row, cause):
    add_marks(first.out, ["ekbo", ONE, "", "3", ""], row)
    before, refused = everything(first.out), again(first)
    assert refused.status == 1 and f"Row 3 ({row[0]}, " in refused.said and cause in refused.said
    assert everything(first.out) == before


def test_numbers_that_differ_by_a_zero_are_two_students(tmp_path):
    files = {"0123.ipynb": scoring(5), "123.ipynb": scoring(6), "0456.ipynb": scoring(7)}
    outcome = grade(tmp_path, files)
    add_marks(outcome.out, ["0123", "01", "", "1", ""], ["456", "1", "", "2", ""])
    assert again(outcome).scores() == {"0123": "1", "123": "6", "0456": "2"}


@pytest.mark.parametrize("name", ["grades.csv", "gradebook.csv", "feedback/liana.html"])
def test_a_change_to_a_derived_file_stops_the_run(first, name):
    path = first.out / name
    path.write_bytes(edited := path.read_bytes().replace(b"5", b"9"))
    refused = again(first)
    assert refused.status == 1 and name in refused.said and "marks.csv" in refused.said
    assert path.read_bytes() == edited
    path.unlink()
    assert again(first).entered() == {1: 5, 2: 6}


def test_a_retake_is_a_homework_of_its_own(tmp_path):
    outcome = grade(tmp_path, {"liana_1_91_x.ipynb": checked(assigned("a"))}, book=BOOK)
    add_marks(outcome.out, ["liana", ONE, "", "2", ""])
    again(outcome)
    retake = {"liana_1_92_x.ipynb": checked(assigned("a", assignment="01-again"))}
    assert "cannot both go" in grade(tmp_path, retake, "--column", "Sheet 01", name="retake").said
    outcome = grade(tmp_path, retake, "--column", "Retake", name="retake")
    assert outcome.entered() == {1: 2} and outcome.entered("Retake (79)") == {1: 10}
    assert outcome.scores(f"{ONE}-again") == {"liana": "10"}


def test_a_corrected_column_is_the_only_one(first):
    moved = again(first, "--column", "Retake")
    assert "no longer go into 'Sheet 01 (77)'" in moved.said
    assert again(first).entered("Retake (79)") == {1: 5, 2: 6} and first.entered() == {}


def test_a_new_export_has_our_grades_and_the_instructors(first, tmp_path):
    better = {"liana_1_94_x.ipynb": scoring(10), "ekbo_2_95_x.ipynb": scoring(10)}
    export = BOOK.replace(b"u1,A,", b"u1,A,5.00").replace(b"u2,A,", b"u2,A,3.00")
    for _ in range(2):
        outcome = grade(tmp_path, better, book=export.replace(b"Sheet 01", b"Week one"))
        assert outcome.entered("Week one (77)") == {1: 10} and "has 3.00" in outcome.said
    assert "an upload that I wrote" in again(first, "--gradebook", first.out / "gradebook.csv").said


def test_moodle_numbers_each_homework_afresh(tmp_path):
    def week(numbers, sheet):
        people = dict(zip(numbers, ["Ana Li", "Ana Li", "Bo Ek"], strict=True))
        addresses = dict(zip(numbers, ["a@x.org", "b@x.org", "c@x.org"], strict=True))
        files = {f"{people[k]}_{k}_assignsubmission_file/x.ipynb": sheet for k in numbers[1:]}
        return files, moodle(people, **{"Email address": addresses})

    (files, book), (later, later_book) = week([1, 2, 3], scoring(5)), week([9, 8, 7], blank("02"))
    grade(tmp_path, files, book=book)
    later = dict.fromkeys(later, checked(answered("02")))
    outcome = grade(tmp_path, later, name="week2")
    assert outcome.entered() == {2: 5, 3: 5} and "no upload for sheet 02" in outcome.said
    outcome = again(outcome, "--gradebook", worksheet := save(tmp_path / "2.csv", later_book))
    assert outcome.entered() == {2: 5, 3: 5, 7: 10, 8: 10}
    assert set(outcome.scores()) == {"Ana Li", "Bo Ek"}
    late = save(tmp_path / "a@x.org.ipynb", scoring(7))
    assert "worksheet of sheet 02" in again(outcome, late, "--gradebook", worksheet).said
    assert again(outcome, late).entered() == {1: 7, 2: 5, 3: 5, 7: 10, 8: 10}


def test_one_worksheet_takes_one_homework(tmp_path):
    files = {"Ana/1.ipynb": scoring(5), "Bo/2.ipynb": checked(answered("02"))}
    book = moodle({1: "Ana", 2: "Bo"})
    assert "holds one grade" in grade(tmp_path, files, book=book).said
    assert grade(tmp_path, files, "--sheet", "2", book=book).entered() == {2: 10}


def test_a_mark_for_one_member_of_a_team(tmp_path):
    book = moodle({1: "Ana", 2: "Bo", 3: "Cy"}, Group=dict.fromkeys([1, 2, 3], "Team"))
    outcome = grade(tmp_path, {"Team_9_assignsubmission_file/x.ipynb": scoring(8)}, book=book)
    add_marks(outcome.out, ["Bo", "01", "", "2", ""], ["Cy", "01", "", "", "Good."])
    assert again(outcome).entered() == {1: 8, 2: 2, 3: 8}


def test_what_a_run_found_is_kept_by_a_later_run_without_one(tmp_path, monkeypatch):
    files = {"ana.ipynb": answered()}
    assert grade(tmp_path, files).row("ana")["status"] == "needs a run"
    assert run_grade("--no-sandbox", out=tmp_path / "out").scores() == {"ana": "10"}
    monkeypatch.setattr(marking, "release", lambda: "a later one")
    assert grade(tmp_path, files).scores() == {"ana": "10"}


def test_a_later_release_marks_the_kept_files_again(first, tmp_path, monkeypatch):
    moved = shutil.move(first.out, tmp_path / "elsewhere")
    (tmp_path / "in.zip").unlink()
    monkeypatch.setattr(Number, "_judge", lambda question, answer: RIGHT)
    assert run_grade("--no-run", out=moved).entered() == {1: 5, 2: 6}
    monkeypatch.setattr(marking, "release", lambda: "a later one")
    assert run_grade("--no-run", out=moved).entered() == {1: 7, 2: 6}


def test_a_corrected_question_makes_a_later_release(monkeypatch):
    read = Path.read_bytes

    def corrected(path):
        return b"corrected" if path.name == "reading_parts.py" else read(path)

    before = marking.release()
    monkeypatch.setattr(Path, "read_bytes", corrected)
    assert marking.release.__wrapped__() != before


def test_questions_that_most_notebooks_lack_were_not_set(tmp_path):
    sheet = edit(json.loads(scoring(10)), "reading_parts", "")
    k = position(sheet, "reading_parts")
    del sheet["cells"][k - 1 : k + 2]
    files = {"ana.ipynb": sheet, "bo.ipynb": sheet, "cy.ipynb": scoring(10)}
    refused = grade(tmp_path, files)
    assert refused.status == 1 and "no cell for reading_parts" in refused.said
    assert grade(tmp_path, files, "--count-missing").scores() == {"ana": "8", "bo": "8", "cy": "10"}


def test_a_folder_that_is_not_ours_is_left_alone(first, tmp_path):
    mine = save(tmp_path / "mine/grades.csv", spreadsheet([["edited"]]))
    assert "not empty" in run_grade(tmp_path / "in.zip", out=mine.parent).said
    assert "outside the submissions" in run_grade(tmp_path, out=tmp_path / "inside").said
    assert "holds no results yet" in run_grade(out=tmp_path / "new").said
    save(first.out / ".covcourse-grading.json", b'{"format": 99}')
    assert "newer release" in again(first).said and not (tmp_path / "new").exists()


@pytest.mark.parametrize("cause", ["below a file", "no permission"])
def test_an_unwritable_out_is_refused_before_the_work(tmp_path, monkeypatch, cause):
    def forbid(*args, **kwargs):
        raise PermissionError(13, "Permission denied")

    source = save(tmp_path / "ana.ipynb", scoring(5))
    if cause == "no permission":  # Root may write anywhere, so a mode would not do.
        monkeypatch.setattr(tempfile, "mkdtemp", forbid)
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
