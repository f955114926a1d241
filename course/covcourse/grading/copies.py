"""Point out work that may not be the student's own. No score changes because of it."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from .. import bank
from ..execution.work import Work
from ..exercises import source
from ..questions import Question
from ..questions.variants import Variant, student_id
from .attempts import Attempt
from .gradebooks import Gradebook
from .notices import Notice, Topic, some
from .results import Grade

_ENOUGH_CODE = 120  # Characters. Two students can type a few short answers alike.
_FEWEST_VARIANTS = 60
_CHANCE = 0.1


def inspect(result: Grade, attempt: Attempt) -> None:
    """Note what one file shows by itself, and the signatures by which to find its copies."""
    work = attempt.work
    assert work
    if work.is_solution:
        result.remark(Topic.COPY, f"{attempt.file} is the course's worked solution.")
    elif all(_has_model_code(work, question) for question in work.questions):
        result.remark(Topic.COPY, "every answer has the very code of the worked solution.")
    ids = {record.variant.student for record in work.notebook.records} - {work.variant.student, ""}
    if ids:
        result.remark(Topic.COPY, f"some checks were run with another id: {some(sorted(ids))}.")

    result.signatures[attempt.digest] = "the same file"
    for record in work.notebook.records[:200]:
        saved = f"{record.question} {record.code} {record.time}"
        result.signatures[_digest(saved)] = "checks that were run at the same instant"
    code = "\n".join(dict.fromkeys(cell for q in work.questions for cell in work.code(q)))
    if len(code) >= _ENOUGH_CODE:
        result.signatures[_digest(code)] = "the same code in every answer, letter for letter"


def compare(results: Sequence[Grade], book: Gradebook | None) -> Iterator[Notice]:
    """Yield what shows only across the class. A result gets its own part as a remark."""
    graded = [result for result in results if result.lines]
    yield from _shared(graded)
    assigned: dict[tuple[str, str], list[Grade]] = defaultdict(list)
    for result in graded:
        if result.variant.assignment:
            assigned[result.sheet, result.variant.assignment].append(result)
    for classmates in assigned.values():
        yield from _shared_ids(classmates)
        _fit_to_classmates(classmates)
        if book:
            _compare_ids(classmates, book)


def _shared(results: Sequence[Grade]) -> Iterator[Notice]:
    """Yield each set of students with a signature in common, once, with its strongest sign."""
    holders: dict[tuple[str, str], list[str]] = defaultdict(list)
    for result in results:
        for signature in result.signatures:
            holders[result.sheet, signature].append(result.student.name)
    told: list[tuple[str, set[str]]] = []
    for result in results:
        for signature, sign in result.signatures.items():
            names = holders.pop((result.sheet, signature), [])
            known = any(sheet == result.sheet and set(names) <= group for sheet, group in told)
            if len(names) > 1 and not known:
                told.append((result.sheet, set(names)))
                yield Notice(Topic.COPY, f"{some(names, 20)} have {sign}, on sheet {result.sheet}.")


def _shared_ids(results: Sequence[Grade]) -> Iterator[Notice]:
    by_id = defaultdict(list)
    for result in results:
        by_id[result.variant.student].append(result.student.name)
    for typed, names in by_id.items():
        if len(names) > 1:
            text = f"{some(names, 20)} typed the same id, {typed}, on sheet {results[0].sheet}."
            yield Notice(Topic.COPY, text)


def _compare_ids(results: Sequence[Grade], book: Gradebook) -> None:
    """A student can take the id of a friend who hands nothing in, or who uses another."""
    rows_of = defaultdict(list)
    for row in book.rows.values():
        for known in book.known_as(row):
            rows_of[student_id(known[:200])].append(row)
    for result in results:
        rows = rows_of[result.variant.student]
        if rows and result.student.rows and not any(row in rows for row in result.student.rows):
            result.remark(Topic.COPY, f"the id {result.variant.student} is that of {rows[0]}.")


def _fit_to_classmates(results: Sequence[Grade]) -> None:
    """Find wrong answers that are right for a classmate, where chance is no good explanation.

    A wrong answer fits a share p of all variants. For one that fits several questions of one
    classmate among n, chance would give about n times the product of the p's such fits.
    """
    wrong = [(r, line.name, line.data) for r in results for line in r.lines if line.data]
    owners = defaultdict(list)
    for result in results:
        owners[result.variant].append(result.student.name)
    if not wrong or len(owners) < 2:
        return
    made_up = range(_FEWEST_VARIANTS - len(owners))
    variants = [*owners, *(replace(results[0].variant, student=f"#{k}") for k in made_up)]
    fits: dict[Grade, dict[str, set[Variant]]] = defaultdict(lambda: defaultdict(set))
    for variant in variants:
        for result, name, data in wrong:
            if _accepts(bank.question(name, variant), data):
                fits[result][name].add(variant)
    for result, by_question in fits.items():
        for variant, names in owners.items():
            shared = [name for name, found in by_question.items() if variant in found]
            chance = math.prod(len(by_question[name]) / len(variants) for name in shared)
            if shared and (len(owners) - 1) * chance <= _CHANCE:
                text = f"wrong answers fit the numbers of {some(names)}: {', '.join(shared)}."
                result.remark(Topic.COPY, text)


def _accepts(question: Question, data: dict[str, Any]) -> bool:
    try:
        return question.accepts(data)
    except Exception:  # The data came from a student's file, and can be anything.
        return False


def _has_model_code(work: Work, question: Question) -> bool:
    model = source.fingerprint(question.code, question.name)
    return any(source.fingerprint(cell, question.name) == model for cell in work.code(question))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
