"""The kinds of question, how each judges an answer, and the tools for writing one."""

from .base import RIGHT, Question, Verdict
from .choice import Choice, Option
from .design import Design, Fault, above, below, matching, misses
from .draws import Draw, steps
from .function import Function, released_inputs
from .number import Number
from .slips import Slip, same
from .wording import about, bracket, in_words, matrix, total

__all__ = [
    "RIGHT",
    "Choice",
    "Design",
    "Draw",
    "Fault",
    "Function",
    "Number",
    "Option",
    "Question",
    "Slip",
    "Verdict",
    "about",
    "above",
    "below",
    "bracket",
    "in_words",
    "matrix",
    "matching",
    "misses",
    "released_inputs",
    "same",
    "steps",
    "total",
]
