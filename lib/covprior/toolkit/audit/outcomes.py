"""What an audit keeps of the simulated outcomes, as the batches go by."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...support.arguments import Array
from ..models.design import ModelDesign
from ..models.records import Given
from ..models.simulation import Parameters, batches
from ..models.specification import Specification
from .estimates import Interval, Share, interval, share
from .plausible import Plausible

_KEPT_ROWS = 64  # From each data set, for the quantiles and the figure.
Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Strays:
    """The shares of outcomes beyond the plausible range. `worst_rows` are alike, and do worst."""

    below: Share
    above: Share
    outside: Share
    worst_row: Share
    worst_rows: Rows


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Findings on the outcomes or, for successes, on their probabilities.

    Attributes
    ----------
    values, rows : ndarray
        A random sample of each data set, and the row that each value is from.
    categories : mapping
        The share of each rating, or of zeros among counts. Shares count every row.
    commonest : float or None
        The share of the commonest rating in a data set: its median.
    constant : Share
        The share of data sets in which every outcome is the same.
    strays : Strays or None
        None without a plausible range.
    """

    values: Array
    rows: Rows
    pooled: Interval
    largest: Interval
    categories: dict[int, Share]
    commonest: float | None
    constant: Share
    strays: Strays | None


class _Counter:
    """Counts the outcomes beyond the range, overall and in the row where most are.

    The largest of many noisy shares would be too high. So the first half of the draws picks
    the row, and the second half measures it. Rows with the same predictors are pooled.
    """

    def __init__(self, model: Specification, plausible: Plausible, n: int) -> None:
        columns = [*plausible, *(z for term in model.terms for z in term.Z.T)]
        for predictor in model.whole.predictors.values():
            columns += [*predictor.X.T, predictor.offset.values]
        self._kinds, self._plausible = _kinds_of_row(columns), plausible
        self._half, self._counts = n // 2, np.zeros(model.whole.rows)
        self._below, self._above = np.empty((2, n))
        self._chosen = np.empty(0, dtype=np.intp)
        self._worst: list[Array] = []

    def add(self, part: slice, y: Array) -> None:
        too_low, too_high = y < self._plausible.low, y > self._plausible.high
        self._below[part] = too_low.sum(axis=1) / y.shape[1]
        self._above[part] = too_high.sum(axis=1) / y.shape[1]
        strays = too_low | too_high
        if part.start < self._half:
            self._counts += strays.sum(axis=0)
            return
        if not len(self._chosen):
            rates = np.bincount(self._kinds, self._counts) / np.bincount(self._kinds)
            self._chosen = np.flatnonzero(self._kinds == rates.argmax())
        self._worst.append(strays[:, self._chosen].mean(axis=1))

    def result(self) -> Strays:
        shares = self._below, self._above, self._below + self._above, np.concatenate(self._worst)
        below, above, outside, worst = map(share, shares)
        return Strays(below, above, outside, worst, self._chosen)


def tally(
    model: Specification,
    parameters: Parameters,
    plausible: Plausible | None,
    rng: np.random.Generator,
) -> Outcomes:
    """Run the simulation, in memory that grows with the rows plus the draws."""
    design, N, n = model.whole, model.whole.rows, parameters.n
    rows = np.broadcast_to(np.arange(N), (n, N))
    if N > _KEPT_ROWS:
        rows = np.random.default_rng(0).integers(N, size=(n, _KEPT_ROWS))
    values, (largest, constant) = np.empty(rows.shape), np.empty((2, n))
    categories = {value: np.empty(n) for value in _categories(design)}
    counter = _Counter(model, plausible, n) if plausible else None

    for part, _, given in batches(model, parameters, rng):
        y, judged = drawn_and_judged(design, given, rng)
        constant[part] = all_alike(y)
        for value, shares in categories.items():
            shares[part] = (y == value).sum(axis=1) / N
        values[part] = np.take_along_axis(judged, rows[part], axis=1)
        largest[part] = judged.max(axis=1)
        if counter:
            counter.add(part, judged)
    commonest = None
    if design.response.thresholds:
        commonest = float(np.median(np.max(list(categories.values()), axis=0)))
    return Outcomes(
        values,
        rows,
        interval(values),
        interval(largest),
        {value: share(shares) for value, shares in categories.items()},
        commonest,
        share(constant),
        counter.result() if counter else None,
    )


def drawn_and_judged(
    design: ModelDesign, given: Given, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Return random outcomes, and what an audit judges: those, or their probabilities."""
    y = design.family.draw(given, rng)
    return y, design.family.typical(given) if design.family.outcome.probability else y


def all_alike(y: Array) -> NDArray[np.bool_]:
    """Say of each data set whether it has just one value."""
    return (y == y[:, :1]).all(axis=1)


def _categories(design: ModelDesign) -> range:
    outcome = design.family.outcome
    if outcome.thresholds:
        return range(1, design.response.thresholds + 2)
    return range(outcome.whole and not outcome.probability)


def _kinds_of_row(columns: list[Array]) -> Rows:
    """Number the distinct rows, a column at a time, which is much quicker than sorting rows."""
    kinds = np.zeros(len(columns[0]), dtype=np.intp)
    for column in columns:
        if column.min() < column.max():
            levels = np.unique(column, return_inverse=True)[1]
            kinds = np.unique(kinds * len(kinds) + levels, return_inverse=True)[1]
    return kinds
