"""Grading from records: what counts, what is stale, and that no student's code runs."""

import base64
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from classroom import (
    add_marks,
    answered,
    blank,
    checked,
    code,
    download,
    edit,
    grade,
    position,
    run_grade,
    save,
    scoring,
    zipped,
)

from covcourse import bank, cli
from covcourse.authoring import notebooks


def rewritten(sheet, change):
    """Return the sheet with each record's data passed through `change`."""

    def rewrite(match):
        data = change(json.loads(base64.b64decode(match[2])))
        return match[1] + base64.b64encode(json.dumps(data).encode()).decode()

    return json.loads(re.sub(r'(record=\\")([\w+/=]+)', rewrite, json.dumps(sheet)))


def right():
    return json.loads(scoring(10))


def lying():
    return json.loads(scoring(8).decode().replace("\\u2717 not right", "\\u2713 right"))


def score_cell_only():
    sheet = answered()
    sheet["cells"] = [cell for cell in sheet["cells"] if "sheet.check" not in cell["source"]]
    return checked(sheet)


def in_markdown():
    sheet = checked(answered(spread_at_four=None))
    sheet["cells"][position(sheet, "spread_at_four")] = code("spread_at_four = 0.7", "markdown")
    return sheet


def tried_again():
    sheet = json.loads(scoring(8))
    sheet["cells"].insert(-1, code("spread_at_four = 0.7"))
    return sheet


def conflicted():
    lines = json.dumps(answered(), indent=1).splitlines()
    return "\n".join([*lines[:9], "<<<<<<< HEAD", "=======", ">>>>>>> main", *lines[9:]]).encode()


