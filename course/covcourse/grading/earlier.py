"""Grade again into the same folder, and keep what the instructor entered there by hand.

Each run leaves a hidden file with the cells that it wrote. A cell that now differs from that
was changed by hand. It is saved as null from then on, so that it goes on differing.
"""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import gradebooks, table
from .entering import Cells, is_free
from .gradebooks import Gradebook
from .notices import Notice, Topic, some
from .results import Grade
from .spreadsheets import GRADES, grade_row, inert

STATE = ".covcourse-grading.json"
FORMAT = 1
_OURS = ("student", "assignment", "status", "max_score")


@dataclass
class Earlier:
    """What an earlier run left: the cells that it filled, and the changes made by hand since."""

    students: set[str] = field(default_factory=set)
    filled: Cells = field(default_factory=dict)
    grade_edits: Cells = field(default_factory=dict)
    book_edits: Cells = field(default_factory=dict)
    book_before: dict[str, dict[str, str | None]] = field(default_factory=dict)

    def require_same_class(self, names: Sequence[str]) -> None:
        """Refuse to replace a class's results by those of a late few, or of another class."""
        gone = sorted(self.students - set(names))
        if len(gone) > len(self.students) / 2:
            raise ValueError(
                f"--out holds results for {some(gone)}, who are not in these submissions. To add "
                "late work, name it after the first download. Or choose a new --out."
            )

    def keep_scores(self, results: Sequence[Grade]) -> Iterator[Notice]:
        """Give each result the score that was typed into grades.csv, if one was."""
        edits = dict(self.grade_edits)
        for result in results:
            if score := edits.pop(_key(grade_row(result)), {}).get("score"):
                result.by_hand = table.value(score)
                found = "none" if result.found is None else result.found
                result.remark(Topic.KEPT, f"{score} was entered by hand; the grader found {found}.")
        for key in edits:
            who = " ".join(json.loads(key)).strip()
            yield Notice(Topic.KEPT, f"Your row for {who} in grades.csv matches no submission.")

    def grade_rows(self, results: Sequence[Grade]) -> list[dict[str, str]]:
        """Return the rows of grades.csv, with the instructor's notes, columns and rows."""
        rows = {_key(row): row for row in map(grade_row, results)}
        for key, edits in self.grade_edits.items():
            if key in rows:
                rows[key] |= {k: v for k, v in edits.items() if k not in (*_OURS, "score")}
            else:
                rows[key] = dict(edits)
        return list(rows.values())

    def keep_cells(self, book: Gradebook) -> Iterator[Notice]:
        """Put the changes that were made to gradebook.csv into this export."""
        for id_, edits in self.book_edits.items():
            for key, cell in edits.items():
                if id_ not in book.rows or key not in book.table.keys:
                    where = f"ID {id_} in {table.printable(key)!r}"
                    text = f"Your {table.printable(cell)} for {where} has no place in this export."
                    yield Notice(Topic.LOOK, text)
                    continue
                cells, k = book.rows[id_].cells, book.table.keys.index(key)
                before = self.book_before.get(id_, {}).get(key)
                if is_free(cells[k], self.filled.get(id_, {}).pop(key, before)):
                    cells[k] = cell

    def state(self, results: Sequence[Grade], book: Gradebook | None) -> str:
        """Return the hidden file for the run that is ending."""
        grades = {_key(row): row for row in map(grade_row, results)}
        return json.dumps(
            {
                "format": FORMAT,
                "students": sorted({result.student.name for result in results}),
                "grades": _without(grades, self.grade_edits),
                "gradebook": _without(_cells(book), self.book_edits) if book else {},
                "filled": self.filled,
            }
        )


def read(out: Path) -> Earlier:
    """Return what is in a folder of results, which may be new or empty."""
    if not (out / STATE).exists():
        if out.exists() and (not out.is_dir() or any(out.glob("[!.]*"))):
            raise ValueError(
                f"{out} is not empty, and holds no results to update. Choose a new --out."
            )
        return Earlier()
    try:
        state = json.loads((out / STATE).read_bytes())
        if state["format"] != FORMAT:
            raise KeyError
        earlier = Earlier(set(state["students"]), state["filled"], book_before=state["gradebook"])
        grades = state["grades"]
    except (ValueError, KeyError, TypeError):
        raise ValueError(
            f"{out / STATE} is damaged, or from a newer release. Choose a new --out."
        ) from None
    if (out / "grades.csv").exists():
        earlier.grade_edits = _grade_edits(out / "grades.csv", grades)
    if (out / "gradebook.csv").exists():
        earlier.book_edits = _book_edits(out / "gradebook.csv", earlier.book_before)
    return earlier


def _grade_edits(path: Path, written: dict[str, Any]) -> Cells:
    found = table.read(path, lambda keys, below: {"student", "assignment", "score"} <= set(keys))
    if found is None:
        raise ValueError(f"{path} has lost one of its headings: student, assignment and score.")
    headings = [k if k in GRADES else h for k, h in zip(found.keys, found.header, strict=True)]
    edits, seen = {}, set()
    for cells in found.body:
        row = {heading: cell.strip() for heading, cell in zip(headings, cells, strict=True)}
        if any(table.printable(cell) != cell for cell in row.values()):
            raise ValueError(f'{path} has lost its encoding. Save it again as "CSV UTF-8".')
        if row["score"] and not table.NUMBER.fullmatch(row["score"]):
            raise ValueError(f"In {path}, {row['student']}'s score {row['score']!r} is no number.")
        if (key := _key(row)) in seen:
            raise ValueError(f"{path} has two rows for {row['student']} on one sheet.")
        seen.add(key)
        before = written.get(key, {})
        changed = {k: v for k, v in row.items() if k not in _OURS and _differs(v, before.get(k))}
        if changed:
            edits[key] = {k: v for k, v in row.items() if k in _OURS} | changed
    return edits


def _book_edits(path: Path, written: dict[str, Any]) -> Cells:
    """A spreadsheet rewrites dates and long ids, so only grades, comments and new text count."""
    book = gradebooks.read(path)
    typed_into = {"feedback comments", *(book.table.keys[c.position] for c in book.columns())}
    edits: Cells = {}
    for id_, cells in _cells(book).items():
        before = written.get(id_, {})
        for key, cell in cells.items():
            if (key in typed_into or not before.get(key, "?")) and _differs(cell, before.get(key)):
                edits.setdefault(id_, {})[key] = cell
    return edits


def _differs(cell: str, written: str | None) -> bool:
    """Clearing a cell hands it back to the grader."""
    return bool(cell.strip()) and (written is None or not table.same(cell, written))


def _key(row: dict[str, str]) -> str:
    """A spreadsheet drops the zeros that a student's number starts with."""
    name = unicodedata.normalize("NFC", inert(row["student"])).strip()
    return json.dumps([name.lstrip("0") if name.isdecimal() else name, row["assignment"]])


def _cells(book: Gradebook) -> Cells:
    keys = book.table.keys
    return {row.id: dict(zip(keys, row.cells, strict=False)) for row in book.rows.values()}


def _without(cells: Cells, edits: Cells) -> dict[str, dict[str, str | None]]:
    return {key: {**row, **dict.fromkeys(edits.get(key, {}))} for key, row in cells.items()}
