"""The report of a sensitivity check on a whole model, and its paragraph for a paper."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ...support.table import Table
from ..models.wording import joined
from ..reading.model import Model
from .after_fit import UNCHECKED, Report, with_interval
from .fit import Answer
from .posterior import ModelPosterior
from .variations import changes
from .weights import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_KINDS = {"Fixed effects": ("b_", "bs_", "bsp_"), "Correlations": ("cor_", "rescor_")}
_MOST_IN_PARAGRAPH = 6


@dataclass(frozen=True, eq=False, repr=False)
class ModelSensitivity(Report):
    """The result of `sensitivity` for a `Model`. Print it, or let a notebook display it.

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
    """

    fit: ModelPosterior
    models: Mapping[str, Model]
    answers: Mapping[str, Answer]
    refitted: tuple[str, ...]
    usual: bool

    _alt = "Each parameter's posterior median and 95% interval, under each prior."
    _caption = "Posterior medians and 95% intervals."

    @property
    def _base(self) -> Mapping[str, Summary]:
        return self.fit.answer.summaries

    @property
    def _others(self) -> list[str]:
        return list(self.answers)[1:]

    def _of(self, name: str, label: str) -> Summary:
        return self.answers[label].summaries.get(name, Summary())

    def _text(self, name: str, label: str) -> str:
        return with_interval(self._of(name, label), self._base[name].sd)

    def _shift(self, name: str, label: str) -> float:
        """How far the median or an end moves at most, in posterior SDs of the first fit."""
        moves = np.subtract(self._of(name, label)[2:], self._base[name][2:])
        return float(np.nan_to_num(abs(moves)).max() / self._base[name].sd)

    def _published(self, kind: str) -> list[str]:
        return [name for name in self._base if name.startswith(_KINDS[kind])]

    @property
    def table(self) -> Table:
        """A row of text for each parameter, and a column for each prior. See also `to_frame`."""
        rows = {name: [self._text(name, label) for label in self.answers] for name in self._base}
        return Table(list(self.answers), rows)

    def _as_text(self) -> Table:
        rows = {
            f"{k}: {label}": [self._text(k, label)] for k in self._base for label in self.answers
        }
        return Table([""], rows)

    def to_frame(self) -> Any:
        """Give a row for each `prior` and `parameter`: `mean`, `sd`, `median`, `lower`, `upper`.

        The interval is the central 95%. A number that cannot be trusted is NaN.
        """
        import pandas as pd

        rows = [(label, k, *self._of(k, label)) for label in self.answers for k in self._base]
        return pd.DataFrame(rows, columns=["prior", "parameter", *Summary._fields])

    def figure(self) -> Figure:
        """Draw one panel for each parameter, with one interval for each prior."""
        from ...plots.posteriors import under_each_prior

        def ends(found: Summary) -> list[float]:
            return [found.lower, found.median, found.upper]

        return under_each_prior(
            {k: {label: ends(self._of(k, label)) for label in self.answers} for k in self._base}
        )

    def findings(self) -> list[str]:
        """Say what moves most among the fixed effects and the correlations, and what to refit."""
        lines = [*map(self._largest, filter(self._published, _KINDS)), *self._gaps()]
        if self.refitted:
            lines.append(f"The numbers for {_quoted(self.refitted)} come from refitting.")
        return [*filter(None, lines), *[UNCHECKED] * (not self.fit.prior_checked)]

    def _largest(self, kind: str) -> str:
        names, first = self._published(kind), next(iter(self.answers))
        pairs = [(k, label) for k in names for label in self._others if self._text(k, label) != "?"]
        if not pairs:
            return ""
        name, label = max(pairs, key=lambda pair: self._shift(*pair))
        before, after = self._text(name, first), self._text(name, label)
        known = " known" * any("?" in self._text(k, x) for k in names for x in self._others)
        text = (
            f"{kind}: the largest{known} change is {self._shift(name, label):.1f} posterior SDs, "
            f'in {name} under "{label}": from {before} to {after}.'
        )
        if self._shift(name, label) < 0.1:
            text = f"{kind}: no{known} median or end of an interval moves by 0.1 posterior SDs."
        return text + "".join(map(self._zero, names))

    def _zero(self, name: str) -> str:
        """A sentence, if some prior moves an end of the interval across zero."""
        had_zero = self._base[name].lower <= 0 <= self._base[name].upper
        ends = {label: self._of(name, label)[3:] for label in self._others}
        if had_zero:
            labels = [label for label, (low, high) in ends.items() if low > 0 or high < 0]
        else:
            labels = [label for label, (low, high) in ends.items() if low <= 0 <= high]
        if not labels:
            return ""
        verb = "excludes" if had_zero else "includes"
        return f" Under {_quoted(labels)}, the interval of {name} {verb} zero."

    def _gaps(self) -> Iterator[str]:
        lacking = [label for label in self._others if not self.answers[label].complete]
        for label in lacking:
            if problem := self.answers[label].problem:
                yield f'No numbers for "{label}": {problem}. Refit the model with that prior.'
        if partly := [label for label in lacking if not self.answers[label].problem]:
            yield (
                f"Under {_quoted(partly)}, too few draws reach the numbers marked ?. To get them, "
                "run longer chains, or refit the model with that prior."
            )
        if lacking:
            other = f"report.models[{lacking[0]!r}]"
            code = f'cp.export({other}, "brms") writes the code'
            if self.fit.model.design is None:
                code = f"{other}.priors() lists the priors to give to brm"
            yield (
                f"To refit: if this result is called report, {code}. Then add "
                f'refits={{{lacking[0]!r}: "refit.csv"}} to this call.'
            )

    def paragraph(self) -> str:
        """Say what was varied, how, and what came of it, in words for a paper."""
        usable = [label for label in self._others if not self.answers[label].problem]
        described = [self._described(label) for label in self._others]
        sentences = [f"To check the influence of the priors, we also tried {joined(described)}."]
        published = [name for kind in _KINDS for name in self._published(kind)]
        if gaps := [x for x in self._others if any("?" in self._text(k, x) for k in published)]:
            sentences.insert(
                0, f"[Incomplete: refit under {_quoted(gaps)} before you report this.]"
            )
        weighted = [label for label in usable if label not in self.refitted]
        if ks := [k for label in weighted if not math.isnan(k := self.answers[label].pareto_k)]:
            sentences.append(
                f"We reweighted the {len(self.fit):,} posterior draws by Pareto smoothed "
                f"importance sampling (Vehtari et al., 2024); Pareto k was at most {max(ks):.2f}."
            )
        if self.refitted:
            sentences.append(f"For {_quoted(self.refitted)} we refitted the model.")
        if failed := [label for label in self._others if label not in usable]:
            sentences.append(f"Reweighting failed for {_quoted(failed)}, which we leave out.")
        names = published if usable else []
        by_shift = sorted(names, key=lambda k: -max(self._shift(k, label) for label in usable))
        shown = [name for name in names if name in by_shift[:_MOST_IN_PARAGRAPH]]
        sentences += [self._sentence(name, usable) for name in shown]
        if len(names) > len(shown):
            sentences.append("The other fixed effects and correlations moved less.")
        return " ".join(sentences)

    def _described(self, label: str) -> str:
        own = [] if self.usual else changes(self.fit.model, self.models[label])
        return f'"{label}" ({"; ".join(own)})' if own else f'"{label}"'

    def _sentence(self, name: str, labels: list[str]) -> str:
        first = next(iter(self.answers))
        text = f"The median (95% interval) of {name} was {self._text(name, first)}"
        label = max(labels, key=lambda label: self._shift(name, label))
        lacking = [label for label in labels if "?" in self._text(name, label)]
        if self._shift(name, label) >= 0.1:
            text += f', and changed most under "{label}", to {self._text(name, label)}'
        elif len(lacking) < len(labels):
            text += ", and hardly changed"
        if lacking:
            text += f"; under {_quoted(lacking)} the draws were too few to give all of it"
        return f"{text}.{self._zero(name)}"

    def methods(self) -> str:
        """Write the model's paragraph and table of priors, with this check reported in it."""
        return next(iter(self.models.values())).methods(sensitivity=self)


def _quoted(labels: Any) -> str:
    return joined([f'"{label}"' for label in labels])
