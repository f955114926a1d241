"""A model's random effects. Each term is one covariance matrix, whose prior names its effects."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...priors.alternatives import Decov, HuangWand, InverseWishart
from ...priors.draws import Prior, draw_from
from ...priors.joint import JointPrior
from ...priors.pairwise import PairwisePrior
from ...support.arguments import Array, effect_names, read_only
from .design import Column

WholePrior = JointPrior | InverseWishart | HuangWand | Decov


class Effect(NamedTuple):
    """One random effect: brms's name for it, and the column by which it moves a parameter."""

    name: str
    parameter: str
    column: Column


@dataclass(frozen=True, eq=False, repr=False)
class Term:
    r"""One set of random effects: :math:`b_j \sim N_q(0, \Sigma)` for each group j.

    Attributes
    ----------
    group : str
        The grouping factor; "rescor" for the residuals of a multivariate model.
    names : tuple of str
        The q effects, as brms spells them, such as ``Intercept`` or ``sigma_Intercept``.
    prior : JointPrior, InverseWishart, HuangWand or Decov
        The prior on their covariance matrix.
    Z : ndarray, shape (N, q)
        NaN where a predictor is itself estimated, as with ``mo(x)``.
    labels : tuple
        The J groups, in order of first appearance.
    index : ndarray, shape (N,)
        For each row, the place of its group in `labels`.
    keys : tuple of str
        The columns that name a row's group.
    unscaled : tuple of str
        In a `residual` term, the outcomes whose sigma is not one unknown. They are in its units.
    """

    group: str
    effects: tuple[Effect, ...]
    labels: tuple[Any, ...]
    index: NDArray[np.intp]
    correlated: bool = True
    keys: tuple[str, ...] = ()
    residual: bool = False
    unscaled: tuple[str, ...] = ()
    prior: Any = None  # A model sets it from its unknowns.

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the q effects."""
        return tuple(effect.name for effect in self.effects)

    @cached_property
    def Z(self) -> Array:
        """The predictors of the effects, with shape (N, q)."""
        return read_only(np.column_stack([effect.column.values for effect in self.effects]))

    def places(self, parameter: str) -> list[int]:
        """Give the places of the effects that move one parameter."""
        return [k for k, effect in enumerate(self.effects) if effect.parameter == parameter]

    def scale_name(self, k: int) -> str:
        """Give brms's name for the SD of effect k."""
        name = self.effects[k].name
        return f"sigma_{name}" if self.residual else f"sd_{self.group}__{name}"

    def correlation_names(self) -> dict[str, tuple[int, int]]:
        """Give the position of each free correlation, under brms's name and in its order."""
        start, names = "rescor" if self.residual else f"cor_{self.group}", self.names
        pairs = [(i, j) for j in range(len(names)) for i in range(j) if self.correlated]
        return {f"{start}__{names[i]}__{names[j]}": (i, j) for i, j in pairs}

    def __repr__(self) -> str:
        bar = "|" if self.correlated else "||"
        return f"({' + '.join(self.names)} {bar} {self.group})"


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
    return replace(prior, scales=scales, corr=corr, names=names, tied_pair=tied)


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
