"""Build the notebooks that students hand in, and grade them."""

import contextlib
import csv
import io
import json
import zipfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from covcourse import bank, cli
from covcourse.authoring import sheets
from covcourse.questions.variants import RELEASED, Variant


@cache
def _blank(number, variant):
    if not variant.assignment:
        return json.dumps(sheets.exercise(number, variant))
    posted = json.dumps(sheets.exercise(number, Variant(assignment=variant.assignment)))
    return posted.replace('student_id = \\"\\"', f'student_id = \\"{variant.student}\\"')


def blank(number="01", variant=RELEASED):
    """Return a sheet as it is handed out, with the student's id typed in if it has one."""
    return json.loads(_blank(number, variant))


def position(notebook, label):
    """Return the index of the cell with this nbgrader id."""
    labels = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in notebook["cells"]]
    return labels.index(label)


def model(number="01", variant=RELEASED):
    """Return the model answers' code by name."""
    return {question.name: question.code for question in bank.questions(number, variant)}


def answered(number="01", *, variant=RELEASED, before=(), after=(), **sources):
    """Return a sheet with the model answers, apart from `sources`, and with scratch cells.

    A source of None leaves that answer's dots in place.
    """
    sheet = blank(number, variant)
    for name, source in (model(number, variant) | sources).items():
        if source is not None:
            edit(sheet, name, source)
    sheet["cells"][2:2] = map(code, before)
    sheet["cells"] += map(code, after)
    return sheet


def assigned(student, number="01", assignment="hw", **sources):
    return answered(number, variant=Variant(assignment=assignment, student=student), **sources)


def edit(sheet, label, source):
    sheet["cells"][position(sheet, label)]["source"] = source
    return sheet


def checked(sheet):
    """Run all cells, here in this process, and save what they display."""
    shell = InteractiveShell.instance()
    for name in shell.user_ns.keys() - shell.user_ns_hidden.keys():  # Quicker than a reset.
        del shell.user_ns[name]
    for cell in sheet["cells"]:
        if cell["cell_type"] == "code":
            with capture_output() as captured:
                shell.run_cell("".join(cell["source"]), store_history=True)
            cell["outputs"] = [
                {"output_type": "display_data", "data": shown.data, "metadata": {}}
                for shown in captured.outputs
                if not shown.update  # Jupyter puts an update where its first display stands.
            ]
    return sheet


# Wrong answers to sheet 01 whose points add up to any loss from 0 to 10.
_WRONG = [
    (3, "build_covariance", "def build_covariance(tau, R):\n    return R"),
    (2, "spread_at_four", "spread_at_four = 0.49"),
    (2, "reading_parts", "reading_parts = [36, 2.25, 0.4]"),
    (1, "after_new_units", "after_new_units = 'A'"),
    (1, "largest_covariance", "largest_covariance = 123"),
    (1, "yield_covariance", "yield_covariance = 0.084"),
]


@cache
def scoring(points):
    """Return the bytes of a checked sheet 01 that deserves this score."""
    wrong, to_lose = {}, 10 - points
    for worth, name, source in _WRONG:
        if worth <= to_lose:
            wrong[name], to_lose = source, to_lose - worth
    return json.dumps(checked(answered(**wrong))).encode()


def code(source, kind="code"):
    cell = {"cell_type": kind, "source": source, "metadata": {}}
    return cell | {"outputs": [], "execution_count": None} if kind == "code" else cell


def _bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def save(path, content):
    """Write a notebook, or bytes, and return the path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_bytes(content))
    return path


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, _bytes(content))
    return buffer.getvalue()


def download(path, files):
    """Write the files into a folder, or into a zip if the path ends so."""
    if path.suffix == ".zip":
        return save(path, zipped(files))
    for name, content in files.items():
        save(path / name, content)
    return path


def spreadsheet(rows, encoding="utf-8", end="\n", separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue().encode(encoding)


def canvas(students, columns=("Sheet 01 (77)",)):
    """Return a Canvas export for {id: name}. Each column is out of 10."""
    rows = [["Student", "ID", "SIS Login ID", "Section", *columns]]
    rows.append(["    Points Possible", "", "", "", *["10.00"] * len(columns)])
    for id_, name in students.items():
        rows.append([name, id_, f"u{id_}", "A", *[""] * len(columns)])
    return spreadsheet(rows)


def moodle(students, **columns):
    """Return a worksheet for {id: name}, with further columns given as {id: cell}."""
    usual = {"Full name": students, "Status": dict.fromkeys(students, "Submitted for grading")}
    cells = {key: found for key, found in (usual | columns).items() if found}
    rows = [["Identifier", *cells, "Grade", "Maximum grade", "Last modified (grade)"]]
    for id_ in students:
        rows.append([f"Participant {id_}", *(c[id_] for c in cells.values()), "", "10.00", "-"])
    return spreadsheet(rows)


class Outcome(NamedTuple):
    """The exit status of `covcourse grade`, all that it printed, and its folder."""

    status: int
    said: str
    out: Path

    def rows(self, name="grades"):
        with (self.out / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def row(self, student):
        (row,) = (row for row in self.rows() if row["student"] == student)
        return row

    def scores(self, homework=None):
        rows = [row for row in self.rows() if homework in (None, row["assignment"])]
        return {row["student"]: row["score"] for row in rows}

    def entered(self, heading="Sheet 01 (77)"):
        """Return the grades that the uploads set in one column, by id."""
        return {
            int((row.get("ID") or row["Identifier"]).split()[-1]): float(cell)
            for upload in self.out.glob("gradebook*.csv")
            for row in self.rows(upload.stem)
            if (row.get("ID") or row.get("Identifier"))
            and (cell := row.get("Grade", row.get(heading)))
        }

    def page(self, student=None):
        path = self.out / (f"feedback/{student}.html" if student else "report.html")
        return path.read_text("utf-8")

    def lines(self, topic):
        start = f"{topic}: "
        return [
            line.removeprefix(start) for line in self.said.splitlines() if line.startswith(start)
        ]


def run_grade(*words, out):
    with contextlib.redirect_stdout(said := io.StringIO()), contextlib.redirect_stderr(said):
        status = cli.main(["grade", *map(str, words), "--out", str(out)])
    return Outcome(status, said.getvalue().replace("\r", "\n"), out)


def everything(out):
    """Return the content of each file in a results folder, apart from its lock."""
    paths = (path for path in out.rglob("*") if path.is_file() and path.name != ".lock")
    return {path: path.read_bytes() for path in paths}


def add_marks(out, *rows):
    """Type rows into marks.csv."""
    with (out / "marks.csv").open("ab") as file:
        file.write(spreadsheet(rows))


def grade(folder, files, *options, book=None, name="in", run=False):
    """Grade a download of these files into folder/out; by default from records alone."""
    words = [download(folder / name, files), *options, *([] if run else ["--no-run"])]
    if book:
        words += ["--gradebook", save(folder / "export.csv", book)]
    return run_grade(*words, out=folder / "out")
