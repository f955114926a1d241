"""Canvas's downloads: of an assignment's submissions, and of a quiz's uploaded files."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ... import bank
from .. import names
from ..files import File
from ..gradebooks import CanvasExport, Gradebook, Row
from .base import Layout, Owner, Unmatched, unclear

_ID = r"[1-9]\d*"
_UPLOAD = rf"_(?:(?P<file>{_ID})_(?P<rest>.+)|(?:text|link)\.html)"
_NAMED = re.compile(rf"(?P<name>\w*?)_(?P<late>LATE_)?(?P<id>{_ID}){_UPLOAD}")
_ANONYMOUS = re.compile(rf"(?P<name>)(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+){_UPLOAD}")
_QUIZ = re.compile(rf"(?P<who>[-a-z0-9_]*\d)_question_{_ID}_{_ID}_.+")


class Canvas(Layout):
    """A file is `name_[LATE_]userid_fileid_title`. A group's has one member's id."""

    name = "canvas"
    about = "Canvas's download of an assignment, name_id_id_file"

    def owner(self, file: File) -> Owner | None:
        """Return the name and id that the file's name starts with."""
        match = _parsed(file)
        return Owner(match["name"] or match["id"], match["id"]) if match else None

    def is_late(self, file: File) -> bool:
        """Return whether the name has Canvas's LATE."""
        match = _parsed(file)
        return bool(match and match["late"])

    def rows(self, owner: Owner, book: Gradebook) -> list[Row]:
        """Return the row with the file's id, unless the file has another student's name."""
        if owner.id.startswith("anon_"):
            raise Unmatched("an anonymous download does not say whose work it is")
        row = _row(owner.id, book)
        if self.stands_for_group(owner, row):
            for other in book.rows.values():
                if other is not row and _goes_by(other, owner.name, book):
                    raise Unmatched(f"the id is that of {row}, but the name is that of {other}")
        return [row]

    def stands_for_group(self, owner: Owner, row: Row) -> bool:
        """Return whether the file has some other name than its row, as a group's has."""
        return not names.within(row.name, owner.name)

    def fits(self, files: Sequence[File]) -> bool:
        """Return whether Canvas named these files. People also put numbers into names."""
        parsed = [(file, match) for file in files if (match := _parsed(file))]
        owners_in: dict[tuple[str, ...], set[str]] = defaultdict(set)
        names_of: dict[str, set[str]] = defaultdict(set)
        uploads: dict[tuple[str, str], set[tuple[object, ...]]] = defaultdict(set)
        for file, match in parsed:
            owners_in[file.parts[:-1]].add(match["id"])
            names_of[match["id"]].add(match["name"])
            title = (file.parts[:-1], names.person(match["rest"] or ""))
            uploads[match["id"], match["file"] or file.path].add(title)
        folders = {file.parts[:-1] for file in files if file.open}
        shared_folder = len(folders) == 1 or any(len(ids) > 1 for ids in owners_in.values())
        if not parsed or not (shared_folder or () in owners_in):
            return False  # Each has a folder of their own, which says whose the files are.
        if all(match["name"] and not names.person(match["name"]) for _, match in parsed):
            return False
        one_id_for_many = [id_ for id_, found in names_of.items() if len(found) > 1]
        if len(names_of) == 1 and (one_id_for_many or any(len(t) > 1 for t in uploads.values())):
            return False  # The number is a year's or a course's.
        if one_id_for_many:
            who = " and ".join(sorted(names_of[one_id_for_many[0]])[:2])
            why = f"They look like Canvas's, but {who} have the same id, {one_id_for_many[0]}."
            raise unclear(why, ["canvas", "files"])
        return True


class CanvasQuiz(Layout):
    """A file is `nameuserid_question_questionid_fileid_title`, with nothing before the id."""

    name = "canvas-quiz"
    about = "Canvas's download of a quiz's files, nameid_question_id_id_file"

    def owner(self, file: File) -> Owner | None:
        """Return the name, and the digits that it ends with."""
        match = _QUIZ.fullmatch(file.parts[-1]) if file.open else None
        if not match:
            return None
        name = match["who"].rstrip("0123456789")
        digits = match["who"].removeprefix(name)
        return Owner(name.strip("_") or digits, digits)

    def rows(self, owner: Owner, book: Gradebook) -> list[Row]:
        """Return the row whose name and id spell the file's, since a name can end in a digit."""
        spelt = _ascii(owner.id if owner.name == owner.id else owner.name + owner.id)
        fits = [row for row in book.rows.values() if _ascii(row.name + row.id) == spelt]
        if len(fits) == 1 and isinstance(book, CanvasExport):
            return fits
        row = _row(owner.id, book)
        if sorted(_ascii(row.name + row.id)) != sorted(spelt):
            raise Unmatched(f"the id is that of {row}, but the name is not")
        return [row]


def _parsed(file: File) -> re.Match[str] | None:
    name = file.parts[-1]
    match = _ANONYMOUS.fullmatch(name) or _NAMED.fullmatch(name)
    if not match or not file.open or _QUIZ.fullmatch(name):
        return None
    if match["name"] != match["name"].lower() or re.search(r"_\d+_", match["name"]):
        return None
    stems = tuple(bank.outline(sheet).stem for sheet in bank.sheets())
    # In ana_2026_10_your_model.ipynb, the 10 is the sheet's number and not a file's id.
    return None if f"{match['file']}_{match['rest']}".startswith(stems) else match


def _row(id_: str, book: Gradebook) -> Row:
    if not isinstance(book, CanvasExport):
        raise Unmatched("the file is Canvas's, and the gradebook is not")
    if id_ not in book.rows:
        raise Unmatched(f"no row has the ID {id_}")
    return book.rows[id_]


def _goes_by(row: Row, name: str, book: Gradebook) -> bool:
    spellings = [*book.known_as(row), *row.name.split(), "".join(reversed(row.name.split()))]
    return names.squashed(name) in map(names.squashed, spellings)


def _ascii(text: str) -> str:
    """A quiz's file names keep no accented letters."""
    return names.squashed(text.encode("ascii", "ignore").decode())
