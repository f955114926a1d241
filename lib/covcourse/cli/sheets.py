"""The commands that write sheets."""

from ..authoring import notebooks
from .commands import AddCommand, Arguments


def _build(args: Arguments) -> int:
    """For authors: run the lessons, and generate the solutions and exercises."""
    from ..authoring.build import build

    root = notebooks.course_root()
    stale = list(build(root, check=args.check, only=args.number))
    for path in stale:
        print("Out of date:" if args.check else "Wrote", path.relative_to(root))
    return int(args.check and bool(stale))


def register(command: AddCommand) -> None:
    """Add these commands to the parser."""
    add = command(_build).add_argument
    add("number", nargs="?", default="", help="one lesson and its sheet, such as 03")
    add("--check", action="store_true", help="change nothing; fail if anything is out of date")
