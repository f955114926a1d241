"""What is wrong with a model's priors, as findings. Their words are in `headlines`."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...support.arguments import Array
from ...support.distributions import is_frozen
from ..models.design import ModelDesign
from ..models.simulation import Parameters
from ..models.specification import Specification
from .culprits import Blame, blame
from .differences import Differences, TermEvidence
from .outcomes import Outcomes, Rows, all_alike
from .plausible import Plausible

MANY_OUTSIDE = 0.05
MANY_IN_A_ROW = 0.25
MANY_CONSTANT = 0.2
# Below these, the prior all but rules out that a term or one effect matters.
NARROW_TERM = 0.01
NARROW_EFFECT = 0.001
NARROW_IN_RANGE = 0.001
_ENOUGH_ROWS = 24  # In fewer, outcomes can all be the same by chance.
_ABSURD = {"log": 20, "logit": 12, "probit": 6}  # No real intercept lies beyond these.


class Narrow(NamedTuple):
    """Effects of a term, or all of it, that are 95% sure to stay below a `limit`.

    That is a share of the plausible range, or else of the noise's variance. If that `noise`
    has a prior and no range vouches for it, it may be the one at fault.
    """

    term: int
    effects: tuple[str, ...]
    limit: float
    of_range: bool = False
    noise: str = ""


@dataclass(frozen=True)
class Faults:
    """The faults of one model.

    Attributes
    ----------
    wrong_units : bool
        The intercept looks like a value of the outcome, where its link is meant.
    overall, in_a_row, constant : Blame or None
        Too many outcomes are implausible; or that holds in some rows; or whole data sets have
        a single value.
    narrow : tuple of Narrow
    """

    wrong_units: bool = False
    overall: Blame | None = None
    in_a_row: Blame | None = None
    constant: Blame | None = None
    narrow: tuple[Narrow, ...] = ()

    @property
    def misplaced(self) -> bool:
        """Whether the outcomes miss even with every prior held at its centre."""
        found = self.overall or self.in_a_row
        return self.wrong_units or (found is not None and found.held.value > MANY_OUTSIDE)

    @property
    def culprits(self) -> tuple[str, ...]:
        """The priors that are too wide, worst first."""
        found = [one for one in (self.overall, self.in_a_row, self.constant) if one]
        return tuple(dict.fromkeys(name for one in found for name in one.alone))


def find_faults(
    model: Specification,
    parameters: Parameters,
    found: Differences,
    outcomes: Outcomes | None,
    plausible: Plausible | None,
) -> Faults:
    """Judge the evidence by the limits above."""
    if _in_wrong_units(model.whole, found.centre, plausible):
        return Faults(wrong_units=True)
    wide, every = Faults(), np.arange(model.whole.rows)
    if outcomes and outcomes.strays and plausible:
        strays, (low, high) = outcomes.strays, plausible

        def outside(y: Array, judged: Array, rows: Rows) -> Array:
            return ((judged < low[rows]) | (judged > high[rows])).mean(axis=1)

        if strays.outside.value > MANY_OUTSIDE:
            wide = Faults(overall=blame(model, parameters, every, outside))
        elif strays.worst_row.value > MANY_IN_A_ROW:
            wide = Faults(in_a_row=blame(model, parameters, strays.worst_rows, outside))
    is_discrete = model.whole.family.outcome.whole
    can_vary = is_discrete and has_data_sets(model) and len(every) >= _ENOUGH_ROWS
    if outcomes and can_vary and outcomes.constant.value > MANY_CONSTANT:
        wide = replace(wide, constant=blame(model, parameters, every, lambda y, *_: all_alike(y)))
    narrow = [_narrow(model, k, term, wide, plausible) for k, term in enumerate(found.terms)]
    return replace(wide, narrow=tuple(filter(None, narrow)))


def has_data_sets(model: Specification) -> bool:
    """Return whether whole data sets mean anything. The array calls may have had no groups."""
    return all(len(term.labels) > 1 for term in model.terms)


def _in_wrong_units(design: ModelDesign, centre: float, plausible: Plausible | None) -> bool:
    if design.link.name not in _ABSURD or design.response.thresholds:
        return False
    if plausible is None:
        return centre > _ABSURD[design.link.name]
    low, high = plausible.low.min(), plausible.high.max()
    with_offset = centre + design.predictors["mu"].offset.values.mean()
    meant = centre / 100 if design.family.outcome.probability else centre
    looks_meant = low <= meant <= high and centre > _ABSURD[design.link.name] / 4
    too_high = design.link.inverse(with_offset) > high
    return bool(too_high and (looks_meant or centre > _ABSURD[design.link.name]))


def _narrow(
    model: Specification, k: int, found: TermEvidence, wide: Faults, plausible: Plausible | None
) -> Narrow | None:
    if "mu" not in found.sd or wide.misplaced:
        return None
    if plausible:
        width = np.median(plausible.high - plausible.low)
        is_linear = model.whole.link.name == "identity"
        reach = found.sd["mu"].high if is_linear else np.ptp(found.either_side[1]) / 2
        if reach < NARROW_IN_RANGE * width < np.inf:
            return Narrow(k, (), NARROW_IN_RANGE, of_range=True)
    noisy = [one.name for one in model.whole.family.parameters if one.quiet is not None]
    sources = [one for one in model.unknowns if one.parameter in noisy and is_frozen(one.prior)]
    if not found.against_noise or {one.name for one in sources} & set(wide.culprits):
        return None
    noise = sources[0].parameter if sources and not plausible else ""
    if found.against_noise[""].high < NARROW_TERM:
        return Narrow(k, (), NARROW_TERM, noise=noise)
    small = [name for name, part in found.against_noise.items() if part.high < NARROW_EFFECT]
    return Narrow(k, tuple(small), NARROW_EFFECT, noise=noise) if small else None
