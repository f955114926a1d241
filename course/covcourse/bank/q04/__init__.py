"""Sheet 04."""

from ..outline import Outline

SHEET = Outline(
    stem="04_valid_matrices",
    title="Which correlation matrices exist",
    questions=["three_determinant", "on_the_bound", "third_range", "lowest_common", "is_valid"],
)
