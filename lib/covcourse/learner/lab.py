"""Start JupyterLab on a learner's copy of the course."""

import os
from collections.abc import Sequence
from pathlib import Path


def launch(folder: Path, options: Sequence[str]) -> None:
    """Run JupyterLab until it is shut down. `options` override the course's settings."""
    settings = [str(Path(__file__).with_name("jupyter")), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, settings))
    # Otherwise a "python3" kernel that the user once installed would win over this one.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    # Remember open tabs for this folder alone, not across all of the user's projects.
    os.environ.setdefault("JUPYTERLAB_WORKSPACES_DIR", str(folder.resolve() / ".workspaces"))
    os.chdir(folder)

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(argv=list(options))  # type: ignore[no-untyped-call]
