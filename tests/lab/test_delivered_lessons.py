"""Run every lesson as a learner gets it. nbval runs only the sources that those are made from."""

import re

import pytest
from nbclient import NotebookClient

from covcourse.authoring import notebooks
from covcourse.learner import workspace
from covcourse.material import course_root

LESSONS = sorted(course_root().glob("lessons/*.ipynb"))
STRAY = re.compile(r" at 0x[0-9a-fA-F]+>|^\[?(<Axes|<Figure|<function|Text\()")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    workspace.init(folder)
    return folder / "lessons"


def kinds_of_output(notebook):
    """List what each code cell shows. Printed text arrives in any number of pieces."""
    return [
        [output.output_type for output in cell.outputs if output.get("name") != "stdout"]
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]


@pytest.mark.parametrize("source", LESSONS, ids=lambda path: path.stem)
def test_a_delivered_lesson_shows_what_its_author_saw(source, folder):
    lesson = notebooks.read(folder / source.name)
    NotebookClient(lesson, resources={"metadata": {"path": str(folder)}}).execute()

    assert kinds_of_output(lesson) == kinds_of_output(notebooks.read(source))
    for output in (output for cell in lesson.cells for output in cell.get("outputs", [])):
        data = output.get("data", {})
        assert not STRAY.search(data.get("text/plain", ""))
        html = data.get("text/html", "")
        assert html.count("<img") == len(re.findall(r'<img alt="[^"]{30,}"', html))
