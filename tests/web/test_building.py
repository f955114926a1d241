"""What the build takes from a clone, and the links and notebooks that it adds."""

import json
import shutil
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from built import ROOT

sys.path.append(str(ROOT / "docs/web"))
import files
import hosting
import outputs
import pages

REPOSITORY = hosting.Repository("ana/my.course", "0123abc")
OWN = {"pyproject.toml", "README.md", "docs/install.md", "exercises/01_covariance.ipynb"}


def git(folder, *arguments):
    who = ["-c", "user.name=Ana", "-c", "user.email=ana@example.org"]
    subprocess.run(["git", *who, *arguments], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def clone(tmp_path):
    """A teacher's clone, with a class's files in it. Some were committed by mistake."""
    root = tmp_path / "clone"
    for folder in ("docs", "exercises/data"):
        (root / folder).mkdir(parents=True)
    for name in OWN:
        shutil.copy(ROOT / name, root / name)
    for name in ("docs/grades.csv", "exercises/grades.csv", "exercises/bo.ipynb"):
        (root / name).write_text("private")
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    for name in ("docs/notes.md", "exercises/01_covariance_bo.ipynb", "exercises/data/marks.csv"):
        (root / name).write_text("private")
    return root


def test_a_class_s_files_stay_out(clone, tmp_path):
    left_out = files.copy_own(clone, copy := tmp_path / "copy")
    assert {str(path.relative_to(copy)) for path in copy.rglob("*") if path.is_file()} == OWN
    assert "docs/notes.md" in left_out


def test_without_git_nothing_is_guessed(clone, tmp_path):
    shutil.rmtree(clone / ".git")
    with pytest.raises(SystemExit, match="in a git clone"):
        files.copy_own(clone, tmp_path / "copy")


@pytest.mark.parametrize(
    ("origin", "name"),
    [
        ("https://github.com/ana/my.course", "ana/my.course"),
        ("https://ana:secret@github.com/ana/my.course.git/", "ana/my.course"),
        ("git@github.com:ana/my.course.git", "ana/my.course"),
        ("ssh://git@github.com/ana/my.course.git", "ana/my.course"),
        ("https://github.com.example.org/ana/course", None),
        ("https://example.org/ana/course", None),
        ("backups/course", None),
    ],
)
def test_the_address_comes_from_the_origin_or_the_option(clone, origin, name):
    assert hosting.find(clone, None) is None
    git(clone, "remote", "add", "origin", origin)
    assert getattr(hosting.find(clone, None), "name", None) == name
    assert hosting.find(clone, "bo/fork").url == "https://github.com/bo/fork"
    with pytest.raises(SystemExit, match="on GitHub"):
        hosting.find(clone, "https://example.org/bo/fork")


def test_the_links_lead_to_notebooks_that_install_the_course(tmp_path):
    files.copy_own(ROOT, project := tmp_path / "project")
    hosting.write_notebooks(REPOSITORY, project, branch := tmp_path / "branch")
    source = "git+https://github.com/ana/my.course@0123abc"
    assert source in (branch / "requirements.txt").read_text()
    workflow = (ROOT / ".github/workflows/pages.yml").read_text("utf-8")
    assert "HEAD:refs/heads/hosted-notebooks" in workflow
    for folder, as_page in [("lessons", pages.lesson), ("exercises", pages.sheet)]:
        for path in project.glob(f"{folder}/*.ipynb"):
            name, top = f"{folder}/{path.name}", as_page(path, REPOSITORY).cells[0].source
            assert top.startswith("# ")
            assert f'google.com/github/ana/my.course/blob/hosted-notebooks/{name}"' in top
            assert f'/v2/gh/ana/my.course/hosted-notebooks?urlpath=lab/tree/{name}"' in top
            assert source in "".join(json.loads((branch / name).read_bytes())["cells"][0]["source"])


def test_the_commands_hold_the_address_only_where_it_is_known():
    page = pages.TEMPLATES.get_template("download.md")
    assert "pip install git+https://github.com/ana/my.course\n" in page.render(
        repository=REPOSITORY
    )
    assert not any(word in page.render(repository=None) for word in ("pip", "Colab", "Binder"))


def test_printed_sentences_wrap_and_columns_do_not():
    text = (
        "- Too wide: 12.0% ± 0.2% of the simulated values of rt are outside 150 to 2000\n"
        "  (9.7% below, 2.3% above).\n"
        "- rt < 5 & <b>\n"
        "eta    median\n"
    )
    page = BeautifulSoup(f"<pre>{outputs.printed(text)}</pre>", "html.parser")
    assert page.get_text() == text
    assert [len(one.select(".soft")) for one in page.select(".prose")] == [1, 0]
