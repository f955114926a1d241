"""Open a results folder of any release. One of format 1 is brought up to date, once.

Format 1 kept no submissions. It has the cells that the last run wrote, and any that differ
from those now were changed by hand. Each old result becomes an entry without a file, each
change by hand a row of marks.csv, and the old files are copied into earlier/.
"""

import html
import io
import itertools
import json
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from .. import bank
from .filing.columns import identity
from .filing.students import gathered
from .incoming import names, systems, table
from .incoming.base import Column, Gradebook, Owner
from .incoming.files import File
from .incoming.table import inert
from .marking import by_hand
from .notices import Notice, Topic
from .record import stored
from .record.folder import LEDGER, MARKS, Folder, digest
from .record.homework import NONE, PUBLIC, Homework, homework_named
from .record.ledger import EARLIER, Entry, Kind, Ledger, Line, Marking

_DERIVED = ("grades.csv", "questions.csv", "files.csv", "gradebook.csv", "report.html")
_OURS = ("student", "assignment", "status", "max_score")

Cells = dict[str, str]


def ledger_of(folder: Folder) -> tuple[Ledger, list[Notice]]:
    """Return the folder's ledger, and a word on any migration."""
    if folder.stored is None:
        return Ledger(), []
    with suppress(json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError, AttributeError):
        data = json.loads(folder.stored)
        if data["format"] == 1:
            return _Migration(folder, data).carry_out()
        if data["format"] <= stored.FORMAT:
            return stored.ledger(data), []
    raise ValueError(
        f"{folder.path / LEDGER} is damaged, or from a newer release. Update the course, or "
        f"grade the downloads into a new --out and copy {MARKS} there."
    )


