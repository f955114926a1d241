"""Run a sheet from the top, collect its answers, and judge them outside the kernel."""

import ast
import re
import time
from contextlib import closing, suppress
from typing import Any

from ..exercises import bank
from ..exercises.questions import Question, Verdict
from .cells import Cell, Ungradable
from .kernel import Died, Kernel, Settings

_SET_UP = "import numpy as np\nfrom scipy import stats\nimport covprior as cp"
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Assign)
_MOST_TIMEOUTS = 20


def _error_text(reply: dict[str, Any]) -> str:
    """Word an error without the kernel's private names for a cell and for an unclosed bracket."""
    text = f"{reply.get('ename')}: {reply.get('evalue')}"[:500]
    return re.sub(r"\(\d+\.py, ", "(", text).replace("_IncompleteInputError", "SyntaxError")


class _Notebook:
    """A kernel that outlives crashes: a new one repeats the code that ran to its end."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self._survivors = settings, [_SET_UP]
        self._kernel: Kernel | None = None
        self._deadline = time.monotonic() + _MOST_TIMEOUTS * max(settings.timeout, 10)

    def kernel(self) -> Kernel:
        while time.monotonic() < self._deadline:
            if self._kernel:
                return self._kernel
            self._kernel = Kernel(self.settings)
            for k, code in enumerate(self._survivors):
                try:
                    self._kernel.execute(code, self.settings.timeout)
                except Died:
                    del self._survivors[k]
                    self.close()
                    break
        raise Ungradable(f"ran for more than {_MOST_TIMEOUTS} times the limit for one cell")

    def run(self, code: str, seconds: float) -> str:
        """Run code and return its error, if any. Raise `Died` if it had to be stopped."""
        try:
            reply = self.kernel().execute(code, seconds)
            if reply.get("ename") == "MemoryError":
                raise Died("ran out of memory")
        except Died:
            self.close()
            raise
        self._survivors.append(code)
        return _error_text(reply) if reply.get("status") == "error" else ""

    def rescue(self, code: str) -> None:
        """Keep the imports and helpers of a stopped cell, since other answers may use them."""
        with suppress(SyntaxError, ValueError, RecursionError):
            for statement in ast.parse(re.sub(r"(?m)^[%!].*", "", code)).body:
                if isinstance(statement, _DEFINITIONS):
                    with suppress(Died):
                        self.run(ast.unparse(statement), min(5, self.settings.timeout))

    def judge(self, question: Question, grading: bool) -> Verdict:
        """Collect and judge one answer. Raise `Died` if calling it had to be stopped."""
        try:
            collected = self.kernel().collect(question.name, question.calls(grading))
        except Died:
            self.close()
            raise
        try:
            verdict = question.judge(collected, grading)
        except Exception:  # The data came from the learner's process, and can be anything.
            return Verdict("error", "The answer could not be read.")
        return verdict._replace(message=verdict.message[:2000])

    def close(self) -> None:
        if self._kernel:
            self._kernel.close()
        self._kernel = None


def run_sheet(
    sheet: str, cells: list[Cell], settings: Settings, *, grading: bool = True
) -> dict[str, Verdict]:
    """Return the verdict on each question of the sheet.

    An answer is judged after the last cell that defines it, so that later scratch work
    cannot spoil it. If it is not right there, it is judged again at the end, in case a
    later cell completes it.
    """
    questions = bank.questions(sheet)
    cells = [cell for cell in cells if not cell.untouched]
    home = {q.name: k for k, cell in enumerate(cells) for q in questions if cell.defines(q.name)}
    verdicts = {question.name: Verdict("unanswered") for question in questions}
    errors: dict[str, str] = {}
    settled = set()

    def judge(question: Question) -> None:
        try:
            verdict = notebook.judge(question, grading)
        except Died as fault:
            verdict = Verdict("error", f"When it was called, your function {fault}.")
            settled.add(question.name)
        if verdict.status != "unanswered":
            verdicts[question.name] = verdict
        if verdict.status == "right":
            settled.add(question.name)

    with closing(_Notebook(settings)) as notebook:
        for k, cell in enumerate(cells):
            here = [question for question in questions if home.get(question.name) == k]
            try:
                error = notebook.run(cell.source, settings.timeout)
            except Died as fault:
                error = f"Your cell {fault}."
                notebook.rescue(cell.source)
                if len(here) == 1:  # With several answers in a cell, the rescue sorts them out.
                    settled.add(here[0].name)
            errors |= {question.name: error for question in here if error}
            for question in here:
                if question.name not in settled:
                    judge(question)
        for question in questions:
            if question.name not in settled:
                judge(question)
    for name, error in errors.items():
        if verdicts[name].status != "right" and not error.startswith("NotImplementedError"):
            verdict = verdicts[name]
            message = f"{verdict.message}\n{error}".strip()
            verdicts[name] = Verdict("error", message, verdict.mistake)
    return verdicts
