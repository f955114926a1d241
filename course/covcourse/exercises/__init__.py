"""Exercises that check themselves.

An answer is first collected as plain data (`collect`), next to the learner's code. It is
then judged (`questions`), which the instructor's grader does in another process.
"""

from IPython.core.getipython import get_ipython

from ..questions.variants import Variant
from .run_all import go_on_after_errors
from .sheet import Sheet

__all__ = ["Sheet", "Variant"]

go_on_after_errors(get_ipython())  # On import, since the cell that makes the sheet may fail.
