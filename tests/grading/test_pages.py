"""What the pages and spreadsheets say, and how the pages look on a phone."""

import html

import pytest
from browser import CHROMIUM, window
from classroom import add_marks, answered, canvas, checked, grade, scoring

from covcourse import bank

needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on PATH")
CHOSEN = r"A. $\tau_1$, the covariance and $\rho$."
LONG = "Maximiliane" * 8


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    hostile = {
        "yield_covariance": "yield_covariance = '<img src=x>'",
        "reading_parts": "reading_parts = [123456.789] * 50",
        "build_covariance": f"def build_covariance(tau, R):\n    raise ValueError('<i>{LONG}')",
        "largest_covariance": "=1+1\nlargest_covariance = 1",
    }
    files = {
        "ana": scoring(0),
        "bo": scoring(2),
        "cy": scoring(10),
        LONG: checked(answered(**hostile)),
    }
    files |= dict.fromkeys(["=1+1", "x;@SUM(1)", "<script>Zoë", "Ana"], scoring(10))
    named = {f"{name}/x.ipynb": sheet for name, sheet in files.items()}
    named["cy/y.ipynb"] = checked(answered("02", clinic_scale="clinic_scale = cp.half_normal(8)"))
    return grade(tmp_path_factory.mktemp("class"), named, name="in.zip")


def test_feedback_has_titles_and_answers_and_no_word_of_hints(outcome):
    page = outcome.page("bo")
    assert all(question.title in page for question in bank.questions("01"))
    for answer in ("[36, 2.25, 0.4]", "0.49", CHOSEN, "-0.084"):
        assert f"<pre>{answer}</pre>" in page
    assert "return R</pre>" in page and "<pre>halfnorm(scale=8)</pre>" in outcome.page("cy")
    all_wrong = outcome.page("ana.2").partition("<body>")[2]
    assert "not a mistake I recognise" in all_wrong and "hint" not in all_wrong.lower()
    assert "0.35" not in all_wrong and "-0.084" not in all_wrong


def test_feedback_lists_a_models_priors_by_name(tmp_path):
    outcome = grade(tmp_path, {"dee/x.ipynb": checked(answered("12"))}, name="in.zip")
    page = html.unescape(outcome.page("dee"))
    assert "beta={'Intercept': " in page and "None(" not in page


def test_the_report_shows_what_was_chosen_and_typed(outcome):
    report = " ".join(outcome.page().split())
    assert f"<b>2 students</b> chose:</p> <pre>{CHOSEN}</pre>" in report
    assert '<pre>0.49</pre> <p class="text">Our reply: That is the variance' in report
    assert "no known mistake:</p> <pre>123</pre>" in report
    assert "Checking a covariance matrix" in report
    scores = [row["score"] for row in outcome.rows("questions") if row["student"] == "bo"]
    assert scores == ["1", "0", "0", "0", "1", "0"]


def test_a_slip_that_we_name_is_no_unknown_mistake(tmp_path):
    slips = {"ana": "0,7", "bo": "0,49", "cy": "7^2", "di": "'0.7'"}
    files = {
        f"{name}.ipynb": checked(answered(spread_at_four=f"spread_at_four = {typed}"))
        for name, typed in slips.items()
    }
    report = " ".join(grade(tmp_path, files).page().split())
    assert "no known mistake" not in report and "^ is not a power" in report
    assert "<b>2 students</b> gave:</p> <pre>[0, 7]</pre> <pre>[0, 49]</pre>" in report


def test_an_answer_that_was_overruled_is_counted_once(tmp_path):
    add_marks(grade(tmp_path, {"ana.ipynb": scoring(8)}).out, ["ana", "1", "spread_at_four", 2, ""])
    report = grade(tmp_path, {"ana.ipynb": scoring(8)}).page()
    assert report.count("1 of 1 right") == 6 and "gave:" not in report


def test_feedback_names_the_file_that_counted(tmp_path):
    outcome = grade(tmp_path, {"ana.ipynb": scoring(8)[:3000], "ana (1).ipynb": scoring(8)})
    assert "Used ana (1).ipynb. Nothing else counts: ana.ipynb is a damaged" in outcome.page("ana")


def test_a_pdf_is_not_graded_and_not_also_missing(tmp_path):
    files = {"Ana/1.ipynb": scoring(5), "Ana/2.ipynb": checked(answered("02")), "Bo/x.pdf": b"%PDF"}
    outcome = grade(tmp_path, files, book=canvas({1: "Ana", 2: "Bo"}, ["Sheet 1", "Sheet 2"]))
    assert len(outcome.lines("Not graded")) == 1 and not outcome.lines("No submission")


def test_pages_have_the_gradebooks_name_and_no_backticks(tmp_path):
    sheet = checked(answered(build_covariance="build_covariance = 3"))
    outcome = grade(tmp_path, {"liana_1_91_x.ipynb": sheet}, book=canvas({1: "Li, Ana"}))
    page, report = outcome.page("liana"), outcome.page()
    assert "Feedback for Li, Ana" in page and ">Li, Ana</a>" in report
    assert "made with <code>def</code>" in page and "`" not in page + report


def test_students_text_stays_text(outcome):
    for name in ("grades", "questions", "files"):
        assert (outcome.out / f"{name}.csv").read_bytes().startswith(b"\xef\xbb\xbf")
        rows = outcome.rows(name)
        assert {"'=1+1", "x;'@SUM(1)", "<script>Zoë"} <= {row["student"] for row in rows}
        assert not any(cell.startswith("=") for row in rows for cell in row.values())
    pages = list(outcome.out.rglob("*.html"))
    assert len({page.name.casefold() for page in pages}) == 9
    for page in pages:
        assert not any(tag in page.read_text("utf-8") for tag in ("<script>", "<img src=x", "<i>"))


BEYOND_THE_SCREEN = """[...document.querySelectorAll('body *')]
    .filter(e => e.getBoundingClientRect().right > innerWidth
        || e.scrollWidth > e.clientWidth + 1 && getComputedStyle(e).display != 'inline'
        || parseFloat(getComputedStyle(e).fontSize) < 11)
    .map(e => e.outerHTML.slice(0, 80))"""


@needs_chromium
def test_the_pages_fit_a_phone(outcome):
    with window(width=390, height=800) as page:
        for name in (f"feedback/{LONG[:60]}.html", "feedback/bo.html", "report.html"):
            page.goto((outcome.out / name).as_uri())
            assert page.evaluate(BEYOND_THE_SCREEN) == []
            assert page.locator("p.text").first.bounding_box()["width"] > 300
        scores = page.locator("table td.short").all()
        assert scores and all(cell.bounding_box()["width"] < 130 for cell in scores)
        assert page.locator("table td").first.bounding_box()["width"] > 200
