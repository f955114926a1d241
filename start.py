"""Set the course up, once, and run it.

python3 start.py          open the course in JupyterLab
python3 start.py test     run the tests
python3 start.py add-fit  add NumPyro, so that `posterior(model)` can fit a model
python3 start.py ...      any other `covcourse` command; try --help
"""

import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed.txt"


def set_up():
    """Install the pinned versions, unless the stamp says that this was finished before."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = hashlib.sha256(recipe + os.fsencode(ROOT)).hexdigest()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == wanted:
        return
    print("Setting up in .venv. This takes a few minutes, once.", flush=True)
    # Start from nothing: an interrupted install can leave any package half written.
    try:
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    except subprocess.CalledProcessError:
        sys.exit("ensurepip is not available in this Python. See docs/install.md for ways round.")
    install("test")
    STAMP.write_text(wanted)


def install(extra):
    """Install the course with one of its extras."""
    command = [PYTHON, "-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", f".[{extra}]"]
    if subprocess.call(command, cwd=ROOT):
        sys.exit("The install failed; see above. Check the network, then run this command again.")
    link_by_relative_path()


def add_fit():
    """Add NumPyro and JAX, which are large, and which no lesson needs."""
    print("Adding NumPyro. This takes a minute or two.", flush=True)
    install("fit")
    if subprocess.call([PYTHON, "-c", "import numpyro"]):
        sys.exit("NumPyro does not run here; it cannot on an Intel Mac. Give draws= from brms.")
    print("Done. Restart any kernel that is running.")
    return 0


def link_by_relative_path():
    """Keep the name of this folder out of the file that tells Python where the code is.

    pip writes that file in UTF-8, and Python before 3.12.4 reads it in the system's code
    page. Under a folder such as José it would then miss the course, or not start at all.
    """
    for link in VENV.glob("**/site-packages/*covcourse*.pth"):
        paths = [os.path.relpath(ROOT / folder, link.parent) for folder in ("lib", "course")]
        link.write_text("\n".join(paths) + "\n", "ascii")


def name_the_code_folders():
    """Tell Python again where the code is, since it may skip the file that says so.

    In an iCloud folder, macOS flags all of .venv as hidden, and Python ignores a hidden .pth file.
    """
    paths = [str(ROOT / "lib"), str(ROOT / "course"), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


def as_typed():
    """Return how this script was started, so that messages can name the same command."""
    python = Path(sys.executable).name
    if shutil.which(python) != sys.executable:
        python = sys.executable
    if os.name == "nt":
        return subprocess.list2cmdline(["py" if shutil.which("py") else python, sys.argv[0]])
    return shlex.join([python, sys.argv[0]])


def main(args):
    """Run the tests or a covcourse command, and return its exit status."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The course needs Python 3.11 or later. This is " + sys.version.split()[0])
    try:
        set_up()
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this command again to start the set-up afresh.")
    name_the_code_folders()
    if args == ["add-fit"]:
        return add_fit()
    if args[:1] == ["test"]:
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "2", *args[1:]], cwd=ROOT)
    if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help")):
        args = ["lab", *args]
    os.environ["COVCOURSE_COMMAND"] = as_typed()
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the child to handle.
    return subprocess.call([PYTHON, "-m", "covcourse", *args])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
