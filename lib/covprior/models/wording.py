"""A model in words: a table of its priors, and a paragraph for a paper."""

from typing import Any

from ..priors.alternatives import Decov, HuangWand, InverseWishart
from ..priors.joint import JointPrior
from ..priors.lkj import LKJ
from ..priors.pairwise import PairwisePrior
from ..support.distributions import describe, is_frozen
from ..support.table import Table
from .brms_priors import coefficient_address
from .specification import Address, Specification
from .terms import Flat, Term

_DIGITS = 6
_DISPERSIONS = {"sigma": "residual standard deviation", "shape": "negative binomial's shape"}


def size(model: Specification) -> str:
    """Say how many rows and groups there are, and how the outcome was read."""
    groups = {term.group: f"{len(term.labels):,} levels of {term.group}" for term in model.terms}
    design = model.design
    text = ", ".join([f"{model.family}: {design.rows:,} rows", *groups.values()])
    if design.y is None:
        return f"{text}. The data have no {design.outcome}: a planned study."
    return f"{text}. A success is {design.success!r}." if design.success else text


def prior_table(model: Specification) -> Table:
    """Return one row for each parameter."""
    found: dict[str, tuple[str, Address]] = {}
    for name, prior in model.beta.items():
        label = f"beta[{name}]"
        if name == "Intercept" and model.centred and len(model.beta) > 1:
            label += ", at the predictors' means"
        found[label] = _law(prior, 4), coefficient_address(name, model.centred)
    for term in model.terms:
        whole = f"[{', '.join(term.names)} | {term.group}]"
        if not isinstance(term.prior, JointPrior):
            found[f"Sigma{whole}"] = _covariance_prior(term), ("", "", "")
            continue
        for name, scale in zip(term.names, term.prior.scales, strict=True):
            found[f"tau[{name} | {term.group}]"] = _law(scale, 4), ("sd", term.group, name)
        if len(term.names) > 1:
            found[f"R[{term.group}]" if _is_alone(term, model) else f"R{whole}"] = (
                repr(term.prior.corr),
                ("cor", term.group, ""),
            )
        if not term.prior.independent:
            found[f"dependence{whole}"] = _dependence(term.prior, term).strip(), ("", "", "")
    if name := model.outcome_law.dispersion:
        found[name] = _law(model.dispersion, 4), (name, "", "")
    rows = {
        label: [text, "brms default" if address in model.defaults else "given"]
        for label, (text, address) in found.items()
    }
    return Table(["prior", "source"], rows)


def methods(model: Specification) -> str:
    """Return the paragraph."""
    family = model.outcome_law
    units = "the outcome's" if family.link == "identity" else family.link
    sentences = [
        f"We used a {family.title} mixed model, {model.formula}, with all effects in {units} units."
    ]
    if model.design.success:
        sentences.append(f"The outcome {model.design.success} counted as a success.")
    for name, predictor in model.design.predictors.items():
        if predictor.levels:
            sentences.append(
                f"The factor {name} had the levels {_and(predictor.levels)}, "
                "in that order, and was coded by 0/1 indicators."
            )
        else:
            low, high = predictor.values.min(), predictor.values.max()
            sentences.append(f"The predictor {name} ran from {low:.4g} to {high:.4g}.")
    if model.beta:
        priors = "; ".join(f"{name}, {_law(prior)}" for name, prior in model.beta.items())
        sentences.append(f"The priors of the fixed effects were: {priors}.")
    if "Intercept" in model.beta and len(model.beta) > 1:
        place = "at their means" if model.centred else "at zero"
        sentences.append(f"The intercept's prior applied with the fixed predictors {place}.")
    sentences += [_term_sentences(term) for term in model.terms]
    if family.dispersion:
        verb = "had the prior" if is_frozen(model.dispersion) else "was"
        sentences.append(f"The {_DISPERSIONS[family.dispersion]} {verb} {_law(model.dispersion)}.")
    sentences.append(
        "Except as stated, all parameters were independent a priori. Normal and t priors "
        "are given by any degrees of freedom, then centre and width (for a normal, its SD)."
    )
    if model.defaults:
        left = [name for name, row in prior_table(model).rows.items() if row[1] != "given"]
        names = [name.removesuffix(", at the predictors' means") for name in left]
        sentences.append(f"The priors of {_and(names)} were the defaults of brms 2.23.")
    return " ".join(sentences)


