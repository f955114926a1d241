"""A model in words: what it is, and a table of its priors."""

from collections.abc import Sequence
from typing import Any

from ...priors.alternatives import Decov, HuangWand, InverseWishart
from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.pairwise import PairwisePrior
from ...support.distributions import describe, is_frozen, known_value
from ...support.table import Table, as_given
from .specification import Specification
from .unknowns import Flat, Unknown


def overview(model: Specification) -> list[str]:
    """Say how many rows and groups there are, how the outcome was read, and what was left out."""
    groups = {
        t.group: f"{len(t.labels):,} levels of {t.group}" for t in model.terms if not t.residual
    }
    design = model.design
    if design is None:
        sizes = ", ".join([f"{len(model.terms[0].index):,} rows", *groups.values()])
        return [f"{model.family}: {sizes}", f"Covariance priors only. {model.left_out}"]
    family, response = model.family, design.response
    if len(design.family.likelihoods) > 1:
        family += f" ({design.link_name} link)"
    text = ", ".join([f"{family}: {design.rows:,} rows", *groups.values()])
    if response.thresholds:
        order = f", {' < '.join(response.labels)}" if response.labels else ""
        text += f"; {response.thresholds + 1} categories{order}"
    elif response.labels:
        text += f". A success is {response.labels[1]!r}."
    if response.y is None:
        text += f". The data have no {response.text}: a planned study."
    return [text]


def prior_table(model: Specification) -> Table:
    """Return one row for each unknown, under brms's name for it."""
    rows = {}
    for one in shown(model):
        label = f"{one.name}, at the predictors' means" if is_moved(one, model) else one.name
        rows[label] = [prior_words(one, model), "brms default" if one.default else "given"]
    return Table(["prior", "source"], rows)


def shown(model: Specification) -> list[Unknown]:
    """List the unknowns, less any parameter that brms fixes without being asked."""
    records = model.design.family.parameters if model.design else ()
    usual = {one.name: one.default for one in records}
    return [one for one in model.unknowns if usual.get(one.name) != one.prior]


def is_moved(one: Unknown, model: Specification) -> bool:
    """Return whether centring makes this prior differ from one at predictors of zero."""
    return one.centred and bool(model.whole.predictors[one.parameter].shifted)


def prior_words(one: Unknown, model: Specification, digits: int = 4) -> str:
    """Name an unknown's prior."""
    names = model.terms[one.term].names if one.term is not None else ()
    return _words(one.prior, names, digits)


def _words(prior: Any, names: Sequence[str], digits: int) -> str:
    def number(value: float) -> str:
        return as_given(value, digits)

    if (value := known_value(prior)) is not None:
        return f"fixed at {number(value)}"
    if is_frozen(prior):
        return describe(prior, digits)
    match prior:
        case Flat():
            return "flat"
        case LKJ(dim=q, eta=eta):
            return f"LKJ({number(eta)}), {q} × {q}"
        case PairwisePrior(pairs=pairs):
            beliefs = [
                f"{describe(belief, digits)} for {names[i]} with {names[j]}"
                for (i, j), belief in pairs.items()
            ]
            return f"flat over valid matrices, times {joined(beliefs or ['no belief'])}"
        case JointPrior():
            return _dependent(prior, names, digits)
        case InverseWishart(df=df, scale=scale):
            matrix = "; ".join(", ".join(map(number, row)) for row in scale)
            return f"inverse Wishart({number(df)} degrees of freedom, scale matrix [{matrix}])"
        case HuangWand(nu=nu, scales=scales):
            return f"Huang-Wand(nu={number(nu)}, half-t scales {', '.join(map(number, scales))})"
        case Decov():
            fields = ("regularization", "concentration", "shape", "scale")
            return f"decov({', '.join(f'{k}={number(getattr(prior, k))}' for k in fields)})"
    return repr(prior)


def _dependent(prior: JointPrior, names: Sequence[str], digits: int) -> str:
    pairs = zip(names, prior.scales, strict=True)
    parts = [f"SD of {name} {_words(scale, names, digits)}" for name, scale in pairs]
    if isinstance(prior.corr, LKJ | PairwisePrior):
        parts.append(_words(prior.corr, names, digits))
    if prior.scale_dependence:
        parts.append(f"SDs joined by a Gaussian copula with correlation {prior.scale_dependence:g}")
    if prior.corr_dependence:
        first, second = (names[k] for k in prior.tied_pair)
        parts.append(
            f"the mean of the SDs' normal scores has correlation {prior.corr_dependence:g} with "
            f"the normal score of the correlation of {first} and {second}"
        )
    return "; ".join(parts)


def joined(words: Sequence[str]) -> str:
    """Join words as in "a, b and c"."""
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last
