"""The findings of an audit in words: a verdict first, and then what a colleague can nod at."""

import math
from collections.abc import Iterator

import numpy as np

from ...priors.draws import Draws
from ...priors.lkj import LKJ
from ...priors.pairwise import PairwisePrior
from ...support.table import short
from ..models.design import ModelDesign
from ..models.records import Link, exp
from ..models.wording import joined
from .culprits import Blame
from .differences import TermEvidence
from .estimates import Interval, interval, percent, tail_percent
from .faults import Narrow
from .findings import Evidence
from .tables import LARGE_RHO, free_pairs, term_labels

_MOST_NAMED = 5
_UNITS = {"logit": " in log odds", "probit": " in probit units"}


def headlines(evidence: Evidence) -> list[str]:
    """Return a few sentences on each of the outcomes, the terms and the correlations."""
    model, labels = evidence.model, term_labels(evidence)
    if model is None or model.design is None:
        reason = [f"Covariance priors only. {model.left_out}"] if model else []
        return [*reason, *_scales(evidence), *_correlations(evidence)]
    lines = [*_verdict(evidence, model.design)]
    lines += [_too_narrow(one, labels[one.term]) for one in evidence.faults.narrow]
    for label, term in zip(labels, evidence.terms, strict=True):
        lines += _far_from_zero(label, term)
    if not evidence.faults.wrong_units:
        lines += _outcomes(evidence, model.design)
        for label, term in zip(labels, evidence.terms, strict=True):
            lines.append(" ".join(_term(label, term, model.design)))
    return [*lines, *_correlations(evidence)]


def _verdict(evidence: Evidence, design: ModelDesign) -> Iterator[str]:
    faults, outcomes, name = evidence.faults, evidence.outcomes, design.judged_name
    strays, outside = outcomes.strays if outcomes else None, ""
    if strays:
        outside = (
            f"{strays.outside} of the simulated values of {name} are outside {evidence.plausible}"
        )
        if strays.outside.value > 0:
            sides = tail_percent(strays.below.value), tail_percent(strays.above.value)
            outside += " ({} below, {} above)".format(*sides)
    if faults.wrong_units:
        assert evidence.differences is not None
        yield _wrong_units(design, evidence.differences.centre) + f" So {outside}." * bool(outside)
    elif faults.overall:
        yield f"{_kind(faults.misplaced)}: {outside}. {_advice(faults.overall, faults.misplaced)}"
    elif faults.in_a_row and strays:
        yield (
            f"{_kind(faults.misplaced)} in some rows: {_row(design, strays.worst_rows[0])}, "
            f"{percent(strays.worst_row.value)} of the outcomes are implausible. Over all rows, "
            f"{outside}. {_advice(faults.in_a_row, faults.misplaced)}"
        )
    elif strays:
        yield f"Few outcomes are implausible: {outside}."
    if faults.constant and outcomes:
        what = "all zeros" if 0 in outcomes.categories else "one value throughout"
        yield (
            f"Data without variation: {percent(outcomes.constant.value)} of the simulated data "
            f"sets are {what}. {_advice(faults.constant, misplaced=False)}"
        )
    if outcomes is None:
        yield f"No outcomes. {evidence.lacking}"


def _kind(misplaced: bool) -> str:
    return "In the wrong place" if misplaced else "Too wide"


