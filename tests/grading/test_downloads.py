"""Whose each file is, in downloads as systems and people name them."""

import random
import unicodedata

import pytest
from classroom import (
    answered,
    blank,
    canvas,
    checked,
    download,
    grade,
    model,
    moodle,
    run_grade,
    save,
    scoring,
)

from covcourse.grading.incoming import files

CLUTTER = ["__MACOSX/._a.ipynb", "._b.ipynb", ".DS_Store", ".ipynb_checkpoints/a-checkpoint.ipynb"]
# For each download: its layout, and each file with its student. Later files score higher.
LAYOUTS = {
    "folders": ("folders", {"ana/x.ipynb": "ana", "ana/d/y.ipynb": "ana", "b. o/z.ipynb": "b. o"}),
    "flat": ("files", {"a.na.ipynb": "a.na", "a.na (1).ipynb": "a.na", "bo.ipynb": "bo"}),
    "one student": ("folders", {"ana/draft.ipynb": "ana", "ana/sheet (1).ipynb": "ana"}),
    "one course folder": ("folders", {"ana/exercises/01_covariance-fresh-1.ipynb": "ana"}),
    "wrapped": ("folders", {"class/ana/x.ipynb": "ana", "class/bo/x.ipynb": "bo"}),
    "year in name": (
        "files",
        {"ana_2026_01_covariance.ipynb": "ana_2026", "ben_2026_01_covariance.ipynb": "ben_2026"},
    ),
    "year and number": (
        "files",
        {"ana_2026_1_hw.ipynb": "ana_2026_1_hw", "ben_2026_1_hw.ipynb": "ben_2026_1_hw"},
    ),
    "year and sheet 10": ("files", {"ana_2026_10_your_model.ipynb": "ana_2026"}),
    "sheet name first": (
        "files",
        {"hw1/01_covariance_ana.ipynb": "ana", "hw1/01_covariance_ben.ipynb": "ben"},
    ),
    "saved from mail": (
        "files",
        {"01_covariance.ipynb": "01_covariance", "01_covariance (1).ipynb": "01_covariance (1)"},
    ),
    "an assignment's name": (
        "files",
        {
            "ana_01_covariance-homework-3f9a2c.ipynb": "ana",
            "01_covariance-homework-3f9a2c.ipynb": "01_covariance-homework-3f9a2c",
            "01_covariance-homework-3f9a2c (1).ipynb": "01_covariance-homework-3f9a2c (1)",
        },
    ),
    "numbers within folders": (
        "folders",
        {"ana/stats_101_2026_hw.ipynb": "ana", "ben/stats_101_2026_hw.ipynb": "ben"},
    ),
    "canvas": (
        "canvas",
        {
            "liana_12_901_01_covariance.ipynb": "liana (12)",
            "liana_13_902_x_3_4_y.ipynb": "liana (13)",
            "liana_13_903_x-1.ipynb": "liana (13)",
            unicodedata.normalize("NFD", "müllerbo_LATE_14_904_x.ipynb"): "müllerbo",
        },
    ),
    "anonymous": (
        "canvas",
        {"LATE_anon_aB3x9_901_01_x.ipynb": "anon_aB3x9", "anon_12345_902_x.ipynb": "anon_12345"},
    ),
    "quiz": (
        "canvas-quiz",
        {"li_ana101_question_5_91_x.ipynb": "li_ana", "ek_bo102_question_5_92_x.ipynb": "ek_bo"},
    ),
    "moodle": ("moodle", {"Zoë Li_7_assignsubmission_file/x.ipynb": "Zoë Li"}),
    "moodle flat": ("moodle", {"all/Bo Ek_8_assignsubmission_file_1_2_x.ipynb": "Bo Ek"}),
}


@pytest.mark.parametrize("name", ["in", "in.zip"])
@pytest.mark.parametrize("case", LAYOUTS)
def test_layouts(tmp_path, case, name):
    layout, owners = LAYOUTS[case]
    content = {path: scoring(k) for k, path in enumerate(owners, start=5)}
    outcome = grade(tmp_path, content | dict.fromkeys(CLUTTER, scoring(0)), name=name)
    assert outcome.scores() == {who: str(k) for k, who in enumerate(owners.values(), start=5)}
    assert outcome.lines("Layout")[0].startswith(f"{layout}, ")


