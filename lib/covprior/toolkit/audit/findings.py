"""What an audit measures: the simulated outcomes, and how much the groups differ."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...priors.draws import Draws
from ...support.arguments import TINY, Array
from ..models.design import ModelDesign, Predictor
from ..models.simulation import Parameters, batches, given_by, median_coefficients
from ..models.specification import Specification
from ..models.terms import Term
from .estimates import Interval, Percentage, Share, interval, share

NEARLY_ALL = 0.9
_KEPT_ROWS = 64  # From each data set, for the quantiles and the figure.
_COUNT = np.int32  # Twice as quick to count in as the default.
Rows = NDArray[np.intp]
Scales = tuple[tuple[Interval, ...], ...]  # For each term, the quantiles of each effect's SD.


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
    commonest : Percentage or None
        How the share of the commonest rating, or of zeros, varies between data sets.
    ends : Share or None
        The share of the first and the last rating, if there are others.
    constant : Share
        The share of data sets in which 90% or more are zeros or one rating, or in which all
        numbers of successes are the same.
    strays : Strays or None
        None without a plausible range.
    """

    values: Array
    rows: Rows
    pooled: Interval
    largest: Interval
    categories: dict[int, Share]
    commonest: Percentage | None
    ends: Share | None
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
        self._below[part] = too_low.sum(axis=1, dtype=_COUNT) / y.shape[1]
        self._above[part] = too_high.sum(axis=1, dtype=_COUNT) / y.shape[1]
        strays = too_low | too_high
        if part.start < self._half:
            self._counts += strays.sum(axis=0, dtype=_COUNT)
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
    values, (largest, constant) = np.empty(rows.shape), np.zeros((2, n))
    categories = np.empty((len(_categories(design)), n))
    counter = _Counter(model, plausible, n) if plausible else None

    for part, _, given in batches(model, parameters, rng):
        y = judged = design.family.draw(given, rng)
        categories[:, part] = category_shares(design, y)
        if design.family.outcome.probability:
            constant[part], judged = (y == y[:, :1]).all(axis=1), design.family.typical(given)
        values[part] = np.take_along_axis(judged, rows[part], axis=1)
        largest[part] = judged.max(axis=1)
        if counter:
            counter.add(part, judged)
    commonest = None
    if len(categories):
        commonest = Percentage(*interval(categories.max(axis=0)))
        constant = categories.max(axis=0) >= NEARLY_ALL
    return Outcomes(
        values,
        rows,
        interval(values),
        interval(largest),
        dict(zip(_categories(design), map(share, categories), strict=True)),
        commonest,
        share(categories[0] + categories[-1]) if len(categories) > 2 else None,
        share(constant),
        counter.result() if counter else None,
    )


def category_shares(design: ModelDesign, y: Array) -> Array:
    """Give each data set's share of each rating, or of zeros. Shape (categories, data sets)."""
    counts = [(y == value).sum(axis=1, dtype=_COUNT) for value in _categories(design)]
    return np.reshape(counts, (-1, len(y))) / y.shape[1]


def _categories(design: ModelDesign) -> range:
    outcome = design.family.outcome
    if outcome.thresholds:
        return range(1, design.response.thresholds + 2)
    is_count = outcome.whole and not outcome.probability
    return range(1) if is_count else range(0)


def _kinds_of_row(columns: list[Array]) -> Rows:
    """Number the distinct rows, a column at a time, which is much quicker than sorting rows."""
    kinds = np.zeros(len(columns[0]), dtype=np.intp)
    for column in columns:
        if column.min() < column.max():
            levels = np.unique(column, return_inverse=True)[1]
            kinds = np.unique(kinds * len(kinds) + levels, return_inverse=True)[1]
    return kinds


@dataclass(frozen=True, eq=False)
class TermEvidence:
    """The findings on one term. All but `sd` are about its effects on the mean.

    Attributes
    ----------
    sd : mapping
        For each parameter that it moves, the SD between groups in the link's units.
    effect_sd : mapping
        For each slope, the SD of its effect in the link's units: over the predictor's whole
        range or, for an interaction, as a difference of differences.
    spread : Interval
        Half the gap between groups one SD above and one SD below the average, in the outcome's
        units. That SD is the root of z' Sigma z, averaged over the rows.
    slopes : mapping
        The same for each effect in `effect_sd`.
    either_side : ndarray, shape (2, 2)
        At the median fixed part, the outcome of groups one SD below and above the average:
        for the median SD, and for its 95% quantile.
    share : Percentage or None
        The term's part of the variance on the link scale, given the fixed effects. The rest is
        sigma²; pi²/3 for a logit or 1 for a probit, over the trials; or
        log(1 + 1/mean + 1/shape) for counts.
    against_noise : mapping
        The 95% quantile of the variance of the term, under "", and of each effect, over the
        median variance within groups. Unlike the share, it does not fall when another term is
        too wide.
    """

    term: Term
    sd: dict[str, Interval]
    effect_sd: dict[str, Interval]
    spread: Interval
    slopes: dict[str, Interval]
    either_side: Array
    share: Percentage | None
    against_noise: dict[str, float]


