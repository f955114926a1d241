"""Enter the scores in the gradebook, and say who is left without one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from .gradebooks import Gradebook, Row
from .notices import Notice, Topic, some
from .results import Grade
from .table import printable, same

Cells = dict[str, dict[str, str]]
"""Some cells of a gradebook, by the student's id and the heading's key."""

_CANVAS_GROUPS = (
    "Some files have another name than their row, as in a group assignment: {}. Each score is "
    "in the row of the member whose id the file has. Canvas gives it to the other members on "
    "import, unless the assignment assigns grades to each student individually."
)


def enter(book: Gradebook, results: Sequence[Grade], ours: Cells) -> list[Notice]:
    """Fill the empty cells, and those in `ours`, which an earlier run filled. Update `ours`."""
    notices = [
        Notice(Topic.GRADEBOOK, f"Sheet {s} went into {printable(c.heading)!r}, out of {c.out_of}.")
        for s, c in book.targets.items()
    ]
    claims: dict[tuple[str, str], list[Grade]] = defaultdict(list)
    for result in results:
        student = result.student
        if student.unmatched:
            notices.append(Notice(Topic.UNMATCHED, f"{student.name}: {student.unmatched}."))
        for row in student.rows:
            claims[row.id, result.sheet].append(result)
    for (id_, sheet), (first, *rivals) in claims.items():
        if rivals:
            names = some(result.student.name for result in (first, *rivals))
            text = f"{names} all match {book.rows[id_]}, so sheet {sheet} was not entered."
            notices.append(Notice(Topic.UNMATCHED, text))
        else:
            notices += _enter(book, book.rows[id_], first, ours)
    handed_in = {row.id: row for result in results for row in result.student.rows}
    notices += book.remarks(list(handed_in.values()))
    return [*notices, *_absent(book, results, handed_in)]


def _enter(book: Gradebook, row: Row, result: Grade, ours: Cells) -> Iterator[Notice]:
    if result.score is None or result.max_score is None:
        return
    column = book.targets[result.sheet]
    grade = book.grade(result.score / result.max_score, result.max_score, column)
    key, old = book.table.keys[column.position], row.cells[column.position]
    if is_free(old, ours.get(row.id, {}).get(key)):
        row.cells[column.position] = grade
        ours.setdefault(row.id, {})[key] = grade
    elif not same(old, grade):
        text = f"{row} already has {printable(old)} for sheet {result.sheet}; we found {grade}."
        yield Notice(Topic.KEPT, text)


def is_free(cell: str, ours: str | None) -> bool:
    """Return whether a cell is empty, or still has what an earlier run put there."""
    return cell.strip() in ("", "-") or (ours is not None and same(cell, ours))


def _absent(
    book: Gradebook, results: Sequence[Grade], handed_in: dict[str, Row]
) -> Iterator[Notice]:
    absent = [row for row in book.rows.values() if row.id not in handed_in and book.is_student(row)]
    groups = {f"{r.student.name} in {r.student.rows[0]}": 0 for r in results if r.student.for_group}
    if not groups:
        yield from (Notice(Topic.NO_SUBMISSION, f"{row}.") for row in absent)
        return
    yield Notice(Topic.GRADEBOOK, _CANVAS_GROUPS.format("; ".join(groups)))
    if absent:
        who = "; ".join(map(str, absent))
        yield Notice(Topic.LOOK, f"No file has their id, so check that a group covers them: {who}.")
