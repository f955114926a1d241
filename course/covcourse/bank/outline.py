"""What a sheet holds besides its questions."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Outline:
    """One sheet of the bank.

    Attributes
    ----------
    stem : str
        The name of its notebook, and of its lesson's, without ".ipynb".
    title : str
        The lesson's title.
    questions : sequence of str
        In order. Each is the name of an answer, and of the module that defines the question.
    introduction : str
        Markdown that follows the usual instructions.
    set_up : str
        Code that the set-up cell runs after the usual imports.
    """

    stem: str
    title: str
    questions: Sequence[str]
    introduction: str = ""
    set_up: str = ""
