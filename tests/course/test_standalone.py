"""Notebooks that install the course. tests/peers/hosted/test_colab.py runs them with a real pip."""

import importlib.util
import json
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from classroom import checked, edit, grade, model

from covcourse import cli, explorers
from covcourse.authoring import notebooks, sheets
from covcourse.authoring.standalone import install_source, standing_alone
from covcourse.learner import saved
from covcourse.material import course_root

SOURCE = "git+https://example.org/course.git@v2"


def run(*words):
    return cli.main(list(map(str, words)))


def first_cell(path):
    return notebooks.read(path).cells[0].source


def cell_for(source):
    return standing_alone(sheets.exercise("01"), source).cells[0].source


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assert run("init", folder, "--solutions", "--install", SOURCE) == 0
    return folder


@pytest.fixture
def pip(monkeypatch):
    """A machine without the course, whose pip only notes what it is asked for."""
    pip = SimpleNamespace(calls=[], returncode=0, stderr="No network.")
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    monkeypatch.setattr(subprocess, "run", lambda words, **_: pip.calls.append(words) or pip)
    return pip


def test_a_folder_keeps_its_source(folder, capsys):
    run("init", folder)
    assert "0 files added, 0 refreshed" in capsys.readouterr().out
    run("fresh", "03", folder)
    run("practice", "03", folder, "--solutions")
    written = list(folder.rglob("*.ipynb"))
    assert len(written) == len(list(course_root().glob("[les]*/*.ipynb"))) + 3
    assert all(repr(SOURCE) in first_cell(path) for path in written)


def test_practice_in_an_ordinary_folder(tmp_path, capsys):
    (tmp_path / ".covcourse.json").write_text('{"format": 1, "files": {}}')
    run("practice", "01", tmp_path, "--seed", "1", "--install", SOURCE)
    assert f"--install {SOURCE}" in capsys.readouterr().out  # For the solutions.
    run("practice", "01", tmp_path, "--seed", "2")
    cells = map(first_cell, sorted(tmp_path.glob("practice/*")))
    assert [SOURCE in cell for cell in cells] == [True, False]


def test_each_notebook_brings_the_files_that_it_reads(folder, tmp_path, monkeypatch):
    data = [f"data/{path.name}" for path in course_root().glob("lessons/data/*")]
    for k, path in enumerate(folder.rglob("*.ipynb")):
        (empty := tmp_path / str(k)).mkdir()
        monkeypatch.chdir(empty)
        first, *others = (c.source for c in notebooks.read(path).cells if c.cell_type == "code")
        exec(first, {})
        code = "\n".join(others)
        assert '"../' not in code
        assert all(Path(name).is_file() for name in data if name in code)


def test_the_learners_own_data_are_kept(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    Path("data/naming.csv").write_text("mine")
    exec(first_cell(folder / "lessons/12_project.ipynb"), {})
    assert Path("data/naming.csv").read_text() == "mine" and Path("data/naming.R").exists()


def test_only_what_a_notebook_needs_is_installed(pip):
    exec(cell_for(SOURCE), {})
    needs, course = pip.calls
    assert course[:4] == [sys.executable, "-m", "pip", "install"]
    assert course[-2:] == ["--no-deps", SOURCE]
    project = tomllib.loads((course_root() / "pyproject.toml").read_text("utf-8"))["project"]
    jupyter_or_grading = ("ipy", "jupyter", "pyzmq", "nb", "filelock", "psutil", "tqdm")
    assert needs[5:] == [n for n in project["dependencies"] if not n.startswith(jupyter_or_grading)]


def test_a_failed_install_shows_why(pip):
    pip.returncode = 1
    with pytest.raises(RuntimeError, match="No network"):
        exec(cell_for(SOURCE), {})
    assert len(pip.calls) == 1


@pytest.mark.parametrize("source", ['it\'s "$(ls)" {x}; é.whl', r"C:\new\covcourse.whl"])
def test_the_source_stays_text(pip, source):
    exec(cell_for(source), {})
    assert pip.calls[-1][-1] == source


@pytest.mark.parametrize(
    "typed, meant",
    [
        (" https://example.org/me/course\n", "git+https://example.org/me/course"),
        ("https://example.org/course.git@v2", SOURCE),
        (SOURCE, SOURCE),
        ("https://example.org/covcourse.zip", "https://example.org/covcourse.zip"),
        ("https://example.org/c.whl#sha256=00", "https://example.org/c.whl#sha256=00"),
    ],
)
def test_an_address_as_people_copy_it(typed, meant):
    assert install_source(typed) == meant


@pytest.mark.parametrize("command", ["init", "practice", "assign"])
@pytest.mark.parametrize(
    "source, reason",
    [
        ("git+https://me:hunter2@example.org/course.git", "password or token"),
        ("https://hunter2@example.org/course", "password or token"),
        ("https://me:hunter2/x@example.org/course", "password or token"),
        ("https://example.org/c.whl?sig=hunter2", "password or token"),
        ("git@example.org:me/course.git", "https address"),
        ("git+ssh://git@example.org/course.git", "https address"),
        ("covcourse", "not on PyPI"),
        ("", "https address"),
        ("--index-url=x.whl", "https address"),
        ("a\nb.whl", "https address"),
    ],
)
def test_a_refusal_writes_nothing(command, source, reason, tmp_path, capsys):
    (manifest := tmp_path / ".covcourse.json").write_text("{}")
    words = {"init": [], "practice": ["01"], "assign": ["01", "--out"]}[command]
    assert run(command, *words, tmp_path, f"--install={source}") == 1
    said = capsys.readouterr().err
    assert reason in said and "hunter2" not in said
    assert list(tmp_path.iterdir()) == [manifest] and manifest.read_text() == "{}"


@pytest.mark.parametrize("composed", [False, True])
def test_homework_that_stands_alone_is_graded(composed, tmp_path):
    plan = tmp_path / "week.toml"
    plan.write_text('title = "Week"\nquestions = ["covariance_sd", "reading_parts"]')
    homework = plan if composed else "01"
    run("assign", homework, "--out", tmp_path, "--install", SOURCE)
    [posted] = tmp_path.glob("*.ipynb")
    posted.write_text(posted.read_text("utf-8").replace('id = \\"\\"', 'id = \\"ana\\"'), "utf-8")
    assert SOURCE in first_cell(posted)
    work, sheet = saved.read(posted), json.loads(posted.read_bytes())
    assert not work.started
    first = work.questions[0]
    edit(sheet, first.name, model(work.sheet, work.variant)[first.name])
    options = ["--assignment", plan] if composed else []
    outcome = grade(tmp_path, {"ana.ipynb": checked(sheet)}, *options)
    assert outcome.row("ana")["score"] == str(first.points)


def test_an_explorer_tells_colab_where_its_widgets_are(monkeypatch):
    widgets = SimpleNamespace(_installed_url="manager.js")
    colab = SimpleNamespace(enable_custom_widget_manager=lambda: None, _widgets=widgets)
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    data, metadata = explorers.OneMatrix()._repr_mimebundle_()
    view = "application/vnd.jupyter.widget-view+json"
    assert {view, "text/html"} <= data.keys()
    assert metadata[view]["colab"]["custom_widget_manager"]["url"] == "manager.js"
