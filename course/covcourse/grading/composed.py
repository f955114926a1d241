"""Match the instructor's TOML file to the notebooks that were made from it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from .. import bank
from ..authoring.composition import file_stem, parse, text_of
from .homework import Homework, names_on
from .ledger import Ledger
from .notices import some


def sheet_for(path: Path, ledger: Ledger, handed_in: dict[str, Counter[str]]) -> str:
    """Return the sheet whose notebooks a TOML file is about. It may leave some questions out."""
    text = text_of(path)
    names = {question.name for question in parse(text).questions}
    fits = [sheet for sheet in handed_in if names <= set(names_on(sheet))]
    exact = [
        sheet for sheet in fits if sheet not in bank.sheets() and names == set(names_on(sheet))
    ]
    known = [
        homework.sheet
        for homework in ledger.homework.values()
        if homework.name == file_stem(path.stem) or homework.composition == text
        if names <= set(names_on(homework.sheet))
    ]
    # One student's notebook with more questions is likelier to be the wrong notebook.
    if sheets := exact or known or [sheet for sheet in fits if handed_in[sheet].total() > 1]:
        return max(sheets, key=lambda sheet: handed_in[sheet].total())
    closest = max((names & set(names_on(sheet)) for sheet in handed_in), key=len, default=set())
    lacking = f" None has {some(sorted(names - closest))}." if closest and closest != names else ""
    raise ValueError(f"The notebooks are not those that were made from {path}.{lacking}")


def set_questions(
    homework: Sequence[Homework], path: Path | None, known: Sequence[Homework]
) -> None:
    """Say which questions were set: by the file, by an earlier one, or by the notebooks."""
    if path and len({one.composition for one in homework}) > 1:
        names = some(one.name for one in homework)
        raise ValueError(f"{path} could be for {names}. Add --assignment with one of these names.")
    for one in homework:
        if path:
            one.composition = text_of(path)
        elif not one.composition and one.sheet not in bank.sheets():
            one.composition = known[-1].composition if known else _of_bank_questions(one)


def _of_bank_questions(homework: Homework) -> str:
    names = names_on(homework.sheet)
    if not set(names) <= set(bank.names()):
        raise ValueError(
            f"The homework {homework.name} has questions of your own. Give --assignment the TOML "
            "file that you made it from."
        )
    return f'title = "{homework.name}"\nquestions = {names}'
