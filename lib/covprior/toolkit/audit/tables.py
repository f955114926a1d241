"""The checks of an audit, each a mapping from a row's heading to its finding."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...matrices.validity import check_correlation
from ...priors.draws import Draws, Prior
from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...support.table import short
from ..models.terms import Term
from .estimates import interval, rank_correlation, share
from .faults import has_data_sets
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
    """One term's prior, its draws, and the term if there is a design."""

    prior: Prior
    draws: Draws
    term: Term | None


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
            own = check(_Drawn(term.prior, draws, term))
            prefix = f"{label}: " if evidence.model.formula else ""
            found |= {prefix + row: value for row, value in own.items()}
        return found

    return rows


def _scales(one: _Drawn) -> Rows:
    draws, found = one.draws, {}
    for k, name in enumerate(draws.names):
        if one.term and name in one.term.unscaled:
            continue
        found[f"tau[{name}]"] = interval(draws.tau[:, k])
        if one.term and (span := one.term.effects[k].column.span):
            heading = f"tau[{name}] × its predictor's range ({short(span)})"
            found[heading] = interval(draws.tau[:, k] * span)
    return found


def _correlations(one: _Drawn) -> Rows:
    draws = one.draws
    found: Rows = {}
    for label, (i, j) in distinct_pairs(one.prior, draws).items():
        rho = draws.corr[:, i, j]
        found[f"rho[{label}]"] = interval(rho)
        found[f"P(|rho[{label}]| < 0.2)"] = share(abs(rho) < 0.2)
        found[f"P(|rho[{label}]| > {LARGE_RHO})"] = share(abs(rho) > LARGE_RHO)
    if found and len(draws.names) > 2:
        largest = np.abs(np.triu(draws.corr, 1)).max(axis=(1, 2))
        found[f"P(any |rho| > {LARGE_RHO})"] = share(largest > LARGE_RHO)
    return found


def _dependence(one: _Drawn) -> Rows:
    draws = one.draws
    tau, names, free = draws.tau, draws.names, free_pairs(draws)
    found: Rows = {f"cov[{label}]": interval(draws.cov[:, *pair]) for label, pair in free.items()}
    if isinstance(one.prior, JointPrior) and one.prior.independent:
        # Among many estimates of a known zero, one would look like a finding by chance.
        return found | ({"dependence": "none, by construction"} if draws.pairs else {})
    for label, (i, j) in draws.pairs.items():
        found[f"tau[{names[i]}] with tau[{names[j]}]"] = rank_correlation(tau[:, i], tau[:, j])
        if label in free:
            rho, product = draws.corr[:, i, j], np.log(tau[:, i]) + np.log(tau[:, j])
            found[f"their product with rho[{label}]"] = rank_correlation(product, rho)
            found[f"their product with |rho[{label}]|"] = rank_correlation(product, abs(rho))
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


def distinct_pairs(prior: Prior, draws: Draws) -> dict[str, tuple[int, int]]:
    """Return the free pairs. Under LKJ all are alike, so the first stands for them all."""
    pairs = free_pairs(draws)
    if len(pairs) > 1 and isinstance(getattr(prior, "corr", None), LKJ):
        return {f"each of {len(pairs)} pairs": (0, 1)}
    return pairs


def _outcomes(evidence: Evidence) -> Rows:
    outcomes, model = evidence.outcomes, evidence.model
    if outcomes is None or model is None:
        return {}
    found: Rows = {model.whole.judged_name: outcomes.pooled}
    found |= {f"P(outcome = {value})": part for value, part in outcomes.categories.items()}
    if has_data_sets(model):
        found["largest in one data set"] = outcomes.largest
        if model.whole.family.outcome.whole:
            found["P(a data set has just one value)"] = outcomes.constant
    if evidence.plausible and outcomes.strays:
        found[f"P(below {evidence.plausible.end(0)})"] = outcomes.strays.below
        found[f"P(above {evidence.plausible.end(1)})"] = outcomes.strays.above
        found["P(outside the plausible range)"] = outcomes.strays.outside
        found["the same, in the worst row"] = outcomes.strays.worst_row
    if blame := evidence.faults.overall:
        found["P(outside), with all priors at their centres"] = blame.held
        found |= {f"the same, if {name} alone varied": part for name, part in blame.alone.items()}
    return found


def _differences(evidence: Evidence) -> Rows:
    if evidence.differences is None:
        return {}
    found: Rows = {}
    unit = spread_unit(evidence)
    for label, term in zip(term_labels(evidence), evidence.terms, strict=True):
        for parameter, sd in term.sd.items():
            if parameter != "mu":
                found[f"{label}: SD in the link's units of {parameter}"] = sd
        if "mu" in term.sd:
            found[f"{label}: one SD, in {unit}"] = term.spread
            found |= {f"{label}: one SD of the effect of {k}": sd for k, sd in term.slopes.items()}
            if term.share:
                found[f"{label}: share of the variance"] = term.share
    if found and evidence.differences.residual_share:
        found["within groups: share of the variance"] = evidence.differences.residual_share
    return found


def spread_unit(evidence: Evidence) -> str:
    """Name the scale that the spreads are on."""
    assert evidence.model is not None and evidence.differences is not None
    if evidence.differences.on_outcome_scale:
        return evidence.model.whole.judged_name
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
        "How far does a group one SD from the average lie from it? An effect runs "
        "over its predictor's whole range, and an interaction is a difference of differences. "
        "Shares are of the variance in the link's units, "
        "given the fixed effects. Could real groups be this alike, or this different?",
    ),
}
