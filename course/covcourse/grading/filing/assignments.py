"""Decide which homework the files of one command are for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from ... import bank
from ...authoring.composition import file_stem, text_of
from ...learner import saved
from ..incoming.systems import PLAIN
from ..notices import some
from ..record.homework import PUBLIC, Homework, called, sheet_of
from ..record.ledger import Entry, Ledger
from .keys import Keys

HandedIn = dict[str, Counter[str]]
"""For each sheet, how many students handed in each assignment."""


def find(
    ledger: Ledger, keys: Keys, entries: Sequence[Entry], sheet: str | None, options: Sequence[str]
) -> list[Homework]:
    """Return the homework that these entries are for, and add any that is new to the ledger.

    What most students handed in is the homework, unless --sheet and --assignment say.
    """
    on_sheet = (entry for entry in entries if sheet in (None, entry.sheet))
    handed_in = _handed_in(on_sheet) or _handed_in(ledger.entries)
    files = [given for given in options if given.lower().endswith(".toml")]
    named = _named(ledger, handed_in, [given for given in options if given not in files])
    keyed = [_keyed(ledger, keys, handed_in, named, given) for given in files]
    if len(set(keyed)) < len(keyed):
        raise ValueError(f"Two of {some(files)} are for one homework. Give only its latest file.")
    only = list(ledger.homework.values()) if len(ledger.homework) == 1 else []
    return list(dict.fromkeys(named + keyed)) or _popular(ledger, entries, sheet) or only


def _popular(ledger: Ledger, entries: Sequence[Entry], sheet: str | None) -> list[Homework]:
    """Return the homework on each sheet that was handed in, the most popular sheet first."""
    found = []
    handed_in = _handed_in(entry for entry in entries if not _was_turned_down(entry, ledger))
    popular_first = sorted(handed_in, key=lambda number: (-handed_in[number].total(), number))
    for number in [sheet] if sheet else popular_first:
        known = [homework for homework in ledger.homework.values() if homework.sheet == number]
        if assignments := _new_leader(number, handed_in[number], ledger):
            found.append(_including(ledger, number, assignments))
        else:
            found += [h for h in known if handed_in[number].keys() & h.assignments] or known[-1:]
    return found


def file(entries: Iterable[Entry], ledger: Ledger, homework: Sequence[Homework]) -> None:
    """List each entry under the homework that it counts for, or else was meant for."""
    for entry in entries:
        if entry.owner and not ledger.counting([entry]):
            own = [h for h in homework if entry.counts_for(h)]
            alike = [h for h in homework if h.sheet == entry.sheet]
            meant = alike or (homework if len(homework) == 1 else [])
            if own or (meant and not entry.homework):
                entry.homework = (own or meant)[0].name


def require_some_are_for(named: list[Homework], entries: Sequence[Entry], ledger: Ledger) -> None:
    """Refuse work that comes with another homework's name. A stray public sheet is only listed."""
    meant = _candidates(ledger, _handed_in(entries))
    others = [one.name for one in meant if one.name != PUBLIC]
    if others and not meant.keys() & named:
        raise ValueError(
            f"These files are for {some(others)}, and not for {named[0].name}. "
            "Correct --assignment, or leave it out."
        )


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
    names = homework.questions
    gone = [name for name in ledger.not_set(homework) if name in names]
    if gone and not homework.count_missing:
        raise ValueError(
            f"Most notebooks for {homework.label} have no cell for {some(gone, 20)}, so it seems "
            "that those questions were not set. List the ones that were in a file such as "
            f"set.toml, with the line: questions = {[n for n in names if n not in gone]}. Then add "
            "--assignment set.toml. If all of them were set, add --count-missing."
        )


def _handed_in(entries: Iterable[Entry]) -> HandedIn:
    counts: HandedIn = defaultdict(Counter)
    live = (entry for entry in entries if entry.is_work and entry.owner and not entry.withdrawn)
    for _, sheet, name in {(entry.owner, entry.sheet, entry.assignment) for entry in live}:
        counts[sheet][name] += 1
    return counts


def _was_turned_down(entry: Entry, ledger: Ledger) -> bool:
    """Whether an earlier run found it to be the wrong assignment on its sheet."""
    listed = ledger.homework.get(entry.homework)
    return listed is not None and listed.sheet == entry.sheet and not entry.counts_for(listed)