@pytest.mark.parametrize(
    "paths, options",
    [
        (["li_12_901_x.ipynb", "bo.ipynb"], "--layout canvas.*--layout files"),
        (["Li_7_assignsubmission_file/x.ipynb", "bo/x.ipynb"], "--layout moodle"),
        (["ana_25_1_x.ipynb", "ben_26_1_x.ipynb", "cy_26_1_x.ipynb"], "ben and cy"),
        (["stats_101_2345_ana.ipynb", "stats_101_2346_ben.ipynb"], "called 'stats'"),
        (["a/ana.ipynb", "a/ben.ipynb", "b/cy.ipynb", "b/dee.ipynb"], "--layout folders"),
    ],
)
def test_names_that_fit_two_layouts_are_refused(tmp_path, paths, options):
    content = dict.fromkeys(paths, scoring(5))
    refused = grade(tmp_path, content)
    assert refused.status == 1 and not refused.out.exists()
    assert all(part in refused.said for part in options.split(".*"))
    assert len(grade(tmp_path, content, "--layout", "files").rows()) == len(paths)


def test_another_layout_moves_the_files_to_their_students(tmp_path):
    content = {"a/ana.ipynb": scoring(5), "b/ben.ipynb": scoring(6)}
    assert grade(tmp_path, content).scores() == {"a": "5", "b": "6"}
    assert grade(tmp_path, content, "--layout", "files").scores() == {"ana": "5", "ben": "6"}


def test_a_named_layout_sets_strays_aside(tmp_path):
    content = {"li_12_901_x.ipynb": scoring(5), "bo.ipynb": scoring(6)}
    outcome = grade(tmp_path, content, "--layout", "canvas")
    assert outcome.scores() == {"li": "5"} and "bo.ipynb" in outcome.lines("Set aside")[0]


FOUR = {10: "Ana Li", 11: "Bo Ek", 12: "Cy Po", 13: "Di Wu"}
TEAMS = {10: "Team A", 11: "Team A", 12: "Team B/2", 13: "Team C"}
BY_TEAM = {
    "Team A_12_assignsubmission_file/x.ipynb": scoring(10),
    "Team B2_13_assignsubmission_file/x.ipynb": scoring(6),
}


@pytest.mark.parametrize("english", [True, False])
def test_a_moodle_team_is_its_members(tmp_path, english):
    book = moodle(FOUR, Group=TEAMS)
    if not english:
        book = book.replace(b"Identifier", b"ID").replace(b"Group,Grade", b"Gruppe,Note")
    outcome = grade(tmp_path, BY_TEAM, book=book)
    assert outcome.entered("Note") == {10: 10, 11: 10, 12: 6}
    assert outcome.lines("No submission") == ["Di Wu (ID 13), sheet 01."]


def test_a_teams_id_is_no_participants(tmp_path):
    outcome = grade(tmp_path, BY_TEAM, book=moodle(FOUR))
    assert outcome.entered() == {} and len(outcome.lines("Unmatched")) == 2


def test_blind_marking(tmp_path):
    content = {"Participant_10_assignsubmission_file/x.ipynb": scoring(9)}
    outcome = grade(tmp_path, content, book=moodle({10: "", 11: ""}, **{"Full name": None}))
    assert outcome.entered() == {10: 9} and outcome.scores() == {"Participant 10": "9"}
    assert outcome.lines("No submission") == ["Participant 11 (ID 11), sheet 01."]


def test_a_canvas_group_goes_to_its_representative(tmp_path):
    content = {"lab1_10_91_x.ipynb": scoring(10), "lab2_12_92_x.ipynb": scoring(6)}
    outcome = grade(tmp_path, content, book=canvas(FOUR | {99: "Student, Test"}))
    assert outcome.entered() == {10: 10, 12: 6} and not outcome.lines("No submission")
    assert "gives it to the other members" in outcome.said and "Test" not in outcome.said


def test_a_quiz_name_that_ends_in_a_digit(tmp_path):
    content = {"kim_jo2101_question_5_91_x.ipynb": scoring(7)}
    assert grade(tmp_path, content, book=canvas({2101: "Ek", 101: "Kim, Jo 2"})).entered() == {
        101: 7
    }


def test_plain_names_match_one_row_or_none(tmp_path):
    students = {1: "Li, Ana", 2: "Li, Ana", 3: "Ek, Bo", 4: "Po, Cy", 505: "Wu, Di"}
    names = ["ana_li", "Bo Ek", "U4", "di wu", "505"]
    content = {f"{name}_2026.ipynb": scoring(k) for k, name in enumerate(names, start=5)}
    outcome = grade(tmp_path, content, book=canvas(students))
    assert outcome.entered() == {3: 6, 4: 7}
    namesake, twice = outcome.lines("Unmatched")
    assert "(ID 1) or Li, Ana (ID 2)" in namesake and "all match Wu, Di" in twice


DEE = {11: "Bo Ek", 12: "Dee Dean"}


