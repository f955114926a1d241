"""The main findings of an audit, in a few sentences."""

import numpy as np

from ..support.table import short
from .differences import TermEvidence
from .estimates import percent, share, tail_percent
from .findings import Evidence
from .tables import LARGE_RHO, free_pairs, outcome_name, spread_unit, term_labels

# Below these, the prior all but rules out that a term or one effect matters.
NARROW_TERM = 0.01
NARROW_EFFECT = 0.001
NARROW_SPREAD = 0.001
MANY_OUTSIDE = 0.05


def headlines(evidence: Evidence) -> list[str]:
    """Return one or two sentences on the outcomes, on each term, and on the correlations."""
    if evidence.model is None:
        rows = zip(evidence.draws.names, np.quantile(evidence.draws.tau, 0.95, axis=0), strict=True)
        limits = ", ".join(f"{short(limit)} for {name}" for name, limit in rows)
        lines = [f"Each scale is 95% sure to be below: {limits}."]
    else:
        lines = [_outcomes(evidence)]
    for label, term in zip(term_labels(evidence), evidence.terms, strict=False):
        lines.append(_term(label, term, spread_unit(evidence)))
        lines += _too_narrow(label, term, evidence.plausible) + _far_from_zero(label, term)
    return lines + _correlations(evidence)


def _outcomes(evidence: Evidence) -> str:
    found = evidence.outcomes
    if found is None:
        return f"No outcomes. {evidence.lacking}"
    text = (
        f"Simulated {outcome_name(evidence)}: 90% between {short(found.pooled.low)} and "
        f"{short(found.pooled.high)}."
    )
    if evidence.plausible is None or found.outside is None:
        return text
    low, high = evidence.plausible
    assert found.below is not None and found.above is not None
    text += f" Outside {low:g} to {high:g}: {found.outside}"
    if found.outside.value > 0:
        text += (
            f" ({tail_percent(found.below.value)} below, {tail_percent(found.above.value)} above)"
        )
    if found.outside.value > MANY_OUTSIDE:
        return f"{text}. Too wide, or in the wrong place?"
    return f"{text}."


def _term(label: str, found: TermEvidence, unit: str) -> str:
    spread = found.spread
    text = (
        f"Spread in {label}: a typical one differs from the average by {short(spread.median)} "
        f"(90%: {short(spread.low)} to {short(spread.high)}), in units of {unit}"
    )
    if found.share is None:
        return f"{text}."
    return f"{text}. Share of the variance: {found.share}."


def _too_narrow(
    label: str, found: TermEvidence, plausible: tuple[float, float] | None
) -> list[str]:
    if plausible and found.spread.high < NARROW_SPREAD * np.ptp(plausible) < np.inf:
        return [
            f"Too narrow? The prior is 95% sure that {label} moves the outcome by less than "
            f"{percent(NARROW_SPREAD)} of the plausible range."
        ]
    if found.against_noise is None:
        return []
    small = [
        name for name, part in found.effects_against_noise.items() if part.high < NARROW_EFFECT
    ]
    if found.against_noise.high < NARROW_TERM:
        what, limit = label, NARROW_TERM
    elif small:
        what, limit = f"{' and '.join(small)} in {label}", NARROW_EFFECT
    else:
        return []
    return [
        f"Too narrow? The prior is 95% sure that {what} adds less than {percent(limit)} as much "
        "variance as the noise does."
    ]


def _far_from_zero(label: str, found: TermEvidence) -> list[str]:
    """A slope's scale then does most of its work outside the data, where nobody looks."""
    lows, highs = found.term.Z.min(axis=0), found.term.Z.max(axis=0)
    return [
        f"Centre it? In {label}, the predictor of {name} runs from {low:g} to {high:g}. Its "
        "slopes fan out from 0, which is far from the data."
        for name, low, high in zip(found.term.names, lows, highs, strict=True)
        if max(low, -high) > high - low > 0
    ]


def _correlations(evidence: Evidence) -> list[str]:
    parts = []
    labels = [f" in {label}" for label in term_labels(evidence)]
    if len(labels) < 2:
        labels = [""] * len(evidence.covariances)
    for label, draws in zip(labels, evidence.covariances, strict=True):
        if pairs := list(free_pairs(draws).values()):
            large = abs(draws.corr[:, *np.transpose(pairs)]) > LARGE_RHO
            parts.append(f"{share(large.mean(axis=1))}{label}")
    if not parts:
        return []
    return [f"Correlations beyond ±{LARGE_RHO}: {'; '.join(parts)}."]
