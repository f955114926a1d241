"""Put an answer into words, as the grader read it."""

import ast
from contextlib import suppress
from typing import Any

from ...execution.marks import Mark
from ...execution.work import Work
from ...exercises import source
from ...questions import Choice, reading, wording
from ...questions.own import is_blank_text

_LONGEST = 800
_LONGEST_WRITTEN = 50_000


def as_read(mark: Mark, work: Work) -> str:
    """Return a value, an option's words or, for a function and for an error, the code."""
    if mark.verdict and mark.verdict.status == "unanswered":
        return ""
    answer = mark.answer if isinstance(mark.answer, dict) else {}
    if "value" not in answer or answer["value"] == {"type": "blank"}:
        return _shortened(_code(mark.question.name, work))
    if isinstance(mark.question, Choice):
        with suppress(reading.Unreadable):
            letter = reading.letter(answer["value"], "".join(mark.question.options))
            return f"{letter}. {wording.markdown(mark.question.options[letter].text)}"
    try:
        return _shortened(_value(answer["value"]))
    except (KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        return "(unreadable)"


def written(mark: Mark, work: Work) -> str:
    """Return a written answer in full, as it stands in the notebook, checked or not."""
    name, cells = mark.question.name, work.code(mark.question)
    for statement in reversed(source.statements(cells[-1]) or ()) if cells else ():
        match statement.node:
            case ast.Assign(value=ast.Constant(str(text))) if name in statement.sets:
                return text.strip()[:_LONGEST_WRITTEN]
    if isinstance(value := (mark.answer or {}).get("value"), str) and not is_blank_text(value):
        return value.strip()[:_LONGEST_WRITTEN]
    made_markdown = [text for text in work.notebook.text if text.lstrip().startswith(f"{name} =")]
    return (_code(name, work) or "\n".join(made_markdown))[:_LONGEST_WRITTEN]


def _code(name: str, work: Work) -> str:
    """The last `def` of this name, or else the last cell that sets it."""
    cells = [cell.source for cell in work.cells if cell.sets(name) or cell.label == name]
    for cell in reversed(cells):
        for statement in reversed(source.statements(cell) or ()):
            if isinstance(statement.node, ast.FunctionDef) and statement.node.name == name:
                with suppress(RecursionError, ValueError):
                    return ast.unparse(statement.node)
    return cells[-1].strip() if cells else ""


def _value(value: Any) -> str:
    if isinstance(value, list):
        items = [_value(item) for item in value[:20]]
        return f"[{', '.join(items)}, …]" if len(value) > 20 else f"[{', '.join(items)}]"
    if isinstance(value, float):
        return f"{value:.6g}"
    if not isinstance(value, dict):
        return repr(value)
    match value.get("type"):
        case None:
            pairs = (f"{key!r}: {_value(item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        case "blank":
            return "..."
        case "other":
            return f"<{value['name']}>"
        case "scale" if value["points"][0]:
            return f"discrete({', '.join(map(_value, value['points']))})"
        case "scale":
            return _call(value["family"], value["given"])
        case kind:
            return _call(kind, {key: item for key, item in value.items() if key != "type"})


def _call(name: object, given: dict[str, Any]) -> str:
    """Write a prior as a call, without the arguments that are left at zero."""
    shown = {key: item for key, item in given.items() if item != 0}
    if "corr_dependence" not in shown:
        shown.pop("tied_pair", None)
    return f"{name}({', '.join(f'{key}={_value(item)}' for key, item in shown.items())})"


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
