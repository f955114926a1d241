"""The learner's folder, from inside JupyterLab."""

import pytest
from browser import CHROMIUM, lab, menu, open_notebook, ready, run_all, shown, window
from playwright.sync_api import expect
from waiting import wait_for

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on PATH")

# As on a busy machine, a notebook is on screen for a while before it has a kernel.
SLOW_SERVER = """() => {
    const fetch = window.fetch;
    window.fetch = async (request, options) => {
        if (/api.sessions/.test(request.url)) await new Promise((go) => setTimeout(go, 1500));
        return fetch(request, options);
    };
}"""


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def link(scratch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", "/usr/bin:/bin")  # As from start.py: no `covcourse` on it.
        patch.setenv("SHELL", "/bin/sh")
        with lab(scratch, "--solutions") as link:
            patch.undo()
            yield link


@pytest.fixture(scope="module")
def page():
    with window(height=2500) as page:  # JupyterLab draws only the cells that are in view.
        yield page


def open_file(page, path):
    """Open a notebook beside the others, with no reload of the page."""
    menu(page, "File", "Open from Path…")
    page.locator(".jp-Dialog input[type=text]").fill(path)
    page.keyboard.press("Enter")
    return ready(page, path)


def type_in_a_terminal(page, line, log):
    """Type a line into a new terminal, and return what it printed."""
    menu(page, "File", "New", "Terminal")
    page.locator(".xterm-screen").click()
    page.keyboard.type(f"( ({line}) > ../said 2>&1; mv ../said {log} )\n")
    wait_for(log.exists)
    return log.read_text()


def test_fresh_from_the_terminal_leaves_unsaved_answers_alone(page, link, scratch):
    open_notebook(page, link, "exercises/01_covariance.ipynb")
    answer, check = (shown(page, ".jp-CodeCell").nth(k) for k in (1, 2))
    answer.locator(".cm-content").fill("yield_covariance = -0.084")
    run_all(page)
    expect(check).to_contain_text("✓ right")

    line = "cd exercises; covcourse fresh 01; covcourse init; covcourse fresh 01 /nowhere"
    said = type_in_a_terminal(page, line, scratch / "said.txt")
    assert "01_covariance-fresh-1.ipynb" in said and "0 files added" in said
    assert "`covcourse init /nowhere`" in said
    assert not list(scratch.rglob("my-course"))

    page.evaluate(SLOW_SERVER)
    blank = open_file(page, "exercises/01_covariance-fresh-1.ipynb")
    run_all(page)
    expect(blank).to_contain_text("not answered yet")
    expect(blank).not_to_contain_text("✓ right")
    expect(open_file(page, "exercises/01_covariance.ipynb")).to_contain_text("= -0.084")


def test_a_lesson_keeps_its_answers_until_asked(page, link):
    open_notebook(page, link, "lessons/01_covariance.ipynb")
    expect(shown(page, "p").get_by_text("weights differ as much in one")).to_be_visible()
    explanation = shown(page, "p").get_by_text("At birth the two are alike")
    expect(explanation).to_be_attached()
    expect(explanation).to_be_hidden()
    for giveaway in ("draw together", "D @ R @ D = ["):
        assert giveaway not in page.locator(".jp-NotebookPanel").inner_text()
    shown(page, "h1").click()
    for _ in range(4):  # As far as the figure.
        page.keyboard.press("Shift+Enter")
    expect(shown(page, "img[alt*='age (months)']")).to_be_visible()
    shown(page, "summary").get_by_text("Explanation").first.click()
    expect(shown(page, "p").get_by_text("The figure in words").first).to_be_visible()
    expect(explanation.locator("mjx-container").first).to_be_visible()


def test_a_solution_says_that_it_is_one(page, link):
    open_notebook(page, link, "solutions/01_covariance.ipynb")
    solution = page.locator(".jp-NotebookPanel")
    expect(solution.locator("h1")).to_contain_text("Solutions")
    expect(solution).to_contain_text("yield_covariance = ")
    for marker in ("BEGIN", "HIDDEN", "sheet.require"):
        expect(solution).not_to_contain_text(marker)
