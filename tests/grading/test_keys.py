"""Which key fits which homework, where an instructor uses the same names every week."""

import json

import pytest
from classroom import add_marks, checked, download, edit, everything, run_grade, save

from covcourse import cli
from covcourse.authoring import composition


def text(prompt, answer, points=10, more=""):
    key = "" if answer is None else f"answer = {answer}"
    return f"[[own]]\nname = 'question1'\npoints = {points}\nprompt = '{prompt}'\n{key}\n{more}"


class Week:
    """A homework that was posted, and a download in which Ana and Bo both give `answer`."""

    def __init__(self, folder, name, toml, answer):
        self.folder, self.answer = folder / f"{name}-{answer}", answer
        self.toml = save(folder / f"{name}.toml", toml.encode())
        assert cli.main(["assign", str(self.toml), "--out", str(self.folder)]) == 0
        (self.posted,) = self.folder.iterdir()
        self.files = {f"{who}.ipynb": self.work(who) for who in ("ana", "bo")}
        self.download = download(self.folder / "in", self.files)
        self.late = save(self.folder / "cy.ipynb", self.work("cy"))

    def work(self, student):
        typed = self.posted.read_text("utf-8").replace('id = \\"\\"', f'id = \\"{student}\\"')
        return checked(edit(json.loads(typed), "question1", f"question1 = {self.answer}"))


@pytest.fixture
def grade(tmp_path):
    return lambda *words: run_grade(*words, "--no-run", out=tmp_path / "out")


@pytest.fixture
def three(tmp_path, grade):
    week = Week(tmp_path, "week3", text("How many pairs do four make?", 6), 6)
    assert grade(week.download, "--assignment", week.toml).scores() == BOTH
    return week


@pytest.fixture
def four(tmp_path):
    return Week(tmp_path, "week4", text("How many pairs do five make?", 10), 10)


@pytest.fixture
def refusal(tmp_path, grade):
    def refused(*words):
        before, outcome = everything(tmp_path / "out"), grade(*words)
        assert outcome.status == 1 and everything(tmp_path / "out") == before, outcome.said
        return outcome.said

    return refused


BOTH = {"ana": "10", "bo": "10"}


def test_a_homework_never_borrows_a_key(three, four, grade, refusal):
    assert "week4 has questions of your own" in refusal(four.download)
    assert "is the key of week3" in refusal(four.download, "--assignment", three.toml)
    outcome = grade(four.download, "--assignment", four.toml)
    assert outcome.scores("week3") == outcome.scores("week4") == BOTH


def test_a_key_before_its_download_fits_nothing(three, four, refusal):
    for late in ([], [three.late]):
        said = refusal(*late, "--assignment", four.toml)
        assert "fits no homework" in said and "do four make" in said


def test_a_late_file_with_another_weeks_key_or_name(three, four, grade, refusal):
    grade(four.download, "--assignment", four.toml)
    assert "is the key of week4" in refusal(three.late, "--assignment", four.toml)
    assert "is the key of week4" in refusal("--assignment", f"week3={four.toml}")
    assert "are for week3" in refusal(three.late, "--assignment", "week4")
    assert grade(three.late).scores("week3") == BOTH | {"cy": "10"}


def test_two_weeks_are_never_made_one(three, four, grade, refusal):
    joined = [four.download, "--assignment", "week3", "--assignment", four.posted]
    assert "does not fit" in refusal(*joined)
    grade(four.download, "--assignment", four.toml)
    assert "are separate" in refusal("--assignment", three.posted, "--assignment", four.posted)
    outcome = grade("--assignment", "week3", "--assignment", "week4")
    assert outcome.scores("week3") == outcome.scores("week4") == BOTH


def test_a_retake_from_an_edited_file(three, tmp_path, grade):
    retake = Week(tmp_path, "week3", text("How many pairs do six make?", 15), 15)
    grade(retake.download, "--assignment", retake.toml)
    assert [row["score"] for row in grade("--assignment", retake.toml).rows()] == ["10"] * 4


