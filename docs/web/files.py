"""The project's own files. Nothing else in a clone may reach the site: it may be a class's."""

import shutil
import subprocess
import sys
from pathlib import Path

from hatchling.builders.sdist import SdistBuilder


def copy_own(root: Path, target: Path) -> list[str]:
    """Copy the files that pyproject.toml lists as the source, and that git tracks too.

    Return the names of those that are listed, and are left out only because git lacks them.
    """
    if not (root / ".git").exists():
        sys.exit("Build the web edition in a git clone. Git tells the course's files from yours.")
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=root).decode().split("\0")
    files = SdistBuilder(str(root)).recurse_included_files()
    listed = {Path(file.distribution_path).as_posix() for file in files}
    for name in listed.intersection(tracked):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(root / name, target / name)
    return sorted(listed.difference(tracked))
