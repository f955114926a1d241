"""The `covcourse` command. Each subcommand imports only what it needs, to start quickly."""

import argparse
import io
import sys
from collections.abc import Sequence

from . import folder, scores, sheets
from .commands import Arguments, Run


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("covcourse", description="Priors for Scales and Correlations")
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
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return the exit status."""
    words, jupyter = list(sys.argv[1:] if argv is None else argv), []
    if words[:1] == ["lab"]:  # From the first option that is not ours, the rest is Jupyter's.
        foreign = (w.startswith("-") and w not in ("--solutions", "-h", "--help") for w in words)
        split = next((k for k, found in enumerate(foreign) if found), len(words))
        jupyter = [word for word in words[split:] if word != "--solutions"]
        words = words[:split] + ["--solutions"] * ("--solutions" in words[split:])
    args = _parser().parse_args(words, Arguments(jupyter=jupyter))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        return args.run(args) or 0
    except (ValueError, OSError) as error:
        print(f"covcourse: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return 130
