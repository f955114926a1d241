"""Downloads in, and gradebooks and reports out."""

import csv
import io
import unicodedata
import zipfile

import pytest
from classroom import answered, save

from covcourse import cli
from covcourse.exercises import bank
from covcourse.exercises.questions import RIGHT, Verdict
from covcourse.grading import reports, submissions
from covcourse.grading.gradebook import Gradebook
from covcourse.grading.results import Result, attempts
from covcourse.grading.submissions import Student

CLUTTER = ["__MACOSX/._a.ipynb", "._b.ipynb", ".DS_Store", ".ipynb_checkpoints/a-checkpoint.ipynb"]
LAYOUTS = {
    "folders": (
        ["ana/x.ipynb", "ana/deep/y.ipynb", "b. o/z.ipynb"],
        [("ana", "", 2), ("b. o", "", 1)],
    ),
    "flat": (["a.na.ipynb", "a.na (1).ipynb", "bo.pdf"], [("a.na", "", 2), ("bo", "", 1)]),
    "one student": (["ana/sheet.ipynb", "ana/sheet (1).ipynb"], [("ana", "", 2)]),
    "one course folder": (["ana/exercises/01_a.ipynb", "ana/lessons/01_a.ipynb"], [("ana", "", 2)]),
    "wrapped": (["class/ana/x.ipynb", "class/bo/x.ipynb"], [("ana", "", 1), ("bo", "", 1)]),
    "canvas": (
        [
            "liana_12_901_01_covariance.ipynb",
            "liana_13_902_x_3_4_y.ipynb",
            "liana_13_903_x-1.ipynb",
            unicodedata.normalize("NFD", "müllerbo_LATE_14_904_x.ipynb"),
            "poe_15_text.html",
        ],
        [("liana (12)", "12", 1), ("liana (13)", "13", 2), ("müllerbo", "14", 1), ("poe", "15", 1)],
    ),
    "anonymous": (
        ["LATE_anon_aB3x9_901_01_x.ipynb", "anon_12345_902_01_x.ipynb"],
        [("anon_12345", "anon_12345", 1), ("anon_aB3x9", "anon_aB3x9", 1)],
    ),
    "moodle": (
        ["Zoë Li_7_assignsubmission_file/x.ipynb", "Zoë Li_7_assignsubmission_onlinetext/t.html"],
        [("Zoë Li", "7", 2)],
    ),
    "moodle flat": (["all/Bo Ek_8_assignsubmission_file_01_2_x.ipynb"], [("Bo Ek", "8", 1)]),
}


def make_zip(path, names):
    with zipfile.ZipFile(path, "w") as archive:
        for name in names:
            archive.writestr(name, "content")
    return path


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(tmp_path, layout, zipped):
    names, expected = LAYOUTS[layout]
    for name in names + CLUTTER:
        save(tmp_path / "in" / name, b"content")
    source = make_zip(tmp_path / "in.zip", names + CLUTTER) if zipped else tmp_path / "in"
    with submissions.students(source) as found:
        assert [(s.name, s.id, len(s.files)) for s in found] == expected
        assert found[0].files[0].read() == b"content"


def refusal(capsys, *words):
    assert cli.main(["grade", *map(str, words)]) == 1
    return capsys.readouterr().err


@pytest.mark.parametrize("name", ["../x.ipynb", "/x.ipynb", "a\\..\\..\\x.ipynb", "C:/x.ipynb"])
def test_a_zip_that_escapes_is_refused(tmp_path, capsys, name):
    assert "escapes" in refusal(
        capsys, make_zip(tmp_path / "in.zip", [name]), "--out", tmp_path / "out"
    )


def test_limits(tmp_path, capsys, monkeypatch):
    archive = make_zip(tmp_path / "in.zip", ["a.ipynb", "b.ipynb"])
    monkeypatch.setattr(submissions, "MAX_FILE_BYTES", 5)
    with submissions.students(archive) as found:
        assert "larger than the limit" in next(attempts(found[0])).reason
    monkeypatch.setattr(submissions, "MAX_ZIP_BYTES", 10)
    assert "passes the limit" in refusal(capsys, archive, "--out", tmp_path / "out")


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "ana.ipynb").symlink_to(save(tmp_path / "bo.ipynb", answered()))
    with submissions.students(tmp_path) as (ana, _):
        assert "is a link" in next(attempts(ana)).reason


def test_nothing_is_overwritten(tmp_path, capsys):
    save(tmp_path / "in/ana.ipynb", answered())
    edited = save(tmp_path / "out/grades.csv", b"edited")
    assert "not empty" in refusal(capsys, tmp_path / "in", "--out", tmp_path / "out")
    assert "outside the submissions" in refusal(
        capsys, tmp_path / "in", "--out", tmp_path / "in/out"
    )
    assert edited.read_bytes() == b"edited"