@dataclass(frozen=True, eq=False)
class Differences:
    """The findings on all terms. The spreads' `unit` is the link's if no fixed part is known."""

    terms: tuple[TermEvidence, ...]
    unit: str
    residual_share: Percentage | None


def differences(model: Specification, parameters: Parameters, scales: Scales) -> Differences:
    """Work out each term's findings, draw by draw."""
    design = model.whole
    linear, medians = {}, {}
    for name, predictor in design.predictors.items():
        linear[name] = _average_fixed_part(predictor, parameters.beta[name])
        medians[name] = _average_fixed_part(predictor, median_coefficients(model, name))
    usual = {name: np.median(one, axis=-1)[..., None] for name, one in parameters.constants.items()}
    pairs = list(zip(model.terms, parameters.covariances, strict=True))
    middle, variances = linear["mu"], [_variance(term, draws, "mu") for term, draws in pairs]
    between = sum(variances, np.zeros(parameters.n))

    def at(shift: Array) -> Any:
        return given_by(design, linear | {"mu": middle + shift}, parameters.constants)

    noise = np.broadcast_to(design.family.noise(at(between / 2)), middle.shape)
    has_shares, is_linear = not np.isnan(noise).any(), design.link.name == "identity"
    on_outcome_scale = is_linear or not np.isnan(design.family.typical(at(0 * middle))).any()

    def gap(step: Array, in_link_units: Interval, factor: float = 1) -> Interval:
        """Between the outcomes a step above and a step below the average, times a factor."""
        if is_linear or not on_outcome_scale:
            return in_link_units
        typical = design.family.typical
        return interval(factor * (typical(at(step)) - typical(at(-step))))

    def part_of_whole(variance: Array) -> Percentage | None:
        if not has_shares:
            return None
        return Percentage(*interval(variance / np.maximum(between + noise, TINY)))

    found = []
    for (term, draws), variance, own in zip(pairs, variances, scales, strict=True):
        moved = dict.fromkeys(effect.parameter for effect in term.effects)
        sd = {name: _sd_between(term, draws, own, name) for name in moved}
        of_mean = sd.get("mu", Interval(0, 0, 0, 0))
        effect_sd, slopes, largest = {}, {}, {"": of_mean.high}
        for k in term.places("mu"):
            name = term.names[k]
            if span := term.effects[k].column.span:
                effect_sd[name] = own[k].times(span)
                slopes[name] = gap(draws.tau[:, k] * span / 2, effect_sd[name])
            largest[name] = own[k].high * _root_mean_square(term.Z[:, k])
        steps = np.outer([of_mean.median, of_mean.high], [-1, 1]).ravel()
        sides = given_by(design, medians | {"mu": medians["mu"] + steps}, usual)
        within = max(float(np.median(noise)), TINY)
        found.append(
            TermEvidence(
                term,
                sd=sd,
                effect_sd=effect_sd,
                spread=gap(np.sqrt(variance), of_mean, factor=0.5),
                slopes=slopes,
                either_side=design.family.typical(sides).reshape(2, 2),
                share=part_of_whole(variance),
                against_noise={k: one * one / within for k, one in largest.items() if has_shares},
            )
        )
    unit = design.judged_name if on_outcome_scale else f"the {design.link.name} link"
    return Differences(tuple(found), unit, part_of_whole(noise))


def _sd_between(term: Term, draws: Draws, scales: tuple[Interval, ...], parameter: str) -> Interval:
    """With one effect on the parameter it is a multiple of that scale, and as exact."""
    k, *others = term.places(parameter)
    if others:
        return interval(np.sqrt(_variance(term, draws, parameter)))
    return scales[k].times(_root_mean_square(term.Z[:, k]))


def _root_mean_square(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def _variance(term: Term, draws: Draws, parameter: str) -> Array:
    Z = term.Z * np.isin(range(len(term.names)), term.places(parameter))
    return np.maximum(np.einsum("nkl,kl->n", draws.cov, Z.T @ Z / len(Z)), 0)


def _average_fixed_part(predictor: Predictor, beta: Array) -> Array:
    """NaN where it is unknown. A centred predictor adds nothing, even under a flat prior."""
    kept = [k for k in range(len(predictor.columns)) if k not in predictor.shifted]
    means = predictor.X[:, kept].mean(axis=0)
    return beta[..., kept] @ means + predictor.offset.values.mean()
