"""Which priors cause a fault in the outcomes, and what to do with each.

Mending one of two bad priors changes little, so taking them out one by one would find neither.
Instead the search starts from values that do no harm, and brings the priors in:

1. With no noise, each goes to its median. One that brings the fault back is in the wrong place.
2. With those mended, each varies alone. One that brings the fault back is too wide.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...priors.draws import quantiles
from ...support.arguments import Array
from ..models.design import Column, ModelDesign
from ..models.families import Link
from ..models.simulation import Parameters, given_by, median_coefficients
from ..models.specification import Specification
from .estimates import Share, share
from .findings import Plausible, Rows

_DRAWS, _ROWS = 1000, 24
_AMONG_THE_WORST = 0.6
_ALL_BUT_ZERO = 1e-12
# To narrow a prior keeps its centre, and to scale it down does not.
Action = Enum("Action", "NARROW WIDEN SCALE_DOWN RAISE LOWER RESTATE")


@dataclass(frozen=True, eq=False)
class Source:
    """One prior that moves the outcomes, with its draws. All thresholds together are one.

    `name`, `kind` and `parameter` are as for an `Unknown`. `link` is the scale of its values, if
    they lie on one. `quiet` is the value at which its parameter adds no noise, if that is all
    that it does. In a formula it multiplies `x`, and `span` turns it into an effect. A level is
    an intercept or a cell's mean, and so not a difference.
    """

    name: str
    kind: str
    parameter: str
    values: Array = field(repr=False)
    centre: float
    link: Link | None
    quiet: float | None
    x: Array | None = field(default=None, repr=False)
    span: float = 1.0
    is_level: bool = False

    @property
    def is_noise(self) -> bool:
        """Whether it only spreads the outcomes."""
        return self.kind == "sd" or self.quiet is not None

    @property
    def tamer(self) -> Action:
        """What makes it spread the outcomes less, if it is too wide."""
        if self.kind == "b" or not self.is_noise:
            return Action.NARROW
        return Action.RAISE if self.kind == "parameter" and self.quiet else Action.SCALE_DOWN

    @cached_property
    def reach(self) -> float:
        """The difference that one draw in five exceeds, over its predictor's range."""
        distances = abs(self.values - (self.centre if self.tamer is Action.NARROW else 0))
        return float(quantiles(distances, (0.8,))[0]) * self.span

    def towards(self, value: Any) -> Action:
        """Say which way its centre must go to reach a value."""
        return Action.RAISE if np.mean(value) > self.centre else Action.LOWER


class Culprit(NamedTuple):
    """A prior at fault, and what to do.

    If it is `misplaced`, a `better` centre may be known, and a `width` to go with it. Otherwise it
    causes the share `alone` by itself, or does harm only `together` with others.
    """

    source: Source
    action: Action
    misplaced: bool = False
    better: float | None = None
    width: float = 0.0
    alone: Share | None = None
    together: bool = False


class Symptom(NamedTuple):
    """A `measure` of judged outcomes and their rows, whose mean over `rows` is past a `limit`."""

    measure: Callable[[Array, Rows], Any]
    limit: float
    rows: Rows


Values = dict[Source, Any]


def sources_of(model: Specification, parameters: Parameters) -> Iterator[Source]:
    """Yield every unknown but the correlations."""
    design = model.whole
    quiet = {one.name: one.quiet for one in design.family.parameters}

    def in_formula(name: str, kind: str, parameter: str, values: Array, column: Column) -> Source:
        centre, link = float(np.median(values)), design.link_of(parameter)
        own = quiet.get(parameter), column.values, column.span or 1
        return Source(name, kind, parameter, values, centre, link, *own)

    for name, values in parameters.constants.items():
        centre = float(np.median(values))
        if name == "thresholds":
            yield Source("b_Intercept", "threshold", "mu", values, centre, design.link, None)
        else:
            link = design.link if quiet[name] == 0 else None  # Sigma is in the units of the mean.
            yield Source(name, "parameter", name, values, centre, link, quiet[name])
    medians = {name: median_coefficients(model, name) for name in design.predictors}
    for one in model.of_kind("b"):
        formula, values = design.predictors[one.parameter], parameters.beta[one.parameter]
        column = formula.columns[one.place]
        has_intercept = any(other.span == 0 for other in formula.columns) or (
            one.parameter == "mu" and design.response.thresholds > 0
        )
        is_cell = not has_intercept and bool(np.isin(column.values, (0, 1)).all())
        yield replace(
            in_formula(one.name, "b", one.parameter, values[:, one.place], column),
            centre=float(medians[one.parameter][one.place]),
            x=formula.centred_X[:, one.place],
            is_level=column.span == 0 or is_cell,
        )
    for term, draws in zip(model.terms, parameters.covariances, strict=True):
        for k, (_, parameter, column) in enumerate(term.effects):
            yield in_formula(term.scale_name(k), "sd", parameter, draws.tau[:, k], column)


