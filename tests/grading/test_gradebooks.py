"""Gradebooks as people export and save them, and which column a sheet goes into."""

import re

import pytest
from classroom import canvas, grade, moodle, scoring, spreadsheet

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
    ["Participant 13", "Bo Ek", "Submitted", "3.00", "25.00", "Monday, 5 May 2025, 9:41 AM"],
]
for cells, comment in zip(MOODLE, ["Feedback comments", "", "See me."], strict=True):
    cells.append(comment)
GERMAN = [
    [
        "ID",
        "Vollständiger Name",
        "Status",
        "Bewertung",
        "Bestwertung",
        "Zuletzt geändert",
        "Kommentar",
    ],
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
    "files, rows, kept_rows, kept_columns, column",
    [
        (FROM_CANVAS, CANVAS, [0, 2, 3], [0, 1, 2, 3, 5], 5),
        (FROM_MOODLE, MOODLE, [0, 1], [0, 1, 3, 5], 3),
        (FROM_MOODLE, [cells[::-1] for cells in MOODLE], [0, 1], [1, 3, 5, 6], 3),
        (FROM_MOODLE, GERMAN, [0, 1], [0, 1, 3, 5], 3),
    ],
)
def test_an_upload_has_only_what_sets_our_grades(
    tmp_path, form, files, rows, kept_rows, kept_columns, column
):
    """Canvas needs the columns up to the section, and Moodle the time of the last grade."""
    outcome = grade(tmp_path, dict.fromkeys(files, scoring(9)), book=saved(rows, **SAVED_AS[form]))
    expected = [[rows[j][k] for k in kept_columns] for j in kept_rows]
    expected[-1][kept_columns.index(column)] = "22.50"
    written = saved(expected, **SAVED_AS[form] | {"gaps": False})
    assert (outcome.out / "gradebook.csv").read_bytes() == written
    ((kept,), (unmatched,)) = outcome.lines("Kept"), outcome.lines("Unmatched")
    assert "(ID 13) already has" in kept and "99" in unmatched


@pytest.mark.parametrize(
    "content, cause",
    [
        (saved(CANVAS).replace(b"Sheet", b"Lab"), "sheet 01.*'Quiz 1 \\(5\\)'.*--column"),
        (saved(CANVAS).replace(b"EX", b"complete"), "or incomplete: 'Sheet 01.*display points"),
        (saved(CANVAS).replace(b"EX", b'"EX'), "line 5 is never closed"),
        (saved(CANVAS + CANVAS[-1:]), "ID 14 in two rows"),
        (saved(CANVAS[:2] + CANVAS[3:]), "Points Possible"),
        (saved(CANVAS).replace(b",12,", b",1.2E+11,"), "reformatted"),
        (saved(CANVAS).replace(b'"', b""), "more cells"),
        (saved(CANVAS, encoding="utf-16"), "CSV UTF-8"),
        (saved(MOODLE).replace(b"Maximum Grade", b"Scale"), "on a scale"),
        (saved(GERMAN).replace(b"25.00", b'"gut\nschlecht"'), "on a scale"),
        (saved([cells[:5] for cells in MOODLE]), "Last modified"),
        (saved([MOODLE[0], ["", "", "", "points"], *MOODLE[1:]]), "neither"),
        (b"name,grade\nAna,\n", "neither"),
    ],
)
def test_an_unclear_gradebook_names_the_cause(tmp_path, content, cause):
    refused = grade(tmp_path, dict.fromkeys(FROM_CANVAS, scoring(9)), book=content)
    assert re.search(cause, refused.said) and not refused.out.exists()


PLAINLY = ["Sheet 01", "sheet1", "Exercises 1", "01_covariance", "01", "Sheet 1: Covariance"]
NOT_PLAINLY = [
    *("Attendance 09/01", "Homework 1: Covariance", "Quiz 01", "Sheet 10", "Sheet 1.2", "1"),
    *("Cheat sheet 1", "Sheet 01 corrections", "Sheets 01-03", "Midterm"),
]


@pytest.mark.parametrize("title", PLAINLY + NOT_PLAINLY)
def test_a_column_is_chosen_only_if_it_plainly_names_the_sheet(tmp_path, title):
    files, book = {"a.ipynb": scoring(9)}, canvas({1: "A"}, [f"{title} (701)"])
    if title in NOT_PLAINLY:
        assert "--column" in grade(tmp_path, files, book=book).said
    named = ["--column", f"1={title.upper()}"] if title in NOT_PLAINLY else []
    assert grade(tmp_path, files, *named, book=book).entered(f"{title} (701)") == {1: 9}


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
    assert "also in the first upload" in outcome.said and "tick the import's box" in outcome.said


def test_a_zero_that_moodle_may_ignore_is_listed(tmp_path):
    files = HANDED_IN | {"Bo Ek_11_assignsubmission_file/a.ipynb": scoring(0)}
    outcome = grade(tmp_path, files, book=moodle(CLASS))
    assert outcome.entered()[11] == 0 and outcome.lines("Gradebook")[-1].endswith(
        ": Bo Ek (ID 11)."
    )


def test_a_cell_past_pythons_usual_limit(tmp_path):
    text = {"Online text": dict.fromkeys(CLASS, "") | {10: "x" * 200_000}}
    assert grade(tmp_path, HANDED_IN, book=moodle(CLASS, **text)).entered()[10] == 9
