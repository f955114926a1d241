"""What a check saves, and what it shows when the kernel and the notebook have drifted apart."""

import base64
import os

import nbformat
import pytest
from classroom import code, save
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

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

    def run(*cells):
        with capture_output() as captured:
            for cell in cells:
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
    assert not list(records.found_in(shown["text/html"]))


def test_a_misspelt_name_is_pointed_out(run):
    assert "I found Spread_at_for," in run(SET_UP, "Spread_at_for = 0.7", CHECK)["text/plain"]


def tag(text):
    return f'<span hidden data-covcourse-record="{base64.b64encode(text).decode()}"></span>'


def test_damaged_and_newer_records():
    for text in (b"", b"[1]", b'{"format": 1}', b'{"format": "x"}', b"\xff", b"[" * 10**5):
        assert not list(records.found_in(tag(text)))
    with pytest.raises(records.NewerRecord):
        list(records.found_in(tag(b'{"format": 2}')))
