"""What a learner's copy of a lesson, and the web's, keep out of sight."""

import ast
import re

import pytest
from nbformat import v4

from covcourse.authoring import editions, notebooks
from covcourse.material import course_root

LESSONS = sorted(course_root().glob("lessons/*.ipynb"))


def lesson(*sources):
    """Make a notebook, in which a source that starts with "print" is code that was run."""
    cells = []
    for source in sources:
        if source.startswith("print"):
            output = v4.new_output("stream", text="RESULT")
            cells.append(v4.new_code_cell(source, outputs=[output], execution_count=1))
        else:
            cells.append(v4.new_markdown_cell(source))
    return v4.new_notebook(cells=cells)


def code(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def in_view(notebook):
    """Return the words that a reader sees while every fold is shut."""
    parts = []
    for cell in notebook.cells:
        if "remove-input" not in cell.metadata.get("tags", []):
            parts.append(cell.source)
        parts += [output.get("text", "") for output in cell.get("outputs", [])]
    text, count = " ".join(parts), 1
    while count:
        text, count = re.subn(r"<details(?:(?!<details).)*?</details>", "", text, flags=re.S)
    return " ".join(re.sub(r"</?div.*?>|```\w*", "", text).split())


@pytest.mark.parametrize(
    ("sources", "for_learner", "on_web"),
    [
        (
            ["a\n\n**Predict.** b", "print(1)", "NO\n\nNO\n\n## c\n\nd", "print(2)"],
            "a **Predict.** b print(1) ## c d print(2)",
            "a **Predict.** b print(1) ## c d print(2) RESULT",
        ),
        (
            ["**Predict** a\n\nNO", "print(1)", "NO", "print(2)", "NO\n\n**Predict.** b", "NO"],
            "**Predict** a print(1) print(2) **Predict.** b",
            "**Predict** a **Predict.** b",
        ),
        (
            ["**Predict** these:\n\n- a\n- b", f"NO\n\n{editions.END}\n\nc"],
            "**Predict** these: - a - b c",
            "**Predict** these: - a - b c",
        ),
        (
            ["**Predict.**", "```r\nNO\n\n# NO\n```\n\n<details>\n\n## NO\n\n</details>\n\nNO"],
            "**Predict.**",
            "**Predict.**",
        ),
        (
            ["When it says **Predict**,<!-- notebook --> run<!-- /notebook --><!-- web: look -->."],
            "When it says **Predict**, run.",
            "When it says **Predict**, look.",
        ),
        (
            ["**Predict.**", "print(1)\nshow(fig, 'NO')", "NO"],
            "**Predict.** print(1) show(fig)",
            "**Predict.** print(1) show(fig)",
        ),
        (
            ["**Predict.**", "print('ρ')\nshow(a.b(1, 2),\n 'NO' 'NO')\nprint(2)", "## c"],
            "**Predict.** print('ρ') show(a.b(1, 2)) print(2) ## c",
            "**Predict.** print('ρ') show(a.b(1, 2)) print(2) ## c",
        ),
    ],
    ids=[
        "usual",
        "over many cells",
        "list and end",
        "code and folds within",
        "one medium",
        "alt text",
        "alt text with no explanation",
    ],
)
def test_what_is_in_view(sources, for_learner, on_web):
    assert in_view(editions.learner_lesson(lesson(*sources))) == for_learner
    assert in_view(editions.web_lesson(lesson(*sources))) == on_web


def calls(source, name):
    nodes = ast.walk(ast.parse(source))
    return [n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "id", "") == name]


def texts_in(source):
    """Return the descriptions of a cell's figures."""
    return [ast.literal_eval(call.args[1]) for call in calls(source, "show")]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_folding_hides_each_explanation_and_loses_nothing(path):
    source = notebooks.read(path)
    copy = editions.learner_lesson(source)
    shown = in_view(copy)
    whole = "\n".join(cell.source for cell in copy.cells)
    for cell in source.cells:
        if cell.cell_type == "code":
            pieces = texts_in(cell.source)
        else:
            pieces = re.sub(r"<!--.*?-->", "\n", cell.source, flags=re.S).splitlines()
        assert [piece for piece in pieces if piece not in whole] == []
    for output in (output for cell in copy.cells for output in cell.get("outputs", [])):
        assert "cov-explorer" in output.data["text/html"]
    assert code(editions.web_lesson(source)) == code(editions.web_words(source))
    prose = [cell.source for cell in source.cells if cell.cell_type == "markdown"]
    for cell, following in zip(prose, prose[1:], strict=False):
        if cell.split("\n\n")[-1].startswith("**Predict"):
            assert not following.startswith("#"), "This prompt has no explanation."
            assert " ".join(following.split("\n\n")[0].split()) not in shown


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_learner_runs_the_same_cells_that_nbval_does(path):
    """A cell that is cut in two prints its last value, and can leave an empty cell behind."""

    def without_descriptions(source):
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "show":
                del node.args[1:]
        return ast.dump(tree)

    source = notebooks.read(path)
    copy = editions.learner_lesson(source)
    assert [*map(without_descriptions, code(copy))] == [*map(without_descriptions, code(source))]
    assert all(cell.source.strip() and not cell.metadata for cell in copy.cells)


def giveaways(source, copy):
    """Yield what, in a copy's code that answers a prompt, tells the result before it is run."""
    passages = list(editions.passages(source.cells))
    cells = [passage for passage in passages if passage.cell.cell_type == "code"]
    for cell, text in zip(cells, code(copy), strict=True):
        if not cell.answers:
            continue
        for call in calls(text, "show"):
            yield from map(ast.unparse, call.args[1:] + call.keywords)
        words = [p.text for p in passages if p.answers == cell.answers and p not in cells]
        explained = re.findall(r"\d+(?:\.\d+)?", " ".join(words))
        for call in calls(text, "compare"):
            exact = ast.unparse([*call.args, *(keyword.value for keyword in call.keywords)][-1])
            if not re.search("[a-zA-Z]", exact) and f"{abs(eval(exact)):g}" in explained:
                yield f"exact={exact}"


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_the_code_below_a_prompt_does_not_hold_its_answer(path):
    source = notebooks.read(path)
    assert list(giveaways(source, editions.learner_lesson(source))) == []


def test_an_answer_in_the_code_is_found():
    cell = "print(1)\nshow(fig, 'It rises.')\ncompare('mean', x, exact=(1 + 9) / 2)"
    asked, told = (lesson(start, cell, "It is 5.") for start in ("**Predict.**", "No prompt."))
    assert list(giveaways(asked, asked)) == ["'It rises.'", "exact=(1 + 9) / 2"]
    assert list(giveaways(told, told)) == []