def test_a_file_that_fits_two_needs_its_homework_named(three, tmp_path, grade, refusal):
    retake = Week(tmp_path, "week3", text("How many pairs do four make?", 7), 7)
    grade(retake.download, "--assignment", retake.toml)
    assert "fits week3, week3-" in refusal("--assignment", retake.toml)
    assert "fits week3, week3-" in refusal(three.late, "--assignment", retake.toml)
    outcome = grade("--assignment", f"week3={retake.toml}")
    assert [row["score"] for row in outcome.rows()] == ["0", "10", "0", "10"]


def test_a_weekly_reflection_has_its_own_points_and_prompt(tmp_path, grade, refusal):
    first = Week(tmp_path, "week3", text("Reflect.", None, points=2), "'Much.'")
    second = Week(tmp_path, "week4", text("Reflect.", None, points=5), "'More.'")
    grade(first.download, "--assignment", first.toml)
    refusal(second.download)
    refusal(second.download, "--assignment", first.toml)
    outcome = grade(second.download, "--assignment", second.toml)
    assert [row["max_score"] for row in outcome.rows()] == ["2", "5", "2", "5"]


def test_a_question_that_was_posted_as_written_takes_no_answer(tmp_path, grade, refusal):
    week = Week(tmp_path, "week3", text("How many?", None), "'6'")
    outcome = grade(week.download, "--assignment", week.toml)
    week.toml.write_text(text("How many?", 6))
    assert "posted as a written answer" in refusal("--assignment", week.toml)
    assert "mark it by hand" in refusal("--assignment", f"week3={week.toml}")
    add_marks(outcome.out, ["ana", "week3", "question1", "10", ""])
    assert grade().scores() == {"ana": "10", "bo": ""}


def test_a_mended_prompt_is_named_once(three, grade, refusal):
    three.toml.write_text(text("How many pairs do four effects make?", 6))
    assert '--assignment "NAME=' in refusal("--assignment", three.toml)
    assert "four effects make" in grade("--assignment", f"week3={three.toml}").page("ana")
    assert grade(three.late).scores()["cy"] == "10"
    three.toml.write_text(text("How many pairs do four effects make?", 7))
    assert set(grade("--assignment", three.toml).scores().values()) == {"0"}


def test_a_question_is_dropped_only_from_a_homework_that_is_named(tmp_path, grade, refusal):
    own = text("How many?", 6)
    week = Week(tmp_path, "week3", f"questions = ['density_ratio']\n{own}", 6)
    assert grade(week.download, "--assignment", week.toml).row("ana")["max_score"] == "11"
    week.toml.write_text(own)
    assert "also ask density_ratio" in refusal("--assignment", week.toml)
    assert grade("--assignment", f"week3={week.toml}").row("ana")["max_score"] == "10"
    assert grade(week.late, "--assignment", week.toml).row("cy")["max_score"] == "10"


def test_a_student_who_writes_in_the_prompt_changes_nothing(four, grade):
    for cell in four.files["ana.ipynb"]["cells"]:
        cell["source"] = "".join(cell["source"]).replace("five make?", "five make? Ten, I think.")
    files = download(four.download, four.files)
    assert grade(files, "--assignment", four.toml).scores() == BOTH


@pytest.mark.parametrize(
    "within, answer, score, posted",
    [
        ("", 0.207, "10", "at least three significant digits"),
        ("", 0.21, "0", "at least three significant digits"),
        ("within = 0.005", 0.212, "10", "within 0.005 of"),
        ("within = 0.005", 0.2121, "0", "within 0.005 of"),
    ],
)
def test_how_close_a_number_must_be(tmp_path, grade, within, answer, score, posted):
    week = Week(tmp_path, "week3", text("How large?", 0.207, more=within), answer)
    notebook = week.posted.read_text("utf-8").replace(week.posted.stem[-6:], "")
    assert posted in notebook and "207" not in notebook
    outcome = grade(week.download, "--assignment", week.toml)
    assert outcome.row("ana")["score"] == score
    assert ("rounded too far" in outcome.page("ana")) == (answer == 0.21)


@pytest.mark.parametrize("answer, within", [(1.5, "-1"), (1.5, "'1%'"), ("'B'", "1"), (None, "1")])
def test_within_needs_two_numbers(answer, within):
    with pytest.raises(ValueError, match="within is for a number"):
        composition.parse(text("How large?", answer, more=f"within = {within}"))
