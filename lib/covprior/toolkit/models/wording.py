"""A model in words: what it is and a table of its priors, for the screen and for a paper."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...priors.alternatives import Decov, HuangWand, InverseWishart
from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.pairwise import PairwisePrior
from ...support.distributions import describe, is_frozen, known_value
from ...support.report import as_html
from ...support.table import Table, as_given, short
from .design import ModelDesign
from .specification import Specification, Unknown
from .terms import Term

_NOTATION = {
    "norm": "normal(mean, SD)",
    "t": "Student t(degrees of freedom, location, scale)",
    "halfnorm": "half-normal(SD before folding)",
    "half_t": "half-t(degrees of freedom, scale)",
}


def overview(model: Specification) -> list[str]:
    """Say how many rows and groups there are, how the outcome was read, and what was left out."""
    design, groups = model.design, _group_sizes(model)
    if design is None:
        sizes = ", ".join([f"{len(model.terms[0].index):,} rows", *groups])
        return [f"{model.family}: {sizes}", f"Covariance priors only. {model.left_out}"]
    family, response = model.family, design.response
    if len(design.family.likelihoods) > 1:
        family += f" ({design.link_name} link)"
    text = ", ".join([f"{family}: {design.rows:,} rows", *groups])
    if response.thresholds:
        order = f", {' < '.join(response.labels)}" if response.labels else ""
        text += f"; {response.thresholds + 1} categories{order}"
    elif response.labels:
        text += f". A success is {response.labels[1]!r}."
    if response.y is None:
        text += f". The data have no {response.text}: a planned study."
    return [text]


def _group_sizes(model: Specification) -> list[str]:
    sizes = {term.group: len(term.labels) for term in model.terms if not term.residual}
    return [f"{size:,} levels of {group}" for group, size in sizes.items()]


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


class Methods(str):
    """Text for a paper. A notebook shows its `paragraphs`, and its `table` of priors."""

    paragraphs: list[str]
    table: Table

    def _repr_html_(self) -> str:
        return as_html([*self.paragraphs, self.table])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def methods(model: Specification, check: Any) -> Methods:
    """Write the text. `check` is None, or the result of `sensitivity`."""
    sentences = [*_model(model), *_coding(model.design), *_priors(model, check)]
    paragraphs = [" ".join(sentences), *([check.paragraph()] if check else [])]
    rows = {_label(one, model): _row(one, model) for one in shown(model)}
    table = Table(["Prior", "Central 90%"], rows)
    text = Methods("\n\n".join([*paragraphs, repr(table)]))
    text.paragraphs, text.table = paragraphs, table
    return text


def _model(model: Specification) -> Iterator[str]:
    groups = _group_sizes(model)
    sizes = f", with {joined(groups)}" if groups else ""
    if (design := model.design) is None:
        yield f"We used the {model.family} model {model.formula}{sizes}."
        return
    link = "" if design.link.name == "identity" else f" on the {design.link.name} scale"
    yield f"We used a {design.family.title} mixed model{link}, {model.formula}{sizes}."
    if others := [name for name in design.predictors if name != "mu"]:
        links = joined([f"a {design.link_of(name).name} link for {name}" for name in others])
        yield f"It had {links}."
    labels = design.response.labels
    if labels and not design.response.thresholds:
        yield f"The outcome {labels[1]} counted as a success."


def _coding(design: ModelDesign | None) -> Iterator[str]:
    """A prior on a coefficient means nothing without the coding or the range of its predictor."""
    parts = []
    for name, variable in design.variables.items() if design else ():
        if variable.contrasts:
            parts.append(f"{name} had {variable.contrasts} contrasts")
        elif variable.levels:
            parts.append(f"{name} had the reference level {variable.levels[0]}")
        elif variable.values.ndim == 1:
            low, high = variable.values.min(), variable.values.max()
            parts.append(f"{name} ran from {low:.4g} to {high:.4g}")
    if parts:
        yield f"Among the predictors, {joined(parts)}."


def _priors(model: Specification, check: Any) -> Iterator[str]:
    which = "priors" if model.design else "priors of the covariance matrices"
    listed = f"The table lists the {which}, which were independent"
    if not model.defaults:
        yield f"{listed}."
    elif check is None or check.knows_defaults:
        yield f"{listed}, and an asterisk marks a default of brms 2.23."
    else:
        yield (
            f"{listed}. [Check those with an asterisk against prior_summary(fit). We assumed the "
            "defaults of brms 2.23, but the draws cannot confirm them, and older versions had "
            "others.]"
        )
    if model.of_kind("threshold"):
        yield "The thresholds were constrained to increase."
    for one in model.of_kind("cor"):
        assert one.term is not None
        if isinstance(one.prior, LKJ):
            yield (
                f"Under {prior_words(one, model, 3).partition(',')[0]}, each correlation "
                f"{_by(model.terms[one.term])} lies within ±0.5 with probability "
                f"{one.prior.prob_within(0.5):.2f}."
            )
        elif len(one.prior.pairs) < len(model.terms[one.term].correlation_names()):
            yield (
                f"The correlations {_by(model.terms[one.term])} with no belief of their own lie "
                f"within ±0.5 with probability {one.prior.others_within(0.5):.2f}, on average."
            )
    used = {one.prior.dist.name for one in model.unknowns if is_frozen(one.prior)}
    if notation := [text for name, text in _NOTATION.items() if name in used]:
        yield f"We write {joined(notation)}."


def _label(one: Unknown, model: Specification) -> str:
    if one.term is not None:
        term = model.terms[one.term]
        if one.kind == "sd":
            return f"SD of {term.names[one.place]} {_by(term)}"
        what = "Correlations" if one.kind == "cor" else "Covariance matrix"
        is_alone = sum(other.group == term.group for other in model.terms) == 1
        return f"{what} {_by(term)}" if is_alone else f"{what} of {joined(term.names)} {_by(term)}"
    design = model.whole
    if one.kind == "parameter":
        words = design.family.parameter(one.name).words
        return words[0].upper() + words[1:]
    predictor = design.predictors[one.parameter]
    name = f"Threshold {one.place + 1}"
    if one.kind == "b":
        name = predictor.columns[one.place].name
        if name != "Intercept":
            name = f"Effect of {name}"
    if one.parameter != "mu":
        name += f" on {design.link_of(one.parameter).name} {one.parameter}"
    if is_moved(one, model):
        return f"{name}, at the predictors' means"
    has_slopes = any(column.name != "Intercept" for column in predictor.columns)
    return f"{name}, at predictors of 0" if has_slopes and not name.startswith("Effect") else name


def _row(one: Unknown, model: Specification) -> list[str]:
    prior, ends = one.prior, ""
    if isinstance(prior, LKJ):
        prior = prior.marginal()
    if is_frozen(prior) and known_value(prior) is None and one.kind != "threshold":
        low, high = prior.ppf([0.05, 0.95])
        ends = f"{short(low)} to {short(high)}"
    if isinstance(prior, PairwisePrior):
        obtained = prior.compare().rows
        intervals = [obtained[f"rho[{i}, {j}] obtained"] for i, j in prior.pairs]
        ends = "; ".join(f"{low:.2f} to {high:.2f}" for low, _, high in intervals)
    words = prior_words(one, model, 3)
    return [f"{words}*" if one.default else words, ends]


def _by(term: Term) -> str:
    return "between residuals" if term.residual else f"by {term.group}"
