"""One model's evidence: its findings, and the faults that they show. Words come later."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from ...priors.draws import Draws, Prior, draw_from, quantiles
from ...support import arguments as check
from ...support.arguments import Array
from ..models.design import ModelDesign
from ..models.families import Link
from ..models.simulation import Predictive, draw_parameters, only_term, simulate
from ..models.specification import Specification
from .culprits import Action, Culprit, Source, Symptom, blame, sources_of
from .estimates import Share, free_pairs, scale_interval
from .findings import (
    NEARLY_ALL,
    Outcomes,
    Plausible,
    Rows,
    Scales,
    TermEvidence,
    category_shares,
    checked_range,
    differences,
    tally,
)

USUAL_DRAWS = 4000
LEAST_DRAWS = 100
USUAL_OUTCOMES = 4 * 10**8
MAX_OUTCOMES = 10**10

# The docstring of `audit` says what each of these limits is for.
MANY_OUTSIDE, MANY_IN_A_ROW, MANY_CONSTANT, MANY_AT_THE_ENDS = 0.05, 0.25, 0.2, 0.8
NARROW_TERM, NARROW_EFFECT, NARROW_IN_RANGE = 0.01, 0.001, 0.001
_ABSURD_LEVEL = {"log": 20, "logit": 12, "probit": 6}
_ABSURD_STEP = {"log": 12, "logit": 12, "probit": 6}
_ENOUGH_ROWS = 24  # In fewer, outcomes can all be the same by chance.
# What shows a fault: the outcomes, in four ways, or a prior against the scale of its link.
Kind = Enum("Kind", "OUTSIDE IN_A_ROW CONSTANT AT_THE_ENDS WRONG_UNITS BEYOND_THE_LINK")


class Fault(NamedTuple):
    """One fault, and the priors that cause it, worst first."""

    kind: Kind
    culprits: tuple[Culprit, ...]


class Narrow(NamedTuple):
    """Effects of a term, all of it, or other unknowns, that are 95% sure to stay below a `limit`.

    That is a share of the plausible range, or else of the noise's variance. If that `noise`
    has a prior and no range vouches for it, it may be the one at fault.
    """

    term: int | None
    names: tuple[str, ...]
    limit: float
    of_range: bool = False
    noise: str = ""


@dataclass(frozen=True, eq=False)
class Evidence:
    """What one prior or model implies. `Audit` explains the parts that are for users."""

    priors: tuple[Prior, ...]  # These three have an entry for each term.
    covariances: tuple[Draws, ...]
    scales: Scales
    n: int
    model: Specification | None = None
    terms: tuple[TermEvidence, ...] = ()
    outcomes: Outcomes | None = None  # Without them, the model's `lacking` says why.
    plausible: Plausible | None = None
    faults: tuple[Fault, ...] = ()
    narrow: tuple[Narrow, ...] = ()
    _start: np.random.Generator | None = field(default=None, repr=False)

    @property
    def draws(self) -> Draws:
        """The draws of the one term's covariance matrix."""
        return only_term(self.covariances)

    @property
    def correlated(self) -> list[Draws]:
        """The draws of the terms that have correlations."""
        return [draws for draws in self.covariances if free_pairs(draws)]

    @property
    def outside(self) -> Share | None:
        """The prior mass of outcomes outside the plausible range, if one was given."""
        return self.outcomes.strays.outside if self.outcomes and self.outcomes.strays else None

    @property
    def culprits(self) -> tuple[str, ...]:
        """The priors at fault, worst first, under brms's names. Thresholds are b_Intercept."""
        return _named(self.faults)

    @property
    def labels(self) -> list[str]:
        """A name for each term: its group, or all of it where a group has several."""
        terms = self.model.terms if self.model else ()
        groups = [term.group for term in terms]
        return [term.group if groups.count(term.group) == 1 else repr(term) for term in terms]

    @cached_property
    def simulated(self) -> Predictive | None:
        """The data sets behind the findings. They are not kept, so this draws them again."""
        if self.model is None or self.outcomes is None or self._start is None:
            return None
        return simulate(self.model, self.n, copy.deepcopy(self._start))


def of_prior(prior: Prior, names: Sequence[str], n: int | None, rng: check.Seed) -> Evidence:
    """Gather the evidence on a prior that has no design."""
    drawn = draw_from(prior, draw_count(n, rows=1), rng)
    draws = (Draws(drawn.tau, drawn.corr, tuple(names)),)
    return Evidence((prior,), draws, _scales((prior,), draws), len(drawn))


