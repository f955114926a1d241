r"""How much groups differ: on the link's scale, on the outcome's, and as a share of the variance.

A term's variance on the link scale is z' Sigma z, averaged over the rows. Call its root s,
the inverse link g, and the average fixed part m. A group one SD above the average and a
group one SD below it are then g(m + s) - g(m - s) apart, and half of that is the term's
`spread`. With the identity link it is simply s.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...priors.draws import Draws
from ...support.arguments import TINY, Array
from ..models.design import Predictor
from ..models.simulation import Parameters, given_by, median_coefficients
from ..models.specification import Specification
from ..models.terms import Term
from .estimates import Interval, VarianceShare, interval


@dataclass(frozen=True, eq=False)
class TermEvidence:
    """The findings on one term. All but `sd` are about its effects on the mean.

    Attributes
    ----------
    sd : mapping
        For each parameter that it moves, the SD between groups in the link's units.
    effect_sd : mapping
        For each slope, the SD of its effect in the link's units: over the predictor's whole
        range or, for an interaction, as a difference of differences.
    spread, slopes : Interval, and a mapping to them
        The same two, in the outcome's units.
    either_side : ndarray, shape (2, 2)
        At the median fixed part, the outcome of groups one SD below and above the average:
        for the median SD, and for its 95% quantile.
    share : VarianceShare or None
        The term's part of the variance on the link scale, given the fixed effects. It is
        unknown without sigma.
    against_noise : mapping
        The variance of the term, under "", and of each effect, over the median variance within
        groups. Unlike the share, it does not fall when another term is too wide.
    """

    term: Term
    draws: Draws
    sd: dict[str, Interval]
    effect_sd: dict[str, Interval]
    spread: Interval
    slopes: dict[str, Interval]
    either_side: Array
    share: VarianceShare | None
    against_noise: dict[str, Interval]


@dataclass(frozen=True, eq=False)
class Differences:
    """The findings on all terms. Without a fixed part, spreads stay on the link scale.

    `centre` is the average fixed part at the priors' medians, without any offset; NaN if unknown.
    """

    terms: tuple[TermEvidence, ...]
    on_outcome_scale: bool
    residual_share: VarianceShare | None
    centre: float


def differences(model: Specification, parameters: Parameters) -> Differences:
    """Work out each term's findings, draw by draw."""
    design = model.whole
    linear, medians = {}, {}
    for name, predictor in design.predictors.items():
        linear[name] = _average_fixed_part(predictor, parameters.beta[name])
        medians[name] = _average_fixed_part(predictor, median_coefficients(model, name))
    usual = {name: np.median(one, axis=-1)[..., None] for name, one in parameters.constants.items()}
    pairs = list(zip(model.terms, parameters.covariances, strict=True))
    middle, variances = linear["mu"], [_variance(term, draws, "mu") for term, draws in pairs]
    between = sum(variances, np.zeros(parameters.n))

    def at(shift: Array) -> Any:
        return given_by(design, linear | {"mu": middle + shift}, parameters.constants)

    noise = np.broadcast_to(design.family.noise(at(between / 2)), middle.shape)
    has_shares, is_linear = not np.isnan(noise).any(), design.link.name == "identity"
    on_outcome_scale = is_linear or not np.isnan(design.family.typical(at(0 * middle))).any()

    def gap(half: Array) -> Array:
        if is_linear or not on_outcome_scale:
            return 2 * half
        return design.family.typical(at(half)) - design.family.typical(at(-half))

    def part_of_whole(variance: Array) -> VarianceShare | None:
        if not has_shares:
            return None
        return VarianceShare(*interval(variance / np.maximum(between + noise, TINY)))

    found = []
    for (term, draws), variance in zip(pairs, variances, strict=True):
        effects, parts = {}, {"": variance} if term.places("mu") else {}
        for k in term.places("mu"):
            if span := term.effects[k].column.span:
                effects[term.names[k]] = draws.tau[:, k] * span
            parts[term.names[k]] = draws.tau[:, k] ** 2 * np.mean(term.Z[:, k] ** 2)
        moved = dict.fromkeys(effect.parameter for effect in term.effects)
        sd = {name: interval(np.sqrt(_variance(term, draws, name))) for name in moved}
        steps = np.outer(np.quantile(np.sqrt(variance), [0.5, 0.95]), [-1, 1]).ravel()
        sides = given_by(design, medians | {"mu": medians["mu"] + steps}, usual)
        with np.errstate(over="ignore"):  # With a sigma of 0 a ratio is infinite.
            ratios = {k: one / max(float(np.median(noise)), TINY) for k, one in parts.items()}
        found.append(
            TermEvidence(
                term,
                draws,
                sd=sd,
                effect_sd={name: interval(values) for name, values in effects.items()},
                spread=interval(gap(np.sqrt(variance)) / 2),
                slopes={name: interval(gap(values / 2)) for name, values in effects.items()},
                either_side=design.family.typical(sides).reshape(2, 2),
                share=part_of_whole(variance),
                against_noise={name: interval(one) for name, one in ratios.items() if has_shares},
            )
        )
    centre = float(medians["mu"] - design.predictors["mu"].offset.values.mean())
    return Differences(tuple(found), on_outcome_scale, part_of_whole(noise), centre)


def _variance(term: Term, draws: Draws, parameter: str) -> Array:
    Z = term.Z * np.isin(range(len(term.names)), term.places(parameter))
    return np.maximum(np.einsum("nkl,kl->n", draws.cov, Z.T @ Z / len(Z)), 0)


def _average_fixed_part(predictor: Predictor, beta: Array) -> Array:
    """NaN where it is unknown. A centred predictor adds nothing, even under a flat prior."""
    kept = [k for k in range(len(predictor.columns)) if k not in predictor.shifted]
    means = predictor.X[:, kept].mean(axis=0)
    return beta[..., kept] @ means + predictor.offset.values.mean()
