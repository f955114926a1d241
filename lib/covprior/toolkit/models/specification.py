"""A model as simulation, audit, export and fits all share it: a design and a list of unknowns."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from ...priors.draws import Prior
from ...priors.joint import JointPrior
from ...priors.scales import discrete
from ...priors.uncorrelated import Uncorrelated
from ...support import arguments as check
from ...support.arguments import assign
from ...support.distributions import describe, is_frozen, require_frozen, require_scale
from ...support.labels import FrozenMap, listed
from .design import ModelDesign, prefix
from .families import Parameter
from .terms import Term


@dataclass(frozen=True, repr=False)
class Flat:
    """No proper prior, so nothing can be drawn. `advice` says how to give one."""

    advice: str = ""

    def __repr__(self) -> str:
        return "flat"


class Unknown(NamedTuple):
    """One thing that needs a prior.

    Attributes
    ----------
    name : str
        As brms reports it: ``b_days``, ``sd_subject__days``, ``sigma``. All correlations of
        a term are one unknown, such as ``cor_subject``.
    kind : str
        "b" for a coefficient, "threshold", "parameter" for the family's own, "sd" or "cor";
        or "cov" for a whole covariance matrix whose prior has no independent parts.
    parameter : str
        The family's parameter that it is, or whose formula it belongs to.
    place : int
        Its column in that formula, its place among the thresholds, or its effect in the term.
    term : int or None
        The place of its term among the model's.
    centred : bool
        Whether the prior is on its value with the fixed predictors at their means.
    prior : distribution, float, Flat, or a prior on a matrix
    default : bool
        Whether that prior was left to brms.
    """

    name: str
    kind: str
    parameter: str = "mu"
    place: int = 0
    term: int | None = None
    centred: bool = False
    prior: Any = None
    default: bool = False

    @property
    def sampled_name(self) -> str:
        """The name of the draws that the prior is on: brms calls a centred intercept Intercept."""
        if not self.centred:
            return self.name
        if self.parameter == "mu":
            return self.name.removeprefix("b_")
        return f"Intercept_{self.parameter}"


def fixed_unknowns(design: ModelDesign) -> list[Unknown]:
    """List the thresholds and the coefficients, as yet without priors."""
    centred = design.predictors["mu"].centred
    found = [
        Unknown(f"b_Intercept[{k + 1}]", "threshold", place=k, centred=centred)
        for k in range(design.response.thresholds)
    ]
    for parameter, predictor in design.predictors.items():
        for k, column in enumerate(predictor.columns):
            centred = predictor.centred and column.name == "Intercept"
            name = f"b_{prefix(parameter)}{column.name}"
            found.append(Unknown(name, "b", parameter, k, centred=centred))
    return found


def family_unknowns(design: ModelDesign) -> list[Unknown]:
    """List the family's parameters that have no formula. Only a fixed one has its value yet."""
    return [
        Unknown(one.name, "parameter", one.name, prior=design.fixed.get(one.name))
        for one in design.family.parameters
        if one.name not in design.predictors
    ]


def term_unknowns(terms: Sequence[Term], t: int) -> list[Unknown]:
    """List the scales and the correlations of term t, as yet without priors."""
    term = terms[t]
    found = [
        Unknown(term.scale_name(k), "sd", effect.parameter, k, t)
        for k, effect in enumerate(term.effects)
        if effect.name not in term.unscaled
    ]
    if term.correlation_names():
        found.append(Unknown(_matrix_name("cor", terms, t), "cor", term=t))
    return found


def with_term_prior(terms: Sequence[Term], t: int, prior: Prior) -> list[Unknown]:
    """List the unknowns of term t under a prior on its covariance matrix."""
    if not isinstance(prior, JointPrior) or not prior.independent:
        return [Unknown(_matrix_name("cov", terms, t), "cov", term=t, prior=prior)]
    return [
        one._replace(prior=prior.corr if one.kind == "cor" else prior.scales[one.place])
        for one in term_unknowns(terms, t)
    ]


