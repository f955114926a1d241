"""The words and the code around a sheet's questions."""

import json
import re
from inspect import cleandoc

from .. import bank
from ..bank.outline import Outline
from ..questions.own import Own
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
_FORMS = {
    "number": "Set `{}` to a number. It is marked after you hand in.",
    "letter": "Set `{}` to a letter in quotes. It is marked after you hand in.",
    "text": "Write your answer in place of the dots, between the quotes, and run the cell.",
}
_IMPORTS = """\
# ModuleNotFoundError? This is the wrong kernel: see the end of lesson 00.
import numpy as np
from scipy import stats

import covprior as cp
from covcourse.exercises import Sheet"""


def opening(sheet: str, variant: Variant, title: str = "") -> str:
    """Return the first cell: the title, the instructions, and any introduction.

    Only composed homework takes a `title`.
    """
    if sheet == bank.REVIEW:
        title, lead = "Review · Questions from the lessons so far", _RUN_FIRST
    elif variant.composed:
        numbers = ", ".join(outline.stem.partition("_")[0] for outline in _outlines(sheet, variant))
        lessons = f"For lesson{'s' * (',' in numbers)} {numbers}. " if numbers else ""
        title, lead = title or "Homework", lessons + _ID_FIRST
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


def own(question: Own) -> str:
    """Return an instructor's question, and how to answer it."""
    return f"{cleandoc(question.prompt)}\n\n{_FORMS[question.form].format(question.name)}"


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
    """Return the set-up cell, from which `Variant.from_code` reads the variant back."""
    parts = [_IMPORTS if variant.released else f"{_IMPORTS}, Variant"]
    parts += [cleandoc(outline.set_up) for outline in _outlines(sheet, variant) if outline.set_up]
    if variant.assignment:
        typed = json.dumps(variant.student, ensure_ascii=False)
        parts.insert(0, f"student_id = {typed}  # Type your student id between the quotes.")
    numbers = "" if variant.released else f", {_as_code(variant)}"
    return "\n\n".join([*parts, f'sheet = Sheet("{sheet}", globals(){numbers})'])


def _as_code(variant: Variant) -> str:
    arguments = [f"seed={variant.seed}"]
    if variant.assignment:
        arguments = [f"assignment={json.dumps(variant.assignment)}", "student=student_id"]
    arguments.append(f"version={variant.version}")
    for name, items in (("picks", variant.picks), ("own", variant.own)):
        if lines := "".join(f"\n    {json.dumps(item)}," for item in items):
            arguments.append(f"{name}=[{lines}\n]")
    return f"Variant({', '.join(arguments)})"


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
    homes = {question.sheet for question in bank.questions(sheet, variant)} - {""}
    return [bank.outline(number) for number in sorted(homes)]
