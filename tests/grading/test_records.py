"""What a check saves, and what it shows when the kernel and the notebook have drifted apart."""

import base64
import json
import os
from dataclasses import replace

import nbformat
import pytest
from classroom import answered, assigned, checked, code, edit, position, save
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from covcourse.execution import cells
from covcourse.execution.marks import marks
from covcourse.execution.work import works_in
from covcourse.exercises import records, source
from covcourse.questions.variants import RELEASED

SET_UP = "from covcourse.exercises import Sheet\nsheet = Sheet('01', globals())"
ANSWER = "variance = 0.49\nspread_at_four = variance**0.5"
CHECK = "sheet.check('spread_at_four')"


@pytest.fixture
def run():
    """Run cells in a clean shell, and return the last thing displayed."""
    shell = InteractiveShell.instance()
    shell.reset()

    def run(*sources):
        with capture_output() as captured:
            for cell in sources:
                shell.run_cell(cell, store_history=True)
        return captured.outputs[-1].data if captured.outputs else None

    yield run
    shell.reset()


def test_a_check_saves_its_answer_through_nbformat(run):
    output = nbformat.v4.new_output("display_data", run(SET_UP, ANSWER, CHECK))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CHECK, outputs=[output])])
    html = nbformat.reads(nbformat.writes(notebook), 4).cells[0].outputs[0].data["text/html"]
    (record,) = records.found_in(html)
    assert (record.sheet, record.question, record.variant) == ("01", "spread_at_four", RELEASED)
    assert record.answer == {"value": pytest.approx(0.7)}
    assert record.code == source.fingerprint(ANSWER, "spread_at_four")
    assert records.without(html).endswith("✓ right</b></div>")


def test_the_score_records_every_answer(run):
    shown = run(SET_UP, ANSWER, "after_new_units = 'A'", "reading_parts = ...", "sheet.score()")
    saved = {record.question for record in records.found_in(shown["text/html"])}
    assert saved == {"spread_at_four", "after_new_units"}
    assert "5 still open" in shown["text/plain"] and "2 of 10" in shown["text/plain"]


def test_an_answer_and_its_check_in_one_cell(run):
    (record,) = records.found_in(run(SET_UP, f"{ANSWER}\n{CHECK}")["text/html"])
    assert record.code == source.fingerprint(ANSWER, "spread_at_four")


@pytest.mark.parametrize(
    "cell, same",
    [
        ("variance=.49  # mine\n\nspread_at_four = (variance ** .5)", True),
        (f"import math\n{ANSWER}\nprint(spread_at_four)\nother = 2", True),
        (f"%%time\n{ANSWER}", True),
        (f"%matplotlib inline\n{ANSWER}", True),
        (ANSWER.replace("0.49", "0.48"), False),
        (f"{ANSWER}\nspread_at_four *= 2", False),
        (f"{ANSWER}\nspread_at_four[0] = 2", False),
        (f"{ANSWER})", False),
    ],
)
def test_the_fingerprint_follows_the_answers_code(cell, same):
    name = "spread_at_four"
    assert (source.fingerprint(cell, name) == source.fingerprint(ANSWER, name)) == same


def test_after_a_restart_nothing_is_run_yet(run):
    shown = run(SET_UP, "sheet.score()")["text/plain"]
    assert shown.count("not run yet") == 7 and "0 of" not in shown


def test_an_old_kernel_does_not_score_a_clean_sheet(run, tmp_path):
    file = save(tmp_path / "sheet.ipynb", {"cells": [code(ANSWER)]})
    run(f"__session__ = {str(file)!r}", SET_UP, ANSWER)
    assert "2 of 10" in run(SET_UP, "sheet.score()")["text/plain"]
    run(ANSWER)
    save(file, {"cells": [code("spread_at_four = ...")]})
    os.utime(file, (0, 0))
    assert "✓" not in run("sheet.score()")["text/plain"]
    assert "has changed since" in run(CHECK)["text/plain"]
    assert "✓ right" in run(ANSWER, CHECK)["text/plain"]  # Typed again, and not saved yet.


