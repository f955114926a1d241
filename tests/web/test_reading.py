"""The site as a visitor with a phone reads it."""

import re
import subprocess
import zipfile

import pytest
from built import ROOT, SITE, pages, visit
from playwright.sync_api import expect

from covcourse.authoring import notebooks

COURSE = pages("lessons") + pages("exercises")
REFERENCE = [f"docs/{name}.html" for name in ("cheatsheet", "glossary", "library", "models")]
REFERENCE += ["reference.html"]
NEEDS_A_KERNEL = re.compile(
    r"Shift\+Enter|Run All|ModuleNotFoundError|[Rr]estart the kernel|Replace (the dots|each line)"
    r"|\b[Rr]un (it|them|all|the cells?|the next|the check|(this|that|its|each) cell)\b"
    r"|before you run|letter in quotes|hand this in|start\.py|<!--"
)
CUT_OFF = """() => [...document.querySelectorAll("article mjx-math")].filter((formula) => {
    const box = formula.getBoundingClientRect();
    const parent = formula.closest(".pst-scrollable-table-container, article");
    const frame = parent.getBoundingClientRect();
    return box.left < frame.left - 1 || box.right > Math.min(frame.right + 1, 390);
}).map((formula) => formula.parentNode.textContent)"""


def open_all_folds(page):
    page.evaluate("document.querySelectorAll('article details').forEach((d) => d.open = true)")


@pytest.mark.parametrize("name", COURSE + REFERENCE)
def test_a_page_fits_a_phone_and_asks_for_nothing_that_it_cannot_do(phone, name):
    visit(phone, name)
    open_all_folds(phone)
    for _ in range(50):  # Wide formulas shrink just after they come into view.
        if not phone.evaluate(CUT_OFF):
            break
        phone.wait_for_timeout(100)
    assert phone.evaluate(CUT_OFF) == []
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
    assert phone.locator("mjx-merror").all_text_contents() == []
    if name in COURSE:
        text = phone.locator("article").inner_text()
        assert [match[0] for match in NEEDS_A_KERNEL.finditer(text)] == []
        assert "\\(" not in text and "$$" not in text


@pytest.mark.parametrize("name", pages("lessons"))
def test_every_prompt_is_in_view_and_its_answer_is_not(phone, name):
    cells = notebooks.read(ROOT / name.replace(".html", ".ipynb")).cells
    count = sum(len(re.findall(r"^\*\*Predict", cell.source, re.M)) for cell in cells)
    visit(phone, name)
    assert phone.locator("p > strong:first-child:visible", has_text="Predict").count() >= count
    assert phone.locator("details.answer:not([open]):visible").count() == count
    assert not phone.locator("details.answer :is(h2, h3, .cov-explorer)").count()


@pytest.mark.parametrize("name", pages("lessons"))
def test_every_explorer_moves(phone, name):
    source = (ROOT / name.replace(".html", ".ipynb")).read_text("utf-8")
    visit(phone, name)
    explorers = phone.locator(".cov-explorer").all()
    assert len(explorers) == source.count("cov-explorer cov-still")
    for explorer in explorers:
        picture = explorer.locator("img").first
        control = explorer.locator(":is([type=range], select):enabled:visible").first
        before = picture.get_attribute("src")
        control.press("ArrowUp" if control.get_attribute("type") else "ArrowDown")
        expect(picture).not_to_have_attribute("src", before)


def test_an_answer_opens_on_a_tap(phone):
    visit(phone, "lessons/01_covariance.html")
    explanation = phone.get_by_text("At birth the two are alike")
    picture = phone.locator("img[alt*='draw together']")
    expect(explanation).to_be_hidden()
    expect(picture).to_be_hidden()
    assert picture.get_attribute("alt") not in phone.locator("article").inner_text()
    expect(phone.locator("pre", has_text='print("D * R * D ="')).to_be_visible()
    phone.locator("details.answer > summary").first.tap()
    expect(explanation).to_be_visible()
    expect(picture).to_be_visible()


def test_the_contents_drawer_closes_after_a_tap(phone):
    visit(phone, "lessons/01_covariance.html")
    phone.locator("button.secondary-toggle:visible").tap()
    drawer = phone.locator("#pst-secondary-sidebar-modal")
    drawer.get_by_text("Common mistakes").tap()
    expect(drawer).to_be_hidden()
    expect(phone.locator("h2", has_text="Common mistakes")).to_be_in_viewport()
    phone.locator("button.primary-toggle:visible").tap()
    phone.locator("dialog[open] a.current").tap()
    expect(phone.locator("dialog[open]")).to_have_count(0)


@pytest.mark.parametrize("word", ["determinant", "covariance"])  # The second is in titles too.
def test_search_excerpts_show_the_text(phone, word):
    visit(phone, f"search.html?q={word}")
    expect(phone.locator("#search-results")).to_contain_text("Search finished")
    lessons = phone.locator("#search-results li:has(a[href^='lessons/']) .context")
    expect(lessons.filter(has_text=word).nth(2)).to_be_visible()
    expect(phone.locator("#search-results")).not_to_contain_text("\\(")
    for excerpt in lessons.all_inner_texts():
        assert not re.search(r"Contents|\.pdf|Light\s+Dark|Toggle", excerpt)


def test_exported_code_can_be_copied(phone):
    visit(phone, "lessons/10_your_model.html")
    open_all_folds(phone)
    phone.context.grant_permissions(["clipboard-read", "clipboard-write"])
    output = phone.locator(".cell_output .highlight", has_text="lkj").first
    output.hover()
    output.locator("button.copybtn").click()
    copied = phone.evaluate("navigator.clipboard.readText()")
    assert copied.strip() == output.locator("pre").inner_text().strip()


def test_the_download_is_the_course(phone):
    visit(phone, "index.html")
    phone.locator("article").get_by_role("link", name="get the notebooks").tap()
    command = re.search(r"```sh\n(.*?) +#", (ROOT / "README.md").read_text("utf-8"))[1]
    expect(phone.locator("article pre")).to_have_text(command)
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Download the course").tap()
    with zipfile.ZipFile(download.value.path()) as archive:
        packed = {name.removeprefix("covcourse/") for name in archive.namelist()}
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")
    assert {name for name in tracked if name and not name.startswith(".git")} <= packed
    assert not any(re.search(r"\.venv|__pycache__|my-course/|^site/", name) for name in packed)


def test_the_site_is_small_and_has_no_solutions():
    assert sum(path.stat().st_size for path in SITE.rglob("*")) < 100 * 2**20
    for name in pages("exercises"):
        assert "Worked solution" not in (SITE / name).read_text("utf-8")
