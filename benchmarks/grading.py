"""Time `covcourse grade` against `nbgrader autograde`, and at ten times the class size."""

import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from classroom import answered, position, save
from stock_nbgrader import nbgrader, release

import covprior as cp
from covcourse.authoring import notebooks
from covcourse.exercises import bank


def hand_in(course, blank, count):
    """Write `count` submissions of sheet 01. Most have one question left blank."""
    model, questions = answered(), bank.questions("01")
    for k in range(count):
        sheet = notebooks.read(blank)
        for j, question in enumerate(questions):
            if j != k % 7:
                source = model["cells"][position(model, question.name)]["source"]
                sheet.cells[position(sheet, question.name)].source = source
        save(course / f"submitted/student{k}/ps" / blank.name, sheet)


def ours(course, out):
    """Return the seconds taken, and the peak MiB of the grader with all its kernels."""
    start, peak = time.perf_counter(), 0
    command = [
        sys.executable,
        "-m",
        "covcourse",
        "grade",
        course / "submitted",
        "--out",
        course / out,
    ]
    grader = psutil.Popen(command)
    while grader.poll() is None:
        try:
            family = [grader, *grader.children(recursive=True)]
            peak = max(peak, sum(process.memory_info().rss for process in family))
        except psutil.Error:
            continue  # A kernel ended while we were counting.
        time.sleep(0.1)
    assert grader.returncode == 0
    return [time.perf_counter() - start, peak / 2**20]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch)
        (blank,) = release(course, ["01"]).glob("*.ipynb")
        hand_in(course, blank, 30)
        start = time.perf_counter()
        nbgrader(course, "autograde", "ps")
        rows = {
            "nbgrader, 30": [time.perf_counter() - start, ""],
            "covcourse, 30": ours(course, "a"),
        }
        hand_in(course, blank, 300)
        rows["covcourse, 300"] = ours(course, "b")
    print(cp.Table(["seconds", "peak MiB"], rows))
