"""The rows of a model: its outcome, and a linear predictor for each parameter that has one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...support.arguments import Array, floats, read_only
from ...support.labels import is_labelled
from .families import FAMILIES, LINKS, LOG, Family, Likelihood, Link


class Column(NamedTuple):
    """One column of a design matrix, the Python code that makes it, and what it is made from.

    `span` turns its coefficient into an effect: over a predictor's whole range or, for an
    interaction, as a difference of differences. It is 0 for a constant.
    """

    name: str
    values: Array
    code: str = ""
    variables: tuple[str, ...] = ()
    span: float = 0.0


class Variable(NamedTuple):
    """A variable of the formula. A factor's values are places among its levels."""

    values: Array
    levels: tuple[str, ...] = ()
    code: str = ""
    contrasts: str = ""


class Reading(NamedTuple):
    """How a column of the data was read, so that exported code can read later data alike.

    `coding` has the values of a numeric predictor that takes only two or three.
    """

    numeric: bool = False
    logical: bool = False
    levels: tuple[str, ...] = ()
    ordered: bool = False
    coding: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Predictor:
    """The fixed part of one parameter's linear predictor.

    `text` is the right side of its formula. If it is `centred`, the prior of the intercept,
    or of the thresholds, applies with the other columns at their means.
    """

    columns: tuple[Column, ...]
    offset: Column
    centred: bool = False
    text: str = ""
    cell_means: bool = True  # brms's cmc.

    @cached_property
    def X(self) -> Array:
        """The design matrix as R makes it, with shape (N, p)."""
        values = np.array([column.values for column in self.columns], dtype=float)
        return read_only(values.reshape(-1, len(self.offset.values)).T)

    @property
    def shifted(self) -> list[int]:
        """The places of the columns that are centred."""
        return [k for k, one in enumerate(self.columns) if self.centred and one.name != "Intercept"]

    @cached_property
    def centred_X(self) -> Array:
        """What the coefficients multiply, given where the intercept's prior applies."""
        X = self.X.copy()
        X[:, self.shifted] -= X[:, self.shifted].mean(axis=0)
        return read_only(X)


@dataclass(frozen=True, eq=False)
class Response:
    """The outcome. A planned study has no `y` yet. `labels` name its values, if the data do."""

    text: str = "y"
    y: Array | None = None
    labels: tuple[str, ...] = ()
    code: str = ""
    columns: tuple[str, ...] = ()
    trials: Column | None = None
    thresholds: int = 0


@dataclass(frozen=True, eq=False)
class ModelDesign:
    """All of a model but its terms and priors. `fixed` holds what the formula sets to a number."""

    family_name: str
    link_name: str
    predictors: Mapping[str, Predictor]
    response: Response = Response()
    variables: Mapping[str, Variable] = field(default_factory=dict)
    readings: Mapping[str, Reading] = field(default_factory=dict)
    fixed: Mapping[str, float] = field(default_factory=dict)
    index: Any = None  # The data frame's, for matching other values with the rows.

    @property
    def family(self) -> Family:
        """The family's record."""
        return FAMILIES[self.family_name]

    @property
    def link(self) -> Link:
        """The link from the outcome's own scale to mu."""
        return LOG if self.family.log_scale else LINKS[self.link_name]

    @property
    def likelihood(self) -> Likelihood:
        """The outcome's distribution, as code."""
        return self.family.likelihoods[self.link_name]

    @property
    def rows(self) -> int:
        """The number of rows, N."""
        return len(self.predictors["mu"].offset.values)

    @property
    def trials(self) -> NDArray[np.int64] | None:
        """Each row's number of trials, in a binomial model."""
        trials = self.response.trials
        return None if trials is None else trials.values.astype(np.int64)

    @property
    def judged(self) -> tuple[float, float]:
        """The range of what an audit judges: the outcome, or the probability of a success."""
        outcome = self.family.outcome
        if outcome.probability:
            return 0, 1
        most = self.response.thresholds + 1 if outcome.thresholds else math.inf
        least = outcome.above + 1 if outcome.whole else outcome.above
        return least, most

    @property
    def judged_name(self) -> str:
        """What an audit judges: the outcome, or a probability such as P(answer = 'error')."""
        response = self.response
        if not self.family.outcome.probability:
            return response.text
        if response.trials or not response.columns:
            return "success probability"
        return f"P({response.text} = {repr(response.labels[1]) if response.labels else 1})"

    def for_each_row(self, values: Any, name: str) -> Array:
        """Give one number for each row, from one for all or one for each. An index counts."""
        index = self.index
        if is_labelled(values) and index is not None and not values.index.equals(index):
            if not (index.is_unique and values.index.is_unique and index.isin(values.index).all()):
                raise ValueError(
                    f"{name} has another index than the data, so its rows may not be theirs. "
                    "Compute it from the model's own data frame."
                )
            values = values.loc[index]
        values = floats(values, name)
        if values.shape not in ((), (self.rows,)):
            raise ValueError(
                f"{name} must be one number, or one for each of the {self.rows:,} rows. It has "
                f"the shape {values.shape}."
            )
        return np.broadcast_to(values, self.rows)

    def link_of(self, parameter: str) -> Link:
        """Give the link of mu, or of another parameter."""
        links = {one.name: one.link for one in self.family.parameters}
        return links.get(parameter, self.link)


def prefix(parameter: str) -> str:
    """Return what brms puts before the names of a parameter's effects."""
    return "" if parameter == "mu" else f"{parameter}_"
