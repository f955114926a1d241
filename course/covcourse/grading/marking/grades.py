"""The one calculation: from the ledger and marks.csv to each student's grade on each homework."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ... import bank
from ...execution.runner import judge
from ...questions.own import Own
from ...questions.variants import Variant
from ..filing.students import Student
from ..notices import Notice, Topic
from ..record.homework import NONE, PUBLIC, Homework, called
from ..record.ledger import EARLIER, NEEDS_A_RUN, NEEDS_MARKING, Entry, Kind, Ledger, Line, Marking
from .by_hand import ByHand, Key

_MOST_NOTES = 5


@dataclass(eq=False)
class Grade:
    """One student's result on one homework. The student sees `notes`, but not `remarks`.

    `entry` is the file that counts, and `aside` has the student's others, each with the reason.
    `replaced` has what an earlier release found, where the files have been given again.
    `rewritten` has the earlier answers for which marks by hand were given.
    Without `has_row` there are only stray files, beside work on some other homework.
    """

    student: Student
    homework: Homework
    entry: Entry | None = None
    aside: dict[Entry, str] = field(default_factory=dict)
    replaced: list[Entry] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    rewritten: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    remarks: list[Notice] = field(default_factory=list)
    by_hand: ByHand = ByHand()
    has_row: bool = True

    @property
    def marking(self) -> Marking:
        """What was found in the file that counts."""
        return (self.entry and self.entry.marking) or Marking()

    @cached_property
    def variant(self) -> Variant:
        """The numbers that the student had."""
        return Variant.from_data(self.marking.variant)

    @property
    def late(self) -> bool:
        """Whether Canvas calls the file that counts, or without one any file, late."""
        return any(entry.late for entry in ([self.entry] if self.entry else self.aside))

    def file_name(self, entry: Entry) -> str:
        """Return the path of one of the student's files, with its number if two have that path."""
        paths = [other.path for other in (self.entry, *self.aside) if other]
        return entry.path if paths.count(entry.path) == 1 else f"{entry.path} (file {entry.number})"

    def open(self, status: str) -> list[str]:
        """Return the questions whose points are not known, for this reason."""
        return [line.name for line in self.lines if line.points is None and line.status == status]

    @property
    def earned(self) -> float:
        """The points that are certain."""
        return round(sum(line.points or 0 for line in self.lines), 6)

    @property
    def found(self) -> float | None:
        """The sum over the questions, once each has its points."""
        known = sum(line.points is not None for line in self.lines)
        return self.earned if 0 < known == len(self.homework.questions) else None

    @property
    def score(self) -> float | None:
        """The score that counts."""
        return self.found if self.by_hand.score is None else self.by_hand.score

    @property
    def status(self) -> str:
        """One of "graded", "needs a run", "needs marking" and "not graded"."""
        if self.score is not None:
            return "graded"
        return next(filter(self.open, (NEEDS_A_RUN, NEEDS_MARKING)), "not graded")

    @property
    def note(self) -> str:
        """All that the instructor is told about this grade."""
        unchecked = self.open(NEEDS_A_RUN)
        pending = [f"No saved check for {', '.join(unchecked)}."] if unchecked else []
        return " ".join([*pending, *self.notes, *map(str, self.remarks)])

    def remark(self, topic: Topic, text: str) -> None:
        """Add something for the instructor's eyes alone."""
        self.remarks.append(Notice(topic, text))


Classes = Mapping[Homework, list[Grade]]
"""The grades of each homework that has any."""


def worked_out(
    students: Sequence[Student], ledger: Ledger, marks: Mapping[Key, ByHand]
) -> Iterator[Grade]:
    """Yield a grade wherever a student has a file or a mark."""
    given: dict[Student, dict[str, dict[str, ByHand]]] = defaultdict(lambda: defaultdict(dict))
    for (student, name, question), mark in marks.items():
        if mark != ByHand():
            given[student][name][question] = mark
    for student in students:
        files = defaultdict(list)
        for entry in student.entries:
            if not entry.withdrawn and entry.kind != Kind.CLUTTER:
                files[entry.homework].append(entry)
        grades = [
            _graded(student, homework, files[homework.name], given[student][homework.name])
            for homework in (*ledger.homework.values(), NONE)
            if files[homework.name] or given[student][homework.name]
        ]
        told = {entry.download for grade in grades for entry in _attempts(grade)}
        for grade in grades:
            is_all_there_is = any(entry.download not in told for entry in grade.aside)
            is_marked = bool(given[student][grade.homework.name])
            grade.has_row = is_marked or bool(_attempts(grade)) or is_all_there_is
        yield from grades


def written_answers(homework: Homework, grades: Sequence[Grade]) -> dict[str, dict[Grade, Line]]:
    """Return the class's answers to each question that only the instructor can mark."""
    found: dict[str, dict[Grade, Line]] = {name: {} for name in homework.questions}
    for grade in grades:
        for line in grade.lines:
            if line.status == NEEDS_MARKING:
                found[line.name][grade] = line
    return {name: answers for name, answers in found.items() if answers}


def _attempts(grade: Grade) -> list[Entry]:
    """The files with which the student tried to hand this homework in."""
    if grade.homework is NONE:
        return []
    files = filter(None, [grade.entry, *grade.aside])
    return [entry for entry in files if entry.kind not in (Kind.ROUTINE, Kind.PUBLISHED)]


