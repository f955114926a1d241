"""The evidence in words: a verdict first, and then what a colleague can nod at."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ...priors.draws import Draws
from ...priors.pairwise import PairwisePrior
from ...support.table import short
from ..models.design import ModelDesign
from ..models.families import Link, exp
from ..models.wording import joined
from .culprits import Action, Culprit, Source
from .estimates import (
    Interval,
    common_correlation,
    free_pairs,
    interval,
    percent,
    rounded,
    tail_percent,
)
from .evidence import Evidence, Fault, Kind, Narrow
from .findings import NEARLY_ALL, Outcomes, TermEvidence

LARGE_RHO = 0.8
_MOST_NAMED = 5
_UNITS = {"logit": " in log odds", "probit": " in probit units"}


def sentences(found: Evidence) -> list[str]:
    """Give the verdict, and a few words on each of the outcomes, the terms and the correlations."""
    model = found.model
    if model is None or model.design is None:
        reason = [f"Covariance priors only. {model.left_out}"] if model else []
        return [*reason, *_scales(found), *_correlations(found)]
    design, kinds = model.design, {fault.kind for fault in found.faults}
    terms = list(zip(found.labels, found.terms, strict=True))
    lines = [_fault(fault, found, design) for fault in found.faults]
    lines += [_too_narrow(one, found.labels) for one in found.narrow]
    lines += [line for label, term in terms for line in _far_from_zero(label, term)]
    if found.outcomes is None:
        lines.append(f"No outcomes. {model.lacking}")
    elif found.outside and not found.faults:
        lines.append(f"Few outcomes are implausible: {_outside(found, design)}.")
    elif found.outside and not kinds & {Kind.OUTSIDE, Kind.IN_A_ROW}:
        lines.append(f"{_outside(found, design)}.")
    elif not lines:
        lines.append("No gross fault shows. For a stricter check, give plausible=(low, high).")
    if Kind.WRONG_UNITS not in kinds:  # Otherwise these numbers mean nothing.
        if found.outcomes:
            lines.append(_outcomes(found.outcomes, design))
        lines += [" ".join(_term(label, term, design)) for label, term in terms]
    return [*lines, *_correlations(found)]


def _fault(fault: Fault, found: Evidence, design: ModelDesign) -> str:
    if fault.kind is Kind.WRONG_UNITS:
        return f"Wrong units: {' Also, '.join(map(_wrong_units, fault.culprits[:2]))}"
    advice = _advice(fault.culprits)
    if fault.kind is Kind.BEYOND_THE_LINK:
        steps = [f"{one.source.reach:,.0f} for {_name(one.source)}" for one in fault.culprits]
        return (
            f"Too wide for the link: on its scale a difference of 3 is large, but one draw in five "
            f"makes one of over {_few(steps)}. {advice}"
        )
    outcomes, misplaced = found.outcomes, any(one.misplaced for one in fault.culprits)
    assert outcomes is not None
    verdict = "In the wrong place" if misplaced else "Too wide"
    if fault.culprits and fault.culprits[0].action is Action.WIDEN:
        verdict = "Too narrow"
    if fault.kind is Kind.OUTSIDE:
        return f"{verdict}: {_outside(found, design)}. {advice}"
    if fault.kind is Kind.IN_A_ROW and (strays := outcomes.strays):
        return (
            f"{verdict} in some rows: {_row(design, strays.worst_rows[0])}, "
            f"{percent(strays.worst_row.value)} of the outcomes are implausible. Over all rows, "
            f"{_outside(found, design)}. {advice}"
        )
    if fault.kind is Kind.AT_THE_ENDS:
        ends = percent(outcomes.ends)
        return f"{verdict}: {ends} of the answers are in the two end categories. {advice}"
    what = "every outcome is the same"
    if 0 in outcomes.categories:
        what = f"nearly all outcomes are zero ({NEARLY_ALL:.0%} or more)"
        advice += " Or do you expect so many zeros?"
    elif outcomes.categories:
        what = f"nearly all answers are in one category ({NEARLY_ALL:.0%} or more)"
    return f"{verdict}: in {percent(outcomes.constant.value)} of the data sets, {what}. {advice}"


def _outside(found: Evidence, design: ModelDesign) -> str:
    assert found.outcomes and found.outcomes.strays
    strays = found.outcomes.strays
    text = f"{strays.outside} of the simulated values of {design.judged_name} are outside"
    if strays.outside.value == 0:
        return f"{text} {found.plausible}"
    below, above = tail_percent(strays.below), tail_percent(strays.above)
    return f"{text} {found.plausible} ({below} below, {above} above)"


def _advice(culprits: Sequence[Culprit]) -> str:
    """One sentence for each thing to do, with the priors to do it to."""
    if not culprits:
        return "No prior accounts for that. Check the range, and any offset or known fixed part."
    lines = ["No prior does that alone, but they add up."] if culprits[0].together else []
    for action in dict.fromkeys(one.action for one in culprits):
        named = [one for one in culprits if one.action is action]
        priors = "priors" if len(named) > 1 else "prior"
        names = _few([_name(one.source) + _detail(one) for one in named])
        lines.append(f"{action.name.replace('_', ' ').capitalize()} the {priors} on {names}.")
    return " ".join(lines)


def _name(source: Source) -> str:
    return "the thresholds" if source.kind == "threshold" else source.name


def _detail(one: Culprit) -> str:
    if one.alone:
        return f" ({percent(one.alone.value)} by itself)"
    if not one.misplaced:
        return ""
    better = "" if one.better is None else f"; about {short(one.better)} would suit the range"
    return f" (now centred on {short(one.source.centre)}{better})"


def _few(words: list[str]) -> str:
    if len(words) > _MOST_NAMED:
        words = [*words[:_MOST_NAMED], f"{len(words) - _MOST_NAMED} more"]
    return joined(words)


def _wrong_units(found: Culprit) -> str:
    name, centre, link = found.source.name, found.source.centre, found.source.link
    assert link is not None
    text = f"the prior on {name} is centred on {short(centre)}, but on the {link.name} scale."
    if found.better is None:
        return f"{text} Restate it on that scale, where a difference of 3 is large."
    function = "qnorm" if link.name == "probit" else link.name
    meant = f"{centre:.3g}%" if link.latent else short(centre)
    width = f", with an SD of about {found.width:.2g}" if found.width else ""
    return (
        f"{text} For about {meant}, centre it on {function}({link.inverse(found.better):.4g}) = "
        f"{found.better:.2f}{width}."
    )


def _row(design: ModelDesign, row: int) -> str:
    parts = [
        f"{name} is {one.levels[int(one.values[row])] if one.levels else short(one.values[row])}"
        for name, one in design.variables.items()
        if one.values.ndim == 1 and np.ptp(one.values) > 0
    ]
    return f"where {joined(parts)}" if 0 < len(parts) <= _MOST_NAMED else f"in row {row}"


def _too_narrow(found: Narrow, labels: list[str]) -> str:
    what = _few(list(found.names)) if found.names else ""
    if found.term is not None:
        what = f"{what} in {labels[found.term]}" if what else labels[found.term]
    if found.of_range:
        return (
            f"Too narrow? The prior is 95% sure that {what} moves the outcome by less than "
            f"{percent(found.limit)} of the plausible range."
        )
    claim = (
        f"The prior is 95% sure that {what} adds less than {percent(found.limit)} as much "
        "variance as the noise does."
    )
    if found.noise:
        return (
            f"Out of balance? {claim} Either the prior on {found.noise} allows too much noise, or "
            "that on the SDs allows too little. A plausible range would tell which."
        )
    return f"Too narrow? {claim}"


def _far_from_zero(label: str, found: TermEvidence) -> list[str]:
    """A slope's scale then does most of its work outside the data, where nobody looks."""
    lows, highs = found.term.Z.min(axis=0), found.term.Z.max(axis=0)
    return [
        f"Centre it? In {label}, the predictor of {name} runs from {low:g} to {high:g}. Its "
        "slopes fan out from 0, which is far from the data."
        for name, low, high in zip(found.term.names, lows, highs, strict=True)
        if max(low, -high) > high - low > 0
    ]