def _matrix_name(kind: str, terms: Sequence[Term], t: int) -> str:
    """Where a group has several matrices, the first effect tells them apart."""
    term = terms[t]
    if term.residual:
        return "rescor"
    others = [one for one in terms if one.group == term.group and one is not term]
    if any(kind == "cov" or one.correlation_names() for one in others):
        return f"{kind}_{term.group}__{term.names[0]}"
    return f"{kind}_{term.group}"


def coefficient_prior(prior: Any, name: str) -> Any:
    """Return a fixed effect's known value, or its prior."""
    if isinstance(prior, Flat):  # As in a pasted model's own beta.
        return prior
    if is_frozen(prior):
        return require_frozen(prior, name, "stats.norm(0, 1)")
    return check.number(prior, f"{name}, unless it is a distribution such as stats.norm(0, 1),")


def parameter_prior(prior: Any, parameter: Parameter) -> Any:
    """Return the known value of a family's parameter, or its prior."""
    name = parameter.name
    if is_frozen(prior):
        prior = require_scale(prior, name)
    else:
        prior = (check.number if parameter.may_be_zero else check.positive)(prior, name)
    low, high = prior.support() if is_frozen(prior) else (prior, prior)
    if low < parameter.low or high > parameter.high:
        raise ValueError(
            f"{name} must lie from {parameter.low:g} to {parameter.high:g}, but it is "
            f"{describe(prior) if is_frozen(prior) else prior}."
        )
    return prior


def stated_parameters(design: ModelDesign, given: Mapping[str, Any]) -> list[Unknown]:
    """List the family's parameters with the priors that keywords give them, or else flat ones."""
    found = {one.name: one for one in family_unknowns(design)}
    open_ = [name for name in found if name not in design.fixed]
    priors = dict.fromkeys(open_, Flat("To simulate outcomes, give {}."))
    for name in (name for name in given if given[name] is not None):
        if name not in open_:
            raise ValueError(
                f"Leave out {name}=. A {design.family_name} model has no {name}, or its formula "
                f"already settles {name}. This one takes {listed(open_)}."
            )
        priors[name] = parameter_prior(given[name], design.family.parameter(name))
    return [one._replace(prior=priors.get(name, one.prior)) for name, one in found.items()]


@dataclass(frozen=True, eq=False, repr=False)
class Specification:
    """A design, its terms and its unknowns. `Model` reads one, and the array calls build one.

    A model at the covariance level has no `design`. Then `left_out` says why, `unread` holds the
    text of the priors on its other parts, and `keywords` each formula's dpar, resp and nlpar.
    """

    family: str
    design: ModelDesign | None
    terms: tuple[Term, ...]
    unknowns: tuple[Unknown, ...]
    formula: str = ""
    left_out: str = ""
    unread: tuple[str, ...] = ()
    keywords: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        assign(self, terms=tuple(map(self._term, range(len(self.terms)))))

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
            self._with_prior(one, priors[one.name]) if one.name in priors else one
            for one in self.unknowns
        ]
        twin = copy.copy(self)
        assign(twin, unknowns=tuple(unknowns))
        twin.__post_init__()
        return twin

    def _with_prior(self, one: Unknown, prior: Any) -> Unknown:
        if one.kind == "parameter":
            prior = parameter_prior(prior, self.whole.family.parameter(one.name))
        elif one.term is None:
            prior = coefficient_prior(prior, one.name)
        return one._replace(prior=prior, default=False)

    def _term(self, t: int) -> Term:
        """Give term t with the prior that its unknowns make up."""
        term, q = self.terms[t], len(self.terms[t].effects)
        priors = {(one.kind, one.place): one.prior for one in self.unknowns if one.term == t}
        if ("cov", 0) in priors:
            return replace(term, prior=priors["cov", 0])
        scales = [priors.get(("sd", k)) or discrete([1], [1]) for k in range(q)]
        corr = priors.get(("cor", 0), Uncorrelated(dim=q))
        return replace(term, prior=JointPrior(scales, corr, names=term.names))