def _named(ledger: Ledger, handed_in: HandedIn, names: Sequence[str]) -> list[Homework]:
    """Return the homework with these names. Assignments on one sheet are one homework."""
    wanted: dict[str, list[str]] = defaultdict(list)
    for name in names:
        if name.lower().endswith(".ipynb"):
            posted = saved.sheet_at(Path(name))
            wanted[sheet_of(posted)].append(posted.variant.assignment or PUBLIC)
        elif name not in ledger.homework:
            for sheet in _sheets_with(name, handed_in, ledger):
                wanted[sheet].append(name)
    known = [ledger.homework[name] for name in names if name in ledger.homework]
    for homework in known:
        if homework.sheet in wanted:
            wanted[homework.sheet] += homework.assignments
    return known + [_including(ledger, sheet, found) for sheet, found in wanted.items()]


def _keyed(
    ledger: Ledger, keys: Keys, handed_in: HandedIn, named: list[Homework], given: str
) -> Homework:
    """Give a TOML file to the homework that it fits or, as NAME=FILE, to that one."""
    name, equals, file = given.partition("=")
    if equals and not Path(given).exists():
        homework, *others = _named(ledger, handed_in, [name])
        if others:
            raise ValueError(f"{name} could be on several sheets. Choose one with --sheet.")
        keys.impose(Path(file), homework)
        return homework
    path, text, known = Path(given), text_of(Path(given)), list(ledger.homework.values())
    if not (fits := keys.fitting(path, named)):
        students = _candidates(ledger, handed_in)
        fits = keys.fitting(path, list(students))
        # Beside a homework that the file fits, one student's odd notebook is the wrong notebook.
        fits = [one for one in fits if one in known or students[one] > 1] or fits
        if not fits:
            raise keys.fits_none(path, list(students))
        if fits[0] in known and fits[0].composition != text:  # A late file settles no change.
            fits = list({*fits, *keys.fitting(path, known)})
    if len(fits) > 1:
        raise ValueError(
            f"{path} fits {some(sorted(one.name for one in fits), 30)}. Name the one that you "
            f'mean: --assignment "NAME={path}".'
        )
    homework = _including(ledger, fits[0].sheet, fits[0].assignments)
    homework.composition = text
    return homework


def _candidates(ledger: Ledger, handed_in: HandedIn) -> Counter[Homework]:
    """Count the students by homework. An assignment that is none yet stands for itself."""
    students = Counter[Homework]()
    for sheet, counts in handed_in.items():
        for name, count in sorted(counts.items()):
            known = (one for one in ledger.homework.values() if one.takes(sheet, name))
            students[next(known, Homework(name, sheet, [name]))] += count
    return students


def _sheets_with(name: str, handed_in: HandedIn, ledger: Ledger) -> list[str]:
    """An assignment is on one sheet, unless a student has taken questions out of its set-up."""
    sheets = sorted(handed_in, key=lambda sheet: -handed_in[sheet][name])
    known = [one.sheet for one in ledger.homework.values() if name in one.assignments]
    if sheets := [sheet for sheet in sheets if name in handed_in[sheet]] or known:
        return sheets if name == PUBLIC else sheets[:1]
    raise ValueError(
        f"Nobody has handed in {called([name])}. Give --assignment the notebook that you posted, "
        "or a name from grades.csv."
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


def _including(ledger: Ledger, sheet: str, assignments: list[str]) -> Homework:
    """Return the homework that takes these assignments. A new one gets a name for good."""
    known = [h for h in ledger.homework.values() if any(h.takes(sheet, a) for a in assignments)]
    if len(known) > 1:
        raise ValueError(f"{some(h.name for h in known)} are separate. Grade one at a time.")
    for homework in known:
        homework.assignments = sorted({*homework.assignments, *assignments})
        return homework
    start, _, tag = assignments[0].rpartition("-")
    if sheet in bank.sheets():
        start = bank.outline(sheet).stem
    taken = {name.casefold() for name in ledger.homework}
    tagged = file_stem(f"{start}-{tag}")
    names = [file_stem(start), tagged, *(f"{tagged}-{k}" for k in range(2, len(taken) + 2))]
    name = next(name for name in names if name.casefold() not in taken)
    ledger.homework[name] = Homework(name, sheet, assignments)
    return ledger.homework[name]
