"""Run a notebook's cells so that one accident costs as little as it can.

A cell runs one statement at a time. An error ends the cell, as in Jupyter, unless it comes
from something that the student's machine had and ours lacks: a package, a magic or a file.
"""

import ast
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..exercises import source
from ..exercises.errors import Raised
from ..exercises.source import CellStatement
from .cells import CONFLICT, Ungradable
from .kernel import Died, Kernel, Settings, TimedOut

_SET_UP = "import numpy as np\nfrom scipy import stats\nimport covprior as cp"
_MOST_TIMEOUTS = 20
_SECONDS_AFTER_A_STOP = 5
_LACKING = ("ImportError", "ModuleNotFoundError", "FileNotFoundError", "PermissionError")
_NO_MODULE = re.compile(r"No module named '([\w.]{1,80})'")
_NO_NAME = re.compile(r"NameError: name '(\w+)' is not defined")


@dataclass
class Outcome:
    """What went wrong in a cell, if anything. `stopped` lists the statements that were killed."""

    error: str = ""
    timed_out: bool = False
    stopped: list[CellStatement] = field(default_factory=list)


class Session:
    """A kernel that outlives crashes: a new one repeats the code that ran to its end.

    `missing` has the packages that it lacked, and `unfinished` the names that needed more time.
    """

    def __init__(self, settings: Settings) -> None:
        self.missing: set[str] = set()
        self.unfinished: set[str] = set()
        self._settings, self._survivors = settings, [_SET_UP]
        self._lost: dict[str, str] = {}  # For each name that could not be set, the reason.
        self._kernel: Kernel | None = None
        self._deadline = time.monotonic() + _MOST_TIMEOUTS * max(settings.timeout, 10)

    def run(self, cell: str) -> Outcome:
        """Run one cell, within the time limit."""
        found = source.statements(cell)
        if found is None:
            return Outcome(self._run_whole(cell))
        outcome, seconds = Outcome(), self._settings.timeout
        for statement, code in _steps(found):
            start = time.monotonic()
            if statement.reads & self.unfinished:
                self.unfinished |= statement.sets
            try:
                error = self._execute(code, seconds)
            except Died as fault:
                if isinstance(fault, TimedOut):  # It had only what was left of the cell's time.
                    fault, outcome.timed_out = TimedOut(self._settings.timeout), True
                    self.unfinished |= statement.sets | statement.alters
                outcome.error = outcome.error or f"Your cell {fault}."
                outcome.stopped.append(statement)
                seconds = min(_SECONDS_AFTER_A_STOP, self._settings.timeout)
                continue
            seconds = max(1, seconds - (time.monotonic() - start))
            if not error:
                self._lost = {k: why for k, why in self._lost.items() if k not in statement.sets}
            elif error.kind == "NotImplementedError":  # This is how nbgrader leaves a blank.
                break
            elif not self._excuse(statement, error):
                outcome.error = outcome.error or str(error)
                break
        return outcome

    def why_lost(self, name: str) -> str:
        """Return why a name could not be set on this machine, or ""."""
        return self._lost.get(name, "")

    def collect(self, name: str, calls: list[list[Any]] | None) -> Any:
        """Return an answer as plain data. Each call of a function has the full time limit."""
        if calls is None:
            return self._collect(name, None)
        merged: dict[str, Any] = {"results": [], "library": False}
        for call in calls:
            part = self._collect(name, [call])
            if not isinstance(part, dict) or not isinstance(part.get("results"), list):
                return part
            merged["results"] += part["results"]
            merged["library"] |= bool(part.get("library"))
            if "error" in part:
                error = str(part["error"])
                self.missing.update(_NO_MODULE.findall(error))
                return merged | {"error": f"{error}\n{self._cause(error)}".strip()}
        return merged

    def close(self) -> None:
        """End the kernel. The next use starts another."""
        if self._kernel:
            self._kernel.close()
        self._kernel = None

    def _run_whole(self, cell: str) -> str:
        """Code that we cannot split is mostly a syntax error, which the kernel words best."""
        if CONFLICT.search(cell):
            return "Your cell has Git's conflict markers (<<<<<<<) in it."
        try:
            return str(self._execute(cell, self._settings.timeout) or "")
        except Died as fault:
            return f"Your cell {fault}."

    def _excuse(self, statement: CellStatement, error: Raised) -> bool:
        """Return whether an error is this machine's doing, and note the names that it costs."""
        cause = self._cause(str(error))
        is_magic = "get_ipython" in statement.reads
        if not (cause or is_magic or statement.imports or error.kind in _LACKING):
            return False
        self.missing.update(_NO_MODULE.findall(error.text))
        self._lost |= dict.fromkeys(statement.sets, cause or str(error))
        return True

    def _cause(self, error: str) -> str:
        """The first error in a chain of names that could not be set."""
        return self.why_lost(unset[1]) if (unset := _NO_NAME.match(error)) else ""

    def _execute(self, code: str, seconds: float) -> Raised | None:
        """Run code and return its error, if any. Raise `Died` if it had to be stopped."""
        try:
            reply = self._running().execute(code, seconds)
            if reply.get("ename") == "MemoryError":
                raise Died("ran out of memory")
        except Died:
            self.close()
            raise
        self._survivors.append(code)
        if reply.get("status") != "error":
            return None
        return Raised.of(reply.get("ename"), reply.get("evalue"))

    def _collect(self, name: str, calls: object) -> Any:
        try:
            return self._running().collect(name, calls)
        except Died:
            self.close()
            raise

    def _running(self) -> Kernel:
        while time.monotonic() < self._deadline:
            if self._kernel:
                return self._kernel
            self._kernel = Kernel(self._settings)
            for k, code in enumerate(self._survivors):
                try:
                    self._kernel.execute(code, self._settings.timeout)
                except Died:
                    del self._survivors[k]
                    self.close()
                    break
        raise Ungradable(f"ran for more than {_MOST_TIMEOUTS} times the limit for one cell")


def _steps(found: tuple[CellStatement, ...]) -> Iterator[tuple[CellStatement, str]]:
    """Yield what to run: `import a, b` as two steps, and none for the sheet's own checks."""
    for statement in found:
        match statement.node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("sheet")))):
                continue
            case ast.Import(names=[_, _, *_] as aliases):
                for alias in aliases:
                    yield from _steps(source.statements(f"import {ast.unparse(alias)}") or ())
            case node:
                yield statement, _code(node)


def _code(node: ast.stmt) -> str:
    try:
        return ast.unparse(node)
    except (RecursionError, ValueError):
        return "raise SyntaxError('this line is too long or too deeply nested')"
