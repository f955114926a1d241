"""Gradebooks as people export and save them, and which column a sheet goes into."""

import pytest
from classroom import canvas, grade, moodle, save, scoring, spreadsheet

from covcourse.grading import gradebooks

CANVAS = [
    ["Student", "ID", "SIS Login ID", "Section", "Quiz 1 (5)", "Sheet 01 (77)", "Current Score"],
    ["", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "5.00", "25.00", "(read only)"],
    ["Li, Zoë", "12", "zli", "A", "4.50", "", "90.00"],
    ["Ek, Bo", "13", "bek", "A", "", "EX", ""],
    ["Poe, Al", "14", "apoe", "A", "", "", ""],
]
MOODLE = [
    ["Identifier", "Full name", "Status", "Grade", "Maximum Grade", "Last modified (grade)"],
    ["Participant 12", "Zoë Li", "Submitted", "", "25.00", "-"],
    ["Participant 13", "Bo Ek", "Submitted", "3.00", "25.00", "Monday, 5 May"],
]
GERMAN = [
    ["ID", "Vollständiger Name", "Status", "Bewertung", "Bestwertung", "Zuletzt geändert"],
    *([row[0].replace("Participant ", "Teilnehmer/in"), *row[1:]] for row in MOODLE[1:]),
]
FROM_CANVAS = ["lizoë_12_901_a.ipynb", "ekbo_13_902_a.ipynb", "new_99_903_a.ipynb"]
FROM_MOODLE = [f"{who}_assignsubmission_file/a.ipynb" for who in ("Zoë Li_12", "Bo Ek_13", "N_99")]
SAVED_AS = {
    "plain": {},
    "Excel UTF-8": {"encoding": "utf-8-sig", "end": "\r\n"},
    "European Excel": {"encoding": "cp1252", "end": "\r\n", "separator": ";", "point": ","},
    "decimal commas in quotes": {"point": ","},
    "tabs": {"separator": "\t"},
    "empty rows": {"gaps": True},
    "capitals": {"case": str.upper},
}


def saved(rows, point=".", gaps=False, case=str, **form):
    rows = [[case(cell).replace(".", point) for cell in row] for row in rows]
    if gaps:
        rows = [[], rows[0], [""] * len(rows[0]), *rows[1:], []]
    return spreadsheet(rows, **form)


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize(
    "files, rows, row, column",
    [
        (FROM_CANVAS, CANVAS, 3, 5),
        (FROM_MOODLE, MOODLE, 1, 3),
        (FROM_MOODLE, [cells[::-1] for cells in MOODLE], 1, 2),
        (FROM_MOODLE, GERMAN, 1, 3),
    ],
)
def test_only_the_grade_changes(tmp_path, form, files, rows, row, column):
    outcome = grade(tmp_path, dict.fromkeys(files, scoring(9)), book=saved(rows, **SAVED_AS[form]))
    expected = [list(cells) for cells in rows]
    expected[row][column] = "22.50"
    assert (outcome.out / "gradebook.csv").read_bytes() == saved(expected, **SAVED_AS[form])
    ((kept,), (unmatched,)) = outcome.lines("Kept"), outcome.lines("Unmatched")
    assert "(ID 13) already has" in kept and "99" in unmatched


@pytest.mark.parametrize(
    "content, sheets, cause",
    [
        (saved(CANVAS), ["01", "02"], "sheet 02.*'Quiz 1 \\(5\\)'.*--column"),
        (saved(MOODLE), ["01", "02"], "one grade.*--sheet"),
        (saved(CANVAS + CANVAS[-1:]), ["01"], "ID 14 in two rows"),
        (saved(CANVAS[:2] + CANVAS[3:]), ["01"], "Points Possible"),
        (saved(CANVAS).replace(b",12,", b",1.2E+11,"), ["01"], "reformatted"),
        (saved(CANVAS).replace(b'"', b""), ["01"], "more cells"),
        (saved(CANVAS, encoding="utf-16"), ["01"], "CSV UTF-8"),
        (saved(MOODLE).replace(b"Maximum Grade", b"Scale"), ["01"], "on a scale"),
        (saved(GERMAN).replace(b"25.00", b'"gut\nschlecht"'), ["01"], "on a scale"),
        (saved([MOODLE[0], ["", "", "", "points"], *MOODLE[1:]]), ["01"], "neither"),
        (b"name,grade\nAna,\n", ["01"], "neither"),
    ],
)
def test_an_unclear_gradebook_names_the_cause(tmp_path, content, sheets, cause):
    with pytest.raises(ValueError, match=cause):
        gradebooks.read(save(tmp_path / "book.csv", content)).plan(sheets, [])


PLAINLY = ["Sheet 01", "sheet1", "Exercises 1", "01_covariance", "01", "Sheet 1: Covariance"]
NOT_PLAINLY = [
    *("Attendance 09/01", "Homework 1: Covariance", "Quiz 01", "Sheet 10", "Sheet 1.2", "1"),
    *("Cheat sheet 1", "Sheet 01 corrections", "Sheets 01-03", "Midterm"),
]


@pytest.mark.parametrize("title", PLAINLY + NOT_PLAINLY)
def test_a_column_is_chosen_only_if_it_plainly_names_the_sheet(tmp_path, title):
    book = gradebooks.read(save(tmp_path / "book.csv", canvas({1: "A"}, [f"{title} (701)"])))
    if title in NOT_PLAINLY:
        with pytest.raises(ValueError, match="--column"):
            book.plan(["01"], [])
    book.plan(["01"], [f"1={title.upper()}"] if title in NOT_PLAINLY else [])
    assert book.targets["01"].heading == f"{title} (701)"


def test_a_column_that_canvas_may_skip(tmp_path):
    book = canvas({1: "Ana"}, ["Final work (7)"])
    outcome = grade(tmp_path, {"ana.ipynb": scoring(9)}, "--column", "Final work", book=book)
    assert outcome.entered("Final work (7)") == {1: 9} and 'with "Final"' in outcome.said


CLASS = {10: "Ana Li", 11: "Bo Ek", 12: "Cy Po", 13: "Di Wu", 14: "Ed Yi"}
HANDED_IN = {f"{name}_{k}_assignsubmission_file/a.ipynb": scoring(9) for k, name in CLASS.items()}
STATUS = dict.fromkeys(CLASS, "Submitted") | {10: "Draft", 12: "Submitted - 3 days late"}


def test_draft_late_and_locked_rows_are_pointed_out(tmp_path):
    locked = {"Grade can be changed": dict.fromkeys(CLASS, "Yes") | {11: "No"}}
    draft, lock, late = grade(
        tmp_path, HANDED_IN, book=moodle(CLASS, Status=STATUS, **locked)
    ).lines("Status")
    assert "Ana Li (ID 10) is 'Draft'" in draft and "Bo Ek (ID 11) is locked" in lock
    assert "Cy Po (ID 12) is 'Submitted - 3 days late'" in late


def test_in_another_language_unusual_rows_are_pointed_out(tmp_path):
    book = (
        moodle(CLASS, Status=STATUS).replace(b"Identifier", b"Kennung").replace(b"Grade", b"Note")
    )
    outcome = grade(tmp_path, HANDED_IN, book=book)
    assert [line[:6] for line in outcome.lines("Status")] == ["Ana Li", "Cy Po "]
    assert "unless you tick" in outcome.said


def test_a_cell_past_pythons_usual_limit(tmp_path):
    text = {"Online text": dict.fromkeys(CLASS, "") | {10: "x" * 200_000}}
    assert grade(tmp_path, HANDED_IN, book=moodle(CLASS, **text)).entered()[10] == 9
