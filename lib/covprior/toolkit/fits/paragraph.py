"""What other priors do to each parameter, and the paragraph that tells it in a paper."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from typing import Any

import numpy as np

from ...priors.lkj import LKJ
from ...support.arguments import Array
from ..models.specification import Specification
from ..models.wording import is_moved, joined, prior_words
from .posterior import with_interval
from .variations import DOUBLED, HALVED, changed, usual_words
from .weights import CORRELATIONS, FIXED, Answer, Summary

SMALL = 0.25  # In posterior SDs.
_USUAL = {HALVED: "the halved SD priors", DOUBLED: "the doubled SD priors"}
_SIGNED = FIXED + CORRELATIONS
_SLOPE = re.compile(r"(?!.*_Intercept(\[.*\])?$)(b|bs|bsp)_.*")


class Zero(Enum):
    """Where zero lies for an interval."""

    OUTSIDE = "excluded zero"
    INSIDE = "included zero"
    AT_AN_END = "ended within Monte Carlo error of zero"


class Comparison:
    """One parameter's median and interval under each prior. The first prior is the fitted one."""

    def __init__(self, name: str, answers: Mapping[str, Answer]) -> None:
        self.name, self.answers = name, answers
        self.fitted, *self.others = answers
        self.sd = self.under(self.fitted).sd
        self.lacking = [label for label in self.others if np.isnan(self._moves(label)).any()]

    def under(self, label: str) -> Summary:
        """Give the numbers under one prior."""
        return self.answers[label].summaries[self.name]

    def text(self, label: str) -> str:
        """Write the median and the interval under one prior."""
        return with_interval(self.under(label), self.answers[label].errors[self.name], self.sd)

    def _moves(self, label: str) -> Array:
        return abs(np.subtract(self.under(label), self.under(self.fitted)))[2:] / self.sd

    def _margins(self, label: str) -> Array:
        return 2 * np.array(self.answers[label].change_errors[self.name][2:]) / self.sd

    def shift(self, label: str) -> float:
        """Give how far the median or an end is known to move, in the fit's posterior SDs."""
        return float(np.nan_to_num(self._moves(label)).max())

    def largest(self, whole: bool = False) -> str | None:
        """Give the prior that moves it most, of those with some of its numbers, or with all."""
        left_out = self.lacking if whole else [x for x in self.others if self.text(x) == "?"]
        return max((x for x in self.others if x not in left_out), key=self.shift, default=None)

    def may_be_noise(self, label: str) -> bool:
        """Say whether all that is known to change under a prior is within its error."""
        return not (self._moves(label) > self._margins(label)).any()

    @property
    def unchanged(self) -> bool:
        """Whether every change is given, and is small even with twice its error added."""
        return all((self._moves(x) + self._margins(x) < SMALL).all() for x in self.others)

    def _sides(self, errors: float) -> dict[str, Zero]:
        """Where zero lies under each prior that shows it, allowing each end so many errors."""
        found = {}
        for label, answer in self.answers.items() if self.name.startswith(_SIGNED) else ():
            low, high = ends = np.array(self.under(label)[3:])
            if (abs(ends) <= errors * np.array(answer.errors[self.name][3:])).any():
                found[label] = Zero.AT_AN_END
            elif low > 0 or high < 0:
                found[label] = Zero.OUTSIDE
            elif low < 0 < high:
                found[label] = Zero.INSIDE
        return found

    @property
    def sides(self) -> dict[str, Zero]:
        """Where zero lies under each prior. An SD, which cannot be negative, has no entries."""
        return self._sides(errors=2)

    @property
    def crosses(self) -> bool:
        """Whether some prior makes the interval include zero, or stop including it."""
        return len(set(self._sides(errors=0).values())) > 1

    @property
    def near_zero(self) -> bool:
        """Whether under some prior an end is within its error of zero."""
        return Zero.AT_AN_END in self.sides.values()

    def about_zero(self, naming: Callable[[Iterable[str]], str]) -> str:
        """Say where zero lies, in words that follow "the interval"; or nothing, if in doubt."""
        sides, parts = self.sides, []
        if len(sides) == len(self.answers) and len(set(sides.values())) == 1:
            return f"{sides[self.fitted].value} under every prior"
        for side in dict.fromkeys(sides.values()) if self.crosses or self.near_zero else ():
            labels = [label for label in self.others if sides.get(label) is side]
            if side is not sides[self.fitted]:
                parts.append(f"{side.value} under {naming(labels)}")
            elif side is Zero.AT_AN_END and labels:
                parts.append(f"{side.value} as fitted and under {naming(labels)}")
            else:
                parts.append(f"{side.value} as fitted")
        return "; it ".join(parts) if len(parts) > 2 else ", and ".join(parts)


def quoted(labels: Iterable[str]) -> str:
    """List the labels of priors."""
    return joined([f'"{label}"' for label in labels])


