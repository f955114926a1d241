"""How an error looks in a lesson's notebook."""

import re

import pytest
from nbclient import NotebookClient
from nbformat import v4

SET_UP = """
import pandas as pd
import covprior as cp
from covcourse.display import show

open("draws.csv", "w").write("a,b\\n1,2\\n")
model = cp.Model.from_brms("y ~ (1 | g)", {"y": [1.0, 2, 3, 5], "g": [0, 0, 1, 1]})
"""
REFUSED = {
    'cp.posterior(model, draws="draws.csv")': "ValueError",
    'cp.Model.from_brms("y ~ (1 | h", {"y": [1, 2]})': "ValueError",
    'pd.read_csv("mine.csv")': "FileNotFoundError",
}
BUGS = {"cp.plots.cloud(None, [], [])": "panels.py", 'pd.DataFrame()["a"]': "frame.py"}


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """The traceback of each line, without its colours."""
    cells = [v4.new_code_cell(code) for code in (SET_UP, *REFUSED, *BUGS)]
    resources = {"metadata": {"path": str(tmp_path_factory.mktemp("lesson"))}}
    NotebookClient(v4.new_notebook(cells=cells), allow_errors=True, resources=resources).execute()
    assert not cells[0].outputs
    texts = {cell.source: "\n".join(cell.outputs[0].traceback) for cell in cells[1:]}
    return {code: re.sub(r"\x1b\[[\d;]*m", "", text) for code, text in texts.items()}


@pytest.mark.parametrize("code", REFUSED)
def test_a_refusal_stands_right_under_the_line_that_caused_it(shown, code):
    above, _ = shown[code].split(f"\n{REFUSED[code]}: ")
    assert above.strip().endswith(code) and len(above.splitlines()) <= 5


@pytest.mark.parametrize("code", BUGS)
def test_any_other_error_keeps_its_traceback(shown, code):
    assert BUGS[code] in shown[code]
