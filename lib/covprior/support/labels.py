"""The labels that data frames, Series and mappings carry. None of this imports pandas."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class FrozenMap(Mapping[Key, Value]):
    """A mapping that cannot be changed, and can be pickled."""

    def __init__(self, items: Mapping[Key, Value]) -> None:
        self._items = dict(items)

    def __getitem__(self, key: Key) -> Value:
        return self._items[key]

    def __iter__(self) -> Iterator[Key]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return repr(self._items)


def is_labelled(value: Any) -> bool:
    """Return whether this is a Series or a data frame with an index."""
    return hasattr(value, "iloc")


def entry_names(value: Any) -> tuple[str, ...] | None:
    """Return a table's column names or a Series' index; None if they only count from 0."""
    if hasattr(value, "columns"):
        labels = list(value.columns)
    elif is_labelled(value):
        labels = list(value.index)
    else:
        return None
    if labels == list(range(len(labels))):
        return None
    return tuple(map(str, labels))


def require_same_names(**names: Sequence[str] | None) -> None:
    """Refuse arguments that are matched by position, if their labels say otherwise."""
    given = [(what, tuple(labels)) for what, labels in names.items() if labels is not None]
    for what, labels in given[1:]:
        if labels != given[0][1]:
            raise ValueError(
                f"The labels of {given[0][0]} are {listed(given[0][1])}, but those of {what} "
                f"are {listed(labels)}. Give them the same labels in the same order."
            )


def require_same_rows(**values: Any) -> None:
    """Refuse columns of one data set whose indexes differ."""
    indexes = [(what, value.index) for what, value in values.items() if is_labelled(value)]
    for what, index in indexes[1:]:
        first, reference = indexes[0]
        if len(index) == len(reference) and not index.equals(reference):
            raise ValueError(
                f"{first} and {what} have different indexes, so their rows may not belong "
                "together. Take both from one data frame, or align them with .loc[other.index]."
            )


def require_one_spelling(labels: Iterable[Any], what: str, any_case: bool = True) -> None:
    """Refuse distinct labels that differ only in spaces, Unicode form or case.

    Unless `any_case`, codes as short as "AA" and "Aa" may differ in case.
    """
    spellings: dict[str, Any] = {}
    for label in labels:
        plain = unicodedata.normalize("NFKC", str(label)).strip()
        if any_case or len(plain) > 2:
            plain = plain.casefold()
        first = spellings.setdefault(plain, label)
        if first is not label:
            raise ValueError(
                f"{what} has both {first!r} and {label!r}. If they are the same, spell them the "
                'same. If not, make it a pandas column, and convert it with .astype("category").'
            )


def positions(wanted: Sequence[str], given: Sequence[str]) -> list[int] | None:
    """Return where each wanted name stands among the given; None unless they are the same set.

    Case is ignored where that leaves no doubt, so "intercept" finds "Intercept".
    """
    for key in (str, str.casefold):
        places = {key(name): k for k, name in enumerate(given)}
        keys = [key(name) for name in wanted]
        if len(places) == len(given) and sorted(keys) == sorted(places):
            return [places[name] for name in keys]
    return None


def listed(names: Sequence[Any], most: int = 30) -> str:
    """Quote names for a message."""
    quoted = [repr(name) for name in names[:most]]
    if len(names) > most:
        quoted.append(f"and {len(names) - most:,} more")
    return ", ".join(quoted) or "none"