@pytest.mark.parametrize("named", ["Dee Dean", "Dee Dean/11.ipynb", "Dee Dean.zip", "late"])
@pytest.mark.parametrize(
    "book, first", [(moodle, "Bo Ek_11_assignsubmission_file/x"), (canvas, "boek_11_9_x")]
)
def test_late_work_in_a_students_folder_is_theirs(tmp_path, book, first, named):
    grade(tmp_path, {f"{first}.ipynb": scoring(5)}, book=book(DEE))
    for place in ("Dee Dean", "Dee Dean.zip", "late/Dee Dean"):
        download(tmp_path / place, {"11.ipynb": scoring(9)})
    assert run_grade(tmp_path / named, "--no-run", out=tmp_path / "out").entered() == {11: 5, 12: 9}


def test_a_number_that_is_no_students_id_matches_no_row(tmp_path):
    book = moodle({11: "Bo Ek", 4711: "Cy Po", 12: "Di Wu"})
    content = {"11.ipynb": scoring(5), "4711.ipynb": scoring(6), "Participant 12.ipynb": scoring(7)}
    assert grade(tmp_path, content, book=book).entered() == {12: 7}


def test_a_file_of_one_student_in_anothers_folder_is_refused(tmp_path):
    refused = grade(tmp_path, {"Bo Ek.ipynb": scoring(5)}, book=moodle(DEE), name="Dee Dean")
    assert refused.status == 1 and "it is in the folder Dee Dean" in refused.said


def test_a_nameless_file_is_renamed_to_its_student(tmp_path):
    grade(tmp_path, {"Bo Ek.ipynb": scoring(5), "homework.ipynb": scoring(9)}, book=moodle(DEE))
    renamed = grade(tmp_path, {"Dee Dean.ipynb": scoring(9)}, name="late")
    assert renamed.scores() == {"Bo Ek": "5", "Dee Dean": "9"}


def test_an_untouched_sheet_or_a_pasted_helper_is_no_submission(tmp_path):
    course = {"exercises/01_covariance.ipynb": scoring(7), "exercises/02.ipynb": blank("02")}
    helpers = [model("04")["third_range"], model("04")["is_valid"]]
    content = {f"ana/{path}": sheet for path, sheet in course.items()}
    content["ben/x.ipynb"] = checked(answered("06", before=helpers))
    content["ben/01_covariance.pdf"] = b"%PDF"
    columns = [f"Sheet {number}" for number in ("01", "02", "04", "06")]
    outcome = grade(tmp_path, content, book=canvas({1: "Ana", 2: "Ben"}, columns))
    assert [outcome.entered(column) for column in columns] == [{1: 7}, {}, {}, {2: 10}]
    assert outcome.lines("No submission") == ["Ana (ID 1), sheet 06."]
    assert outcome.lines("Set aside") == ["ana: ana/exercises/02.ipynb has no answers in it."]
    assert outcome.lines("Not graded")[0].startswith(
        "ben, sheet 01: ben/01_covariance.pdf is a PDF"
    )
    assert "2 of 3 graded" in outcome.said


@pytest.mark.parametrize("name", ["../x.ipynb", "/x.ipynb", "a\\..\\..\\x.ipynb", "C:/x.ipynb"])
def test_a_zip_that_escapes_is_refused(tmp_path, name):
    assert "escapes" in grade(tmp_path, {name: b"x"}, name="in.zip").said


def test_limits(tmp_path, monkeypatch):
    content = {"a.ipynb": scoring(5), "b.ipynb": scoring(5)}
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 5)
    assert "larger than the limit" in grade(tmp_path, content, name="in.zip").row("a")["note"]
    monkeypatch.setattr(files, "MAX_ZIP_BYTES", 10)
    assert "passes the limit" in grade(tmp_path, content, name="in.zip").said


def test_a_link_is_not_followed(tmp_path):
    target = save(tmp_path / "in/bo.ipynb", scoring(9))
    (tmp_path / "in/ana.ipynb").symlink_to(target)
    outcome = run_grade(tmp_path / "in", "--no-run", out=tmp_path / "out")
    assert outcome.scores() == {"ana": "", "bo": "9"} and "is a link" in outcome.said


FIRST = ["Ana", "Zoë", "Li", "Wei", "Jo Ann", "José", "Cy"]
LAST = ["Li", "Wei", "O'Brien", "Müller-Ek", "de la Po", "王"]
TITLES = ["01_covariance", "hw_1_2026_x", "final (1)", "Untitled3", "2026_10_your_model"]


def _squash(text):
    return "".join(letter for letter in text.lower() if letter.isalnum())


def _quiz(text):
    return "".join(c for c in text.lower().replace(" ", "_") if c.isascii() and c not in ",'")


