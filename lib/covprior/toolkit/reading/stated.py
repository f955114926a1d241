"""The model whose priors are stated in Python, each under its name."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...priors.joint import JointPrior
from ...priors.uncorrelated import Uncorrelated
from ...support import arguments as check
from ...support.distributions import is_frozen
from ...support.labels import is_labelled, listed, positions
from ..models.arrays import whole_prior
from ..models.design import ModelDesign
from ..models.specification import (
    Flat,
    Specification,
    Unknown,
    coefficient_prior,
    fixed_unknowns,
    stated_parameters,
    with_term_prior,
)
from ..models.terms import Term, WholePrior, is_unnamed, rearranged
from .building import whole_design
from .formulas import UNSTATED, read_formula
from .frames import Data
from .rsyntax import NotSimulated, brms_name
from .variables import Variables


def stated_model(
    formula: str, data: Any, family: str | None, beta: Any, effects: Any, given: dict[str, Any]
) -> Specification:
    """Read the arguments of `Model`. `given` has the family's parameters, and any thresholds."""
    written = read_formula(formula, family)
    if written.equations[0].family is UNSTATED:
        raise TypeError('A Model needs its family, such as family="gaussian".')
    thresholds = given.get("thresholds")
    count = len(thresholds) if isinstance(thresholds, Sequence | np.ndarray) else 0
    variables = Variables(Data(data), polynomial=False)
    try:
        design, terms = whole_design(written, variables, centre=False, thresholds=count)
    except NotSimulated as error:
        raise ValueError(f"{error} Model.from_brms can still read its covariance priors.") from None
    if design.response.thresholds:
        given.pop("thresholds", None)
    parameters = stated_parameters(design, given)
    unknowns = (*_fixed(design, beta, thresholds), *_terms(effects, terms), *parameters)
    if lacking := [one.name for one in parameters if isinstance(one.prior, Flat)]:
        raise ValueError(
            f"A {design.family_name} model needs {lacking[0]}=..., a number or a prior for the "
            f"{design.family.parameter(lacking[0]).words}."
        )
    return Specification(design.family_name, design, terms, unknowns, written.text)


def _fixed(design: ModelDesign, beta: Any, thresholds: Any) -> list[Unknown]:
    unknowns, count = fixed_unknowns(design), design.response.thresholds
    priors = _thresholds(thresholds, count) if count else []
    names = [one.name.removeprefix("b_") for one in unknowns[count:]]
    given = _by_name(beta, names, "beta", ", ".join(f"{name!r}: ..." for name in names))
    priors += [coefficient_prior(given[name], f"beta[{name!r}]") for name in names]
    return [one._replace(prior=prior) for one, prior in zip(unknowns, priors, strict=True)]


def _thresholds(given: Any, count: int) -> list[Any]:
    if not isinstance(given, Sequence | np.ndarray):
        given = [] if given is None else [given] * count
    priors = [coefficient_prior(prior, "thresholds") for prior in given]
    numbers = [prior for prior in priors if not is_frozen(prior)]
    known = len(numbers) == count and all(np.diff(numbers) > 0)
    if len(priors) != count or (numbers and not known):
        raise ValueError(
            f"This model has {count} thresholds. Give thresholds= one prior for them all, such "
            f"as stats.norm(0, 2), or a list of {count} priors, or of {count} increasing numbers."
        )
    return priors


def _terms(effects: Any, terms: Sequence[Term]) -> list[Unknown]:
    """A group with several terms has a list of priors."""
    groups = {one.group: [term for term in terms if term.group == one.group] for one in terms}
    template = ", ".join(f"{group!r}: {_template(own)}" for group, own in groups.items())
    given = _by_name(effects, list(groups), "effects", template)

    priors: dict[Term, Any] = {}
    for group, own in groups.items():
        offered = given[group] if isinstance(given[group], list | tuple) else [given[group]]
        if len(offered) != len(own):
            raise ValueError(
                f"effects[{group!r}] needs one prior for each of {listed(own)}: {_template(own)}"
            )
        priors |= dict(zip(own, offered, strict=True))
    fitted = [_fitted(priors[one], one) for one in terms]
    return [one for t, prior in enumerate(fitted) for one in with_term_prior(terms, t, prior)]


def _fitted(prior: Any, term: Term) -> WholePrior:
    """Return the prior with the term's names, in the term's order."""
    prior, q = whole_prior(prior), len(term.names)
    if not isinstance(prior, WholePrior) or prior.dim != q:
        raise ValueError(
            f"{term!r} has {q} effect(s), so effects[{term.group!r}] needs a prior like "
            f"{_template([term])}. It is:\n{prior!r}"
        )
    independent = isinstance(prior, JointPrior) and isinstance(prior.corr, Uncorrelated)
    if q > 1 and independent == term.correlated:
        raise ValueError(
            f"The formula has {term!r}, but its prior says otherwise. || goes with "
            f"Uncorrelated(dim={q}), and | with any other prior on the correlations."
        )
    own = check.effect_names(prior.names, q)
    order = range(q) if is_unnamed(own) else positions(term.names, list(map(brms_name, own)))
    if order is None:
        raise ValueError(
            f"The prior for {term.group!r} names {listed(own)}, but the formula gives it "
            f"names={list(term.names)}."
        )
    return rearranged(prior, order, term.names)


def _template(own: Sequence[Term]) -> str:
    """Code to paste for one group's priors, with dots where the user must choose."""
    if len(own) > 1:
        return f"[{', '.join(_template([one]) for one in own)}]"
    names, q = list(own[0].names), len(own[0].names)
    if q == 1:
        return "cp.half_normal(...)"
    corr = f"cp.LKJ(dim={q}, eta=...)" if own[0].correlated else f"cp.Uncorrelated(dim={q})"
    return f"cp.JointPrior([{', '.join(['...'] * q)}], {corr}, names={names})"


def _by_name(given: Any, names: Sequence[str], what: str, template: str) -> Mapping[str, Any]:
    if given is None:
        given = {}
    if is_labelled(given) and given.index.is_unique:
        given = dict(given.items())
    advice = f"This model needs {what}={{{template}}}"
    if not isinstance(given, Mapping):
        raise TypeError(f"{what} must map names to priors, but it is {given!r}. {advice}")
    if set(given) != set(names):
        raise ValueError(f"{what} names {listed(list(given))}. {advice}")
    return given
