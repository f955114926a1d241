"""`sensitivity`, and its report on a whole model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike

from ...priors.draws import Prior
from ...support.arguments import Distribution, Seed
from ...support.labels import listed
from ...support.report import Drawing, Folded, Heading, Listing, Part, Report
from ...support.table import Table
from ..export import brms, export
from ..gaussian.posterior import Sensitivity, about, posteriors
from ..models.wording import joined
from ..reading.model import Model
from .draws import reported
from .paragraph import SMALL, Comparison, Draft, quoted
from .posterior import ModelPosterior, few, fitted, require_one_way
from .variations import require_same_model, usual_variations
from .weights import CORRELATIONS, FIXED, Answer, Summary

if TYPE_CHECKING:
    from ...plots.style import Picture

_SYSTEMS = {"brms": "brms", "stan": "Stan", "pymc": "PyMC", "numpyro": "NumPyro"}


@dataclass(frozen=True, eq=False, repr=False)
class ModelSensitivity(Report):
    """The result of `sensitivity` for a `Model`. Print it, or let a notebook display it.

    A parameter is "unchanged" if, under every prior, the change of its median and of each end,
    plus twice the error of that change, is under 0.25 posterior SDs. "Within Monte Carlo error"
    means within twice that error.

    Attributes
    ----------
    fit : ModelPosterior
        The posterior under the first prior.
    models, answers : mapping
        Under each prior's label, the `Model` that has it, and its `Answer`.
    refitted : tuple of str
        The labels of the priors that had a fit of their own.
    usual : bool
        Whether the other priors are the library's choice, so that their labels describe them.
    parameters : tuple of str
        Those that were asked for, if any.
    """

    fit: ModelPosterior
    models: Mapping[str, Model]
    answers: Mapping[str, Answer]
    refitted: tuple[str, ...]
    usual: bool
    parameters: tuple[str, ...] = ()
    _unchecked: tuple[str, ...] = ()

    @cached_property
    def _all(self) -> dict[str, Comparison]:
        return {name: Comparison(name, self.answers) for name in self.fit.answer.summaries}

    def _starting(self, starts: tuple[str, ...]) -> list[Comparison]:
        return [one for name, one in self._all.items() if name.startswith(starts)]

    @property
    def _shown(self) -> list[Comparison]:
        asked = [self._all[name] for name in self.parameters]
        return asked or self._starting(FIXED + CORRELATIONS) or list(self._all.values())

    @property
    def _lacking(self) -> list[str]:
        return [label for label in self.answers if any(label in x.lacking for x in self._shown)]

    @property
    def table(self) -> Table:
        """A row of text for every parameter, and a column for each prior. See also `to_frame`."""
        rows = {name: list(map(one.text, self.answers)) for name, one in self._all.items()}
        return Table(list(self.answers), rows)

    def to_frame(self) -> Any:
        """Give a row for each `prior` and `parameter`: `mean`, `sd`, `median`, `lower`, `upper`.

        The interval is the central 95%. A number that cannot be trusted is NaN. Five more columns,
        such as `median_change_error`, give the Monte Carlo error of each change from the fit.
        """
        import pandas as pd

        rows = [
            (label, name, *answer.summaries[name], *answer.change_errors[name])
            for label, answer in self.answers.items()
            for name in self._all
        ]
        errors = [f"{field}_change_error" for field in Summary._fields]
        return pd.DataFrame(rows, columns=["prior", "parameter", *Summary._fields, *errors])

    def figure(self) -> Picture:
        """Draw a panel for each parameter that is shown, with an interval for each prior."""
        from ...plots.reports import under_each_prior

        ends = attrgetter("lower", "median", "upper")
        return under_each_prior(
            {x.name: {label: ends(x.under(label)) for label in self.answers} for x in self._shown}
        )

    def findings(self) -> list[str]:
        """Say what moves most, which intervals come to include or exclude zero, and what lacks."""
        kinds = {"Fixed effects: ": FIXED, "Correlations: ": CORRELATIONS}
        lines = [self._largest(kind, self._starting(starts)) for kind, starts in kinds.items()]
        if self.parameters:
            lines = [self._largest("", self._shown)]
        crossing = [one for one in self._all.values() if one.crosses]
        if len(crossing) > 2:
            names = joined([one.name for one in crossing])
            lines.append(f"Whether the interval includes zero depends on the prior for {names}.")
        else:
            lines += [f"The interval of {x.name} {x.about_zero(quoted)}." for x in crossing]
        if near := [one.name for one in self._shown if one.near_zero and not one.crosses]:
            lines.append(f"Zero is within Monte Carlo error of an end for {few(near)}.")
        lines += self._gaps()
        if self.refitted:
            lines.append(f"The numbers for {quoted(self.refitted)} come from refitting.")
        if self._unchecked:
            lines.append(f"With no lprior, the priors of {quoted(self._unchecked)} are unchecked.")
        lines += self.fit._doubts([one.name for one in self._shown])
        return [line[0].upper() + line[1:] for line in lines if line]

    def _largest(self, kind: str, group: list[Comparison]) -> str:
        moves = [(one.shift(label), one, label) for one in group if (label := one.largest())]
        if not moves:
            return ""
        if all(one.unchanged for one in group):
            return f"{kind}nothing moves by {SMALL} posterior SDs."
        shift, one, label = max(moves, key=lambda move: move[0])
        largest = "largest known" if any(one.lacking for one in group) else "largest"
        doubt = ", within Monte Carlo error" if one.may_be_noise(label) else ""
        return f"{kind}the {largest} change is {shift:.1f} posterior SDs{doubt}, in {one.name}."

    def _gaps(self) -> Iterator[str]:
        for label in self._lacking:
            if problem := self.answers[label].problem:
                yield f'No numbers for "{label}": {problem}. Refit.'
        if partly := [label for label in self._lacking if not self.answers[label].problem]:
            names = few([one.name for one in self._shown if set(partly) & set(one.lacking)])
            advice = "Run longer chains, or refit."
            yield f"Under {quoted(partly)}, numbers are missing for {names}. {advice}"

    def _parts(self) -> Iterator[Part]:
        yield self.findings()
        yield from self._by_prior() if self.parameters else self._by_parameter()
        if self._lacking:
            yield from self._refits()
        if len(self._shown) <= 3:
            yield Drawing(self.figure)
        else:
            yield Folded("A figure of each prior's interval", lambda: [Drawing(self.figure)], "")

    def _by_prior(self) -> Iterator[Part]:
        yield Heading("Medians and 95% intervals.")
        for one in self._shown:
            yield Table([one.name], {label: [one.text(label)] for label in self.answers})

    def _by_parameter(self) -> Iterator[Part]:
        rows, caption = {}, "Medians and 95% intervals."
        for one in self._shown:
            rows[one.name] = [one.text(one.fitted), "unchanged" if one.unchanged else "?", ""]
            if not one.unchanged and (label := one.largest()):
                rows[one.name][1:] = [one.text(label), label]
                if one.may_be_noise(label):
                    rows[one.name][2] += "*"
                    caption = "Medians and 95% intervals. A * marks a change within its error."
        largest = "largest known change" if self._lacking else "largest change"
        yield Heading(caption)
        yield Table(["as fitted", largest, "under"], rows)

    def _refits(self) -> Iterator[Part]:
        system, lines = self.fit._system if self.fit.model.design else "brms", []
        comment = "//" if system == "stan" else "#"
        for label in self._lacking:
            lines.append(f"{comment} {label!r}")
            try:
                lines += _changed_lines(self.fit.model, self.models[label], system)
            except ValueError as error:
                lines.append(f"{comment} {error}")
        name = _SYSTEMS[system]
        yield Heading(f"Refit in {name} with these priors, and pass refits={{label: draws}}:")
        yield Listing(lines)

    @property
    def knows_defaults(self) -> bool:
        """Whether priors left to brms are known: from `lprior`, or as an export spelled them."""
        return self.fit.prior_checked or self.fit._system != "brms"

    def paragraph(self) -> str:
        """Say what was varied, how, and what came of it, in words for a paper.

        It leads with `parameters`, or else with the fixed effects other than intercepts and
        thresholds. If one of their numbers is missing, it opens by saying what to refit.
        """
        return str(Draft(self, self._all))

    def methods(self) -> str:
        """Write the model's paragraph and table of priors, with this check reported in it."""
        return next(iter(self.models.values())).methods(sensitivity=self)


