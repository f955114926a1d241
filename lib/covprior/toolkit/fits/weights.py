r"""Draws made under one prior, weighted so that they stand for another.

Each draw gets the weight :math:`p_{new}(\theta) / p_{old}(\theta)`, and the largest weights are
Pareto smoothed. One rule then judges every number. The draws are cut into blocks, which are
resampled. Each resample gives the number with and without the weights, and the SD of the
difference is the error of the change. The number is given if that error is small.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ...support.arguments import Array, read_only
from ..models.specification import Specification
from .densities import Density, require_same_prior, supports
from .draws import Sample, reported
from .variations import require_same_model

MOST_K = 0.7
LEAST_ESS = 200
MOST_UNSEEN = 0.009  # The probability that may lie below an SD's least draw.
BLOCKS, RESAMPLES = 40, 200
FIXED, CORRELATIONS = ("b_", "bs_", "bsp_"), ("cor_", "rescor_")
_ANYTHING = (-math.inf, math.inf)
_LEVELS = np.array([0.5, 0.025, 0.975])
_ENDS = special.ndtri(_LEVELS[1:])
# How often each block is taken: once in the first row, and then at random. The seed is fixed,
# so that the same draws always give the same report.
_RANDOM = np.random.default_rng(0).multinomial(BLOCKS, [1 / BLOCKS] * BLOCKS, RESAMPLES)
_COUNTS = np.vstack([np.ones(BLOCKS), _RANDOM])
_RUN = 32  # Sorted draws are searched this many at a time.


class Summary(NamedTuple):
    """One parameter's posterior, with its central 95% interval. A doubtful number is NaN."""

    mean: float = math.nan
    sd: float = math.nan
    median: float = math.nan
    lower: float = math.nan
    upper: float = math.nan


@dataclass(frozen=True, eq=False)
class Answer:
    """The posterior under one prior.

    Attributes
    ----------
    summaries : mapping
        For each parameter, its `mean`, `sd`, `median`, and the `lower` and `upper` ends of its
        central 95% interval. A number that cannot be trusted is NaN.
    pareto_k, ess : float
        How heavy the weights' tail is, and how many equally weighted draws they are worth.
        `pareto_k` is NaN if nothing was reweighted, or if too few draws have weight to tell.
    problem : str
        Why there are no numbers at all; otherwise empty.
    errors, change_errors : mapping
        Like `summaries`: the Monte Carlo error of each number, and of its change from the fit.
    """

    summaries: Mapping[str, Summary]
    pareto_k: float
    ess: float
    problem: str = ""
    errors: Mapping[str, Summary] = field(default_factory=dict)
    change_errors: Mapping[str, Summary] = field(default_factory=dict)

    @property
    def complete(self) -> bool:
        """Whether every number is given."""
        return not np.isnan(list(self.summaries.values())).any()


