"""The checks that a learner runs inside an exercise sheet."""

import difflib
import re
import time
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, NamedTuple

from IPython.display import display, update_display

from covprior import Table

from .. import bank
from ..questions import Choice, Question, typos, wording
from ..questions.collect import collect
from ..questions.variants import RELEASED, Variant
from . import ownership, source
from .journal import Origin, journal_of
from .records import Record, inputs_digest

WORDS = {
    "right": "✓ right",
    "wrong": "✗ not right",
    "error": "✗ error",
    "unanswered": "○ not answered yet",
    "recorded": "● recorded",
    "not run": "○ not run yet",
}
_COLOURS = {"right": "#0072B2", "wrong": "#D55E00", "error": "#D55E00"}
_GREY = "#888888"
_IS_IT_YOURS = "Is that yours? It decides your numbers. If you correct it, run all cells again."
_ASK_FOR_ID = (
    'Type your student id near the top, in quotes, as in student_id = "ab1234". Then run all '
    "cells, and your questions appear."
)
_CHOOSE_AGAIN = (
    "You chose this letter for another student id, and the question has changed. Read it again. "
    "Then run your answer's cell and this check, even if you keep the letter."
)


class _Check(NamedTuple):
    """What the learner is told about one answer, and the record of it as HTML."""

    status: str
    message: str = ""
    record: str = ""


