"""The range of outcomes that the user finds plausible, checked against the model."""

from typing import Any, NamedTuple

import numpy as np

from ...support.arguments import Array
from ..models.design import ModelDesign


class Plausible(NamedTuple):
    """The two ends, each with one value for every row."""

    low: Array
    high: Array

    def end(self, side: int) -> str:
        """Name the low end, 0, or the high end, 1."""
        values = self[side]
        return f"{values[0]:g}" if values.min() == values.max() else "its row's limit"

    def __str__(self) -> str:
        if all(values.min() == values.max() for values in self):
            return f"{self.end(0)} to {self.end(1)}"
        return "their rows' plausible ranges"


def checked_range(plausible: Any, design: ModelDesign) -> Plausible:
    """Refuse a range that is none, or that cannot tell one prior from another."""
    if np.isscalar(plausible) or hasattr(plausible, "keys") or len(plausible) != 2:
        raise ValueError(f"plausible must be (low, high), but it is {plausible!r}.")
    found = Plausible(*(design.for_each_row(end, "An end of plausible") for end in plausible))
    low, high = found
    if not (low < high).all():
        row = int(np.argmin(low < high))
        raise ValueError(f"plausible must be (low, high), not ({low[row]:g}, {high[row]:g}).")
    (least, most), family, ends = design.judged, design.family_name, np.hstack(found)
    if design.family.outcome.probability and (np.isfinite(ends) & (abs(ends - 0.5) > 0.5)).any():
        raise ValueError(
            f"A {family} model is judged by its success probability, so plausible must lie "
            f"within 0 to 1, such as (0.05, 0.95). It is {found}."
        )
    holds_all = (low <= least).all() and (high >= most).all()
    if holds_all or (high < least).all() or (low > most).all():
        raise ValueError(
            f"The range {found} holds {'all' if holds_all else 'none'} of what this "
            f"{family} model can give, so it cannot tell one prior from another."
        )
    return found
