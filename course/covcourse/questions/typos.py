"""Name a slip of the keyboard from a cell's code. Most of these stop the cell from running."""

import re

_COMMENT = re.compile(r"#.*")
_TEXT = re.compile(r"\"[^\"\n]*\"|'[^'\n]*'")
_CARET = (r"\^", "In Python, ^ is not a power. Write x**2.")
_NO_LOOP = r"(?s)\A(?!.*\b(for|while)\b).*"
# The second argument is a number or a size, such as s1. An array there would make many draws.
_ONE_DRAW = r"rng\.((standard_normal|random)\(\)|(uniform|normal)\([-\d. ]+, *(s\d|[-\d.]+)\))"
# What the code looks like, with NAME for the answer's name, and what to say about it.
_TYPOS = [
    (r"[“”‘’„]", 'Those are curly quotes. Python needs straight ones, as in "A".'),
    (r"[−–×÷·²³√π]", "That has a printed symbol. Type -, *, /, **2, np.sqrt and np.pi instead."),
    (r"^\s*NAME\s*=\s*\(?[A-Da-d]\)?\s*$", 'A letter needs quotes around it, as in "A".'),
    (r"\d,0\d", "Python does not read a decimal comma. Use a point, as in 0.05."),
    (r"\d\s*%\s*$", "Python does not read a percent sign. Write 25% as 0.25."),
    (r"\bLKJ\(\s*[\d.]", "LKJ needs its arguments by name, as in cp.LKJ(dim=2, eta=1)."),
    (r"from_statement\(\s*[\d.]", "from_statement needs `dim=`, `within=` and `prob=` by name."),
    (r"\brng\.(normal|uniform)\(\s*n\s*,", "R has `n` first. In NumPy it comes last."),
    (r"\bexponential\(\s*[\d.]", "Say which you mean: cp.exponential(mean=...) or (rate=...)."),
    (
        r"\bcp\.(half_\w+|exponential|lognormal)\([^()]*\)\s*[*/]",
        "A prior cannot be multiplied or divided. Change the number inside its brackets.",
    ),
    (r"<-|%\*%|\bc\(|\b(TRUE|FALSE)\b", "That is R. Python has =, @, [1, 2], True and False."),
    _CARET,
    (r"(?<![\w.])\d[\d.]*\(|\)\(", "A product needs its *, also before a bracket."),
    (r"\d\s*\.\.\.|\.\.\.\s*-?\d", "The three dots are still there. Take them out."),
    (
        r"(?<![\w.])(sqrt|exp|log|arcsin|asin)\(|(?<![\w.])pi\b",
        "Mathematical functions and pi come from NumPy here, as in np.sqrt(2) and np.pi.",
    ),
]


# These run without an error, and give a wrong number.
_SILENT = [
    _CARET,
    (
        _NO_LOOP + _ONE_DRAW,
        "A call of rng without `n` makes one draw, and all `n` cases then share it.",
    ),
]


def explain(code: str, name: str) -> str:
    """Return what seems to be mistyped in a cell that failed to set `name`, or ""."""
    if re.search(r'"{4,5}\s*\Z', code[-1000:]):
        return "Your text ends in a quote. Put the three closing quotes on a line of their own."
    return _first([(pattern.replace("NAME", name), words) for pattern, words in _TYPOS], code)


def with_advice(error: object, code: str, name: str) -> str:
    """Return a cell's error, followed by what seems to be mistyped in it."""
    return f"{error}\n{explain(code, name)}".strip()


def explain_silent(code: str) -> str:
    """Return what seems to be mistyped in a cell that ran and gave a wrong answer, or ""."""
    return _first(_SILENT, code)


def _first(typos: list[tuple[str, str]], code: str) -> str:
    bare = _COMMENT.sub("", _TEXT.sub('""', code[:10_000]))
    return next((words for pattern, words in typos if re.search(pattern, bare, re.M)), "")
