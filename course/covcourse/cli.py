"""The `covcourse` command. Each subcommand imports only what it needs, to start quickly."""

import gc
import io
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from . import invocation
from .learner import location
from .material import course_root

TITLE = "Priors for Scales and Correlations"
_JUPYTER = Path(__file__).parent / "learner/jupyter"
LAYOUTS = ("canvas", "canvas-quiz", "moodle", "moodle-groups", "folders", "files")


def _init(args: Namespace) -> None:
    """Copy the course into a folder. Your work is never overwritten."""
    _deliver(location.find(args.folder), args.solutions, args.install)


def _lab(args: Namespace) -> None:
    """Do `init`, then open JupyterLab. Jupyter's own options pass through."""
    _enter(args)

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(argv=args.jupyter)  # type: ignore[no-untyped-call]


def _hub(args: Namespace) -> None:
    """For JupyterHub to run: do `init` for a user, then start that user's server."""
    if "JUPYTERHUB_SERVICE_URL" not in os.environ:
        raise ValueError("This command is for JupyterHub to run, as its Spawner.cmd. Use `lab`.")
    _enter(args)
    os.execv(sys.executable, [sys.executable, "-P", "-m", "jupyterhub.singleuser", *args.jupyter])


def _enter(args: Namespace) -> None:
    """Go into the folder, and give the course's settings to the Jupyter that starts next."""
    folder = location.find(args.folder)
    _deliver(folder, args.solutions)
    sys.stdout.flush()
    settings = [str(_JUPYTER), os.environ.get("JUPYTER_CONFIG_PATH")]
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


def _deliver(folder: Path, solutions: bool, install: str | None = None) -> None:
    from .learner import workspace

    changes = workspace.init(folder, solutions=solutions, install=install)
    print(f"{folder}: {len(changes.added)} files added, {len(changes.refreshed)} refreshed.")
    for name in changes.kept:
        print(f"Kept your {name}, which differs from the course's new version.")
    if changes.kept:
        fresh = location.command_for(folder, "fresh", "NAME")
        print(f"To get a new version beside yours, put its name into `{fresh}`.")


def _fresh(args: Namespace) -> None:
    """Get a clean copy of one sheet, as a new file. Yours stays as it is."""
    from .learner import workspace

    new = workspace.fresh(location.existing(args.folder), args.name, lesson=args.lesson)
    print(f"Wrote {new}. Open it from JupyterLab's file list. No other file has changed.")


def _kernel(args: Namespace) -> None:
    """Offer the course's Python as a kernel to your own Jupyter or VS Code."""
    from ipykernel.kernelspec import install

    # Under start.py, this may be all that tells Python where the course is.
    env = {"PYTHONPATH": os.environ["PYTHONPATH"]} if "PYTHONPATH" in os.environ else None
    install(user=True, kernel_name="covcourse", display_name="Python (covcourse)", env=env)
    print('Done. In the notebook, choose the kernel "Python (covcourse)".')


def _progress(args: Namespace) -> None:
    """Show what you have right, what is ready to hand in, and what to practise."""
    from .learner.progress import progress

    for line in progress(location.existing(args.folder)):
        _say(line)


def _example(args: Namespace) -> None:
    """Write a small made-up class to try `grade` on."""
    from .authoring import example

    example.write(args.folder)
    print(f"Wrote submissions/, late/ and gradebook.csv into {args.folder}.")


def _grade(args: Namespace) -> None:
    """Add a download to a class's results. Students' code runs only in a sandbox."""
    from .grading.batch import grade

    if args.jobs < 1 or not args.timeout > 0:
        raise ValueError("--jobs and --timeout must be above 0.")
    gc.freeze()  # Otherwise each collection, and the exit, would go through all of SciPy.
    results = grade(args, _say)
    graded = sum(result.score is not None for result in results)
    print(f"{graded} of {len(results)} graded. Open {args.out / 'report.html'}")


def _say(line: object) -> None:
    print(_printable(line), flush=True)


def _printable(line: object) -> str:
    """Text from a student's file must send no commands to the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in str(line))


def _practice(args: Namespace) -> None:
    """Write a sheet with fresh numbers, or a review of the lessons so far."""
    from .learner.practice import practise

    folder = location.existing(args.folder)
    for line in practise(folder, args.sheet, args.seed, args.solutions, args.install):
        print(line)


def _assign(args: Namespace) -> None:
    """Write homework to post, in which each student has numbers of their own."""
    from .learner.homework import assign

    path = assign(args.sheet, args.out, args.install)
    print(f"Wrote {path}")
    print("Post this one file for the whole class, and tell them which id to type into it.")
    if isinstance(args.sheet, Path):
        print(f"Keep {args.sheet} to yourself, and give it to `grade` as --assignment.")
    print(f"For a student's solutions: {invocation.command('solution', path, '--student', 'ID')}")


def _questions(args: Namespace) -> None:
    """List the bank's questions, to compose homework from."""
    from . import bank
    from .questions import wording

    for sheet in args.sheets or bank.sheets():
        print(f"Lesson {sheet}: {bank.outline(sheet).title}")
        for k, question in enumerate(bank.questions(sheet), start=1):
            kind, points = type(question).__name__.lower(), wording.points(question)
            print(f"  {k}. {question.name:20} {points:8}  {kind:8}  {question.title}")


