"""The bubblewrap command that confines a kernel."""

import os
import shutil
import sys
from pathlib import Path

import covprior

from ..material import course_files, course_root

IPC = "/run/kernel"
SCRATCH_BYTES = 256 * 2**20
ANSWER_FOLDERS = ("bank", "course", "authoring/example")
WORKING_FOLDER = "exercises"
ADVICE = (
    "Running needs a sandbox: bubblewrap 0.8 or later (`apt install bubblewrap`), on Linux or in "
    "WSL 2. --no-sandbox runs the students' code with your own rights: it can then read, change "
    "and send anything that you can."
)
_COURSE = "/tmp/my-course"
_SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts"]


def command(ipc: Path, hidden: list[Path]) -> list[str]:
    """Return the words to put before a command, so that it sees only Python and a scratch folder.

    `ipc` is the folder for the kernel's sockets. The paths in `hidden` stay out of
    sight even if they lie inside a system folder.
    """
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise OSError("bwrap was not found")
    words = [bwrap, "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    words += ["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"]
    if os.geteuid() == 0:  # Linux exempts root from process limits, so the kernel changes user.
        words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    else:
        words += ["--unshare-user", "--disable-userns"]
    words += ["--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"]
    words += ["--perms", "1777", "--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp"]
    words += ["--perms", "0777", "--dir", f"{_COURSE}/{WORKING_FOLDER}"]
    words += ["--chdir", f"{_COURSE}/{WORKING_FOLDER}"]
    for name, path in data_files().items():
        words += ["--dir", f"{_COURSE}/{Path(name).parent}"]
        words += ["--ro-bind", str(path), f"{_COURSE}/{name}"]

    visible = _python_files()
    for parent in sorted(
        {parent for path in [*visible, Path(IPC)] for parent in path.parents[:-1]}
    ):
        words += ["--dir", str(parent)]
    for path in visible:
        words += ["--ro-bind", str(path), str(path)]
    for path in _covers([*hidden, *_answers(visible)], visible):
        cover = (
            ["--tmpfs", str(path), "--remount-ro"] if path.is_dir() else ["--ro-bind", os.devnull]
        )
        words += [*cover, str(path)]
    return [*words, "--bind", str(ipc), IPC, "--remount-ro", "/dev", "--remount-ro", "/", "--"]


def data_files() -> dict[str, Path]:
    """Return the files that a sheet may read, by their path within a learner's folder."""
    names = [*course_files("exercises"), *course_files("lessons")]
    return {name: course_root() / name for name in names if not name.endswith(".ipynb")}


def _python_files() -> list[Path]:
    """The system's programs and this Python's, but not the folders that hold them."""
    link, prefixes = Path(sys.executable), {Path(sys.prefix), Path(sys.base_prefix)}
    while link.is_symlink():  # A virtual environment's Python is a chain of links.
        link = Path(os.path.normpath(link.parent / link.readlink()))
        prefixes.add(link.parents[1])
    paths = {*map(Path, _SYSTEM), Path(covprior.__file__).parent, Path(__file__).parents[1]}
    paths |= {p / part for p in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")}
    paths |= {Path(entry) for entry in sys.path if entry.endswith("-packages")}
    present = {path for path in paths if path.exists()}
    return sorted(path for path in present if not present & set(path.parents))


def _answers(visible: list[Path]) -> list[Path]:
    """The questions and solutions, in this copy of the course and any other in sight."""
    copies = [Path(__file__).parents[1]]
    for pattern in ("python*/*-packages/covcourse", "local/lib/python*/*-packages/covcourse"):
        copies += [copy for path in visible for copy in path.glob(pattern)]
    return [copy / part for copy in copies for part in ANSWER_FOLDERS]


def _covers(secrets: list[Path], visible: list[Path]) -> list[Path]:
    """Every place where a secret would show, given that two mounts can be one folder."""
    places = {
        mount / secret.resolve().relative_to(mount.resolve())
        for secret in secrets
        for mount in visible
        if secret.exists() and secret.resolve().is_relative_to(mount.resolve())
    }
    return sorted(place for place in places if not places & set(place.parents))
