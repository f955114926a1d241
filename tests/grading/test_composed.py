"""Homework that the instructor composes: from the TOML file to the upload."""

import json
from pathlib import Path

import pytest
from classroom import (
    add_marks,
    answered,
    canvas,
    checked,
    edit,
    grade,
    position,
    run_grade,
    save,
    scoring,
)

from covcourse import bank, cli
from covcourse.authoring import composition
from covcourse.execution import cells
from covcourse.execution.work import works_in

WEEK = """\
title = "Week 3"
questions = ["density_ratio", "beyond_point_six", "patient_lkj"]

[[own]]
name = "why_this_eta"
points = 3
prompt = 'Defend your $\\eta$ to a reviewer, in three sentences.'

[[own]]
name = "our_study"
points = 1
prompt = "In the study from Tuesday's class, how many correlations are there?"
answer = 4950

[[own]]
name = "which_prior"
points = 2
prompt = "Which one?"
answer = "q"
"""
OWN = {
    "why_this_eta": 'why_this_eta = r"""\nBecause <b>\\tau</b> is small.\n"""',
    "our_study": "our_study = 100 * 99 / 2",
    "which_prior": "which_prior = 'Q'",
}
BOOK = canvas({1: "Ana", 2: "Bo", 3: "Cy"}, ["Week 3 (77)"]).replace(b"10.00", b"11.00")


def post(folder, text=WEEK, name="week3"):
    path = save(folder / f"{name}.toml", text.encode())
    assert cli.main(["assign", str(path), "--out", str(folder / "posted")]) == 0
    (posted,) = (folder / "posted").iterdir()
    return path, posted.rename(folder / posted.name)


def work(posted, student, **sources):
    """The posted notebook with an id and the model answers, apart from `sources`."""
    text = posted.read_text("utf-8").replace('id = \\"\\"', f'id = \\"{student}\\"')
    sheet, (found,) = json.loads(text), works_in(cells.read(text.encode()))
    for question in found.questions:
        if source := sources.get(question.name, question.code or OWN[question.name]):
            edit(sheet, question.name, source)
    return sheet


def test_from_the_file_to_the_upload(tmp_path):
    toml, posted = post(tmp_path)
    text = posted.read_text("utf-8").replace(posted.stem[-6:], "")
    assert "# Week 3" in text and "Tuesday" in text and "4950" not in text and '\\"Q' not in text
    ana = checked(work(posted, "ana"))
    bo = checked(work(posted, "bo", our_study="our_study = 4951", which_prior="which_prior = 'A'"))
    for sheet in (ana, bo):
        shown = json.dumps(sheet, ensure_ascii=False)
        assert "our_study: ● recorded" in shown and "6 still open" in shown and "5 of 11" in shown

    files = {"Ana.ipynb": ana, "Bo.ipynb": bo, "Cy.ipynb": checked(answered("05"))}
    assert "Give --assignment the TOML" in grade(tmp_path, files, book=BOOK).said
    outcome = grade(tmp_path, files, "--assignment", toml, book=BOOK)
    assert [row["status"] for row in outcome.rows()] == [*["needs marking"] * 2, "not graded"]
    assert outcome.entered("Week 3 (77)") == {} and "2 to go" in outcome.lines("Needs marking")[0]
    page = (outcome.out / "written/week3-why_this_eta.html").read_text("utf-8")
    assert page.count("Because &lt;b&gt;\\tau&lt;/b&gt; is small.") == 2

    marks = outcome.out / "marks.csv"
    assert [row["student"] for row in outcome.rows("marks")] == ["Ana", "Bo"]
    typed = marks.read_bytes().replace(b"Bo,week3,why_this_eta,", b"Bo,week3,why_this_eta,2.5")
    marks.write_bytes(typed := typed.replace(b",", b";").rstrip())
    late = save(tmp_path / "u3.ipynb", checked(work(posted, "cy", why_this_eta=None)))
    outcome = run_grade(late, "--no-run", out=outcome.out)
    assert outcome.entered("Week 3 (77)") == {2: 7.5} and "4950" not in outcome.page("Bo")
    assert marks.read_bytes() == typed + b"\r\nCy;week3;why_this_eta;;\r\n"

    toml.write_text(WEEK.replace("4950", "4951"))  # The key was wrong.
    assert run_grade("--assignment", toml, "--no-run", out=outcome.out).row("Bo")["score"] == "8.5"


