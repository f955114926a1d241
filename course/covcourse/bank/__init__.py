"""The questions: a folder for each sheet, named q01, q02 and so on, and a file for each question.

Each file has a function `question(draw)`, which draws the numbers, words the question
and says how to mark it. CONTRIBUTING.md explains how to write one.
"""

import importlib
import pkgutil
from dataclasses import replace
from functools import cache, lru_cache

from ..questions import Draw, Question
from ..questions.draws import DrawAgain
from ..questions.own import Own
from ..questions.variants import RELEASED, Variant
from .outline import Outline

REVIEW = "review"
COMPOSED = "homework"
_MOST_DRAWS = 2000


def sheets() -> list[str]:
    """Return the numbers of all sheets, such as "01"."""
    return list(_outlines())


def outline(sheet: str) -> Outline:
    """Return a sheet's title and the names of its questions."""
    if sheet not in _outlines():
        raise ValueError(f"There is no sheet {sheet!r}. The sheets are {', '.join(sheets())}.")
    return _outlines()[sheet]


def names() -> list[str]:
    """Return the names of all questions, in the course's order."""
    return [name for found in _outlines().values() for name in found.questions]


def mixed_sheet(variant: Variant) -> str:
    """Return "review" or "homework" if a variant names its own questions, and otherwise ""."""
    return COMPOSED if variant.composed else REVIEW if variant.picks else ""


def questions(sheet: str, variant: Variant = RELEASED) -> list[Question]:
    """Return the questions of a sheet, of a review or of composed homework, in order."""
    if mixed_sheet(variant) != (sheet if sheet in (REVIEW, COMPOSED) else ""):
        raise ValueError("A review or composed homework, and no other sheet, names its questions.")
    picks = variant.picks if mixed_sheet(variant) else outline(sheet).questions
    own = [
        Own(name=n, form=form, points=points, variant=variant) for n, form, points in variant.own
    ]
    return [*(question(name, variant) for name in picks), *own]


@lru_cache(maxsize=4096)  # Grading goes through a class's numbers three times.
def question(name: str, variant: Variant = RELEASED) -> Question:
    """Return one question. Its numbers depend on its name and the variant alone."""
    homes = [sheet for sheet, found in _outlines().items() if name in found.questions]
    if not homes:
        raise ValueError(f"The course has no question {name!r}.")
    define = importlib.import_module(f"{__name__}.q{homes[0]}.{name}").question
    draw = Draw(variant, name)
    for _ in range(_MOST_DRAWS):
        try:
            drawn: Question = define(draw)
        except DrawAgain:
            continue
        if variant.released or drawn.is_clear(question(name, RELEASED)):
            return replace(drawn, name=name, sheet=homes[0], variant=variant)
    raise RuntimeError(f"No draw of {name} keeps its answer and its mistakes apart.")


@cache
def _outlines() -> dict[str, Outline]:
    folders = sorted(module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)
    return {name[1:]: importlib.import_module(f"{__name__}.{name}").SHEET for name in folders}
