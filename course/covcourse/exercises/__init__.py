"""Exercises that check themselves.

An answer is first collected as plain data (`collect`), next to the learner's code. It is
then judged (`questions`), which the instructor's grader does in another process.
"""

from ..questions.variants import Variant
from .sheet import Sheet

__all__ = ["Sheet", "Variant"]