def _advice(found: Blame, misplaced: bool) -> str:
    sentences, names = [], list(found.alone)
    if misplaced or not names:
        sentences.append(
            f"Even with every prior held at its centre, that is {percent(found.held.value)}: check "
            "the means of the fixed effects' priors, and their units."
        )
    more = [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
    if names and found.together:
        widest = joined(names[:_MOST_NAMED] + more)
        sentences.append(f"No prior does that alone. They add up, and the widest is on {widest}.")
    elif names:
        shares = [f"{name} ({percent(found.alone[name].value)})" for name in names[:_MOST_NAMED]]
        sentences.append(
            f"Narrow the {'priors' if names[1:] else 'prior'} on {joined(shares + more)}. In "
            "brackets is the share if that prior alone varied."
        )
    return " ".join(sentences)


def _wrong_units(design: ModelDesign, centre: float) -> str:
    link = design.link.name
    if design.family.outcome.probability:
        chance = centre / 100
        function = "qnorm" if link == "probit" else "logit"
        hint = f"For {centre:.3g}%, centre it on {function}({chance:.3g})."
        return (
            f"The intercept is in the wrong units. Its prior is centred on {short(centre)}, but on "
            f"the {link} scale, where that means certain success. {hint * (chance < 1)}"
        ).strip()
    return (
        f"The intercept is in the wrong units. Its prior is centred on {short(centre)}, but on the "
        f"log scale, where that means {short(float(exp(centre)))}. For about {short(centre)}, "
        f"centre it on log({centre:.3g}) = {math.log(centre):.2f}, and rescale the other priors."
    )


def _row(design: ModelDesign, row: int) -> str:
    parts = [
        f"{name} is {one.levels[int(one.values[row])] if one.levels else short(one.values[row])}"
        for name, one in design.variables.items()
        if one.values.ndim == 1 and np.ptp(one.values) > 0
    ]
    return f"where {joined(parts)}" if 0 < len(parts) <= _MOST_NAMED else f"in row {row}"


def _too_narrow(found: Narrow, label: str) -> str:
    what = f"{joined(found.effects)} in {label}" if found.effects else label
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


def _outcomes(evidence: Evidence, design: ModelDesign) -> Iterator[str]:
    if (found := evidence.outcomes) is None:
        return
    name = design.judged_name
    if found.commonest is not None:
        labels = design.response.labels
        shares = [
            f"{labels[k - 1] if k <= len(labels) else k}: {percent(part.value)}"
            for k, part in found.categories.items()
        ]
        yield (
            f"The categories of {name} have the shares {', '.join(shares)}. In a typical data "
            f"set, the commonest category takes {percent(found.commonest)}."
        )
        return
    text = f"90% of the simulated values of {name} lie between {short(found.pooled.low)} and "
    text += f"{short(found.pooled.high)}"
    if found.categories:
        text += f", and {percent(found.categories[0].value)} are zero"
    if evidence.plausible is None:
        text += ". To have that judged, give plausible=(low, high)"
    yield f"{text}."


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
    if design.family.outcome.probability:
        usual, wide = (f"{percent(low)} and {percent(high)}" for low, high in found.either_side)
    else:
        name = f"the mean {name}"
        usual, wide = (f"{low:.1f} and {high:.1f}" for low, high in found.either_side)
    return f"One SD below and above the average, {name} is {usual}; it could be {wide}."


def _effects(found: TermEvidence, link: Link) -> Iterator[str]:
    parts = [f"{_size(sd.median, link)} for {name}" for name, sd in found.effect_sd.items()]
    more = [f"so on for {len(parts) - _MOST_NAMED} more"] * (len(parts) > _MOST_NAMED)
    if parts:
        yield (
            f"Effects{_UNITS.get(link.name, '')}, over each predictor's range, typically differ by "
            f"{'a factor of ' * (link.name == 'log')}{joined(parts[:_MOST_NAMED] + more)}."
        )


def _change(sd: Interval, link: Link, name: str) -> str:
    low, median, high = (_size(value, link) for value in sd[:3])
    change = f"adds {median} to {name}{_UNITS.get(link.name, '')}"
    if link.name == "log":
        change = f"multiplies {name} by {median}"
    return f"Being one SD above the average {change} (90%: {low} to {high})."


def _size(step: float, link: Link) -> str:
    """A step on a log link is a factor, and one close to 1 needs more digits."""
    if link.name != "log":
        return short(step)
    digits = min(-math.floor(math.log10(step)), 6) if 0 < step < 0.01 else 0
    return f"{math.exp(step):.{digits}f}" if digits else short(float(exp(step)))


def _scales(evidence: Evidence) -> Iterator[str]:
    for k, draws in enumerate(evidence.covariances):
        unscaled = evidence.model.terms[k].unscaled if evidence.model else ()
        rows = zip(draws.names, np.quantile(draws.tau, 0.95, axis=0), strict=True)
        limits = [f"{short(limit)} for {name}" for name, limit in rows if name not in unscaled]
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
        if isinstance(corr, LKJ):
            within, beyond = corr.prob_within(0.5), 1 - corr.prob_within(LARGE_RHO)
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
    return (
        " of the residuals"
        if evidence.model.terms[k].residual
        else f" by {term_labels(evidence)[k]}"
    )