def test_without_a_file_the_set_up_starts_the_score_afresh(run):
    assert "✓" not in run(SET_UP, ANSWER, SET_UP, "sheet.score()")["text/plain"]


@pytest.mark.parametrize("slip", ["spread_at_four = 1 / 0", "spread_at_four = (0.7"])
def test_a_failed_cell_does_not_show_the_old_tick(run, slip):
    shown = run(SET_UP, ANSWER, slip, CHECK)
    assert "stopped with an error" in shown["text/plain"]
    (record,) = records.found_in(shown["text/html"])
    assert "Error" in record.answer["raised"]


def test_a_slip_below_the_answer_does_not_cost_the_tick(run):
    cell = "after_new_units = 'C'\nprnt(after_new_units)"
    assert "✓" in run(SET_UP, cell, cell, "sheet.check('after_new_units')")["text/plain"]


def test_a_misspelt_name_is_pointed_out(run):
    assert "I found Spread_at_for," in run(SET_UP, "Spread_at_for = 0.7", CHECK)["text/plain"]


def work_in(sheet):
    return works_in(cells.read(json.dumps(sheet).encode()))[0]


def verdict(sheet, name):
    """What the grader finds without a run."""
    return next(mark.verdict for mark in marks(work_in(sheet)) if mark.question.name == name)


def retyped(sheet, old, new):
    for cell in sheet["cells"]:
        cell["source"] = "".join(cell["source"]).replace(old, new)
    return sheet


@pytest.mark.parametrize(
    "parts",
    [
        ["X = [6, 1.5]\nX.append(0.40)"],
        ["X = [6, 1.5]", "X.append(0.40)"],
        ["X = [6, 1.5, 0]", "X[2] = 0.40"],
        ["X = []\nfor v in (6, 1.5, 0.40):\n    X.append(v)"],
        ["found = [6]\nfound.extend([1.5, 0.40])\nX = found"],
        ["X = [6, 1.5]\nother = X\nother += [0.40]"],
        ["X = np.array([6, 1.5, 0])\nnp.put(X, 2, 0.40)"],
        ["X = np.zeros(3)\nnp.add([6, 1.5, 0.40], 0, out=X)"],
        ["M = [[6, 1.5, 0]]\nM[0][2] = 0.40\nX = M[0]"],
        ["X = [6, 1.5]\ndef add(v):\n    X.append(v)\nadd(0.40)"],
        ["def add(to):\n    to.append(0.40)\nX = [6, 1.5]\nadd(X)"],
    ],
)
def test_a_record_ends_with_a_line_that_changed_the_answer_in_place(parts):
    name = "reading_parts"
    first, *rest = (part.replace("X", name) for part in parts)
    sheet = answered(reading_parts=f"{first}\nprint({name}, 'look')\nnp.round({name}, 2)")
    below = position(sheet, name) + 1
    sheet["cells"][below:below] = map(code, rest)
    assert verdict(retyped(checked(sheet), "'look'", "'again'"), name).status == "right"
    assert verdict(retyped(sheet, f"np.round({name}, 2)", ""), name).status == "right"
    assert verdict(retyped(sheet, "0.40", "0.9"), name) is None


def test_a_line_added_after_the_check_ends_its_record():
    sheet = checked(answered(reading_parts="reading_parts = [6, 1.5, 0.4]"))
    assert verdict(retyped(sheet, "0.4]", "0.4]\nreading_parts.sort()"), "reading_parts") is None


@pytest.mark.parametrize("digest", ["982c337a40bcfe48", "143676153d00c69d"])
def test_records_from_any_python_count(digest):
    """The digests are those of release 5f67c83, under Python 3.11 and under 3.12.1."""
    sheet = checked(answered(spread_at_four='spread_at_four = float(f"{0.7:>{5}}")'))
    for cell in sheet["cells"]:
        for output in cell.get("outputs", []):
            found = records.found_in(output["data"].get("text/html", ""))
            old = [replace(record, code=digest, steps="") for record in found]
            output["data"]["text/html"] = "".join(record.html() for record in old)
    assert verdict(sheet, "spread_at_four").status == "right"


