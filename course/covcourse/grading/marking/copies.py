"""Point out work that may not be the student's own. No score changes because of it."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from ... import bank
from ...execution.work import Work
from ...exercises import source
from ...questions import Question
from ...questions.variants import Variant, student_id
from ..incoming.base import Gradebook
from ..notices import Notice, Topic, some
from ..record.folder import digest
from ..record.homework import Homework
from ..record.ledger import Entry, Kind
from .grades import Grade

_ENOUGH_CODE = 120  # Characters. Two students can type a few short answers alike.
_FEWEST_VARIANTS = 60
_CHANCE = 0.1


def signs(work: Work, entry: Entry) -> Iterator[Notice]:
    """Yield what one file shows by itself."""
    is_long = sum(len(question.code) for question in work.questions) >= _ENOUGH_CODE
    if entry.kind == Kind.SOLUTION:
        yield Notice(Topic.COPY, f"{entry.path} is the course's worked solution.")
    elif is_long and all(_has_model_code(work, q) for q in work.questions if q.code):
        yield Notice(Topic.COPY, "every answer has the very code of the worked solution.")
    ids = {record.variant.student for record in work.notebook.records} - {work.variant.student, ""}
    if ids:
        yield Notice(Topic.COPY, f"some checks were run with another id: {some(sorted(ids))}.")


def signatures(work: Work, entry: Entry) -> dict[str, str]:
    """Return digests that a copy of this file would share, each with what it stands for."""
    found = {entry.kept_as: "the same file"}
    for record in work.notebook.records[:200]:
        saved = f"{record.question} {record.code} {record.time}"
        found[_digest(saved)] = "checks that were run at the same instant"
    code = "\n".join(dict.fromkeys(cell for q in work.questions for cell in work.code(q)))
    if len(code) >= _ENOUGH_CODE:
        found[_digest(code)] = "the same code in every answer, letter for letter"
    return found


def compare(homework: Homework, grades: Sequence[Grade], book: Gradebook | None) -> list[Notice]:
    """Return what shows only across the class. A grade gets its own part as a remark."""
    assigned = [grade for grade in grades if grade.variant.assignment]
    _remark_on_fits(homework, assigned)
    if book:
        _compare_ids(assigned, book)
    found = [*_shared(grades), *_shared_ids(assigned)]
    return [Notice(Topic.COPY, f"{text}, on {homework.label}.") for text in found]


def _shared(grades: Sequence[Grade]) -> Iterator[str]:
    """Yield each set of students with a signature in common, once, with its strongest sign."""
    holders = defaultdict(list)
    for grade in grades:
        for signature in grade.marking.signatures:
            holders[signature].append(grade.student.called)
    told: list[set[str]] = []
    for grade in grades:
        for signature, sign in grade.marking.signatures.items():
            names = holders.pop(signature, [])
            if len(names) > 1 and not any(set(names) <= group for group in told):
                told.append(set(names))
                yield f"{some(names, 20)} have {sign}"


def _shared_ids(grades: Sequence[Grade]) -> Iterator[str]:
    by_id = defaultdict(list)
    for grade in grades:
        by_id[grade.variant.student].append(grade.student.called)
    for typed, names in by_id.items():
        if len(names) > 1:
            yield f"{some(names, 20)} typed the same id, {typed}"


def _compare_ids(grades: Sequence[Grade], book: Gradebook) -> None:
    """A student can take the id of a friend who hands nothing in, or who uses another."""
    rows_of = defaultdict(list)
    for row in book.rows.values():
        for known in book.known_as(row):
            rows_of[student_id(known[:200])].append(row)
    for grade in grades:
        rows, own = rows_of[grade.variant.student], grade.student.rows.get(grade.homework.name)
        if rows and own and not any(row in rows for row in own):
            grade.remark(Topic.COPY, f"the id {grade.variant.student} is that of {rows[0]}.")


def _remark_on_fits(homework: Homework, grades: Sequence[Grade]) -> None:
    """The search is slow, so its result is kept until this homework's answers change."""
    answers = [
        (g.student.name, g.student.called, g.marking.variant, g.marking.lines) for g in grades
    ]
    key = _digest(json.dumps(answers))
    if key not in homework.fits:
        homework.fits = {key: _fits_to_classmates(grades)}
    for grade in grades:
        for text in homework.fits[key].get(grade.student.name, []):
            grade.remark(Topic.COPY, text)


def _fits_to_classmates(grades: Sequence[Grade]) -> dict[str, list[str]]:
    """Find wrong answers that are right for a classmate, where chance is no good explanation.

    A wrong answer fits a share p of all variants. For one that fits several questions of one
    classmate among n, chance would give about n times the product of the p's such fits.
    """
    owners = defaultdict(list)
    for grade in grades:
        owners[grade.variant].append(grade.student.called)
    if len(owners) < 2:
        return {}
    made_up = range(_FEWEST_VARIANTS - len(owners))
    variants = [*owners, *(replace(grades[0].variant, student=f"#{k}") for k in made_up)]
    found = defaultdict(list)
    for student, by_question in _variants_that_fit(grades, variants).items():
        for variant, classmates in owners.items():
            shared = [name for name, fitting in by_question.items() if variant in fitting]
            chance = math.prod(len(by_question[name]) / len(variants) for name in shared)
            if shared and (len(owners) - 1) * chance <= _CHANCE:
                text = f"wrong answers fit the numbers of {some(classmates)}: {', '.join(shared)}."
                found[student].append(text)
    return found


def _variants_that_fit(
    grades: Sequence[Grade], variants: Sequence[Variant]
) -> dict[str, dict[str, set[Variant]]]:
    """For each student's wrong answers, return the variants in which they would be right."""
    wrong = [(g, line) for g in grades for line in g.marking.lines if line.status == "wrong"]
    fits: dict[str, dict[str, set[Variant]]] = defaultdict(lambda: defaultdict(set))
    for variant, (grade, line) in product(variants, wrong):
        with suppress(Exception):  # The data came from a student's file, and can be anything.
            if line.data and bank.question(line.name, variant).accepts(line.data):
                fits[grade.student.name][line.name].add(variant)
    return fits


def _has_model_code(work: Work, question: Question) -> bool:
    model = source.fingerprint(question.code, question.name)
    return any(source.fingerprint(cell, question.name) == model for cell in work.code(question))


def _digest(text: str) -> str:
    return digest(text.encode(errors="replace"))[:16]
