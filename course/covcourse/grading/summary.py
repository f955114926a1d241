"""List every student and sheet that is missing, not graded or in doubt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from .attempts import PUBLIC, Homework
from .notices import Notice, Topic
from .results import NEEDS_A_RUN, Grade


def notices(results: Sequence[Grade], homework: Homework) -> Iterator[Notice]:
    """Yield the summary's lines about the homework and the results."""
    for sheet, names in homework.sheets.items():
        if names != {PUBLIC}:
            yield Notice(Topic.HOW, f"Sheet {sheet} is assignment {' or '.join(sorted(names))}.")
    handed_in = defaultdict(set)
    for result in results:
        handed_in[result.student].add(result.sheet)
        yield from _about(result)
    for student, sheets in handed_in.items():
        if missing := [sheet for sheet in homework.sheets if sheet not in sheets]:
            yield Notice(Topic.NO_SUBMISSION, f"{student.name}, sheet {', '.join(missing)}.")
        if student.late:
            yield Notice(Topic.STATUS, f"{student.name} is late in Canvas. No points are taken.")


def _about(result: Grade) -> Iterator[Notice]:
    if result.status == NEEDS_A_RUN:
        yield Notice(
            Topic.NEEDS_A_RUN,
            f"{result.label}: no saved check for {', '.join(result.pending)}. "
            f"The rest earns {result.earned} of {result.max_score}.",
        )
    elif result.score is None:
        yield Notice(Topic.NOT_GRADED, f"{result.label}: {' '.join(result.notes)}")
    for topic, text in result.remarks:
        yield Notice(topic, f"{result.label}: {text}")
