"""Downloads that people put together: a folder for each student, or a file for each."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from .. import names
from ..files import File
from ..gradebooks import Gradebook, Row
from .base import Layout, Owner, Unmatched, unclear

_COURSE_FOLDERS = {"lessons", "exercises", "solutions", "practice", "docs", "my-course"}


class Files(Layout):
    """A file's name is its student's, with or without the sheet's own name."""

    name = "files"
    about = "a file for each student, named after them"

    def __init__(self, files: Sequence[File]) -> None:
        self._one_folder = len({file.parts[:-1] for file in files if file.open}) == 1
        people = {names.person(file.parts[-1]) for file in files if file.could_be_work} - {""}
        shared = set.intersection(*(set(names.words(p)) for p in people)) if people else set()
        # A year or an assignment's number that is in everyone's name is no part of anyone's.
        self._labels = {word for word in shared if len(people) > 1 and not word.isalpha()}

    def owner(self, file: File) -> Owner | None:
        """Return the person that the file is named after. Namesakes in two folders stay two."""
        if not file.open:
            return None
        return _by_file_name(file, "" if self._one_folder else "/".join(file.parts[:-1]))

    def rows(self, owner: Owner, book: Gradebook) -> list[Row]:
        """Return the only row with this name, login or id."""
        if not owner.named:
            raise Unmatched("the file's name does not say whose it is")
        unlabelled = " ".join(w for w in names.words(owner.name) if w not in self._labels)
        fits = _rows_named(owner.name, book) or _rows_named(unlabelled, book)
        if len(fits) > 1:
            raise Unmatched(f"it could be {' or '.join(map(str, fits))}; use the ID as the name")
        if not (fits := fits or book.members(owner.name)):
            raise Unmatched("no row has exactly that full name, login or ID")
        return fits


class Folders(Files):
    """A folder's name is its student's. A file beside the folders is a student too."""

    name = "folders"
    about = "a folder for each student, named after them"

    def __init__(self, depth: int) -> None:
        super().__init__([])
        self._depth = depth

    def owner(self, file: File) -> Owner | None:
        """Return the name of the first folder below those that wrap the whole class."""
        below = file.parts[self._depth :]
        if len(below) == 1 and file.open:
            return _by_file_name(file, "")
        return Owner(below[0]) if below else None


def choose(files: Sequence[File], book: Gradebook | None, zipped: bool) -> Layout:
    """Return whether folders or files carry the students' names."""
    depth = wrapping(files, book, zipped)
    work = [file for file in files if file.could_be_work]
    people: dict[str, set[str]] = defaultdict(set)
    for file in work:
        if len(file.parts) > depth + 1:
            direct = len(file.parts) == depth + 2
            people[file.parts[depth]] |= {names.person(file.parts[-1]) if direct else ""}
    if all(len(file.parts) <= depth + 1 for file in files if file.open):
        return Files(files)
    if book and any(_rows_named(folder, book) for folder in people):
        return Folders(depth)
    everyone = Counter(name for found in people.values() for name in found - {""})
    crowded = [folder for folder, found in people.items() if len(found - {""}) > 1]
    if book and any(_rows_named(name, book) for name in everyone):
        return Files(files)
    if len(people) == 1 and crowded and all(len(file.parts) > depth + 1 for file in work):
        return Files(files)  # One folder around the class.
    if len(crowded) > len(people) / 2 and len(everyone) > max(map(len, people.values())):
        found = " and ".join(sorted(people[crowded[0]] - {""})[:2])
        why = f"{crowded[0]}/ could be a student, or a section that holds the students {found}."
        raise unclear(why, [Folders.name, Files.name])
    return Folders(depth)


def wrapping(files: Sequence[File], book: Gradebook | None, zipped: bool) -> int:
    """Return how many folders are wrapped around the class. A lone student's is not one."""
    paths = [file for file in files if file.could_be_work] or [f for f in files if f.open]
    depth = wrapped = 0
    while len(tops := {file.parts[: depth + 1] for file in paths}) == 1:
        inside = {file.parts[depth + 1] for file in paths if len(file.parts) > depth + 2}
        if not inside or inside & _COURSE_FOLDERS or (book and _rows_named(tops.pop()[-1], book)):
            break
        depth += 1
        if zipped or len(inside) > 1 or (book and _rows_named(inside.pop(), book)):
            wrapped = depth
    return wrapped


def _by_file_name(file: File, folder: str) -> Owner:
    if person := names.person(file.parts[-1]):
        return Owner(person, folder)
    return Owner(names.without_extension(file.parts[-1]), folder, named=False)


def _rows_named(name: str, book: Gradebook) -> list[Row]:
    wanted = names.words(name)
    return [row for row in book.rows.values() if wanted in map(names.words, book.known_as(row))]
