"""An error in a learner's code, as a kernel reports it or a notebook has saved it."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_CELL_FILE = re.compile(r"\((\d+\.py|<ipython-input-[\w-]+>), ")
_FRAME = re.compile(r"^ *Cell In ?\[\d*\], line (\d{1,6})$", re.M)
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
    for entry in output["traceback"][:10]:
        text = _COLOURS.sub("", entry[:10_000])
        if frame := _FRAME.search(text):
            shown = text[frame.end() :]
            # An error in running numbers the lines around it. A syntax error indents its one line.
            is_numbered = re.search(r"^-*> *\d", shown, re.M)
            quoted = (_NUMBERED if is_numbered else _INDENTED).findall(shown)
            lines = {line.strip() for line in source.splitlines()}
            is_current = all(line.strip() in lines for line in quoted if line.strip())
            return Traceback(error, int(frame[1])) if is_current else None
    return Traceback(error, None)
