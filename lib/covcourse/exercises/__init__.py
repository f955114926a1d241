"""Exercises that check themselves.

An answer is first collected as plain data (`collect`), next to the learner's code. It is
then judged (`questions`), which the instructor's grader does in another process.
"""

from .sheet import Sheet
from .variants import Variant

__all__ = ["Sheet", "Variant"]
