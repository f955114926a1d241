"""Name a slip of the keyboard from a cell's code. Most of these stop the cell from running."""

import re

_COMMENT = re.compile(r"#.*")
_TEXT = re.compile(r"\"[^\"\n]*\"|'[^'\n]*'")
# What the code looks like, with NAME for the answer's name, and what to say about it.
_TYPOS = [
    (r"[“”‘’„]", 'Those are curly quotes. Python needs straight ones, as in "A".'),
    (r"[−–×÷·²³√π]", "That has a printed symbol. Type -, *, /, **2, np.sqrt and np.pi instead."),
    (r"^\s*NAME\s*=\s*\(?[A-Da-d]\)?\s*$", 'A letter needs quotes around it, as in "A".'),
    (r"\d,0\d", "Python does not read a decimal comma. Use a point, as in 0.05."),
    (r"\d\s*%\s*$", "Python does not read a percent sign. Write 25% as 0.25."),
    (r"\bLKJ\(\s*[\d.]", "LKJ needs its arguments by name, as in cp.LKJ(dim=2, eta=1)."),
    (r"\bexponential\(\s*[\d.]", "Say which you mean: cp.exponential(mean=...) or (rate=...)."),
    (r"<-|%\*%|\bc\(|\b(TRUE|FALSE)\b", "That is R. Python has =, @, [1, 2], True and False."),
    (r"\^", "In Python, ^ is not a power. Write x**2."),
    (r"(?<![\w.])\d[\d.]*\(|\)\(", "A product needs its *, also before a bracket."),
    (r"\d\s*\.\.\.|\.\.\.\s*-?\d", "The three dots are still there. Take them out."),
    (
        r"(?<![\w.])(sqrt|exp|log|arcsin|asin)\(|(?<![\w.])pi\b",
        "Mathematical functions and pi come from NumPy here, as in np.sqrt(2) and np.pi.",
    ),
]


def explain(code: str, name: str) -> str:
    """Return what seems to be mistyped in a cell that failed to set `name`, or ""."""
    bare = _COMMENT.sub("", _TEXT.sub('""', code[:10_000]))
    for pattern, words in _TYPOS:
        if re.search(pattern.replace("NAME", name), bare, re.M):
            return words
    return ""
