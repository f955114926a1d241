"""Sheet 13."""

from ..outline import Outline

SHEET = Outline(
    stem="13_finding_a_correlation",
    title="Can my study find this correlation?",
    questions=[
        "plain_correlation",
        "pilot_reliability",
        "shrunk_effects",
        "pulled_estimate",
        "null_result",
        "study_plan",
    ],
)
