"""start.py, and what the package and the conda environment declare."""

import os
import re
import runpy
import shlex
import shutil
import signal
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A clone under an accented name, where making an environment is quick."""
    clone = tmp_path / "José Álvarez"
    (clone / "lib").mkdir(parents=True)
    (clone / "course").mkdir()
    for name in ("start.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, clone)
    monkeypatch.setenv("PYTHONPATH", "")  # start.py sets these, and they must not outlive a test.
    monkeypatch.setenv("COVCOURSE_COMMAND", "")
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    create = venv.create
    monkeypatch.setattr(venv, "create", lambda *a, **k: create(*a, **k | {"with_pip": False}))
    return clone


def test_start_sets_up_once_and_recovers(clone, monkeypatch):
    start, statuses = runpy.run_path(clone / "start.py"), [1, 0, 0]
    monkeypatch.setattr(subprocess, "call", lambda *a, **k: statuses.pop(0))
    with pytest.raises(SystemExit, match="install failed"):
        start["set_up"]()
    (half_written := clone / ".venv/half-written").touch()
    start["set_up"]()
    start["set_up"]()
    assert statuses == [0] and not half_written.exists()
    (clone / "constraints.txt").write_text("numpy==9")
    start["set_up"]()
    assert statuses == []


def test_add_fit_installs_the_extra_at_the_pinned_versions(clone, monkeypatch):
    start, calls = runpy.run_path(clone / "start.py"), []
    monkeypatch.setattr(subprocess, "call", lambda command, **k: calls.append(command) or 0)
    assert start["main"](["add-fit"]) == 0
    assert calls[1][-4:] == ["-c", "constraints.txt", "-e", ".[fit]"]


def test_the_course_is_found_when_the_locale_is_not_utf8(clone, monkeypatch):
    def install(*args, **options):
        packages = next(clone.glob(".venv/**/site-packages"))
        (packages / "_editable_impl_covcourse.pth").write_text(str(clone / "lib"), "utf-8")

    start = runpy.run_path(clone / "start.py")
    monkeypatch.setattr(subprocess, "call", install)
    start["set_up"]()
    (clone / "lib/in_lib.py").touch()
    (clone / "course/in_course.py").touch()
    legacy = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = [start["PYTHON"], "-c", "import in_lib, in_course"]
    subprocess.run(command, env=os.environ | legacy, check=True)


def test_the_course_is_found_without_its_pth_file(clone, monkeypatch):
    """macOS can hide that file from Python. Here it is never written."""
    start = runpy.run_path(clone / "start.py")
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "call", lambda *a, **k: 0)
        start["set_up"]()
    (clone / "lib/in_lib.py").write_text("status = 7")
    (clone / "course/covcourse.py").write_text("import in_lib\nraise SystemExit(in_lib.status)")
    assert start["main"](["progress"]) == 7


@pytest.mark.parametrize("on_path", [True, False])
def test_start_tells_the_course_how_it_was_started(clone, monkeypatch, on_path):
    start, python = runpy.run_path(clone / "start.py"), Path(sys.executable)
    monkeypatch.setenv("PATH", str(python.parent if on_path else clone))
    monkeypatch.setattr(sys, "argv", ["../a b/start.py", "progress"])
    words = shlex.split(start["as_typed"]())
    assert words == [python.name if on_path else str(python), "../a b/start.py"]


def test_the_conda_environment():
    packages = re.findall(r"^  - (.+)", (ROOT / "environment.yml").read_text(), re.M)
    # Binder's repo2docker finds the version after "python=", and has no environment past 3.14.
    assert any(re.fullmatch(r"python=3\.1[1-4]", package) for package in packages)
    names = {package.removesuffix("-base").replace("_", "-") for package in packages}
    assert {need.partition(">")[0] for need in PROJECT["dependencies"]} <= names
