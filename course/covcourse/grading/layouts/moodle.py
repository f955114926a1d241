"""Moodle's "Download all submissions", in folders or flat, by student or by team."""

import re
from collections.abc import Sequence
from contextlib import suppress

from .. import names
from ..files import File
from ..gradebooks import Gradebook, MoodleWorksheet, Row
from ..gradebooks.moodle import participant
from .base import Layout, Owner, Unmatched, unclear

_PREFIX = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_\w")
_BLIND = "Participant"  # Everybody's name under blind marking.


class Moodle(Layout):
    """A path has `Full Name_participantid_assignsubmission_file`."""

    name = "moodle"
    about = "Moodle's download, Name_id_assignsubmission_file"

    def owner(self, file: File) -> Owner | None:
        """Return the name and id in the outermost part of the path that has them."""
        for part in file.parts:
            if match := _PREFIX.match(part):
                name, id_ = match["name"], match["id"] or ""
                return Owner(f"{name} {id_}" if name == _BLIND else name, id_)
        return None

    @classmethod
    def rows(cls, owner: Owner, book: Gradebook) -> list[Row]:
        """Return the row with this id, if it has this name. A team's id is from another series."""
        worksheet = _worksheet(book)
        if not (row := worksheet.rows.get(owner.id)):
            raise Unmatched(f"no row has the participant number {owner.id or '(none)'}")
        blind = names.within(worksheet.identifier(row), f"{owner.name} {owner.id}")
        if not blind and not names.within(row.name, owner.name):
            raise Unmatched(f"the number is that of {row}, but the name is not")
        return [row]

    @classmethod
    def ids(cls, owner: Owner, homework: str) -> dict[str, str]:
        """Return the participant's number."""
        return participant(owner.id, homework) if owner.id and homework else {}


class MoodleGroups(Moodle):
    """The name and id are a team's, and the worksheet says who is in it."""

    name = "moodle-groups"
    about = "Moodle's download of team submissions, Team_id_assignsubmission_file"

    @classmethod
    def rows(cls, owner: Owner, book: Gradebook) -> list[Row]:
        """Return the rows of the team's members."""
        if members := _worksheet(book).members(owner.name):
            return members
        raise Unmatched("no row has a group of that name")

    @classmethod
    def ids(cls, owner: Owner, homework: str) -> dict[str, str]:
        """Return the team's number."""
        return {"moodle team": owner.id}

    @classmethod
    def stands_for_group(cls, owner: Owner, rows: Sequence[Row], book: Gradebook) -> bool:
        """Return True, even for a team of one."""
        return True


def choose(files: Sequence[File], book: Gradebook | None) -> Moodle:
    """Return whether the names are students' or teams'. Only the worksheet can tell."""
    if book is None:
        return Moodle()
    owners = {owner for file in files if (owner := Moodle().owner(file))}
    as_students, as_teams = (_matched(way, owners, book) for way in (Moodle(), MoodleGroups()))
    if not as_teams or as_students == as_teams:
        return Moodle()
    if len(as_students) >= len(as_teams):
        why = "The folders' names are those of students, and also those of groups."
        raise unclear(why, [Moodle.name, MoodleGroups.name])
    return MoodleGroups()


def _matched(layout: Layout, owners: set[Owner], book: Gradebook) -> dict[Owner, list[Row]]:
    found = {}
    for owner in owners:
        with suppress(Unmatched):
            found[owner] = layout.rows(owner, book)
    return found


def _worksheet(book: Gradebook) -> MoodleWorksheet:
    if not isinstance(book, MoodleWorksheet):
        raise Unmatched("the file is Moodle's, and the gradebook is not")
    return book
