"""The pages that come out: one for each student, and the class report."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import jinja2

from .. import bank
from ..exercises.sheet import WORDS
from ..questions import Choice, Question
from .notices import Notice
from .results import NEEDS_A_RUN, Grade, Line
from .spreadsheets import note

_EXAMPLES = 3
_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("covcourse.grading"), autoescape=True, trim_blocks=True
)
_PAGES.globals |= {
    "question": bank.question,
    "outline": bank.outline,
    "note": note,
    "words": WORDS | {"unanswered": "○ not answered", NEEDS_A_RUN: "? not marked yet"},
}


class Miss(NamedTuple):
    """One way of getting a question wrong: how many did, our reply, and what they gave."""

    students: int
    feedback: str
    answers: list[tuple[str, int]]
    others: int


def write(folder: Path, results: Sequence[Grade], notices: Sequence[Notice]) -> None:
    """Write feedback/ and report.html into the folder."""
    pages = _feedback(folder, results)
    marked = sorted((r for r in results if r.lines), key=lambda result: result.sheet)
    sheets = [_summary(list(group)) for _, group in groupby(marked, lambda result: result.sheet)]
    topics = {topic: list(group) for topic, group in groupby(notices, lambda n: n.topic)}
    values = {"sheets": sheets, "results": results, "pages": pages, "topics": topics}
    _page(folder / "report.html", "report", **values)


def _page(path: Path, template: str, **values: Any) -> None:
    path.write_text(_PAGES.get_template(f"{template}.html").render(values), "utf-8", "replace")


def _feedback(folder: Path, results: Sequence[Grade]) -> dict[str, str]:
    """Write each student's page, and return the file name of each."""
    (folder / "feedback").mkdir()
    pages, used = {}, Counter[str]()
    for name, group in groupby(results, lambda result: result.student.name):
        stem = re.sub(r"[^\w-]+", "_", name)[:60].strip("_-") or "student"
        used[stem.casefold()] += 1
        count = used[stem.casefold()]
        pages[name] = f"{stem}.html" if count == 1 else f"{stem}.{count}.html"
        _page(folder / "feedback" / pages[name], "feedback", name=name, results=list(group))
    return pages


def _summary(results: list[Grade]) -> dict[str, Any]:
    """What the class report says about one sheet."""
    sheet, top = results[0].sheet, results[0].max_score or 0
    scores = [result.score for result in results if result.score is not None]
    lines = defaultdict(list)
    for result in results:
        for line in result.lines:
            if line.status != NEEDS_A_RUN:
                lines[line.name].append(line)
    questions = [_question(q, lines[q.name]) for q in bank.questions(sheet) if lines[q.name]]
    spread = Counter(round(score) for score in scores)
    return {
        "number": sheet,
        "count": len(scores),
        "median": f"{median(scores):g} of {top}" if scores else "",
        "spread": [spread[score] for score in range(top + 1)],
        "questions": sorted(questions, key=lambda found: found["right"] / found["marked"]),
    }


def _question(question: Question, lines: list[Line]) -> dict[str, Any]:
    """Count the wrong answers by mistake id, which is the same whatever a student's numbers."""
    by_mistake = defaultdict(list)
    for line in lines:
        if line.status in ("wrong", "error"):
            by_mistake[line.mistake].append(line)
    known_first = sorted(by_mistake.items(), key=lambda pair: (not pair[0], -len(pair[1])))
    return {
        "question": question,
        "is_choice": isinstance(question, Choice),
        "marked": len(lines),
        "right": sum(line.status == "right" for line in lines),
        "blank": sum(line.status == "unanswered" for line in lines),
        "misses": [_miss(found) for _, found in known_first],
    }


def _miss(lines: list[Line]) -> Miss:
    answers = Counter(line.answer for line in lines if line.answer)
    shown = answers.most_common(_EXAMPLES if lines[0].mistake else 2 * _EXAMPLES)
    return Miss(len(lines), lines[0].feedback, shown, len(answers) - len(shown))
