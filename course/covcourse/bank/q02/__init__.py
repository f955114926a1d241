"""Sheet 02."""

from ..outline import Outline

SHEET = Outline(
    stem="02_joint_prior",
    title="A joint prior and what it induces",
    questions=[
        "mean_variance",
        "covariance_sd",
        "what_zero_mean_says",
        "share_above",
        "clinic_scale",
    ],
)
