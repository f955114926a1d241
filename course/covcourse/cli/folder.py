"""The commands that set up and open a learner's folder."""

import os
import sys
from pathlib import Path

from ..learner import location
from .commands import AddCommand, Arguments, add_folder, add_install


def _init(args: Arguments) -> None:
    """Copy the course into a folder. Your work is never overwritten."""
    _deliver(location.find(args.folder), args.solutions, args.install)


def _lab(args: Arguments) -> None:
    """Do `init`, then open JupyterLab. Jupyter's own options pass through."""
    from ..learner.lab import launch

    folder = location.find(args.folder)
    _deliver(folder, args.solutions)
    sys.stdout.flush()
    launch(folder, args.jupyter)


def _hub(args: Arguments) -> None:
    """For JupyterHub to run: do `init` for a user, then start that user's server."""
    from ..learner.lab import launch_for_hub

    if "JUPYTERHUB_SERVICE_URL" not in os.environ:
        raise ValueError("This command is for JupyterHub to run, as its Spawner.cmd. Use `lab`.")
    folder = location.find(args.folder)
    _deliver(folder, args.solutions)
    sys.stdout.flush()
    launch_for_hub(folder, args.jupyter)


def _deliver(folder: Path, solutions: bool, install: str | None = None) -> None:
    from ..learner import workspace

    changes = workspace.init(folder, solutions=solutions, install=install)
    print(f"{folder}: {len(changes.added)} files added, {len(changes.refreshed)} refreshed.")
    for name in changes.kept:
        print(f"Kept your {name}, which differs from the course's new version.")
    if changes.kept:
        fresh = location.command_for(folder, "fresh", "NAME")
        print(f"To get a new version beside yours, put its name into `{fresh}`.")


def _fresh(args: Arguments) -> None:
    """Get a clean copy of one sheet, as a new file. Yours stays as it is."""
    from ..learner import workspace

    new = workspace.fresh(location.existing(args.folder), args.name, lesson=args.lesson)
    print(f"Wrote {new}. Open it from JupyterLab's file list. No other file has changed.")


def _kernel(args: Arguments) -> None:
    """Offer the course's Python as a kernel to your own Jupyter or VS Code."""
    from ipykernel.kernelspec import install

    # Under start.py, this may be all that tells Python where the course is.
    env = {"PYTHONPATH": os.environ["PYTHONPATH"]} if "PYTHONPATH" in os.environ else None
    install(user=True, kernel_name="covcourse", display_name="Python (covcourse)", env=env)
    print('Done. In the notebook, choose the kernel "Python (covcourse)".')


def register(command: AddCommand) -> None:
    """Add these commands to the parser."""
    init, lab, hub, fresh = map(command, (_init, _lab, _hub, _fresh))
    fresh.add_argument(
        "name", help="a sheet's number, such as 03, or a file's name, such as primer"
    )
    fresh.add_argument("--lesson", action="store_true", help="the lesson, in place of its sheet")
    for sub in (init, lab, hub, fresh):
        add_folder(sub)
    for sub in (init, lab, hub):
        sub.add_argument("--solutions", action="store_true", help="add the solutions and the plans")
    add_install(init)
    command(_kernel)
