"""One run of `covcourse grade`: add to a term's results, and work everything out again."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from .. import bank
from ..execution.kernel import Settings
from . import migration
from .filing import assignments, columns, intake
from .filing.keys import Keys
from .filing.students import Student, gathered
from .incoming import systems
from .incoming.base import Gradebook
from .marking import by_hand, notebooks
from .marking.grades import Grade, worked_out, written_answers
from .notices import Notice, in_order
from .outgoing import pages, spreadsheets, summary, upload
from .record.folder import MARKS, Folder, opened
from .record.homework import Homework
from .record.ledger import Entry


def grade(options: Namespace, tell: Callable[[Notice], None]) -> list[Grade]:
    """Carry out the command's options, and pass each line of the summary to `tell`.

    Return the grades on the homework that was named or handed in, or else on all. Everything
    that can refuse the run is checked before any student's code starts.
    """
    sources, out = options.submissions, options.out
    if options.sheet:
        bank.outline(options.sheet)  # Refuses a sheet that does not exist.
    if any(out.resolve().is_relative_to(source.resolve()) for source in sources):
        raise ValueError("--out must lie outside the submissions, which are never changed.")
    with opened(out, tell) as folder:
        term = _Term(folder, options)
        if not sources and not term.ledger.entries:
            raise ValueError(f"{out} holds no results yet. Name a download to grade.")
        term.receive(sources, tell)
        term.read_marks()
        named = [options.gradebook, *(Path(a.rpartition("=")[2]) for a in options.assignment)]
        hidden = [*sources, out, *filter(None, named)]
        wanted = Settings(not options.no_sandbox, options.timeout, hidden)
        settings, how = notebooks.how_to_run(None if options.no_run else wanted)
        tell(how)
        term.mark(settings)
        grades = term.save()
    shown = {homework.name for homework in term.current or term.ledger.homework.values()} | {""}
    for notice in term.notices:
        if notice.homework in shown:
            tell(notice)
    return [grade for grade in grades if grade.homework.name in shown]


class _Term:
    """A results folder during one run.

    `given` are the ledger's entries for the files that this run names, and `current` is the
    homework that it is about. `kept` has the gradebooks by the names of our copies.
    """

    def __init__(self, folder: Folder, options: Namespace) -> None:
        self.folder, self.options = folder, options
        self.ledger, self.notices = migration.ledger_of(folder)
        folder.require_unedited(self.ledger)
        self.given: list[Entry] = []
        self.current: list[Homework] = []
        self.kept: dict[str, Gradebook] = {}
        self.books: dict[str, Gradebook] = {}
        self.students: list[Student] = []

    def receive(self, sources: Sequence[Path], tell: Callable[[Notice], None]) -> None:
        """Take in all that the command names, and settle whose it is and where it goes."""
        ledger, options = self.ledger, self.options
        if options.gradebook:
            columns.receive(options.gradebook, ledger, self.folder)
        exports = {ledger.export, *(h.export for h in ledger.homework.values())} - {""}
        self.kept = {name: systems.gradebook(self.folder.kept(name)) for name in exports}
        book = self.kept.get(ledger.export)
        for k, source in enumerate(sources):
            layout = options.layout if k == 0 else None
            entries, notice = intake.read(source, layout, book, ledger, self.folder)
            self.given += intake.add(ledger, entries)
            tell(notice)
        for names, withdrawn in ((options.withdraw, True), (options.restore, False)):
            for entry in (entry for name in names for entry in intake.called(ledger, name)):
                entry.withdrawn = withdrawn
        self._choose_columns(self._file())
        self.students = gathered(ledger, self.books)

    def read_marks(self) -> dict[by_hand.Key, by_hand.ByHand]:
        """Return what is in marks.csv now."""
        path, homework = self.folder.path / MARKS, list(self.ledger.homework.values())
        return by_hand.read(path, self.students, homework, self.books)

    def mark(self, settings: Settings | None) -> None:
        """Mark the files that are new, and those of this run that can now be marked better."""
        about = {homework.name for homework in self.current or self.ledger.homework.values()}
        counting = self.ledger.counting(self.ledger.entries)
        named = set(self.given) or {entry for entry in counting if entry.homework in about}
        wanted = (entry for entry in counting if entry in named or not entry.marking)
        due = [entry for entry in wanted if notebooks.is_due(entry, settings)]
        notebooks.mark_all(due, self.folder, settings, self.options.jobs)

    def save(self) -> list[Grade]:
        """Work out the grades, and write all that follows from them."""
        ledger, marks = self.ledger, self.read_marks()  # Again, for what was typed in meanwhile.
        everything = list(worked_out(self.students, ledger, marks))
        grades = [grade for grade in everything if grade.has_row]
        classes = {h: [g for g in grades if g.homework is h] for h in ledger.homework.values()}
        classes = {homework: found for homework, found in classes.items() if found}

        files, notices = upload.uploads(classes, self.books)
        notices += summary.about_term(classes, grades, self.students, self.books)
        notices += summary.set_aside(everything, ledger.entries)
        files |= pages.all_pages(grades, classes, in_order(notices), ledger.pages)
        files |= spreadsheets.all_spreadsheets(everything, self.students, ledger.entries)
        self.notices = in_order([*self.notices, *summary.changes(ledger.scores, grades), *notices])
        ledger.scores = {
            homework.name: {g.student.name: g.score for g in found if g.score is not None}
            for homework, found in classes.items()
        }
        awaited = [  # In the order of the marking pages.
            (grade.student, homework.name, name)
            for homework, found in classes.items()
            for name, answers in written_answers(homework, found).items()
            for grade in answers
            if grade.score is None and (grade.student, homework.name, name) not in marks
        ]
        self.folder.save(ledger, files, by_hand.with_rows(self.folder.path / MARKS, awaited))
        return grades

    def _file(self) -> list[Homework]:
        """List the entries under their homework. Return any that is new, or else the current."""
        ledger, options, before = self.ledger, self.options, set(self.ledger.homework)
        entries, keys = self.given or ledger.entries, Keys(ledger, self.folder)
        if self.given or options.sheet or options.assignment:
            self.current = assignments.find(
                ledger, keys, entries, options.sheet, options.assignment
            )
        new = [homework for homework in self.current if homework.name not in before]
        book = self.kept.get(ledger.export)
        if options.assignment:
            assignments.require_some_are_for(self.current, self.given, ledger)
        elif before or (book and len(book.rows) > 1):
            assignments.require_no_lone_public_sheet(self.given, new)
        waiting = [entry for entry in entries if any(map(entry.counts_for, new))]
        assignments.file(self.given or waiting, ledger, self.current)
        keys.require(self._in_use())
        for homework in self.current:
            homework.count_missing |= options.count_missing
            assignments.require_questions_were_set(ledger, homework)
        return new or self.current

    def _in_use(self) -> list[Homework]:
        """The homework that this run is about, and any other that has work to count."""
        listed = {entry.homework for entry in self.ledger.counting(self.ledger.entries)}
        return [h for h in self.ledger.homework.values() if h.name in listed or h in self.current]

    def _choose_columns(self, main: list[Homework]) -> None:
        ledger, is_new = self.ledger, bool(self.options.gradebook)
        if ledger.export:
            columns.attach(ledger, main, self.kept, is_new)
        self.notices += columns.choose(self._in_use(), main, self.options.column, self.kept)
        self.books = {h.name: self.kept[h.export] for h in ledger.homework.values() if h.export}
        for one in main:
            if is_new and one.export and not columns.column_of(one, self.books[one.name]):
                raise columns.unclear(one, self.books[one.name])
