"""A second route to every answer: from the words of the prompt, and not as the bank does it.

Each module `qNN` has a function for each question. It takes a `Prompt` and returns a right
answer. For a design, `wrong_NAME` returns a wrong answer for each
mistake, as plain data.
"""

import importlib
import re

import covprior as cp
from covcourse.questions import wording

WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
NUMBER = rf"(-?\d+(?:\.\d+)?|\b(?:{'|'.join(WORDS)})\b)"


class Prompt:
    """A question's words, as a learner sees them."""

    def __init__(self, question):
        text = wording.markdown(question.asks()).replace("−", "-").replace("$", "")
        self.options = dict(re.findall(r"^- \*\*([A-D])\.\*\* (.*)", text, re.M))
        self.text = text.split("- **A.**")[0]

    def __contains__(self, words):
        return words in self.text

    def __call__(self, words, default=None):
        """Return the numbers at each # in these words. A ~ stands for any words between."""
        pattern = re.escape(words).replace(r"\#", NUMBER).replace(r"\~", ".*?")
        match = re.search(pattern, self.text, re.I | re.S)
        if match is None and default is not None:
            return default
        found = [WORDS.index(x.lower()) if x.isalpha() else float(x) for x in match.groups()]
        return found if len(found) > 1 else found[0]

    def pick(self, is_true):
        """Return the letter of the one option that passes a test, or matches a pattern."""
        test = is_true if callable(is_true) else re.compile(is_true).search
        (letter,) = [letter for letter, text in self.options.items() if test(text)]
        return letter


def right(question):
    return getattr(_module(question), question.name)(Prompt(question))


def wrong(question):
    return getattr(_module(question), f"wrong_{question.name}")(Prompt(question))


def joint(scales, eta, **options):
    return cp.JointPrior(scales, cp.LKJ(dim=len(scales), eta=eta), **options)


def scale(family, size, **more):
    """A scale prior as a record holds it. Making thousands in SciPy would take too long."""
    given = {"loc": 0, "scale": size} | more
    return {"type": "scale", "family": family, "given": given, "points": [[], []]}


def lkj(dim, eta):
    return {"type": "LKJ", "dim": int(dim), "eta": eta}


def whole(scales, eta, **options):
    """A joint prior as a record holds it."""
    usual = {"scale_dependence": 0, "corr_dependence": 0, "tied_pair": [0, 1]}
    return {"type": "JointPrior", "scales": scales, "corr": lkj(len(scales), eta)} | usual | options


def _module(question):
    return importlib.import_module(f"{__name__}.q{question.sheet}")
