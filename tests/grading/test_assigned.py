"""Assignments, in which each student has numbers of their own."""

import json

import pytest
from classroom import answered, assigned, canvas, checked, grade, model, save, scoring

from covcourse import bank
from covcourse.authoring import sheets
from covcourse.questions.variants import Variant

CHOICE = "after_new_units"


def variant(student):
    return Variant(assignment="hw", student=student)


def letters(student):
    """The right letter, and a wrong one."""
    question = bank.question(CHOICE, variant(student))
    return question.answer, next(other for other in question.options if other != question.answer)


def with_another_id(sheet, old, new):
    return json.loads(json.dumps(sheet).replace(f'= \\"{old}\\"', f'= \\"{new}\\"'))


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    own = {name: checked(assigned(name)) for name in ("ana", "bo", "cy")}
    right, wrong = letters("hal")
    hedge = [f"{CHOICE} = '{wrong}'", "sheet.score()"]
    files = {
        **own,
        "di": checked(assigned("di", **model("01", variant("ana")))),
        "ed": checked(with_another_id(assigned("bo"), "bo", " B O")),
        "flo": with_another_id(own["cy"], "cy", "flo"),
        "gil": checked(assigned("u9")),
        "hal": checked(assigned("hal", after=hedge, **{CHOICE: f"{CHOICE} = '{right}'"})),
        "public": scoring(10),
        "last year": checked(assigned("x", assignment="old")),
        "practice": checked(answered(variant=Variant(seed=3))),
        "no id": checked(with_another_id(assigned("ana"), "ana", "")),
    }
    book = canvas(dict(enumerate(files, start=1)))
    named = {f"{name}.ipynb": sheet for name, sheet in files.items()}
    return grade(tmp_path_factory.mktemp("class"), named, book=book)


def test_each_student_is_graded_on_their_own_numbers(outcome):
    assert [outcome.row(name)["score"] for name in ("ana", "bo", "cy", "hal")] == ["10"] * 3 + ["9"]
    assert int(outcome.row("di")["score"]) <= 3
    assert "The homework 01_covariance is assignment hw." in outcome.lines("Grading")


@pytest.mark.parametrize(
    "name, reason",
    [
        ("public", "is the public sheet, not assignment hw"),
        ("last year", "is assignment old, not assignment hw"),
        ("practice", "is a practice sheet"),
        ("no id", "has no student id"),
    ],
)
def test_other_work_does_not_pass(outcome, name, reason):
    assert outcome.row(name)["status"] == "not graded" and reason in outcome.row(name)["note"]


def test_borrowed_ids_and_answers_are_pointed_out(outcome):
    told = "\n".join(outcome.lines("Possible copy"))
    assert "bo, ed typed the same id, bo" in told
    assert "di, sheet 01: wrong answers fit the numbers of ana:" in told
    assert "flo, sheet 01: some checks were run with another id: cy" in told
    assert "gil, sheet 01: the id u9 is that of public (ID 9)" in told
    assert outcome.row("flo")["status"] == "needs a run" and "ana" not in outcome.page("di")


def test_honest_slips_accuse_nobody_and_are_counted_by_id(tmp_path):
    files = {}
    for student in map(str, range(100, 112)):
        (slip,) = bank.question("spread_at_four", variant(student)).answer
        answers = {"spread_at_four": f"spread_at_four = {slip**2}"}
        files[f"{student}.ipynb"] = checked(assigned(student, **answers))
    outcome = grade(tmp_path, files)
    assert not outcome.lines("Possible copy") and "<b>12 students</b> gave:" in outcome.page()
    found = [row for row in outcome.rows("questions") if row["question"] == "spread_at_four"]
    assert len({row["mistake_id"] for row in found}) == 1 < len({row["answer"] for row in found})


def test_a_file_for_each_letter_earns_nothing(tmp_path):
    right, wrong = (assigned("ana", **{CHOICE: f"{CHOICE} = '{x}'"}) for x in letters("ana"))
    files = {"ana/v1.ipynb": checked(right), "ana/v2.ipynb": checked(wrong)}
    assert grade(tmp_path, files).scores() == {"ana": "9"}


def test_a_split_class_needs_the_assignment_named(tmp_path):
    files = {"a.ipynb": checked(assigned("a")), "b.ipynb": scoring(9), "c.ipynb": scoring(8)}
    assert "--assignment" in grade(tmp_path, files).said
    posted = save(tmp_path / "posted.ipynb", sheets.exercise("01", Variant(assignment="hw")))
    assert grade(tmp_path, files, "--assignment", posted).scores() == {"a": "10", "b": "", "c": ""}
    assert grade(tmp_path, files).scores() == {"a": "10", "b": "", "c": ""}
    corrected = grade(tmp_path, files, "--withdraw", "01_covariance", "--assignment", "public")
    assert corrected.scores() == {"b": "9", "c": "8"}


def test_a_lone_public_sheet_is_never_entered_as_the_assignment(tmp_path):
    book, late = canvas({1: "Ana", 2: "Bo"}), {"Bo.ipynb": scoring(10)}
    refused = grade(tmp_path, late, book=book, name="late")
    assert refused.status == 1 and "one student's public sheet 01" in refused.said
    grade(tmp_path, {"Ana.ipynb": checked(assigned("ana"))}, book=book)
    outcome = grade(tmp_path, late, name="late")
    assert outcome.entered() == {1: 10}
    assert "is the public sheet, not assignment hw" in outcome.lines("Not graded")[0]


def test_the_run_uses_the_students_numbers(sandbox, tmp_path):
    right, wrong = letters("ana")
    sheet = checked(assigned("ana", **{CHOICE: f"{CHOICE} = '{wrong}'"}))
    sheet["cells"][-1]["source"] += f"\n{CHOICE} = '{right}'"
    outcome = grade(tmp_path, {"ana.ipynb": sheet, "bo.ipynb": assigned("bo")}, run=True)
    assert outcome.scores() == {"ana": "9", "bo": "10"}
    assert len(outcome.lines("Record and run disagree")) == 1
