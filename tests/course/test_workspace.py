import json
import os
import shutil
import subprocess
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from classroom import answered, save

from covcourse import cli, invocation, material
from covcourse.learner import workspace
from covcourse.material import course_root

ROOT = course_root()
SHEET, LESSON = "exercises/01_covariance.ipynb", "lessons/01_covariance.ipynb"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "mon cours d'été"
    assert cli.main(["init", str(folder)]) == 0
    return folder


def test_solutions_come_only_when_asked_for(folder):
    assert (folder / LESSON).exists() and not (folder / "solutions").exists()
    added = workspace.init(folder, solutions=True).added
    assert {name.replace("solutions", "exercises") for name in added} >= {
        f"exercises/{path.name}" for path in folder.glob("exercises/*.ipynb")
    }


def test_the_teaching_plans_come_with_the_solutions_and_a_teacher_s_own_stay(folder, newer):
    (newer / "docs/plans/midterm.toml").write_text("keys")
    assert not (folder / "docs/plans").exists()
    workspace.init(folder, solutions=True)
    assert contents(folder / "docs/plans") == contents(ROOT / "docs/plans")


@pytest.fixture
def newer(tmp_path, monkeypatch):
    """A copy of the course's source, which stands in for its next version."""
    for name in ("lessons", "exercises", "solutions", "docs"):
        shutil.copytree(ROOT / name, tmp_path / "newer" / name)
    for module in (material, workspace):
        monkeypatch.setattr(module, "course_root", lambda: tmp_path / "newer")
    return tmp_path / "newer"


def test_an_upgrade(folder, newer, capsys):
    for name in (SHEET, LESSON):
        (newer / name).write_bytes((ROOT / name).read_bytes().replace(b"Scales,", b"Version 2"))
    for name in (SHEET, "exercises/02_joint_prior.ipynb"):
        (folder / name).write_text("my work")

    cli.main(["init", str(folder)])
    said = capsys.readouterr().out
    assert "0 files added, 1 refreshed" in said
    assert f"Kept your {SHEET}" in said and "02_" not in said
    assert b"Version 2" in (folder / LESSON).read_bytes()
    assert workspace.init(folder) == workspace.Changes(kept=[SHEET])
    workspace.fresh(folder, SHEET).write_text("more work")
    assert workspace.init(folder) == workspace.Changes()
    assert (folder / SHEET).read_text() == "my work"


def test_new_lessons_and_their_data_arrive(folder, newer):
    data = ["exercises/data/new model.R", "lessons/data/more/new.csv"]
    for name in [*data, "lessons/.ipynb_checkpoints/x.ipynb", "lessons/__pycache__/x.pyc"]:
        save(newer / name, b"a,b\r\n\xe9")
    shutil.copy(ROOT / LESSON, newer / "lessons/unnumbered.ipynb")
    assert workspace.init(folder).added == [*data, "lessons/unnumbered.ipynb"]
    assert (folder / data[1]).read_bytes() == b"a,b\r\n\xe9"
    assert workspace.fresh(folder, "unnumbered").name == "unnumbered-fresh-1.ipynb"


def test_a_folder_from_the_first_release_upgrades_whole(tmp_path, monkeypatch, capsys):
    """Release 0.1.0 ran `init --solutions` and `fresh 01`, and three notebooks were edited."""
    with tarfile.open(Path(__file__).with_name("released") / "my-course.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    old, new = tmp_path / "my-course", tmp_path / "new"
    before = contents(old)
    mine = {name: before[name] for name in (SHEET, LESSON, SHEET.replace(".", "-old-1."))}
    workspace.init(new, solutions=True)
    monkeypatch.chdir(old / "lessons")
    assert cli.main(["init"]) == 0
    assert contents(old) == contents(new) | mine
    assert f"Kept your {LESSON}" in capsys.readouterr().out
    assert cli.main(["progress"]) == 0
    assert "1 of 10" in capsys.readouterr().out


def test_a_folder_from_a_later_release_is_left_alone(folder):
    (folder / workspace.MANIFEST).write_text('{"format": 2, "files": {}}')
    (folder / SHEET).unlink()
    with pytest.raises(ValueError, match="later version"):
        workspace.init(folder)
    assert not (folder / SHEET).exists()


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
        (["03", "--lesson", ".."], "lessons/03_dependence-fresh-1.ipynb"),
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


def test_the_hub_command_is_refused_outside_a_hub(tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("JUPYTERHUB_SERVICE_URL", raising=False)
    assert cli.main(["hub", str(tmp_path)]) == 1 and "Use `lab`" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_hub_command_passes_on_what_a_hub_appends(tmp_path, monkeypatch):
    started, appended = [], ["--ServerApp.default_url=/lab", "--port", "9000", "--debug"]
    monkeypatch.setattr(os, "environ", {"JUPYTERHUB_SERVICE_URL": "http://127.0.0.1:9000"})
    monkeypatch.setattr(os, "execv", lambda python, words: started.append(words))
    monkeypatch.chdir(tmp_path)
    assert cli.main(["hub", *appended]) == 0
    assert started[0][-5:] == ["jupyterhub.singleuser", *appended]
    assert (tmp_path / "my-course" / LESSON).exists()


def test_the_kernel_command(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", "from-start.py")
    assert cli.main(["kernel"]) == 0
    spec = json.loads((tmp_path / "kernels/covcourse/kernel.json").read_text())
    assert spec["env"]["PYTHONPATH"] == "from-start.py"
    assert subprocess.call([spec["argv"][0], "-c", "import covcourse"]) == 0


def test_a_classs_files_in_the_clone_are_not_the_courses(tmp_path, monkeypatch):
    own = ["exercises/01_a.ipynb", "exercises/data/rows.csv"]
    for name in ["lessons/01_a.ipynb", *own, "exercises/grades.csv", "exercises/01_a_ana.ipynb"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.setattr(material, "course_root", lambda: tmp_path)
    assert material.course_files("exercises") == own