def _outcomes(found: Outcomes, design: ModelDesign) -> str:
    name, labels = design.judged_name, design.response.labels
    if design.response.thresholds:
        shares = [
            f"{labels[k - 1] if k <= len(labels) else k}: {percent(part.value)}"
            for k, part in found.categories.items()
        ]
        return (
            f"The categories of {name} have the shares {', '.join(shares)}. In a data set, the "
            f"commonest category takes {found.commonest}."
        )
    low, high = map(found.pooled.written, (found.pooled.low, found.pooled.high))
    text = f"90% of the simulated values of {name} lie between {low} and {high}."
    if found.commonest:
        return f"{text} In a data set, {found.commonest} are zero."
    return text


def _term(label: str, found: TermEvidence, design: ModelDesign) -> Iterator[str]:
    yield f"By {label}:"
    if "mu" in found.sd:
        yield _in_the_mean(found, design)
        yield from _effects(found, design.link)
        if found.share:
            yield f"Share of the variance: {found.share}."
    for parameter, sd in found.sd.items():
        if parameter != "mu":
            yield _change(sd, design.link_of(parameter), parameter)


def _in_the_mean(found: TermEvidence, design: ModelDesign) -> str:
    name = design.judged_name
    if not design.link.latent or np.isnan(found.either_side).any():
        shifts = [one.name for one in design.family.parameters if one.below_outcomes]
        return _change(found.sd["mu"], design.link, " beyond ".join([name, *shifts]))
    write: Callable[[float], str] = percent
    if not design.family.outcome.probability:
        name, write = f"the mean {name}", "{:.1f}".format
    below, above, far_below, far_above = map(write, found.either_side.ravel().tolist())
    return (
        f"Typically {name} is {below} in a group one SD below the average, and {above} in one "
        f"above. With that SD at its 95% limit, they are {far_below} and {far_above}."
    )


