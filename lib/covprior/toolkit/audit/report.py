"""The audit of a prior or a model, as one report for a notebook or a terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ...priors.draws import Draws, Prior, draw_from
from ...priors.naming import shared_names
from ...support.arguments import Seed
from ...support.table import Table
from ..models.arrays import one_term_model, refuse_misspelt, whole_prior
from ..models.predictive import refuse_arrays
from ..reading.model import Model
from .findings import Evidence, draw_count, gather
from .headlines import headlines
from .tables import CHECKS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .bands import Bands

_CLOSING = "An audit finds gross errors only. Do these numbers agree with what you know?"
_MORE = "For every table, print this report's details()."


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """The result of `audit`. Print it, or let a notebook display it with its figure.

    Attributes
    ----------
    evidence : mapping
        For each label ("prior" if there is just one): `outside`, the prior mass outside
        the plausible range as (value, Monte Carlo error); `culprits`, the priors that make
        that too large, worst first; `terms`, each with its `spread`
        and its `share` of the variance as (low, median, high, error); the `draws`; and
        the `simulated` data sets.
    """

    evidence: Mapping[str, Evidence]

    @cached_property
    def tables(self) -> dict[str, Table]:
        """One table for each check, with one column for each prior."""
        tables = {}
        for title, check in CHECKS.items():
            columns = [check.rows(evidence) for evidence in self.evidence.values()]
            headings = dict.fromkeys(row for column in columns for row in column)
            rows = {row: [str(column.get(row, "")) for column in columns] for row in headings}
            if rows:
                tables[title] = Table(list(self.evidence), rows)
        return tables

    def findings(self) -> str:
        """Give the few lines that the report opens with."""
        blocks = []
        for label, evidence in self.evidence.items():
            lines = [f"{label}:"] if len(self.evidence) > 1 else []
            for line in headlines(evidence):
                lines.append(textwrap.fill(line, 80, initial_indent="- ", subsequent_indent="  "))
            blocks.append("\n".join(lines))
        return "\n\n".join(blocks)

    def details(self) -> str:
        """Give the findings, and then every table."""
        parts = [self.findings(), textwrap.fill(self._method(), 80)]
        for k, (title, table) in enumerate(self.tables.items(), 1):
            parts.append(f"{k}. {title}\n{textwrap.fill(CHECKS[title].note, 80)}\n{table!r}")
        return "\n\n".join(parts)

    def figure(self, against: str | None = None) -> Figure:
        """Draw the checks as one Matplotlib figure, with the outcomes against a predictor."""
        from .figure import audit_figure  # Matplotlib loads only when it is needed.

        return audit_figure(self.evidence, against)

    def bands(self, against: str | None = None) -> dict[str, Bands]:
        """Give the numbers behind the figure's outcomes, for each prior that has outcomes."""
        from .bands import bands_of

        found = {label: one for label, one in self.evidence.items() if one.outcomes}
        return {label: bands_of(one, against) for label, one in found.items()}

    def _method(self) -> str:
        n = min(evidence.n for evidence in self.evidence.values())
        return (
            f"From {n:,} prior draws. Ranges read: median (5% to 95%). Probabilities carry "
            f"one Monte Carlo standard error; for rank correlations it is about {n**-0.5:.2g}."
        )

    def __repr__(self) -> str:
        return f"{self.findings()}\n\n{_CLOSING}\n{_MORE}"

    def _repr_html_(self) -> str:
        from .figure import audit_figures

        parts = []
        for label, evidence in self.evidence.items():
            if len(self.evidence) > 1:
                parts.append(f"<p><b>{escape(label)}</b></p>")
            parts += [
                "<ul>",
                *(f"<li>{escape(line)}</li>" for line in headlines(evidence)),
                "</ul>",
            ]
        first, *rest = (figure._repr_html_() for figure in audit_figures(self.evidence))
        parts += [first, f"<p>{_CLOSING}</p>"]
        parts.append("<details><summary>More figures, and every table</summary>")
        parts += [*rest, f"<p>{self._method()}</p>"]
        for k, (title, table) in enumerate(self.tables.items(), 1):
            note = escape(CHECKS[title].note)
            parts.append(f"<p><b>{k}. {title}.</b> {note}</p>{table._repr_html_()}")
        body = "\n".join([*parts, "</details>"])
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def audit(
    prior: Model | Prior | Mapping[str, Model | Prior] | Sequence[Model | Prior],
    Z: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    *,
    plausible: tuple[ArrayLike, ArrayLike] | None = None,
    n: int | None = None,
    rng: Seed = 0,
    **arrays: Any,
) -> Audit:
    r"""Check a model or a prior, for being too wide and for being too narrow.

    The report opens with a verdict, and names the priors at fault. Its tables cover the scales
    in context, correlations, joint draws and support. Given a design, it says how much the
    groups differ. Given all priors, it simulates outcomes, and estimates
    :math:`P(y < \text{low or } y > \text{high})` for a row picked at random. It uses quantiles
    throughout, so it suits priors that have no moments. It fills in no number that you left out.

    Parameters
    ----------
    prior : a Model or a prior, or a mapping from labels to either
        Several stand side by side. Priors must then be on the same effects.
    Z : array_like, shape (N, q), optional
        For a prior: the predictors with random effects.
    groups : array_like, shape (N,), optional
        For a prior: each row's group. Only findings on whole data sets need it.
    plausible : (low, high), optional
        The outcomes that you find plausible; success probabilities in a Bernoulli or
        binomial model. Each end is one number, or one for each row.
    n : int, optional
        The number of draws, at least 100. By default 4,000, or fewer above 100,000 rows.
    rng : int, Generator or None
        Seeded by default, so that a report can be repeated.
    **arrays
        For a prior: `family`, `fixed`, `beta`, `X`, and the family's parameters, such as
        `sigma`, as for `prior_predictive`.

    Returns
    -------
    Audit

    Examples
    --------
    >>> from covprior import Decov
    >>> list(audit(Decov(dim=2)).tables)
    ['Scales in context', 'Correlations', 'Joint draws', 'Support']
    """
    refuse_misspelt(arrays, ["Z", "groups", "plausible", "n", "rng"])
    if isinstance(prior, Sequence):
        prior = {f"prior {k}": one for k, one in enumerate(prior, 1)}
    given = prior if isinstance(prior, Mapping) else {"prior": prior}
    models = {str(label): one for label, one in given.items() if isinstance(one, Model)}
    priors = {str(k): whole_prior(one) for k, one in given.items() if not isinstance(one, Model)}
    if models and priors:
        raise TypeError("Compare Models with Models, or priors with priors.")

    found = {}
    for label, model in models.items():
        refuse_arrays(Z, groups, arrays)
        found[label] = gather(model, plausible, n, np.random.default_rng(rng))
    names = () if models else shared_names(list(priors.values()))
    for label, one in priors.items():
        generator = np.random.default_rng(rng)
        if Z is not None:
            built = one_term_model(one, Z, groups, names=names, **arrays)
            found[label] = gather(built, plausible, n, generator)
        elif groups is None and plausible is None and not arrays:
            draws = draw_from(one, draw_count(n, rows=1), generator)
            found[label] = Evidence((one,), (Draws(draws.tau, draws.corr, names),), len(draws))
        else:
            raise ValueError("Outcomes need a design: pass Z, the random effects' predictors.")
    return Audit(found)