@pytest.mark.parametrize(
    "source",
    ['why_this_eta = "Never checked."', 'why_this_eta = """Never checked, and "broken""""'],
)
def test_a_written_answer_is_shown_however_it_was_left(tmp_path, source):
    toml, posted = post(tmp_path)
    sheet = edit(checked(work(posted, "ana")), "why_this_eta", source)
    outcome = grade(tmp_path, {"ana.ipynb": sheet}, "--assignment", toml)
    assert outcome.row("ana")["status"] == "needs marking" and "Never checked" in outcome.page(
        "ana"
    )


def test_a_mark_for_an_answer_that_was_rewritten_is_pointed_out(tmp_path):
    toml, posted = post(tmp_path)
    outcome = grade(tmp_path, {"ana.ipynb": checked(work(posted, "ana"))}, "--assignment", toml)
    add_marks(outcome.out, ["ana", "week3", "why_this_eta", "1", ""])
    better = checked(work(posted, "ana", why_this_eta="why_this_eta = 'Better.'"))
    for _ in range(2):
        outcome = grade(tmp_path, {"ana.ipynb": better})
        assert outcome.scores() == {"ana": "9"} and "for an earlier answer" in outcome.said
        page = (outcome.out / "written/week3-why_this_eta.html").read_text("utf-8")
        assert "Still to mark: 1 of 1" in page and "Better." in page and "Because" in page
    add_marks(outcome.out, ["ana", "week3", "why_this_eta", "1", "Read again."])
    assert "earlier answer" not in grade(tmp_path, {"ana.ipynb": better}).said


def test_the_pages_show_a_prompt_as_it_was_set_and_a_title_as_code(tmp_path):
    prompt = "Is $\\frac{1}{2\\eta + q - 1}$ `x**2`?\n\nIt costs $8."
    text = WEEK.replace('"Week 3"', '"On `lkj` <b>"').replace("'Defend", f"'''{prompt} Defend")
    toml, posted = post(tmp_path, text.replace("sentences.'", "sentences.'''"))
    outcome = grade(tmp_path, {"ana.ipynb": checked(work(posted, "ana"))}, "--assignment", toml)
    written = (outcome.out / "written/week3-why_this_eta.html").read_text("utf-8")
    assert prompt in written and prompt in outcome.page("ana")
    assert "<title>On lkj &lt;b&gt;: Why this eta</title>" in written
    for page in (written, outcome.page("ana"), outcome.page()):
        assert "On <code>lkj</code> &lt;b&gt;" in page and "`lkj`" not in page


def test_the_run_finds_own_answers_that_were_never_checked(tmp_path):
    toml, posted = post(tmp_path)
    files = {"ana.ipynb": work(posted, "ana")}
    outcome = grade(tmp_path, files, "--assignment", toml, "--no-sandbox", run=True)
    assert [row["score"] for row in outcome.rows("questions")] == ["1", "2", "2", "", "1", "2"]


def test_a_student_cannot_choose_their_questions(tmp_path):
    _, posted = post(tmp_path, 'questions = ["density_ratio", "beyond_point_six"]')
    fewer = tmp_path / "fewer.ipynb"
    fewer.write_text(posted.read_text("utf-8").replace('\\"beyond_point_six\\",', ""), "utf-8")
    files = {f"{name}.ipynb": checked(work(posted, name)) for name in ("ana", "bo")}
    outcome = grade(tmp_path, files | {"cy.ipynb": checked(work(fewer, "cy"))})
    assert outcome.scores() == {"ana": "3", "bo": "3", "cy": ""}
    assert "has other questions" in outcome.row("cy")["note"]


