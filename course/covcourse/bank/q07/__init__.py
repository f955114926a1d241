"""Sheet 07."""

from ..outline import Outline

SHEET = Outline(
    stem="07_predictive_checks",
    title="Prior-predictive checks",
    questions=["score_sd", "per_day_scale", "share_of_huge_rates", "centred_rho", "first_repair"],
)
