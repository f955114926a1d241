"""Sheet 03."""

from ..outline import Outline

SHEET = Outline(
    stem="03_dependence",
    title="Same marginals, different joint",
    questions=[
        "two_point_sizes",
        "tied_mean",
        "mean_abs_covariance",
        "which_factorisation",
        "linked_prior",
    ],
)
