"""Sheet 08."""

from ..outline import Outline

SHEET = Outline(
    stem="08_other_priors",
    title="Other priors",
    questions=[
        "wishart_wall",
        "equal_marginals",
        "decov_scales",
        "obtained_mean",
        "wishart_stand_in",
    ],
)
