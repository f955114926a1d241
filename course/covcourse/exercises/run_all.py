"""Let Run All go on past a cell that fails."""

from typing import Any

from IPython.core.getipython import get_ipython

from . import source


def go_on_after_errors() -> None:
    """Keep this kernel from dropping the cells that wait behind a failed one.

    Jupyter clears every output before Run All. If it then stopped at a slip in one answer,
    the later questions of an assignment would be gone, and so would the later checks' records.
    The answers' tag `raises-exception` covers neither scratch cells nor older sheets, and
    ipykernel has no setting for this. An interrupt still stops everything, and so does a
    failed set-up, after which the checks would use an earlier id.
    """
    shell: Any = get_ipython()
    kernel = getattr(shell, "kernel", None)
    abort = getattr(type(kernel), "_abort_queues", None)
    if kernel is None or abort is None:
        return

    def abort_if_needed(*args: Any) -> None:
        last = shell.last_execution_result
        is_set_up = source.sets(last.info.raw_cell, "sheet")
        if is_set_up or isinstance(last.error_in_exec, KeyboardInterrupt):
            abort(kernel, *args)

    kernel._abort_queues = abort_if_needed
