"""The audit of a prior, as one report for a notebook or a terminal."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from ..priors.draws import Prior
from ..support.arguments import Seed
from ..support.table import Table
from .findings import Evidence, gather

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CHECKS = {
    "Scales in context": (
        Evidence.scales,
        "A slope's scale times its predictor's range is the SD, between groups, of the "
        "change from one end of that range to the other, on the link scale.",
    ),
    "Correlations": (Evidence.correlations, "How much weight lies near 0, and near -1 or 1?"),
    "Joint draws": (
        Evidence.dependence,
        'Rows that say "with" are rank correlations. Is any dependence one you intended?',
    ),
    "Support": (
        Evidence.support,
        "A small eigenvalue means that one effect nearly follows from the others. "
        "The determinant also falls with the dimension alone.",
    ),
    "Outcomes": (
        Evidence.predictions,
        "All rows of the design are pooled, except in the worst row. Could such data be real?",
    ),
}
_CLOSING = "This is evidence, not a verdict. Compare it with what you know about your groups."


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """The result of `audit`. Print it, or let a notebook display it with its figure.

    Attributes
    ----------
    evidence : mapping
        For each prior's label, its `draws`, its `simulated` data sets, and `outside`:
        the prior mass outside the plausible range, as (value, Monte Carlo error).
    """

    evidence: Mapping[str, Evidence]

    @property
    def tables(self) -> dict[str, Table]:
        """One table for each check, with one column for each prior."""
        tables = {}
        for title, (run_check, _) in _CHECKS.items():
            columns = [run_check(evidence) for evidence in self.evidence.values()]
            rows = {row: [column[row] for column in columns] for row in columns[0]}
            if rows:
                tables[title] = Table(list(self.evidence), rows)
        return tables

    def figure(self) -> "Figure":
        """Draw the checks as one Matplotlib figure."""
        from .figure import audit_figure  # Matplotlib loads only when it is needed.

        return audit_figure(self.evidence)

    def _opening(self) -> str:
        n = len(next(iter(self.evidence.values())).draws)
        return (
            f"From {n:,} prior draws. Ranges read: median (5% to 95%). Probabilities carry "
            f"one Monte Carlo standard error; for rank correlations it is about {n**-0.5:.2g}."
        )

    def __repr__(self) -> str:
        parts = [textwrap.fill(self._opening(), 80)]
        for k, (title, table) in enumerate(self.tables.items(), 1):
            parts.append(f"{k}. {title}\n{textwrap.fill(_CHECKS[title][1], 80)}\n{table!r}")
        return "\n\n".join([*parts, textwrap.fill(_CLOSING, 80)])

    def _repr_html_(self) -> str:
        from ..plots.images import image_tag

        alt = "The audit as a figure: scales, correlations, joint draws and any outcomes."
        parts = [f"<p>{self._opening()}</p>", image_tag(self.figure(), alt)]
        for k, (title, table) in enumerate(self.tables.items(), 1):
            note = escape(_CHECKS[title][1])
            parts.append(f"<p><b>{k}. {title}.</b> {note}</p>{table._repr_html_()}")
        return "\n".join([*parts, f"<p>{_CLOSING}</p>"])


def audit(
    prior: Prior | Mapping[str, Prior] | Sequence[Prior],
    Z: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    *,
    plausible: tuple[float, float] | None = None,
    n: int = 4000,
    rng: Seed = 0,
    **model: Any,
) -> Audit:
    r"""Check a prior: its scales in context, correlations, joint draws and support.

    Given a design, the report also covers simulated outcomes, and estimates
    :math:`P(y < \text{low or } y > \text{high})` for a row picked at random.
    It uses quantiles throughout, so it suits priors that have no moments.

    Parameters
    ----------
    prior : a prior, or a mapping from labels to priors
        Several priors on the same effects stand side by side, under the first one's names.
    Z : array_like, shape (N, q), optional
        The predictors with random effects.
    groups : array_like, shape (N,), optional
        Each row's group. By default all rows belong to one.
    plausible : (low, high), optional
        The outcomes that you find plausible; success probabilities in a Bernoulli model.
    n : int
        The number of draws, at least 100.
    rng : int, Generator or None
        Seeded by default, so that a report can be repeated.
    **model
        `family`, `fixed`, `beta`, `X` and `sigma`, as for `prior_predictive`.

    Returns
    -------
    Audit

    Examples
    --------
    >>> from covprior import Decov
    >>> list(audit(Decov(dim=2)).tables)
    ['Scales in context', 'Correlations', 'Joint draws', 'Support']
    """
    if isinstance(prior, Sequence):
        prior = {f"prior {k}": one for k, one in enumerate(prior, 1)}
    priors = prior if isinstance(prior, Mapping) else {"prior": prior}
    found = {
        str(label): gather(one, Z, groups, plausible, n, rng, model)
        for label, one in priors.items()
    }
    dims = [len(evidence.draws.names) for evidence in found.values()]
    if len(set(dims)) != 1:
        raise ValueError(f"Give one or more priors of the same dimension, not {dims}.")
    names = next(iter(found.values())).draws.names
    return Audit({label: evidence.named(names) for label, evidence in found.items()})
