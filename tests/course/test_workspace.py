import json
import runpy
import shutil
import subprocess
import venv

import pytest
from classroom import answered, save

from covcourse import cli
from covcourse.authoring import notebooks
from covcourse.learner import workspace

ROOT = notebooks.course_root()
SHEET, LESSON = "exercises/01_covariance.ipynb", "lessons/01_covariance.ipynb"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "mon cours d'été"
    assert cli.main(["init", str(folder)]) == 0
    return folder


def test_solutions_come_only_when_asked_for(folder):
    assert (folder / LESSON).exists() and not (folder / "solutions").exists()
    assert len(workspace.init(folder, solutions=True).added) == len(
        list(folder.glob("exercises/*"))
    )


def test_an_upgrade(folder, tmp_path, monkeypatch, capsys):
    newer = tmp_path / "newer"
    shutil.copytree(folder, newer)
    for name in (SHEET, LESSON, "lessons/99_new.ipynb"):
        (newer / name).write_text("version 2")
    monkeypatch.setattr(workspace, "course_root", lambda: newer)
    for name in (SHEET, "exercises/02_joint_prior.ipynb"):
        (folder / name).write_text("my work")

    cli.main(["init", str(folder)])
    said = capsys.readouterr().out
    assert (
        "1 files added, 1 refreshed" in said and f"Kept your {SHEET}" in said and "02_" not in said
    )
    assert (
        (folder / LESSON).read_text()
        == (folder / "lessons/99_new.ipynb").read_text()
        == "version 2"
    )
    assert workspace.init(folder) == workspace.Changes(kept=[SHEET])
    assert (folder / SHEET).read_text() == "my work"


@pytest.mark.parametrize("manifest", [b"", b"[]", b"\xff{"])
def test_a_damaged_manifest_loses_nothing(folder, manifest):
    (folder / workspace.MANIFEST).write_bytes(manifest)
    (folder / SHEET).write_text("my work")
    assert workspace.init(folder) == workspace.Changes(kept=[SHEET])
    assert (folder / SHEET).read_text() == "my work"


def test_fresh_keeps_every_old_copy(folder):
    for attempt in ("first", "second"):
        (folder / SHEET).write_text(attempt)
        assert cli.main(["fresh", "1", str(folder)]) == 0
    assert (folder / SHEET).read_bytes() == (ROOT / SHEET).read_bytes()
    assert [path.read_text() for path in sorted(folder.glob("exercises/*-old-*"))] == [
        "first",
        "second",
    ]


def test_progress(folder, capsys):
    save(folder / SHEET, answered(spread_at_four="spread_at_four = 0.49"))
    save(folder / "exercises/02_joint_prior.ipynb", json.dumps(answered()).encode()[:900])
    (folder / "exercises/03_dependence.ipynb").unlink()
    assert cli.main(["progress", str(folder)]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "01_covariance 8 of 10 points" in lines and "spread_at_four ✗ not right" in lines
    assert "04_valid_matrices not started" in lines and lines[-1].startswith("Total: 8 of ")
    assert any("damaged" in line for line in lines) and any("missing" in line for line in lines)


@pytest.mark.parametrize(
    "words", [["progress", "nowhere"], ["init", str(ROOT)], ["fresh", "99", str(ROOT)]]
)
def test_mistakes_get_a_message(words, capsys):
    assert cli.main(words) == 1
    assert capsys.readouterr().err.startswith("covcourse: ")


def test_the_kernel_command(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    assert cli.main(["kernel"]) == 0
    spec = json.loads((tmp_path / "kernels/covcourse/kernel.json").read_text())
    assert subprocess.call([spec["argv"][0], "-c", "import covcourse"]) == 0


def test_start_sets_up_once_and_recovers(tmp_path, monkeypatch):
    for name in ("start.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    start, statuses, create = runpy.run_path(tmp_path / "start.py"), [1, 0, 0], venv.create
    monkeypatch.setattr(venv, "create", lambda *a, **k: create(*a, **k | {"with_pip": False}))
    monkeypatch.setattr(subprocess, "call", lambda *a, **k: statuses.pop(0))
    with pytest.raises(SystemExit, match="install failed"):
        start["set_up"]()
    (half_written := tmp_path / ".venv/half-written").touch()
    start["set_up"]()
    start["set_up"]()
    assert statuses == [0] and not half_written.exists()
    (tmp_path / "constraints.txt").write_text("numpy==9")
    start["set_up"]()
    assert statuses == []
