"""Sheet 09."""

from ..outline import Outline

SHEET = Outline(
    stem="09_posterior",
    title="Does the prior matter?",
    questions=[
        "grid_posterior",
        "groups_needed",
        "subtracted_rho",
        "after_singular_fit",
        "posterior_tie",
        "useful_refit",
    ],
)
