"""An assignment, as a student meets it in JupyterLab."""

import json
import re

import pytest
from browser import CHROMIUM, lab, menu, open_notebook, restart, run_all, shown, window
from classroom import assigned, checked, code, save
from playwright.sync_api import expect
from waiting import wait_for

from covcourse.execution.marks import marks
from covcourse.learner import saved

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on PATH")


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def link(scratch):
    with lab(scratch) as link:
        yield link


@pytest.fixture
def page():
    with window(height=4000) as page:  # JupyterLab draws only the cells that are in view.
        yield page


def run_and_save(page, path):
    run_all(page)
    expect(shown(page, ".jp-CodeCell").last).to_contain_text("of 10")
    save_open(page, path)


def test_run_all_goes_on_after_an_error(page, link, scratch):
    sheet = assigned("ana", yield_covariance="yield_covariance = sqrt(2)")
    sheet["cells"].insert(3, code("1 / 0") | {"id": "scratch"})
    path = save(scratch / "course/slip.ipynb", sheet)
    open_notebook(page, link, path.name)
    run_and_save(page, path)
    expect(shown(page, "summary").get_by_text("Hint 1")).to_have_count(6)
    expect(page.get_by_text("yield_covariance: ✗ error")).to_be_visible()
    assert sum(mark.points for mark in marks(saved.read(path))) == 9

    sheet = json.loads(path.read_bytes())  # Without its checks, the traceback still tells.
    sheet["cells"] = [cell for cell in sheet["cells"] if "sheet." not in "".join(cell["source"])]
    first, *_ = marks(saved.read(save(scratch / "unchecked.ipynb", sheet)))
    assert first.verdict.status == "error" and "NameError" in first.verdict.message


def type_id(page, sheet, typed):
    set_up = "".join(sheet["cells"][2]["source"]).replace('"ana"', typed)
    shown(page, ".jp-CodeCell .cm-content").nth(1).fill(set_up)


def save_open(page, path):
    with page.expect_response(lambda r: r.request.method == "PUT" and path.name in r.url):
        menu(page, "File", "Save Notebook")


@pytest.mark.parametrize("typed, was_run", [("0123", False), ("ab1234", True)])
def test_an_id_without_quotes_is_asked_for_down_to_the_score(page, link, scratch, typed, was_run):
    path = save(scratch / f"course/{typed}.ipynb", sheet := assigned("ana"))
    open_notebook(page, link, path.name)
    if was_run:
        run_and_save(page, path)
    type_id(page, sheet, typed)
    run_all(page)
    expect(shown(page, ".jp-CodeCell").last).to_contain_text("in quotes, as in student_id")
    expect(page.get_by_text("Farms differ")).to_have_count(0)


def expect_on_every_output(page, words):
    """Six prompts, six checks and the score. A count alone could match a half-drawn page."""
    expect(shown(page, ".jp-CodeCell").last).to_contain_text(words)
    expect(page.get_by_text(words)).to_have_count(13)


def test_an_id_is_corrected_in_a_notebook_from_another_computer(page, link, scratch):
    """Jupyter does not trust its outputs, and so strips their styles."""
    path = save(scratch / "course/elsewhere.ipynb", sheet := checked(assigned("ana")))
    open_notebook(page, link, path.name)
    expect_on_every_output(page, "For student id ana")
    shown(page, ".jp-CodeCell .cm-content").first.press("Control+Enter")
    type_id(page, sheet, '"bo"')
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Student id: bo")).to_be_visible()
    save_open(page, path)
    open_notebook(page, link, path.name)
    expect_on_every_output(page, "This was for another student id")
    expect(page.get_by_text(re.compile("Farms differ|✓ right"))).to_have_count(0)
    for _ in range(2):  # Only the saved file tells a new kernel whose the letter was.
        restart(page)
        run_and_save(page, path)
        expect(page.get_by_text("You chose this letter for another student id")).to_be_visible()


@pytest.mark.parametrize("reopened", [False, True])
def test_a_corrected_id_leaves_no_old_numbers(page, link, scratch, reopened):
    path = save(scratch / f"course/id-{reopened}.ipynb", sheet := assigned("ana"))
    open_notebook(page, link, path.name)
    run_and_save(page, path)
    if reopened:
        open_notebook(page, link, path.name)
    prompt = shown(page, "p").filter(has_text="Farms differ", visible=True)
    old, ticks = prompt.inner_text(), page.get_by_text(": ✓ right").filter(visible=True)
    expect(ticks).to_have_count(5)
    type_id(page, sheet, '"bo"')
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Student id: bo")).to_be_visible()
    expect(ticks).to_have_count(0)
    wait_for(lambda: old not in prompt.all_inner_texts())
    run_all(page)
    expect(page.get_by_text("yield_covariance: ✗")).to_be_visible()
    assert prompt.inner_text() != old
