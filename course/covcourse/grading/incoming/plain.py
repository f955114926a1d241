"""Downloads that people put together: a folder for each student, or a file for each."""

from collections.abc import Iterable, Sequence, Set
from os.path import commonprefix

from . import names
from .base import Gradebook, Layout, Owner, Row, Unmatched, ambiguous
from .files import File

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
        owner = _by_file_name(file, "" if self._one_folder else "/".join(file.parts[:-1]))
        bare = " ".join(word for word in names.words(owner.name) if word not in self._labels)
        return owner._replace(bare=bare) if self._labels else owner

    @classmethod
    def rows(cls, owner: Owner, book: Gradebook) -> list[Row]:
        """Return the only row with this name, login or id."""
        if not owner.named:
            raise Unmatched("the file's name does not say whose it is")
        fits = book.named(owner.name) or book.named(owner.bare)
        if len(fits) > 1:
            raise Unmatched(
                f"it could be {' or '.join(map(str, fits))}; name it by the login or address"
            )
        if not (fits := fits or book.members(owner.name)):
            raise Unmatched("no row has exactly that full name, login or ID")
        return fits

    @classmethod
    def stands_for_group(cls, owner: Owner, rows: Sequence[Row], book: Gradebook) -> bool:
        """Return whether the name is a team's."""
        return not (book.named(owner.name) or book.named(owner.bare))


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


class OneStudent(Folders):
    """The folder or zip that was named, or that holds the notebook, is one student's."""

    about = "one student's folder, named after them"

    def __init__(self, name: str) -> None:
        self._owner = Owner(names.composed(name))

    def owner(self, file: File) -> Owner | None:
        """Return that student."""
        return self._owner


def held_by(holder: str, files: Sequence[File], book: Gradebook | None, known: Set[str]) -> bool:
    """Return whether the folder around the files has the name of a student that we know."""

    def who(name: str) -> set[str]:
        rows = book.named(name) if book else []
        return {row.id for row in rows} or {names.sorted_key(name)} & known

    if not names.person(holder) or not (student := who(holder)):
        return False
    for file in files:
        for name in filter(None, [*file.parts[:-1], names.person(file.parts[-1])]):
            if who(name) - student:
                why = f"{file.path} is named after {name}, but it is in the folder {holder}."
                raise ambiguous(why, [Files.name, Folders.name])
    return True


def choose(files: Sequence[File], book: Gradebook | None, zipped: bool) -> Layout:
    """Return whether folders or files carry the students' names."""
    depth = wrapping(files, book, zipped)
    if all(len(file.parts) <= depth + 1 for file in files if file.open):
        return Files(files)
    work = [file.parts[depth:] for file in files if file.could_be_work]
    # Each top folder, with the people that the files right inside it are named after.
    people: dict[str, set[str]] = {path[0]: set() for path in work if len(path) > 1}
    for path in work:
        if len(path) == 2 and (person := names.person(path[1])):
            people[path[0]].add(person)
    if _knows(book, people):
        return Folders(depth)
    everyone = set().union(*people.values())
    crowded = [folder for folder, found in people.items() if len(found) > 1]
    is_one_folder = len({path[0] for path in work}) == 1
    if _knows(book, everyone) or (is_one_folder and crowded):
        return Files(files)
    # Sections would hold several names each, and not the same ones.
    if len(crowded) > len(people) / 2 and everyone not in people.values():
        found = " and ".join(sorted(people[crowded[0]])[:2])
        why = f"{crowded[0]}/ could be a student, or a section that holds the students {found}."
        raise ambiguous(why, [Folders.name, Files.name])
    return Folders(depth)


def wrapping(files: Sequence[File], book: Gradebook | None, zipped: bool) -> int:
    """Return how many folders are wrapped around the class. A lone student's is not one."""
    work = [file for file in files if file.could_be_work] or [f for f in files if f.open]
    paths, wrapped = [file.parts for file in work], 0
    for depth, folder in enumerate(commonprefix(paths), start=1):
        inside = {path[depth] for path in paths if len(path) > depth + 1}
        if not inside or inside & _COURSE_FOLDERS or _knows(book, [folder]):
            break
        if zipped or len(inside) > 1 or _knows(book, inside):
            wrapped = depth
    return wrapped


def _knows(book: Gradebook | None, people: Iterable[str]) -> bool:
    return book is not None and any(map(book.named, people))


def _by_file_name(file: File, folder: str) -> Owner:
    if person := names.person(file.parts[-1]):
        return Owner(person, folder)
    return Owner(names.without_extension(file.parts[-1]), folder, named=False)