def _changed_lines(ours: Any, other: Model, system: str) -> list[str]:
    """Return the lines in which two models' programs differ."""
    if system == "brms":
        return brms.changed_priors(ours, other) or ["# Leave out the priors that are now flat."]
    before = export(ours, system).splitlines()
    return [line.strip() for line in export(other, system).splitlines() if line not in before]


@overload
def sensitivity(
    priors: Model | Mapping[Any, Model], *, n: int = ..., rng: Seed = ..., **draws: Any
) -> ModelSensitivity: ...
@overload
def sensitivity(
    priors: Mapping[Any, Prior], *, n: int = ..., rng: Seed = ..., **arrays: Any
) -> Sensitivity: ...
def sensitivity(  # type: ignore[misc]
    priors: Model | Mapping[str, Model | Prior],
    *,
    draws: Any = None,
    refits: Mapping[str, Any] | None = None,
    parameters: Sequence[str] | None = None,
    y: ArrayLike | None = None,
    X: ArrayLike | None = None,
    Z: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    sigma: Distribution = None,
    n: int = 4000,
    rng: Seed = 0,
) -> ModelSensitivity | Sensitivity:
    r"""Compare the posterior under several priors. The fixed effects come first.

    For a Model, draws made under one prior stand for another when each gets the weight
    :math:`p_{new}(\theta) / p_{old}(\theta)`. Where those weights cannot be trusted, no number is
    given: see `ModelPosterior.under`. With no `draws`, the model is fitted as by `posterior`, and
    refitted in those cases.

    With arrays, each prior gets a fit of its own. At 4,000 draws a half-width has a Monte
    Carlo error of about 2%.

    Parameters
    ----------
    priors : Model, or mapping
        One Model is tried with two other etas, and with the priors of its scales halved and
        doubled. In a mapping from labels to Models, the first is the one that was fitted, and
        the others differ from it in priors alone. With arrays, it is a mapping from labels to
        priors on the same effects.
    draws, y, X, Z, groups, sigma, n
        As for `posterior`.
    refits : mapping, optional
        From the labels of priors that you have refitted to those fits' draws.
    parameters : list of str, optional
        brms's names for those to report on, such as ``["b_day"]``. Each then gets a row for each
        prior. By default the report has one row for each fixed effect and correlation.
    rng : int, Generator or None
        Seeded by default, so that a report can be repeated.

    Returns
    -------
    ModelSensitivity or Sensitivity
        For Models, and for arrays.

    References
    ----------
    Vehtari, Simpson, Gelman, Yao and Gabry (2024), Journal of Machine Learning Research 25.

    Examples
    --------
    >>> import numpy as np
    >>> from covprior import half_normal, sleepstudy
    >>> subject, _, reaction = sleepstudy()
    >>> ones = np.ones((180, 1))
    >>> priors = {f"s = {s}": half_normal(s) for s in (5, 50)}
    >>> report = sensitivity(priors, y=reaction, X=ones, Z=ones, groups=subject,
    ...                      sigma=half_normal(50))
    >>> list(report.table)[:2]
    ['beta[b0]: s = 5', 'beta[b0]: s = 50']
    """
    first = next(iter(priors.values()), None) if isinstance(priors, Mapping) else priors
    arrays: dict[str, Any] = {"y": y, "X": X, "Z": Z, "groups": groups, "sigma": sigma}
    require_one_way(isinstance(first, Model), refits if draws is None else draws, **arrays)
    if not isinstance(first, Model):
        if parameters is not None:
            raise TypeError("parameters= goes with a Model. With arrays, pick rows of the table.")
        return Sensitivity(posteriors(priors, **arrays, n=n, rng=rng))

    given = priors if isinstance(priors, Mapping) else usual_variations(first)
    models: dict[str, Any] = {str(label): model for label, model in given.items()}
    if len(models) < 2:
        raise ValueError("Give two or more models with different labels, or one model by itself.")
    for label, model in models.items():
        with about(label):
            require_same_model(first, model)
    refits, others = refits or {}, list(models)[1:]
    if strangers := [label for label in refits if label not in others]:
        raise ValueError(f"refits has {listed(strangers)}; the other priors are {listed(others)}.")
    asked = () if parameters is None else tuple(dict.fromkeys(np.ravel(parameters).tolist()))
    if draws is None:  # A slip should not cost a whole fit.
        _require_parameters(asked, reported(first, {}))

    fit = fitted(first, draws, n, rng)
    _require_parameters(asked, list(fit.answer.summaries))
    answers, refitted = {label: fit.under(model) for label, model in models.items()}, {}
    for label in others:
        if label in refits or (draws is None and not answers[label].complete):
            with about(label):
                refitted[label] = fitted(models[label], refits.get(label), n, rng, label)
            answers[label] = fit._beside(refitted[label])
    unchecked = tuple(label for label, refit in refitted.items() if not refit.prior_checked)
    return ModelSensitivity(
        fit, models, answers, tuple(refitted), priors is first, asked, unchecked
    )


def _require_parameters(asked: Sequence[str], known: Sequence[str]) -> None:
    if strangers := [name for name in asked if name not in known]:
        raise ValueError(f"parameters has {listed(strangers)}; the fit estimates {listed(known)}.")