def blame(
    design: ModelDesign, sources: Sequence[Source], symptom: Symptom, plausible: Plausible | None
) -> tuple[Culprit, ...]:
    """Find the priors that cause a symptom: those in the wrong place, and then the widest."""
    n, rng = min([_DRAWS, *(one.values.shape[-1] for one in sources)]), np.random.default_rng(1)
    rows = rng.choice(symptom.rows, size=(n, _ROWS))
    offsets = {name: one.offset.values[rows] for name, one in design.predictors.items()}
    harmless = _harmless(design, sources, plausible)
    start = _Trial(design, symptom, rows, rng.standard_normal(rows.shape), offsets).at(harmless)
    draws: Values = {one: one.values[..., :n, None] for one in sources}
    centres: Values = {one: one.centre for one in sources if not one.is_noise}
    for one in centres:
        if one.kind == "threshold":  # Where they lie is their place; their spacing is their width.
            centres[one] = harmless[one] - harmless[one].mean() + one.centre

    at_rest, moved = _put_back(start, centres)
    has_ends = plausible is not None and np.isfinite(design.link.forward(plausible)).all()
    culprits = []
    for one in moved:
        better = float(np.mean(harmless[one]))
        is_known = has_ends and one.is_level and one.parameter == "mu"
        culprits.append(Culprit(one, one.towards(better), True, better if is_known else None))
        draws[one] = better if one.kind == "parameter" else draws[one] - one.centre + better
    varied = start.at(draws)
    if moved and varied.share.value <= symptom.limit:
        return tuple(culprits)
    return (*culprits, *(_too_wide(at_rest, draws) or _adding_up(at_rest, varied)))


def _put_back(trial: _Trial, centres: Values) -> tuple[_Trial, list[Source]]:
    """Put priors at their centres, and list those for which that triples the odds, past the limit.

    A formula's coefficients may be right only together, so they first try as one. The mean's come
    last, since a shift moves the place that is right for them.
    """
    left = sorted(centres, key=lambda one: one.parameter == "mu")
    steps = [left]
    for name in dict.fromkeys(one.parameter for one in left):
        formula = [one for one in left if one.parameter == name]
        steps += [formula, *([one] for one in formula)]
    for step in steps:
        if step and step[0] in left:
            tried, now = trial.at({one: centres[one] for one in step}), trial.share.value
            if tried.share.value <= max(trial.symptom.limit, 3 * now / (1 + 2 * now)):
                trial, left = tried, [one for one in left if one not in step]
    return trial, left


def _too_wide(at_rest: _Trial, draws: Values) -> list[Culprit]:
    """Let each prior vary alone. A slope or an SD of the noise needs that noise to be there."""
    levels = [one for one in draws if one.is_level and one.is_noise]
    with_noise = {
        name: at_rest.at({one: one.centre for one in levels if one.parameter == name})
        for name in {one.parameter for one in levels}
    }
    limit, found = at_rest.symptom.limit, {}
    for one, own in draws.items():
        reference = at_rest if one.is_level else with_noise.get(one.parameter, at_rest)
        before, alone = reference.share.value, reference.at({one: own}).share
        if alone.value <= 1.5 * before + limit / 5:
            continue
        culprit = Culprit(one, one.tamer, alone=alone)
        if one.kind == "threshold" and np.std(own) < np.std(at_rest.values[one]):
            culprit = culprit._replace(action=Action.WIDEN)
        elif one.kind == "b" and one.is_noise:  # The first step left the noise out.
            at_centre = reference.at({one: one.centre}).share.value
            if at_centre > (before + alone.value) / 2:
                action = one.towards(at_rest.values[one])
                culprit = culprit._replace(action=action, misplaced=at_centre > limit)
        found[culprit] = alone.value - before
    return sorted(found, key=found.__getitem__, reverse=True)