class _Migration:
    """What a folder of format 1 holds, on its way into a ledger and marks.csv."""

    def __init__(self, folder: Folder, state: dict[str, Any]) -> None:
        self._folder, self._state, self._ledger = folder, state, Ledger()
        report = folder.path / "report.html"  # Format 1 stored the homework nowhere else.
        self._report = html.unescape(report.read_text("utf-8")) if report.exists() else ""
        export = folder.path / "gradebook.csv"
        self._book = systems.gradebook(export) if export.exists() else None
        self._marks: dict[tuple[str, str], Cells] = defaultdict(dict)
        self._files, self._answers = (self._by_student(name) for name in ("files", "questions"))
        paths = [row["file"] for rows in self._files.values() for row in rows]
        layout = re.search(r"<li>([a-z-]+), for ", self._report)
        files = [_file(path) for path in paths]
        self._layout = systems.named_layout(
            layout[1] if layout else "files", files, self._book, False
        )

    def carry_out(self) -> tuple[Ledger, list[Notice]]:
        """Write the ledger and marks.csv, and leave the other files for the run to replace."""
        self._add_grades()
        if self._book:
            self._add_gradebook(self._book)
        out = self._folder.path
        old = [*(out / name for name in _DERIVED), *out.glob("feedback/*.html")]
        derived = {p.relative_to(out).as_posix(): p.read_bytes() for p in old if p.exists()}
        marks = self._marks_csv()
        if (path := out / MARKS).exists() and path.read_bytes() != marks:
            raise ValueError(f"I need the name {path} for your marks. Rename that file.")
        numbered = (out / "earlier" / str(k) for k in itertools.count(1))
        archive = next(folder for folder in numbered if not folder.exists())
        for name in [*derived, LEDGER]:
            (archive / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(out / name, archive / name)
        self._ledger.written = {name: [digest(content)] for name, content in derived.items()}
        self._folder.save(self._ledger, derived, marks)
        text = (
            f"This folder was made by an earlier release. Your changes by hand are now in "
            f"{MARKS}, and the old files are in {archive}."
        )
        if any("old score" in cells for cells in self._marks.values()):
            text += ' A score under "old score" does not count until you move it to "score".'
        return self._ledger, [Notice(Topic.KEPT, text)]

    def _add_grades(self) -> None:
        now, written = self._by_student("grades"), self._written()
        for name in sorted({name for _, name in written}):
            self._add_homework(name)
        for (student, name), cells in written.items():
            rows = self._of(now, student)
            row = next((row for row in rows if row["assignment"] == name), {})
            self._add(student, name, cells, row)
            rows[:] = [other for other in rows if other is not row]
        for row in itertools.chain(*now.values()):  # The instructor's own rows.
            self._add(row["student"], row["assignment"], {}, row)

    def _written(self) -> dict[tuple[str, str], Cells]:
        """The cells of grades.csv that were ours, by student and sheet.

        Format 1 stored null for one that was changed. It dropped leading zeros from its keys, and
        so lost the row of 0123 to 123, but questions.csv has both.
        """
        found: dict[tuple[str, str], Cells] = {}
        students = {_unpadded(inert(name)): inert(name) for name in self._state["students"]}
        for key, cells in self._state["grades"].items():
            student, name = json.loads(key)
            student = cells["student"] or students[student]
            found[student, name] = {heading: cell for heading, cell in cells.items() if cell}
        for student in filter(str.isdecimal, self._state["students"]):
            for row in self._answers.get(student, []):
                found.setdefault((student, row["assignment"]), {})
        return found

    def _add(self, student: str, name: str, written: Cells, row: Cells) -> None:
        """Add one row of grades.csv, as it was written and as it is now."""
        known = list(self._ledger.homework.values())
        fits = homework_named(name, known) if name else known
        homework = fits[0] if len(fits) == 1 else NONE
        answers = self._of(self._answers, student)
        lines = [_line(answer) for answer in answers if answer["assignment"] == homework.name]
        entry = self._entry(student, homework)
        if lines:
            noted = [Notice(Topic.KEPT, written["note"])] if written.get("note") else []
            entry.kind, entry.marking = Kind.WORK, Marking(lines, remarks=noted)
            entry.sheet, entry.assignment = homework.sheet, homework.assignments[0]
        mark = self._marks[str(entry.number), homework.name]
        found = sum(line.points or 0 for line in lines) if lines else None
        if written.get("score") and table.value(written["score"]) != found:
            mark["score"] = written["score"]  # questions.csv is gone, or was changed.
        for key, cell in row.items():
            if key not in _OURS and cell and not table.same(cell, written.get(key, "")):
                # marks.csv refuses a score for no homework, and shows a comment to the student.
                is_unsafe = key in by_hand.HEADINGS and (key != "score" or homework is NONE)
                mark[f"old {key}" if is_unsafe else key] = cell

    def _entry(self, student: str, homework: Homework) -> Entry:
        label, files = student.removeprefix("'"), self._of(self._files, student)
        files = [row for row in files if row["fate"] == "graded"] or files
        owners = [owner for row in files if (owner := self._layout.owner(_file(row["file"])))]
        owner = next((owner for owner in owners if label.startswith(owner.name)), None)
        only = files[0] if len(files) == 1 else {}
        entry = Entry(
            number=len(self._ledger.entries) + 1,
            download=1 if owner else 2,  # Late work came apart from the download.
            source=EARLIER,
            layout=self._layout.name if owner else "files",
            path=only.get("file", f"The work of {label}").removeprefix("'"),
            owner=owner or Owner(label),
            kind=Kind.UNUSABLE,
            reason=only.get("reason") or "was not graded",
            homework=homework.name,
        )
        self._ledger.entries.append(entry)
        return entry

    def _add_homework(self, name: str) -> None:
        for sheet in bank.sheets():
            if name == bank.outline(sheet).stem:
                found = re.search(rf"<li>Sheet {sheet} is assignment (.*)\.</li>", self._report)
                assignments = found[1].split(" or ") if found else [PUBLIC]
                self._ledger.homework[name] = Homework(name, sheet, assignments)

    def _add_gradebook(self, book: Gradebook) -> None:
        """The old upload was the whole export, so it serves as the export from now on."""
        content = (self._folder.path / "gradebook.csv").read_bytes()
        self._ledger.export = self._folder.keep(content, ".csv")
        for homework in self._ledger.homework.values():
            homework.export = self._ledger.export
            for column in book.columns():
                heading = table.printable(column.heading)
                if f"Sheet {homework.sheet} went into {heading!r}" in self._report:
                    homework.column = column.heading
                    self._add_column(homework, book, column)

    def _add_column(self, homework: Homework, book: Gradebook, column: Column) -> None:
        key = book.table.keys[column.position]
        ours = homework.uploaded.setdefault(identity(column.heading), {})
        students = gathered(self._ledger, {homework.name: book})
        numbers = {
            rows[0].id: str(student.entries[0].number)
            for student in students
            if student.entries and len(rows := student.rows.get(homework.name, [])) == 1
        }
        for row in book.rows.values():
            filled = self._state["filled"].get(row.id, {}).get(key)
            ours[row.id] = [filled] if filled else []
            changed = dict(self._changes(book, row.id))
            if not changed:
                continue
            mark = self._marks[numbers.get(row.id, f"row {row.id}"), homework.name]
            if comment := changed.get("feedback comments"):
                mark["comment"] = table.printable(comment)
            if table.NUMBER.fullmatch(cell := changed.get(key, "")):
                share = table.value(cell) / (table.value(column.out_of) or homework.points)
                if "score" in mark:
                    mark["old score"] = mark["score"]
                mark["score"] = f"{share * homework.points:.6g}"
                ours[row.id].append(cell)

    def _changes(self, book: Gradebook, id_: str) -> Iterator[tuple[str, str]]:
        """Yield the cells of a row that were typed by hand, which format 1 may store as null."""
        written = self._state["gradebook"].get(id_, {})
        for key, cell in zip(book.table.keys, book.rows[id_].cells, strict=False):
            if cell.strip() and not table.same(cell, written.get(key) or ""):
                yield key, cell.strip()

    def _marks_csv(self) -> bytes:
        """A note was for the instructor alone, so it gets a column beside our own."""
        books = {name: self._book for name in self._ledger.homework if self._book}
        labels: dict[str, str] = {}
        for student in gathered(self._ledger, books):
            labels |= {str(entry.number): student.name for entry in student.entries}
            labels |= {f"row {row.id}": student.name for row in student.own_rows.values()}
        rows = [
            {"student": labels.get(who, who), "assignment": name} | cells
            for (who, name), cells in self._marks.items()
            if cells
        ]
        keys = list(dict.fromkeys(itertools.chain(by_hand.HEADINGS, *rows)))
        return table.spreadsheet([keys, *([row.get(key, "") for key in keys] for row in rows)])

    def _by_student(self, name: str) -> dict[str, list[Cells]]:
        path, found = self._folder.path / f"{name}.csv", defaultdict(list)
        if path.exists():
            file = table.read(path, lambda keys, below: "student" in keys)
            if file is None:
                raise ValueError(f"{path} has lost its heading student. Put that back.")
            for cells in file.body:
                row = dict(zip(file.keys, map(table.printable, cells), strict=False))
                found[names.composed(row["student"])].append(row)
        return found

    def _of(self, rows: dict[str, list[Cells]], student: str) -> list[Cells]:
        is_another = _unpadded(student) in self._state["students"]
        return rows.get(student) or ([] if is_another else rows.get(_unpadded(student), []))


def _unpadded(student: str) -> str:
    """A spreadsheet drops the zeros that a student's number starts with."""
    return student.lstrip("0") if student.isdecimal() else student


def _file(path: str) -> File:
    return File(tuple(path.removeprefix("'").split("/")), io.BytesIO)


def _line(row: Cells) -> Line:
    points = table.value(row["score"]) if table.NUMBER.fullmatch(row["score"]) else None
    words = row["mistake"]
    return Line(
        row["question"], row["verdict"], points, row["answer"], words, row["mistake_id"], words
    )