class Draft:
    """The paragraph for a `ModelSensitivity`. No sentence rests on a number that is missing."""

    def __init__(self, report: Any, comparisons: Mapping[str, Comparison]) -> None:
        self.report, self.model = report, report.fit.model
        self.words = {name: f"the coefficient {name}" for name in comparisons}
        self.words |= _in_words(self.model)
        self.signed = [one for name, one in comparisons.items() if name.startswith(_SIGNED)]
        asked = [comparisons[name] for name in report.parameters]
        slopes = [one for one in self.signed if _SLOPE.fullmatch(one.name)]
        self.leading = asked or slopes or self.signed or list(comparisons.values())

    def __str__(self) -> str:
        sentences = [*self._tried(), *self._how(), *self._results()]
        if gaps := dict.fromkeys(label for one in self.leading for label in one.lacking):
            sentences.insert(0, f"[Incomplete: refit under {quoted(gaps)} before you report this.]")
        return " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)

    def _named(self, labels: Iterable[str]) -> str:
        if self.report.usual:
            return joined([_USUAL.get(label, label) for label in labels])
        return quoted(labels)

    def _tried(self) -> Iterator[str]:
        start, (_, *others) = "To check the influence of the priors, we", self.report.models
        if self.report.usual:
            yield f"{start} {usual_words(self.model)}."
            return
        yield f"{start} also tried {quoted(others)}."
        for label in others:
            other, places = self.report.models[label], dict[str, list[str]]()
            for one in changed(self.model, other):
                law = prior_words(one, other, 3)
                law = law.partition(",")[0] if isinstance(one.prior, LKJ) else law
                where = " at the predictors' means" if is_moved(one, other) else ""
                places.setdefault(law, []).append(_in_words(other)[one.name] + where)
            uses = [f"{law} for {joined(names)}" for law, names in places.items()]
            yield f'For "{label}" we used {"; ".join(uses) or "the same priors"}.'

    def _how(self) -> Iterator[str]:
        answers = self.report.answers
        ks = {label: one.pareto_k for label, one in answers.items() if not one.problem}
        if ks := {label: k for label, k in ks.items() if not math.isnan(k)}:
            start = f"For {self._named(ks)} we" if self.report.refitted else "We"
            yield (
                f"{start} reweighted the {len(self.report.fit):,} posterior draws by Pareto "
                "smoothed importance sampling (Vehtari et al., 2024); Pareto k was at most "
                f"{max(ks.values()):z.2f}."
            )
        if self.report.refitted:
            yield f"For {self._named(self.report.refitted)} we refitted the model."
        if failed := [label for label, answer in answers.items() if answer.problem]:
            yield f"Reweighting failed for {self._named(failed)}."

    def _results(self) -> Iterator[str]:
        """Tell of the leading parameters, the most sensitive correlation, and any crossing zero."""
        rest = [one for one in self.signed if one not in self.leading]
        asked = self.report.parameters
        correlations = [] if asked else [one for one in rest if one.name.startswith(CORRELATIONS)]
        moves = {one: one.shift(label) for one in correlations if (label := one.largest(True))}
        top = max(moves, key=moves.__getitem__, default=None)
        told = self.leading + [one for one in rest if one is top or one.crosses]
        yield "We report posterior medians and 95% intervals."
        if any(one.unchanged for one in told):
            yield (
                "We call a result unchanged if no prior moved its median or an end of its interval "
                f"by {SMALL} posterior SDs."
            )
        for one in told:
            subject = self.words[one.name]
            if one is top and len(moves) > 1 and not any(x.lacking for x in correlations):
                subject += f", the most sensitive of the {len(correlations)} correlations,"
            yield f"{subject} was {one.text(one.fitted)}{self._change(one)}."
            if zero := one.about_zero(self._named):
                yield f"Its interval {zero}."

    def _change(self, one: Comparison) -> str:
        if one.unchanged:
            return ", and was unchanged"
        if (label := one.largest(whole=True)) is None:
            return ""
        found = f"{one.text(label)} under {self._named([label])}"
        if one.may_be_noise(label):
            found += ", a difference within Monte Carlo error"
        if one.lacking:
            gaps = self._named(one.lacking)
            found += f"; under {gaps} the draws could not give all of its numbers"
        if one.lacking or len(one.others) == 1:
            return f" as fitted, and {found}"
        # To tell only of a prior that narrows the interval would flatter the result.
        widest = max(one.others, key=lambda other: one.under(other).upper - one.under(other).lower)
        if widest != label and one.shift(widest) > SMALL / 2 and not one.may_be_noise(widest):
            found += f", and it was widest under {self._named([widest])}, at {one.text(widest)}"
        return f"; its largest change was to {found}"


def _in_words(model: Specification) -> dict[str, str]:
    """Name each of a model's unknowns, and each single SD and correlation, as a paper would."""
    words = {one.name: one.name for one in model.of_kind("parameter")}
    words |= {one.name: f"threshold {one.place + 1}" for one in model.of_kind("threshold")}
    for one in model.of_kind("b"):
        column = model.whole.predictors[one.parameter].columns[one.place].name
        words[one.name] = _effect(column, "effect")
        if one.parameter != "mu":
            words[one.name] += f" for {model.whole.link_of(one.parameter).name} {one.parameter}"
    for t, term in enumerate(model.terms):
        kind = "the residual" if term.residual else f"the by-{term.group}"
        effects = [name if term.residual else _effect(name, "slope") for name in term.names]
        words |= {term.scale_name(k): f"{kind} SD of {name}" for k, name in enumerate(effects)}
        for name, (i, j) in term.correlation_names().items():
            words[name] = f"{kind} correlation between {effects[i]} and {effects[j]}"
        for one in model.of_kind("cor", "cov"):
            if one.term == t:
                words[one.name] = f"{kind} {'correlations' if one.kind == 'cor' else 'covariances'}"
    return words


def _effect(name: str, noun: str) -> str:
    if name == "Intercept":
        return "the intercept"
    if name.endswith("_Intercept"):
        return f"the intercept of {name.removesuffix('_Intercept')}"
    if ":" in name and noun == "effect":
        return f"the {name.replace(':', ' × ')} interaction"
    return f"the {noun} of {name.replace(':', ' × ')}"
