"""Notebooks that stand alone, in an environment with Colab's versions and without the course.

This is not Colab itself: its page, its own kernel class and its widget manager are missing.
Run it on Python 3.13, as .ci/peers does.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from classroom import edit, model, run_grade
from nbclient import NotebookClient

from covcourse import cli
from covcourse.authoring import notebooks
from covcourse.learner import saved
from covcourse.material import course_root

ROOT = course_root()
NOTEBOOKS = sorted(ROOT.glob("lessons/*.ipynb")) + sorted(ROOT.glob("solutions/*.ipynb"))
VIEW = "application/vnd.jupyter.widget-view+json"
# Colab's kernel has imported these before the first cell runs, so they must not be replaced.
ALREADY_IMPORTED = "import numpy, pandas, matplotlib, PIL"
MOVE_A_SLIDER = """
from covcourse.explorers import OneMatrix
widget = OneMatrix().widget
before = widget.frame
name = next(iter(before["values"]))
widget._handle_custom_msg({"id": "1", "changes": {name: "0.5"}}, [])
assert widget.frame["answers"] == "1" and widget.frame["source"] != before["source"]
"""
FIT = """
import covprior as cp
subject, day, y = cp.sleepstudy()
model = cp.Model.from_brms("y ~ day + (1 | subject)", {"y": y, "day": day, "subject": subject})
print(cp.posterior(model).draws.b_day.mean())
"""


def pip(python, *words):
    return subprocess.check_output([python, "-m", "pip", *words], text=True)


def covcourse(*words):
    assert cli.main(list(map(str, words))) == 0


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Colab's Python, which is also the kernel "colab"."""
    place = tmp_path_factory.mktemp("colab")
    subprocess.run([sys.executable, "-m", "venv", place], check=True)
    python = place / "bin/python"
    pip(python, "install", "-q", "--no-compile", "-r", Path(__file__).with_name("colab.txt"))
    kernel = [python, "-m", "ipykernel", "install", "--prefix", place, "--name", "colab"]
    subprocess.run(kernel, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(place / "share/jupyter"))
        patch.delenv("PYTHONPATH", raising=False)
        yield python


@pytest.fixture(scope="module")
def repository():
    """The course's last commit."""
    return f"git+{ROOT.as_uri()}"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    place = tmp_path_factory.mktemp("it's a wheel")
    pip(sys.executable, "wheel", "-q", "--no-deps", "-w", place, ROOT)
    return next(place.glob("*.whl"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory, wheel):
    folder = tmp_path_factory.mktemp("course")
    covcourse("init", folder, "--solutions", "--install", wheel)
    return folder


def run_alone(notebook, place):
    """Run all cells in an empty folder. An error in any of them is raised."""
    place.mkdir()
    resources = {"metadata": {"path": str(place)}}
    options = [f"--IPKernelApp.exec_lines={ALREADY_IMPORTED}"]
    client = NotebookClient(
        notebook, kernel_name="colab", resources=resources, extra_arguments=options
    )
    client.execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def test_from_a_bare_python_to_a_graded_homework(python, repository, tmp_path):
    before = set(pip(python, "list", "--format=freeze").split())
    plan = tmp_path / "week.toml"
    plan.write_text(
        'title = "Week"\nquestions = ["reading_parts", "build_covariance", "clinic_scale"]'
    )
    covcourse("assign", plan, "--out", tmp_path, "--install", repository)
    [posted] = tmp_path.glob("*.ipynb")
    posted.write_text(posted.read_text().replace('id = \\"\\"', 'id = \\"ana\\"'))
    work, homework = saved.read(posted), notebooks.read(posted)
    for name, answer in (model(work.sheet, work.variant) | {"reading_parts": "pass"}).items():
        edit(homework, name, answer)
    run_alone(homework, tmp_path / "empty")

    after = set(pip(python, "list", "--format=freeze").split())
    assert before <= after
    assert {line.partition("==")[0].replace("_", "-") for line in after - before} == {
        "covcourse",
        "arviz-stats",
    }
    notebooks.write_new(tmp_path / "in/ana.ipynb", homework)
    deserved = sum(question.points for question in work.questions[1:])
    for name, options in {"records": ["--no-run"], "run": []}.items():
        outcome = run_grade(tmp_path / "in", "--assignment", plan, *options, out=tmp_path / name)
        assert outcome.scores() == {"ana": str(deserved)}
        assert not outcome.lines("Record and run disagree") + outcome.lines("Missing package")
    pip(python, "uninstall", "-y", "covcourse")  # The next notebook installs the wheel.


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_each_notebook_runs_alone(python, folder, path, tmp_path):
    outputs = run_alone(notebooks.read(folder / path.relative_to(ROOT)), tmp_path / "empty")
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    shown = [output.get("data", {}) for output in outputs]
    assert all(VIEW in data for data in shown if "cov-explorer" in data.get("text/html", ""))
    if path.parent.name == "solutions":
        assert "✓ right" in (said := json.dumps(shown, ensure_ascii=False)) and "✗" not in said
    assert os.listdir(tmp_path) == ["empty"]


def test_an_explorer_answers_a_move(python, folder, tmp_path):
    lesson = notebooks.read(folder / "lessons/01_covariance.ipynb")
    del lesson.cells[1:]
    lesson.cells[0].source += MOVE_A_SLIDER
    run_alone(lesson, tmp_path / "empty")


def test_our_advice_on_numpyro_works_and_replaces_nothing(python, wheel):
    pip(python, "install", "-q", "--no-deps", wheel)
    refusal = subprocess.run([python, "-c", FIT], capture_output=True, text=True).stderr
    before = set(pip(python, "list", "--format=freeze").split())
    pip(python, "install", "-q", re.search(r"-m pip install (\w+)", refusal)[1])
    assert before < set(pip(python, "list", "--format=freeze").split())
    slope = float(subprocess.check_output([python, "-c", FIT]))
    assert slope == pytest.approx(10.467, abs=0.1)  # Least squares, since the design is balanced.
