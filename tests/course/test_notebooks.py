"""What nbval cannot see: structure, drift, links, and the documents' code."""

import re
import shutil

import nbformat
import pytest
from scipy import stats

from covcourse import bank
from covcourse.authoring import notebooks, sheets
from covcourse.authoring.build import build
from covcourse.cli import main
from covcourse.exercises import Variant
from covcourse.learner import workspace
from covcourse.material import course_root
from covcourse.questions import Draw

ROOT = course_root()
LESSONS = sorted(ROOT.glob("lessons/[0-9]*.ipynb"))
SOLUTIONS = sorted(ROOT.glob("solutions/*.ipynb"))


def each(paths):
    return pytest.mark.parametrize(
        "path", paths, ids=lambda path: f"{path.parent.name}/{path.stem}"
    )


def test_the_exercises_have_not_drifted():
    assert list(build(ROOT, check=True)) == []
    assert [path.name for path in sorted(ROOT.glob("exercises/*.ipynb"))] == [
        p.name for p in SOLUTIONS
    ]
    assert [path.name for path in LESSONS[1:]] == [path.name for path in SOLUTIONS]


def test_drift_is_found_and_mended(tmp_path):
    for folder in ("solutions", "exercises"):
        (tmp_path / folder).mkdir()
        shutil.copy(notebooks.sheet_path("01", folder), tmp_path / folder)
    sheet = tmp_path / "exercises" / SOLUTIONS[0].name
    sheet.write_bytes(sheet.read_bytes().replace(b"tonnes", b"pounds"))
    assert list(build(tmp_path, check=True, only="1")) == [sheet]
    assert list(build(tmp_path, only="01")) == [sheet]  # The solution, run again, is unchanged.
    assert sheet.read_bytes() == notebooks.sheet_path("01").read_bytes()


@pytest.mark.parametrize("folder", ["solutions", "exercises"])
def test_a_number_changed_by_hand_is_drift(tmp_path, folder):
    shutil.copytree(ROOT / "solutions", tmp_path / "solutions")
    shutil.copytree(ROOT / "exercises", tmp_path / "exercises")
    path = tmp_path / folder / "03_dependence.ipynb"
    path.write_bytes(path.read_bytes().replace(b"is 1 or 5", b"is 1 or 6"))
    assert list(build(tmp_path, check=True, only="3")) == [path]


@pytest.mark.parametrize("number", ["99", "003", "three", "0*"])
def test_checking_nothing_does_not_pass(number, capsys):
    assert main(["build", number, "--check"]) == 1
    assert "no lesson or sheet" in capsys.readouterr().err


@each(SOLUTIONS)
def test_a_learners_solution_says_so_and_has_no_markers(path):
    notebook = sheets.learner_solution(notebooks.read(path))
    assert notebook.cells[0].source.startswith(f"# Solutions to exercises {path.name[:2]}")
    text = notebooks.text(notebook)
    assert not re.search(r"BEGIN|END |require\(|nbgrader|in place of the `|hand this in", text)
    for question in bank.questions(path.name[:2]):
        assert question.code in [cell.source for cell in notebook.cells]


@each(sorted(ROOT.glob("lessons/*.ipynb")) + SOLUTIONS)
def test_every_cell_was_run_cleanly(path):
    notebook = notebooks.read(path)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert set(output.get("data", {})) <= {"text/plain", "text/html", "text/markdown"}
        html = output.get("data", {}).get("text/html", "")
        assert html.count("<img") == len(re.findall(r'<img alt="[^"]{30,}"', html))
    assert "NBVAL" not in path.read_text("utf-8").upper()


@each(LESSONS[1:])
def test_a_lesson_has_all_its_parts(path):
    cells = notebooks.read(path).cells
    text = "\n".join(cell.source for cell in cells)
    for part in ["After this lesson", "**Predict", "explorers."]:
        assert part in text
    _, ending = text.split("\n## Key points\n")
    assert "<details" in ending and f"../exercises/{path.name}" in ending
    assert "\n## " not in ending
    assert max(len(c.source.splitlines()) for c in cells if c.cell_type == "code") <= 15
    minutes = re.search(r"Time: about (\d+) minutes", text)[1]
    start = "\n".join(cell.source for cell in notebooks.read(LESSONS[0]).cells)
    assert re.search(rf"\({path.name}\) \|.*\| {minutes} \|", start)


@each(SOLUTIONS)
def test_a_sheet_matches_its_questions(path):
    cells, questions = notebooks.read(path).cells[3:-2], bank.questions(path.name[:2])
    assert len(cells) == 4 * len(questions)
    for k, question in enumerate(questions):
        prompt, answer, check, worked = cells[4 * k : 4 * k + 4]
        assert f"({question.points} point" in prompt.source and f"`{question.name}" in prompt.source
        assert re.search(r"Hint 1.*Hint 2.*</details>\s*</details>", prompt.source, re.S)
        assert (
            answer.metadata.nbgrader.solution and answer.metadata.nbgrader.grade_id == question.name
        )
        assert check.metadata.nbgrader.grade and check.metadata.nbgrader.points == question.points
        assert f'sheet.require("{question.name}")' in check.source and worked.metadata.nbgrader.task
    sheet = (ROOT / "exercises" / path.name).read_text("utf-8")
    assert not re.search("SOLUTION|HIDDEN|Worked solution|require\\(", sheet)


def broken_links(root, paths):
    for path in paths:
        is_notebook = path.suffix == ".ipynb"
        cells = notebooks.read(path).cells if is_notebook else []
        text = "\n".join(c.source for c in cells if c.cell_type == "markdown") or path.read_text(
            "utf-8"
        )
        for target in re.findall(r"\]\((?!http)([\w./-]+)(?:#[\w-]*)?\)", text):
            if not (path.parent / target).exists():
                yield f"{path.relative_to(root)}: {target}"


def test_no_link_breaks(tmp_path):
    workspace.init(tmp_path)
    assert not list(broken_links(tmp_path, tmp_path.glob("*/*.*")))
    assert not list(broken_links(ROOT, [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *SOLUTIONS]))


def test_the_contributors_example_question_works():
    text = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
    code = re.search(r'```python\n("""The mean of a half-normal.*?)```', text, re.S)[1]
    exec(code, module := {"__package__": f"{bank.__name__}.q15"})
    question = module["question"](Draw(Variant(), "mean_scale"))
    assert question.accepts({"value": stats.halfnorm.mean(scale=2.5)})
    assert question.judge({"value": 2.5**2}).mistake == "size_as_mean+variance"


def test_the_cheat_sheets_table():
    text = (ROOT / "docs/cheatsheet.md").read_text("utf-8")
    rows = re.findall(r"\| \$\\eta = ([\d.]+)\$ \| (.*) \|", text)
    assert len(rows) == 4
    for eta, cells in rows:
        shapes = [float(eta) - 1 + q / 2 for q in (2, 3, 5, 10)]
        assert cells.split(" | ") == [f"{1 - 2 * stats.beta(a, a).cdf(0.25):.2f}" for a in shapes]
