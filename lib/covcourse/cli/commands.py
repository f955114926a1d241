"""How a function becomes a subcommand."""

import argparse
from collections.abc import Callable

Arguments = argparse.Namespace
Run = Callable[[Arguments], int | None]
AddCommand = Callable[[Run], argparse.ArgumentParser]
