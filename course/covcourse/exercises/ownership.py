"""Once a student corrects their id, nothing of the old one may pass for the new one's.

A kernel can update only what it displayed since the notebook was opened. So each output names
its id, in any editor. In JupyterLab the set-up's style also hides those of another id and, since
an untrusted notebook loses its styles, the course's server leaves them out when it saves.
"""

import hashlib
import re
from collections.abc import Iterable
from typing import Any

from ..questions import wording
from ..questions.variants import Variant
from . import records
from .records import Record

_MARK = "covcourse-numbers"
_NOTICE = "This was for another student id. Choose Run → Run All Cells."


def mark(variant: Variant) -> str:
    """Return the HTML that says whose numbers an output has. Only an assignment needs it."""
    if not variant.student:
        return ""
    whose = f"For student id {wording.literal(variant.student)}"
    return f'<small class="{_MARK} {_class(variant)}">{whose}</small>'


def hiding_others(variant: Variant) -> str:
    """Return the HTML that hides what other ids displayed, in this notebook alone."""
    own = _class(variant)
    stale = f".jp-Notebook:has(.{own}-set-up) .jp-OutputArea-output:has(.{_MARK}:not(.{own}))"
    return (
        f'<span class="{own}-set-up"></span><style>{stale} > * {{ display: none }} '
        f'{stale}::before {{ content: "{_NOTICE}"; font-style: italic }}</style>'
    )


def drop_others(outputs: list[dict[str, Any]]) -> None:
    """Put a notice in place of each output that the set-up hides. Its records stay."""
    texts = ["".join(data.get("text/html") or data.get("text/markdown", "")) for data in outputs]
    own = re.findall(r'class="(covcourse-\w+)-set-up"', "".join(texts))
    for data, text in zip(outputs, texts, strict=True):
        marked = re.search(rf'class="{_MARK} ([\w-]+)"', text)
        if own and marked and marked[1] not in own:
            data.clear()
            data |= {"text/html": f"<i>{_NOTICE}</i>{records.only(text)}", "text/plain": _NOTICE}


class Letters:
    """Tells a letter that was chosen for another id's question. No verdict would show it up.

    `latest` has each question's latest record, from the saved notebook or from this kernel.
    """

    def __init__(self, earlier: Iterable[Record]) -> None:
        self.latest = {record.question: record for record in sorted(earlier, key=lambda r: r.time)}
        self._warned: dict[str, int] = {}

    def left_over(self, record: Record, run: int) -> Record | None:
        """Return the other id's record, until the letter changes or its cell is run once more."""
        name, earlier = record.question, self.latest.get(record.question)
        if (
            earlier
            and earlier.is_another_ids(record.variant)
            and earlier.answer == record.answer
            and self._warned.setdefault(name, run) == run
        ):
            return earlier
        self.latest[name] = record
        return None


def _class(variant: Variant) -> str:
    return f"covcourse-{hashlib.sha256(variant.key.encode()).hexdigest()[:12]}"
