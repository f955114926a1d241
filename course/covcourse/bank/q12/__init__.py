"""Sheet 12."""

from ..outline import Outline

SHEET = Outline(
    stem="12_project",
    title="Project",
    questions=[
        "change_limit",
        "share_outside",
        "narrow_scale",
        "trial_model",
        "slope_line",
        "two_widths",
        "true_sentence",
    ],
    introduction="""
        **The project.** A colleague plans a made-up trial on blood pressure, in mmHg. Four
        patients in each of six clinics are measured in weeks 0, 4, 8 and 12. The model is
        Gaussian, with the formula `pressure ~ week + (1 + week | patient) + (1 | clinic)`. The
        set-up cell defines `formula`, and the design `trial`.

        Your colleague's priors go through several drafts, so each step brings its own numbers.
        The lesson's template, under "Your own model", takes the same steps on a file of your own.
    """,
    set_up="""\
formula = "pressure ~ week + (1 + week | patient) + (1 | clinic)"
row = np.arange(96)
trial = {"clinic": row // 16, "patient": row // 4, "week": 4 * (row % 4)}""",
)