def _solution(args: Namespace) -> None:
    """Write the worked solutions to one student's homework, or to any other sheet."""
    from .learner.homework import solve

    path, is_new = solve(args.notebook, args.student, args.out)
    print(f"Wrote {path}" if is_new else f"{path} is there already, and is kept.")


def _build(args: Namespace) -> int:
    """For authors: run the lessons, and generate the solutions and exercises."""
    from .authoring.build import build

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


def _parse(words: list[str], args: Namespace) -> Namespace:
    parser = ArgumentParser(invocation.command().replace("%", "%%"), description=TITLE)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[Namespace], int | None]) -> ArgumentParser:
        about = run.__doc__
        sub = commands.add_parser(
            run.__name__[1:], help=about, description=about, allow_abbrev=False
        )
        sub.set_defaults(run=run)
        return sub

    init, lab, hub, fresh = map(command, (_init, _lab, _hub, _fresh))
    fresh.add_argument("name", help="a sheet's number, such as 03, or a name, such as primer")
    fresh.add_argument("--lesson", action="store_true", help="the lesson, in place of its sheet")
    for sub in (init, lab, hub):
        sub.add_argument("--solutions", action="store_true", help="add the solutions and the plans")
    command(_kernel)
    progress = command(_progress)
    _add_grading_options(command(_grade))
    command(_example).add_argument("folder", type=Path, help="a new folder")

    practice = command(_practice)
    practice.add_argument("sheet", type=_sheet, metavar="NN", help='such as 03, or "review"')
    practice.add_argument("--seed", type=int, metavar="K", help="the same K gives the same numbers")
    practice.add_argument("--solutions", action="store_true", help="add the worked solutions")

    assign = command(_assign)
    add = assign.add_argument
    add("sheet", type=_sheet_or_file, help="a sheet, such as 03, or a TOML file of questions")
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write it to")

    add = command(_questions).add_argument
    add("sheets", type=_sheet, nargs="*", metavar="NN", help="default: every sheet")

    add = command(_solution).add_argument
    add("notebook", type=Path, help="the posted homework, or what a student handed in")
    add("--student", metavar="ID", help="default: the id that is typed in the notebook")
    add("--out", type=Path, default=Path(), metavar="DIR", help="default: the folder you are in")

    add = command(_build).add_argument
    add("number", nargs="?", default="", help="one lesson and its sheet, such as 03")
    add("--check", action="store_true", help="change nothing; fail if anything is out of date")

    for sub in (init, lab, hub, fresh, progress, practice):
        about = "default: the course folder that you are in, or else my-course"
        sub.add_argument("folder", nargs="?", type=Path, metavar="DIR", help=about)
    for sub in (init, practice, assign):
        about = "make each notebook install the course from this git URL or wheel"
        sub.add_argument("--install", metavar="SOURCE", help=about)

    if words and words[0] in commands.choices:
        # Plain parsing would refuse a folder that comes after an option: `fresh 01 --lesson DIR`.
        return commands.choices[words[0]].parse_intermixed_args(words[1:], args)
    return parser.parse_args(words, args)


def _add_grading_options(grade: ArgumentParser) -> None:
    add = grade.add_argument
    add("submissions", type=Path, nargs="*", help="downloads or late work; none to grade again")
    add("--out", type=Path, required=True, metavar="DIR", help="one class's results, for the term")
    add("--gradebook", type=Path, metavar="FILE", help="a Canvas export or Moodle worksheet")
    add("--column", action="append", default=[], help='where a sheet goes, as in "01=Homework 3"')
    add("--sheet", type=_sheet, help="grade this sheet only, such as 01")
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


def _split(argv: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return our words and Jupyter's, which start at the first option that we lack."""
    ours: list[str] = []
    jupyter: list[str] = []
    for word in argv:
        if argv[0] not in ("lab", "hub") or word in ("--solutions", "-h", "--help"):
            ours.append(word)
        elif jupyter or word.startswith("-"):
            jupyter.append(word)
        else:
            ours.append(word)
    return ours, jupyter


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    words, jupyter = _split(sys.argv[1:] if argv is None else argv)
    args = _parse(words, Namespace(jupyter=jupyter))
    try:
        return args.run(args) or 0
    except (ValueError, OSError) as error:
        for line in f"covcourse: {error}".split("\n"):
            print(_printable(line), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return 130
