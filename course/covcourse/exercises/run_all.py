"""Let Run All go on past a cell that fails, even the one with the student's id."""

import re
from contextlib import suppress
from functools import cache
from typing import Any

_ID_LINE = re.compile(r"^student_id\b.*", re.M)


@cache
def go_on_after_errors(shell: Any) -> None:
    """Keep this shell's kernel from dropping the cells that wait behind a failed one.

    Jupyter clears every output before Run All. If it then stopped at a slip in one answer,
    the later questions of an assignment would be gone, and so would the later checks' records.
    The answers' tag `raises-exception` covers neither scratch cells nor older sheets, and
    ipykernel has no setting for this. An interrupt still stops everything, and so does an
    error while there is no sheet.
    """
    if shell is None:
        return
    shell.events.register("post_run_cell", lambda result: _set_up_without_id(shell, result))
    kernel = getattr(shell, "kernel", None)
    abort = getattr(type(kernel), "_abort_queues", None)
    if kernel is None or abort is None:
        return

    def abort_if_needed(*args: Any) -> None:
        error = shell.last_execution_result.error_in_exec
        if "sheet" not in shell.user_ns or isinstance(error, KeyboardInterrupt):
            abort(kernel, *args)

    kernel._abort_queues = abort_if_needed


def _set_up_without_id(shell: Any, result: Any) -> None:
    """After an id without quotes, every question asks for the id, and no check has an old one."""
    if result and not result.success and "student=student_id" in result.info.raw_cell:
        earlier = shell.user_ns.get("sheet")
        with suppress(Exception):  # Then the fault is elsewhere, and its traceback is showing.
            shell.ex(_ID_LINE.sub('student_id = ""', result.info.raw_cell))
        if shell.user_ns.get("sheet") is earlier:
            shell.user_ns.pop("sheet", None)
