"""`audit`, its report, and the report's tables."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from ...matrices.validity import check_correlation
from ...priors.draws import Prior
from ...priors.joint import JointPrior
from ...support.arguments import Array, Seed
from ...support.report import Drawing, Folded, Heading, Part, Report, as_text
from ...support.table import Table, short
from ..models.arrays import one_term_model, refuse_misspelt, whole_prior
from ..models.simulation import refuse_arrays
from ..models.terms import shared_names
from ..reading.model import Model
from .estimates import Interval, common_correlation, free_pairs, interval, share, tail_percent
from .evidence import Evidence, of_model, of_prior
from .wording import LARGE_RHO, sentences

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .figure import Bands

SMALL_EIGENVALUE = 0.05
Rows = dict[str, Any]  # From the heading of a table's row to its finding.
_CLOSING = "An audit finds gross errors only. Do these numbers agree with what you know?"


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Report):
    """The result of `audit`. Print it, or let a notebook display it with its figure.

    Attributes
    ----------
    evidence : mapping
        For each label ("prior" if there is just one): `outside`, the prior mass outside the
        plausible range as (value, Monte Carlo error); `culprits`, the priors at fault, worst
        first; `terms`, each with its `spread`, `slopes` and `share` of the variance as
        (low, median, high, error); the `draws`; and the `simulated` data sets.
    """

    evidence: Mapping[str, Evidence]

    @cached_property
    def tables(self) -> dict[str, Table]:
        """One table for each check, with one column for each prior."""
        tables = {}
        for title, (check, _) in _CHECKS.items():
            columns = [check(evidence) for evidence in self.evidence.values()]
            headings = dict.fromkeys(row for column in columns for row in column)
            rows = {row: [str(column.get(row, "")) for column in columns] for row in headings}
            if rows:
                tables[title] = Table(list(self.evidence), rows)
        return tables

    def findings(self) -> str:
        """Give the few lines that the report opens with."""
        return as_text(self._findings())

    def details(self) -> str:
        """Give the findings, and then every table."""
        return as_text([*self._findings(), *self._tables()])

    def figure(self, against: str | None = None) -> Figure:
        """Draw any outcomes against a predictor, and the joint draws of the first pair."""
        from .figure import audit_figure  # Matplotlib loads only when it is needed.

        return audit_figure(self.evidence, against)

    def bands(self, against: str | None = None) -> dict[str, Bands]:
        """Give the numbers behind the figure's outcomes, for each prior that has outcomes."""
        from .figure import bands_of, chosen_predictor

        return {
            label: bands_of(one, chosen_predictor(one.model, against))
            for label, one in self.evidence.items()
            if one.model and one.outcomes
        }

    def _parts(self) -> Iterator[Part]:
        yield from self._findings()
        if any(one.outcomes or one.correlated for one in self.evidence.values()):
            yield Drawing(self.figure)
        yield _CLOSING
        yield Folded("Every table", self._tables, "For tables, print details().")

    def _findings(self) -> Iterator[Part]:
        for label, evidence in self.evidence.items():
            if len(self.evidence) > 1:
                yield Heading(f"{label}:")
            yield sentences(evidence)

    def _tables(self) -> Iterator[Part]:
        n = min(evidence.n for evidence in self.evidence.values())
        yield (
            f"Ranges read: median (5% to 95%). What has no formula is from {n:,} prior draws, and "
            f"± is one Monte Carlo standard error; for rank correlations it is about {n**-0.5:.2g}."
        )
        for title, table in self.tables.items():
            yield from (Heading(title), _CHECKS[title][1], table)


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
        More than 10¹⁰ outcomes in all are refused.
    rng : int, Generator or None
        Seeded by default, so that a report can be repeated.
    **arrays
        For a prior: `family`, `fixed`, `beta`, `X`, and the family's parameters, such as
        `sigma`, as for `prior_predictive`.

    Notes
    -----
    The outcomes show a fault if over 5% are implausible, or over 25% in one row; if over 20% of
    the data sets have one value throughout, or for counts and ratings 90% zeros or one rating; or
    if over 80% of the ratings are in the end categories. Half of the draws pick the worst row and
    the other half measure it, so luck does not inflate it.

    A prior is **in the wrong place** if the fault shows with every prior at its median, and goes
    when this one is moved. It is **too wide** if it adds a fifth of the limit when it alone
    varies, with the other SDs and the noise at zero. If none does, those are named that add most
    to the rest.

    On a log or logit link, a prior is **too wide for the link** if one draw in five makes a
    difference of over 12, across its predictor's range; on a probit, of over 6. A slope that is
    centred so far out is in the **wrong units**. So is an intercept that is centred above those
    limits, above 20 on a log link, or on a plausible value of the outcome that gives implausible
    ones.

    A prior may be **too narrow** if it is 95% sure that a term adds under 1% as much variance as
    the noise, or one effect under 0.1%, or that it moves the outcome by under 0.1% of the range.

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
        found[label] = of_model(model, plausible, n, np.random.default_rng(rng))
    names = () if models else shared_names(list(priors.values()))
    for label, one in priors.items():
        generator = np.random.default_rng(rng)
        if Z is not None:
            built = one_term_model(one, Z, groups, names=names, **arrays)
            found[label] = of_model(built, plausible, n, generator)
        elif groups is None and plausible is None and not arrays:
            found[label] = of_prior(one, names, n, generator)
        else:
            raise ValueError("Outcomes need a design: pass Z, the random effects' predictors.")
    return Audit(found)


