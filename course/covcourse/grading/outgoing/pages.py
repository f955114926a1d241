"""The pages that come out: one for each student, and the class report."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, groupby
from math import ceil, inf
from statistics import median
from typing import Any

import jinja2
from markupsafe import Markup, escape

from ...exercises.sheet import WORDS
from ...questions import Choice, Question
from ..filing.students import Student
from ..marking.grades import Classes, Grade, written_answers
from ..notices import Notice
from ..record.folder import KEPT
from ..record.homework import Homework
from ..record.ledger import NEEDS_A_RUN, NEEDS_MARKING, Line

_MOST_BARS = 15
_CODE = re.compile(r"`([^`\n]+)`")
_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("covcourse.grading.outgoing"),
    autoescape=True,
    trim_blocks=True,
    auto_reload=False,
)
_UNMARKED = dict.fromkeys([NEEDS_A_RUN, NEEDS_MARKING], "? not marked yet")
_PAGES.globals |= {"kept": KEPT, "words": WORDS | _UNMARKED | {"unanswered": "○ not answered"}}
_PAGES.filters["prose"] = lambda text: Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))
_PAGES.filters["number"] = lambda value: "?" if value is None else f"{value:g}"
_PAGES.filters["tally"] = lambda lines: Counter(line.answer for line in lines if line.answer)


def all_pages(
    grades: Sequence[Grade], classes: Classes, notices: Sequence[Notice], links: dict[str, str]
) -> dict[str, bytes]:
    """Return the pages by name. `links` has each student's, and gains those that it lacks."""
    own = {student: list(group) for student, group in groupby(grades, lambda grade: grade.student)}
    _name_pages(own, links)
    pages = {links[s.name]: _page("feedback", student=s, grades=own[s]) for s in own}
    for homework, its_grades in classes.items():
        for name, answers in written_answers(homework, its_grades).items():
            to_mark = [g for g in answers if not answers[g].by_hand or name in g.rewritten]
            page = _page("written", homework=homework, name=name, answers=answers, to_mark=to_mark)
            pages[written_page(homework, name)] = page
    summaries = [_summary(homework, its_grades) for homework, its_grades in classes.items()]
    topics = {topic: list(group) for topic, group in groupby(notices, lambda n: n.topic)}
    report = _page("report", summaries=summaries, students=own, links=links, topics=topics)
    return pages | {"report.html": report}


def written_page(homework: Homework, question: str) -> str:
    """Return the name of the page with the class's answers to a written question."""
    return f"written/{homework.name}-{question}.html"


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
    questions = [_question(q, lines[name]) for name, q in homework.questions.items() if lines[name]]
    width = ceil(homework.points / _MOST_BARS)
    spread = Counter(int(score // width) * width for score in scores)
    return {
        "homework": homework,
        "written": {n: written_page(homework, n) for n in written_answers(homework, grades)},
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
    return {
        "question": question,
        "is_choice": isinstance(question, Choice),
        "lines": lines,
        "mean": sum(line.points or 0 for line in lines) / len(lines),
        "misses": sorted(by_mistake.values(), key=lambda miss: (not miss[0].feedback, -len(miss))),
    }
