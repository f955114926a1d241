"""The numbers behind an audit: what a prior says about the things that matter."""

import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...priors.draws import Draws, Prior
from ...support import arguments as check
from ..models.predictive import Predictive, only_term, simulate
from ..models.simulation import draw_parameters
from ..models.specification import Specification
from .differences import Differences, TermEvidence, differences
from .estimates import Share
from .faults import Faults, find_faults
from .outcomes import Outcomes, tally
from .plausible import Plausible, checked_range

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
    faults : Faults
        What is too wide, too narrow or in the wrong place.
    """

    priors: tuple[Prior, ...]
    covariances: tuple[Draws, ...]
    n: int
    model: Specification | None = None
    differences: Differences | None = None
    outcomes: Outcomes | None = None
    plausible: Plausible | None = None
    faults: Faults = Faults()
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
        return self.outcomes.strays.outside if self.outcomes and self.outcomes.strays else None

    @property
    def culprits(self) -> tuple[str, ...]:
        """The priors that make the outcomes too wide, worst first, under brms's names."""
        return self.faults.culprits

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
        plausible = checked_range(plausible, model.whole)
    n = draw_count(n, 1 if lacking else model.whole.rows)

    start = copy.deepcopy(rng)
    parameters = draw_parameters(model, n, rng)
    outcomes = None if lacking else tally(model, parameters, plausible, rng)
    found, faults = None, Faults()
    if model.design:
        found = differences(model, parameters)
        faults = find_faults(model, parameters, found, outcomes, plausible)
    priors, covariances = tuple(term.prior for term in model.terms), parameters.covariances
    return Evidence(
        priors, covariances, n, model, found, outcomes, plausible, faults, lacking, start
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
