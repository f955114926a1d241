"""The answer that a check judged, saved in the check's output so that it can be judged again.

A record is a stored format. It is JSON, in base64, in an attribute of a hidden HTML element:
every editor keeps an output's HTML, while some drop MIME types that they do not know.
"""

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..questions.variants import Variant

FORMAT = 1
_TAG = '<span hidden data-covcourse-record="{}"></span>'
_SAVED = re.compile(_TAG.format("([A-Za-z0-9+/=]*)"))


class NewerRecord(ValueError):
    """A record was made by a later release of the course."""


@dataclass(frozen=True)
class Record:
    """One answer as plain data. It holds no verdict."""

    sheet: str
    question: str
    variant: Variant
    answer: dict[str, Any]  # What `collect` returned, or {"raised": words} if its cell failed.
    code: str  # The `source.fingerprint` of the code that gave the answer.
    inputs: str  # The `inputs_digest` of the arguments that a function was tried on.
    time: float  # On the learner's clock. It tells the latest of several records.
    steps: str = ""  # The `source.steps_digest` of that code. Release 5f67c83 saved none.

    def is_another_ids(self, variant: Variant) -> bool:
        """Return whether this was saved in the same assignment under another student id."""
        own = self.variant
        return own.assignment == variant.assignment and own.student != variant.student

    def html(self) -> str:
        """Return the hidden element that carries this record."""
        data = {
            "format": FORMAT,
            "sheet": self.sheet,
            "question": self.question,
            "variant": self.variant.to_data(),
            "answer": self.answer,
            "code": self.code,
            "inputs": self.inputs,
            "time": self.time,
            "steps": self.steps,
        }
        text = json.dumps(data, separators=(",", ":"))
        return _TAG.format(base64.b64encode(text.encode()).decode())


def found_in(html: str) -> Iterator[Record]:
    """Yield the records in an output. A damaged one is no record; a newer one is an error."""
    for saved in _SAVED.findall(html):
        try:
            data = json.loads(base64.b64decode(saved))
            if data["format"] > FORMAT:
                raise NewerRecord("was checked by a newer release of the course; update yours")
            yield Record(
                sheet=str(data["sheet"]),
                question=str(data["question"]),
                variant=Variant.from_data(data["variant"]),
                answer=dict(data["answer"]),
                code=str(data["code"]),
                inputs=str(data["inputs"]),
                time=float(data["time"]),
                steps=str(data.get("steps", "")),
            )
        except NewerRecord:
            raise
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            continue


def without(html: str) -> str:
    """Return an output's HTML with its records taken out."""
    return _SAVED.sub("", html)


def only(html: str) -> str:
    """Return an output's records, without the rest of its HTML."""
    return "".join(map(_TAG.format, _SAVED.findall(html)))


def in_cell(cell: Any) -> list[Record]:
    """Return the records in a saved cell. Faults in its outputs are passed over."""
    try:
        html = "".join("".join(o.get("data", {}).get("text/html", "")) for o in cell["outputs"])
    except (KeyError, TypeError, AttributeError):
        return []
    return list(found_in(html))


def inputs_digest(calls: object) -> str:
    """Return a digest of a function's arguments, to six digits, as those agree on any system."""
    rounded = json.loads(json.dumps(calls), parse_float=lambda text: f"{float(text) + 0.0:.6g}")
    return hashlib.sha256(json.dumps(rounded).encode()).hexdigest()[:8]
