"""The random effects of a model. Each term is one covariance matrix."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...priors.draws import Prior
from ...support.arguments import Array, read_only
from .design import Column


class Effect(NamedTuple):
    """One random effect: brms's name for it, and the column by which it moves a parameter."""

    name: str
    parameter: str
    column: Column


@dataclass(frozen=True, eq=False, repr=False)
class Grouping:
    """The design of one term such as ``(1 + x | g)``, before it has a prior.

    `keys` are the columns that name a row's group. The residuals of several outcomes have
    no group, and count as a term for their correlation matrix. `unscaled` then names those
    outcomes whose sigma is not one unknown; they are taken in units of it.
    """

    group: str
    effects: tuple[Effect, ...]
    labels: tuple[Any, ...]
    index: NDArray[np.intp]
    correlated: bool = True
    keys: tuple[str, ...] = ()
    residual: bool = False
    unscaled: tuple[str, ...] = ()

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


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Term(Grouping):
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
    """

    prior: Prior
