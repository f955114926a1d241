"""Draw a question's numbers, alike on every system and in every release.

Each pick comes from a SHA-256 digest, not from a library's random generator, whose
stream may change between versions.
"""

import hashlib
from collections.abc import Sequence
from functools import cache
from typing import TypeVar

from .variants import Variant

T = TypeVar("T")


class DrawAgain(Exception):
    """The numbers drawn so far do not make a good question."""


class Draw:
    """The source of one question's numbers. Call it for each number in turn."""

    def __init__(self, variant: Variant, name: str) -> None:
        self.released = variant.released
        self._version = variant.version
        self._key, self._count = f"{variant.key} {name}", 0

    def __call__(self, released: T, options: Sequence[T]) -> T:
        """Return `released` on the public sheet, and one of the options on any other."""
        return released if self.released else options[self._below(len(options))]

    def since(self, version: int) -> bool:
        """Return whether a revision that came with this version applies to the sheet."""
        return self._version >= version

    def shuffled(self, items: Sequence[T]) -> list[T]:
        """Return the items in a drawn order. The public sheet keeps the order given."""
        left = list(items)
        return left if self.released else [left.pop(self._below(len(left))) for _ in items]

    def some(self, count: int, items: Sequence[T]) -> list[T]:
        """Return a few of the items. The public sheet has the first ones."""
        return self.shuffled(items)[:count]

    def require(self, condition: object) -> None:
        """Start the question again, with new numbers, unless the condition holds.

        Keep the condition's limit away from values that the numbers can hit exactly,
        or rounding error decides.
        """
        if not condition and not self.released:
            raise DrawAgain

    def _below(self, bound: int) -> int:
        self._count += 1
        digest = hashlib.sha256(f"{self._key} {self._count}".encode()).digest()
        return int.from_bytes(digest, "big") % bound


@cache
def steps(low: float, high: float, step: float = 1, *, but: tuple[float, ...] = ()) -> list[float]:
    """Return evenly spaced options, both ends included. Whole ones print without a point."""
    values = [round(low + k * step, 9) for k in range(round((high - low) / step) + 1)]
    return [int(value) if value == int(value) else value for value in values if value not in but]
