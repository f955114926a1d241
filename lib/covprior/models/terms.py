"""The checked parts of a model: its rows, and its terms."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..priors.draws import Prior
from ..support.arguments import Array


class Flat:
    """The flat prior that brms gives a coefficient by default. Nothing can be drawn from it."""

    def __repr__(self) -> str:
        return "flat"


class Columns(NamedTuple):
    """A design matrix, each column's name, and any pandas code that makes each column."""

    values: Array
    names: tuple[str, ...]
    code: tuple[str, ...] = ()


class Predictor(NamedTuple):
    """A variable to plot outcomes against. A factor's values are places among its levels."""

    values: Array
    levels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Grouping:
    """The design of one term such as ``(1 + x | g)``, before it has a prior."""

    group: str
    columns: Columns
    labels: tuple[Any, ...]
    index: NDArray[np.intp]
    correlated: bool = True
    keys: tuple[str, ...] = ()  # The columns that name a row's group.

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the q effects."""
        return self.columns.names

    @property
    def Z(self) -> Array:
        """The predictors of the effects, with shape (N, q)."""
        return self.columns.values

    def __repr__(self) -> str:
        bar = "|" if self.correlated else "||"
        return f"({' + '.join(self.names)} {bar} {self.group})"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Term(Grouping):
    r"""One set of random effects: :math:`b_j \sim N_q(0, \Sigma)` for each group j.

    Attributes
    ----------
    group : str
        The grouping factor.
    names : tuple of str
        The q effects, as brms spells them.
    prior : JointPrior, InverseWishart, HuangWand or Decov
        The prior on their covariance matrix.
    Z : ndarray, shape (N, q)
    labels : tuple
        The J groups, in order of first appearance.
    index : ndarray, shape (N,)
        For each row, the place of its group in `labels`.
    """

    prior: Prior


@dataclass(frozen=True)
class Source:
    """How a design came from a formula and a data frame, so that code can repeat it."""

    left: str
    summands: tuple[str, ...]
    columns: tuple[str, ...]
    outcome_columns: tuple[str, ...]
    outcome_code: str
    offset_code: str
    trials_code: str
    r_code: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Design:
    """The rows of a model. `intercept` says whether the formula implies one."""

    X: Columns
    groupings: tuple[Grouping, ...]
    offset: Array
    predictors: Mapping[str, Predictor] = field(default_factory=dict)
    intercept: bool = False
    outcome: str = "outcome"
    y: Array | None = None
    success: str = ""  # The label that counts as 1, where a binary outcome has two labels.
    trials: NDArray[np.int64] | None = None
    source: Source | None = None

    @property
    def rows(self) -> int:
        """The number of rows, N."""
        return len(self.offset)
