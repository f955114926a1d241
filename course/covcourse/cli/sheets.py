"""The commands that write sheets."""

from pathlib import Path

from ..invocation import command as command_line
from ..learner import location
from ..material import course_root
from .commands import AddCommand, Arguments, add_folder, add_install


def _practice(args: Arguments) -> None:
    """Write a sheet with fresh numbers, or a review of the lessons so far."""
    from ..learner.practice import practise

    folder = location.existing(args.folder)
    made = practise(folder, args.sheet, args.seed, args.solutions, args.install)
    print(f"Wrote {made.path}" if made.is_new else f"{made.path} is there already, and is kept.")
    if made.solution:
        print(f"Its worked solutions are in {made.solution}")
    else:
        options = ["--install", args.install] if args.install else []
        again = location.command_for(folder, "practice", args.sheet, *options)
        print(f"For its worked solutions: {again} --seed {made.seed} --solutions")


def _assign(args: Arguments) -> None:
    """Write homework to post, in which each student has numbers of their own."""
    from ..learner.homework import assign

    path = assign(args.sheet, args.out, args.install)
    print(f"Wrote {path}")
    print("Post this one file for the whole class, and tell them which id to type into it.")
    if isinstance(args.sheet, Path):
        print(f"Keep {args.sheet} to yourself, and give it to `grade` as --assignment.")
    print(f"For a student's solutions: {command_line('solution', path, '--student', 'ID')}")


def _questions(args: Arguments) -> None:
    """List the bank's questions, to compose homework from."""
    from .. import bank
    from ..questions import wording

    for sheet in args.sheets or bank.sheets():
        print(f"Lesson {sheet}: {bank.outline(sheet).title}")
        for k, question in enumerate(bank.questions(sheet), start=1):
            kind, points = type(question).__name__.lower(), wording.points(question)
            print(f"  {k}. {question.name:20} {points:8}  {kind:8}  {question.title}")


def _solution(args: Arguments) -> None:
    """Write the worked solutions to one student's homework, or to any other sheet."""
    from ..learner.homework import solve

    path, is_new = solve(args.notebook, args.student, args.out)
    print(f"Wrote {path}" if is_new else f"{path} is there already, and is kept.")


def _build(args: Arguments) -> int:
    """For authors: run the lessons, and generate the solutions and exercises."""
    from ..authoring.build import build

    root = course_root()
    stale = list(build(root, check=args.check, only=args.number))
    for path in stale:
        print("Out of date:" if args.check else "Wrote", path.relative_to(root))
    return int(args.check and bool(stale))


def _sheet(typed: str) -> str:
    """Read "3", "03" and "03_dependence.ipynb" alike."""
    return Path(typed).name.partition("_")[0].lower().zfill(2)


def _sheet_or_file(typed: str) -> str | Path:
    return Path(typed) if typed.lower().endswith(".toml") else _sheet(typed)


def register(command: AddCommand) -> None:
    """Add these commands to the parser."""
    practice = command(_practice)
    practice.add_argument("sheet", type=_sheet, metavar="NN", help='such as 03, or "review"')
    add_folder(practice)
    practice.add_argument("--seed", type=int, metavar="K", help="the same K gives the same numbers")
    practice.add_argument("--solutions", action="store_true", help="add the worked solutions")
    add_install(practice)

    assign = command(_assign)
    add = assign.add_argument
    add("sheet", type=_sheet_or_file, help="a sheet, such as 03, or a TOML file of questions")
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write it to")
    add_install(assign)

    add = command(_questions).add_argument
    add("sheets", type=_sheet, nargs="*", metavar="NN", help="default: every sheet")

    add = command(_solution).add_argument
    add("notebook", type=Path, help="the posted homework, or what a student handed in")
    add("--student", metavar="ID", help="default: the id that is typed in the notebook")
    add("--out", type=Path, default=Path(), metavar="DIR", help="default: the folder you are in")

    add = command(_build).add_argument
    add("number", nargs="?", default="", help="one lesson and its sheet, such as 03")
    add("--check", action="store_true", help="change nothing; fail if anything is out of date")
