"""Answers to type into the page, and what it must say to them."""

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


def on_page(name):
    """Return the questions that the sheet's page must check, and how many others there are."""
    questions = bank.questions(name.removeprefix("exercises/").partition("_")[0])
    checked = [question for question in questions if isinstance(question, Number | Choice)]
    return checked, len(questions) - len(checked)


def as_in_the_notebook(question):
    """Return what the notebook's check says to each attempt, by the attempt's text."""
    verdicts = {str(answer): question.judge({"value": answer}) for answer in attempts(question)}
    said = {text: f"{WORDS[one.status]}\n{one.message}" for text, one in verdicts.items()}
    return {text: words.replace("`", "") for text, words in said.items()}


TYPED = {
    "spread_at_four": {  # The answer is 0.7.
        **dict.fromkeys([" .7 ", "7e-1", "7E-1", "+0.70", "[0.7]", "np.sqrt(0.49)"], "✓"),
        **dict.fromkeys(["0.49^0.5", "0.49**.5", "1 − 0.3", "2.8 / 2 / 2", "1 - .2 - .1"], "✓"),
        **dict.fromkeys(["-2**2 + 4.7", "1.4 * 2**-1", "2**3**2 * 0.7 / 512", "7 × (.3-.2)"], "✓"),
        "exp(log(1.4)) * math.asin(1) / pi": "✓",
        **dict.fromkeys(["ln(4) / LN(2) * 0.35", "√0.49", "√(0.7²)", "7 x 10⁻¹", "1 -0.3"], "✓"),
        **dict.fromkeys(["spread_at_four = 0.7", "x <- 1.4 ÷ 2", "plogis(log(7/3))"], "✓"),
        "log10(1e7) / log2(1024)": "✓",
        "2(0.35)": "Write * to multiply",
        "sqrt 0.49": "2 * sqrt(0.5)",
        "1,200": "1200, not 1,200",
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
        **dict.fromkeys(["6 1.5 0.4", "c(6, 1.5, 0.4)", "6; 1.5; 0.4", "[6.  1.5 0.4]"], "✓"),
        **dict.fromkeys(["np.array([6, 1.5, 0.4])", "2 * 3 2 - 0.5 (1 -0.6)", "6,1.5,.4,"], "✓"),
        "8 -2 1.5 0.4": "I found 4",
        "6 1,5 0,4": "write 0.5, not 0,5",
        "6, 1.5 0.4": "a comma between every two",
        "6": "list of 3 numbers, but I found 1",
        "(6, 1.5, 0.4)": "✓",
    },
}
