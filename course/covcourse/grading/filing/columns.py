"""Which gradebook each homework goes into, and which of its columns."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..incoming import names, systems
from ..incoming.base import Column, Gradebook
from ..incoming.moodle import Moodle, MoodleWorksheet
from ..incoming.table import printable
from ..notices import Notice, Topic, some
from ..record.folder import Folder, digest
from ..record.homework import Homework, homework_named
from ..record.ledger import Ledger


def receive(path: Path, ledger: Ledger, folder: Folder) -> None:
    """Keep a copy of a new export."""
    systems.gradebook(path)  # Refuses any other file.
    content = path.read_bytes()
    if any(digest(content) in known for known in ledger.written.values()):
        raise ValueError(
            f"{path} is an upload that I wrote, which has only some of the class. Leave out "
            "--gradebook to use the last export, or give a new export."
        )
    ledger.export = folder.keep(content, ".csv")


def attach(
    ledger: Ledger, current: Sequence[Homework], kept: dict[str, Gradebook], is_new: bool
) -> None:
    """Canvas's export is for every homework. Moodle's worksheet is for one."""
    book = kept[ledger.export]
    if not isinstance(book, MoodleWorksheet):
        for homework in ledger.homework.values():
            homework.export = ledger.export
    elif is_new and ledger.homework:
        _worksheet_is_for(book, ledger, current, kept).export = ledger.export


def _worksheet_is_for(
    book: Gradebook, ledger: Ledger, current: Sequence[Homework], kept: dict[str, Gradebook]
) -> Homework:
    """Moodle numbers the participants afresh for each assignment, so their numbers tell."""
    sent = {
        entry.homework
        for entry in ledger.counting(ledger.entries)
        if entry.layout == Moodle.name and entry.owner and entry.owner.id in book.rows
    }
    fits = [
        homework
        for homework in ledger.homework.values()
        if homework.name in sent
        or (homework.export and kept[homework.export].rows.keys() & book.rows.keys())
    ]
    possible = current or list(ledger.homework.values())
    found = [homework for homework in possible if homework in fits or not fits]
    if len(found) == 1:
        return found[0]
    if not found:
        raise ValueError(
            f"That is the worksheet of {fits[0].label}. Download the one for {possible[0].label}."
        )
    raise ValueError(
        f"A Moodle worksheet holds one grade, and this could be for {some(h.name for h in found)}. "
        "Choose one, as in --sheet 01 or --assignment NAME."
    )


def choose(
    homework: Sequence[Homework],
    current: Sequence[Homework],
    choices: Sequence[str],
    kept: dict[str, Gradebook],
) -> Iterator[Notice]:
    """Give each homework the column that --column names, that it had, or that plainly is its own.

    A homework for which there is none is left with no column.
    """
    chosen = dict(_choice(choice, homework, current) for choice in choices)
    taken: dict[tuple[str, int], Homework] = {}
    for one in sorted(homework, key=lambda one: one not in chosen and not one.column):
        if one in chosen and not one.export:
            raise ValueError(f"There is no gradebook for {one.label} yet. Add --gradebook.")
        found = _fitting(one, chosen.get(one), kept[one.export]) if one.export else []
        if len(found) != 1:
            if one in chosen:
                raise unclear(one, kept[one.export])
            continue
        other = taken.setdefault((one.export, found[0].position), one)
        if other is one or isinstance(kept[one.export], MoodleWorksheet):
            if one.column and identity(one.column) != identity(found[0].heading):
                text = f"The scores for {one.label} no longer go into {printable(one.column)!r}."
                yield Notice(Topic.LOOK, f"{text} Clear any that you uploaded there.", one.name)
            one.column = found[0].heading
        elif one in chosen or one.column:
            raise ValueError(
                f"{one.name} and {other.name} cannot both go into {printable(found[0].heading)!r}. "
                "Give each a column of its own, with --column."
            )


def column_of(homework: Homework, book: Gradebook | None) -> Column | None:
    """Return the column that a homework has been given, if this export has it."""
    offered = book.columns() if book else []
    return next((column for column in offered if column.heading == homework.column), None)


def unclear(homework: Homework, book: Gradebook) -> ValueError:
    """Return the refusal for a homework that has no sure column."""
    headings = ", ".join(repr(printable(column.heading)) for column in book.columns())
    key = homework.sheet if homework.is_first_on_its_sheet else homework.name
    text = (
        f"I cannot tell which gradebook column is for {homework.label}. The columns that take "
        f'points are: {headings or "none"}. Name one with --column "{key}=HEADING", give a newer '
        "export, or grade one sheet with --sheet."
    )
    if others := sorted(repr(printable(heading)) for heading in book.pass_or_fail):
        text += (
            f" Canvas may drop points in a column of complete or incomplete: {some(others, 10)}. "
            "To use one, set its assignment to display points, and export again."
        )
    return ValueError(text)


def _choice(
    typed: str, homework: Sequence[Homework], current: Sequence[Homework]
) -> tuple[Homework, str]:
    """Read "01=HEADING", or "HEADING" where only one homework is being graded."""
    name, equals, heading = typed.partition("=")
    found = homework_named(name, current) or homework_named(name, homework) if equals else []
    if not found and not (equals and name.strip().isdecimal()):
        found, heading = list(current or homework), typed
    if len(found) != 1:
        known = some((one.name for one in homework), 30)
        raise ValueError(f'Write --column "NAME={heading}", where NAME is one of {known}.')
    return found[0], heading


def _fitting(homework: Homework, heading: str | None, book: Gradebook) -> list[Column]:
    offered = book.columns()
    if heading is not None:
        return [c for c in offered if names.key(heading) in (names.key(c.heading), _title(c))]
    if isinstance(book, MoodleWorksheet):
        return offered
    if homework.column:
        return [c for c in offered if identity(c.heading) == identity(homework.column)]
    return [column for column in offered if _plainly_names(_title(column), homework)]


def _title(column: Column) -> str:
    """A heading without the id that Canvas adds."""
    return re.sub(r" ?\(\d+\)$", "", names.key(column.heading))


def _plainly_names(title: str, homework: Homework) -> bool:
    """Whether a title is the homework's, or has the sheet's number and only its names' words."""
    if not homework.is_first_on_its_sheet:
        return names.squashed(title) in map(names.squashed, [homework.name, homework.title])
    numbers, words = re.findall(r"\d+", title), set(re.findall(r"[^\W\d_]+", title))
    allowed = {"sheet", "exercise", "exercises", *names.words(f"{homework.name} {homework.title}")}
    is_number = numbers == [homework.sheet] or (words and numbers == [homework.sheet.lstrip("0")])
    return bool(is_number) and words <= allowed


def identity(heading: str) -> str:
    """Return what stays of a heading when its column is renamed: Canvas's id, if it has one."""
    found = re.search(r"\((\d+)\)$", heading.strip())
    return found[1] if found else names.key(heading)
