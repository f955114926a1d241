"""The files to upload. Each can set the grades that we found for one homework, and nothing else.

Canvas takes an empty cell for a grade to clear, and Moodle an old comment for one to restore.
So an upload has no other column of the export, and no row without a score.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..filing import columns
from ..filing.students import Books
from ..incoming.base import Column, Gradebook, Row
from ..incoming.table import printable, same
from ..marking.grades import Classes, Grade
from ..notices import Notice, Topic, some
from ..record.homework import Homework


def uploads(classes: Classes, books: Books) -> tuple[dict[str, bytes], list[Notice]]:
    """Return the uploads by name, and what the instructor should know of them."""
    targets = {h: found for h in classes if (found := columns.column_of(h, books.get(h.name)))}
    contents, notices = {}, []
    for homework, grades in classes.items():
        book, told = books.get(homework.name), []
        if book and (column := targets.get(homework)):
            name = "gradebook.csv" if len(targets) == 1 else f"gradebook-{homework.name}.csv"
            upload = _Upload(homework, book, column, grades)
            contents[name] = book.upload(column, upload.cells)
            where = f"{printable(column.heading)!r}, out of {column.out_of}"
            told = [Notice(Topic.GRADEBOOK, f"Upload {name} for {homework.label}: {where}.")]
            told += upload.notices
        elif book:
            told = [Notice(Topic.LOOK, str(columns.unclear(homework, book)))]
        elif books:
            text = f"There is no upload for {homework.label}: give its worksheet as --gradebook."
            told = [Notice(Topic.LOOK, text)]
        notices += [notice._replace(homework=homework.name) for notice in told]
    return contents, notices


class _Upload:
    """One homework's `cells` by gradebook row, and `notices` of who is left without one."""

    def __init__(
        self, homework: Homework, book: Gradebook, column: Column, grades: Sequence[Grade]
    ) -> None:
        self._homework, self._book, self._column = homework, book, column
        self._ours = homework.uploaded.setdefault(columns.identity(column.heading), {})
        self.cells: dict[str, str] = {}
        self.notices = []
        claims: dict[str, list[Grade]] = defaultdict(list)
        for grade in grades:
            student, name = grade.student, homework.name
            if name in student.unmatched or name not in student.rows:
                reason = student.unmatched.get(name, "no row is known to be theirs")
                self.notices.append(Notice(Topic.UNMATCHED, f"{student.name}: {reason}."))
            else:
                for row in student.rows[name]:
                    claims[row.id].append(grade)
        for row in book.rows.values():
            self.notices += self._enter(row, self._deciding(claims.get(row.id, [])))
        self.notices += book.remarks(column, [book.rows[id_] for id_ in claims], self.cells)

    def _enter(self, row: Row, claims: list[Grade]) -> Iterator[Notice]:
        """Give a row its grade, unless it has one that did not come from this folder."""
        label, old = self._homework.label, row.cells[self._column.position].strip()
        is_ours = any(same(old, grade) for grade in self._ours.get(row.id, []))
        if len(claims) > 1:
            who = some(grade.student.name for grade in claims)
            yield Notice(Topic.UNMATCHED, f"{who} all match {row}, so {label} was not entered.")
        elif claims and claims[0].score is not None:
            new = self._book.grade(claims[0].score, self._homework.points, self._column)
            if old in ("", "-") or is_ours or same(old, new):
                self.cells[row.id] = new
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
