r"""How much groups differ: on the outcome's own scale, and as a share of the variance.

A term's variance on the link scale is z' Sigma z, averaged over the rows. Call its root s,
the inverse link g, and the average fixed part m. A group one SD above the average and a
group one SD below it are then g(m + s) - g(m - s) apart, and half of that is the term's
*spread*. With the identity link it is simply s.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..models.simulation import Parameters, given_by
from ..models.specification import Specification
from ..models.terms import Term
from ..priors.draws import Draws
from ..support.arguments import TINY, Array
from .estimates import Interval, VarianceShare, interval


@dataclass(frozen=True, eq=False)
class TermEvidence:
    """The findings on one term.

    Attributes
    ----------
    spread : Interval
        How far a typical group is from the average.
    slopes : mapping
        For each effect whose predictor varies: the same for the change in the outcome from
        one end of that predictor's range to the other.
    share : VarianceShare or None
        The term's part of the variance on the link scale, given the fixed effects. It is
        unknown without sigma.
    against_noise : Interval or None
        The term's variance over the median variance within groups. Unlike the share, it
        does not fall when another term is too wide.
    effects_against_noise : mapping
        The same for each effect, apart from its covariances.
    """

    term: Term
    draws: Draws
    spread: Interval
    slopes: dict[str, Interval]
    share: VarianceShare | None
    against_noise: Interval | None
    effects_against_noise: dict[str, Interval]


@dataclass(frozen=True, eq=False)
class Differences:
    """The findings on all terms. Without a fixed part, spreads stay on the link scale."""

    terms: tuple[TermEvidence, ...]
    on_outcome_scale: bool
    residual_share: VarianceShare | None


def differences(model: Specification, parameters: Parameters) -> Differences:
    """Work out each term's spread and share, draw by draw."""
    design = model.whole
    linear = {name: _average_fixed_part(model, parameters, name) for name in design.predictors}
    middle, variances = linear["mu"], []
    for term, draws in zip(model.terms, parameters.covariances, strict=True):
        Z = term.Z * np.isin(range(len(term.names)), term.places("mu"))
        variances.append(np.einsum("nkl,kl->n", draws.cov, Z.T @ Z / len(Z)))
    between = sum(variances, np.zeros(len(middle)))

    def at(mu: Array) -> Any:
        return given_by(design, linear | {"mu": mu}, parameters.constants)

    noise = np.broadcast_to(design.family.noise(at(middle + between / 2)), middle.shape)
    on_outcome_scale = design.link.name == "identity" or not np.isnan(middle).any()

    def gap(half: Array) -> Array:
        if design.link.name == "identity" or not on_outcome_scale:
            return 2 * half
        return design.family.typical(at(middle + half)) - design.family.typical(at(middle - half))

    def part_of_whole(variance: Array) -> VarianceShare:
        return VarianceShare(*interval(variance / np.maximum(between + noise, TINY)))

    def against_noise(variance: Array) -> Interval:
        with np.errstate(over="ignore"):  # With a sigma of 0 the ratio is infinite.
            return interval(variance / max(float(np.median(noise)), TINY))

    has_shares, found = not np.isnan(noise).any(), []
    for k, (term, draws) in enumerate(zip(model.terms, parameters.covariances, strict=True)):
        slopes, ratios = {}, {}
        for place in term.places("mu"):
            name, tau, z = term.names[place], draws.tau[:, place], term.Z[:, place]
            if np.ptp(z) > 0:
                slopes[name] = interval(gap(tau * np.ptp(z) / 2))
            if has_shares:
                ratios[name] = against_noise(tau**2 * np.mean(z**2))
        spread = interval(gap(np.sqrt(np.maximum(variances[k], 0))) / 2)
        term_share = part_of_whole(variances[k]) if has_shares else None
        ratio = against_noise(variances[k]) if has_shares else None
        found.append(TermEvidence(term, draws, spread, slopes, term_share, ratio, ratios))
    return Differences(tuple(found), on_outcome_scale, part_of_whole(noise) if has_shares else None)


def _average_fixed_part(model: Specification, parameters: Parameters, name: str) -> Array:
    """NaN where it is unknown. A centred predictor adds nothing, even under a flat prior."""
    predictor = model.whole.predictors[name]
    kept = [k for k in range(len(predictor.columns)) if k not in predictor.shifted]
    means = predictor.X[:, kept].mean(axis=0)
    return parameters.beta[name][:, kept] @ means + predictor.offset.values.mean()
