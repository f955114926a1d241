"""What a static web page needs to check an answer. The page holds no rule of its own."""

from typing import Any

from ..questions import Choice, Number, Question
from ..questions.base import UNKNOWN


def for_web(question: Question) -> dict[str, Any]:
    """Return a question's judging as data that JSON can carry.

    A verdict is ``{"status": ..., "message": ..., "mistake": ...}``. By ``"kind"``:

    - "number": ``"size"`` entries are asked for. ``"rules"`` is a list of verdicts, each
      with ``"ranges"``: for each entry, a list of ``[low, high]``. The first rule counts
      that has every entry inside one of its ranges, ends included; or else ``"otherwise"``.
    - "choice": ``"options"`` has the verdict on each letter.
    - "other": the question needs the notebook.
    """
    exported: dict[str, Any] = {"name": question.name, "kind": "other"}
    if isinstance(question, Number):
        rules = [{"ranges": ranges} | verdict._asdict() for ranges, verdict in question.rules()]
        exported |= {"kind": "number", "size": len(question.answer), "rules": rules}
        exported["otherwise"] = UNKNOWN._asdict()
    elif isinstance(question, Choice):
        options = {one: question.judge({"value": one})._asdict() for one in question.options}
        exported |= {"kind": "choice", "options": options}
    return exported
