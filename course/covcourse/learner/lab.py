"""Start JupyterLab on a learner's copy of the course."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import invocation


def launch(folder: Path, options: Sequence[str]) -> None:
    """Run JupyterLab until it is shut down. `options` override the course's settings."""
    _enter(folder)

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(argv=list(options))  # type: ignore[no-untyped-call]


def launch_for_hub(folder: Path, options: Sequence[str]) -> None:
    """Become one user's server on JupyterHub, which sets its address and its login."""
    _enter(folder)
    os.execv(sys.executable, [sys.executable, "-P", "-m", "jupyterhub.singleuser", *options])


def _enter(folder: Path) -> None:
    """Go into the folder, and give the course's settings to the Jupyter that starts next."""
    settings = [str(Path(__file__).with_name("jupyter")), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, settings))
    # Otherwise a "python3" kernel that the user once installed would win over this one.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    # Remember open tabs for this folder alone, not across all of the user's projects.
    os.environ.setdefault("JUPYTERLAB_WORKSPACES_DIR", str(folder.resolve() / ".workspaces"))
    _offer_the_command()
    os.chdir(folder)


def _offer_the_command() -> None:
    """Make `covcourse` work in JupyterLab's terminals, and in `!covcourse` in a notebook."""
    os.environ.pop(invocation.VARIABLE, None)  # A relative path to start.py fails in the folder.
    if script := invocation.script():
        os.environ["PATH"] = os.pathsep.join([str(script.parent), *os.get_exec_path()])
        os.environ[invocation.VARIABLE] = "covcourse"
