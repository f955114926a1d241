"""The program that runs beside the learner's code: a Jupyter kernel under limits.

Usage: python -m covcourse.execution.inside CONNECTION_FILE [USER_ID]
A user id means that this is the sandbox.
"""

import contextlib
import gc
import json
import os
import random
import signal
import sys
import threading
from typing import Any

MAX_THREADS = 96
MAX_ADDRESS_SPACE = 4 * 2**30


def report(request: str) -> str:
    """Collect one answer. Hexadecimal passes through IPython's formatting unchanged."""
    from IPython.core.interactiveshell import InteractiveShell

    from ..questions.collect import collect

    collected = collect(InteractiveShell.instance().user_ns, *json.loads(request))
    return json.dumps(collected).encode().hex()


def _confine(user: int) -> None:
    import resource

    if os.getuid() != user:
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    resource.setrlimit(resource.RLIMIT_NPROC, (MAX_THREADS, MAX_THREADS))
    resource.setrlimit(resource.RLIMIT_AS, (MAX_ADDRESS_SPACE, MAX_ADDRESS_SPACE))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _end_with_parent() -> None:
    """Die, with all that the code started, when the parent does, however it is killed.

    The parent holds the other end of standard input. The watcher is a process where it can
    be, since a thread gets no turn during a long calculation in C.
    """
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if sys.platform == "win32":
        import psutil

        def watch(parent: psutil.Process) -> None:
            parent.wait()
            for process in [*psutil.Process().children(recursive=True), psutil.Process()]:
                process.kill()

        parent = psutil.Process(int(os.environ["COVCOURSE_PARENT"]))
        threading.Thread(target=watch, args=[parent], daemon=True).start()
    elif os.fork() == 0:
        os.close(2)
        os.read(pipe, 1)
        os.killpg(0, signal.SIGKILL)


def _do_nothing(*args: Any, **kwargs: Any) -> None:
    pass


def main(connection_file: str, user: str = "") -> None:
    """Run the kernel until it is killed."""
    if user:
        _confine(int(user))
    else:
        _end_with_parent()
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # Slow to import, and unused.
    gc.disable()  # Imports make many objects and no garbage.

    import numpy as np
    from ipykernel.kernelapp import IPKernelApp

    from ..exercises import Sheet

    # Answers are judged outside, so the checks in the notebook have nothing to do.
    for method in ("__init__", *(name for name in vars(Sheet) if not name.startswith("_"))):
        setattr(Sheet, method, _do_nothing)
    # Grading twice must give the same grades, so unseeded generators get fixed seeds.
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # Only errors up to here are of interest.
    # Printed text goes straight to the null device. Left to themselves, ipykernel would queue
    # it and IPython would keep a copy, until a talkative answer ran out of memory.
    app = IPKernelApp.instance(outstream_class=None)
    app.initialize(["-f", connection_file, "--HistoryManager.enabled=False"])
    vars(app.shell)["_tee"] = lambda channel: contextlib.nullcontext()
    app.shell.ask_exit = _do_nothing  # type: ignore[union-attr]  # So exit() ends nothing.
    sys.path.insert(0, os.getcwd())  # As in Jupyter, so that a `%%writefile` can be imported.
    gc.freeze()
    gc.enable()
    app.start()


if __name__ == "__main__":
    main(*sys.argv[1:])
