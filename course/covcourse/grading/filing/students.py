"""Who is who, across a term's downloads and gradebooks.

The downloads are gone through in the order in which they came, so a later one never changes
a student's name in the results.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..incoming import names, systems
from ..incoming.base import Gradebook, Layout, Owner, Row, Unmatched
from ..incoming.canvas import CanvasExport
from ..incoming.table import printable
from ..record.homework import NONE
from ..record.ledger import Entry, Ledger

Books = Mapping[str, Gradebook]
"""The gradebook of each homework that has one."""


@dataclass(eq=False)
class Student:
    """A student or a team."""

    labels: list[str] = field(default_factory=list)  # The downloads' names for them, made unique.
    full_name: str = ""  # A gradebook's name for them.
    ids: dict[str, str] = field(default_factory=dict)  # By system. Two ids in one are two people.
    entries: list[Entry] = field(default_factory=list)
    rows: dict[str, list[Row]] = field(default_factory=dict)  # Their gradebook rows, by homework.
    unmatched: dict[str, str] = field(default_factory=dict)  # Or why they have none.
    for_group: set[str] = field(default_factory=set)  # Homework for which the rows are a group's.

    @property
    def name(self) -> str:
        """What the spreadsheets call them."""
        return self.labels[0]

    @property
    def own_rows(self) -> dict[str, Row]:
        """Their row for each homework in which it is theirs, and not a group's."""
        single = {name: rows[0] for name, rows in self.rows.items() if len(rows) == 1}
        return {name: row for name, row in single.items() if name not in self.for_group}

    @property
    def aliases(self) -> set[str]:
        """Every name that the spreadsheets may have had for them, as before their first file."""
        numbered = (f"{printable(row.name)} ({row.id})" for row in self.own_rows.values())
        return {*self.labels, self.shown, *numbered}

    @property
    def shown(self) -> str:
        """What the pages call them."""
        return self.full_name or self.name

    @property
    def called(self) -> str:
        """What the summary calls them: both of those, where they differ."""
        is_alike = names.sorted_key(self.shown) == names.sorted_key(self.name)
        return self.name if is_alike else f"{self.shown} [{self.name}]"


