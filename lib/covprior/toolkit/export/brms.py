"""R code for brms: the formula, the priors, and checks that later data mean what was planned."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.pairwise import PairwisePrior
from ...priors.uncorrelated import Uncorrelated
from ...support.distributions import known_value
from ...support.labels import listed
from ..models.design import ModelDesign, Reading
from ..models.specification import Flat, Specification
from ..models.terms import is_unnamed, names_of
from ..reading.rsyntax import quoted
from .spellings import (
    beliefs,
    commented,
    has_correlations,
    identifiers,
    indented,
    joint_prior,
    literal,
    spell,
)
from .stan import log_density

_ANY, _POSITIVE = (-math.inf, math.inf), (0, math.inf)
_R_NAME = re.compile(r"[^\W\d_](?!.*__)[\w.]*(?<!_)")
_NEED = "need <- function(ok, ...) if (!isTRUE(all(ok))) stop(..., call. = FALSE)"
_HELPERS = {
    "as_planned": """\
as_planned <- function(data, name, levels, every = TRUE, ordered = FALSE) {
  text <- as.character(data[[name]])
  need(c(text %in% levels, !every | levels %in% text), "The model has the levels ",
       toString(levels), " for ", name, ", but the data have ", toString(head(unique(text), 30)))
  factor(text, levels, ordered = ordered)
}""",
    "need_coding": """\