class Resampled:
    """One parameter's draws, ready to be summarised in every resample under any weights.

    Each array of results has a row for the draws as they are, and then one for each resample.
    """

    def __init__(self, draws: Array) -> None:
        n = len(draws)
        self.order, self.equal = np.argsort(draws), np.ones(n)
        self.x, self.block = draws[self.order], self.order * BLOCKS // n
        self.cell = (np.arange(n) // _RUN + 1) * BLOCKS + self.block
        self.scores = special.ndtri((np.arange(n) + 0.5) / n)
        mean, sd, _ = self._moments(self.x, self.equal)
        self.plain = np.hstack([mean, sd, self._quantiles(self.equal, _LEVELS)])
        self.plain_scores = self._moments(self.scores, self.equal)
        self.summary, self.error = _summary(self.plain[0]), _spread(self.plain)

    def under(self, weights: Array) -> Array:
        """Return the numbers of a `Summary`.

        A weighted end hangs on the few heavy draws beyond it. It is steadier to ask all the
        draws how far the weights move that end's normal score, and to take the plain quantile
        there. That assumes smooth weights, so it may stray by two standard errors at most.
        """
        w = weights[self.order]
        mean, sd, _ = self._moments(self.x, w)
        median, rough = np.hsplit(self._quantiles(w, _LEVELS), [1])
        room = 2 * rough.std(axis=0)
        ends = self._quantiles(self.equal, self._levels(w)).clip(rough - room, rough + room)
        return np.hstack([mean, sd, median, ends])

    def _moments(self, x: Array, w: Array) -> tuple[Array, Array, Array]:
        """Return the mean, the SD and the skewness, each as a column."""
        centre = x.mean()
        powers = accumulate([x - centre] * 3, np.multiply, initial=w)
        sums = [np.bincount(self.block, power, BLOCKS) for power in powers]
        total, *raw = np.hsplit(_COUNTS @ np.transpose(sums), 4)
        first, second, third = np.divide(raw, total)
        sd = np.sqrt(np.maximum(second - first**2, 1e-200))
        return centre + first, sd, (third - 3 * first * second + 2 * first**3) / sd**3

    def _levels(self, w: Array) -> Array:
        """Give the shares of plain draws below the weighted ends.

        Cornish and Fisher's expansion gives the ends' normal scores. Each resample's own
        expansion, in reverse, then turns those into shares of that resample.
        """
        mean, sd, skewness = self._moments(self.scores, w)
        ends = mean + sd * (_ENDS + skewness * (_ENDS**2 - 1) / 6)
        mean, sd, skewness = self.plain_scores
        z = (ends - mean) / sd
        return special.ndtr(z - skewness * (z[0] ** 2 - 1) / 6)

    def _quantiles(self, w: Array, levels: Array) -> Array:
        """Find the run of sorted draws in which each resample reaches a level, then the place.

        With equal weights, the first row has the usual quantiles of NumPy and R.
        """
        n, rows = len(w), np.arange(len(_COUNTS))[:, None]
        by_run = np.bincount(self.cell, w, (math.ceil(n / _RUN) + 1) * BLOCKS).reshape(-1, BLOCKS)
        before = _COUNTS @ by_run.cumsum(axis=0).T  # The weight that precedes each run.
        targets = before[:, -1:] * (levels * (n - 1) + 0.5) / n
        run = np.maximum(np.argmax(before[:, None] >= targets[..., None], axis=2) - 1, 0)
        places = np.minimum(run * _RUN + np.arange(_RUN)[:, None, None], n - 1)
        own = _COUNTS[rows, self.block[places]] * w[places]
        left = targets - before[rows, run] - own.cumsum(axis=0) + own
        passed = np.clip(left / np.maximum(own, 1e-200), 0, 1)  # Of each draw in the run.
        return np.interp(places[0] + passed.sum(axis=0) - 0.5, np.arange(n), self.x)


class Fit:
    """A model with its checked draws."""

    def __init__(self, model: Specification, sample: Sample) -> None:
        self.model, self._rest, self._system = model, sample.rest, sample.system
        self._values = {name: read_only(x) for name, x in sample.values.items()}
        self._density = Density(model, self._values)
        self.prior_checked = "lprior" in self._rest
        if self.prior_checked:
            require_same_prior(model, self._density, self._rest)
        self._fitted, self._supports = self._density(model), supports(model)
        free = [name for name in reported(model, self._values) if np.ptp(self._values[name]) > 0]
        self._resampled = {name: Resampled(self._values[name]) for name in free}
        self.answer = Answer(
            {name: own.summary for name, own in self._resampled.items()},
            math.nan,
            len(self),
            errors={name: own.error for name, own in self._resampled.items()},
            change_errors=dict.fromkeys(free, _summary(np.zeros(5))),
        )

    def __len__(self) -> int:
        return len(self._fitted)

    @property
    def draws(self) -> Any:
        """A pandas data frame of the draws, which can be saved and given as `draws` later."""
        import pandas as pd

        return pd.DataFrame(self._values | self._rest)

    def under(self, other: Specification) -> Answer:
        r"""Reweight the draws to the priors of another model, by :math:`p_{new} / p_{old}`.

        There are no numbers if those priors allow a value that the fitted ones forbade, if the
        weights are worth fewer than 200 equal ones, or if Pareto k is above 0.7. Otherwise the
        error of each change comes from 200 resamples of 40 blocks of consecutive draws. A number
        is given if that is under 0.2 posterior SDs for a fixed effect or a correlation, and 0.1
        for the rest, whose long tails resampling cannot see. That SD is the smaller of the two
        posteriors'. The `sd` needs both ends as well. A random effect's SD loses its lower end if
        over 0.9% may lie below its least draw.
        """
        require_same_model(self.model, other)
        for name, (low, high) in supports(other).items():
            first, last = self._supports.get(name, _ANYTHING)
            if low < first or high > last:
                return self._nothing(f"it allows values of {name} that the fitted prior forbade")
            if low == high and first < last:
                return self._nothing(f"it fixes {name}, which the fit estimated")
        with np.errstate(all="ignore"):
            answer = self._weighted(self._density(other) - self._fitted)
            unseen = list(self._unseen_below(other))
        blanked = {name: answer.summaries[name]._replace(lower=math.nan) for name in unseen}
        return replace(answer, summaries={**answer.summaries, **blanked})

    def _beside(self, refit: "Fit") -> Answer:
        """Give a refit's answer. Its draws are independent of ours, so the two errors add."""
        summaries, errors, changes = dict(refit.answer.summaries), {}, {}
        for name, ours in self._resampled.items():
            if name not in refit._values:
                raise ValueError(f"The refit's draws lack {name}.")
            theirs = Resampled(refit._values[name])
            summaries[name], errors[name] = theirs.summary, theirs.error
            changes[name] = _summary(np.hypot(ours.error, theirs.error))
        return replace(refit.answer, summaries=summaries, errors=errors, change_errors=changes)

    def _weighted(self, log_ratios: Array) -> Answer:
        if not np.isfinite(log_ratios.max()):
            return self._nothing("it gives no weight to any draw")
        if np.ptp(log_ratios) < 1e-9:
            return self.answer
        weights, k = _smoothed(log_ratios)
        ess = float(np.fmin(_worth(weights), _worth(special.softmax(log_ratios))))
        if ess < LEAST_ESS:
            worth = f"the weights are worth {math.floor(ess)} of the {LEAST_ESS} draws needed"
            return self._nothing(worth, k, ess)
        if not k <= MOST_K:
            why = "" if math.isnan(k) else f" (Pareto k is {k:.2f}, above {MOST_K})"
            return self._nothing(f"a few draws carry too much of the weight{why}", k, ess)
        summaries, errors, changes = {}, {}, {}
        for name, own in self._resampled.items():
            found = own.under(weights)
            errors[name], changes[name] = _spread(found), _spread(found - own.plain)
            most = 0.2 if name.startswith(FIXED + CORRELATIONS) else 0.1
            trusted = np.less(changes[name], most * min(_summary(found[0]).sd, own.summary.sd))
            trusted[1] &= trusted[3:].all()  # An SD comes from both tails.
            summaries[name] = _summary(np.where(trusted, found[0], np.nan))
        return Answer(summaries, k, ess, errors=errors, change_errors=changes)

    def _unseen_below(self, other: Specification) -> Iterator[str]:
        """Yield each SD that may have much weight below its least draw, where no weight can tell.

        The fit leaves about 1 / n there. Near zero the likelihood of an SD is flat, so that share
        grows as the prior's does: a thousandfold, from a lognormal to a half-normal.
        """
        before = {one.name: one.prior for one in self.model.of_kind("sd")}
        for one in other.of_kind("sd"):
            old, new = before.get(one.name), one.prior
            if old is not None and old is not new and one.name in self._resampled:
                x = self._resampled[one.name].x
                usual = np.mean(np.exp(new.logpdf(x) - old.logpdf(x)))
                if new.cdf(x[0]) > MOST_UNSEEN * len(x) * usual * old.cdf(x[0]):
                    yield one.name

    def _nothing(self, problem: str, k: float = math.nan, ess: float = math.nan) -> Answer:
        blank = dict.fromkeys(self._resampled, Summary())
        return Answer(blank, k, ess, problem, errors=blank, change_errors=blank)


def _summary(numbers: Array) -> Summary:
    return Summary(*numbers.tolist())


def _spread(rows: Array) -> Summary:
    return _summary(rows[1:].std(axis=0, ddof=1))


def _smoothed(log_ratios: Array) -> tuple[Array, float]:
    """Return Pareto smoothed weights that sum to 1, and the shape k of their tail."""
    from arviz_stats.base import array_stats

    # Ties, as under a bound, would leave no tail to fit. ArviZ takes the negative logs.
    untied = log_ratios + np.linspace(0, 1e-9, len(log_ratios))
    logs, k = array_stats.psislw(-np.maximum(untied, untied.max() - 600))
    return np.exp(logs), float(k)


def _worth(weights: Array) -> float:
    r"""Return how many equal weights these are worth: :math:`(\sum w)^2 / \sum w^2`."""
    return float(weights.sum() ** 2 / (weights @ weights))
