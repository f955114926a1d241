"""What an audit measures: the simulated outcomes, and how much the groups differ."""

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

    def __str__(self) -> str:
        if all(values.min() == values.max() for values in self):
            return f"{self.low[0]:g} to {self.high[0]:g}"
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


class Strays(NamedTuple):
    """The shares of outcomes beyond the plausible range. `worst_rows` are alike, and do worst."""

    below: float
    above: float
    outside: Share
    worst_row: Share  # Its error is that of one row, and so too large if several are alike.
    worst_rows: Rows


class Outcomes(NamedTuple):
    """Findings on the outcomes or, for successes, on their probabilities."""

    values: Array  # A random sample of each data set.
    rows: Rows  # The row that each of those is from.
    pooled: Interval
    categories: dict[int, Share]  # The share of each rating, or of zeros among counts.
    commonest: Percentage | None  # How the largest of those shares varies between data sets.
    constant: Share  # Data sets nearly all in one category, or with equal numbers of successes.
    strays: Strays | None

    @property
    def ends(self) -> float:
        """The share of the first and the last rating, if there are others."""
        shares = [one.value for one in self.categories.values()]
        return shares[0] + shares[-1] if len(shares) > 2 else 0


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
    values, constant = np.empty(rows.shape), np.zeros(n)
    categories = np.empty((len(_categories(design)), n))
    # The outcomes below and above the range in each draw; and outside it in each row, for each
    # half of the draws.
    beyond, by_row, measured = np.zeros((2, n)), np.zeros((2, N)), 0

    for part, _, given in batches(model, parameters, rng):
        y = judged = design.family.draw(given, rng)
        categories[:, part] = category_shares(design, y)
        if design.family.outcome.probability:
            constant[part], judged = (y == y[:, :1]).all(axis=1), design.family.typical(given)
        values[part] = np.take_along_axis(judged, rows[part], axis=1)
        if plausible:
            low, high = judged < plausible.low, judged > plausible.high
            beyond[:, part] = low.sum(axis=1, dtype=_COUNT), high.sum(axis=1, dtype=_COUNT)
            half = int(part.start >= n // 2)
            by_row[half] += (low | high).sum(axis=0, dtype=_COUNT)
            measured += half * len(y)
    commonest = None
    if len(categories):
        commonest = Percentage(*interval(categories.max(axis=0)))
        constant = categories.max(axis=0) >= NEARLY_ALL
    shares = dict(zip(_categories(design), map(share, categories), strict=True))
    strays = _strays(model, plausible, beyond / N, by_row, measured) if plausible else None
    return Outcomes(values, rows, interval(values), shares, commonest, share(constant), strays)


def _strays(
    model: Specification, plausible: Plausible, beyond: Array, by_row: Array, measured: int
) -> Strays:
    """Pool the rows that have the same predictors and range, and find the kind that does worst.

    The largest of many noisy shares would be too high. So the first half of the draws picks
    the rows, and the second half, of `measured` draws, gives their share.
    """
    columns = [*plausible, *(z for term in model.terms for z in term.Z.T)]
    for predictor in model.whole.predictors.values():
        columns += [*predictor.X.T, predictor.offset.values]
    kinds = _kinds_of_row(columns)
    worst = np.flatnonzero(kinds == np.argmax(np.bincount(kinds, by_row[0]) / np.bincount(kinds)))
    (below, above), p = beyond, by_row[1, worst].mean() / measured
    in_worst = Share(p, np.sqrt(p * (1 - p) / measured))
    return Strays(below.mean(), above.mean(), share(below + above), in_worst, worst)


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


class TermEvidence(NamedTuple):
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
        units, or with no fixed part in the link's. That SD is the root of z' Sigma z, averaged
        over the rows.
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


def differences(model: Specification, parameters: Parameters, scales: Scales) -> list[TermEvidence]:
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

    whole, within = np.maximum(between + noise, TINY), max(float(np.median(noise)), TINY)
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
        found.append(
            TermEvidence(
                term,
                sd=sd,
                effect_sd=effect_sd,
                spread=gap(np.sqrt(variance), of_mean, factor=0.5),
                slopes=slopes,
                either_side=design.family.typical(sides).reshape(2, 2),
                share=Percentage(*interval(variance / whole)) if has_shares else None,
                against_noise={k: one * one / within for k, one in largest.items() if has_shares},
            )
        )
    return found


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
