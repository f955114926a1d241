"""Which numbers a sheet has. A variant is a stored format: notebooks and records hold it."""

import ast
import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, Self, get_args

VERSION = 2  # The latest. CONTRIBUTING.md says how to revise a question.
_LONGEST = 200
_UNREADABLE = (SyntaxError, ValueError, TypeError, RecursionError)
_CALL = re.compile(r"^[^#\n]*?\b(Variant\((?:[^()]|\([^()]{0,300}\)){0,20000}\))", re.M)
_ID = re.compile(r"^[ \t]*student_id[ \t]*(?::[ \t]*\w+[ \t]*)?=(?!=)(.*)", re.M)

Form = Literal["number", "letter", "text"]


@dataclass(frozen=True, kw_only=True)
class Variant:
    """The released numbers (no arguments), a practice sheet's, or one student's.

    Parameters
    ----------
    seed : int, optional
        The seed of a practice sheet.
    picks : sequence of str
        The names of the bank's questions on a review sheet, or in a composed assignment.
    own : sequence of (str, str, int)
        The name, the form of answer and the points of each question that the instructor wrote.
    assignment : str
        The name of an assignment.
    student : str or int
        The student's id in that assignment. It is kept without spaces and in lower case.
    version : int
        Which revisions of the questions apply. A version never changes once it is released,
        and every notebook and record names its own. The public sheets are always version 1.
    """

    seed: int | None = None
    picks: tuple[str, ...] = ()
    own: tuple[tuple[str, Form, int], ...] = ()
    assignment: str = ""
    student: str = ""
    version: int = VERSION

    def __post_init__(self) -> None:
        if type(self.version) is not int or not 1 <= self.version <= VERSION:
            raise ValueError(
                f"This sheet's numbers have version {self.version!r}, and this copy of the course "
                f"knows 1 to {VERSION}. Update the course."
            )
        if self.seed is not None and (type(self.seed) is not int or self.seed < 0):
            raise ValueError(f"A seed is a whole number from 0 up, not {self.seed!r}.")
        if not isinstance(self.assignment, str) or len(self.assignment) > _LONGEST:
            raise ValueError(f"An assignment's name is text of at most {_LONGEST} characters.")
        if self.assignment and self.seed is not None:
            raise ValueError("A sheet has a seed or belongs to an assignment, but not both.")
        if (self.picks and self.released) or (self.own and not self.assignment):
            raise ValueError("A review sheet needs a seed, and composed homework an assignment.")
        object.__setattr__(self, "own", tuple(map(_own, self.own)))
        object.__setattr__(self, "picks", tuple(map(str, self.picks)))
        object.__setattr__(self, "student", student_id(self.student))
        if self.student and not self.assignment:
            raise ValueError("A student's id needs an assignment.")
        if self.released:
            object.__setattr__(self, "version", 1)

    @property
    def released(self) -> bool:
        """Whether these are the numbers of the public sheet."""
        return self.seed is None and not self.assignment

    @property
    def composed(self) -> bool:
        """Whether this is an assignment whose questions the instructor chose."""
        return bool(self.assignment and (self.picks or self.own))

    @property
    def needs_id(self) -> bool:
        """Whether this is an assignment in which no id has been typed."""
        return bool(self.assignment) and not self.student

    @property
    def key(self) -> str:
        """The text from which the numbers are drawn.

        It is the same in every version, so that only a revised question gets other numbers.
        """
        return json.dumps([1, self.seed, self.assignment, self.student])

    def __str__(self) -> str:
        if self.assignment:
            owner = f"id {self.student}" if self.student else "no id"
            return f"assignment {self.assignment}, {owner}"
        return "the public sheet" if self.released else f"practice seed {self.seed}"

    def to_data(self) -> dict[str, Any]:
        """Return the variant as data that JSON can carry."""
        fields = {
            "seed": self.seed,
            "picks": list(self.picks),
            "own": list(map(list, self.own)),
            "assignment": self.assignment,
            "student": self.student,
            "version": self.version,
        }
        return {name: value for name, value in fields.items() if value not in (None, "", [])}

    @classmethod
    def from_data(cls, data: Any) -> Self:
        """Undo `to_data`. Raise ValueError for anything else."""
        try:
            return cls(**data)
        except TypeError:
            raise ValueError("That does not describe a variant of a sheet.") from None

    @classmethod
    def from_code(cls, cells: Iterable[str], checked_id: str = "") -> Self:
        """Read the variant that a notebook's code names, without running any of it.

        Where only running could tell the id, it is `checked_id`: the one that the checks saved.

        Raises
        ------
        ValueError
            If the code names two variants, or one that cannot be read.
        """
        code = "\n".join(cells)
        found = {
            cls.from_data(_arguments(call[1], code[: call.start(1)], checked_id))
            for call in _CALL.finditer(code)
        }
        found = {variant for variant in found if not variant.needs_id} or found
        if len(found) > 1:
            raise ValueError(
                f"The notebook is set up for {' and for '.join(sorted(map(str, found)))}."
            )
        return found.pop() if found else cls()


def student_id(typed: object) -> str:
    """Return an id as it is compared: without spaces, invisible marks or capitals."""
    if typed is None or typed is ...:
        return ""
    if type(typed) not in (str, int) or len(str(typed)) > _LONGEST:
        raise ValueError(f'Write your id in quotes, as in "ab1234", in at most {_LONGEST} letters.')
    text = unicodedata.normalize("NFKC", str(typed)).casefold()
    return "".join(letter for letter in text if letter.isprintable() and not letter.isspace())


def _own(given: Any) -> tuple[str, Form, int]:
    match given:
        case [str(name), form, int(points)] if name.isidentifier() and form in get_args(Form):
            return name, form, points
    raise ValueError("An instructor's question has a name, a form of answer and its points.")


def _arguments(call: str, above: str, checked_id: str) -> dict[Any, Any]:
    """Read the arguments of `Variant(...)`. The name `student_id` is looked up above it."""
    try:
        parsed = ast.parse(call, mode="eval").body
        if not isinstance(parsed, ast.Call):
            raise ValueError
        return {
            word.arg: _typed_id(ast.unparse(word.value), above, checked_id)
            if word.arg == "student"
            else ast.literal_eval(word.value)
            for word in parsed.keywords
        }
    except _UNREADABLE:
        raise ValueError('Write the id in quotes, as in student_id = "ab1234".') from None


def _typed_id(code: str, above: str, checked_id: str) -> object:
    if code == "student_id":
        code = (_ID.findall(above) or ['""'])[-1].strip()
    try:
        match ast.parse(code, mode="eval").body:
            case ast.Call(ast.Name("str"), [value]):
                return str(ast.literal_eval(value))
            case value:
                return ast.literal_eval(value)
    except _UNREADABLE:
        if not checked_id:
            raise
        return checked_id


RELEASED = Variant()
