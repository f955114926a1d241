"""Sheet 06."""

from ..outline import Outline

SHEET = Outline(
    stem="06_dimension",
    title="Dimension, and choosing eta",
    questions=[
        "correlation_sd",
        "chance_within",
        "flat_in_eight",
        "patient_lkj",
        "least_possible",
        "rows_to_correlation",
    ],
)