def _effects(found: TermEvidence, link: Link) -> Iterator[str]:
    parts = [f"{_size(sd, sd.median, link)} for {name}" for name, sd in found.effect_sd.items()]
    if parts:
        factor = "a factor of " if link.name == "log" else ""
        yield (
            f"The change{_UNITS.get(link.name, '')} over a predictor's whole range varies between "
            f"groups. Its SD is typically {factor}{_few(parts)}."
        )


def _change(sd: Interval, link: Link, name: str) -> str:
    low, median, high = (_size(sd, value, link) for value in sd[:3])
    change = f"adds {median} to {name}{_UNITS.get(link.name, '')}"
    if link.name == "log":
        change = f"multiplies {name} by {median}"
    return f"Being one SD above the average {change} (90%: {low} to {high})."


def _size(sd: Interval, step: float, link: Link) -> str:
    """A step on a log link is a factor, whose digits start with its distance from 1."""
    if link.name != "log":
        return sd.written(step)
    factor, typical = float(exp(step)), float(exp(sd.median))
    return rounded(factor, max(factor - 1, typical - 1, 0.001), digits=2)


def _scales(evidence: Evidence) -> Iterator[str]:
    for k, draws in enumerate(evidence.covariances):
        unscaled = evidence.model.terms[k].unscaled if evidence.model else ()
        rows = zip(draws.names, evidence.scales[k], strict=True)
        limits = [f"{sd.written(sd.high)} for {name}" for name, sd in rows if name not in unscaled]
        if limits:
            yield f"Each SD{_where(evidence, k)} is 95% sure to be below: {', '.join(limits)}."


def _correlations(evidence: Evidence) -> Iterator[str]:
    for k, (prior, draws) in enumerate(zip(evidence.priors, evidence.covariances, strict=True)):
        pairs, corr = free_pairs(draws), getattr(prior, "corr", None)
        if not pairs:
            continue
        start = f"Correlations{_where(evidence, k)}, among {len(draws.names)} effects:"
        if isinstance(corr, PairwisePrior):
            yield f"{start} {_beliefs(corr, draws)}"
            continue
        size = abs(draws.corr[:, *np.transpose(list(pairs.values()))])
        within, beyond = float(np.mean(size < 0.5)), float(np.mean(size > LARGE_RHO))
        if law := common_correlation(prior):
            within, beyond = 1 - 2 * law.sf(0.5), 2 * law.sf(LARGE_RHO)
        yield (
            f"{start} each is within ±0.5 with probability {percent(within)}, and beyond "
            f"±{LARGE_RHO} with {percent(beyond)}."
        )


def _beliefs(corr: PairwisePrior, draws: Draws) -> str:
    parts = [
        f"{draws.names[i]} with {draws.names[j]} is {interval(draws.corr[:, i, j])}"
        for i, j in corr.pairs
    ]
    if not math.isnan(within := corr.others_within(0.5)):
        parts.append(f"a pair with no belief is within ±0.5 with probability {within:.2f}")
    return f"{'; '.join(parts)}."


def _where(evidence: Evidence, k: int) -> str:
    if evidence.model is None or not evidence.model.formula:
        return ""
    return " of the residuals" if evidence.model.terms[k].residual else f" by {evidence.labels[k]}"