STORED = Path(__file__).parent / "stored/format-1.json"
OLD_FORMAT = {"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "code", "input": "1"}]}]}
CASES = {
    "right": (right, 10),
    "stored": (STORED.read_bytes, 8),
    "saved verdicts lie": (lying, 8),
    "score cell only": (score_cell_only, 10),
    "comment added": (lambda: edit(right(), "after_new_units", "after_new_units='C' # !"), 10),
    "left blank": (lambda: checked(answered(build_covariance=None)), 7),
    "dots put back": (lambda: edit(right(), "spread_at_four", "spread_at_four = ..."), 8),
    "changed mind": (
        lambda: checked(answered(after=["after_new_units = 'A'", "sheet.score()"])),
        9,
    ),
    "name reused": (lambda: checked(answered(after=["spread_at_four = 1", "sheet.score()"])), 10),
    "misspelt": (lambda: checked(answered(spread_at_four="spread_at_for = 0.7")), 8),
    "markdown": (in_markdown, 8),
    "garbled": (lambda: rewritten(right(), lambda data: data | {"answer": {"value": {}}}), 0),
    "saved by Notepad": (lambda: scoring(10).decode().encode("utf-16"), 10),
    "edited since": (
        lambda: edit(right(), "spread_at_four", "spread_at_four = 0.7"),
        "needs a run",
    ),
    "other inputs": (lambda: rewritten(right(), lambda data: data | {"inputs": ""}), "needs a run"),
    "tried again below": (tried_again, "needs a run"),
    "never run": (answered, "needs a run"),
    "newer": (lambda: rewritten(right(), lambda data: data | {"format": 2}), "newer release"),
    "untouched": (lambda: checked(blank()), "has no answers"),
    "truncated": (lambda: scoring(10)[:4000], "damaged"),
    "conflict": (conflicted, "conflict markers"),
    "old format": (lambda: OLD_FORMAT, "old notebook format"),
    "the lesson": (notebooks.sheet_path("01", "lessons").read_bytes, "is a lesson"),
    "a PDF": (lambda: b"%PDF-1.7", "is a PDF"),
    "empty": (lambda: b"", "is empty"),
    "odd JSON": (lambda: {"cells": [7]}, "damaged"),
    "only helpers": (
        lambda: {"cells": [code("def is_valid(R): pass\ndef third_range(a, b): pass")]},
        "not one of the course's",
    ),
}


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    files = {f"{name}/sheet (1).ipynb": make() for name, (make, _) in CASES.items()}
    files |= {"several/a.ipynb": scoring(8), "several/notes.pdf": b"%PDF-1.7"}
    files["several/b.zip"] = zipped({"work/final.ipynb": scoring(10)})
    files |= {"one unchecked/a.ipynb": scoring(8), "one unchecked/b.ipynb": answered()}
    (root / "in/nothing").mkdir(parents=True)
    return grade(root, files)


@pytest.mark.parametrize("name", CASES)
def test_the_deserved_result(outcome, name):
    row, deserved = outcome.row(name), CASES[name][1]
    if isinstance(deserved, int):
        assert (row["status"], row["score"], row["max_score"]) == ("graded", str(deserved), "10")
    elif deserved == "needs a run":
        assert (row["status"], row["score"]) == (deserved, "")
    else:
        assert (row["status"], row["score"]) == ("not graded", "") and deserved in row["note"]
        assert any(name in line and deserved in line for line in outcome.lines("Not graded"))


def test_needing_a_run_names_the_questions(outcome):
    line = "edited since, sheet 01: no saved check for spread_at_four. The rest earns 8 of 10."
    assert line in outcome.lines("Needs a run") and line in outcome.page()


@pytest.mark.parametrize("name, words", [("misspelt", "spread_at_for,"), ("markdown", "Markdown")])
def test_a_misplaced_answer_is_pointed_out_to_both(outcome, name, words):
    assert words in outcome.page(name)
    assert [line for line in outcome.lines("Look at") if line.startswith(name) and words in line]


def test_several_files_and_none(outcome):
    several = outcome.row("several")
    assert several["score"] == "10" and "notes.pdf is a PDF" in several["note"]
    assert "Used several/b.zip/work/final.ipynb. Nothing else counts" in several["note"]
    assert "a.ipynb scored 8" in several["note"]
    assert outcome.row("one unchecked")["status"] == "needs a run"
    assert (outcome.row("nothing")["score"], outcome.row("nothing")["note"]) == ("", "No files.")


def test_every_sheet_gives_full_marks(tmp_path):
    files = {f"ana/{sheet}.ipynb": checked(answered(sheet)) for sheet in bank.sheets()}
    rows = grade(tmp_path, files, "--layout", "folders").rows()
    assert len(rows) == len(files) and all(row["score"] == row["max_score"] != "" for row in rows)


# Python tells an audit hook of all code that it is about to execute, and of each new process.
WATCHED = """
import sys
from covcourse import cli
from covcourse.grading import batch

def holds_marker(code):
    return code == "the marker" or any(map(holds_marker, getattr(code, "co_consts", ())))

def watch(event, args):
    starts = event in ("subprocess.Popen", "os.fork", "os.exec", "os.system", "os.posix_spawn")
    if starts or (event == "exec" and holds_marker(args[0])):
        print("RAN", event)

sys.addaudithook(watch)
exec("'the marker'.strip()")  # Shows that the hook would notice.
cli.main()
"""


def test_without_a_sandbox_no_students_code_runs(tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w').write('the marker')"
    sheet = right()
    sheet["cells"][2:2] = [code(trap), code(f"%%time\n{trap}"), code(f"!touch {tmp_path / 'ran'}")]
    scale = {"type": "scale", "family": "test", "given": {"x": trap}, "points": [[], []]}
    files = {
        "ana.ipynb": sheet,
        "bo.ipynb": answered(spread_at_four=f"spread_at_four = {trap}"),
        "cy.ipynb": answered(before=[f"student_id = {trap}\nVariant(student=student_id)"]),
        "dee.ipynb": rewritten(checked(answered("02")), lambda d: d | {"answer": {"value": scale}}),
    }
    words = ["grade", download(tmp_path / "in", files), "--out", tmp_path / "out"]
    no_bubblewrap = {"PATH": str(tmp_path), "PYTHONUTF8": "1"}
    said = subprocess.run(
        [sys.executable, "-c", WATCHED, *words],
        env=os.environ | no_bubblewrap,
        capture_output=True,
        encoding="utf-8",
    ).stdout
    assert said.count("RAN") == 1 and not (tmp_path / "ran").exists()
    assert "No student's code is run, as there is no working sandbox" in said
    assert "ana,01_covariance,graded,10" in (tmp_path / "out/grades.csv").read_text("utf-8-sig")


@pytest.mark.skipif(sys.platform != "linux", reason="uses a shell script as a stand-in for bwrap")
def test_a_broken_sandbox_is_no_sandbox(tmp_path, monkeypatch):
    save(tmp_path / "bwrap", b"#!/bin/sh\necho no namespaces >&2; exit 1").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    outcome = grade(tmp_path, {"ana.ipynb": scoring(8), "bo.ipynb": answered()}, run=True)
    assert "no working sandbox (no namespaces)" in outcome.said
    assert outcome.scores() == {"ana": "8", "bo": ""}


def test_the_example_class(tmp_path):
    assert cli.main(["example", str(folder := tmp_path / "class")]) == 0
    words = [folder / "submissions", "--gradebook", folder / "gradebook.csv", "--no-run"]
    outcome = run_grade(*words, out=tmp_path / "out")
    assert outcome.entered() == {101: 20, 102: 12, 103: 10}
    assert outcome.lines("No submission") == ["Example, Fen (ID 106), sheet 01."]
    assert outcome.row("exampledee")["status"] == "needs a run"
    assert not outcome.lines("Possible copy")
    add_marks(outcome.out, ["exampledee", "01_covariance", "yield_covariance", "0.5", "A bracket."])
    outcome = run_grade(folder / "late/Eli Example.ipynb", "--no-run", out=outcome.out)
    assert outcome.entered() == {101: 20, 102: 12, 103: 10, 104: 19, 105: 18}


def test_grading_starts_without_nbformat():
    """Its import takes longer than grading a hundred sheets from their records."""
    code = "import sys, covcourse.cli, covcourse.grading.batch; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "covcourse.grading.batch" in loaded and "nbformat" not in loaded


def test_a_caret_is_not_taken_for_the_mistake_that_it_lands_on(tmp_path):
    sheet = checked(answered("02", mean_variance="mean_variance = 3^2"))
    outcome = grade(tmp_path, {"ana.ipynb": sheet})
    assert "not a power" in outcome.page("ana")
    assert [row["mistake_id"] for row in outcome.rows("questions") if row["mistake_id"]] == []
