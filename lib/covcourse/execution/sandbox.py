"""The bubblewrap command that confines a kernel."""

import os
import shutil
import sys
from pathlib import Path

import covprior

IPC = "/run/kernel"
SCRATCH_BYTES = 256 * 2**20
ANSWER_FOLDERS = ("exercises/bank", "course", "grading/example")
ADVICE = (
    "Grading runs students' code, so it needs a sandbox: bubblewrap 0.8 or later, on Linux.\n"
    "Install it with `apt install bubblewrap`, `dnf install bubblewrap` or from conda-forge. It\n"
    "needs user namespaces, which a container may forbid. On Windows use WSL 2, and on macOS a\n"
    "Linux virtual machine. Or pass --no-sandbox, which runs the students' code with your own\n"
    "rights: it can then read, change and send anything that you can."
)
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
    words += ["--perms", "1777", "--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp", "--chdir", "/tmp"]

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
