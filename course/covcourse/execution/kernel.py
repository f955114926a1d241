"""One Jupyter kernel, in or out of the sandbox, under limits on time and memory."""

import contextlib
import itertools
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
import zmq
from jupyter_client.connect import write_connection_file
from jupyter_client.session import Session

from . import sandbox

MAX_MEMORY = 2 * 2**30
MAX_PROCESSES = 32
MAX_REPLY_BYTES = 16 * 2**20
_START_SECONDS = 120
_WATCH_SECONDS = 0.1
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "2",
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:replace",  # So that anything can be printed, on any system.
    "PIP_NO_INDEX": "1",  # A stray `%pip install` then fails at once.
}
_users = itertools.count(os.getpid() * 64)


class Died(Exception):
    """The kernel is gone. The message says what the code did."""


class TimedOut(Died):
    """The code was stopped at a time limit."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"did not finish within {seconds:g} seconds")


class NoKernel(Exception):
    """A kernel could not be started, which is no fault of the student's."""


class Cancelled(Exception):
    """The whole run is being stopped."""


@dataclass(frozen=True)
class Settings:
    """How to run learners' code."""

    sandboxed: bool = True
    timeout: float = 30
    hidden: list[Path] = field(default_factory=list)
    stop: threading.Event = field(default_factory=threading.Event)


class Kernel:
    """A kernel of which only the shell channel is used: all printed output is dropped."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._cleanup = settings, contextlib.ExitStack()
        self._next_count = 0.0
        try:
            self._start()
        except BaseException:
            self.close()
            raise

    def _start(self) -> None:
        keep = self._cleanup.enter_context
        scratch = Path(keep(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        (ipc := scratch / "ipc").mkdir()
        self._session = Session(key=secrets.token_hex(16).encode())
        words, environment, address = self._command(ipc, scratch)
        try:
            self._process = psutil.Popen(
                words,
                env=environment | _ENVIRONMENT,
                cwd=self._working_folder(scratch),
                stdin=subprocess.DEVNULL if self._settings.sandboxed else subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise NoKernel(str(error)) from None
        self._cleanup.callback(self._kill)
        self._socket = keep(keep(zmq.Context()).socket(zmq.DEALER))
        self._socket.linger, self._socket.reconnect_ivl = 0, 10
        self._socket.maxmsgsize, self._socket.rcvhwm = MAX_REPLY_BYTES, 2
        self._socket.connect(address)
        try:
            self.execute("", _START_SECONDS)
        except Died as error:
            said = self._process.stderr.read().decode(errors="replace").strip()
            raise NoKernel(said[-500:] or f"the kernel {error}") from None
        finally:
            self._process.stderr.close()
        # The connection outlives its folder. With that gone, the sandbox has no disk to write to.
        shutil.rmtree(ipc, ignore_errors=os.name == "nt")

    def _working_folder(self, scratch: Path) -> Path:
        if self._settings.sandboxed:
            return scratch
        (scratch / sandbox.WORKING_FOLDER).mkdir()
        for name, path in sandbox.data_files().items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, scratch / name)
        return scratch / sandbox.WORKING_FOLDER

    def _command(self, ipc: Path, scratch: Path) -> tuple[list[str], dict[str, str], str]:
        """Write the connection file; return the command, its environment and the address."""
        program = [sys.executable, "-P", "-m", f"{__package__}.inside"]
        seen = sandbox.IPC if self._settings.sandboxed else str(ipc)
        transport, ip = ("tcp", "127.0.0.1") if os.name == "nt" else ("ipc", f"{seen}/k")
        file, info = write_connection_file(
            str(ipc / "k.json"), ip=ip, transport=transport, key=self._session.key
        )
        port = info["shell_port"]
        address = f"tcp://{ip}:{port}" if os.name == "nt" else f"ipc://{ipc}/k-{port}"
        if not self._settings.sandboxed:
            own = {"IPYTHONDIR": str(scratch), "COVCOURSE_PARENT": str(os.getpid())}
            return [*program, file], {**os.environ, **own}, address
        # Root lends each kernel a user of its own, so that their process limits stay apart.
        user = os.geteuid() or 61_000 + next(_users) % 4000
        try:
            for path in (ipc, file):
                os.chown(path, user, -1)
            confine = sandbox.command(ipc, self._settings.hidden)
        except OSError as error:
            raise NoKernel(str(error)) from None
        libraries = [entry for entry in sys.path if entry.endswith("-packages")]
        environment = {
            "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *libraries]),
            "HOME": "/tmp",
            "USER": "student",
            "LANG": "C.UTF-8",
        }
        return [*confine, *program, f"{seen}/k.json", str(user)], environment, address

    def execute(self, code: str, seconds: float, **expressions: str) -> dict[str, Any]:
        """Run code and return the kernel's reply, or kill the kernel and raise `Died`."""
        request = {"code": code, "user_expressions": expressions, "silent": False}
        request |= {"allow_stdin": False, "stop_on_error": False, "store_history": True}
        sent = self._session.send(self._socket, "execute_request", request)
        deadline = time.monotonic() + seconds
        while not (fault := self._fault(deadline, seconds)):
            if self._socket.poll(int(1000 * _WATCH_SECONDS)):
                try:
                    _, reply = self._session.recv(self._socket)
                    if sent and reply and reply["parent_header"]["msg_id"] == sent["msg_id"]:
                        return dict(reply["content"])
                except (ValueError, TypeError, KeyError, RecursionError):
                    continue  # Whatever the kernel sends is the learner's to garble.
        self._kill()
        raise fault

    def collect(self, name: str, calls: object) -> Any:
        """Return an answer as `collect` gives it, or None if the kernel sent nothing usable."""
        inside = f"__import__('{__package__}.inside', fromlist='_')"
        call = f"{inside}.report({json.dumps([name, calls])!r})"
        reply = self.execute("", self._settings.timeout, answer=call)
        try:
            text = reply["user_expressions"]["answer"]["data"]["text/plain"]
            return json.loads(bytes.fromhex(text[1:-1]))
        except (ValueError, TypeError, KeyError, RecursionError):
            return None

    def _fault(self, deadline: float, seconds: float) -> Died | None:
        if self._settings.stop.is_set():
            raise Cancelled
        if self._process.poll() is not None:
            return Died("crashed the kernel")
        if time.monotonic() > deadline:
            return TimedOut(seconds)
        if time.monotonic() < self._next_count:  # Counting costs more than a short statement.
            return None
        self._next_count = time.monotonic() + _WATCH_SECONDS / 2
        family, memory = self._family(), 0
        for process in family:
            with contextlib.suppress(psutil.Error):
                memory += process.memory_info().rss
        if len(family) > MAX_PROCESSES:
            return Died(f"started more than {MAX_PROCESSES} processes")
        if memory > MAX_MEMORY:
            return Died(f"used more than {MAX_MEMORY // 2**30} GiB of memory")
        return None

    def _family(self) -> list[psutil.Process]:
        try:
            return [*self._process.children(recursive=True), self._process]
        except psutil.Error:
            return []

    def _kill(self) -> None:
        for process in self._family():
            with contextlib.suppress(psutil.Error):
                process.kill()
        self._process.wait()
        if self._process.stdin:
            self._process.stdin.close()

    def close(self) -> None:
        """End the kernel and all that it started."""
        self._cleanup.close()
