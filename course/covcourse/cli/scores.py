"""The commands that score sheets: a learner's own, or a class's."""

import os
from pathlib import Path

from .commands import AddCommand, Arguments, add_folder, printable

LAYOUTS = ("canvas", "canvas-quiz", "moodle", "moodle-groups", "folders", "files")


def _progress(args: Arguments) -> None:
    """Show what you have right, what is ready to hand in, and what to practise."""
    from ..learner import location
    from ..learner.progress import progress

    for line in progress(location.existing(args.folder)):
        _say(line)


def _example(args: Arguments) -> None:
    """Write a small made-up class to try `grade` on."""
    from ..authoring import example

    example.write(args.folder)
    print(f"Wrote submissions/, late/ and gradebook.csv into {args.folder}.")


def _grade(args: Arguments) -> None:
    """Add a download to a class's results. Students' code runs only in a sandbox."""
    from ..grading.batch import grade

    if args.jobs < 1 or not args.timeout > 0:
        raise ValueError("--jobs and --timeout must be above 0.")
    results = grade(args, _say)
    graded = sum(result.score is not None for result in results)
    print(f"{graded} of {len(results)} graded. Open {args.out / 'report.html'}")


def _say(line: object) -> None:
    print(printable(line), flush=True)


def register(command: AddCommand) -> None:
    """Add these commands to the parser."""
    add_folder(command(_progress))

    grade = command(_grade)
    add = grade.add_argument
    add("submissions", type=Path, nargs="*", help="downloads or late work; none to grade again")
    add("--out", type=Path, required=True, metavar="DIR", help="one class's results, for the term")
    add("--gradebook", type=Path, metavar="FILE", help="a Canvas export or Moodle worksheet")
    add("--column", action="append", default=[], help='where a sheet goes, as in "01=Homework 3"')
    add("--sheet", type=lambda typed: typed.zfill(2), help="grade this sheet only, such as 01")
    add("--layout", choices=LAYOUTS, help="how the first download names students (default: found)")
    add(
        "--assignment",
        action="append",
        default=[],
        help='your TOML file (or NAME=FILE), the posted notebook, its name, or "public"',
    )
    for flag, about in (("--withdraw", "stop counting"), ("--restore", "count again")):
        about += " a file or a download, named as in files.csv"
        add(flag, action="append", default=[], metavar="FILE", help=about)
    add("--count-missing", action="store_true", help="count questions that most notebooks lack")
    add("--timeout", type=float, default=30, help="seconds for each cell or call (default: 30)")
    add("--jobs", type=int, default=min(os.cpu_count() or 1, 8), help="students to run at once")
    add = grade.add_mutually_exclusive_group().add_argument
    add("--no-run", action="store_true", help="grade the saved answers only, and run nothing")
    add("--no-sandbox", action="store_true", help="run students' code with your own rights")
    command(_example).add_argument("folder", type=Path, help="a new folder")
