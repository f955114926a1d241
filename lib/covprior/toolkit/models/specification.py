"""The one checked object that simulation, audit, export and the reading of draws all share."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from ...priors.joint import JointPrior
from ...priors.scales import discrete
from ...priors.uncorrelated import Uncorrelated
from ...support.arguments import assign
from ...support.labels import FrozenMap, listed
from .design import ModelDesign
from .terms import Grouping, Term
from .unknowns import Flat, Unknown


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Specification:
    """A design, its terms and its unknowns. `Model` reads one, and the array calls build one.

    A model at the covariance level has no `design`. Then `left_out` says why, `unread` holds the
    text of the priors on its other parts, and `keywords` each formula's dpar, resp and nlpar.
    """

    family: str
    design: ModelDesign | None
    groupings: tuple[Grouping, ...]
    unknowns: tuple[Unknown, ...]
    formula: str = ""
    left_out: str = ""
    unread: tuple[str, ...] = ()
    keywords: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    terms: tuple[Term, ...] = field(init=False)

    def __post_init__(self) -> None:
        assign(self, terms=tuple(map(self._term, range(len(self.groupings)))))

    @property
    def whole(self) -> ModelDesign:
        """The design, for work that needs the outcomes."""
        if self.design is None:
            raise ValueError(
                f"This needs the whole model. {self.left_out} `audit` and `sensitivity` "
                "still work on its scales and correlations."
            )
        return self.design

    @property
    def beta(self) -> Mapping[str, Any]:
        """Each coefficient's prior, under brms's name without the leading ``b_``."""
        return FrozenMap({one.name[2:]: one.prior for one in self.of_kind("b")})

    @property
    def parameters(self) -> Mapping[str, Any]:
        """The prior of each of the family's parameters that has no formula, such as sigma."""
        return FrozenMap({one.name: one.prior for one in self.of_kind("parameter")})

    @property
    def defaults(self) -> set[str]:
        """The names of the unknowns whose priors were left to brms."""
        return {one.name for one in self.unknowns if one.default}

    @property
    def centred(self) -> bool:
        """Whether the intercept's prior is for predictors at their means, as in brms."""
        return self.design is not None and self.design.predictors["mu"].centred

    @property
    def lacking(self) -> str:
        """Why no outcomes can be simulated; empty if they can."""
        flat: dict[str, list[str]] = {}
        for one in self.unknowns:
            if isinstance(one.prior, Flat):
                flat.setdefault(one.prior.advice, []).append(one.name)
        reasons = [advice.replace("{}", ", ".join(names)) for advice, names in flat.items()]
        return self.left_out or " ".join(reasons)

    def of_kind(self, *kinds: str) -> list[Unknown]:
        """List the unknowns of these kinds."""
        return [one for one in self.unknowns if one.kind in kinds]

    def with_priors(self, priors: Mapping[str, Any]) -> Self:
        """Give the same model with other priors, for the unknowns that are named."""
        names = [one.name for one in self.unknowns]
        if strangers := [name for name in priors if name not in names]:
            raise ValueError(f"The model has no {listed(strangers)}. It has {listed(names)}.")
        unknowns = [
            one._replace(prior=priors[one.name], default=False) if one.name in priors else one
            for one in self.unknowns
        ]
        twin = copy.copy(self)
        assign(twin, unknowns=tuple(unknowns))
        twin.__post_init__()
        return twin

    def _term(self, t: int) -> Term:
        grouping = self.groupings[t]
        own = [one for one in self.unknowns if one.term == t]
        parts = {part.name: getattr(grouping, part.name) for part in fields(Grouping)}
        priors = {(one.kind, one.place): one.prior for one in own}
        if ("cov", 0) in priors:
            return Term(**parts, prior=priors["cov", 0])
        q = len(grouping.effects)
        scales = [priors.get(("sd", k)) or discrete([1], [1]) for k in range(q)]
        corr = priors.get(("cor", 0), Uncorrelated(dim=q))
        return Term(**parts, prior=JointPrior(scales, corr, names=grouping.names))
