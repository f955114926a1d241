"""Remember which cell gave each answer, and notice when that cell has left the screen.

A kernel keeps its variables when a notebook is edited, reloaded or replaced by a clean copy.
It cannot see the screen, but it can see each cell that is run, and the file that was saved.
"""

import json
import traceback
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from . import records, source
from .errors import Raised

_ABSENT = object()


@dataclass(frozen=True)
class Origin:
    """The cell that last set an answer, and when the notebook had been saved by then.

    `error` is what kept that cell from setting it, and `run` counts the cells run up to it.
    `altering` holds, by their ids, the cells that have changed the answer in place since.
    """

    cell: str
    value: object
    saved_at: int | None
    error: Raised | None = None
    run: int = 0
    altering: dict[str, str] = field(default_factory=dict)
    before_set_up: bool = False

    @property
    def cells(self) -> tuple[str, ...]:
        """All the cells that gave the answer, in order."""
        return (self.cell, *self.altering.values())


class Journal:
    """Follows the cells that one IPython shell runs."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._origins: dict[str, Origin] = {}
        self._running: str = shell.history_manager.input_hist_raw[-1]
        self._cell_id: str | None = None
        self._runs = 0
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
        self._note(name, None)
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
        saved = {_identity(code, name) for code, _ in self.saved_cells()}
        return _identity(origin.cell, name) not in saved

    def saved_cells(self) -> list[tuple[str, list[records.Record]]]:
        """Return the code and the records of each code cell in the notebook's file."""
        try:
            cells = json.loads(file.read_bytes())["cells"] if (file := self._file()) else []
            code = [cell for cell in cells if cell["cell_type"] == "code"]
            return [("".join(cell["source"]), records.in_cell(cell)) for cell in code]
        except (OSError, ValueError, KeyError, TypeError):
            return []

    def _begin(self, info: Any) -> None:
        self._running, self._cell_id = info.raw_cell, info.cell_id
        self._runs += 1

    def _end(self, result: Any) -> None:
        error = result and (result.error_before_exec or result.error_in_exec)
        for name in self._origins:
            self._note(name, error)

    def _note(self, name: str, error: BaseException | None) -> None:
        origin, value, cell = self._origins[name], self._value(name), self._running
        changed = value is not origin.value
        if changed or source.sets(cell, name):
            failed = error and not changed and not source.is_past(cell, name, self._line_of(error))
            raised = Raised.of(type(error).__name__, error) if failed else None
            self._origins[name] = Origin(cell, value, self._saved_at(), raised, self._runs)
        elif not callable(value) and source.alters(cell, name):
            # A cell that was edited and run again takes the place of its earlier version.
            altering = origin.altering | {self._cell_id or cell: cell}
            self._origins[name] = replace(origin, altering=altering, saved_at=self._saved_at())

    def _line_of(self, error: BaseException) -> int | None:
        """The line of the running cell at which an error came up."""
        frames = traceback.walk_tb(error.__traceback__)
        return next((n for frame, n in frames if frame.f_globals is self._shell.user_ns), None)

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


def _identity(cell: str, name: str) -> tuple[str, str]:
    return source.fingerprint(cell, name), source.steps_digest((cell,), name)


_journal = cache(Journal)


def journal_of(namespace: Mapping[str, Any]) -> Journal | None:
    """Return the journal of a notebook's `globals()`; None for any other mapping."""
    shell = get_ipython()
    return _journal(shell) if shell is not None and namespace is shell.user_ns else None