def _term_sentences(term: Term) -> str:
    opening = f"Each of the {len(term.labels):,} levels of {term.group} had"
    prior, q = term.prior, len(term.names)
    if q == 1:
        opening += f" a normal random effect on {term.names[0]}, with mean zero."
    else:
        opening += f" jointly normal random effects on {_and(term.names)}, with mean zero."
    if not isinstance(prior, JointPrior):
        return f"{opening} Their covariance matrix had the prior {_covariance_prior(term)}."
    if q == 1:
        return f"{opening} Its standard deviation had the prior {_law(prior.scales[0])}."
    pairs = zip(term.names, prior.scales, strict=True)
    scales = "; ".join(f"{name}, {_law(scale)}" for name, scale in pairs)
    return (
        f"{opening} The priors of their standard deviations were: {scales}. "
        f"{_correlations(prior, term)}{_dependence(prior, term)}"
    )


def _correlations(prior: JointPrior, term: Term) -> str:
    corr, q = prior.corr, prior.dim
    if isinstance(corr, LKJ):
        return (
            f"Their {q} × {q} correlation matrix had an LKJ prior with shape {corr.eta:.6g}, under "
            f"which each correlation is within ±0.5 with probability {corr.prob_within(0.5):.2f}."
        )
    if not isinstance(corr, PairwisePrior):
        return "Their correlations were fixed at zero."
    table = corr.compare()
    beliefs = []
    for (i, j), belief in corr.pairs.items():
        low, _, high = table.rows[f"rho[{i}, {j}] obtained"]
        beliefs.append(
            f"{_law(belief)} for {term.names[i]} with {term.names[j]} (giving a 90% prior "
            f"interval of about {low:.2f} to {high:.2f})"
        )
    return (
        "The prior of their correlation matrix was a product of densities, restricted to "
        f"positive-definite matrices: {_and([*beliefs, 'uniform for any other pair'])}."
    )


def _dependence(prior: JointPrior, term: Term) -> str:
    text = ""
    if prior.scale_dependence:
        text += (
            " The standard deviations were joined by a Gaussian copula with correlation "
            f"{prior.scale_dependence:g}."
        )
    if prior.corr_dependence:
        first, second = (term.names[k] for k in prior.tied_pair)
        text += (
            f" The mean of their normal scores had correlation {prior.corr_dependence:g} with the "
            f"normal score of the correlation between {first} and {second}."
        )
    return text


def _covariance_prior(term: Term) -> str:
    match term.prior:
        case InverseWishart(df=df, scale=scale):
            return f"inverse Wishart({df:g} degrees of freedom, scale matrix {scale.tolist()})"
        case HuangWand(nu=nu, scales=scales):
            return f"Huang-Wand(nu={nu:g}, half-t scales {list(scales)})"
        case Decov() as prior:
            return (
                f"decov(regularization={prior.regularization:g}, concentration="
                f"{prior.concentration:g}, shape={prior.shape:g}, scale={prior.scale:g})"
            )
    return repr(term.prior)


def _law(prior: Any, digits: int = _DIGITS) -> str:
    if isinstance(prior, Flat):
        return "flat"
    if not is_frozen(prior):
        return f"fixed at {prior:.{digits}g}"
    text = describe(prior, digits)
    if digits == _DIGITS and text.startswith("lognormal") and "cut off" not in text:
        low, high = prior.ppf([0.05, 0.95])  # In a paper, the interval says more.
        return f"{describe(prior)}, which puts 90% between {low:.3g} and {high:.3g}"
    return text


def _is_alone(term: Term, model: Specification) -> bool:
    return sum(other.group == term.group for other in model.terms) == 1


def _and(words: Any) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last
