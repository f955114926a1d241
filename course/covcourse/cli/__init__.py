"""The `covcourse` command. Each subcommand imports only what it needs, to start quickly."""

import argparse
import io
import sys
from collections.abc import Sequence

from .. import invocation
from . import folder, scores, sheets
from .commands import Arguments, Run, printable

TITLE = "Priors for Scales and Correlations"


def _parse(words: list[str], args: Arguments) -> Arguments:
    parser = argparse.ArgumentParser(invocation.command().replace("%", "%%"), description=TITLE)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Run) -> argparse.ArgumentParser:
        about = run.__doc__
        sub = commands.add_parser(
            run.__name__[1:], help=about, description=about, allow_abbrev=False
        )
        sub.set_defaults(run=run)
        return sub

    for module in (folder, scores, sheets):
        module.register(command)
    if words and words[0] in commands.choices:
        # Plain parsing would refuse a folder that comes after an option: `fresh 01 --lesson DIR`.
        return commands.choices[words[0]].parse_intermixed_args(words[1:], args)
    return parser.parse_args(words, args)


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
    args = _parse(words, Arguments(jupyter=jupyter))
    try:
        return args.run(args) or 0
    except (ValueError, OSError) as error:
        for line in f"covcourse: {error}".split("\n"):
            print(printable(line), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return 130
