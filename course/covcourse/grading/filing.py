"""Decide which homework the files of one command are for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from .. import bank
from ..authoring.composition import file_stem
from ..execution import cells
from ..execution.cells import Ungradable
from ..execution.work import works_in
from . import composed
from .homework import PUBLIC, Homework, called, sheet_of
from .layouts import PLAIN
from .ledger import Entry, Ledger
from .notices import some


def find(
    ledger: Ledger, entries: Sequence[Entry], sheet: str | None, named: Sequence[str]
) -> list[Homework]:
    """Return the homework that these entries are for, and add any that is new to the ledger.

    What most students handed in is the homework, unless --sheet and --assignment say.
    """
    files = [Path(given) for given in named if given.lower().endswith(".toml")]
    others = [given for given in named if not given.lower().endswith(".toml")]
    wanted = _wanted(ledger, _handed_in(entries), others)
    paths = {composed.sheet_for(path, ledger, _handed_in(entries)): path for path in files}
    handed_in = _handed_in(entry for entry in entries if not _was_turned_down(entry, ledger))
    popular_first = sorted(handed_in, key=lambda number: (-handed_in[number].total(), number))
    found: list[Homework] = []
    for number in [sheet] if sheet else [*wanted, *paths.keys() - wanted] or popular_first:
        known = [homework for homework in ledger.homework.values() if homework.sheet == number]
        path = paths.get(number)
        if assignments := wanted.get(number) or _new_leader(number, handed_in[number], ledger):
            own = [_including(ledger, number, assignments, path)]
        else:
            own = [h for h in known if handed_in[number].keys() & h.assignments] or known[-1:]
        composed.set_questions(own, path, known)
        found += own
    only = list(ledger.homework.values()) if len(ledger.homework) == 1 else []
    return found or only


def file(entries: Iterable[Entry], ledger: Ledger, homework: Sequence[Homework]) -> None:
    """List each entry under the homework that it counts for, or else was meant for."""
    for entry in entries:
        if entry.owner and not ledger.counting([entry]):
            own = [h for h in homework if entry.counts_for(h)]
            alike = [h for h in homework if h.sheet == entry.sheet]
            meant = alike or (homework if len(homework) == 1 else [])
            if own or (meant and not entry.homework):
                entry.homework = (own or meant)[0].name


def require_no_lone_public_sheet(entries: Sequence[Entry], new: Sequence[Homework]) -> None:
    """One student of many may have handed in the public sheet in place of the assignment."""
    owned = [entry for entry in entries if entry.owner]
    is_whole_download = any(e.layout not in PLAIN and e.path != e.source for e in owned)
    is_lone = len({entry.owner for entry in owned}) == 1 and not is_whole_download
    for homework in new:
        if is_lone and homework.assignments == [PUBLIC]:
            raise ValueError(
                f"This is one student's public sheet {homework.sheet}, and I cannot tell whether "
                f"that is what you set. If it is, add --assignment {PUBLIC}. If not, give "
                "--assignment the notebook that you posted."
            )


def require_questions_were_set(ledger: Ledger, homework: Homework) -> None:
    """Refuse to take points for questions that most of the class never had."""
    has: dict[object, set[str]] = defaultdict(set)
    names = [question.name for question in homework.questions]
    for entry in ledger.counting(ledger.entries):
        if entry.homework == homework.name:
            has[entry.owner] |= set(names) - set(entry.lacks)
    lacking = {name: sum(name not in found for found in has.values()) for name in names}
    gone = [name for name in names if lacking[name] > max(1, len(has) / 2)]
    if gone and not homework.count_missing:
        raise ValueError(
            f"Most notebooks for {homework.label} have no cell for {some(gone, 20)}, so it seems "
            "that those questions were not set. List the ones that were in a file such as "
            f"set.toml, with the line: questions = {[n for n in names if n not in gone]}. Then add "
            "--assignment set.toml. If all of them were set, add --count-missing."
        )


def _handed_in(entries: Iterable[Entry]) -> dict[str, Counter[str]]:
    """For each sheet, how many students handed in each assignment."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for _, sheet, name in {(e.owner, e.sheet, e.assignment) for e in entries if _is_live(e)}:
        counts[sheet][name] += 1
    return counts