need_coding <- function(data, name, planned) {
  found <- sort(unique(data[[name]]))
  same <- abs(outer(found, planned, "-")) < 1e-6 * diff(range(planned))
  need(c(rowSums(same), colSums(same)) > 0, "The model codes ", name, " as ", toString(planned),
       ", but the data have ", toString(head(found, 30)),
       ". Recode it, or make the model again from these data.")
}""",
}
_CONTRASTS = """\
need(getOption("contrasts") == c("contr.treatment", "contr.poly"),
     "The priors assume R's usual coding of factors. ",
     "First run options(contrasts = c('contr.treatment', 'contr.poly')).")"""


@dataclass
class _Priors:
    """The `set_prior` calls, and any Stan functions that they name."""

    calls: list[str] = field(default_factory=list)
    functions: list[str] = field(default_factory=list)
    keywords: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def add(self, law: str, kind: str, **fields: str | None) -> None:
        words = [f"{name} = {quoted(value)}" for name, value in fields.items() if value is not None]
        self.calls.append(
            f"set_prior({', '.join([quoted(law), f'class = {quoted(kind)}', *words])})"
        )

    def add_class(
        self,
        kind: str,
        priors: dict[str, Any],
        usual: tuple[float, float],
        parameter: str = "mu",
        group: str | None = None,
    ) -> None:
        """Give each coefficient its prior. brms has one pair of bounds for a class: the `usual`."""
        dpar = {} if parameter == "mu" else {"dpar": parameter}
        place = {"group": group, **self.keywords.get(parameter, dpar)}
        bounds = _class_bounds(kind, priors, usual)
        if bounds and list(priors) != [""]:  # Bounds cannot stand beside coef.
            first = next(prior for prior in priors.values() if known_value(prior) is None)
            self.add(_law(first), kind, **place, **bounds)
            bounds = {}
        for coef, prior in priors.items():
            if not isinstance(prior, Flat):
                self.add(_law(prior), kind, coef=coef or None, **place, **bounds)
            elif kind != "b":
                self.add("", kind, **place)

    def add_correlations(self, group: str, terms: Sequence[JointPrior]) -> None:
        """Add the one prior on the correlations of all terms on a group."""
        found: list[Any] = [prior.corr for prior in terms if has_correlations(prior)]
        if len({one.eta if isinstance(one, LKJ) else one for one in found}) > 1:
            raise ValueError(
                f"Cannot express two priors on the correlations of {group!r} in brms, which "
                "has one for each group."
            )
        if not found:
            return
        if isinstance(found[0], LKJ):
            self.add(f"lkj({literal(found[0].eta)})", "cor", group=group)
            return
        # brms accepts any function here whose name starts with lkj.
        name = f"lkj_beliefs{len(self.functions) + 1}_{identifiers([group])[0]}"
        parts = ["    return lkj_corr_cholesky_lpdf(L | eta)"]
        for belief in beliefs(found[0], "brms"):
            parts.append(f"      + {log_density(belief, 'L')}")
            if belief.stretched:  # As a density of rho, so that brms's lprior can be checked later.
                parts[-1] += " - log(2)"
        body = "\n".join(parts)
        self.functions.append(f"  real {name}_lpdf(matrix L, real eta) {{\n{body};\n  }}")
        self.add(f"{name}(1)", "cor", group=group)

    def lines(self) -> list[str]:
        """Return code that defines `priors`, and `stanvars` if it is needed."""
        calls = [f"{call}," for call in self.calls[:-1]] + self.calls[-1:]
        lines = ["priors <- c(", *indented(calls, 2), ")"]
        if self.functions:
            lines += [
                "# Flat over the valid matrices, times a density for each belief.",
                'stanvars <- stanvar(block = "functions", scode = "',
                *self.functions,
                '")',
            ]
        return lines

    def arguments(self) -> str:
        """Return what `brm` needs of these."""
        return "prior = priors, stanvars = stanvars" if self.functions else "prior = priors"


def prior_code(prior: Any, group: str | None) -> str:
    """Write R code that defines the priors of one term."""
    prior, priors = joint_prior(prior, "brms"), _Priors()
    if not group:
        raise ValueError(
            'brms needs the name after the bar in your formula: export(prior, "brms", '
            'group="subject"), for example. Or export a whole Model.'
        )
    scales = dict(zip(_coefs(prior), prior.scales, strict=True))
    priors.add_class("sd", scales, _POSITIVE, group=group)
    priors.add_correlations(group, [prior])
    lines = ["# brms keeps each sd positive, and builds the non-centred effects itself."]
    if prior.dim > 1 and isinstance(prior.corr, Uncorrelated):
        lines += [
            "# These effects are uncorrelated, and only the formula can say so: write the term",
            "# with a double bar, as in (1 + x || g). With a single bar, brms would fit lkj(1).",
        ]
    if priors.functions and prior.dim > 2:
        lines.append(
            f"# The formula must give the effects in the order {commented(*_coefs(prior))}."
        )
    lines += [*priors.lines(), f"# Then: brm(formula, data, {priors.arguments()})"]
    return "\n".join(lines) + "\n"


def model_code(model: Specification) -> str:
    """Write R code that defines the formula, the priors and a function to fit them."""
    design = model.whole
    keys = list(dict.fromkeys(key for term in model.terms for key in term.keys))
    columns = list(dict.fromkeys([*design.response.columns, *design.readings, *keys]))
    if odd := [name for name in columns if not _R_NAME.fullmatch(name)]:
        raise ValueError(
            f"Cannot express the column names {listed(odd)} in brms. Rename them, with "
            "letters, digits, dots and single underscores."
        )
    priors, checks = _model_priors(model), _checks(design, columns, keys)
    options = priors.arguments()
    if design.response.y is None:
        options += ',\n      sample_prior = if (planned) "only" else "no"'
    lines = [
        "library(brms)",
        "",
        f"formula <- {_formula(model)}",
        *priors.lines(),
        "",
        _NEED,
        *(code for name, code in _HELPERS.items() if f"{name}(" in "".join(checks)),
        "",
        "# This stops if the data are coded otherwise than the priors assume. The dots go to brm.",
        "fit_model <- function(data, ...) {",
        *indented([*checks, f"brm(formula, data, {options}, ...)"], 2),
        "}",
    ]
    return "\n".join(lines) + "\n"


def changed_priors(fitted: Specification, other: Specification) -> list[str]:
    """Return the statements that turn one model's priors into the other's, at either level."""
    before, after = _model_priors(fitted, brief=True), _model_priors(other, brief=True)
    if after.functions:
        return after.lines()
    return ",\n".join(call for call in after.calls if call not in before.calls).splitlines()


def _formula(model: Specification) -> str:
    design, response = model.whole, model.whole.response
    left = response.text
    if response.trials:
        left += f" | trials({response.trials.name})"
    if response.thresholds:
        left += f" | thres({response.thresholds})"
    words, added = [], ""
    for name, one in design.predictors.items():
        text = f"{left if name == 'mu' else name} ~ {one.text}"
        if one.cell_means:
            words.append(text)
        elif name == "mu":
            words += [text, "cmc = FALSE"]
        else:
            added += f" + lf({text}, cmc = FALSE)"
    for record in design.family.parameters:
        value = known_value(model.parameters.get(record.name))
        if value is not None and value != record.default:
            words.append(f"{record.name} = {literal(value)}")
    if response.thresholds and not model.centred:
        words.append("center = FALSE")
    link = quoted(design.link_name) if len(design.family.likelihoods) > 1 else ""
    return f"bf({', '.join(words)}, family = {model.family}({link})){added}"


def _model_priors(model: Specification, brief: bool = False) -> _Priors:
    design, priors = model.design, _Priors(keywords=model.keywords)
    if design is None:
        _add_terms(priors, model, brief)
        return priors
    thresholds = {str(one.place + 1): one.prior for one in model.of_kind("threshold")}
    priors.add_class("Intercept", thresholds, _ANY)
    for name, predictor in design.predictors.items():
        own = [one for one in model.of_kind("b") if one.parameter == name]
        if own and own[0].centred:
            priors.add_class("Intercept", {"": own[0].prior}, _ANY, name)
        slopes = {predictor.columns[one.place].name: one.prior for one in own if not one.centred}
        priors.add_class("b", slopes, _ANY, name)
    _add_terms(priors, model, brief)
    for record in design.family.parameters:
        law = model.parameters.get(record.name)
        if law is not None and known_value(law) is None:
            high = math.nan if record.below_outcomes else record.high  # Never brms's min_Y.
            priors.add_class(record.name, {"": law}, (record.low, high))
    return priors


def _add_terms(priors: _Priors, model: Specification, brief: bool) -> None:
    """With `brief`, one statement stands for all SDs of a group that share a prior."""
    for group in dict.fromkeys(term.group for term in model.terms if not term.residual):
        terms = {
            term: joint_prior(term.prior, "brms") for term in model.terms if term.group == group
        }
        for term, prior in terms.items():  # Bounds go to all of a term, across its formulas.
            _class_bounds("sd", dict(zip(term.names, prior.scales, strict=True)), _POSITIVE)
        formulas = model.design.predictors if model.design else model.keywords
        moved = [name for name in formulas if any(term.places(name) for term in terms)]
        for name in moved:
            scales = {
                term.effects[k].column.name: prior.scales[k]
                for term, prior in terms.items()
                for k in term.places(name)
            }
            # With several formulas, brms would lend the mean's statement to the others.
            if brief and len(moved) == 1 and len(set(map(_law, scales.values()))) == 1:
                scales = {"": next(iter(scales.values()))}
            priors.add_class("sd", scales, _POSITIVE, name, group)
        priors.add_correlations(group, list(terms.values()))
    for one in model.unknowns:
        if one.name == "rescor":
            priors.add(f"lkj({literal(one.prior.eta)})", "rescor")
        elif one.term is not None and model.terms[one.term].residual:
            priors.add_class("sigma", {"": one.prior}, _POSITIVE, one.parameter)


def _law(prior: Any) -> str:
    value = known_value(prior)
    return str(spell(prior, "brms")) if value is None else f"constant({literal(value)})"


def _class_bounds(kind: str, priors: dict[str, Any], usual: tuple[float, float]) -> dict[str, str]:
    """The lb and ub that all these priors share, if they are not the `usual`. "" lifts a bound."""
    free = [prior for prior in priors.values() if known_value(prior) is None]
    laws = [spell(prior, "brms") for prior in free if not isinstance(prior, Flat)]
    ends = {(law.low, law.high) for law in laws} | ({_ANY} if len(laws) < len(free) else set())
    # Without its bounds, Stan's density would reach further than such a prior does.
    bounded = [law for law in laws if law.cut or law.function in ("normal", "student_t", "cauchy")]
    if len(ends) > 1 and any((law.low, law.high) != usual for law in bounded):
        raise ValueError(
            f"Cannot express different bounds on the priors of {listed(list(priors))} in "
            f"brms, which bounds the whole class {kind} at once."
        )
    if len(ends) != 1 or ends == {usual}:
        return {}
    bounds = {}
    for name, end, default in zip(("lb", "ub"), ends.pop(), usual, strict=True):
        if math.isfinite(end):
            bounds[name] = f"{end:.12g}"
        elif end != default:
            bounds[name] = ""
    return bounds


def _coefs(prior: JointPrior) -> list[str]:
    """The effects' names. A prior without names will do if one statement covers all its scales."""
    names = names_of(prior)
    if not is_unnamed(names):
        return ["Intercept" if name.lower() == "intercept" else name for name in names]
    if len({_law(scale) for scale in prior.scales}) > 1 or isinstance(prior.corr, PairwisePrior):
        raise ValueError(
            "brms needs the names of the effects, as get_prior() lists them: "
            'JointPrior(..., names=["Intercept", "days"]), for example.'
        )
    return [""] * len(names)


