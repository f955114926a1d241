"""What an audit keeps of the simulated outcomes, as the batches go by."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..models.simulation import Parameters, batches
from ..models.specification import Specification
from ..support.arguments import Array
from .estimates import Interval, Share, interval, share

_KEPT_ROWS = 64  # From each data set, for the quantiles and the figure.


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Findings on the outcomes or, with a logit link, on the success probabilities.

    The shares count every row of every data set, and are None without a plausible range.
    `values` is a random sample of each data set, and `rows` says where each value is from.
    """

    values: Array
    rows: NDArray[np.intp]
    pooled: Interval
    largest: Interval
    below: Share | None = None
    above: Share | None = None
    outside: Share | None = None
    worst_row: Share | None = None


class _WorstRow:
    """The share outside the range, in the row where it is highest.

    The largest of many noisy shares would be too high. So the first half of the draws picks
    the row, and the second half measures it. Rows with the same predictors are pooled.
    """

    def __init__(self, model: Specification, n: int) -> None:
        columns = [term.Z for term in model.terms]
        for predictor in model.whole.predictors.values():
            columns += [predictor.X, predictor.offset.values[:, None]]
        self._kinds = _kinds_of_row(np.hstack(columns))
        self._half, self._counts = n // 2, np.zeros(model.whole.rows)
        self._chosen: NDArray[np.intp] | None = None
        self._shares: list[Array] = []

    def add(self, part: slice, strays: NDArray[np.bool_]) -> None:
        if part.start < self._half:
            self._counts += strays.sum(axis=0)
            return
        if self._chosen is None:
            rates = np.bincount(self._kinds, self._counts) / np.bincount(self._kinds)
            self._chosen = np.flatnonzero(self._kinds == rates.argmax())
        self._shares.append(strays[:, self._chosen].mean(axis=1))

    def result(self) -> Share:
        return share(np.concatenate(self._shares))


def tally(
    model: Specification,
    parameters: Parameters,
    plausible: tuple[float, float] | None,
    rng: np.random.Generator,
) -> Outcomes:
    """Run the simulation, in memory that grows with the rows plus the draws."""
    family, N, n = model.whole.family, model.whole.rows, parameters.n
    rows = np.broadcast_to(np.arange(N), (n, N))
    if N > _KEPT_ROWS:
        rows = np.random.default_rng(0).integers(N, size=(n, _KEPT_ROWS))
    values, (largest, below, above) = np.empty(rows.shape), np.empty((3, n))
    worst = _WorstRow(model, n)

    for part, _, given in batches(model, parameters, rng):
        y = family.draw(given, rng)  # Drawn in any case, so that `simulated` repeats this run.
        if family.outcome.probability:
            y = family.typical(given)
        values[part] = np.take_along_axis(y, rows[part], axis=1)
        largest[part] = y.max(axis=1)
        if plausible:
            too_low, too_high = y < plausible[0], y > plausible[1]
            below[part], above[part] = too_low.sum(axis=1) / N, too_high.sum(axis=1) / N
            worst.add(part, too_low | too_high)

    shares = []
    if plausible:
        shares = [share(below), share(above), share(below + above), worst.result()]
    return Outcomes(values, rows, interval(values), interval(largest), *shares)


def _kinds_of_row(matrix: Array) -> NDArray[np.intp]:
    """Number the distinct rows, a column at a time, which is much quicker than sorting rows."""
    kinds = np.zeros(len(matrix), dtype=np.intp)
    for column in matrix.T:
        levels = np.unique(column, return_inverse=True)[1]
        kinds = np.unique(kinds * len(matrix) + levels, return_inverse=True)[1]
    return kinds
