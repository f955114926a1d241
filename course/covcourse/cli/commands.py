"""How a function becomes a subcommand."""

import argparse
from collections.abc import Callable
from pathlib import Path

Arguments = argparse.Namespace
Run = Callable[[Arguments], int | None]
AddCommand = Callable[[Run], argparse.ArgumentParser]


def add_folder(parser: argparse.ArgumentParser) -> None:
    """Give a command its optional course folder, for `learner.location` to resolve."""
    about = "default: the course folder that you are in, or else my-course"
    parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help=about)


def add_install(parser: argparse.ArgumentParser) -> None:
    """Let a command write notebooks that stand alone."""
    about = "start each notebook with a cell that installs the course from this git URL or wheel"
    parser.add_argument("--install", metavar="SOURCE", help=about)


def printable(line: object) -> str:
    """Return a line for the terminal, to which text from a student's file must send no commands."""
    return "".join(letter if letter.isprintable() else "?" for letter in str(line))