class Sheet:
    """The self-checks of one exercise sheet.

    Each check saves the answer that it judged in its output, where the grader finds it.

    Parameters
    ----------
    number : str
        The sheet's number, such as "01".
    namespace : mapping
        Where the answers are: the notebook's ``globals()``.
    variant : Variant, optional
        Which numbers the questions have. By default, those of the public sheet.
    """

    def __init__(
        self, number: str, namespace: Mapping[str, Any], variant: Variant = RELEASED
    ) -> None:
        self._number, self._namespace, self._variant = number, namespace, variant
        self._questions = {question.name: question for question in bank.questions(number, variant)}
        self._journal = journal_of(namespace)
        if self._journal:
            self._journal.watch(self._questions)
        self._letters = ownership.Letters(self._earlier_records() if variant.assignment else [])
        if variant.assignment:
            self._confirm_id()

    def show(self, name: str) -> None:
        """Show a question with this sheet's numbers, and its hints."""
        display(self._prompt(name), raw=True, display_id=f"prompt-{name}")

    def check(self, name: str) -> None:
        """Show the verdict on one answer. A wrong answer raises nothing."""
        status, message, record = self._check(name)
        hidden = record + ownership.mark(self._variant)
        _show_box(f"{name}: {WORDS[status]}", message, _COLOURS.get(status, _GREY), hidden)

    def require(self, name: str) -> None:
        """Raise unless the answer is right. nbgrader scores by this."""
        question = self._question(name)
        if self._variant.needs_id:
            raise AssertionError(_ASK_FOR_ID)
        verdict = question.judge(collect(self._namespace, name, question.calls()))
        if verdict.status != "right":
            raise AssertionError(f"{WORDS[verdict.status]}. {verdict.message}")

    def score(self) -> None:
        """Show every verdict, and the total."""
        if self._variant.needs_id:
            _show_box("No student id yet", _ASK_FOR_ID)
            return
        checks = {name: self._check(name, strict=True) for name in self._questions}
        rows, earned, possible, waiting = {}, 0, 0, 0
        for name, check in checks.items():
            worth = self._questions[name].points
            possible += worth
            if check.status in ("not run", "recorded"):
                waiting += worth
                rows[name] = [WORDS[check.status], f"? of {worth}"]
            else:
                points = worth if check.status == "right" else 0
                earned += points
                rows[name] = [WORDS[check.status], f"{points} of {worth}"]
        if all(check.status == "not run" for check in checks.values()):
            rows["Score"] = ["not run yet: run all cells", f"? of {possible}"]
        else:
            rows["Score"] = [f"{waiting} still open" if waiting else "", f"{earned} of {possible}"]
        table = Table(["verdict", "points"], rows)
        html = table._repr_html_() + "".join(check.record for check in checks.values())
        html += ownership.mark(self._variant)
        display({"text/html": html, "text/plain": repr(table)}, raw=True)

    def _confirm_id(self) -> None:
        """Show the id, and leave no other id's numbers on the screen."""
        title, words = f"Student id: {self._variant.student}", _IS_IT_YOURS
        if self._variant.needs_id:
            title, words = "No student id yet", _ASK_FOR_ID
        _show_box(title, words, hidden=ownership.hiding_others(self._variant))
        for name in self._questions:
            update_display(self._prompt(name), raw=True, display_id=f"prompt-{name}")

    def _earlier_records(self) -> list[Record]:
        """Those in the saved notebook, and those of the sheet that this one replaces."""
        cells = self._journal.saved_cells() if self._journal else []
        found = [record for _, saved in cells for record in saved]
        if isinstance(replaced := self._namespace.get("sheet"), Sheet):
            found += replaced._letters.latest.values()
        return found

    def _question(self, name: str) -> Question:
        if name not in self._questions:
            raise ValueError(f"This sheet has no {name!r}; it has {', '.join(self._questions)}.")
        return self._questions[name]

    def _prompt(self, name: str) -> dict[str, str]:
        question = self._question(name)
        text = f"*{_ASK_FOR_ID}*" if self._variant.needs_id else wording.body(question)
        marked = f"{ownership.mark(self._variant)}\n\n{text}".lstrip()
        return {"text/markdown": marked, "text/plain": text}

    def _check(self, name: str, strict: bool = False) -> _Check:
        question = self._question(name)
        if self._variant.needs_id:
            return _Check("not run", _ASK_FOR_ID)
        if reason := self._not_run(name, strict):
            return _Check("not run", reason + self._misspelt(name))
        collected = self._collect(question)
        verdict = question.shown(question.judge(collected))
        if verdict.status == "unanswered":
            return _Check("unanswered", self._misspelt(name).strip())
        if not self._journal:
            return _Check(verdict.status, verdict.message)
        origin = self._journal.origin(name)
        verdict, record = verdict.given_code(origin.cell), self._record(question, collected, origin)
        if isinstance(question, Choice) and (old := self._letters.left_over(record, origin.run)):
            return _Check("not run", _CHOOSE_AGAIN, old.html())  # So the next kernel knows too.
        return _Check(verdict.status, verdict.message, record.html())

    def _collect(self, question: Question) -> dict[str, Any]:
        """After a failed cell the kernel may hold an older answer, which must not be judged."""
        name = question.name
        if self._journal and (origin := self._journal.origin(name)).error:
            words = f"The last cell that sets {name} stopped with an error.\n{origin.error}"
            return {"raised": typos.with_advice(words, origin.cell, name)}
        return collect(self._namespace, name, question.calls())

    def _not_run(self, name: str, strict: bool) -> str:
        """Say why the kernel does not hold the answer that is on the screen, if it does not."""
        if not self._journal:
            return ""
        if name not in self._namespace and not self._journal.origin(name).error:
            return f"Run the cell that sets {name}, and then this check."
        if self._journal.left_behind(name, strict=strict):
            return f"The cell that set {name} has changed since. Run it, and then this check."
        return ""

    def _misspelt(self, name: str) -> str:
        found = misspelling(name, self._namespace.keys() - self._questions.keys())
        return f" I found {found}, but the answer's name must be {name}." if found else ""

    def _record(self, question: Question, collected: dict[str, Any], origin: Origin) -> Record:
        name = question.name
        return Record(
            self._number,
            name,
            self._variant,
            collected,
            code=source.fingerprint(origin.cell, name),
            inputs=inputs_digest(question.calls()),
            time=round(time.time(), 3),
            steps=source.steps_digest(origin.cells, name),
        )


def _show_box(title: str, message: str, colour: str = _GREY, hidden: str = "") -> None:
    style = f"border-left: 5px solid {colour}; padding: 0.3em 0.8em; white-space: pre-wrap"
    detail = f"\n{message}" if message else ""
    words = f"<b>{escape(title)}</b>{escape(detail)}"
    words = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", words)
    html = f'<div class="mathjax_ignore" style="{style}">{words}</div>'
    display({"text/html": html + hidden, "text/plain": title + detail}, raw=True)


def misspelling(name: str, others: Iterable[str]) -> str:
    """Return the one of `others` that looks like a slip for `name`, or ""."""
    lowered = {other.lower(): other for other in others if isinstance(other, str)}
    close = difflib.get_close_matches(name.lower(), lowered, n=1, cutoff=0.85)
    return lowered[close[0]] if close else ""
