"""Sheet 05."""

from ..outline import Outline

SHEET = Outline(
    stem="05_lkj",
    title="LKJ and its shape",
    questions=[
        "density_ratio",
        "beyond_point_six",
        "lkj_density",
        "small_eta_means",
        "same_density",
        "cautious_lkj",
    ],
)
