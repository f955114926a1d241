"""Give each question its mark, from its records and from the run, if one was made."""

from dataclasses import dataclass
from typing import Any

from ..questions import Question, Verdict
from .runner import UNANSWERED, Judged, Run, judge
from .work import Work, has_one_try


@dataclass(frozen=True)
class Mark:
    """The verdict that counts, or None if nothing saved tells it and no run has found it.

    `answer` is the data that was judged. `doubt` is for the instructor: it says how the
    record and the run disagree.
    """

    question: Question
    verdict: Verdict | None
    answer: dict[str, Any] | None = None
    doubt: str = ""

    @property
    def points(self) -> int:
        """All of the question's points, or none."""
        return self.question.points if self.verdict and self.verdict.status == "right" else 0


def marks(work: Work, run: Run | None = None) -> list[Mark]:
    """Return the mark for each question. This runs none of the notebook's code."""
    return [_mark(work, question, run) for question in work.questions]


def _mark(work: Work, question: Question, run: Run | None) -> Mark:
    if work.is_left_over(question):
        return Mark(question, Verdict("unanswered", work.misplaced(question)))
    saved, ran = _saved(work, question), run.found[question.name] if run else None
    is_cut_short = run and ran and question.name in run.unfinished and ran.verdict.status == "error"
    if is_cut_short and not (saved and saved.verdict.status == "right"):
        ran = None  # With more time, or on a faster machine, it may be right.
    if saved and ran and saved.verdict.status != "recorded":
        return _compared(question, saved, ran)
    if saved and saved.verdict.status != "right" and work.set_since_checked(question):
        return Mark(question, *ran) if ran else _unchecked(work, question)
    found = saved or ran
    if found and found.verdict != UNANSWERED:
        return Mark(question, found.verdict, found.answer)
    if not found and work.edited(question):
        return _unchecked(work, question)
    return Mark(question, Verdict("unanswered", work.misplaced(question)))


def _unchecked(work: Work, question: Question) -> Mark:
    """An answer whose cell raised an error is wrong. Of any other, only a run can tell."""
    error = work.saved_error(question)
    return Mark(question, Verdict("error", error) if error else None)


def _saved(work: Work, question: Question) -> Judged | None:
    """Judge the records afresh. A right one counts, and otherwise the latest."""
    answers: list[dict[str, Any]] = []
    for record in work.records(question):
        if record.answer not in answers:
            answers.append(record.answer)
    if has_one_try(question):
        answers = answers[:1]
    judged = [judge(question, answer) for answer in answers]
    return min(judged, key=lambda found: found.verdict.status != "right", default=None)


def _compared(question: Question, saved: Judged, ran: Judged) -> Mark:
    was_right, is_right = (found.verdict.status == "right" for found in (saved, ran))
    reason = " ".join(ran.verdict.message.split())[:300] or "It found no answer."
    if was_right == is_right:
        return Mark(question, *(saved if ran.verdict == UNANSWERED else ran))
    if is_right and has_one_try(question) and question.variant.assignment:
        return Mark(question, *saved, "no points: the recorded choice is wrong, the run's right.")
    if is_right:
        return Mark(question, *ran, "points given: the record is wrong, but the run is right.")
    if ran.verdict.status == "wrong" and _ended_cleanly(ran.answer or {}):
        doubt = f"no points: the record is right, but the function gives wrong results. {reason}"
        return Mark(question, *ran, doubt)
    return Mark(question, *saved, f"points given: the record is right, the run is not. {reason}")


def _ended_cleanly(answer: dict[str, Any]) -> bool:
    """Whether the answer is a function that returned on every input."""
    if "results" not in answer or "error" in answer:
        return False
    return not any(isinstance(r, dict) and r.get("type") == "error" for r in answer["results"])