def of_model(
    model: Specification, plausible: Any, n: int | None, rng: np.random.Generator
) -> Evidence:
    """Simulate from one model, and judge what comes out."""
    if plausible is not None:
        if model.lacking:
            raise ValueError(f"The plausible range cannot be judged. {model.lacking}")
        plausible = checked_range(plausible, model.whole)
    n, start = draw_count(n, 1 if model.lacking else model.whole.rows), copy.deepcopy(rng)
    parameters = draw_parameters(model, n, rng)
    priors, draws = tuple(term.prior for term in model.terms), parameters.covariances
    found = Evidence(priors, draws, _scales(priors, draws), n, model, _start=start)
    if model.design is None:
        return found

    outcomes = None if model.lacking else tally(model, parameters, plausible, rng)
    sources = list(sources_of(model, parameters))
    symptoms = dict(_symptoms(model, outcomes, plausible)) if outcomes else {}
    found = replace(
        found,
        terms=tuple(differences(model, parameters, found.scales)),
        outcomes=outcomes,
        plausible=plausible,
        faults=_faults(model.design, sources, symptoms, plausible),
    )
    return replace(found, narrow=tuple(_too_narrow(found, model.design, sources)))


def draw_count(n: int | None, rows: int) -> int:
    """Return the number of draws. By default a huge design gets fewer."""
    if n is None:
        n = max(LEAST_DRAWS, min(USUAL_DRAWS, USUAL_OUTCOMES // rows))
    n = check.draw_count(check.whole(n, "n", least=LEAST_DRAWS), floats_per_draw=256)
    if n * rows > MAX_OUTCOMES:
        raise ValueError(
            f"{n:,} draws of {rows:,} rows would take too long. Ask for at most "
            f"{MAX_OUTCOMES // rows:,}, or use fewer rows."
        )
    return n


def _scales(priors: Sequence[Prior], covariances: Sequence[Draws]) -> Scales:
    return tuple(
        tuple(scale_interval(prior, draws, k) for k in range(len(draws.names)))
        for prior, draws in zip(priors, covariances, strict=True)
    )


def _named(faults: Sequence[Fault]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(one.source.name for fault in faults for one in fault.culprits))


def _symptoms(
    model: Specification, found: Outcomes, plausible: Plausible | None
) -> Iterator[tuple[Kind, Symptom]]:
    """Yield each way in which the outcomes pass a limit, and how to measure it on a few rows."""
    design, every = model.whole, np.arange(model.whole.rows)

    def outside(judged: Array, rows: Rows) -> Any:
        assert plausible is not None
        return (judged < plausible.low[rows]) | (judged > plausible.high[rows])

    def constant(judged: Array, rows: Rows) -> Any:
        if not design.family.outcome.probability:
            return category_shares(design, judged).max(axis=0) >= NEARLY_ALL
        trials = design.rows if design.trials is None else design.trials.sum()
        return judged.mean(axis=1) ** trials + (1 - judged.mean(axis=1)) ** trials

    def at_the_ends(judged: Array, rows: Rows) -> Any:
        return np.isin(judged, design.judged)

    if found.strays and found.strays.outside.value > MANY_OUTSIDE:
        yield Kind.OUTSIDE, Symptom(outside, MANY_OUTSIDE, every)
    elif found.strays and found.strays.worst_row.value > MANY_IN_A_ROW:
        yield Kind.IN_A_ROW, Symptom(outside, MANY_IN_A_ROW, found.strays.worst_rows)
    has_groups = all(len(term.labels) > 1 for term in model.terms)  # An array call may lack them.
    if found.constant.value > MANY_CONSTANT and has_groups and len(every) >= _ENOUGH_ROWS:
        yield Kind.CONSTANT, Symptom(constant, MANY_CONSTANT, every)
    if found.ends > MANY_AT_THE_ENDS:
        yield Kind.AT_THE_ENDS, Symptom(at_the_ends, MANY_AT_THE_ENDS, every)


def _faults(
    design: ModelDesign,
    sources: Sequence[Source],
    symptoms: dict[Kind, Symptom],
    plausible: Plausible | None,
) -> tuple[Fault, ...]:
    """Wrong units would explain every symptom. A further symptom counts if it names more priors."""
    vouched_for = "mu" if plausible and not symptoms else ""
    links = {one: one.link for one in sources if one.link and one.parameter != vouched_for}
    links = {one: link for one, link in links.items() if link.name in _ABSURD_STEP}
    faults: list[Fault] = []
    if in_units := tuple(_in_wrong_units(design, links, plausible)):
        faults.append(Fault(Kind.WRONG_UNITS, in_units))
    else:
        for kind, symptom in symptoms.items():
            fault = Fault(kind, blame(design, sources, symptom, plausible))
            if not faults or _named([*faults, fault]) != _named(faults):
                faults.append(fault)

    # The outcomes cannot show every prior that is too wide: zi stays between 0 and 1, for example.
    culprits = [one for fault in faults for one in fault.culprits]
    told = [one.source for one in culprits if one.alone or one.action is Action.RESTATE]
    wide = [one for one in links if one.reach > _ABSURD_STEP[links[one].name] and one not in told]
    if wide:
        wide.sort(key=lambda one: -one.reach)
        faults.append(Fault(Kind.BEYOND_THE_LINK, tuple(Culprit(one, one.tamer) for one in wide)))
    return tuple(faults)


def _in_wrong_units(
    design: ModelDesign, links: dict[Source, Link], plausible: Plausible | None
) -> Iterator[Culprit]:
    """Find the coefficients that are centred on a value of their parameter, and not of its link."""
    coefficients = [one for one in links if one.kind == "b"]
    for one in coefficients:
        link, formula = links[one], design.predictors[one.parameter]
        meant = one.centre / 100 if link.latent else one.centre
        is_wrong = abs(one.centre) * one.span > _ABSURD_STEP[link.name]
        if one.is_level:  # Slopes may bring it back, if their predictors are far from zero.
            centres = [other.centre for other in coefficients if other.parameter == one.parameter]
            level = min(one.centre, formula.centred_X.mean(axis=0) @ np.nan_to_num(centres))
            is_wrong = level > _ABSURD_LEVEL[link.name]
            if plausible and one.parameter == "mu":
                low, high = plausible.low.min(), plausible.high.max()
                is_wrong |= level > _ABSURD_LEVEL[link.name] / 4 and low <= meant <= high
                is_wrong &= link.inverse(level + formula.offset.values.mean()) > high
        if is_wrong and one.is_level and np.isfinite(better := float(link.forward(meant))):
            slope = (better - link.forward(0.999 * meant)) / (0.001 * one.centre)
            sd = one.reach / stats.norm.ppf(0.9)
            yield Culprit(one, Action.RESTATE, True, better, width=float(slope * sd))
        elif is_wrong:
            yield Culprit(one, Action.RESTATE, misplaced=True)


def _too_narrow(
    found: Evidence, design: ModelDesign, sources: Sequence[Source]
) -> Iterator[Narrow]:
    culprits = [one for fault in found.faults for one in fault.culprits]
    if any(one.misplaced for one in culprits):
        return
    width = np.median(found.plausible.high - found.plausible.low) if found.plausible else np.inf
    least = NARROW_IN_RANGE * width if width < np.inf else 0
    is_linear = design.link.name == "identity"
    varied = [one for one in sources if one.kind != "sd" and np.ptp(one.values) > 0]
    steps = [one for one in varied if is_linear and one.link is design.link and not one.is_level]
    if small := [one.name for one in steps if quantiles(abs(one.values))[2] * one.span < least]:
        yield Narrow(None, tuple(small), NARROW_IN_RANGE, of_range=True)

    noisy = [one for one in sources if one.quiet is not None and np.ptp(one.values) > 0]
    noise = noisy[0].parameter if noisy and not found.plausible else ""
    noise_is_at_fault = any(one.source in noisy for one in culprits)
    for k, term in enumerate(found.terms):
        if "mu" not in term.sd:
            continue
        if (term.sd["mu"].high if is_linear else np.ptp(term.either_side[1]) / 2) < least:
            yield Narrow(k, (), NARROW_IN_RANGE, of_range=True)
        elif noise_is_at_fault or not term.against_noise:
            continue
        elif term.against_noise[""] < NARROW_TERM:
            yield Narrow(k, (), NARROW_TERM, noise=noise)
        elif small := [name for name, part in term.against_noise.items() if part < NARROW_EFFECT]:
            yield Narrow(k, tuple(small), NARROW_EFFECT, noise=noise)
