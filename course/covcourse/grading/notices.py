"""What the instructor is told, in the terminal and in the class report alike."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class Topic(StrEnum):
    """The kinds of notice, in the order in which they are shown. The values are stored."""

    HOW = "Grading"
    LAYOUT = "Layout"
    GRADEBOOK = "Gradebook"
    CHANGED = "Changed"
    NOT_GRADED = "Not graded"
    NEEDS_A_RUN = "Needs a run"
    NEEDS_MARKING = "Needs marking"
    UNMATCHED = "Unmatched"
    NO_SUBMISSION = "No submission"
    COPY = "Possible copy"
    DISAGREE = "Record and run disagree"
    LOOK = "Look at"
    PACKAGE = "Missing package"
    STATUS = "Status"
    KEPT = "Kept"
    SET_ASIDE = "Set aside"


class Notice(NamedTuple):
    """One line of the summary. It is printed in a run that is about its `homework`, if any."""

    topic: Topic
    text: str
    homework: str = ""

    def __str__(self) -> str:
        return f"{self.topic}: {self.text}"


def in_order(notices: Iterable[Notice]) -> list[Notice]:
    """Return the notices by topic, each once."""
    return sorted(dict.fromkeys(notices), key=lambda notice: list(Topic).index(notice.topic))


def some(names: Iterable[str], most: int = 3) -> str:
    """Return the first few names, and how many more there are."""
    names = list(names)
    if len(names) <= most + 1:
        return ", ".join(names)
    return f"{', '.join(names[:most])} and {len(names) - most} more"