def _checks(design: ModelDesign, columns: list[str], keys: list[str]) -> list[str]:
    """Return the lines of `fit_model` that come before `brm`. The `keys` name the groups."""
    lines, names = [], _vector(design.response.columns)
    if design.response.y is None:
        filler = design.judged[0] if design.family.outcome.whole else 1
        lines = [
            f"planned <- !any(tolower({names}) %in% tolower(trimws(names(data))))",
            'if (planned) message("The data have no outcomes, so this samples from the prior.")',
            f"if (planned) data[{names}] <- {filler:g}  # brms wants outcomes, and ignores these.",
        ]
    lines += [
        f"for (name in {_vector(columns)}) {{",
        '  need(name %in% names(data), "The data have no column ", name)',
        '  need(!is.na(data[[name]]), name, " has a missing value. Drop or fill that row.")',
        "}",
    ]
    if any(variable.levels for variable in design.variables.values()):
        lines += _CONTRASTS.splitlines()
    for key in keys:
        lines += [
            f"plain <- tolower(trimws(unique({_column(key)})))",
            f"need(nzchar(plain) & (is.factor({_column(key)}) | !duplicated(plain)),",
            f"     {quoted(f'{key} has a blank label, or one in two spellings.')})",
        ]
    for name, reading in design.readings.items():
        is_label = bool(design.response.labels) and name == design.response.text
        lines += _as_read(name, reading._replace(levels=()) if is_label else reading)
    return lines + _outcome(design)


