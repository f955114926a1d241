"""The course's settings for Jupyter's server, which runs this file."""

import os

c = get_config()  # type: ignore[name-defined]  # noqa: F821

c.ServerApp.ip = "127.0.0.1"
c.ServerApp.allow_root = True
# JupyterLab reads the second of these, and a hub's server the first.
c.ServerApp.default_url = c.LabApp.default_url = "/lab/tree/lessons/00_start_here.ipynb"
c.LabApp.extension_manager = "readonly"
c.ContentsManager.pre_save_hook = "covcourse.learner.on_save.tidy"

# Left to itself, Jupyter may start a login shell, which resets the PATH and loses `covcourse`.
if os.name != "nt":
    c.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL") or "sh"]}
