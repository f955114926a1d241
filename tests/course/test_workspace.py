import json
import runpy
import shutil
import subprocess
import venv
from concurrent.futures import ThreadPoolExecutor

import pytest
from classroom import answered, save

from covcourse import cli, invocation
from covcourse.authoring import notebooks
from covcourse.learner import location, workspace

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
    workspace.fresh(folder, SHEET).write_text("more work")
    assert workspace.init(folder) == workspace.Changes()
    assert (folder / SHEET).read_text() == "my work"


@pytest.mark.parametrize("manifest", [b"", b"[]", b"\xff{"])
def test_a_damaged_manifest_loses_nothing(folder, manifest):
    (folder / workspace.MANIFEST).write_bytes(manifest)
    (folder / SHEET).write_text("my work")
    assert workspace.init(folder) == workspace.Changes(kept=[SHEET])
    assert (folder / SHEET).read_text() == "my work"


def contents(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_fresh_only_adds_files_even_when_it_races_with_itself(folder):
    (folder / SHEET).write_text("my work")
    before, identity = contents(folder), (folder / SHEET).stat().st_ino
    with ThreadPoolExecutor(12) as pool:
        made = set(pool.map(lambda _: workspace.fresh(folder, "1"), range(12)))
    blank = {f"exercises/{path.name}": (ROOT / SHEET).read_bytes() for path in made}
    assert len(made) == 12 and contents(folder) == before | blank
    assert (folder / SHEET).stat().st_ino == identity


@pytest.mark.parametrize(
    ("words", "made"),
    [
        (["3"], "exercises/03_dependence-fresh-1.ipynb"),
        (["03", "--lesson"], "lessons/03_dependence-fresh-1.ipynb"),
        (["0"], "lessons/00_start_here-fresh-1.ipynb"),
        (["03_dependence.ipynb"], "exercises/03_dependence-fresh-1.ipynb"),
        (["lessons\\03_dependence.ipynb"], "lessons/03_dependence-fresh-1.ipynb"),
        (["docs/glossary.md"], "docs/glossary-fresh-1.md"),
    ],
)
def test_fresh_takes_a_number_or_a_name(folder, monkeypatch, words, made):
    before = contents(folder)
    monkeypatch.chdir(folder / "docs")
    assert cli.main(["fresh", *words]) == 0
    assert contents(folder).keys() - before.keys() == {made}


def test_copies_come_in_the_order_of_their_making(tmp_path):
    names = ["a-old-1", "a-old-2", "a", "a-fresh-2", "a-fresh-10"]
    for name in [*names, "ab", "a-Copy1"]:
        (tmp_path / f"{name}.ipynb").touch()
    assert [path.stem for path in location.copies(tmp_path / "a.ipynb")] == names


@pytest.mark.parametrize("has_manifest", [True, False])
def test_commands_work_from_anywhere_in_the_folder(folder, monkeypatch, capsys, has_manifest):
    before = contents(folder)
    for place in (".", "exercises"):
        monkeypatch.chdir(folder / place)
        for words in ([], ["."], [folder.name]):
            if not has_manifest:
                (folder / workspace.MANIFEST).unlink()
            assert cli.main(["init", *words]) == 0
        assert cli.main(["init", "second"]) == 1
        assert "inside the course folder" in capsys.readouterr().err
    assert contents(folder) == before


@pytest.mark.parametrize("on_path", [True, False])
def test_a_message_names_a_command_that_works(tmp_path, monkeypatch, capsys, on_path):
    monkeypatch.delenv(invocation.VARIABLE, raising=False)
    monkeypatch.delenv("UV", raising=False)
    monkeypatch.setenv("PATH", str(invocation.script().parent if on_path else tmp_path))
    monkeypatch.chdir(tmp_path)
    assert cli.main(["fresh", "01", "l'été $HOME"]) == 1
    advice = capsys.readouterr().err.split("`")[1]
    assert advice.startswith("covcourse init") == on_path
    subprocess.run(advice, shell=True, check=True)
    assert (tmp_path / "l'été $HOME" / SHEET).exists()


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
