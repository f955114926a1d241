"""The questions of each sheet: one module for each, named q01, q02 and so on."""

import importlib
import pkgutil

from ..questions import Question
from ..variants import RELEASED, Variant


def sheets() -> list[str]:
    """Return the numbers of all sheets, such as "01"."""
    return sorted(module.name.removeprefix("q") for module in pkgutil.iter_modules(__path__))


def questions(sheet: str, variant: Variant = RELEASED) -> list[Question]:
    """Return the questions of a sheet, in order."""
    if sheet not in sheets():
        raise ValueError(f"There is no sheet {sheet!r}. The sheets are {', '.join(sheets())}.")
    return importlib.import_module(f"{__name__}.q{sheet}").QUESTIONS
