"""The words and the code around a sheet's questions."""

import json
import re
from inspect import cleandoc

from .. import bank
from ..bank.outline import Outline
from ..questions.variants import Variant
from ..questions.wording import markdown

_HOW = (
    "Then put each answer in place of the `...`, run its cell, and run the check below it. Give "
    "numbers to at least three significant digits, or as a formula. The questions do not depend "
    "on each other."
)
_RUN_FIRST = f"Run the next cell first. {_HOW}"
_ID_FIRST = (
    "**Type your student id into the next cell, and choose *Run → Run All Cells*.** Your questions "
    f"then appear, with numbers that are yours alone. {_HOW} A multiple-choice answer is recorded "
    "without a verdict."
)
_HAND_IN = (
    "Before you hand this in, run all cells and save: the grader reads the answers that the "
    "checks saved."
)
_IMPORTS = """\
# ModuleNotFoundError? This is the wrong kernel: see the end of lesson 00.
import numpy as np
from scipy import stats

import covprior as cp
from covcourse.exercises import Sheet"""


def opening(sheet: str, variant: Variant) -> str:
    """Return the first cell: the title, the instructions, and any introduction."""
    if sheet == bank.REVIEW:
        title, lead = "Review · Questions from the lessons so far", _RUN_FIRST
    elif variant.assignment:  # A student may keep this anywhere, so it has no links.
        title, lead = (
            f"Homework {sheet} · {bank.outline(sheet).title}",
            f"For lesson {sheet}. {_ID_FIRST}",
        )
    else:
        kind = "Exercises" if variant.released else "Practice"
        title = f"{kind} {sheet} · {bank.outline(sheet).title}"
        lead = f"For {lesson_link(sheet)}. {_RUN_FIRST}"
    introductions = [markdown(outline.introduction) for outline in _outlines(sheet, variant)]
    return "\n\n".join([f"# {title}", lead, *filter(None, introductions)])


def as_solution(first_cell: str) -> str:
    """Turn a sheet's first cell into that of its solutions."""
    title, _, *introductions = first_cell.split("\n\n")
    return "\n\n".join([f"# Solutions to {title[2].lower()}{title[3:]}", *introductions])


def notice(variant: Variant) -> str:
    """Return the words that say that a notebook is a solution."""
    # An id is what a student typed, so none of it may count as Markdown, HTML or mathematics.
    name = re.sub(r"[^\w ,.-]|_", lambda mark: f"<span>&#{ord(mark[0])};</span>", str(variant))
    whose = "" if variant.released else f" for {name}"
    return (
        f"**These are the worked solutions{whose}.** Each question is followed by a model answer "
        "and an explanation. Try the sheet itself first."
    )


def set_up(sheet: str, variant: Variant) -> str:
    """Return the first code cell, from which `Variant.from_code` reads the variant back."""
    parts = [_IMPORTS if variant.released else f"{_IMPORTS}, Variant"]
    parts += [cleandoc(outline.set_up) for outline in _outlines(sheet, variant) if outline.set_up]
    arguments = f'"{sheet}", globals()'
    if variant.assignment:
        typed = json.dumps(variant.student, ensure_ascii=False)
        parts.insert(0, f"student_id = {typed}  # Type your student id between the quotes.")
        identity = f"assignment={json.dumps(variant.assignment)}, student=student_id"
        arguments += f", Variant({identity}, version={variant.version})"
    elif variant.picks:
        names = "".join(f'\n    "{name}",' for name in variant.picks)
        arguments += f", Variant(seed={variant.seed}, version={variant.version}, picks=[{names}\n])"
    elif not variant.released:
        arguments += f", Variant(seed={variant.seed}, version={variant.version})"
    return "\n\n".join([*parts, f"sheet = Sheet({arguments})"])


def closing(sheet: str, variant: Variant) -> str:
    """Return the words above the score."""
    if variant.seed is not None:
        return (
            "## Your score\n\nRun all cells and save, so that your next review knows how it went."
        )
    later = [number for number in bank.sheets() if number > sheet]
    onward = f" Next: {lesson_link(later[0])}." if later and variant.released else ""
    return f"## Your score\n\n{_HAND_IN}{onward}"


def lesson_link(sheet: str) -> str:
    """Return a link to a sheet's lesson, from a folder beside lessons/."""
    return f"[lesson {sheet}](../lessons/{bank.outline(sheet).stem}.ipynb)"


def _outlines(sheet: str, variant: Variant) -> list[Outline]:
    homes = {question.sheet for question in bank.questions(sheet, variant)}
    return [bank.outline(number) for number in sorted(homes)]
