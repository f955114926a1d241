"""`covcourse progress`, in a learner's folder."""

import json
import subprocess
import sys

import psutil
import pytest
from classroom import answered, assigned, checked, edit, grade, save, scoring
from waiting import wait_for

from covcourse import bank, cli
from covcourse.authoring import composition, sheets
from covcourse.execution import session
from covcourse.learner import workspace
from covcourse.questions.variants import Variant

SHEET = "exercises/01_covariance.ipynb"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    workspace.init(tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course/lessons")
    monkeypatch.setenv("COVCOURSE_COMMAND", "covcourse")
    return tmp_path / "course"


def progress(capsys):
    assert cli.main(["progress"]) == 0
    return " ".join(capsys.readouterr().out.split())


def test_checked_sheets_are_not_run(folder, capsys, monkeypatch):
    monkeypatch.delattr(session, "Kernel")
    save(folder / SHEET, scoring(8))
    save(
        folder / "exercises/02_joint_prior-fresh-1.ipynb", checked(answered("02", share_above=None))
    )
    save(folder / "homework.ipynb", checked(assigned("ana", "03")))
    said = progress(capsys)
    assert "01_covariance 8 of 10 points" in said and "not right Ready to hand in. 02" in said
    assert "02_joint_prior-fresh-1 6 of 9 points" in said and "in, with 1 not answered" in said
    assert "03_dependence not started" in said and "Total: 14 of" in said
    assert "which_factorisation ● recorded" in said and "marked after you hand in" in said


def test_what_to_practise_follows_the_latest_check(folder, capsys):
    save(folder / SHEET, checked(answered(spread_at_four="spread_at_four = 0.49")))
    section = bank.question("spread_at_four").section
    expected = f'Practise next: lesson 01, "{section}". With fresh numbers: covcourse practice 01'
    assert expected in progress(capsys)
    save(folder / "practice/01-4.ipynb", checked(answered(variant=Variant(seed=4))))
    said = progress(capsys)
    assert "practice/01-4 10 of 10 points" in said and "Total: 8 of" in said
    assert "Practise next" not in said and "covcourse practice review" in said


def test_the_best_copy_counts_wherever_it_is(folder, capsys):
    save(folder / "week 1/done/mine.ipynb", scoring(10))
    save(folder / "exercises/01_covariance-fresh-1.ipynb", scoring(3))
    save(folder / "exercises/01_covariance-fresh-2.ipynb", scoring(3)[:3000])
    save(folder / "exercises/.ipynb_checkpoints/02.ipynb", checked(answered("02")))
    said = progress(capsys)
    assert "week 1/done/mine 10 of 10 points" in said and "Total: 10 of" in said
    assert "Another copy: 01_covariance-fresh-1 3 of 10" in said and "-2 is a damaged" in said


def test_every_sheet_in_the_folder_is_accounted_for(folder, capsys):
    homework = json.dumps(assigned("ana", "03"))
    save(folder / "week3/cut.ipynb", homework[:3000].encode())
    save(folder / "week3/unquoted.ipynb", homework.replace('\\"ana\\"', "ana").encode())
    save(folder / "week3/new.ipynb", sheets.exercise("03", Variant(assignment="hw")))
    save(folder / "week3/answers.ipynb", sheets.learner_solution(sheets.solution("03")))
    (folder / SHEET).unlink()
    said = progress(capsys)
    assert "week3/cut is a damaged notebook" in said and "week3/new not started" in said
    assert "week3/unquoted has a set-up that cannot be used: Write the id in quotes" in said
    assert "not counted: week3/answers" in said and "01_covariance is missing" in said
    assert "lessons/" not in said and "Total: 0 of" in said


@pytest.mark.parametrize("pasted", [1, 6])
def test_a_pasted_explanation_makes_no_solution(folder, capsys, tmp_path, pasted):
    solution = sheets.learner_solution(sheets.solution("01"))
    sheet = json.loads(scoring(8))
    sheet["cells"] += [cell for cell in solution.cells if "**Worked" in cell.source][:pasted]
    save(folder / SHEET, sheet)
    assert "01_covariance 8 of 10 points" in progress(capsys)
    outcome = grade(tmp_path, {"ana.ipynb": sheet})
    assert outcome.scores() == {"ana": "8"} and not outcome.lines("Possible copy")


def test_an_error_or_a_misplaced_answer_is_not_ready(folder, capsys):
    own = composition.parse("[[own]]\nname = 'why'\npoints = 1\nprompt = 'Why?'")
    posted = json.dumps(sheets.composed(own, "hw")).replace('id = \\"\\"', 'id = \\"a\\"')
    sheet = checked(edit(json.loads(posted), "why", 'why = r"""\nThey said "no""""'))
    assert "Your text ends in a quote" in json.dumps(sheet)
    save(folder / "hw.ipynb", sheet)
    save(folder / SHEET, checked(answered(spread_at_four="spread_at_for = 0.7")))
    said = progress(capsys)
    assert "Not ready to hand in: Mend the error in why." in said and "Ready to" not in said
    assert "Not ready to hand in: There is a spread_at_for" in said


@pytest.mark.parametrize("has_sandbox", [True, False])
def test_progress_changes_nothing(folder, capsys, monkeypatch, request, has_sandbox):
    if has_sandbox:
        request.getfixturevalue("sandbox")
    else:
        monkeypatch.setenv("PATH", "")
    notes = save(folder / "exercises/notes.py", b"newer")
    cells = ["%%writefile notes.py\nolder", f"open({str(notes)!r}, 'w').write('older')"]
    save(folder / SHEET, answered(before=cells))
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    said = progress(capsys)
    assert before == {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert ("10 of 10 points" if has_sandbox else "and 10 that are not checked yet") in said


def test_an_unchecked_answer_is_run_and_is_not_ready(sandbox, folder, capsys):
    sheet = checked(answered(spread_at_four="spread_at_four = 0.49"))
    save(folder / SHEET, edit(sheet, "spread_at_four", "spread_at_four = 0.7"))
    said = progress(capsys)
    assert "10 of 10 points" in said and "Not ready to hand in" in said
    assert "no saved check for spread_at_four. Run" in said


def test_a_killed_run_leaves_no_kernel(tmp_path):
    mark = tmp_path / "pid"
    announce = f"import os\nos.chdir({str(tmp_path)!r})\n"
    announce += "open('new', 'w').write(str(os.getpid()))\nos.rename('new', 'pid')"
    sheet = answered(before=[f"{announce}\nimport time\ntime.sleep(100)"])
    words = [save(tmp_path / "in/ana.ipynb", sheet).parent, "--out", tmp_path / "out"]
    command = [sys.executable, "-m", "covcourse", "grade", *words, "--no-sandbox"]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        wait_for(mark.exists)
        kernel = psutil.Process(int(mark.read_text()))
        family = [kernel, *kernel.children()]
        for doomed in [p for p in process.children(recursive=True) if "grade" in p.cmdline()]:
            doomed.kill()  # On Windows, a launcher stands between us and the command.
        process.kill()
    wait_for(lambda: not any(map(is_alive, family)), seconds=60)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
