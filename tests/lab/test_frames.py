"""The explorers on a static page, opened from disk."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from browser import CHROMIUM, window, write_notebook
from explorer_page import PROJECTOR, control, expect_setting, find, try_everything, write_page
from PIL import Image
from playwright.sync_api import expect

from covcourse import explorers
from covcourse.authoring import notebooks
from covcourse.authoring.frames import recording

needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on PATH")
CONF = """
extensions = ["myst_nb", "covcourse.authoring.frames"]
nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
html_theme = "sphinx_book_theme"
mathjax_path = "none.js"
"""
# Pictures always come a while after their sentences, so no test can pass by being on a fast disk.
SLOW_LINE = """window.Image = class extends Image {
    set src(address) { setTimeout(() => { super.src = address; }, 60); }
};"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Build two real lessons: one with a small explorer, and one with a large one."""
    source = tmp_path_factory.mktemp("José's site")
    (source / "lessons").mkdir()
    for number, name in [("09", "small"), ("10", "large")]:
        shutil.copy(notebooks.sheet_path(number, "lessons"), source / f"lessons/{name}.ipynb")
    (source / "conf.py").write_text(CONF)
    (source / "index.md").write_text("# Lessons")
    subprocess.run([sys.executable, "-m", "sphinx", "-Q", source, source / "site"], check=True)
    return source / "site"


@pytest.fixture(scope="module")
def chromium():
    with window() as page:
        yield page.context.browser


@pytest.fixture
def visit(chromium):
    def visit(path, **options):
        page = chromium.new_page(**options)
        page.add_init_script(SLOW_LINE)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path.as_uri())
        return page

    errors = []
    yield visit
    for context in chromium.contexts:
        context.close()
    assert not errors


def film(folder):
    return json.loads(re.search(r"\((.*)\)", (folder / "frames.js").read_text("utf-8"))[1])


def test_a_small_explorer_has_every_setting(site):
    folder = site / "_explorers/lessons/small-1"
    frames, explorer = film(folder)["frames"], explorers.PriorAndData()
    assert len(frames) == len(list(folder.glob("*.webp"))) == 15 * 7 * 2
    explorer.set(eta=0.3, subjects=4)
    assert frames["0.3|4|0"]["sentence"] == explorer.result.sentence
    with Image.open(folder / frames["0.3|4|0"]["file"]) as saved:
        assert abs(np.asarray(saved, dtype=int) - explorer.canvas.image()).max() <= 4


def test_an_explorer_gets_what_the_cells_above_it_made(tmp_path):
    (tmp_path / "size.txt").write_text("0.35")
    sources = [
        "from pathlib import Path\nsize = Path('size.txt').read_text()",
        "from covcourse import explorers\nshown = explorers.Shape()\n"
        "shown.alt = f'from {size}'\nshown",
    ]
    write_notebook(tmp_path / "lesson.ipynb", sources)
    assert "from 0.35" in recording.record_cell(tmp_path / "lesson.ipynb", 1, tmp_path, ".")


@needs_chromium
@pytest.mark.parametrize("name", explorers.__all__)
def test_every_explorer_moves(name, visit, tmp_path):
    explorer = getattr(explorers, name)()
    assert len(recording.settings(explorer)) < 1000  # About 30 MiB of a site of at most 100.
    try_everything(find(visit(write_page(explorer, tmp_path)), name), explorer)


@needs_chromium
@pytest.mark.parametrize("viewport", [PROJECTOR, {"width": 390, "height": 700}])
@pytest.mark.parametrize(("lesson", "name"), [("small", "PriorAndData"), ("large", "Workbench")])
def test_a_lesson_on_a_projector_and_a_phone(site, visit, lesson, name, viewport):
    page = visit(site / f"lessons/{lesson}.html", viewport=viewport)
    try_everything(find(page, name), getattr(explorers, name)())
    assert not re.search("still picture|Run All", find(page, name).inner_text())


@needs_chromium
def test_frames_load_on_demand_and_follow_a_finger(site, visit):
    path, explorer = site / "lessons/small.html", explorers.PriorAndData()
    page, loaded = visit(site / "index.html", has_touch=True), set()
    page.on("request", lambda request: loaded.update(re.findall(r"\d+\.webp", request.url)))
    page.goto(path.as_uri())
    assert loaded == {"0.webp"}
    view = find(page, "PriorAndData")
    control(view, explorer, "subjects").tap(position={"x": 4, "y": 13})
    expect_setting(view, explorer, {"eta": 1, "subjects": 3, "zero": 0})
    control(view, explorer, "eta").tap(position={"x": 4, "y": 13})
    expect_setting(view, explorer, {"eta": 0.1, "subjects": 3, "zero": 0})
    frame = film(site / "_explorers/lessons/small-1")["frames"]["0.1|3|0"]
    assert view.get_by_role("img").get_attribute("src").endswith(f"/{frame['file']}")
    assert len(loaded) <= 15 + 7 + 2


@needs_chromium
def test_a_large_explorer_offers_only_what_it_has(site, visit):
    page, bench = visit(site / "lessons/large.html"), explorers.Workbench()
    view = find(page, "Workbench")
    expect(view.locator(":is(input, select):enabled")).to_have_count(1)
    control(view, bench, "high1").press("Home")  # Below the interval's lower end.
    expect(view.get_by_role("alert")).to_contain_text("cannot run from 0.05 to 0.01")
    expect(control(view, bench, "high1")).to_have_attribute("aria-valuetext", "0.25")
    view.locator("button[data-move=system]").click()
    control(view, bench, "system").select_option("PyMC")
    expect(view.get_by_role("region")).to_contain_text("pm.LogNormal")


@needs_chromium
def test_a_frame_that_fails_to_load_is_not_passed_over(site, visit):
    page, explorer = visit(site / "lessons/small.html"), explorers.PriorAndData()
    folder = site / "_explorers/lessons/small-1"
    picture = folder / film(folder)["frames"]["15|18|0"]["file"]
    away = picture.rename(folder / "away")
    view = find(page, "PriorAndData")
    control(view, explorer, "eta").press("End")
    expect(view.get_by_role("alert")).to_contain_text("did not load")
    expect(control(view, explorer, "eta")).to_have_attribute("aria-valuetext", "1")
    away.rename(picture)
    control(view, explorer, "eta").press("End")
    expect_setting(view, explorer, {"eta": 15, "subjects": 18, "zero": 0})
