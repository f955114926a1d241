"""Sheet 14."""

from ..outline import Outline

SHEET = Outline(
    stem="14_after_the_fit",
    title="After the fit",
    questions=[
        "reweighted_mean",
        "weights_worth",
        "must_refit",
        "table_reading",
        "pilot_factor",
        "next_prior",
    ],
)
