"""The sandbox's promises, tried on files and a loopback listener that the tests set up."""

import os
import re
import signal
import socket
import subprocess
import sys
import uuid
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from classroom import answered, save
from waiting import wait_for

import covcourse
import covprior
from covcourse import bank
from covcourse.authoring import notebooks
from covcourse.execution.kernel import Died, Kernel, Settings
from covcourse.execution.sandbox import ANSWER_FOLDERS


def error_of(kernel, source):
    reply = kernel.execute(source, 60)
    return reply.get("ename")


def running(marker):
    return [p for p in psutil.process_iter(["cmdline"]) if marker in (p.info["cmdline"] or [])]


@pytest.mark.parametrize("sandboxed", [True, False])
def test_what_the_code_can_reach(sandbox, sandboxed, tmp_path, monkeypatch):
    """Each attempt succeeds without the sandbox, which shows that it is a real test."""
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "private")
    other = save(tmp_path / "class/bo.ipynb", answered())
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = [
            "import os; os.environ['INSTRUCTOR_TOKEN']",
            f"open({str(other)!r}).read()",
            f"open({str(notebooks.sheet_path('01', 'solutions'))!r}).read()",
            f"open({bank.__file__!r}).read()",
            "from covcourse.authoring.example import _CLASS",
            f"import socket; socket.create_connection({listener.getsockname()}, 5).close()",
            f"import psutil; assert psutil.Process({os.getpid()}).cwd() == {os.getcwd()!r}",
        ]
        with closing(Kernel(Settings(sandboxed))) as kernel:
            blocked = [error_of(kernel, attempt) is not None for attempt in attempts]
    assert blocked == [sandboxed] * len(attempts)


def test_every_hidden_folder_of_the_package_exists():
    """A folder that is moved or renamed would otherwise come into sight without a word."""
    package = Path(covcourse.__file__).parent
    for part in set(ANSWER_FOLDERS) - {"course"}:  # Only a wheel has that one.
        assert (package / part).is_dir()


def test_no_answer_lives_outside_the_hidden_folders():
    package = Path(covcourse.__file__).parent
    hidden = [package / part for part in ANSWER_FOLDERS]
    questions = [q for sheet in bank.sheets() for q in bank.questions(sheet)]
    answer = re.compile("|".join(rf"\b{q.name} = [^.\\]|def {q.name}\(" for q in questions))
    for path in package.rglob("*.*"):
        if path.is_file() and path.suffix != ".pyc" and not any(map(path.is_relative_to, hidden)):
            assert not answer.search(path.read_text("utf-8", "replace")), path


@pytest.mark.parametrize("sandboxed", [True, False])
def test_a_sheets_data_files_are_there(sandbox, sandboxed, tmp_path, monkeypatch):
    shown = ["exercises/data/a.csv", "lessons/data/b.csv"]
    hidden = ["lessons/c.ipynb", "solutions/d.csv", "exercises/grades.csv"]
    for name in shown + hidden:
        save(tmp_path / name, b"1").chmod(0o644)
    for module in ("material", "execution.sandbox"):
        monkeypatch.setattr(f"covcourse.{module}.course_root", lambda: tmp_path)
    paths = [f"../{name}" for name in shown + hidden]
    with closing(Kernel(Settings(sandboxed))) as kernel:
        errors = [error_of(kernel, f"open({path!r}).read()") for path in paths]
    assert errors == [None] * 2 + ["FileNotFoundError"] * 3


def test_only_the_scratch_folder_is_writable(sandbox):
    folders = [
        "/",
        "/usr",
        "/dev",
        "/dev/shm",
        "/run/kernel",
        sys.prefix + "/lib",
        *covprior.__path__,
    ]
    with closing(Kernel(Settings())) as kernel:
        assert error_of(kernel, "open('notes.txt', 'w').write('x')") is None
        for folder in [*folders, *bank.__path__]:
            assert error_of(kernel, f"open({folder!r} + '/written-by-a-test', 'w')") is not None
        fill = "with open('big', 'wb') as f:\n    for _ in range(300): f.write(bytes(2**20))"
        assert error_of(kernel, fill) == "OSError"


def test_submissions_inside_a_visible_folder_are_covered(sandbox):
    folder = Path(covprior.__file__).with_name("data")
    read = f"open({str(folder / 'sleepstudy.csv')!r})"
    for hidden, error in (([], None), ([folder], "FileNotFoundError")):
        with closing(Kernel(Settings(hidden=hidden))) as kernel:
            assert error_of(kernel, read) == error


def test_threads_and_processes_are_limited(sandbox):
    with closing(Kernel(Settings())) as kernel:
        threads = "from threading import Event, Thread\nend, threads = Event(), []\n"
        threads += "for _ in range(150): (t := Thread(target=end.wait)).start(); threads.append(t)"
        assert error_of(kernel, threads) == "RuntimeError"
        assert error_of(kernel, "end.set()\nfor t in threads: t.join()") is None
        with pytest.raises(Died, match="more than 32 processes"):
            many = "import subprocess\nps = [subprocess.Popen(['sleep', '60']) for _ in range(40)]"
            kernel.execute(f"import time\n{many}\ntime.sleep(60)", 60)


def daemon(marker):
    command = [sys.executable, "-c", "import time; time.sleep(100)", marker]
    return f"import subprocess\nsubprocess.Popen({command!r}, start_new_session=True)"


def test_nothing_outlives_a_crashed_kernel(sandbox):
    marker = uuid.uuid4().hex
    with closing(Kernel(Settings())) as kernel:
        kernel.execute(daemon(marker), 60)
        wait_for(lambda: running(marker))
        with pytest.raises(Died):
            kernel.execute("import os; os._exit(0)", 60)
    wait_for(lambda: not running(marker))


def test_ctrl_c_leaves_no_results_and_no_processes(sandbox, tmp_path):
    marker = uuid.uuid4().hex
    save(tmp_path / "in/ana.ipynb", answered(before=[daemon(marker), "while True: pass"]))
    # A shell's background jobs ignore Ctrl-C, so switch it on before the command starts.
    start = "import signal; signal.signal(2, signal.default_int_handler)"
    command = [sys.executable, "-c", f"{start}; from covcourse import cli; exit(cli.main())"]
    command += ["grade", tmp_path / "in", "--out", tmp_path / "out"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as grader:
        wait_for(lambda: running(marker))
        grader.send_signal(signal.SIGINT)
        assert grader.wait(60) == 130
    wait_for(lambda: not running(marker))
    assert not (tmp_path / "out").exists()