# For each style: whether a name in it is sure to find its row, and the path of a student's file.
STYLES = {
    "canvas": (True, lambda s: f"{_squash(s.last + s.first)}_{s.late}{s.id}_{s.file}_{s.title}"),
    "quiz": (
        True,
        lambda s: f"{_quiz(f'{s.last}, {s.first}')}{s.id}_question_7_{s.file}_{s.title}",
    ),
    "moodle": (True, lambda s: f"{s.first} {s.last}_{s.id}_assignsubmission_file/{s.title}"),
    "moodle flat": (True, lambda s: f"{s.first} {s.last}_{s.id}_assignsubmission_file_{s.title}"),
    "teams": (True, lambda s: f"Team {s.team}_{s.team}_assignsubmission_file/{s.title}"),
    "logins": (True, lambda s: f"u{s.id}/{s.title}"),
    "folders": (False, lambda s: f"{s.first} {s.last}/{s.title}"),
    "files": (False, lambda s: f"{s.first}_{s.last}"),
    "years": (False, lambda s: f"{s.first}_{s.last}_2026_01_covariance".lower()),
    "numbers": (False, lambda s: f"{s.first}_{s.team}_{s.file}_hw".lower()),
    "sheet first": (False, lambda s: f"01_covariance_{s.last} {s.first}"),
    "sections": (False, lambda s: f"section {s.team % 2}/{s.first} {s.last}"),
}


class Pupil:
    """Ids are small, so that they collide with teams' ids and with numbers in names."""

    def __init__(self, rng, id_, team):
        self.id, self.team, self.file = id_, team, 900 + id_
        self.first, self.last = rng.choice(FIRST), rng.choice(LAST)
        self.title, self.late = rng.choice(TITLES), rng.choice(["", "", "LATE_"])
        self.hands_in = rng.random() < 0.8


def generated(rng, style):
    """Return a class, its files, each student's deserved score, and its gradebook."""
    ids = rng.sample(range(1, 11), rng.randint(2, 8))
    pupils = [Pupil(rng, id_, rng.choice(ids)) for id_ in ids]
    pupils[0].hands_in = True
    pupils[1].first, pupils[1].last = rng.choice([pupils[0], pupils[1]]).first, pupils[0].last
    wrapper, content, deserved = rng.choice(["", "", "hw1/"]), {}, {}
    taken = set()
    for pupil in pupils:
        path = f"{wrapper}{STYLES[style][1](pupil)}.ipynb"
        place = path.rpartition("/")[0] if style in ("folders", "teams") else path
        if pupil.hands_in and place not in taken:  # Namesakes cannot both have that name.
            taken.add(place)
            content[path] = scoring(pupil.id)
            sharing = [p for p in pupils if p.team == pupil.team] if style == "teams" else [pupil]
            deserved |= {p.id: pupil.id for p in sharing}
    rng.shuffle(pupils)
    if "moodle" in style or style == "teams":
        teams = {p.id: f"Team {p.team}" for p in pupils} if style == "teams" else None
        book = moodle({p.id: f"{p.first} {p.last}" for p in pupils}, Group=teams)
    else:
        book = canvas({p.id: f"{p.last}, {p.first}" for p in pupils})
    return pupils, content, deserved, book


@pytest.mark.parametrize("style", STYLES)
def test_each_student_gets_their_own_score_or_none(tmp_path, style):
    """A score is its student's id, so one that strays is seen."""
    entered = 0
    for seed in range(20):
        rng = random.Random(f"{style} {seed}")
        pupils, content, deserved, book = generated(rng, style)
        everything = content | {".DS_Store": b"x"}
        name, public = rng.choice(["a", "a.zip"]), ["--assignment", "public"]
        outcome = grade(tmp_path / str(seed), everything, *public, book=book, name=name)
        is_sure = STYLES[style][0]
        if outcome.status:
            assert not is_sure and "--layout" in outcome.said, (seed, outcome.said)
            continue
        found = outcome.entered()
        entered += len(found)
        assert found == deserved if is_sure else found.items() <= deserved.items(), seed
        assert sorted(row["score"] for row in outcome.rows()) == sorted(
            map(str, {*deserved.values()})
        )
        assert sorted(row["file"] for row in outcome.rows("files")) == sorted(everything), seed
        absent = " ".join(outcome.lines("No submission") + outcome.lines("Unmatched"))
        assert all(f"(ID {p.id})" in absent for p in pupils if p.id not in found), seed
        late = {str(p.id) for p in pupils if style == "canvas" and p.late and p.id in deserved}
        assert {row["score"] for row in outcome.rows() if "late" in row["note"]} == late
        assert len(outcome.lines("Status")) == len(late)
    assert entered or style == "numbers"  # A first name alone matches no row.