def _was_turned_down(entry: Entry, ledger: Ledger) -> bool:
    """Whether an earlier run found it to be the wrong assignment on its sheet."""
    listed = ledger.homework.get(entry.homework)
    return listed is not None and listed.sheet == entry.sheet and not entry.counts_for(listed)


def _is_live(entry: Entry) -> bool:
    return entry.is_work and entry.owner is not None and not entry.withdrawn


def _wanted(
    ledger: Ledger, handed_in: dict[str, Counter[str]], named: Sequence[str]
) -> dict[str, list[str]]:
    """Return the assignments that --assignment names, by sheet."""
    wanted: dict[str, list[str]] = defaultdict(list)
    for given in named:
        if given in ledger.homework:
            wanted[ledger.homework[given].sheet] += ledger.homework[given].assignments
        elif given.lower().endswith(".ipynb"):
            sheet, name = _posted(Path(given))
            wanted[sheet].append(name)
        else:
            for sheet in _sheets_with(given, handed_in, ledger):
                wanted[sheet].append(given)
    return wanted


def _posted(path: Path) -> tuple[str, str]:
    try:
        work = works_in(cells.read(path.read_bytes()))[0]
    except Ungradable as reason:
        raise ValueError(f"{path} {reason}.") from None
    return sheet_of(work), work.variant.assignment or PUBLIC


def _sheets_with(name: str, handed_in: dict[str, Counter[str]], ledger: Ledger) -> list[str]:
    known = [
        homework.sheet for homework in ledger.homework.values() if name in homework.assignments
    ]
    if sheets := [sheet for sheet, counts in handed_in.items() if name in counts] or known:
        return sheets
    raise ValueError(
        f"Nobody has handed in {called([name])}. Give --assignment the notebook that you posted."
    )


def _new_leader(sheet: str, counts: Counter[str], ledger: Ledger) -> list[str]:
    """Return the assignment that leads, if it is to become a homework.

    The public sheet's solutions are public, so it never becomes one beside an assignment
    unless the instructor says so.
    """
    known = [homework for homework in ledger.homework.values() if homework.sheet == sheet]
    assigned = [pair for pair in counts.most_common() if pair[0] != PUBLIC]
    if not assigned:
        return [] if known or sheet not in bank.sheets() else [PUBLIC]
    (name, count), *others = assigned
    if any(counts[other] >= count for homework in known for other in homework.assignments):
        return []
    if sheet not in bank.sheets() and any(name in h.assignments for h in ledger.homework.values()):
        return []  # A student has taken questions out of the set-up cell.
    if count >= counts[PUBLIC] and all(count > other for _, other in others):
        return [name]
    found = ", ".join(f"{count} on {called([name])}" for name, count in counts.most_common())
    raise ValueError(
        f"I cannot tell which homework this is: the class has {found}. Give --assignment "
        f"with its name, or with the notebook that you posted, or --assignment {PUBLIC}."
    )


def _including(ledger: Ledger, sheet: str, assignments: list[str], path: Path | None) -> Homework:
    """Return the homework that takes these assignments. A new one gets a name for good."""
    for homework in ledger.homework.values():
        if any(homework.takes(sheet, name) for name in assignments):
            homework.assignments = sorted({*homework.assignments, *assignments})
            return homework
    start, _, tag = assignments[0].rpartition("-")
    if sheet in bank.sheets():
        start = bank.outline(sheet).stem
    elif path:
        start = path.stem
    taken = {name.casefold() for name in ledger.homework}
    tagged = file_stem(f"{start}-{tag}")
    names = [file_stem(start), tagged, *(f"{tagged}-{k}" for k in range(2, len(taken) + 2))]
    name = next(name for name in names if name.casefold() not in taken)
    ledger.homework[name] = Homework(name, sheet, assignments)
    return ledger.homework[name]
