"""Grade one student's files, choosing among them where there are several."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..authoring.notebooks import sheet_path
from ..execution.cells import Cell, Ungradable, code_cells, sheets_in, sheets_opened
from ..execution.kernel import NoKernel, Settings
from ..execution.runner import run_sheet
from ..exercises import bank
from ..exercises.questions import Verdict
from .submissions import Student, unpacked


@dataclass(frozen=True)
class Result:
    """One student's result on one sheet. Without verdicts, it was not graded."""

    student: Student
    sheet: str
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    note: str = ""

    @property
    def assignment(self) -> str:
        """The sheet's name, such as 01_covariance; empty if the sheet is unknown."""
        return sheet_path(self.sheet).stem if self.sheet else ""

    @property
    def points(self) -> dict[str, int]:
        """The points earned on each question."""
        questions = bank.questions(self.sheet) if self.verdicts else []
        return {q.name: q.points * (self.verdicts[q.name].status == "right") for q in questions}

    @property
    def score(self) -> int | None:
        """The points earned, or None if the file could not be graded."""
        return sum(self.points.values()) if self.verdicts else None

    @property
    def max_score(self) -> int | None:
        """The points on offer."""
        return sum(q.points for q in bank.questions(self.sheet)) if self.sheet else None


class Attempt(NamedTuple):
    """One file, read as one sheet: its code, or the reason why it cannot be run."""

    file: str
    sheet: str
    cells: list[Cell]
    reason: str = ""


def attempts(student: Student) -> Iterator[Attempt]:
    """Read each of the student's files, one at a time."""
    for outer in student.files:
        try:
            for file in unpacked(outer):
                content = b""
                try:
                    content = file.read()
                    cells = code_cells(content)
                    yield from (Attempt(file.name, sheet, cells) for sheet in sheets_in(cells))
                except Ungradable as reason:
                    opened = sheets_opened(content[: 2**20].decode("latin-1"))
                    yield Attempt(file.name, opened[0] if opened else "", [], str(reason))
        except Ungradable as reason:
            yield Attempt(outer.name, "", [], str(reason))


def grade_student(student: Student, sheets: list[str], settings: Settings) -> list[Result]:
    """Return one result for each of `sheets` that the student handed in, and at least one."""
    graded: dict[str, dict[str, Result]] = {}
    refused: dict[str, list[str]] = {}
    for file, sheet, cells, reason in attempts(student):
        if not reason and sheet not in sheets:
            sheet, reason = "", f"is sheet {sheet}, which is not being graded"
        if not reason:
            try:
                copied = any("sheet.require(" in cell.source for cell in cells)
                note = "Has the hidden tests of the public solutions." * copied
                result = Result(student, sheet, run_sheet(sheet, cells, settings), note)
                graded.setdefault(sheet, {})[file] = result
            except Ungradable as problem:
                reason = str(problem)
            except NoKernel as problem:
                reason = f"was not run, because no kernel would start ({problem})"
        if reason:
            refused.setdefault(sheet, []).append(f"{file} {reason}.")

    others = refused.pop("", [])
    if len(others) > 5:
        others[5:] = [f"And {len(others) - 5} more files that are no sheets."]
    notes = ["Marked late by Canvas."] * student.late + others
    results = [
        _best(graded[sheet]) if sheet in graded else Result(student, sheet)
        for sheet in sorted({*graded, *refused})
    ] or [Result(student, sheets[0] if len(sheets) == 1 else "", note="No files." * (not others))]
    return [
        replace(r, note=" ".join([r.note, *refused.get(r.sheet, []), *notes]).strip())
        for r in results
    ]


def _best(by_file: dict[str, Result]) -> Result:
    """Downloads do not keep reliable times, so the score decides between files."""
    used = max(by_file, key=lambda file: by_file[file].score or 0)
    rest = ", ".join(f"{file} scored {r.score}" for file, r in by_file.items() if file != used)
    why = f"Used {used}, because no other file scored higher ({rest}). " if rest else ""
    return replace(by_file[used], note=why + by_file[used].note)
