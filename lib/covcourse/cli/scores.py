"""The commands that score sheets: a learner's own, or a class's."""

import os
from pathlib import Path

from .commands import AddCommand, Arguments


def _progress(args: Arguments) -> None:
    """Show which questions you have right, in your saved sheets."""
    from ..learner.progress import progress

    for line in progress(args.folder):
        print(line, flush=True)


def _example(args: Arguments) -> None:
    """Write a small made-up class to try `grade` on."""
    from ..grading import example

    example.write(args.folder)
    print(f"Wrote {args.folder / 'submissions'} and {args.folder / 'gradebook.csv'}.")


def _grade(args: Arguments) -> None:
    """Grade a class's download, in a sandbox."""
    from ..grading.batch import grade

    if args.jobs < 1 or not args.timeout > 0:
        raise ValueError("--jobs and --timeout must be above 0.")
    results, remarks = grade(
        args.submissions,
        args.out,
        gradebook=args.gradebook,
        columns=args.column,
        sheet=args.sheet and args.sheet.zfill(2),
        sandboxed=not args.no_sandbox,
        timeout=args.timeout,
        jobs=args.jobs,
    )
    refused = [f"Not graded: {r.student.name}: {r.note}" for r in results if r.score is None]
    for line in [*refused, *remarks]:  # File names must not send commands to the terminal.
        print("".join(letter if letter.isprintable() else "?" for letter in line))
    print(
        f"{len(results) - len(refused)} of {len(results)} graded. Open {args.out / 'report.html'}"
    )


def register(command: AddCommand) -> None:
    """Add these commands to the parser."""
    add = command(_progress).add_argument
    add("folder", nargs="?", type=Path, default="my-course", help="default: my-course")

    add = command(_grade).add_argument
    add("submissions", type=Path, help="a folder or zip: from Canvas, from Moodle, or by student")
    add("--out", type=Path, required=True, metavar="DIR", help="a new folder for the results")
    add("--gradebook", type=Path, metavar="FILE", help="a Canvas or Moodle export to fill in")
    add("--column", action="append", default=[], help='where a sheet goes, as in "01=Homework 3"')
    add("--sheet", help="grade this sheet only, such as 01")
    add("--timeout", type=float, default=30, help="seconds for each cell or function (default: 30)")
    add("--jobs", type=int, default=min(os.cpu_count() or 1, 8), help="students to run at once")
    add("--no-sandbox", action="store_true", help="run students' code with your own rights")
    command(_example).add_argument("folder", type=Path, help="a new folder")
