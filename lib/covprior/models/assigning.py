"""Giving each parameter of a design the prior that the user named for it."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..priors.joint import JointPrior
from ..priors.naming import WholePrior, is_unnamed, rearranged
from ..priors.uncorrelated import Uncorrelated
from ..support import arguments as check
from ..support.distributions import is_frozen, require_frozen, require_scale
from ..support.labels import is_labelled, listed, positions
from .families import Family
from .rsyntax import brms_name
from .terms import Flat, Grouping, Term


def coefficient(prior: Any, name: str) -> Any:
    """Return a fixed effect's known value, or its prior."""
    if isinstance(prior, Flat):
        return prior
    if is_frozen(prior):
        return require_frozen(prior, name, "stats.norm(0, 1)")
    try:
        return check.number(prior, name)
    except TypeError:
        raise TypeError(
            f"{name} must be a number or a distribution such as stats.norm(0, 1), not {prior!r}."
        ) from None


def coefficients(beta: Any, names: Sequence[str]) -> dict[str, Any]:
    """Return one prior for each column of X, in order."""
    template = ", ".join(f"{name!r}: ..." for name in names)
    given = _by_name(beta, names, "beta", template)
    return {name: coefficient(given[name], f"beta[{name!r}]") for name in names}


def dispersion(family: Family, **given: Any) -> Any:
    """Return the family's sigma or shape, which may be None; refuse the one that it lacks."""
    for name, value in given.items():
        if value is not None and name != family.dispersion:
            what = "residual SD" if name == "sigma" else name
            raise ValueError(f"A {family.name} model has no {what}; leave {name} out.")
    name, value = family.dispersion, given.get(family.dispersion)
    if value is None:
        return None
    if is_frozen(value):
        return require_scale(value, name)
    if name == "sigma" and check.number(value, name) == 0:
        return 0.0
    return check.positive(value, name)


def terms(effects: Any, groupings: Sequence[Grouping]) -> tuple[Term, ...]:
    """Return the terms with their priors. A group with several terms has a list of priors."""
    groups: dict[str, list[Grouping]] = {}
    for grouping in groupings:
        groups.setdefault(grouping.group, []).append(grouping)
    template = ", ".join(f"{group!r}: {_template(own)}" for group, own in groups.items())
    given = _by_name(effects, list(groups), "effects", template)

    priors: dict[Grouping, Any] = {}
    for group, own in groups.items():
        offered = given[group] if isinstance(given[group], list | tuple) else [given[group]]
        if len(offered) != len(own):
            raise ValueError(
                f"effects[{group!r}] needs one prior for each of {listed(own)}: {_template(own)}"
            )
        priors |= dict(zip(own, offered, strict=True))
    return tuple(Term(**vars(one), prior=_fitted(priors[one], one)) for one in groupings)


def _fitted(prior: Any, term: Grouping) -> WholePrior:
    """Return the prior with the term's names, in the term's order."""
    if is_frozen(prior):
        prior = JointPrior([require_scale(prior, f"effects[{term.group!r}]")])
    q = len(term.names)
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
    if is_unnamed(own):
        return rearranged(prior, range(q), term.names)
    order = positions(term.names, [brms_name(name) for name in own])
    if order is None:
        raise ValueError(
            f"The prior for {term.group!r} names {listed(own)}, but the formula gives it "
            f"names={list(term.names)}."
        )
    return rearranged(prior, order, term.names)


def _template(own: Sequence[Grouping]) -> str:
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
    faults = []
    if unknown := [name for name in given if name not in names]:
        faults.append(f"{what} has {listed(unknown)}, which the model does not.")
    if missing := [name for name in names if name not in given]:
        faults.append(f"{what} lacks {listed(missing)}.")
    if faults:
        raise ValueError(" ".join([*faults, advice]))
    return given