@pytest.mark.parametrize("variance, status", [("0.25", "wrong"), ("'a'", "error")])
def test_a_newer_check_overrules_an_old_score(variance, status):
    def sheet(value):
        answer = "spread_at_four = variance**0.5"
        return checked(answered(before=[f"variance = {value}"], spread_at_four=answer))

    old, new = sheet(0.49), sheet(variance)
    new["cells"][-1] = old["cells"][-1]
    assert verdict(new, "spread_at_four").status == status


def failed(source, monkeypatch):
    """A sheet whose answer was saved with IPython's own traceback, and never checked."""
    shell, sheet = InteractiveShell.instance(), answered(spread_at_four=source)

    def keep(kind, error, lines):
        output = {"output_type": "error", "ename": kind.__name__, "evalue": str(error)}
        sheet["cells"][position(sheet, "spread_at_four")]["outputs"] = [
            output | {"traceback": lines}
        ]

    monkeypatch.setattr(shell, "_showtraceback", keep)
    shell.run_cell(source, store_history=True)
    return sheet


@pytest.mark.parametrize(
    "slip, words",
    [
        ("spread_at_four = sqrt(0.49)", "NameError: name 'sqrt' is not defined\nMathematical"),
        ("a = 0.49\n\nspread_at_four = a / 0", "ZeroDivisionError"),
        ("spread_at_four = (0.49", "SyntaxError"),
        ("spread_at_four = 0.49 2", "SyntaxError"),
        ("%%time\na = 0.49\nspread_at_four = a / 0", "ZeroDivisionError"),
        ("%%time\nspread_at_four = (0.49", "SyntaxError"),
        ("%time spread_at_four = 1 / 0", "ZeroDivisionError"),
        ("%time a = 0.49\nspread_at_four = a / 0", "ZeroDivisionError"),
    ],
)
def test_a_saved_traceback_is_a_wrong_answer_until_its_code_is_edited(slip, words, monkeypatch):
    found = verdict(sheet := failed(slip, monkeypatch), "spread_at_four")
    assert found.status == "error" and found.message.startswith(words)
    assert verdict(edit(sheet, "spread_at_four", "spread_at_four = 0.7"), "spread_at_four") is None


@pytest.mark.parametrize(
    "above, beside",
    [("", ""), ("\n \n", ""), ("%%time\n", ""), ("\n%%time\n\n", ""), ("", "%time ")],
)
def test_an_error_below_the_answer_is_not_the_answers(above, beside, monkeypatch):
    sheet = failed(f"{above}spread_at_four = 0.7\n{beside}prnt(spread_at_four)", monkeypatch)
    assert verdict(sheet, "spread_at_four") is None


@pytest.mark.parametrize(
    "old, new",
    [
        *(('"12346"', new) for new in ("str(12346)", 'f"{12346}"', '"123" + "46"', "12346; x = 1")),
        ('"12346"', '" 12346 ".strip()'),
        ('student_id = "', 'student_id: str = "'),
        ("student=student_id", "student=str(student_id)"),
    ],
)
def test_any_id_that_the_checks_accept_is_graded(old, new):
    work = work_in(checked(retyped(assigned("12346"), old, new)))
    assert work.variant.student == "12346" and sum(mark.points for mark in marks(work)) == 10


def tag(text):
    return f'<span hidden data-covcourse-record="{base64.b64encode(text).decode()}"></span>'


def test_damaged_and_newer_records():
    for text in (b"", b"[1]", b'{"format": 1}', b'{"format": "x"}', b"\xff", b"[" * 10**5):
        assert not list(records.found_in(tag(text)))
    with pytest.raises(records.NewerRecord):
        list(records.found_in(tag(b'{"format": 2}')))
