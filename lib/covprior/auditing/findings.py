"""The numbers behind an audit: what a prior says about the things that matter."""

import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..models.predictive import Predictive, only_term, simulate
from ..models.simulation import draw_parameters
from ..models.specification import Specification
from ..priors.draws import Draws, Prior
from ..support import arguments as check
from .differences import Differences, TermEvidence, differences
from .estimates import Share
from .outcomes import Outcomes, tally

USUAL_DRAWS = 4000
LEAST_DRAWS = 100
USUAL_OUTCOMES = 4 * 10**8
MAX_OUTCOMES = 10**10


@dataclass(frozen=True, eq=False)
class Evidence:
    """What one prior or model implies.

    Attributes
    ----------
    priors, covariances : tuple
        Each term's prior and its `Draws`; the latter is `draws` where there is one term.
    differences : Differences or None
        How much the groups differ. `terms` holds each term's `spread` and `share`.
    outcomes : Outcomes or None
        None if the given numbers do not determine them; `lacking` then says why.
    """

    priors: tuple[Prior, ...]
    covariances: tuple[Draws, ...]
    n: int
    model: Specification | None = None
    differences: Differences | None = None
    outcomes: Outcomes | None = None
    plausible: tuple[float, float] | None = None
    lacking: str = ""
    _start: np.random.Generator | None = field(default=None, repr=False)

    @property
    def draws(self) -> Draws:
        """The draws of the one term's covariance matrix."""
        return only_term(self.covariances)

    @property
    def terms(self) -> tuple[TermEvidence, ...]:
        """The findings on each term of the design."""
        return self.differences.terms if self.differences else ()

    @property
    def outside(self) -> Share | None:
        """The prior mass of outcomes outside the plausible range, if one was given."""
        return self.outcomes.outside if self.outcomes else None

    @cached_property
    def simulated(self) -> Predictive | None:
        """The data sets behind the findings. They are not kept, so this draws them again."""
        if self.model is None or self.outcomes is None or self._start is None:
            return None
        return simulate(self.model, self.n, copy.deepcopy(self._start))


def gather(
    model: Specification,
    plausible: Any,
    n: int | None,
    rng: np.random.Generator,
) -> Evidence:
    """Simulate from one model; see `audit` for the arguments."""
    lacking = model.lacking
    if plausible is not None:
        if lacking:
            raise ValueError(f"The plausible range cannot be judged. {lacking}")
        plausible = _checked_range(plausible, model)
    n = draw_count(n, 1 if lacking else model.whole.rows)

    start = copy.deepcopy(rng)
    parameters = draw_parameters(model, n, rng)
    return Evidence(
        tuple(term.prior for term in model.terms),
        parameters.covariances,
        n,
        model,
        differences(model, parameters) if model.design else None,
        None if lacking else tally(model, parameters, plausible, rng),
        plausible,
        lacking,
        start,
    )


def draw_count(n: int | None, rows: int) -> int:
    """Return the number of draws. By default a huge design gets fewer."""
    if LEAST_DRAWS * rows > MAX_OUTCOMES:
        raise ValueError(f"An audit takes at most {MAX_OUTCOMES // LEAST_DRAWS:,} rows.")
    if n is None:
        return max(LEAST_DRAWS, min(USUAL_DRAWS, USUAL_OUTCOMES // rows))
    n = check.draw_count(check.whole(n, "n", least=LEAST_DRAWS), floats_per_draw=256)
    if n * rows > MAX_OUTCOMES:
        raise ValueError(
            f"{n:,} draws of {rows:,} rows would take too long. Ask for at most "
            f"{MAX_OUTCOMES // rows:,}, or leave n out."
        )
    return n


def _checked_range(plausible: Any, model: Specification) -> tuple[float, float]:
    ends = check.floats(plausible, "plausible")
    if ends.shape != (2,) or not ends[0] < ends[1]:
        raise ValueError(f"plausible must be (low, high), but it is {plausible!r}.")
    low, high = ends.tolist()
    family = model.whole.family
    least, most = model.whole.judged
    if family.outcome.probability and not all(0 <= x <= 1 or np.isinf(x) for x in (low, high)):
        raise ValueError(
            f"A {family.name} model is judged by its success probability, so plausible must lie "
            f"within 0 to 1, such as (0.05, 0.95). It is ({low:g}, {high:g})."
        )
    holds_all = low <= least and high >= most
    if holds_all or high < least:
        raise ValueError(
            f"The range ({low:g}, {high:g}) holds {'all' if holds_all else 'none'} of what a "
            f"{family.name} model can give, so it cannot tell one prior from another."
        )
    return low, high