def result(student, sheet="01", message="No."):
    """A result with only the first question wrong: 9 of 10 on sheet 01."""
    verdicts = {question.name: RIGHT for question in bank.questions(sheet)}
    return Result(student, sheet, verdicts | {next(iter(verdicts)): Verdict("wrong", message)})


def test_students_text_stays_text(tmp_path):
    names = ["=1+1", "x;@SUM(1)", "<script>Zoë", "../a", "A"]
    reports.write(
        tmp_path, [result(Student(name), message="<img src=x>") for name in names], ["<i>"]
    )
    for file in ("grades.csv", "questions.csv"):
        content = (tmp_path / file).read_bytes()
        assert content.startswith(b"\xef\xbb\xbfstudent,assignment,")
        found = {row[0] for row in csv.reader(io.StringIO(content.decode("utf-8-sig")))}
        assert {"'=1+1", "x;'@SUM(1)", "<script>Zoë"} <= found
    pages = list(tmp_path.rglob("*.html"))
    assert len({page.name.casefold() for page in pages}) == 6
    for page in pages:
        assert not any(tag in page.read_text("utf-8") for tag in ("<script>", "<img src=x", "<i>"))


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
SAVED_AS = {
    "plain": {},
    "Excel UTF-8": {"encoding": "utf-8-sig", "end": "\r\n"},
    "European Excel": {"encoding": "cp1252", "end": "\r\n", "separator": ";", "point": ","},
    "decimal commas in quotes": {"point": ","},
    "tabs": {"separator": "\t"},
    "empty rows": {"gaps": True},
    "capitals": {"case": str.upper},
}


def spreadsheet(rows, encoding="utf-8", end="\n", separator=",", point=".", gaps=False, case=str):
    rows = [[case(cell).replace(".", point) for cell in row] for row in rows]
    if gaps:
        rows = [[], rows[0], [""] * len(rows[0]), *rows[1:], []]
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue().encode(encoding)


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize(
    "system, rows, row, column",
    [
        ("Canvas", CANVAS, 3, 5),
        ("Moodle", MOODLE, 1, 3),
        ("Moodle", [cells[::-1] for cells in MOODLE], 1, 2),
        ("Moodle", GERMAN, 1, 3),
    ],
)
def test_only_the_grade_changes(tmp_path, form, system, rows, row, column):
    book = Gradebook(save(tmp_path / "book.csv", spreadsheet(rows, **SAVED_AS[form])))
    book.plan(["01"], [])
    remarks = book.fill([result(Student(f"s{k}", system, str(k))) for k in (12, 13, 99)])
    expected = [list(cells) for cells in rows]
    expected[row][column] = "22.50"
    assert book.content() == spreadsheet(expected, **SAVED_AS[form])
    assert "Kept: s13 already has" in remarks[1] and "Unmatched: s99" in remarks[2]


def test_folders_match_by_name_or_login(tmp_path):
    book = Gradebook(save(tmp_path / "book.csv", spreadsheet(CANVAS)))
    book.plan(["01"], ["quiz 1"])
    book.fill([result(Student("bo_ek")), Result(Student("APoe"), "01")])
    assert b'"Ek, Bo",13,bek,A,4.50,EX,\n"Poe, Al",14,apoe,A,,,\n' in book.content()


@pytest.mark.parametrize(
    "content, sheets, cause",
    [
        (spreadsheet(CANVAS), ["01", "02"], "sheet 02.*'Quiz 1 \\(5\\)'.*--column"),
        (spreadsheet(MOODLE), ["01", "02"], "one grade.*--sheet"),
        (spreadsheet(CANVAS + CANVAS[-1:]), ["01"], "ID 14 in two rows"),
        (spreadsheet(CANVAS[:2] + CANVAS[3:]), ["01"], "Points Possible"),
        (spreadsheet(CANVAS).replace(b",12,", b",1.2E+11,"), ["01"], "reformatted"),
        (spreadsheet(CANVAS).replace(b'"', b""), ["01"], "more cells"),
        (spreadsheet(CANVAS, encoding="utf-16"), ["01"], "CSV UTF-8"),
        (b"name,grade\nAna,\n", ["01"], "neither"),
    ],
)
def test_an_unclear_gradebook_names_the_cause(tmp_path, content, sheets, cause):
    with pytest.raises(ValueError, match=cause):
        Gradebook(save(tmp_path / "book.csv", content)).plan(sheets, [])


def test_the_example_class(tmp_path, capsys):
    assert cli.main(["example", str(folder := tmp_path / "class")]) == 0
    options = ["--out", tmp_path / "out", "--gradebook", folder / "gradebook.csv", "--no-sandbox"]
    assert cli.main(["grade", *map(str, [folder / "submissions", *options])]) == 0
    lines = (tmp_path / "out/gradebook.csv").read_text("utf-8").splitlines()[2:]
    assert [line.split(",")[-1] for line in lines] == ["20.00", "12.00", "10.00", "18.00", "", ""]
    assert "No submission: Example, Fen" in capsys.readouterr().out
