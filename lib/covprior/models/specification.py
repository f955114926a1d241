"""The one checked object that simulation, audit and export all read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..support.arguments import Array
from .families import Family, find_family
from .terms import Design, Flat, Term

Address = tuple[str, str, str]  # Where brms keeps a prior: its class, group and coef.


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Specification:
    """A design with its priors. `Model` makes one from a formula, the array calls from arrays.

    `dispersion` is sigma or shape, or None if it was not given. `defaults` holds the
    addresses of the priors that were left to brms.
    """

    family: str
    design: Design
    beta: Mapping[str, Any]
    terms: tuple[Term, ...]
    dispersion: Any
    formula: str = ""
    centred: bool = False
    defaults: frozenset[Address] = frozenset()

    @property
    def sigma(self) -> Any:
        """The residual SD or its prior; None if the family has none."""
        return self.dispersion if self.outcome_law.dispersion == "sigma" else None

    @property
    def shape(self) -> Any:
        """The negative binomial's shape or its prior; None in other families."""
        return self.dispersion if self.outcome_law.dispersion == "shape" else None

    @property
    def outcome_law(self) -> Family:
        """The record of the model's family."""
        return find_family(self.family)

    @property
    def X(self) -> Array:
        """The fixed predictors that `beta` multiplies, shape (N, p); centred if the model is."""
        X = self.design.X.values
        if not self.centred:
            return X
        centred = X - X.mean(axis=0)
        centred[:, 0] = 1
        return centred

    @property
    def flat(self) -> list[str]:
        """The names of the coefficients with a flat prior."""
        return [name for name, prior in self.beta.items() if isinstance(prior, Flat)]
