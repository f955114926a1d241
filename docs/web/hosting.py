"""Notebooks that open on Colab and Binder, and the links to them.

Both services read notebooks from a branch on GitHub, and not from a web site. So the workflow
in pages.yml pushes the folder that `write_notebooks` makes to the branch `BRANCH`.
"""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

BRANCH = "hosted-notebooks"
# Only the owner and the name are kept, so a token in a remote's address goes no further.
_ON_GITHUB = re.compile(
    r"(?:(?:\w+://)?(?:[^/@]+@)?github\.com[:/])?(\w[\w-]*/[\w.-]+?)(?:\.git)?/?", re.ASCII
)


@dataclass(frozen=True)
class Repository:
    """A repository on GitHub, such as ``owner/name``, and the commit that the site shows."""

    name: str
    commit: str

    @property
    def url(self) -> str:
        """Its page on GitHub."""
        return f"https://github.com/{self.name}"

    def colab(self, notebook: str) -> str:
        """Return the link that opens a notebook, such as ``lessons/05_lkj.ipynb``, on Colab."""
        return f"https://colab.research.google.com/github/{self.name}/blob/{BRANCH}/{notebook}"

    def binder(self, notebook: str) -> str:
        """Return the link that opens a notebook on Binder."""
        return f"https://mybinder.org/v2/gh/{self.name}/{BRANCH}?urlpath=lab/tree/{notebook}"


def find(root: Path, address: str | None) -> Repository | None:
    """Return the repository at this address, or else the clone's origin if that is on GitHub."""
    origin = _git(root, "config", "--default=", "remote.origin.url")
    if match := _ON_GITHUB.fullmatch(address or (origin if "github.com" in origin else "")):
        return Repository(match[1], _git(root, "rev-parse", "HEAD"))
    if address:
        sys.exit("--repository takes the address of a repository on GitHub, or its owner/name.")
    return None


def _git(root: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=root, text=True).strip()


def write_notebooks(repository: Repository, project: Path, target: Path) -> None:
    """Write a learner's folder whose notebooks install the course, and what Binder needs."""
    source = f"git+{repository.url}@{repository.commit}"
    # `init` delivers whatever lies beside its own lessons, so it is run from the clean copy.
    clean = os.pathsep.join(str(project / folder) for folder in ("lib", "course"))
    subprocess.run(
        [sys.executable, "-B", "-m", "covcourse", "init", target, "--install", source],
        env=os.environ | {"PYTHONPATH": clean},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    # On Binder the explorers' widgets must be there before JupyterLab starts.
    (target / "requirements.txt").write_text(f"covcourse @ {source}\n")
    (target / "runtime.txt").write_text("python-3.13\n")
