"""Sheet 10."""

from ..outline import Outline

SHEET = Outline(
    stem="10_your_model",
    title="Your own model",
    questions=["school_prior", "non_centred", "stan_mean_scale", "best_sentence", "beyond_lkj"],
)
