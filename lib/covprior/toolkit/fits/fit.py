"""A fitted model, and what its draws say about the same model under other priors."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from ...support.arguments import Array, read_only
from ..models.specification import Specification
from .joint_density import Density, require_same_prior
from .marginals import supports
from .saved import read_draws, reported
from .variations import require_same_model
from .weights import ANYTHING, LEAST_ESS, MOST_ERRORS, MOST_K, Sorted, Summary, effective, smoothed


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
        `pareto_k` is NaN if nothing was reweighted.
    problem : str
        Why there are no numbers at all; otherwise empty.
    """

    summaries: Mapping[str, Summary]
    pareto_k: float
    ess: float
    problem: str = ""

    @property
    def complete(self) -> bool:
        """Whether every number is given."""
        return not np.isnan(list(self.summaries.values())).any()


class Fit:
    """A model with its checked draws."""

    def __init__(self, model: Specification, draws: Any) -> None:
        self.model = model
        values, rest = read_draws(model, draws)
        self._density = Density(model, values)
        self.prior_checked = "lprior" in rest
        if self.prior_checked:
            require_same_prior(model, self._density, rest)
        self._fitted, self._supports = self._density(model), supports(model)
        self._values, self._rest = {name: read_only(x) for name, x in values.items()}, rest
        names = [name for name in reported(model, values) if np.ptp(values[name]) > 0]
        self._sorted = {k: Sorted(values[k], self._supports.get(k, ANYTHING)) for k in names}
        summaries = {name: own.unweighted for name, own in self._sorted.items()}
        self.answer = Answer(summaries, math.nan, len(self))

    def __len__(self) -> int:
        return len(self._fitted)

    @property
    def draws(self) -> Any:
        """A pandas data frame of the draws, which can be saved and given as `draws` later."""
        import pandas as pd

        return pd.DataFrame(self._values | self._rest)

    def under(self, other: Specification) -> Answer:
        r"""Reweight the draws to the priors of another model, by :math:`p_{new} / p_{old}`."""
        require_same_model(self.model, other)
        for name, (low, high) in supports(other).items():
            first, last = self._supports.get(name, ANYTHING)
            if low < first or high > last:
                return self._nothing(f"it allows values of {name} that the fitted prior forbade")
            if low == high and first < last:
                return self._nothing(f"it fixes {name}, which the fit estimated")
        with np.errstate(all="ignore"):
            answer = self._weighted(self._density(other) - self._fitted)
            unseen = [name for name in self._unseen_below(other) if name in answer.summaries]
        blanked = {name: answer.summaries[name]._replace(lower=math.nan) for name in unseen}
        return replace(answer, summaries={**answer.summaries, **blanked})

    def _unseen_below(self, other: Specification) -> Iterator[str]:
        """Yield each SD that may have much weight below its least draw, where no weight can tell.

        The fit leaves about 1 / n there. Near zero the likelihood of an SD is flat, so that share
        grows as the prior's does: a thousandfold, from a lognormal to a half-normal.
        """
        before = {one.name: one.prior for one in self.model.of_kind("sd")}
        for one in other.of_kind("sd"):
            old, new = before.get(one.name), one.prior
            if old is not None and old is not new and one.name in self._sorted:
                x = self._sorted[one.name].x
                usual = np.mean(np.exp(new.logpdf(x) - old.logpdf(x)))
                if new.cdf(x[0]) > MOST_ERRORS[-1] * len(x) * usual * old.cdf(x[0]):
                    yield one.name

    def _weighted(self, log_ratios: Array) -> Answer:
        if not np.isfinite(log_ratios.max()):
            return self._nothing("it gives no weight to any draw")
        if np.ptp(log_ratios) < 1e-9:
            return self.answer
        weights, k = smoothed(log_ratios)
        ess = min(effective(weights), effective(special.softmax(log_ratios)))
        if not (k <= MOST_K and ess >= LEAST_ESS):
            why = f"Pareto k is {k:.2f}, above {MOST_K}"
            if k <= MOST_K:
                why = f"they are worth {ess:.0f} draws, and it takes {LEAST_ESS}"
            return self._nothing(f"a few draws carry most of the weight ({why})", k, ess)
        return Answer({name: own.under(weights) for name, own in self._sorted.items()}, k, ess)

    def _nothing(self, problem: str, k: float = math.nan, ess: float = math.nan) -> Answer:
        return Answer(dict.fromkeys(self._sorted, Summary()), k, ess, problem)
