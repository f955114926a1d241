"""What this user types to run the course's command, for messages that name it."""

import os
import shlex
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

# Set by whatever knows best: start.py, or `covcourse lab` for its terminals and kernels.
VARIABLE = "COVCOURSE_COMMAND"


def command(*words: object) -> str:
    """Return a command line that works for this user, such as ``python3 start.py fresh 03``.

    Parameters
    ----------
    *words
        The subcommand and its arguments, one word each. They are quoted for the shell.
    """
    return " ".join([_program(), *map(_quoted, words)])


def script() -> Path | None:
    """Return the `covcourse` program that was installed with this package."""
    for file in metadata.files("covcourse") or []:
        if file.name in ("covcourse", "covcourse.exe"):
            return Path(str(file.locate())).resolve()
    return None


def _program() -> str:
    if VARIABLE in os.environ:
        return os.environ[VARIABLE]
    on_path = shutil.which("covcourse")
    # uvx and `uv run` set UV, and put the program on the PATH for this one run only.
    if on_path and Path(on_path).resolve() == script() and "UV" not in os.environ:
        return "covcourse"
    return f"{_quoted(sys.executable)} -m covcourse"


def _quoted(word: object) -> str:
    if os.name == "nt":
        return subprocess.list2cmdline([str(word)])
    return shlex.quote(str(word))
