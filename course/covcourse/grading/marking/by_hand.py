"""marks.csv, the one file that the instructor writes in. We only ever add rows to it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..filing.students import Books, Student
from ..incoming import names, table
from ..incoming.table import inert
from ..notices import some
from ..record.homework import Homework, homework_named

HEADINGS = ("student", "assignment", "question", "score", "comment")

Key = tuple[Student, str, str]
"""A student, a homework's name, and a question's name or "" for the whole homework."""


class ByHand(NamedTuple):
    """What the instructor gave: a score, a comment, both, or as yet neither."""

    score: float | None = None
    comment: str = ""


def read(
    path: Path, students: Sequence[Student], homework: Sequence[Homework], books: Books
) -> dict[Key, ByHand]:
    """Return the marks. Refuse with all the rows that cannot be used, if there are any."""
    if not path.exists():
        return {}
    file = _file(path)
    directory, found, problems = _Directory(students, books), dict[Key, ByHand](), []
    # A row that was sorted above the header has a student and a homework. A title has not.
    above = [
        cells for cells in file.rows[: file.number(file.header) - 1] if sum(map(bool, cells)) > 1
    ]
    for cells in [*above, *file.body]:
        table.fit(path, cells, len(file.header))
        row = {key: cells[file.keys.index(key)].strip() for key in HEADINGS}
        if any(_holds_a_row(cell, homework) for cell in cells):
            problems.append(
                f"Row {file.number(cells)} has other rows inside one of its cells, as after a "
                "quote that was left open. Give each a row of its own."
            )
        try:
            set_ = _homework(row["assignment"], homework)
            question, most = _question(row["question"], set_)
            _require_no_split_score(row, most, file.separator)
            key = (directory.student(row["student"], set_.name), set_.name, question)
            found[key] = _joined(
                found.get(key, ByHand()), _score(row["score"], most), row["comment"]
            )
        except ValueError as problem:
            if row["score"] or row["comment"]:  # An empty row costs nothing, whoever's it was.
                shown = ", ".join(row[key] for key in HEADINGS[:4])
                problems.append(f"Row {file.number(cells)} ({shown}): {problem}.")
    if problems:
        raise ValueError("\n".join([f"Mend {path}, and grade again.", *problems]))
    return found


def with_rows(path: Path, rows: Sequence[Key]) -> bytes | None:
    """Return the file with an empty row added for each key, or None if it needs no change."""
    named = [(student.name, homework, question) for student, homework, question in rows]
    if not path.exists():
        return table.spreadsheet([HEADINGS, *([*row, "", ""] for row in named)])
    if not rows:
        return None
    file, content = _file(path), path.read_bytes()
    cells = (dict(zip(HEADINGS, row, strict=False)) for row in named)
    added = file.text([inert(row.get(key, "")) for key in file.keys] for row in cells)
    return content + (added if content.endswith((b"\n", b"\r")) else file.newline + added).encode()


def _file(path: Path) -> table.CsvFile:
    file = table.read(path, lambda keys, below: set(HEADINGS) <= set(keys))
    if file is None or any(file.keys.count(key) > 1 for key in HEADINGS):
        raise ValueError(f"{path} needs each of these headings once: {', '.join(HEADINGS)}.")
    if any(table.printable(cell) != cell.strip() for cells in file.rows for cell in cells):
        raise ValueError(f'{path} is not in UTF-8. Save it again as "CSV UTF-8".')
    return file


def _homework(typed: str, homework: Sequence[Homework]) -> Homework:
    found = homework_named(typed, homework) if typed else []
    if len(found) != 1:
        raise ValueError(f"the assignment must be one of {some((h.name for h in homework), 30)}")
    return found[0]


def _question(typed: str, homework: Homework) -> tuple[str, float]:
    """Return the question's name, and the most that it can earn."""
    if not typed:
        return "", homework.points
    for name, question in homework.questions.items():
        if names.key(name) == names.key(typed):
            return name, question.points
    raise ValueError(f"the question must be empty, or one of {', '.join(homework.questions)}")


def _score(typed: str, most: float) -> float | None:
    if not typed:
        return None
    if not table.NUMBER.fullmatch(typed) or table.value(typed) > most:
        raise ValueError(f"the score must be a number from 0 to {most:g}")
    return table.value(typed)


def _require_no_split_score(row: Mapping[str, str], most: float, separator: str) -> None:
    """Typed into a file of commas, 7,5 good is a score of 7 and the comment "5 good"."""
    decimals = re.match(r"\d+(?![\w/]|\.\d)", row["comment"])
    if separator == "," and decimals and row["score"].isdecimal() and int(row["score"]) < most:
        raise ValueError(
            f"write {row['score']}.{decimals[0]} with a point, if that is the score, and otherwise "
            "start the comment with a word"
        )


def _holds_a_row(cell: str, homework: Sequence[Homework]) -> bool:
    """A later quote, or saving from a spreadsheet, turns an open quote into valid CSV."""
    for line in cell.splitlines()[1:]:
        parts = [part.strip(' "') for part in re.split(r"[,;\t]", line)]
        for one in (one for part in parts if part for one in homework_named(part, homework)):
            if len(parts) >= 4 and {"", *one.questions} & {*parts}:
                return True
    return False


def _joined(earlier: ByHand, score: float | None, comment: str) -> ByHand:
    if None not in (score, earlier.score) and score != earlier.score:
        raise ValueError(f"an earlier row gives this {earlier.score:g}; keep one of the two")
    comments = dict.fromkeys(filter(None, [earlier.comment, comment]))
    return ByHand(earlier.score if score is None else score, "\n".join(comments))


class _Directory:
    """Finds a student by the name in grades.csv, or else by what the gradebook knows."""

    def __init__(self, students: Sequence[Student], books: Books) -> None:
        self._books = books
        self._exact: dict[str, set[Student]] = defaultdict(set)
        self._loose: dict[str, set[Student]] = defaultdict(set)
        self._by_row: dict[tuple[str, str], set[Student]] = defaultdict(set)
        for student in students:
            for label in student.labels:
                self._exact[_spaced(inert(label))].add(student)
            for alias in student.aliases:
                self._loose[_loosely(alias)].add(student)
            for homework, row in student.own_rows.items():
                self._by_row[homework, row.id].add(student)

    def student(self, typed: str, homework: str) -> Student:
        """Return the one student who is meant."""
        rows = self._books[homework].named(typed) if homework in self._books else []
        in_book: Iterable[set[Student]] = (self._by_row[homework, row.id] for row in rows)
        found = self._exact[_spaced(inert(typed))] or self._loose[_loosely(typed)].union(*in_book)
        if not found:
            raise ValueError("nobody has that name in grades.csv or in the gradebook")
        if len(found) > 1:
            raise ValueError(f"that could be {' or '.join(sorted(s.name for s in found))}")
        return next(iter(found))


def _spaced(text: str) -> str:
    return " ".join(names.composed(text).split())


def _loosely(name: str) -> str:
    """A spreadsheet drops the zeros that a student's number starts with."""
    key = names.sorted_key(name)
    return key.lstrip("0") if key.isdecimal() else key
