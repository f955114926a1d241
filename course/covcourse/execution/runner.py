"""Run a sheet from the top, collect its answers, and judge them outside the kernel."""

from contextlib import closing
from typing import Any, NamedTuple

from ..questions import Function, Question, Verdict, typos
from .cells import Cell
from .kernel import Died, Settings, TimedOut
from .session import Outcome, Session
from .work import Work, has_one_try

UNANSWERED = Verdict("unanswered")


class Judged(NamedTuple):
    """A verdict, and the collected answer that it is about, if there was one."""

    verdict: Verdict = UNANSWERED
    answer: dict[str, Any] | None = None


class Run(NamedTuple):
    """What a run found for each question, the packages that it lacked, and what timed out."""

    found: dict[str, Judged]
    missing: list[str]
    unfinished: set[str]


def judge(question: Question, answer: Any) -> Judged:
    """Judge data that came from a learner's process or file, and so can be anything."""
    try:
        verdict = question.judge(answer)
    except Exception:
        return Judged(Verdict("error", "The answer could not be read."))
    return Judged(verdict._replace(message=verdict.message[:2000]), answer)


def run_sheet(work: Work, settings: Settings) -> Run:
    """Run the notebook, and judge each answer wherever the student's checks would have.

    A right answer stands, whatever later scratch work does to its name. One that is not
    right is judged again at the end, in case a later cell completes it.
    """
    with closing(Session(settings)) as session:
        answers = [_Answer(question, work.cells, session) for question in work.questions]
        for k, cell in enumerate(work.cells):
            outcome = session.run(cell.source)
            here = [answer for answer in answers if k in answer.homes]
            for answer in here:
                answer.after_cell(k, outcome, alone=len(here) == 1)
        for answer in answers:
            answer.at_the_end()
    found = {answer.question.name: answer.found for answer in answers}
    return Run(found, sorted(session.missing), session.unfinished)


class _Answer:
    """Follows one answer through a run."""

    def __init__(self, question: Question, cells: list[Cell], session: Session) -> None:
        self.question, self._cells, self._session = question, cells, session
        self.homes = _homes(question, cells)
        self.found = Judged()
        self._score_cell = max((k for k, cell in enumerate(cells) if cell.scores), default=None)
        self._error, self._stopped, self._reused = "", False, False

    def after_cell(self, k: int, outcome: Outcome, alone: bool) -> None:
        if self.found.verdict.status == "right":
            return
        below_score = self._score_cell is not None and k > self._score_cell
        self._reused = below_score and self.found.verdict != UNANSWERED
        self._error = outcome.error
        if outcome.error and not outcome.stopped:
            self._error = typos.with_advice(self._error, self._cells[k].source, self.question.name)
        self._stopped = alone and self._lost_to(outcome)
        if self._stopped and outcome.timed_out:
            self._session.unfinished.add(self.question.name)
        self._judge()

    def at_the_end(self) -> None:
        if self.found.verdict.status != "right" and not self._stopped:
            self._judge()

    def _lost_to(self, outcome: Outcome) -> bool:
        """Whether a stop was in the answer itself, and not in a trial of it."""
        name = self.question.name
        if isinstance(self.question, Function):
            return any(name in statement.sets for statement in outcome.stopped)
        return any(name in s.sets or name not in s.reads for s in outcome.stopped)

    def _judge(self) -> None:
        found = Judged() if self._stopped else self._collected()
        verdict = found.verdict
        error = self._error or self._session.why_lost(self.question.name)
        if error and verdict.status != "right":
            message = f"{verdict.message}\n{error}".strip()
            found = found._replace(verdict=Verdict("error", message, verdict.mistake))
        if verdict.status == "right" or (found.verdict != UNANSWERED and not self._reused):
            self.found = found

    def _collected(self) -> Judged:
        try:
            answer = self._session.collect(self.question.name, self.question.calls())
        except Died as fault:
            self._stopped = True
            if isinstance(fault, TimedOut):
                self._session.unfinished.add(self.question.name)
            return Judged(Verdict("error", f"When it was called, your function {fault}."))
        return judge(self.question, answer)


def _homes(question: Question, cells: list[Cell]) -> list[int]:
    """The cells after which to judge: the last to set the answer before each check, and in all."""
    homes, latest = [], None
    for k, cell in enumerate(cells):
        if cell.label == question.name or cell.sets(question.name) or cell.alters(question.name):
            latest = k
        if latest is not None and (cell.checks(question.name) or k == len(cells) - 1):
            homes.append(latest)
            latest = None
    return homes[-1:] if has_one_try(question) else homes