def gathered(ledger: Ledger, books: Books) -> list[Student]:
    """Return everybody who has handed something in or is in a gradebook, in order of name."""
    downloads: dict[int, dict[Owner, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in ledger.entries:
        if entry.owner:
            downloads[entry.download][entry.owner].append(entry)
    # Canvas's export also says whose a file is that is for no known homework.
    export = next((book for book in books.values() if isinstance(book, CanvasExport)), None)
    canvas = {NONE.name: export} if export else {}
    roster = _Roster()
    for _, download in sorted(downloads.items()):
        roster.add_download(download, {**books, **canvas})
    for homework, book in books.items():
        roster.add_gradebook(homework, book)
    _keep_names(roster.students, set(ledger.pages).union(*ledger.scores.values()))
    return sorted(roster.students, key=lambda student: (student.name.casefold(), student.name))


def _keep_names(students: list[Student], in_use: set[str]) -> None:
    """One who was marked on paper keeps the gradebook's name when their first file comes."""
    claims = Counter(alias for student in students for alias in student.aliases)
    for student in students:
        earlier = sorted(alias for alias in student.aliases & in_use if claims[alias] == 1)
        if earlier and student.name not in in_use:
            student.labels.insert(0, earlier[0])


class _Roster:
    """The students so far, and the ways to find one again."""

    def __init__(self) -> None:
        self.students: list[Student] = []
        self._by_owner: dict[Owner, Student] = {}
        self._by_id: dict[tuple[str, str], set[Student]] = defaultdict(set)
        self._by_name: dict[str, set[Student]] = defaultdict(set)
        self._labels: dict[Owner, str] = {}
        self._taken: Counter[str] = Counter()

    def add_download(self, download: Mapping[Owner, list[Entry]], books: Books) -> None:
        """Two names in one download are two people, even if they match one row."""
        seen: set[Student] = set()
        namesakes = Counter(owner.name for owner in download)
        alike = Counter(names.sorted_key(owner.name) for owner in download)
        for owner, entries in download.items():
            layout = systems.BY_NAME[entries[0].layout]
            found = _matched(owner, entries, layout, books)
            by_name = layout.goes_by_name and owner.named and not found.unmatched
            key = names.sorted_key(owner.name) if by_name else ""
            student = (
                self._with_id(found.ids, seen)
                or self._by_owner.get(owner)
                or self._with_name(key if alike[key] == 1 else "", found.ids, seen)
            )
            found.labels = [self._label(owner, namesakes[owner.name] > 1)]
            self._by_owner[owner] = student = self._join(student, found, key)
            seen.add(student)

    def add_gradebook(self, homework: str, book: Gradebook) -> None:
        """Give each row a student, so that marks.csv can name one who handed nothing in."""
        placed = {s for s in self.students if homework in s.rows or homework in s.unmatched}
        taken = {row.id for s in placed if (row := s.own_rows.get(homework))}
        for row in book.rows.values():
            if row.id not in taken and book.is_student(row):
                name, ids = printable(row.name), book.ids(row, homework)
                found = Student(full_name=name, ids=ids, rows={homework: [row]})
                key = names.sorted_key(name) if len(book.named(row.name)) == 1 else ""
                student = self._with_id(ids, placed) or self._with_name(key, ids, placed)
                if not student:
                    found.labels = [self._label(Owner(name, row.id), has_namesake=not key)]
                placed.add(self._join(student, found, key))

    def _with_id(self, ids: Mapping[str, str], others: set[Student]) -> Student | None:
        return _only(set().union(*(self._by_id[pair] for pair in ids.items())) - others, ids)

    def _with_name(self, key: str, ids: Mapping[str, str], others: set[Student]) -> Student | None:
        return _only(self._by_name[key] - others, ids) if key else None

    def _label(self, owner: Owner, has_namesake: bool) -> str:
        if owner not in self._labels:
            label = owner.name
            if owner.id and (has_namesake or self._taken[label]):
                label += f" ({owner.id})"
            self._taken[label] += 1
            count = self._taken[label]
            self._labels[owner] = label if count == 1 else f"{label} #{count}"
        return self._labels[owner]

    def _join(self, student: Student | None, found: Student, key: str) -> Student:
        if student is None:
            self.students.append(student := Student())
        student.labels += found.labels
        student.full_name = student.full_name or found.full_name
        student.ids |= found.ids
        student.entries += found.entries
        student.rows |= found.rows
        student.unmatched |= found.unmatched
        student.for_group |= found.for_group
        for pair in found.ids.items():
            self._by_id[pair].add(student)
        self._by_name[key].add(student)
        return student


def _matched(owner: Owner, entries: list[Entry], layout: type[Layout], books: Books) -> Student:
    """Return what one download, with the gradebooks, says about one of its names."""
    found = Student(entries=entries)
    for homework in dict.fromkeys(entry.homework for entry in entries):
        found.ids |= layout.ids(owner, homework)
        if book := books.get(homework):
            try:
                found.rows[homework] = layout.rows(owner, book)
            except Unmatched as reason:
                found.unmatched[homework] = str(reason)
                continue
            if layout.stands_for_group(owner, found.rows[homework], book):
                found.for_group.add(homework)
            elif row := found.own_rows.get(homework):
                found.ids |= book.ids(row, homework)
                found.full_name = printable(row.name)
    return found


def _only(students: set[Student], ids: Mapping[str, str]) -> Student | None:
    """The one student who has no other id in any of these systems."""
    fits = [
        s for s in students if all(s.ids.get(system, id_) == id_ for system, id_ in ids.items())
    ]
    return fits[0] if len(fits) == 1 else None
