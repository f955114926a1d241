"""Build the notebooks that students hand in."""

import copy
import json
from functools import cache

from covcourse.authoring import notebooks
from covcourse.exercises import bank


@cache
def _filled(number):
    sheet = json.loads(notebooks.sheet_path(number).read_bytes())
    solution = notebooks.read(notebooks.sheet_path(number, "solutions"))
    for question in bank.questions(number):
        source = solution.cells[position(solution, question.name)].source
        lines = [line for line in source.splitlines() if "###" not in line]
        sheet["cells"][position(sheet, question.name)]["source"] = "\n".join(lines)
    return sheet


def position(notebook, label):
    """Return the index of the cell with this nbgrader id."""
    labels = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in notebook["cells"]]
    return labels.index(label)


def answered(number="01", *, before=(), after=(), **sources):
    """Return a sheet with the model answers, apart from `sources`, and with scratch cells."""
    sheet = copy.deepcopy(_filled(number))
    for name, source in sources.items():
        sheet["cells"][position(sheet, name)]["source"] = source
    sheet["cells"][2:2] = map(code, before)
    sheet["cells"] += map(code, after)
    return sheet


def code(source):
    return {
        "cell_type": "code",
        "source": source,
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }


def save(path, content):
    """Write a notebook, or bytes, and return the path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path
