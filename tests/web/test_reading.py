"""The site as a visitor with a phone reads it."""

import re
import subprocess
import zipfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from built import LOWEST_CONTRAST, ROOT, SITE, pages, visit
from playwright.sync_api import expect
from waiting import wait_for

from covcourse.authoring import notebooks

COURSE = pages("lessons") + pages("exercises")
REFERENCE = [f"docs/{path.stem}.html" for path in sorted(ROOT.glob("docs/*.md"))]
REFERENCE += ["reference.html", "download.html"]
NEEDS_A_KERNEL = re.compile(
    r"Shift\+Enter|Run All|ModuleNotFoundError|[Rr]estart the kernel|Replace (the dots|each line)"
    r"|(?<!design before you )\b[Rr]un (it|them|all|the cells?|the next|the check)\b"
    r"|\b[Rr]un (this|that|its|each) cell\b"
    r"|[Rr]unning this cell|run the template|(?<!design )before you run"
    r"|letter in quotes|hand this in|start\.py|<!--"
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
    with suppress(AssertionError):  # Wide formulas shrink just after they come into view.
        wait_for(lambda: not phone.evaluate(CUT_OFF), seconds=60)
    assert phone.evaluate(CUT_OFF) == []
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
    assert phone.locator("mjx-merror").all_text_contents() == []
    if name in COURSE:
        text = phone.locator("article").inner_text()
        assert [match[0] for match in NEEDS_A_KERNEL.finditer(text)] == []
        assert "\\(" not in text and "$$" not in text
        for mode in ("light", "dark"):
            phone.evaluate("(mode) => document.documentElement.dataset.theme = mode", mode)
            contrast, element = phone.evaluate(LOWEST_CONTRAST) or (21, "")
            assert contrast > 3, (mode, element)


@pytest.mark.parametrize("name", pages("lessons"))
def test_every_prompt_is_in_view_and_its_answer_is_not(phone, name):
    cells = notebooks.read(ROOT / name.replace(".html", ".ipynb")).cells
    count = sum(len(re.findall(r"^\*\*Predict", cell.source, re.M)) for cell in cells)
    visit(phone, name)
    assert phone.locator("p > strong:first-child:visible", has_text="Predict").count() >= count
    assert phone.locator("details.answer:not([open]):visible").count() == count
    assert not phone.locator("details.answer :is(h2, h3, .cov-explorer)").count()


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
    drawer.get_by_text("Key points").tap()
    expect(drawer).to_be_hidden()
    expect(phone.locator("h2", has_text="Key points")).to_be_in_viewport()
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


@pytest.mark.parametrize(
    ("query", "page"),
    [("singular fit", "lessons/09"), ("eigvalsh", "lessons/04"), ("bubblewrap", "docs/grading-")],
)
def test_a_search_result_opens_at_the_match(phone, query, page):
    visit(phone, f"search.html?q={query}")
    phone.locator(f"#search-results li:has(.context) a[href^='{page}']").first.tap()
    match = phone.locator(":target")
    expect(match).to_contain_text(query)
    phone.evaluate("MathJax.startup.promise")
    expect(match).to_be_in_viewport()


def test_a_short_word_does_not_stand_in_for_a_long_one(phone):
    visit(phone, "search.html?q=Pareto k")
    expect(phone.locator("#search-results")).to_contain_text("Search finished")
    links = phone.locator("#search-results li > a").evaluate_all("(all) => all.map((a) => a.href)")
    assert links
    for link in links:
        assert "Pareto" in Path(url2pathname(urlsplit(link).path)).read_text("utf-8"), link


def test_printed_findings_wrap_and_wide_figures_can_be_read(phone):
    visit(phone, "lessons/13_finding_a_correlation.html")
    open_all_folds(phone)
    findings = phone.locator(".cell_output pre", has_text="simulated studies").first
    assert findings.evaluate("(pre) => pre.scrollWidth <= pre.clientWidth")
    visit(phone, "lessons/05_lkj.html")
    open_all_folds(phone)
    assert phone.locator(".wide-figure img").first.bounding_box()["width"] > 600


def test_the_contents_list_every_page_and_follow_the_parts_of_lesson_00(phone):
    visit(phone, "index.html")
    listed = phone.locator(".bd-docs-nav a").evaluate_all("(links) => links.map((a) => a.href)")
    assert {f"{SITE.as_uri()}/{name}" for name in COURSE + REFERENCE} <= set(listed)
    last_part = phone.locator("article .toctree-wrapper", has_text="Part 3")
    expect(last_part.get_by_role("link").first).to_contain_text("10 · Your own model")


def test_exported_code_can_be_copied(phone):
    visit(phone, "lessons/10_your_model.html")
    open_all_folds(phone)
    phone.context.grant_permissions(["clipboard-read", "clipboard-write"])
    output = phone.locator(".cell_output .highlight", has_text="lkj").first
    output.hover()
    output.locator("button.copybtn").click()
    code = output.locator("pre").inner_text().strip()
    wait_for(lambda: phone.evaluate("navigator.clipboard.readText()").strip() == code)


def test_the_download_is_the_course(phone):
    visit(phone, "index.html")
    phone.locator("article").get_by_role("link", name="get the notebooks").tap()
    command = re.search(r"```sh\n(.*?) +#", (ROOT / "README.md").read_text("utf-8"))[1]
    expect(phone.locator("article pre").first).to_have_text(command)
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Download the course").tap()
    with zipfile.ZipFile(download.value.path()) as archive:
        files = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
    packed = {name.removeprefix("covcourse/") for name in files}
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")
    left_out = re.compile(r"\.github/|\.gitattributes|$")
    assert packed == {name for name in tracked if not left_out.match(name)}


def test_a_sheet_shows_what_its_set_up_cell_defines(phone):
    visit(phone, "exercises/12_project.html")
    expect(phone.locator(".cell_input", has_text="trial = {")).to_be_visible()
    expect(phone.locator("article")).not_to_contain_text("Sheet(")


def test_no_page_has_a_placeholder_for_the_address():
    for path in SITE.rglob("*.html"):
        assert not re.search("REPOSITORY_URL|OWNER/", path.read_text("utf-8")), path
