"""The pages that come out: one for each student, and the class report."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby
from math import ceil, inf
from statistics import median
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup, escape

from ...exercises.sheet import WORDS
from ...questions import Choice, Question
from ...questions.own import Own
from ..filing.students import Student
from ..marking.grades import Grade
from ..notices import Notice
from ..record.folder import KEPT
from ..record.homework import Homework
from ..record.ledger import NEEDS_A_RUN, NEEDS_MARKING, Ledger, Line
from .spreadsheets import note

_EXAMPLES = 3
_MOST_BARS = 15
_CODE = re.compile(r"`([^`\n]+)`")
_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("covcourse.grading.outgoing"),
    autoescape=True,
    trim_blocks=True,
    auto_reload=False,
)
_PAGES.globals |= {
    "kept": KEPT,
    "note": note,
    "words": WORDS
    | {"unanswered": "○ not answered"}
    | dict.fromkeys([NEEDS_A_RUN, NEEDS_MARKING], "? not marked yet"),
}
_PAGES.filters["prose"] = lambda text: Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))
_PAGES.filters["number"] = lambda value: "?" if value is None else f"{value:g}"


class Miss(NamedTuple):
    """One way of getting a question wrong: how many did, our reply, and what they gave."""

    students: int
    status: str
    feedback: str
    answers: list[tuple[str, int]]
    others: int


def all_pages(
    ledger: Ledger, homework: Sequence[Homework], grades: Sequence[Grade], notices: Sequence[Notice]
) -> dict[str, bytes]:
    """Return report.html and the pages in feedback/ and written/, by name."""
    own = {student: list(group) for student, group in groupby(grades, lambda grade: grade.student)}
    _name_pages(own, links := ledger.pages)
    asked = {h: {q.name: q for q in h.questions} for h in {grade.homework for grade in grades}}
    pages = {links[s.name]: _page("feedback", student=s, grades=own[s], asked=asked) for s in own}
    summaries = [_summary(one, [g for g in grades if g.homework is one]) for one in homework]
    topics = {topic: list(group) for topic, group in groupby(notices, lambda n: n.topic)}
    report = _page("report", summaries=summaries, students=own, links=links, topics=topics)
    return pages | dict(_written_pages(homework, grades)) | {"report.html": report}


def written_page(homework: Homework, question: str) -> str:
    """Return the name of the page with the class's answers to a written question."""
    return f"written/{homework.name}-{question}.html"


def _written_pages(
    homework: Sequence[Homework], grades: Sequence[Grade]
) -> Iterator[tuple[str, bytes]]:
    for one in homework:
        lines = [(grade, line) for grade in grades if grade.homework is one for line in grade.lines]
        for question in one.questions:
            answers = [
                (grade, line)
                for grade, line in lines
                if (line.name, line.status) == (question.name, NEEDS_MARKING)
            ]
            if answers:
                to_mark = {g for g, line in answers if not line.by_hand or line.name in g.rewritten}
                page = _page(
                    "written", homework=one, question=question, answers=answers, to_mark=to_mark
                )
                yield written_page(one, question.name), page


def _page(template: str, **values: Any) -> bytes:
    return _PAGES.get_template(f"{template}.html").render(values).encode(errors="replace")


def _name_pages(students: Iterable[Student], pages: dict[str, str]) -> None:
    """Give a page to each student who has none, in the order in which their files came."""
    taken = {page.casefold() for page in pages.values()}
    for student in sorted(students, key=lambda s: min((e.number for e in s.entries), default=inf)):
        if student.name not in pages:
            stem = re.sub(r"[^\w-]+", "_", student.name)[:60].strip("_-") or "student"
            free = (f"feedback/{stem}{f'.{k}' if k > 1 else ''}.html" for k in count(1))
            pages[student.name] = next(page for page in free if page.casefold() not in taken)
            taken.add(pages[student.name].casefold())


def _summary(homework: Homework, grades: list[Grade]) -> dict[str, Any]:
    """What the class report says about one homework."""
    scores = [grade.score for grade in grades if grade.score is not None]
    lines = defaultdict(list)
    for grade in grades:
        for line in grade.lines:
            if line.points is not None:
                lines[line.name].append(line)
    questions = [_question(q, lines[q.name]) for q in homework.questions if lines[q.name]]
    width = ceil(homework.points / _MOST_BARS)
    spread = Counter(int(score // width) * width for score in scores)
    return {
        "homework": homework,
        "written": {
            written_page(homework, question.name): question.title
            for question in homework.questions
            if any((question.name, NEEDS_MARKING) == line[:2] for g in grades for line in g.lines)
        },
        "count": len(scores),
        "median": median(scores) if scores else None,
        "spread": {low: spread[low] for low in range(0, int(homework.points) + 1, width)},
        "questions": sorted(questions, key=lambda found: found["mean"] / found["question"].points),
    }


def _question(question: Question, lines: list[Line]) -> dict[str, Any]:
    """Count the wrong answers by mistake id, which is the same whatever a student's numbers.

    A slip of the keyboard or in the answer's form has no id, and is counted by our words for it.
    """
    by_mistake = defaultdict(list)
    for line in lines:
        if line.status in ("wrong", "error") and line.points != question.points:
            by_mistake[line.mistake or line.feedback or line.status].append(line)
    misses = [_miss(found) for found in by_mistake.values()]
    return {
        "question": question,
        "is_choice": isinstance(question, Choice),
        "is_written": isinstance(question, Own) and question.key is None,
        "by_hand": sum(line.by_hand for line in lines),
        "mean": sum(line.points or 0 for line in lines) / len(lines),
        "marked": len(lines),
        "right": sum(line.points == question.points for line in lines),
        "blank": sum(line.status == "unanswered" and not line.by_hand for line in lines),
        "misses": sorted(misses, key=lambda miss: (not miss.feedback, -miss.students)),
    }


def _miss(lines: list[Line]) -> Miss:
    answers = Counter(line.answer for line in lines if line.answer)
    shown = answers.most_common(_EXAMPLES if lines[0].feedback else 2 * _EXAMPLES)
    return Miss(len(lines), lines[0].status, lines[0].feedback, shown, len(answers) - len(shown))