def _adding_up(at_rest: _Trial, varied: _Trial) -> list[Culprit]:
    """No prior does harm alone, so find those that add most to all the others."""
    gains = {}
    for one, value in at_rest.values.items():
        action = one.towards(value) if one.is_level and one.is_noise else one.tamer
        without = varied.at({one: value}).share.value
        gains[Culprit(one, action, together=True)] = varied.share.value - without
    least = max(_AMONG_THE_WORST * max(gains.values(), default=0), varied.symptom.limit / 20)
    return sorted((one for one in gains if gains[one] > least), key=gains.__getitem__, reverse=True)


def _harmless(
    design: ModelDesign, sources: Sequence[Source], plausible: Plausible | None
) -> Values:
    """Find values at which the outcomes lie in the middle of their range, with the least noise."""
    constants, targets = {}, {"mu": _middle(design, sources, plausible)}
    for record in design.family.parameters:
        value = record.default if isinstance(record.default, float) else record.quiet or record.low
        if record.below_outcomes and plausible:
            value = max(plausible.low.min(), 0)
            targets["mu"] = design.link.forward(design.link.inverse(targets["mu"]) - value)
        constants[record.name] = np.clip(value, _ALL_BUT_ZERO, 1 / _ALL_BUT_ZERO)
        targets[record.name] = record.link.forward(constants[record.name])

    found: Values = {one: constants.get(one.name, 0.0) for one in sources}
    some = np.random.default_rng(0).permutation(design.rows)[: 2 * _DRAWS]
    for name, formula in design.predictors.items():
        beta = np.linalg.lstsq(
            formula.centred_X[some], (targets[name] - formula.offset.values)[some]
        )
        coefficients = [one for one in sources if one.kind == "b" and one.parameter == name]
        found.update(zip(coefficients, beta[0], strict=True))
    for one in sources:
        if one.kind == "threshold":  # Each plausible rating is as likely, and the others are rare.
            ratings = np.arange(1, len(one.values) + 2)
            low, high = (plausible.low.max(), plausible.high.min()) if plausible else design.judged
            weights = np.where((low <= ratings) & (ratings <= high), 1, 0.001)
            found[one] = design.link.forward(weights.cumsum()[:-1] / weights.sum())[:, None, None]
    return found


def _middle(design: ModelDesign, sources: Sequence[Source], plausible: Plausible | None) -> Any:
    """The mean's linear predictor in the middle of the range, or some way inside its one end."""
    if plausible is None or design.response.thresholds:
        return 2.0 if design.link.name == "log" else 0.0
    low, high = design.link.forward(plausible)
    room = 1.5
    if design.link.name == "identity":  # It has no unit of its own.
        room += 3 * sum(one.reach for one in sources if one.link is design.link)
    with np.errstate(invalid="ignore"):
        options = np.array([(low + high) / 2, low + room, high - room, np.zeros(design.rows)])
    return np.choose(np.isfinite(options).argmax(axis=0), options)


@dataclass(frozen=True, eq=False)
class _Trial:
    """The model with each prior at a value or at its draws, on a few random rows for each draw."""

    design: ModelDesign
    symptom: Symptom
    rows: Rows
    normals: Array
    linear: Mapping[str, Array]
    values: Values = field(default_factory=dict)

    def at(self, changes: Values) -> _Trial:
        """Give the same trial with other values for some priors."""
        linear, values = dict(self.linear), self.values | changes
        for k, one in enumerate(values):
            if one in changes and one.x is not None:
                effect = (changes[one] - self.values.get(one, 0.0)) * one.x[self.rows]
                if one.kind == "sd":  # Each SD gets normals of its own, and always the same ones.
                    effect *= np.roll(self.normals, k, axis=0)
                linear[one.parameter] = linear[one.parameter] + effect
        return replace(self, linear=linear, values=values)

    @cached_property
    def share(self) -> Share:
        """How much of the symptom shows."""
        constants = {
            "thresholds" if one.kind == "threshold" else one.name: value
            for one, value in self.values.items()
            if one.x is None
        }
        family, given = self.design.family, given_by(self.design, self.linear, constants)
        if family.outcome.probability:
            judged = family.typical(given)
        else:
            judged = family.draw(given, np.random.default_rng(0))
        return share(self.symptom.measure(judged, self.rows).reshape(len(judged), -1).mean(axis=1))
