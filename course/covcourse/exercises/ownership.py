"""Take the questions and verdicts of another id off the screen, once an id is corrected.

A kernel can update only what it displayed since the notebook was opened. So each output
carries an invisible mark of its id, and the set-up cell's style hides those with another.
"""

import hashlib

from ..questions.variants import Variant

_MARK = "covcourse-numbers"
_NOTICE = "This was for another student id. Choose Run → Run All Cells."


def mark(variant: Variant) -> str:
    """Return the HTML that says whose numbers an output has. Only an assignment needs it."""
    return f'<span class="{_MARK} {_class(variant)}"></span>' if variant.student else ""


def hiding_others(variant: Variant) -> str:
    """Return the HTML that hides what other ids displayed, in this notebook alone."""
    own = _class(variant)
    stale = f".jp-Notebook:has(.{own}-set-up) .jp-OutputArea-output:has(.{_MARK}:not(.{own}))"
    return (
        f'<span class="{own}-set-up"></span><style>{stale} > * {{ display: none }} '
        f'{stale}::before {{ content: "{_NOTICE}"; font-style: italic }}</style>'
    )


def _class(variant: Variant) -> str:
    return f"covcourse-{hashlib.sha256(variant.key.encode()).hexdigest()[:12]}"
