"""Questions that check themselves on the page, and remember their answers."""

import pytest
from built import pages, visit
from playwright.sync_api import expect
from typed import SUBMIT, TYPED, as_in_the_notebook, on_page

from covcourse import bank
from covcourse.questions import Choice

FIRST, SECOND = pages("exercises")[:2]


@pytest.mark.parametrize("name", pages("exercises"))
def test_the_page_says_what_the_notebook_says(phone, name):
    visit(phone, name)
    questions, others = on_page(name)
    assert phone.locator("form.question").count() == len(questions)
    assert phone.get_by_text("cannot check this answer").count() == others
    for question in questions:
        expected = as_in_the_notebook(question)
        said = phone.locator(f"form#{question.name}").evaluate(SUBMIT, list(expected))
        assert said == list(expected.values())


@pytest.mark.parametrize("name", pages("exercises"))
def test_each_question_has_its_worked_solution_folded(phone, name):
    visit(phone, name)
    questions = bank.questions(name.removeprefix("exercises/").partition("_")[0])
    folds = phone.locator("section:has(> h2) > details.solution").all()
    for fold, question in zip(folds, questions, strict=True):
        assert fold.inner_text().strip() == "Worked solution"
        fold.locator("summary").tap()
        if isinstance(question, Choice):
            expect(fold).to_contain_text(f"The answer is {question.answer}.")
        else:
            expect(fold.locator("pre")).to_have_text(question.code)


def test_a_function_s_solution_has_a_result_to_check_by_eye(phone):
    visit(phone, "exercises/13_finding_a_correlation.html")
    # The noise's variances are 900 and 2025, so Sigma + N has the determinant 4,275,000.
    expect(phone.locator("details.solution", has_text="def shrunk_effects")).to_contain_text(
        "shrunk_effects([60, 0], [[900, 300], [300, 400]]) gives [29.37, 8.526]"
    )


def test_answering_by_keyboard_and_by_touch(phone):
    visit(phone, "exercises/01_covariance.html")
    number, choice = phone.locator("form#yield_covariance"), phone.locator("form#after_new_units")
    phone.get_by_label("yield_covariance").fill("-0.02016")
    phone.keyboard.press("Enter")
    expect(number).to_contain_text("variances")
    phone.get_by_label("yield_covariance").fill("0.8 * 0.3 * -0.35")
    expect(number.locator("[role=status]")).to_be_empty()
    phone.keyboard.press("Enter")
    expect(number).to_contain_text("✓ right")
    for letter, verdict in [("A", "no units"), ("C", "✓ right")]:
        choice.get_by_label(letter, exact=True).tap()
        choice.get_by_role("button").tap()
        expect(choice).to_contain_text(verdict)
    expect(phone.locator("#score")).to_contain_text("2 of the 7 points")


@pytest.mark.parametrize("name", TYPED)
def test_answers_as_people_type_them(phone, name):
    visit(phone, "exercises/01_covariance.html")
    said = phone.locator(f"form#{name}").evaluate(SUBMIT, list(TYPED[name]))
    for (typed, expected), verdict in zip(TYPED[name].items(), said, strict=True):
        assert expected in verdict, typed


def answer_some(page):
    """Leave a right number, a right choice, and a right number that has not been checked."""
    visit(page, FIRST)
    page.get_by_label("spread_at_four").fill("1.4 / 2")
    page.keyboard.press("Enter")
    page.locator("form#after_new_units").get_by_label("C", exact=True).tap()
    page.locator("form#after_new_units").get_by_role("button").tap()
    page.get_by_label("reading_parts").fill("6 1.5 0.4")


def test_answers_and_the_score_survive_a_reload(phone):
    answer_some(phone)
    score = phone.locator("#score").inner_text()
    assert "have 0" not in score
    phone.reload()
    expect(phone.locator("#score")).to_have_text(score)
    expect(phone.get_by_label("spread_at_four")).to_have_value("1.4 / 2")
    expect(phone.locator("form#after_new_units").get_by_label("C", exact=True)).to_be_checked()
    expect(phone.get_by_label("reading_parts")).to_have_value("6 1.5 0.4")
    expect(phone.locator("form#reading_parts [role=status]")).to_be_empty()


def test_format_1_is_read_and_a_damaged_entry_is_passed_over(phone):
    visit(phone, FIRST)
    stored = {"spread_at_four": '{"answer": "0.7", "checked": true}', "reading_parts": "{"}
    for name, entry in stored.items():
        phone.evaluate(f"(entry) => localStorage['covcourse-answer-1:{name}'] = entry", entry)
    phone.reload()
    expect(phone.locator("form#spread_at_four")).to_contain_text("✓ right")
    expect(phone.get_by_label("reading_parts")).to_have_value("")


def test_clearing_one_sheet_and_then_all(phone):
    visit(phone, SECOND)
    phone.evaluate("localStorage['another site'] = 'stays'")
    phone.locator(".typed input").first.fill("12")
    answer_some(phone)
    phone.once("dialog", lambda question: question.dismiss())
    phone.get_by_role("button", name="Clear this sheet").tap()
    expect(phone.get_by_label("spread_at_four")).to_have_value("1.4 / 2")
    phone.on("dialog", lambda question: question.accept())
    phone.get_by_role("button", name="Clear this sheet").tap()
    expect(phone.locator("#score")).to_contain_text("You have 0 of")
    expect(phone.locator("form.question :checked")).to_have_count(0)
    visit(phone, SECOND)
    expect(phone.locator(".typed input").first).to_have_value("12")
    visit(phone, FIRST)
    expect(phone.get_by_label("spread_at_four")).to_have_value("")
    phone.get_by_role("button", name="Clear all sheets").tap()
    visit(phone, SECOND)
    expect(phone.locator(".typed input").first).to_have_value("")
    assert phone.evaluate("localStorage['another site']") == "stays"


def test_a_browser_that_keeps_nothing_says_so_and_still_checks(phone):
    visit(phone, FIRST)
    phone.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    phone.get_by_label("spread_at_four").fill("0.7")
    phone.keyboard.press("Enter")
    expect(phone.locator("form#spread_at_four")).to_contain_text("✓ right")
    expect(phone.locator("#keeping")).to_contain_text("does not let the page keep")
