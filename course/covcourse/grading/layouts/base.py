"""A layout says whose each file is, and which gradebook rows are theirs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from ..files import File
from ..gradebooks import Gradebook, Row


class Owner(NamedTuple):
    """A student or a team, as a download names them. Equal owners are one owner."""

    name: str
    id: str = ""
    named: bool = True  # False where the name is only a file's, such as "homework (2)".
    bare: str = ""  # The name without a year or the like that everybody's has.


class Unmatched(Exception):
    """An owner has no sure place in the gradebook. The message is the reason."""


class Layout(ABC):
    """One way of naming a download's files. `name` is what --layout calls it."""

    name: ClassVar[str]
    about: ClassVar[str]
    goes_by_name: ClassVar[bool] = True  # Whether the same name next week is the same student.

    @abstractmethod
    def owner(self, file: File) -> Owner | None:
        """Return whose a file or folder is; None if its path does not say."""

    @classmethod
    @abstractmethod
    def rows(cls, owner: Owner, book: Gradebook) -> list[Row]:
        """Return the rows that get this owner's score, or raise `Unmatched`."""

    def is_late(self, file: File) -> bool:
        """Return whether the file's name marks it as late."""
        return False

    @classmethod
    def ids(cls, owner: Owner, homework: str) -> dict[str, str]:
        """Return the ids that tell this owner from a namesake, even without a gradebook."""
        return {}

    @classmethod
    def stands_for_group(cls, owner: Owner, rows: Sequence[Row], book: Gradebook) -> bool:
        """Return whether the owner is a group, and not the student in the row."""
        return False


def unclear(why: str, layouts: Sequence[str]) -> ValueError:
    """Return the refusal for a download that fits several layouts, or none."""
    options = " or ".join(f"--layout {name}" for name in layouts)
    return ValueError(f"I cannot tell whose each file is. {why} Say how to read them: {options}.")
