"""The commands that set up and open a learner's folder."""

import sys
from pathlib import Path

from ..learner import workspace
from .commands import AddCommand, Arguments


def _init(args: Arguments) -> None:
    """Copy the course into a folder. Your work is never overwritten."""
    changes = workspace.init(args.folder, solutions=args.solutions)
    print(f"{args.folder}: {len(changes.added)} files added, {len(changes.refreshed)} refreshed.")
    for name in changes.kept:
        print(f"Kept your {name}, which differs from the course's new version.")
    if changes.kept:
        print("`covcourse fresh NUMBER` gets a new version, and keeps yours beside it.")


def _lab(args: Arguments) -> None:
    """Do `init`, then open JupyterLab. Jupyter's own options pass through."""
    from ..learner.lab import launch

    _init(args)
    sys.stdout.flush()
    launch(args.folder, args.jupyter)


def _fresh(args: Arguments) -> None:
    """Get a clean copy of one sheet, and keep the old one beside it."""
    new, old = workspace.fresh(args.folder, args.number, lesson=args.lesson)
    print(f"{new} is clean." + (f" Your old copy is {old}." if old else ""))
    print("If it is open in JupyterLab, choose File > Reload Notebook from Disk.")


def _kernel(args: Arguments) -> None:
    """Offer the course's Python as a kernel to your own Jupyter or VS Code."""
    from ipykernel.kernelspec import install

    install(user=True, kernel_name="covcourse", display_name="Python (covcourse)")
    print('Done. In the notebook, choose the kernel "Python (covcourse)".')


def register(command: AddCommand) -> None:
    """Add these commands to the parser."""
    init, lab, fresh = map(command, (_init, _lab, _fresh))
    fresh.add_argument("number", help="the sheet, such as 03")
    fresh.add_argument("--lesson", action="store_true", help="the lesson, in place of its sheet")
    for sub in (init, lab, fresh):
        sub.add_argument(
            "folder", nargs="?", type=Path, default="my-course", help="default: my-course"
        )
    for sub in (init, lab):
        sub.add_argument("--solutions", action="store_true", help="add the worked solutions")
    command(_kernel)