def _each_term(check: Callable[[Evidence, int], Rows], found: Evidence) -> Rows:
    """Run a check on each term. In a Model, each heading starts with the term's name."""
    rows: Rows = {}
    for t in range(len(found.covariances)):
        prefix = f"{found.labels[t]}: " if found.model and found.model.formula else ""
        rows |= {prefix + row: value for row, value in check(found, t).items()}
    return rows


def _scales(found: Evidence, t: int) -> Rows:
    term, rows = found.model.terms[t] if found.model else None, {}
    for k, name in enumerate(found.covariances[t].names):
        if term and name in term.unscaled:
            continue
        rows[f"tau[{name}]"] = scale = found.scales[t][k]
        if term and (span := term.effects[k].column.span) > 0 and span != 1:
            rows[f"tau[{name}] × its predictor's range ({short(span)})"] = scale.times(span)
    return rows


def _correlations(found: Evidence, t: int) -> Rows:
    draws, law = found.covariances[t], common_correlation(found.priors[t])
    pairs = free_pairs(draws)
    if law and len(pairs) > 1:  # They are alike, so one stands for them.
        pairs = {f"each of {len(pairs)} pairs": (0, 1)}
    rows: Rows = {}
    for label, pair in pairs.items():
        if law:
            middle = Interval(law.ppf(0.05), 0.0, law.ppf(0.95), error=0.0)
            small, large = tail_percent(1 - 2 * law.sf(0.2)), tail_percent(2 * law.sf(LARGE_RHO))
        else:
            middle, size = interval(draws.corr[:, *pair]), abs(draws.corr[:, *pair])
            small, large = str(share(size < 0.2)), str(share(size > LARGE_RHO))
        rows[f"rho[{label}]"] = middle
        rows[f"P(|rho[{label}]| < 0.2)"] = small
        rows[f"P(|rho[{label}]| > {LARGE_RHO})"] = large
    return rows


def _dependence(found: Evidence, t: int) -> Rows:
    prior, draws = found.priors[t], found.covariances[t]
    tau, names, free = draws.tau, draws.names, free_pairs(draws)
    rows: Rows = {f"cov[{label}]": interval(draws.cov[:, *pair]) for label, pair in free.items()}
    if isinstance(prior, JointPrior) and prior.independent:
        # Among many estimates of a known zero, one would look like a finding by chance.
        return rows | ({"dependence": "none, by construction"} if draws.pairs else {})
    for label, (i, j) in draws.pairs.items():
        rows[f"tau[{names[i]}] with tau[{names[j]}]"] = _ranked(tau[:, i], tau[:, j])
        if label in free:
            rho, product = draws.corr[:, i, j], np.log(tau[:, i]) + np.log(tau[:, j])
            rows[f"their product with rho[{label}]"] = _ranked(product, rho)
            rows[f"their product with |rho[{label}]|"] = _ranked(product, abs(rho))
    return rows


def _ranked(x: Array, y: Array) -> str:
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return "constant"
    return f"{np.corrcoef(stats.rankdata([x, y], axis=1))[0, 1]:+z.2f}"


def _support(found: Evidence, t: int) -> Rows:
    draws = found.covariances[t]
    if not free_pairs(draws):
        return {}
    report = check_correlation(draws.corr)
    nearly_singular = share(report.min_eigenvalue < SMALL_EIGENVALUE)
    return {
        "valid correlation matrices": f"{report.valid.sum():,} of {len(draws):,}",
        f"P(smallest eigenvalue < {SMALL_EIGENVALUE})": nearly_singular,
    }


def _outcomes(found: Evidence) -> Rows:
    if found.outcomes is None or found.model is None:
        return {}
    rows: Rows = {found.model.whole.judged_name: found.outcomes.pooled}
    if strays := found.outcomes.strays:
        rows["P(outside the plausible range)"] = strays.outside
        rows["the same, in the worst row"] = strays.worst_row
    return rows


# Each table's title, how to get its rows, and how to read them.
_CHECKS: dict[str, tuple[Callable[[Evidence], Rows], str]] = {
    "Scales in context": (
        partial(_each_term, _scales),
        "A slope's scale times its predictor's range is the SD, between groups, of the "
        "change from one end of that range to the other, in the link's units.",
    ),
    "Correlations": (
        partial(_each_term, _correlations),
        "How much weight lies near 0, and near -1 or 1?",
    ),
    "Joint draws": (
        partial(_each_term, _dependence),
        'Rows that say "with" are rank correlations. Is any dependence one you intended?',
    ),
    "Support": (
        partial(_each_term, _support),
        "A small eigenvalue means that one effect nearly follows from the others.",
    ),
    "Outcomes": (_outcomes, "All rows are pooled, except in the worst. Could such data be real?"),
}