def _graded(
    student: Student, homework: Homework, files: list[Entry], marks: Mapping[str, ByHand]
) -> Grade:
    grade = Grade(student, homework, by_hand=marks.get("", ByHand()))
    counting = [entry for entry in files if entry.counts_for(homework)]
    grade.aside = {entry: _refusal(entry, homework) for entry in files if entry not in counting}
    if counting:
        _choose(grade, counting)
    if any(entry.kept_as for entry in ([grade.entry] if grade.entry else files)):
        grade.replaced = [entry for entry in grade.aside if entry.source == EARLIER]
        grade.aside = {e: why for e, why in grade.aside.items() if e not in grade.replaced}
    grade.remarks += grade.marking.remarks
    grade.lines = _lines(grade.marking, homework, marks)
    grade.notes = _notes(grade)
    grade.rewritten = dict(_rewritten(grade))
    for name in grade.rewritten:
        text = f"your mark for {name} was for an earlier answer. Change its score or its comment."
        grade.remark(Topic.LOOK, text)
    if grade.by_hand.score is not None:
        found = "none" if grade.found is None else f"{grade.found:g}"
        grade.remark(Topic.KEPT, f"marks.csv gives {grade.by_hand.score:g}; we found {found}.")
    return grade


def _refusal(entry: Entry, homework: Homework) -> str:
    if not entry.is_work:
        return entry.reason
    if entry.sheet != homework.sheet:
        what = f"sheet {entry.sheet}" if entry.sheet in bank.sheets() else entry.assignment
        return f"is {what}, which has other questions than were being graded"
    return f"is {called([entry.assignment])}, not {called(homework.assignments)}"


def _choose(grade: Grade, counting: list[Entry]) -> None:
    """Downloads keep no reliable times, so the score decides between files.

    In an assignment that would let a student hand in each letter of a choice, so there the
    file that was checked last counts. Of two that are level, the one that came last does.
    """
    own = [entry for entry in counting if entry.kind == Kind.WORK] or counting
    for entry in counting:
        if entry not in own:
            grade.aside[entry] = "is the worked solution, beside the student's own work"
    alone = [Grade(grade.student, grade.homework, entry) for entry in reversed(own)]
    for one in alone:
        one.lines = _lines(one.marking, grade.homework, {})
    if PUBLIC in grade.homework.assignments:
        used, rule = max(alone, key=_promise), "it scored no higher"
    else:
        used, rule = max(alone, key=lambda g: g.marking.checked_at), "it was checked no later"
    grade.entry = used.entry
    for one in alone:
        if one.entry and one is not used:
            scored = NEEDS_A_RUN if one.open(NEEDS_A_RUN) else f"scored {one.earned:g}"
            grade.aside[one.entry] = f"{scored}, and was not used: {rule} than the one that counts"


def _promise(grade: Grade) -> tuple[float, bool]:
    """The most that a file can score, and whether that is certain."""
    unchecked = grade.open(NEEDS_A_RUN)
    possible = sum(grade.homework.questions[name].points for name in unchecked)
    return grade.earned + possible, not unchecked


def _lines(marking: Marking, homework: Homework, marks: Mapping[str, ByHand]) -> list[Line]:
    """The file's lines for the questions that were set, with the instructor's marks on top."""
    found = {line.name: line for line in marking.lines}
    lines = []
    for question in homework.questions.values():
        line = found.get(question.name)
        if line and isinstance(question, Own):
            line = _by_the_key(line, question)
        if mark := marks.get(question.name):
            line = (line or Line(question.name, "unanswered", None))._replace(comment=mark.comment)
            if mark.score is not None:
                line = line._replace(points=mark.score, by_hand=True)
        if line:
            lines.append(line)
    return lines


def _by_the_key(line: Line, question: Own) -> Line:
    if question.key is None:
        return Line(line.name, NEEDS_MARKING, None, line.answer)
    if line.data is None:
        return line
    status, message, _ = judge(question, line.data).verdict
    points = question.points if status == "right" else 0
    return Line(line.name, status, points, line.answer, message, feedback=message)


def _rewritten(grade: Grade) -> Iterator[tuple[str, str]]:
    """Yield each question whose mark by hand was for another answer, with that answer.

    A mark that is new, or was changed, is for the file that the pages showed before this run.
    """
    if not grade.entry or not grade.entry.kept_as:
        return
    homework, student = grade.homework, grade.student
    files = {e.number: e.marking for e in student.entries if e.kept_as and e.counts_for(homework)}
    shown = homework.shown.get(student.name, min(files))
    homework.shown[student.name] = grade.entry.number
    for line in (line for line in grade.lines if line.by_hand):
        marked, mark = homework.marked.setdefault(student.name, {}), f"{line.points} {line.comment}"
        if line.name not in marked or marked[line.name][0] != mark:
            marked[line.name] = mark, shown
        for earlier in (files.get(marked[line.name][1]) or Marking()).lines:
            if earlier.name == line.name and earlier.answer != line.answer:
                yield line.name, earlier.answer


def _notes(grade: Grade) -> list[str]:
    """Tell the student of their files that do not count. A worked solution goes unmentioned."""
    odd = [entry for entry in grade.aside if entry.kind in (Kind.WORK, Kind.UNUSABLE)]
    if not odd and not grade.entry:
        odd = [entry for entry in grade.aside if entry.kind == Kind.ROUTINE]
    notes = [f"{grade.file_name(entry)} {grade.aside[entry]}." for entry in odd]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"And {len(notes) - _MOST_NOTES} more files that do not count."]
    if grade.entry and notes:
        notes.insert(0, f"Used {grade.file_name(grade.entry)}. Nothing else counts:")
    if grade.aside and not grade.entry and not notes:
        is_empty = all(entry.kind == Kind.NOTHING for entry in grade.aside)
        notes = ["No files." if is_empty else "No answered sheet was found."]
    return [*notes, "Marked late by Canvas."] if grade.late else notes
