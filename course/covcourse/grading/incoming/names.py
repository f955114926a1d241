"""Compare people's names as files and gradebooks spell them."""

import re
import unicodedata

from ... import bank

_COPY = re.compile(r"(\s*\(\d+\)|-Copy\d+| - Copy| copy|-(fresh|old)-\d+)+$")
_ASSIGNED = r"(-homework-[0-9a-f]{6})?"  # What `assign` puts after the sheet's name.
# Nothing shows where the name of a TOML file starts, so all that is joined to it goes.
_COMPOSED = re.compile(r"[\w-]+-homework-[0-9a-f]{6}")
_EXTENSION = re.compile(r"(\.ipynb)?\.[A-Za-z]\w{0,4}$")
_NOT_A_NAME = re.compile(
    r"(hw|ps|ex|v|homework|sheet|exercises?|assignment|submission|notebook|untitled|solutions?"
    r"|answers?|draft|final|old|new|copy|backup|version|my|work)\d*"
)


def composed(text: str) -> str:
    """Return text with each accent joined to its letter, which macOS keeps apart."""
    return unicodedata.normalize("NFC", text)


def key(text: str) -> str:
    """Return text as it is compared: in lower case, with single spaces."""
    return " ".join(composed(text).casefold().split())


def is_sheet_number(text: str) -> bool:
    """Return whether a name is only a number such as 3 or 11, which is no student's id."""
    return text.isdecimal() and len(text) <= 2


def words(name: str) -> list[str]:
    """Return a name's words in a fixed order, so "Example, Ana" is "ana_example"."""
    return sorted(re.findall(r"[^\W_]+", key(name))) or [name]


def sorted_key(name: str) -> str:
    """Return a name as it is compared where the order of its words does not matter."""
    return " ".join(words(name))


def squashed(name: str) -> str:
    """Return the letters and digits of a name. File names lose the rest."""
    return re.sub(r"[\W_]", "", key(name))


def within(cell: str, name: str) -> bool:
    """Return whether a name from a file has every word of a gradebook's cell.

    Where a spreadsheet has saved accents in some other encoding, only ASCII is compared.
    """
    if not cell.strip():
        return False
    if re.search("[?\udc80-\udcff]", cell):
        cell, name = (text.encode("ascii", "ignore").decode() for text in (cell, name))
    return all(squashed(word) in squashed(name) for word in cell.split())


def person(file_name: str) -> str:
    """Return a file's name without its extension, a " (1)" and the sheet's own name.

    The result is empty if what is left, such as "homework" or "final_v2", names nobody.
    """
    name = without_extension(file_name)
    for sheet in bank.sheets():
        name = re.sub(rf"(?i)(?<!\d){bank.outline(sheet).stem}{_ASSIGNED}", "", name)
    name = _COMPOSED.sub("", name)
    name = _COPY.sub("", name).strip(" _-.")
    found = re.findall(r"[^\W_]+", key(name))
    numbers = [word for word in found if word.isdecimal()]
    others = [word for word in found if not word.isdecimal()]
    if not others:
        return "" if all(map(is_sheet_number, numbers)) else name
    is_generic = all(map(_NOT_A_NAME.fullmatch, others)) and all(map(is_sheet_number, numbers))
    return "" if is_generic else name


def without_extension(file_name: str) -> str:
    """Return a file's name without ".ipynb", ".pdf", ".ipynb.txt" or the like."""
    return _EXTENSION.sub("", file_name)
