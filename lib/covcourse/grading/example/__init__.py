"""A small made-up class, laid out as Canvas delivers it, to try the grader on.

It is a package of its own so that the sandbox can hide it: it holds right answers.
"""

from pathlib import Path

from ...authoring import notebooks

_RIGHT = {
    "yield_covariance": "yield_covariance = 0.8 * 0.3 * -0.35",
    "reading_parts": "reading_parts = [6, 1.5, 0.4]",
    "after_new_units": 'after_new_units = "c"',
    "build_covariance": "def build_covariance(tau, R):\n    return np.outer(tau, tau) * R",
    "largest_covariance": "largest_covariance = 0.7 * 0.5",
    "spread_at_four": "spread_at_four = 0.7",
}
_VARIANCE = {"spread_at_four": "spread_at_four = 0.49"}
_CLASS = {
    "exampleana_101_9001_01_covariance": {},
    "examplebo_102_9002_01_covariance (1)": _VARIANCE
    | {"reading_parts": "reading_parts = [36, 2.25, 0.4]"},
    "exampleçelik_LATE_103_9003_homework": _VARIANCE
    | {"build_covariance": "def build_covariance(tau, R):\n    return np.diag(tau) * R * tau"},
    "exampledee_104_9004_01_covariance": {"yield_covariance": "yield_covariance = 0.8 * (0.3"},
}
_GRADEBOOK = """\
Student,ID,Section,Sheet 01 (77)
    Points Possible,,,20.00
"Example, Ana",101,A,
"Example, Bo",102,A,
"Example, Çelik",103,A,
"Example, Dee",104,A,
"Example, Eli",105,A,
"Example, Fen",106,A,
"""


def write(folder: Path) -> None:
    """Write submissions/ and gradebook.csv into a new folder."""
    folder.mkdir(parents=True)
    (download := folder / "submissions").mkdir()
    (folder / "gradebook.csv").write_text(_GRADEBOOK, "utf-8")
    for name, slips in _CLASS.items():
        sheet, answers = notebooks.read(notebooks.sheet_path("01")), _RIGHT | slips
        for cell in sheet.cells:
            cell.source = answers.get(
                cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source
            )
        (download / f"{name}.ipynb").write_text(notebooks.text(sheet), "utf-8")
    (download / "exampleeli_105_9005_01_covariance.ipynb").write_text(
        notebooks.text(sheet)[:3000], "utf-8"
    )
