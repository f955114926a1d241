"""Time `covcourse grade` against `nbgrader autograde`, with and without running the notebooks.

Then time one late file in a term's results, against grading the whole term.

Usage: python benchmarks/grading.py [CLASS_SIZE_FOR_THE_RUNS]
`nbgrader` must be on the PATH, in an environment that has the course.
"""

import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from classroom import assigned, canvas, checked, edit, model, save
from stock_nbgrader import nbgrader, release

import covprior as cp
from covcourse import bank
from covcourse.authoring import notebooks

QUESTIONS = bank.questions("01")


def hand_in(folder, blank, count):
    """Write checked submissions of sheet 01, and return their total score.

    Six in seven have one answer wrong, and no two have the same code.
    """
    total, handed_out = 0, notebooks.read(blank)
    for k in range(count):
        sheet = handed_out | {"cells": [dict(cell) for cell in handed_out.cells]}
        for j, question in enumerate(QUESTIONS):
            source = f"{question.name} = {100 + k}" if j == k % 7 else model()[question.name]
            edit(sheet, question.name, f"# Student {k}\n{source}")
            total += 0 if j == k % 7 else question.points
        save(folder / f"student{k}/ps" / blank.name, checked(sheet))
    return total


def hand_in_assignment(folder, count):
    """The same for an assignment, in which wrong answers are tried on classmates' numbers."""
    total = 0
    for k in range(count):
        wrong = {q.name: f"{q.name} = {100 + k}" for q in QUESTIONS[k % 7 : k % 7 + 1]}
        total += sum(question.points for question in QUESTIONS if question.name not in wrong)
        save(folder / f"student{k}.ipynb", checked(assigned(f"s{k}", **wrong)))
    return total


def ours(folder, total, *options):
    """Return the seconds taken, and the peak MiB of the grader with all its kernels."""
    with tempfile.TemporaryDirectory() as out, tempfile.TemporaryFile() as said:
        command = [sys.executable, "-m", "covcourse", "grade", folder, "--out", out, *options]
        start, peak = time.perf_counter(), 0
        grader = psutil.Popen(command, stdout=said, stderr=subprocess.DEVNULL)
        while grader.poll() is None:
            try:
                family = [grader, *grader.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
            except psutil.Error:
                continue  # A kernel ended while we were counting.
            time.sleep(0.1)
        seconds = time.perf_counter() - start
        assert total_in(out) == total
        said.seek(0)
        ran = b"by running each file" in said.read()
        assert ran == (not options), "The run needs a working sandbox."
    return seconds, peak / 2**20


def term(folder, students=300, weeks=10):
    """Print the time for ten assignments of a Canvas class at once, and for one late file more."""
    sheets, total = bank.sheets()[:weeks], 0
    for sheet in sheets:
        questions = bank.questions(sheet)
        for k in range(students):
            wrong = {q.name: f"{q.name} = {100 + k}" for q in questions[k % 7 : k % 7 + 1]}
            total += sum(question.points for question in questions if question.name not in wrong)
            work = checked(assigned(f"u{k + 1}", sheet, f"{sheet}-hw", **wrong))
            save(folder / f"week{sheet}/pupil{k}_{k + 1}_9{sheet}{k}_x.ipynb", work)
    names = {k + 1: f"Pupil {k}" for k in range(students + 1)}
    book = save(folder / "export.csv", canvas(names, [f"Sheet {sheet}" for sheet in sheets]))
    late = checked(assigned("late", sheets[-1], f"{sheets[-1]}-hw"))
    steps = {
        f"{weeks} homeworks of {students}": [*sorted(folder.glob("week*")), "--gradebook", book],
        "one late file more": [save(folder / f"u{students + 1}.ipynb", late)],
    }
    totals = total, total + sum(question.points for question in bank.questions(sheets[-1]))
    seconds = {}
    for (name, words), deserved in zip(steps.items(), totals, strict=True):
        command = [sys.executable, "-m", "covcourse", "grade", *words, "--no-run", "--out"]
        start = time.perf_counter()
        subprocess.run([*command, folder / "results"], check=True, capture_output=True)
        seconds[name] = time.perf_counter() - start
        assert total_in(folder / "results") == deserved
    whole = next(iter(seconds.values()))
    print(cp.Table(["seconds", "share"], {name: [s, s / whole] for name, s in seconds.items()}))


def total_in(out):
    """Return the sum of all scores in a results folder."""
    with Path(out, "grades.csv").open(encoding="utf-8-sig") as file:
        return sum(int(row["score"]) for row in csv.DictReader(file))


def main(course, few):
    """Print the table. Rates are submissions a second, over nbgrader's."""
    (blank,) = release(course, ["01"]).glob("*.ipynb")
    small, large, own = course / "submitted", course / "large", course / "own"
    totals = hand_in(small, blank, few), hand_in(large, blank, 300), hand_in_assignment(own, 300)
    start = time.perf_counter()
    nbgrader(course, "autograde", "ps")
    theirs = time.perf_counter() - start
    timings = {
        f"nbgrader, {few}": (few, theirs, ""),
        f"with the run, {few}": (few, *ours(small, totals[0])),
        f"--no-run, {few}": (few, *ours(small, totals[0], "--no-run")),
        "--no-run, 300": (300, *ours(large, totals[1], "--no-run")),
        "--no-run, 300 assigned": (300, *ours(own, totals[2], "--no-run")),
    }
    rows = {
        name: [seconds, (count / seconds) / (few / theirs), memory]
        for name, (count, seconds, memory) in timings.items()
    }
    print(cp.Table(["seconds", "rate", "peak MiB"], rows))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 20)
        term(Path(scratch, "term"))