def _as_read(name: str, reading: Reading) -> list[str]:
    column, lines = _column(name), []
    if reading.logical:
        problem = quoted(f"{name} must hold TRUE and FALSE.")
        lines = [
            f"{column} <- as.logical(as.character({column}))",
            f"need(!is.na({column}), {problem})",
        ]
    if reading.numeric:
        lines = [f"need(is.numeric({column}), {quoted(f'{name} must hold numbers.')})"]
    if reading.coding:
        planned = ", ".join(f"{value:.15g}" for value in reading.coding)
        lines.append(f"need_coding(data, {quoted(name)}, c({planned}))")
    if reading.levels and (reading.numeric or reading.logical):
        values = ", ".join(reading.levels)
        problem = quoted(f"The model has the levels {values} for {name}, and the data do not.")
        lines.append(f"need(setequal(signif({column}, 12), signif(c({values}), 12)), {problem})")
    elif reading.levels:
        order = ", ordered = TRUE" if reading.ordered else ""
        lines.append(
            f"{column} <- as_planned(data, {quoted(name)}, {_vector(reading.levels)}{order})"
        )
    return lines


def _outcome(design: ModelDesign) -> list[str]:
    """brms checks counts and ranges itself. But it takes any two values for 0 and 1."""
    response, outcome = design.response, design.family.outcome
    column = _column(response.text)
    if response.labels:
        coded = (
            f"as_planned(data, {quoted(response.text)}, {_vector(response.labels)}, every = FALSE)"
        )
        from_zero = "" if outcome.thresholds else " - 1L"
        return [f"{column} <- as.integer({coded}){from_zero}"]
    if outcome.labels:
        low, high = design.judged
        problem = quoted(f"{response.text} must be {outcome.words}.")
        values = f"with(data, {response.text})"
        return [f"need(!is.factor({values}) && all({values} %in% {low:g}:{high:g}), {problem})"]
    return []


def _column(name: str) -> str:
    return f"data[[{quoted(name)}]]"


def _vector(texts: Iterable[str]) -> str:
    return f"c({', '.join(map(quoted, texts))})"
