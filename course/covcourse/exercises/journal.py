"""Remember which cell gave each answer, and notice when that cell has left the screen.

A kernel keeps its variables when a notebook is edited, reloaded or replaced by a clean copy.
It cannot see the screen, but it can see each cell that is run, and the file that was saved.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from . import source

_ABSENT = object()


@dataclass(frozen=True)
class Origin:
    """The cell that last set an answer, and when the notebook had been saved by then."""

    cell: str
    value: object
    saved_at: int | None
    failed: bool = False
    before_set_up: bool = False


class Journal:
    """Follows the cells that one IPython shell runs."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._origins: dict[str, Origin] = {}
        self._running: str = shell.history_manager.input_hist_raw[-1]
        shell.events.register("pre_run_cell", self._begin)
        shell.events.register("post_run_cell", self._end)

    def watch(self, names: Iterable[str]) -> None:
        """Follow these answers. A set-up cell calls this each time that it runs."""
        history = self._shell.history_manager.input_hist_raw
        for name in names:
            if name in self._origins:
                self._origins[name] = replace(self._origins[name], before_set_up=True)
            else:
                cell = next((cell for cell in reversed(history) if source.sets(cell, name)), "")
                self._origins[name] = Origin(cell, self._value(name), self._saved_at())

    def origin(self, name: str) -> Origin:
        """Return where an answer came from, which may be the cell that is running."""
        self._note(name, succeeded=True)
        return self._origins[name]

    def left_behind(self, name: str, *, strict: bool) -> bool:
        """Return whether the kernel's answer comes from code that the notebook no longer has.

        That is so if the file was saved since, without the code. With `strict`, an answer from
        before the last run of the set-up cell also has to be in the file.
        """
        origin = self.origin(name)
        saved_since = self._saved_at() not in (None, origin.saved_at)
        if not saved_since and not (strict and origin.before_set_up):
            return False
        wanted = source.fingerprint(origin.cell, name)
        return all(source.fingerprint(cell, name) != wanted for cell in self._saved_code())

    def _begin(self, info: Any) -> None:
        self._running = info.raw_cell

    def _end(self, result: Any) -> None:
        for name in self._origins:
            self._note(name, succeeded=result is not None and result.success)

    def _note(self, name: str, succeeded: bool) -> None:
        value = self._value(name)
        changed = value is not self._origins[name].value
        if changed or source.sets(self._running, name):
            failed = not changed and not succeeded
            self._origins[name] = Origin(self._running, value, self._saved_at(), failed)

    def _value(self, name: str) -> object:
        return self._shell.user_ns.get(name, _ABSENT)

    def _file(self) -> Path | None:
        """The notebook's file, where VS Code or Jupyter has told the kernel of it."""
        names = self._shell.user_ns
        told = names.get("__vsc_ipynb_file__") or names.get("__session__")
        return Path(told) if isinstance(told, str) and told.endswith(".ipynb") else None

    def _saved_at(self) -> int | None:
        try:
            return file.stat().st_mtime_ns if (file := self._file()) else None
        except OSError:
            return None

    def _saved_code(self) -> list[str]:
        try:
            cells = json.loads(file.read_bytes())["cells"] if (file := self._file()) else []
            return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        except (OSError, ValueError, KeyError, TypeError):
            return []


_journal = cache(Journal)


def journal_of(namespace: Mapping[str, Any]) -> Journal | None:
    """Return the journal of a notebook's `globals()`; None for any other mapping."""
    shell = get_ipython()
    return _journal(shell) if shell is not None and namespace is shell.user_ns else None
