"""The words and the code around a sheet's questions."""

import json
import re
from collections.abc import Sequence
from inspect import cleandoc
from typing import NamedTuple, Self

from .. import bank
from ..bank.outline import Outline
from ..questions.own import Own
from ..questions.variants import Form, Variant
from ..questions.wording import literal, markdown

WORKED = "**Worked solution.**"
_HOW = (
    "Then put each answer in place of the `...`, run its cell, and run the check below it. Give "
    "numbers to at least three significant digits, or as a formula. The questions do not depend "
    "on each other."
)
_RUN_FIRST = f"Run the next cell first. {_HOW}"
_ID_FIRST = (
    "**Type your student id between the quotes after `student_id` below, and choose *Run → Run All "
    f"Cells*.** Your questions then appear, with numbers that are yours alone. {_HOW} A "
    "multiple-choice answer is recorded without a verdict."
)
_HAND_IN = (
    "Before you hand this in, run all cells and save: the grader reads the answers that the "
    "checks saved."
)
# Posted notebooks are a stored format: in every release, one of these follows an own prompt.
_AFTER_A_PROMPT = r"Set `\w+` to a (number|letter)|Write your answer in place of the dots"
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
        title, lead = title or "Homework", _ID_FIRST
        if numbers := [outline.stem.partition("_")[0] for outline in _outlines(sheet, variant)]:
            lessons = "lesson" if len(numbers) == 1 else "lessons"
            lead = f"For {lessons} {', '.join(numbers)}. {lead}"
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
    if question.form == "text":
        how = "Write your answer in place of the dots, between the quotes, and run the cell."
    else:
        how = f"Set `{question.name}` to {_wanted(question)}. It is marked after you hand in."
    return f"{cleandoc(question.prompt)}\n\n{how}"


def _wanted(question: Own) -> str:
    """A count is asked for in the same words as any number, since that it is one is a hint."""
    if question.form == "letter":
        return "a letter in quotes"
    if question.within is None:
        return "a number, with at least three significant digits unless it is exact"
    return f"a number that is within {question.within:g} of the right one"


class Asked(NamedTuple):
    """What an instructor's question asks. The prompt has single spaces, and no line breaks."""

    name: str
    form: Form
    points: int
    prompt: str

    @classmethod
    def of(cls, question: Own) -> Self:
        """Return what a question asks."""
        return cls(question.name, question.form, question.points, " ".join(question.prompt.split()))


def asked_in(texts: Sequence[str], variant: Variant, name: str) -> Asked:
    """Read one of the instructor's questions back from a notebook. A lost prompt is empty."""
    for k, (own_name, form, points) in enumerate(variant.own, start=len(variant.picks) + 1):
        if own_name == name:
            cell = re.compile(rf"## {k}\. [^\n]*\n(.*)\n(?:{_AFTER_A_PROMPT})", re.S)
            found = next(filter(None, map(cell.match, texts)), None)
            return Asked(name, form, points, " ".join(found[1].split()) if found else "")
    return Asked(name, "text", 0, "")


def as_solution(first_cell: str) -> str:
    """Turn a sheet's first cell into that of its solutions."""
    title, _, *introductions = first_cell.split("\n\n")
    return "\n\n".join([f"# Solutions to {title[2].lower()}{title[3:]}", *introductions])


def notice(variant: Variant) -> str:
    """Return the words that say that a notebook is a solution."""
    whose = "" if variant.released else f" for {literal(str(variant))}"
    return (
        f"**These are the worked solutions{whose}.** Each question is followed by a model answer "
        "and an explanation. Try the sheet itself first."
    )


def set_up(sheet: str, variant: Variant) -> list[str]:
    """Return the set-up's cells, from which `Variant.from_code` reads the variant back.

    An id that is still to be typed has a cell of its own. If that fails, the imports have been
    run all the same, and `run_all` can say what is wrong.
    """
    imports = [_IMPORTS if variant.released else f"{_IMPORTS}, Variant"]
    imports += [cleandoc(outline.set_up) for outline in _outlines(sheet, variant) if outline.set_up]
    numbers = "" if variant.released else f", {_as_code(variant)}"
    opened = f'sheet = Sheet("{sheet}", globals(){numbers})'
    if variant.assignment:
        typed = json.dumps(variant.student, ensure_ascii=False)
        opened = f"student_id = {typed}  # Type your student id between the quotes.\n\n{opened}"
    cells = ["\n\n".join(imports), opened]
    return cells if variant.needs_id else ["\n\n".join(cells)]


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
