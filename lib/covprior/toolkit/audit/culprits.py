"""Which priors are at fault. Each is judged as if it alone varied.

Mending one of two bad priors changes little, so taking them out one by one would find neither.
Instead all are held at their centres: coefficients at their medians, and scales and noise at
nothing. What misses then is a matter of location. Each prior is then let go in turn.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...support.arguments import TINY, Array
from ..models.simulation import Parameters, given_by, median_coefficients
from ..models.specification import Specification
from .estimates import Share, share
from .outcomes import Rows, drawn_and_judged

_DRAWS, _ROWS = 1000, 24
_MATTERS = 0.01  # A prior that adds this share of faults by itself is a culprit.
_AMONG_THE_WIDEST = 0.6
# From the outcomes, what is judged of them, and their rows, to each draw's share of faults.
Fault = Callable[[Array, Array, Rows], Any]


@dataclass(frozen=True)
class Blame:
    """`held` is the share of faults with all priors at their centres; `alone`, each culprit's.

    If no prior does harm alone, the culprits are the widest, and `together` is true.
    """

    held: Share
    alone: dict[str, Share]
    together: bool


class _Trial(NamedTuple):
    faults: Share
    reach: float  # How far the outcomes lie from the centre, in link units.


def blame(model: Specification, parameters: Parameters, among: Rows, fault: Fault) -> Blame:
    """Find the priors that cause a fault, worst first, from a sample of the rows in `among`."""
    centres = _Centres(model, parameters, among, fault)
    held = centres.trial()
    trials, added = {}, {}
    for name, trial, reference in centres.each_alone(held):
        trials[name], added[name] = trial, trial.faults.value - reference.faults.value
    names = sorted(trials, key=lambda name: (-round(added[name], 2), -trials[name].reach))
    culprits = [name for name in names if added[name] > max(_MATTERS, 3 * held.faults.error)]
    together = not culprits and held.faults.value < 0.5
    if together:
        names.sort(key=lambda name: -trials[name].reach)
        least = _AMONG_THE_WIDEST * max([trial.reach for trial in trials.values()], default=0)
        culprits = [name for name in names if trials[name].reach > max(least, held.reach)]
    return Blame(held.faults, {name: trials[name].faults for name in culprits}, together)


class _Centres:
    """The model with every prior held at its centre, on a few random rows for each draw."""

    def __init__(
        self, model: Specification, parameters: Parameters, among: Rows, fault: Fault
    ) -> None:
        self._model, self._parameters, self._fault = model, parameters, fault
        self._n, self._rng = min(_DRAWS, parameters.n), np.random.default_rng(0)
        self._rows = self._rng.choice(among, size=(self._n, _ROWS))
        self._beta = {name: median_coefficients(model, name) for name in parameters.beta}
        self._linear = {
            name: (one.centred_X @ self._beta[name] + one.offset.values)[self._rows]
            for name, one in model.whole.predictors.items()
        }
        self._constants = {
            name: np.median(values, axis=-1)[..., None, None]
            for name, values in parameters.constants.items()
        }

    def trial(self, parameter: str = "", change: Any = 0.0) -> _Trial:
        """Simulate with one parameter let go: added to its predictor, or in place of its centre."""
        design, linear, constants = self._model.whole, dict(self._linear), dict(self._constants)
        if parameter in linear:
            linear[parameter] = linear[parameter] + change
        elif parameter:
            constants[parameter] = change
        given = given_by(design, linear, constants)
        if design.trials is not None:
            given.trials = design.trials[self._rows]
        for record in design.family.parameters:
            if record.quiet is not None and record.name != parameter:
                setattr(given, record.name, record.quiet)
        y, judged = drawn_and_judged(design, given, np.random.default_rng(0))
        centre = design.family.typical(given_by(design, self._linear, self._constants))
        if design.link.name == "log":
            floor = 0.5 if design.family.outcome.whole else TINY
            distance = np.log(judged + floor) - np.log(centre + floor)
        else:
            distance = judged - centre
        reach = float(np.quantile(abs(distance[:, :4]), 0.9))
        return _Trial(share(self._fault(y, judged, self._rows)), reach)

    def each_alone(self, held: _Trial) -> Iterator[tuple[str, _Trial, _Trial]]:
        """Yield each prior's name, its trial, and the trial to hold that against."""
        model, draws, n = self._model, self._parameters, self._n
        centred = {name: self.trial(name) for name in self._linear if name != "mu"}
        for one in model.of_kind("b"):
            column = model.whole.predictors[one.parameter].columns[one.place]
            x = model.whole.predictors[one.parameter].centred_X[self._rows, one.place]
            beta = draws.beta[one.parameter][:n, one.place] - self._beta[one.parameter][one.place]
            reference = centred.get(one.parameter, held) if column.span else held
            yield one.name, self.trial(one.parameter, beta[:, None] * x), reference
        for term, covariance in zip(model.terms, draws.covariances, strict=True):
            for k, effect in enumerate(term.effects):
                b = covariance.tau[:n, k, None] * self._rng.standard_normal(self._rows.shape)
                trial = self.trial(effect.parameter, b * term.Z[self._rows, k])
                yield term.scale_name(k), trial, centred.get(effect.parameter, held)
        for name, values in draws.constants.items():
            label = "b_Intercept" if name == "thresholds" else name
            yield label, self.trial(name, values[..., :n, None]), held
