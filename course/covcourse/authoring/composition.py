"""Homework that an instructor composes in a TOML file: bank questions, and their own."""

import builtins
import difflib
import keyword
import re
import tomllib
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeGuard

from .. import bank
from ..questions import Question
from ..questions.own import Own
from ..questions.variants import Form

FORMAT = 1
MOST_QUESTIONS = 150
_MOST_BYTES = 2**20
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{2,39}")
_SET_UP_NAMES = {"sheet", "student_id", "stats", "Sheet", "Variant"}
# In double quotes, TOML reads the start of \tau, \rho, \beta or \frac as a control character.
_LOST_BACKSLASH = re.compile(r"\S\t[a-z]|[\r\b\f]")
_ADVICE = "Text needs straight quotes, and single ones if it has a backslash: 'Find $\\eta$.'"


@dataclass(frozen=True)
class Composition:
    """A title, the names of bank questions, and the instructor's own questions with their keys."""

    title: str
    picks: tuple[str, ...]
    own: tuple[Own, ...]

    @property
    def questions(self) -> list[Question]:
        """All questions, in the notebook's order."""
        return [*map(bank.question, self.picks), *self.own]

    @property
    def names(self) -> set[str]:
        """The names of all questions."""
        return {*self.picks, *(question.name for question in self.own)}


def file_stem(name: str) -> str:
    """Return a homework's name in a form that is safe in a file's name, and in code."""
    return (
        re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", name))[:60].strip("_-") or "homework"
    )


def text_of(path: Path) -> str:
    """Return the text of a file that `parse` accepts, or say what is wrong with it."""
    if path.stat().st_size > _MOST_BYTES:
        raise ValueError(f"{path} passes the limit of 1 MiB.")
    try:
        parse(text := path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not in UTF-8. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not valid TOML: {error}. {_ADVICE}") from None
    except ValueError as error:
        raise ValueError(f"In {path}, {error}.") from None
    return text


@cache
def parse(text: str) -> Composition:
    """Read the text of such a file."""
    data = tomllib.loads(text)
    if data.get("format", FORMAT) != FORMAT:
        raise ValueError("the format is that of a newer release; update the course")
    _require_only(data, ["title", "questions", "own", "format"], "the file")
    picks, own = data.get("questions", []), data.get("own", [])
    if not isinstance(picks, list) or not isinstance(own, list):
        raise ValueError('write questions = ["a_name", "another"], and [[own]] above each of yours')
    found = Composition(
        " ".join(_text(data.get("title", "Homework"), "the title").split()),
        tuple(map(_pick, picks)),
        tuple(_own(table, picks) for table in own),
    )
    names = Counter(question.name for question in found.questions)
    if not 0 < names.total() <= MOST_QUESTIONS:
        raise ValueError(f"there must be from 1 to {MOST_QUESTIONS} questions")
    for name in names - Counter(set(names)):
        raise ValueError(f"the name {name} is there twice")
    return found


def _pick(name: object) -> str:
    if name not in bank.names():
        close = difflib.get_close_matches(str(name), bank.names(), n=1)
        advice = f"did you mean {close[0]}?" if close else "the command `questions` lists them"
        raise ValueError(f"{name!r} is no question of the course ({advice})")
    return str(name)


def _own(table: Any, picks: list[str]) -> Own:
    if not isinstance(table, dict):
        raise ValueError("each question of your own starts with a line [[own]]")
    name = table.get("name", "")
    known = ["name", "points", "prompt", "answer", "within", "title"]
    _require_only(table, known, f"[[own]] {name}".strip())
    if not isinstance(name, str) or not _NAME.fullmatch(name) or _is_taken(name, picks):
        raise ValueError(
            f"{name!r} cannot be the name of an answer. Use 3 to 40 letters, digits and _, as in "
            "why_this_eta, and no word that Python or the notebook has already"
        )
    points = table.get("points")
    if type(points) is not int or not 0 < points <= 1000:
        raise ValueError(f"{name} needs its points as a whole number from 1 to 1000, in no quotes")
    form, key = _key(table.get("answer"), name)
    within = table.get("within")
    if within is not None and not (form == "number" and _is_number(within) and within >= 0):
        raise ValueError(
            f"within is for a number as the answer to {name}. Give the distance from it that is "
            "still right, in no quotes, as in within = 0.005"
        )
    title = _text(table.get("title", name.replace("_", " ").capitalize()), f"the title of {name}")
    return Own(
        name=name,
        title=" ".join(title.split()),
        points=points,
        prompt=_text(table.get("prompt"), f"the prompt of {name}"),
        form=form,
        key=key,
        within=within,
    )


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def _is_taken(name: str, picks: list[str]) -> bool:
    set_ups = " ".join(bank.outline(bank.question(pick).sheet).set_up for pick in picks)
    in_notebook = _SET_UP_NAMES | set(re.findall(r"\w+", set_ups))
    return keyword.iskeyword(name) or hasattr(builtins, name) or name in in_notebook


def _key(answer: object, name: str) -> tuple[Form, float | str | None]:
    if answer is None:
        return "text", None
    if isinstance(answer, str) and re.fullmatch(r"[A-Za-z]", answer.strip()):
        return "letter", answer.strip().upper()
    if _is_number(answer):
        return "number", answer
    raise ValueError(
        f'the answer to {name} must be a number in no quotes, or one letter, as in "B". For a '
        "written answer, leave that line out"
    )


def _text(value: object, what: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"{what} must be some text, in quotes")
    if _LOST_BACKSLASH.search(value):
        raise ValueError(f"{what} has a backslash that double quotes would lose. Use single ones")
    return value


def _require_only(table: dict[str, Any], known: list[str], what: str) -> None:
    for key in table:
        if key not in known:
            where = ". Put that line above the first [[own]]" if key == "questions" else ""
            raise ValueError(f"{what} has {key!r}, but can have only {', '.join(known)}{where}")