def test_a_file_names_the_part_of_a_sheet_that_was_set(tmp_path):
    sheet = json.loads(scoring(10))
    del sheet["cells"][position(sheet, "largest_covariance") - 1 : -2]
    files = dict.fromkeys(["ana.ipynb", "bo.ipynb"], sheet)
    line = grade(tmp_path, files).said.partition("the line: ")[2].partition(". Then")[0]
    outcome = grade(tmp_path, files, "--assignment", save(tmp_path / "set.toml", line.encode()))
    assert {(row["score"], row["max_score"]) for row in outcome.rows()} == {("7", "7")}


def test_another_file_than_the_one_posted_is_refused(tmp_path):
    toml, posted = post(tmp_path)
    toml.write_text(WEEK.replace("our_study", "their_study"))
    refused = grade(tmp_path, {"ana.ipynb": work(posted, "ana")}, "--assignment", toml)
    assert refused.status == 1 and "no question their_study" in refused.said


def test_progress_a_review_and_the_solutions_take_it(tmp_path, capsys):
    _, posted = post(tmp_path)
    assert cli.main(["init", str(course := tmp_path / "course")]) == 0
    sheet = checked(work(posted, "ana", our_study="our_study = 'many'"))
    path = save(course / "week3.ipynb", sheet)
    assert cli.main(["progress", str(course)]) == 0 and "5 of 11" in capsys.readouterr().out
    assert cli.main(["practice", "review", str(course)]) == 0
    assert cli.main(["solution", str(path), "--out", str(tmp_path / "solved")]) == 0
    (solved,) = (tmp_path / "solved").iterdir()
    assert "5 of 5" in json.dumps(checked(json.loads(solved.read_bytes())))


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("density_ratio", "density_raito", "did you mean density_ratio"),
        ("patient_lkj", "density_ratio", "density_ratio is there twice"),
        ("our_study", "patient_lkj", "patient_lkj is there twice"),
        ("our_study", "our study", "cannot be the name"),
        ("our_study", "sheet", "cannot be the name"),
        ("points = 1", "points = 0.5", "whole number"),
        ("points = 1\n", "", "needs its points"),
        ("answer = 4950", "answers = 4950", "can have only"),
        ("4950", '"4950"', "number in no quotes"),
        ("4950", "0,5", "line 13"),
        ('"Which one?"', '"Which $\\tau$?"', "backslash"),
        ('"Week 3"', "“Week 3”", "straight quotes"),
        (WEEK, "", "from 1 to"),
    ],
)
def test_a_faulty_file_names_the_cause(tmp_path, old, new, cause):
    with pytest.raises(ValueError, match=cause):
        composition.text_of(save(tmp_path / "week.toml", WEEK.replace(old, new).encode()))


def test_the_whole_bank_can_be_listed_and_set(tmp_path, capsys):
    assert cli.main(["questions"]) == 0
    lines = capsys.readouterr().out.splitlines()
    names = [line.split()[1] for line in lines if line.startswith(" ")]
    assert names == bank.names() and max(map(len, lines)) <= 110
    listed = "2. beyond_point_six 2 points number The chance of a strong correlation under LKJ"
    assert listed.split() in map(str.split, lines)
    _, posted = post(tmp_path, f"questions = {names}")
    (row,) = grade(tmp_path, {"ana.ipynb": checked(work(posted, "ana"))}).rows()
    assert row["score"] == row["max_score"] == str(sum(bank.question(n).points for n in names))


def test_every_teaching_plan_has_a_file_that_can_be_set(tmp_path):
    docs = Path(__file__).parents[2] / "docs"
    plans = sorted((docs / "plans").glob("*.toml"))
    assert len(plans) > 6
    for plan in plans:
        assert f"(plans/{plan.name})" in (docs / "teaching.md").read_text("utf-8")
        assert cli.main(["assign", str(plan), "--out", str(tmp_path)]) == 0
