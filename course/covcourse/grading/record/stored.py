"""The ledger's stored format, field by field. A name or a position here never changes.

The fields that are read with a default came with format 3.
"""

import json
from typing import Any

from ..incoming.base import Owner
from ..notices import Notice, Topic
from .homework import Homework
from .ledger import Entry, Kind, Ledger, Line, Marking

FORMAT = 3

Data = dict[str, Any]


def content(ledger: Ledger) -> bytes:
    """Return a ledger as it is stored."""
    data = {
        "format": FORMAT,
        "entries": [_from_entry(entry) for entry in ledger.entries],
        "homework": {name: _from_homework(one) for name, one in ledger.homework.items()},
        "export": ledger.export,
        "scores": ledger.scores,
        "pages": ledger.pages,
        "written": ledger.written,
    }
    return json.dumps(data).encode()


def ledger(data: Data) -> Ledger:
    """Rebuild a ledger of format 2 or later from its JSON."""
    return Ledger(
        entries=[_entry(entry) for entry in data["entries"]],
        homework={name: _homework(one) for name, one in data["homework"].items()},
        export=data["export"],
        scores=data["scores"],
        pages=data.get("pages", {}),
        written=data["written"],
    )


def _from_homework(homework: Homework) -> Data:
    return {
        "name": homework.name,
        "sheet": homework.sheet,
        "assignments": homework.assignments,
        "composition": homework.composition,
        "vouched": homework.vouched,
        "count_missing": homework.count_missing,
        "export": homework.export,
        "column": homework.column,
        "uploaded": homework.uploaded,
        "shown": homework.shown,
        "marked": homework.marked,
        "fits": homework.fits,
    }


def _homework(data: Data) -> Homework:
    return Homework(
        name=data["name"],
        sheet=data["sheet"],
        assignments=data["assignments"],
        composition=data["composition"],
        vouched=data.get("vouched", []),
        count_missing=data["count_missing"],
        export=data["export"],
        column=data["column"],
        uploaded=data["uploaded"],
        shown=data.get("shown", {}),
        marked=data.get("marked", {}),
        fits=data["fits"],
    )


def _from_entry(entry: Entry) -> Data:
    owner = entry.owner
    return {
        "number": entry.number,
        "download": entry.download,
        "source": entry.source,
        "layout": entry.layout,
        "path": entry.path,
        "owner": owner and [owner.name, owner.id, owner.named, owner.bare],
        "late": entry.late,
        "kept_as": entry.kept_as,
        "kind": entry.kind,
        "reason": entry.reason,
        "sheet": entry.sheet,
        "assignment": entry.assignment,
        "lacks": entry.lacks,
        "homework": entry.homework,
        "withdrawn": entry.withdrawn,
        "marking": entry.marking and _from_marking(entry.marking),
    }


def _entry(data: Data) -> Entry:
    owner = data["owner"]
    return Entry(
        number=data["number"],
        download=data["download"],
        source=data["source"],
        layout=data["layout"],
        path=data["path"],
        owner=owner and Owner(name=owner[0], id=owner[1], named=owner[2], bare=owner[3]),
        late=data["late"],
        kept_as=data["kept_as"],
        kind=Kind(data["kind"]),
        reason=data["reason"],
        sheet=data["sheet"],
        assignment=data["assignment"],
        lacks=data["lacks"],
        homework=data["homework"],
        withdrawn=data["withdrawn"],
        marking=data["marking"] and _marking(data["marking"]),
    )


def _from_marking(marking: Marking) -> Data:
    return {
        "lines": [
            [x.name, x.status, x.points, x.answer, x.message, x.mistake, x.feedback, x.data]
            for x in marking.lines
        ],
        "variant": marking.variant,
        "remarks": [[remark.topic, remark.text] for remark in marking.remarks],
        "signatures": marking.signatures,
        "checked_at": marking.checked_at,
        "timeout": marking.timeout,
        "hindered": marking.hindered,
        "release": marking.release,
    }


def _marking(data: Data) -> Marking:
    return Marking(
        lines=[_line(line) for line in data["lines"]],
        variant=data["variant"],
        remarks=[Notice(Topic(topic), text) for topic, text, *_ in data["remarks"]],
        signatures=data["signatures"],
        checked_at=data["checked_at"],
        timeout=data["timeout"],
        hindered=data["hindered"],
        release=data["release"],
    )


def _line(data: list[Any]) -> Line:
    name, status, points, answer, message, mistake, feedback, value, *_ = data
    return Line(name, status, points, answer, message, mistake, feedback, value)
