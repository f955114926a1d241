"""Sheet 11."""

from ..outline import Outline

SHEET = Outline(
    stem="11_subjects_and_items",
    title="Subjects and items",
    questions=[
        "parameter_count",
        "effect_error",
        "accuracy_range",
        "condition_variances",
        "double_bar",
        "brms_priors",
    ],
)
