"""The checks of an audit, each a mapping from a row's heading to its finding."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..matrices.validity import check_correlation
from ..priors.draws import Draws, Prior
from ..priors.joint import JointPrior
from ..support.arguments import Array
from ..support.table import short
from .estimates import interval, rank_correlation, share
from .findings import Evidence

LARGE_RHO = 0.8
SMALL_DETERMINANT = 0.1
SMALL_EIGENVALUE = 0.05
Rows = dict[str, Any]


class Check(NamedTuple):
    """How to get a table's rows, and how to read them."""

    rows: Callable[[Evidence], Rows]
    note: str


class _Drawn(NamedTuple):
    """One term's prior, its draws, and its predictors if there is a design."""

    prior: Prior
    draws: Draws
    Z: Array | None


def term_labels(evidence: Evidence) -> list[str]:
    """Name each term: by its group, or in full where a group has several."""
    terms = evidence.model.terms if evidence.model else ()
    groups = [term.group for term in terms]
    return [term.group if groups.count(term.group) == 1 else repr(term) for term in terms]


def _each_term(check: Callable[[_Drawn], Rows]) -> Callable[[Evidence], Rows]:
    """Run a check on each term. In a Model, each heading starts with the term's name."""

    def rows(evidence: Evidence) -> Rows:
        if evidence.model is None:
            return check(_Drawn(evidence.priors[0], evidence.draws, None))
        found: Rows = {}
        terms = zip(term_labels(evidence), evidence.model.terms, evidence.covariances, strict=True)
        for label, term, draws in terms:
            own = check(_Drawn(term.prior, draws, term.Z))
            prefix = f"{label}: " if evidence.model.formula else ""
            found |= {prefix + row: value for row, value in own.items()}
        return found

    return rows


def _scales(one: _Drawn) -> Rows:
    draws, found = one.draws, {}
    for k, name in enumerate(draws.names):
        found[f"tau[{name}]"] = interval(draws.tau[:, k])
        if one.Z is not None and (span := float(np.ptp(one.Z[:, k]))) > 0:
            heading = f"tau[{name}] × its predictor's range ({short(span)})"
            found[heading] = interval(draws.tau[:, k] * span)
    return found


def _correlations(one: _Drawn) -> Rows:
    draws = one.draws
    found: Rows = {}
    for label, (i, j) in free_pairs(draws).items():
        rho = draws.corr[:, i, j]
        found[f"rho[{label}]"] = interval(rho)
        found[f"P(|rho[{label}]| < 0.2)"] = share(abs(rho) < 0.2)
        found[f"P(|rho[{label}]| > {LARGE_RHO})"] = share(abs(rho) > LARGE_RHO)
    if found and len(draws.names) > 2:
        largest = np.abs(np.triu(draws.corr, 1)).max(axis=(1, 2))
        found[f"P(any |rho| > {LARGE_RHO})"] = share(largest > LARGE_RHO)
    return found


def _dependence(one: _Drawn) -> Rows:
    def link(x: Array, y: Array) -> Any:
        """Among many estimates of a known zero, one would look like a finding by chance."""
        if isinstance(one.prior, JointPrior) and one.prior.independent:
            return "0 (independent)"
        return rank_correlation(x, y)

    draws = one.draws
    found: Rows = {}
    tau, names, free = draws.tau, draws.names, free_pairs(draws)
    for label, (i, j) in draws.pairs.items():
        if label in free:
            found[f"cov[{label}]"] = interval(draws.cov[:, i, j])
        found[f"tau[{names[i]}] with tau[{names[j]}]"] = link(tau[:, i], tau[:, j])
        if label in free:
            rho, product = draws.corr[:, i, j], np.log(tau[:, i]) + np.log(tau[:, j])
            found[f"their product with rho[{label}]"] = link(product, rho)
            found[f"their product with |rho[{label}]|"] = link(product, abs(rho))
    return found


def _support(one: _Drawn) -> Rows:
    draws = one.draws
    if not free_pairs(draws):
        return {}
    report = check_correlation(draws.corr)
    small = report.min_eigenvalue < SMALL_EIGENVALUE
    return {
        "valid correlation matrices": f"{report.valid.sum():,} of {len(draws):,}",
        "det R": interval(report.determinant),
        f"P(det R < {SMALL_DETERMINANT})": share(report.determinant < SMALL_DETERMINANT),
        f"P(smallest eigenvalue < {SMALL_EIGENVALUE})": share(small),
    }


def free_pairs(draws: Draws) -> dict[str, tuple[int, int]]:
    """Return the pairs whose correlation is not fixed at zero."""
    return {label: pair for label, pair in draws.pairs.items() if draws.corr[:, *pair].any()}


def _outcomes(evidence: Evidence) -> Rows:
    outcomes = evidence.outcomes
    if outcomes is None:
        return {}
    found: Rows = {outcome_name(evidence): outcomes.pooled}
    if evidence.model and all(len(term.labels) > 1 for term in evidence.model.terms):
        found["largest in one data set"] = outcomes.largest
    if evidence.plausible:
        found[f"P(below {evidence.plausible[0]:g})"] = outcomes.below
        found[f"P(above {evidence.plausible[1]:g})"] = outcomes.above
        found["P(outside the plausible range)"] = outcomes.outside
        found["the same, in the worst row"] = outcomes.worst_row
    return found


def _differences(evidence: Evidence) -> Rows:
    if evidence.differences is None:
        return {}
    found: Rows = {}
    unit = spread_unit(evidence)
    for label, term in zip(term_labels(evidence), evidence.terms, strict=True):
        found[f"{label}: spread in {unit}"] = term.spread
        for name, spread in term.slopes.items():
            found[f"{label}: spread in the effect of {name}"] = spread
        if term.share:
            found[f"{label}: share of the variance"] = term.share
    if found and evidence.differences.residual_share:
        found["within groups: share of the variance"] = evidence.differences.residual_share
    return found


def outcome_name(evidence: Evidence) -> str:
    """Name what the audit judges."""
    assert evidence.model is not None
    if evidence.model.whole.family.outcome.probability:
        return "success probability"
    return evidence.model.whole.response.text


def spread_unit(evidence: Evidence) -> str:
    """Name the scale that the spreads are on."""
    assert evidence.model is not None and evidence.differences is not None
    if evidence.differences.on_outcome_scale:
        return outcome_name(evidence)
    return f"the {evidence.model.whole.link.name} link"


CHECKS = {
    "Scales in context": Check(
        _each_term(_scales),
        "A slope's scale times its predictor's range is the SD, between groups, of the "
        "change from one end of that range to the other, in the link's units.",
    ),
    "Correlations": Check(
        _each_term(_correlations), "How much weight lies near 0, and near -1 or 1?"
    ),
    "Joint draws": Check(
        _each_term(_dependence),
        'Rows that say "with" are rank correlations. Is any dependence one you intended?',
    ),
    "Support": Check(
        _each_term(_support),
        "A small eigenvalue means that one effect nearly follows from the others. "
        "The determinant also falls with the dimension alone.",
    ),
    "Outcomes": Check(
        _outcomes,
        "All rows of the design are pooled, except in the worst row. Could such data be real?",
    ),
    "Differences between groups": Check(
        _differences,
        "A spread is how far a group one SD from the average lies from it. An effect runs "
        "over its predictor's whole range. Shares are of the variance in the link's units, "
        "given the fixed effects. Could real groups be this alike, or this different?",
    ),
}
