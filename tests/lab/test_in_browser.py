"""The whole way in, as a learner takes it."""

import json

import pytest
from browser import CHROMIUM, lab, menu, open_notebook, restart, run_all, shown, window
from classroom import answered, grade, save
from playwright.sync_api import expect
from waiting import wait_for

from covcourse import bank

needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on PATH")


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def link(scratch):
    with lab(scratch) as link:
        yield link


@needs_chromium
def test_a_lesson_and_its_sheet(link, scratch):
    with window(height=12_000) as page:  # JupyterLab draws only the cells that are in view.
        hosts = set()
        page.on("request", lambda request: hosts.add(request.url.split("/")[2].split(":")[0]))
        page.goto(link)
        expect(shown(page, "h1")).to_contain_text("Start here")
        shown(page, "a").get_by_text("01 Scales, correlations, covariance").click()
        expect(page.locator(".lm-TabBar-tab.jp-mod-current")).to_contain_text("01_covariance")
        open_notebook(page, link, "lessons/01_covariance.ipynb")  # By itself, in one tab.
        run_all(page)

        picture, handle = shown(page, ".cov-picture"), shown(page, "[type=range]").nth(2)
        expect(picture).to_be_visible()
        before = picture.get_attribute("src")
        handle.hover()
        page.mouse.down()
        box = handle.bounding_box()
        page.mouse.move(box["x"] + 400, box["y"], steps=25)
        expect(picture).not_to_have_attribute("src", before)  # The button is still down.
        page.mouse.up()
        expect(shown(page, "[role=status]").get_by_text("Σ =")).to_contain_text("Not valid")
        handle.press("ArrowLeft")
        expect(shown(page, "[role=status]").get_by_text("Σ =")).to_contain_text("0.1140")
        assert not shown(page, "[data-mime-type='application/vnd.jupyter.stderr']").count()
        assert not page.get_by_text("Jupyter news").count()

        handle.press("Control+s")
        saved = scratch / "course/lessons/01_covariance.ipynb"
        expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
        wait_for(lambda: b'"execution_count": 2' in saved.read_bytes())
        restart(page)
        open_notebook(page, link, "lessons/01_covariance.ipynb")
        still = shown(page, ".cov-still")
        expect(still).to_contain_text("choose Run → Run All Cells")
        expect(still.get_by_role("img")).to_be_visible()
        assert not page.get_by_text("model not found").count()
        shown(page, ".cm-content").get_by_text("OneMatrix").click()
        page.keyboard.press("Shift+Enter")  # This cell alone, as a hurried learner would.
        expect(picture).to_be_visible()
        menu(page, "File", "Save Notebook")

        open_notebook(page, link, "exercises/01_covariance.ipynb")
        run_all(page)
        answer, check = (shown(page, ".jp-CodeCell").nth(k) for k in (1, 2))
        expect(check).to_contain_text("not answered yet")
        for value, verdict in [("-0.02016", "multiplied the variances"), ("-84 / 1000", "✓ right")]:
            answer.locator(".cm-content").fill(f"yield_covariance = {value}")
            for _ in range(2):
                page.keyboard.press("Shift+Enter")
            expect(check).to_contain_text(verdict)
        assert {host for host in hosts if "." in host} == {"127.0.0.1"}


@needs_chromium
def test_records_made_in_jupyterlab(tmp_path):
    path = "exercises/01_covariance.ipynb"
    sheet = answered(spread_at_four="spread_at_four = 0.49", largest_covariance=None)
    file = save(tmp_path / "course" / path, sheet)
    with lab(tmp_path) as link, window(height=8000) as page:
        open_notebook(page, link, path)
        run_all(page)
        score = shown(page, ".jp-CodeCell").filter(has_text="sheet.score()")
        expect(score).to_contain_text("7 of 10")
        answer, check = (shown(page, ".jp-CodeCell").nth(k) for k in (9, 10))
        answer.locator(".cm-content").fill("largest_covariance = 0.35")
        for _ in range(2):
            page.keyboard.press("Shift+Enter")
        expect(check).to_contain_text("✓ right")
        menu(page, "File", "Save Notebook")
        wait_for(lambda: "largest_covariance: ✓".encode() in file.read_bytes())
        wait_for(lambda: file.read_bytes().endswith(b"}\n"))
        handed_in = json.loads(file.read_bytes())

        # The same kernel, with a sheet that has lost all answers but one.
        others = {q.name: None for q in bank.questions("01") if q.name != "reading_parts"}
        save(file, answered(**others))
        menu(page, "File", "Reload Notebook from Disk")
        expect(answer).to_contain_text("largest_covariance = ...")
        score.locator(".cm-content").click()
        menu(page, "Run", "Run Selected Cell")
        expect(score).to_contain_text("2 of 10")
        expect(score).to_contain_text("not run yet")
    assert grade(tmp_path, {"ana.ipynb": handed_in}).scores() == {"ana": "8"}
