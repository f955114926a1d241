import csv
import shutil

from classroom import answered, position, save
from stock_nbgrader import nbgrader, release

from covcourse import bank
from covcourse.authoring import notebooks


def test_solutions_work_as_nbgraders_source(tmp_path):
    blank = release(tmp_path, bank.sheets())
    shutil.copytree(blank, tmp_path / "submitted/blank/ps")
    for path in blank.glob("*.ipynb"):
        assert "Worked solution" not in path.read_text() and "require(" not in path.read_text()
        sheet, model = notebooks.read(path), answered(path.name[:2])
        for question in bank.questions(path.name[:2]):
            source = model["cells"][position(model, question.name)]["source"]
            sheet.cells[position(sheet, question.name)].source = source
        save(tmp_path / "submitted/right/ps" / path.name, sheet)
    nbgrader(tmp_path, "autograde", "ps")
    nbgrader(tmp_path, "export")
    with (tmp_path / "grades.csv").open() as file:
        scores = {
            r["student_id"]: (float(r["score"]), float(r["max_score"]))
            for r in csv.DictReader(file)
        }
    total = sum(question.points for sheet in bank.sheets() for question in bank.questions(sheet))
    assert scores == {"blank": (0, total), "right": (total, total)}
