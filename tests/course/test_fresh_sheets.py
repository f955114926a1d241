"""`practice`, `assign` and `solution`, as a learner and an instructor use them."""

import json
import re
import subprocess
import sys
from collections import Counter

import nbformat
import pytest
from classroom import answered, checked, code, edit, save

from covcourse import bank
from covcourse.authoring import notebooks, sheets
from covcourse.cli import main
from covcourse.execution.marks import marks
from covcourse.exercises import Variant
from covcourse.learner import practice, saved
from covcourse.questions import RIGHT, Choice, Verdict


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setenv("COVCOURSE_COMMAND", "covcourse")
    (folder := tmp_path / "my course").mkdir()
    (folder / ".covcourse.json").write_text('{"format": 1, "files": {}}')
    monkeypatch.chdir(folder)
    return folder


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.ipynb")}


def load(path):
    nbformat.validate(notebooks.read(path))
    return json.loads(path.read_bytes())


def shown(notebook):
    """Run a notebook, and return the text that it displays."""
    cells = checked(notebook)["cells"]
    return "\n".join(o["data"]["text/plain"] for c in cells for o in c.get("outputs", []))


def variant_of(path):
    return Variant.from_code(c.source for c in notebooks.read(path).cells if c.cell_type == "code")


@pytest.mark.parametrize("number", bank.sheets())
def test_a_practice_sheet_is_blank_and_its_twin_scores_in_full(course, number):
    assert main(["practice", number, "--seed", "7", "--solutions"]) == 0
    twin, sheet = sorted(files(course / "practice"))
    assert "solution" in twin.name and "solution" not in sheet.name
    total = sum(question.points for question in bank.questions(number))
    assert shown(load(sheet)).endswith(f" 0 of {total}")
    assert shown(load(twin)).endswith(f" {total} of {total}")
    assert not re.search("BEGIN|Worked solution", sheet.read_text("utf-8"))
    assert variant_of(sheet) == variant_of(twin) == Variant(seed=7)


def test_practice_never_overwrites(course, capsys):
    main(["practice", "3", "--seed", "7", "--solutions"])
    for path in files(course):
        path.write_bytes(path.read_bytes().replace(b"Replace the dots", b"My work"))
    before = files(course)
    main(["practice", "03_dependence.ipynb", str(course), "--seed", "7", "--solutions"])
    assert files(course) == before and "is kept" in capsys.readouterr().out
    for _ in range(3):
        main(["practice", "03"])
    assert before.items() <= files(course).items() and len(files(course)) == 5
    assert main(capsys.readouterr().out.splitlines()[-1].split("covcourse ")[1].split()) == 0
    assert len(files(course)) == 6


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_a_full_disk_leaves_no_file(course):
    script = """
import resource
from covcourse.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
for words in ("fresh 01", "practice 01", "assign 01 --out hw", "init"):
    assert main(words.split()) == 1
"""
    done = subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True)
    assert done.returncode == 0 and done.stderr.count("was not written") == 4
    assert [path.name for path in course.rglob("*") if path.is_file()] == [".covcourse.json"]


def test_a_broken_file_is_not_taken_for_a_practice_sheet(course, capsys):
    save(course / "practice/01_covariance-7.ipynb", b"")
    assert main(["practice", "01", "--seed", "7"]) == 1 and "is empty" in capsys.readouterr().err


@pytest.mark.parametrize(
    "words, problem",
    [
        (["practice", "99"], "There is no sheet"),
        (["practice", "01", "--seed", "-4"], "whole number from 0"),
        (["practice", "review"], "nothing to review"),
        (["assign", "review", "--out", "x"], "There is no sheet"),
        (["solution", "missing.ipynb"], "cannot be read"),
    ],
)
def test_a_refusal_writes_nothing(course, capsys, words, problem):
    assert main(words) == 1 and problem in capsys.readouterr().err
    assert [path.name for path in course.iterdir()] == [".covcourse.json"]


