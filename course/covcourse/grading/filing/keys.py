"""Which homework a TOML file is the key of.

A key fits a homework only if it asks what that homework's notebooks asked: the same questions
and, for each of the instructor's own, the same prompt, points and kind of answer. Its answers
play no part. Only the instructor can put a key on a homework that it does not fit, by naming both.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import shorten

from ... import bank
from ...authoring.composition import Composition, parse, text_of
from ...authoring.sheet_text import Asked, asked_in
from ..notices import some
from ..record.folder import Folder
from ..record.homework import Homework, names_on
from ..record.ledger import Entry, Ledger

_KINDS = {"number": "a number", "letter": "a letter", "text": "a written answer"}


class Keys:
    """Compares keys with the notebooks that a results folder has been given."""

    def __init__(self, ledger: Ledger, folder: Folder) -> None:
        self._ledger, self._folder = ledger, folder

    def fitting(self, path: Path, homework: Sequence[Homework]) -> list[Homework]:
        """Return the homework that a file fits."""
        key = parse(text_of(path))
        return [one for one in homework if not self._misfit(key, one)]

    def fits_none(self, path: Path, homework: Sequence[Homework]) -> ValueError:
        """Return the refusal for a file that fits none of this homework."""
        if others := self.fitting(path, list(self._ledger.homework.values())):
            meant = some(one.name for one in homework)
            return ValueError(
                f"{path} is the key of {others[0].name}, and not of {meant}. Give that homework's "
                "own file or, if this folder has had it, leave out --assignment."
            )
        if not homework:
            return ValueError(f"There are no answered notebooks for {path} to be the key of.")
        key = parse(text_of(path))
        closest = max(
            homework, key=lambda h: (len(key.names & set(names_on(h.sheet))), h.name == path.stem)
        )
        return ValueError(
            f"{path} fits no homework here. In {closest.name}, {self._misfit(key, closest)}. "
            "A new homework's file goes with its download. If you changed the file on purpose, "
            f'name its homework: --assignment "NAME={path}".'
        )

    def impose(self, path: Path, homework: Homework) -> None:
        """Take the instructor's word that a file with other prompts or points is a homework's."""
        key = parse(text_of(path))
        if self._misfit(key, homework):
            is_anothers = self.fitting(path, list(self._ledger.homework.values()))
            if is_anothers or not key.names <= set(names_on(homework.sheet)):
                raise self.fits_none(path, [homework])
            homework.vouched = list(homework.assignments)
        for question in key.own:
            forms = (asked.form for asked in self._asked(question.name, self._work(homework)))
            if question.key is not None and question.form not in forms:
                raise ValueError(
                    f"{question.name} was not posted as {_KINDS[question.form]}, so its answers "
                    f"cannot be judged as one. Take its answer out of {path}, and mark it by hand."
                )
        homework.composition = text_of(path)

    def require(self, homework: Sequence[Homework]) -> None:
        """Refuse to grade own questions without their key. Release d7de439 borrowed another's."""
        faults = []
        for one in homework:
            if not one.composition and not set(names_on(one.sheet)) <= set(bank.names()):
                faults.append(f"The homework {one.name} has questions of your own.")
            elif one.composition and (why := self._reworded(parse(one.composition), one)):
                faults.append(f"The key that this folder has for {one.name} does not fit: {why}.")
        if faults:
            advice = "Give --assignment the TOML file of each homework above, in one command."
            raise ValueError("\n".join([*faults, advice]))

    def _misfit(self, key: Composition, homework: Homework) -> str:
        """Say how a key differs from what a homework asked, or return ""."""
        posted = set(names_on(homework.sheet))
        if extra := key.names - posted:
            return f"there is no question {some(sorted(extra))}"
        left_out = posted - key.names - set(self._ledger.not_set(homework))
        was_left_out = homework.composition and parse(homework.composition).names == key.names
        if left_out and not was_left_out:
            return f"the notebooks also ask {some(sorted(left_out))}"
        return self._reworded(key, homework)

    def _reworded(self, key: Composition, homework: Homework) -> str:
        """Students edit their notebooks, so one of each assignment that agrees is enough."""
        accepted = parse(homework.composition).own if homework.composition else ()
        for assignment in homework.assignments:
            work = [entry for entry in self._work(homework) if entry.assignment == assignment]
            vouched = list(map(Asked.of, accepted)) if assignment in homework.vouched else []
            for wanted in map(Asked.of, key.own):
                if work and wanted not in vouched and wanted not in self._asked(wanted.name, work):
                    found = next(self._asked(wanted.name, work))
                    return (
                        f"{found.name} was posted as {_KINDS[found.form]}, worth {found.points}, "
                        f'with the prompt "{shorten(found.prompt, 200)}"'
                    )
        return ""

    def _work(self, homework: Homework) -> list[Entry]:
        return [entry for entry in self._ledger.entries if entry.counts_for(homework)]

    def _asked(self, name: str, entries: Sequence[Entry]) -> Iterator[Asked]:
        for entry in entries:
            work = self._folder.work(entry)
            yield asked_in(work.notebook.text, work.variant, name)
