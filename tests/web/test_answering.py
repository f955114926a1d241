"""Questions that check themselves on the page."""

import pytest
from built import pages, visit
from playwright.sync_api import expect

from covcourse import bank
from covcourse.exercises.sheet import WORDS
from covcourse.questions import Choice, Number

SUBMIT = """(form, answers) => answers.map((answer) => {
    form.elements.answer.value = answer;
    form.requestSubmit();
    return form.querySelector("[role=status]").textContent;
})"""


def attempts(question):
    """Return right answers, near misses, and each known mistake whole and rounded."""
    if isinstance(question, Choice):
        return list(question.options)
    factors = (1, 1.004, 0.996, 1.006, 1.04, -1, 100, 0, 7.77)
    values = [[factor * x for x in question.answer] for factor in factors]
    for ranges, _ in question.rules():
        values.append([(allowed[0][0] + allowed[0][1]) / 2 for allowed in ranges])
    values += [[float(f"{x:.2g}") for x in value] for value in values]
    return [value if len(value) > 1 else value[0] for value in values]


@pytest.mark.parametrize("name", pages("exercises"))
def test_the_page_says_what_the_notebook_says(phone, name):
    visit(phone, name)
    questions = bank.questions(name.removeprefix("exercises/").partition("_")[0])
    on_page = [question for question in questions if isinstance(question, Number | Choice)]
    assert phone.locator("form.question").count() == len(on_page)
    assert phone.get_by_text("needs the notebook").count() == len(questions) - len(on_page)
    for question in on_page:
        answers = attempts(question)
        verdicts = [question.judge({"value": answer}) for answer in answers]
        said = phone.locator(f"form#{question.name}").evaluate(SUBMIT, list(map(str, answers)))
        assert said == [f"{WORDS[verdict.status]}\n{verdict.message}" for verdict in verdicts]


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


TYPED = {
    "spread_at_four": {  # The answer is 0.7.
        **dict.fromkeys([" .7 ", "7e-1", "7E-1", "+0.70", "[0.7]", "np.sqrt(0.49)"], "✓"),
        **dict.fromkeys(["0.49^0.5", "0.49**.5", "1 − 0.3", "2.8 / 2 / 2", "1 - .2 - .1"], "✓"),
        **dict.fromkeys(["-2**2 + 4.7", "1.4 * 2**-1", "2**3**2 * 0.7 / 512", "7 × (.3-.2)"], "✓"),
        "exp(log(1.4)) * math.asin(1) / pi": "✓",
        "": "not answered",
        "0,7": "write 0.5, not 0,5",
        "sqrt(0,49)": "decimal point",
        "70%": "percentage",
        "0.7 kg": "cannot read “kg”",
        "0 .7": "cannot read “.7”",
        "(0.7": "unfinished",
        "sqrt(-1)": "no value",
        "1/0": "no value",
        "constructor(0.7)": "cannot read",
        "<b>0.7</b>": "cannot read “<”",
    },
    "reading_parts": {
        **dict.fromkeys(["[6, 1.5, 0.4]", "6,1.5,0.4", "(2+4), 1.5, 3.6/(6*1.5)"], "✓"),
        "6, 1,5, 0,4": "list of 3 numbers, but I found 5",
        "6": "list of 3 numbers, but I found 1",
        "(6, 1.5, 0.4)": "✓",
    },
}


@pytest.mark.parametrize("name", TYPED)
def test_answers_as_people_type_them(phone, name):
    visit(phone, "exercises/01_covariance.html")
    said = phone.locator(f"form#{name}").evaluate(SUBMIT, list(TYPED[name]))
    for (typed, expected), verdict in zip(TYPED[name].items(), said, strict=True):
        assert expected in verdict, typed
