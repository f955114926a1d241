"""Matching a prior's effects with the columns of a design."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..support.arguments import effect_names
from .alternatives import Decov, HuangWand, InverseWishart
from .draws import Prior, draw_from
from .joint import JointPrior
from .pairwise import PairwisePrior

WholePrior = JointPrior | InverseWishart | HuangWand | Decov


def names_of(prior: Prior) -> tuple[str, ...]:
    """Return the names of any prior's effects."""
    if isinstance(prior, JointPrior):  # Its correlations can be slow to draw.
        return effect_names(prior.names, prior.dim)
    return draw_from(prior, 1, rng=0).names


def is_unnamed(names: Sequence[str]) -> bool:
    """Return whether these are the stand-ins b0, b1, ... of a prior that was given no names."""
    return tuple(names) == effect_names(None, len(names))


def rearranged(prior: WholePrior, order: Sequence[int], names: Sequence[str]) -> WholePrior:
    """Return the same prior, with effect order[k] in place k under names[k]."""
    if isinstance(prior, Decov):
        return replace(prior, names=names)
    if isinstance(prior, InverseWishart):
        return replace(prior, scale=prior.scale[np.ix_(order, order)], names=names)
    scales = [prior.scales[k] for k in order]
    if isinstance(prior, HuangWand):
        return replace(prior, scales=scales, names=names)

    corr, tied = prior.corr, prior.tied_pair
    if isinstance(corr, PairwisePrior) and list(order) != sorted(order):
        pairs = {(order.index(i), order.index(j)): f for (i, j), f in corr.pairs.items()}
        corr = PairwisePrior(dim=corr.dim, pairs=pairs)
    if prior.corr_dependence:
        tied = order.index(tied[0]), order.index(tied[1])
    return JointPrior(
        scales,
        corr,
        names=names,
        scale_dependence=prior.scale_dependence,
        corr_dependence=prior.corr_dependence,
        tied_pair=tied,
    )


def shared_names(priors: Sequence[Prior]) -> tuple[str, ...]:
    """Return the names under which priors stand side by side: the first that any was given."""
    each = [names_of(prior) for prior in priors]
    dims = [len(names) for names in each]
    if len(set(dims)) != 1:
        raise ValueError(f"Give one or more priors of the same dimension, not {dims}.")
    named = [names for names in each if not is_unnamed(names)] or each
    places = {name.casefold(): k for k, name in enumerate(named[0])}
    for names in named:
        if names != named[0] and any(places.get(x.casefold(), k) != k for k, x in enumerate(names)):
            raise ValueError(f"The priors order their effects differently: {named[0]} and {names}.")
    return named[0]
