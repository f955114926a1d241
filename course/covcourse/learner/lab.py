"""Prepare for JupyterLab to start on a learner's copy of the course."""

import os
from pathlib import Path

from .. import invocation


def enter(folder: Path) -> None:
    """Go into the folder, and give the course's settings to the Jupyter that starts next."""
    settings = [str(Path(__file__).with_name("jupyter")), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, settings))
    # Otherwise a "python3" kernel that the user once installed would win over this one.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    # Remember open tabs for this folder alone, not across all of the user's projects.
    os.environ.setdefault("JUPYTERLAB_WORKSPACES_DIR", str(folder.resolve() / ".workspaces"))
    # Make `covcourse` work in JupyterLab's terminals, and in `!covcourse` in a notebook.
    os.environ.pop(invocation.VARIABLE, None)  # A relative path to start.py fails in the folder.
    if script := invocation.script():
        os.environ["PATH"] = os.pathsep.join([str(script.parent), *os.get_exec_path()])
        os.environ[invocation.VARIABLE] = "covcourse"
    os.chdir(folder)