def test_a_review_covers_the_lessons_so_far_and_what_went_wrong(course):
    wrong = checked(answered("01", spread_at_four="spread_at_four = 0.49"))
    save(course / "exercises/01_covariance.ipynb", wrong)
    save(course / "exercises/02_joint_prior.ipynb", checked(answered("02")))
    save(course / "exercises/05_lkj.ipynb", checked(answered("05")))
    save(course / "exercises/04_valid_matrices.ipynb", notebooks.sheet_path("04").read_bytes())
    assert main(["practice", "review", "--seed", "1"]) == 0
    variant = variant_of(course / "practice/review-1.ipynb")
    assert "spread_at_four" in variant.picks and len(set(variant.picks)) == 8
    assert {bank.question(name).sheet for name in variant.picks} == {"01", "02", "05"}
    # Later, when more has been done, the twin must still be that of the sheet.
    save(course / "exercises/07_predictive_checks.ipynb", checked(answered("07")))
    main(["practice", "review", "--seed", "1", "--solutions"])
    twin = course / "practice/review-1-solution.ipynb"
    assert variant_of(twin) == variant and re.search(r" (\d+) of \1$", shown(load(twin)))


def test_a_review_is_weighted_toward_what_went_wrong():
    verdicts = {q.name: RIGHT for sheet in bank.sheets() for q in bank.questions(sheet)}
    verdicts["tied_mean"] = Verdict("wrong")
    del verdicts["score_sd"]
    numbers = set(bank.sheets()[:7])
    counts = Counter(n for seed in range(300) for n in practice.picks(numbers, verdicts, seed))
    assert counts["tied_mean"] > 240 > counts["score_sd"] > 100 > counts["is_valid"] > 20


def homework(course, student, number="01", **sources):
    """Post an assignment once, and return a student's copy of it and their variant."""
    if not (course / "hw").exists():
        assert main(["assign", number, "--out", "hw"]) == 0
    (posted,) = files(course / "hw")
    notebook = load(posted)
    set_up = "".join(notebook["cells"][2]["source"])
    notebook["cells"][2]["source"] = set_up.replace('student_id = ""', f"student_id = {student!r}")
    for name, source in sources.items():
        edit(notebook, name, source)
    return notebook, Variant(assignment=variant_of(posted).assignment, student=student)


def test_without_an_id_everything_asks_for_one(course):
    notebook, _ = homework(course, "", yield_covariance="yield_covariance = -0.084")
    text = shown(notebook)
    calls = [cell for cell in notebook["cells"] if "sheet." in "".join(cell["source"])]
    assert len(calls) == 2 * 6 + 1
    for cell in [notebook["cells"][2], *calls]:
        assert "Type your student id" in cell["outputs"][0]["data"]["text/plain"]
    assert "tau" not in text and "covcourse-record" not in json.dumps(notebook)


def test_a_student_sees_their_own_numbers_each_time(course):
    texts = [shown(homework(course, typed)[0]) for typed in ("AB 1234", "ab1234", "ab1235")]
    assert texts[0] == texts[1] != texts[2].replace("1235", "1234")
    assert "Farms differ" in texts[0] and "Hint 2" in texts[0]


def test_each_assignment_is_another(course):
    for _ in range(2):
        main(["assign", "01", "--out", "hw"])
    assert len({variant_of(path) for path in files(course)}) == 2


def test_a_letter_for_another_id_is_not_recorded_until_it_is_chosen_again(course):
    notebook, _ = homework(course, "ana", after_new_units="after_new_units = 'B'")
    cells = notebook["cells"]
    corrected = json.loads(json.dumps(cells[1:]).replace("'ana'", "'bo'"))
    again = [code("after_new_units = 'B'"), code("sheet.check('after_new_units')")]
    checked({"cells": [*cells, *corrected, *again]})
    told = [json.dumps(part, ensure_ascii=False) for part in (cells, corrected, again)]
    assert ["after_new_units: ● recorded" in text for text in told] == [True, False, True]
    assert "You chose this letter for another student id" in told[1]
    assert "For student id ana" in told[0] and "id ana" not in told[1]
    work = saved.read(save(course / "bo.ipynb", {"cells": corrected}))
    assert "chosen for another student id" in marks(work)[2].verdict.message


