"""An error in a learner's code, as a kernel reports it or a notebook has saved it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple, Self

from .source import MAX_CHARACTERS, as_python

_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_CELL_FILE = re.compile(r"\((\d+\.py|<ipython-input-[\w-]+>), ")
_FRAME = re.compile(r"^ *Cell In ?\[\d*\], line (\d{1,6})$", re.M)
_TIMED_FRAME = re.compile(r"^File <timed \w+>:(\d{1,6})\b", re.M)
_NUMBERED = re.compile(r"^[ >-]*\d+ (.*)", re.M)
_INDENTED = re.compile(r"^    (?![ ^~]*$)(.*)", re.M)


class Raised(NamedTuple):
    """An exception's class and its text."""

    kind: str
    text: str

    @classmethod
    def of(cls, kind: object, text: object) -> Self:
        """Leave out the kernel's private names for a cell and for an unclosed bracket."""
        name = "SyntaxError" if kind == "_IncompleteInputError" else str(kind)[:100]
        return cls(name, _CELL_FILE.sub("(", _COLOURS.sub("", str(text)[:500])))

    def __str__(self) -> str:
        return f"{self.kind}: {self.text}"


class Traceback(NamedTuple):
    """An error in a cell's saved output, with its line in the cell if IPython named one."""

    error: Raised
    line: int | None


def saved_traceback(output: Mapping[str, Any], source: str) -> Traceback | None:
    """Read an error output. Return None if the code that it quotes has been edited since."""
    error = Raised.of(output["ename"], output["evalue"])
    entries = [_COLOURS.sub("", entry[:10_000]) for entry in output["traceback"][:10]]
    frame = next(filter(None, map(_FRAME.search, entries)), None)
    if frame is None:
        return Traceback(error, None)
    shown = frame.string[frame.end() :]
    # An error in running numbers the lines around it. A syntax error indents its one line.
    is_numbered = re.search(r"^-*> *\d", shown, re.M)
    quoted = (_NUMBERED if is_numbered else _INDENTED).findall(shown)
    if not _has_lines(source, quoted):
        return None
    if source.lstrip().startswith("%%time"):  # That is one call, whose body has its own frame.
        frame = next(filter(None, map(_TIMED_FRAME.search, entries)), frame)
    return Traceback(error, int(frame[1]))


def _has_lines(source: str, quoted: list[str]) -> bool:
    """Return whether a cell has these lines. A magic may be quoted as the call that it becomes."""
    wanted = {line.strip() for line in quoted} - {""}
    if any("get_ipython()" in line for line in wanted) and len(source) <= MAX_CHARACTERS:
        with suppress(SyntaxError, RuntimeError):  # Then the cell did not run as it stands.
            source += "\n" + as_python(source)
    return wanted <= {line.strip() for line in source.splitlines()}
