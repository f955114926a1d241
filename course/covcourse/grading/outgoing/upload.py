"""The files to upload. Each can set the grades that we found for one homework, and nothing else.

Canvas takes an empty cell for a grade to clear, and Moodle an old comment for one to restore.
So an upload has no other column of the export, and no row without a score.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..filing import columns
from ..filing.columns import identity
from ..filing.students import Books
from ..incoming.base import Column, Gradebook, Row
from ..incoming.table import printable, same
from ..marking.grades import Grade
from ..notices import Notice, Topic, some
from ..record.homework import Homework


def files(
    homework: Sequence[Homework], grades: Sequence[Grade], books: Books
) -> tuple[dict[str, bytes], list[Notice]]:
    """Return the uploads by name, and what the instructor should know of them."""
    targets = {h: columns.column_of(h, books[h.name]) for h in homework if h.name in books}
    is_alone = sum(column is not None for column in targets.values()) == 1
    contents, notices = {}, []
    for one in homework:
        column, own = targets.get(one), [grade for grade in grades if grade.homework is one]
        if column:
            name = "gradebook.csv" if is_alone else f"gradebook-{one.name}.csv"
            upload = _Upload(one, books[one.name], column, own)
            contents[name], found = upload.content(), upload.notices(name)
        elif one in targets:
            found = [Notice(Topic.LOOK, str(columns.unclear(one, books[one.name])))]
        else:
            text = f"There is no upload for {one.label}: give its worksheet as --gradebook."
            found = [Notice(Topic.LOOK, text)] if books else []
        notices += [notice._replace(homework=one.name) for notice in found]
    return contents, notices


class _Upload:
    """One homework's grades, by gradebook row."""

    def __init__(
        self, homework: Homework, book: Gradebook, column: Column, grades: Sequence[Grade]
    ) -> None:
        self._homework, self._book, self._column, self._grades = homework, book, column, grades
        self._ours = homework.uploaded.setdefault(identity(column.heading), {})
        self._claims: dict[str, list[Grade]] = defaultdict(list)
        for grade in grades:
            if homework.name not in grade.student.unmatched:
                for row in grade.student.rows.get(homework.name, []):
                    self._claims[row.id].append(grade)
        self._cells: dict[str, str] = {}
        self._left_out = [notice for row in book.rows.values() for notice in self._enter(row)]

    def content(self) -> bytes:
        """Return the file."""
        return self._book.upload(self._column, self._cells)

    def notices(self, name: str) -> list[Notice]:
        """Say where the scores go, and who is left without one."""
        heading, out_of = printable(self._column.heading), self._column.out_of
        where = f"Upload {name} for {self._homework.label}: {heading!r}, out of {out_of}."
        handed_in = [self._book.rows[id_] for id_ in self._claims]
        return [
            Notice(Topic.GRADEBOOK, where),
            *self._unmatched(),
            *self._left_out,
            *self._book.remarks(self._column, handed_in, self._cells),
        ]

    def _enter(self, row: Row) -> Iterator[Notice]:
        """Give a row its grade, unless it has one that did not come from this folder."""
        label, old = self._homework.label, row.cells[self._column.position].strip()
        is_ours = any(same(old, grade) for grade in self._ours.get(row.id, []))
        claims = self._deciding(self._claims.get(row.id, []))
        if len(claims) > 1:
            names = some(grade.student.name for grade in claims)
            yield Notice(Topic.UNMATCHED, f"{names} all match {row}, so {label} was not entered.")
        elif claims and claims[0].score is not None:
            new = self._book.grade(claims[0].score, self._homework.points, self._column)
            if old in ("", "-") or is_ours or same(old, new):
                self._cells[row.id] = new
                self._ours[row.id] = list(dict.fromkeys([*self._ours.get(row.id, []), new]))
            else:
                text = f"{row} already has {printable(old)} for {label}; we found {new}."
                yield Notice(Topic.KEPT, text)
        elif is_ours:
            text = f"{row} has {old} from an earlier upload of {label}, but has no score now."
            yield Notice(Topic.LOOK, text)

    def _deciding(self, claims: list[Grade]) -> list[Grade]:
        """Of the grades that match one row, a student's own score by hand comes first."""
        own = [grade for grade in claims if self._homework.name not in grade.student.for_group]
        by_hand = [grade for grade in own if grade.by_hand.score is not None]
        return by_hand or [grade for grade in claims if grade.entry] or claims[:1]

    def _unmatched(self) -> Iterator[Notice]:
        for grade in self._grades:
            unmatched, rows = grade.student.unmatched, grade.student.rows
            if self._homework.name in unmatched or self._homework.name not in rows:
                reason = unmatched.get(self._homework.name, "no row is known to be theirs")
                yield Notice(Topic.UNMATCHED, f"{grade.student.name}: {reason}.")
