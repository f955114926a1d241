"""Sheet 01."""

from ..outline import Outline

SHEET = Outline(
    stem="01_covariance",
    title="Scales, correlations, covariance",
    questions=[
        "yield_covariance",
        "reading_parts",
        "after_new_units",
        "build_covariance",
        "largest_covariance",
        "spread_at_four",
    ],
)