def test_cycling_through_the_letters_tells_nothing(course):
    runs = [homework(course, "ana", after_new_units=f"after_new_units = {x!r}") for x in "ABCD"]
    (text,) = {shown(notebook) for notebook, _ in runs}
    assert "after_new_units: ● recorded" in text
    assert "one letter" in shown(homework(course, "ana", after_new_units="after_new_units = 3")[0])


def test_too_high_and_too_low_look_alike_in_an_assignment():
    def told(name, variant, value):
        question = bank.question(name, variant)
        return question.shown(question.judge({"value": value}))

    for variant, alike in [
        (Variant(assignment="hw", student="ana"), True),
        (Variant(seed=1), False),
    ]:
        shapes = [{"type": "LKJ", "dim": 2, "eta": eta} for eta in (1.01, 99)]
        sizes = [{"loc": 0, "scale": size} for size in (0.0123, 1234)]
        scales = [
            {"type": "scale", "family": "halfnorm", "given": g, "points": [[], []]} for g in sizes
        ]
        (groups,) = bank.question("groups_needed", variant).answer
        pairs = {"cautious_lkj": shapes, "clinic_scale": scales}
        for name, (low, high) in (pairs | {"groups_needed": [groups - 1, groups + 1]}).items():
            assert (told(name, variant, low) == told(name, variant, high)) == alike


def test_the_instructor_gets_any_students_solution(course, capsys):
    notebook, variant = homework(course, "Ana B")
    (posted,) = files(course / "hw")
    assert main(["solution", str(posted)]) == 1 and "--student" in capsys.readouterr().err
    assert main(["solution", str(posted), "--student", "ANA b", "--out", "a"]) == 0
    assert main(["solution", str(save(course / "in.ipynb", notebook)), "--out", "b"]) == 0
    ((path, content),), (same,) = files(course / "a").items(), files(course / "b").values()
    assert content == same and variant_of(path) == variant and "anab-solution" in path.name
    sources = ["".join(cell["source"]) for cell in load(path)["cells"]]
    for question in bank.questions("01", variant):
        assert question.code in sources
        if not isinstance(question, Choice):
            assert f"{question.name}: ✓ right" in shown(load(path))


def test_a_typed_id_stays_text_in_the_solution(course):
    odd = "../<b>$x$*\"+print('ran')+\"\\"
    notebook, variant = homework(course, odd)
    assert main(["solution", str(save(course / "in.ipynb", notebook)), "--out", "a"]) == 0
    (path,) = files(course / "a")
    assert path.parent == course / "a" and variant_of(path) == variant
    assert not re.search(r"<b>|\$|x\*", notebooks.read(path).cells[1].source)
    assert f"Student id: {odd}" in shown(load(path))


def test_a_sheet_can_have_an_introduction_and_set_up(monkeypatch):
    outline = bank.outline("01")
    extra = {"introduction": "\n  A colleague\n  wrote.\n", "set_up": "\n  import json\n"}
    monkeypatch.setitem(bank._outlines(), "01", type(outline)(**vars(outline) | extra))
    review = Variant(seed=1, picks=("tied_mean", "reading_parts"))
    made = [
        sheets.exercise("01"),
        sheets.exercise("01", Variant(assignment="hw")),
        sheets.exercise("review", review),
    ]
    for notebook in made:
        assert notebook.cells[0].source.endswith("\n\nA colleague wrote.")
        assert "\n\nimport json" in notebook.cells[1].source


def test_every_answer_cell_has_the_tag_that_lets_run_all_go_on():
    for notebook in (
        notebooks.read(notebooks.sheet_path("01")),
        sheets.exercise("01", Variant(assignment="hw")),
    ):
        tagged = [cell for cell in notebook.cells if "tags" in cell.metadata][-6:]
        assert [cell.metadata.nbgrader.grade_id for cell in tagged] == bank.outline("01").questions
        assert all(cell.metadata.tags == ["raises-exception"] for cell in tagged)
