"""R code for brms."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..models.rsyntax import quoted
from ..models.specification import Specification
from ..models.terms import Flat
from ..priors.joint import JointPrior
from ..priors.lkj import LKJ
from ..priors.naming import is_unnamed, names_of
from ..priors.pairwise import PairwisePrior
from ..support.labels import listed
from .spellings import (
    beliefs,
    commented,
    identifiers,
    indented,
    joint_prior,
    known_value,
    literal,
    spell,
)
from .stan import log_density

_R_NAME = re.compile(r"[^\W\d_](?!.*__)[\w.]*(?<!_)")


@dataclass
class _Priors:
    """The `set_prior` calls, and any Stan functions that they name."""

    calls: list[str] = field(default_factory=list)
    functions: list[str] = field(default_factory=list)

    def add(self, law: str, kind: str, **fields: str) -> None:
        words = [f"{name} = {quoted(value)}" for name, value in fields.items() if value]
        self.calls.append(
            f"set_prior({', '.join([quoted(law), f'class = {quoted(kind)}', *words])})"
        )

    def add_class(self, kind: str, priors: dict[str, Any], floor: float, group: str = "") -> None:
        """Give each coefficient its prior. brms takes bounds for a whole class only."""
        free = [p for p in priors.values() if known_value(p) is None]
        laws = [spell(p, "brms") for p in free if not isinstance(p, Flat)]
        ends = {(law.low, law.high) for law in laws}
        if len(laws) < len(free):
            ends.add((-math.inf, math.inf))
        bounds = {}
        if len(ends) == 1 and ends != {(floor, math.inf)}:
            pairs = zip(("lb", "ub"), ends.pop(), strict=True)
            bounds = {name: literal(end) for name, end in pairs if math.isfinite(end)}
        elif any(_needs_bounds(p, floor) for p in free):
            raise ValueError(
                f"Cannot express different bounds on the priors of {listed(list(priors))} in "
                f"brms, which bounds the whole class {kind} at once."
            )
        if bounds and list(priors) != [""]:
            self.add(str(laws[0]), kind, group=group, **bounds)
            bounds = {}
        for coef, prior in priors.items():
            if not isinstance(prior, Flat):
                self.add(_law(prior), kind, coef=coef, group=group, **bounds)

    def add_group(self, group: str, terms: Sequence[JointPrior]) -> None:
        """Add the scales and correlations of all terms on one group."""
        scales: dict[str, Any] = {}
        for prior in terms:
            scales |= dict(zip(_coefs(prior), prior.scales, strict=True))
        self.add_class("sd", scales, 0, group)
        found = [p.corr for p in terms if p.dim > 1 and isinstance(p.corr, LKJ | PairwisePrior)]
        if len(set(found)) > 1:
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
        parts = [f"      + {log_density(belief, 'L')}" for belief in beliefs(found[0], "brms")]
        body = "\n".join(["    return lkj_corr_cholesky_lpdf(L | eta)", *parts])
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
    for scale in prior.scales:
        _law(scale)  # What brms cannot express at all is refused before what is merely missing.
    if not group:
        raise ValueError(
            'brms needs the name after the bar in your formula: export(prior, "brms", '
            'group="subject"), for example. Or export a whole Model.'
        )
    priors.add_group(group, [prior])
    lines = ["# brms keeps each sd positive, and builds the non-centred effects itself."]
    if priors.functions and prior.dim > 2:
        lines.append(
            f"# The formula must give the effects in the order {commented(*_coefs(prior))}."
        )
    lines += [*priors.lines(), f"# Then: brm(formula, data, {priors.arguments()})"]
    return "\n".join(lines) + "\n"


def model_code(model: Specification) -> str:
    """Write R code that defines the formula, the priors and a function to fit them."""
    design, source, priors = model.design, model.design.source, _Priors()
    assert source is not None
    columns = [*source.outcome_columns, *source.columns]
    if odd := [name for name in columns if not _R_NAME.fullmatch(name)]:
        raise ValueError(
            f"Cannot express the column names {listed(odd)} in brms. Rename them, with "
            "letters, digits, dots and single underscores."
        )

    summands, slopes = list(source.summands), dict(model.beta)
    if model.centred:
        priors.add_class("Intercept", {"": slopes.pop("Intercept")}, -math.inf)
    elif design.intercept:  # Otherwise brms would move the intercept to the predictors' means.
        summands = ["0", "Intercept", *(text for text in summands if text != "1")]
    priors.add_class("b", slopes, -math.inf)
    for group in dict.fromkeys(term.group for term in model.terms):
        own = [joint_prior(term.prior, "brms") for term in model.terms if term.group == group]
        priors.add_group(group, own)
    if model.outcome_law.dispersion:
        priors.add_class(model.outcome_law.dispersion, {"": model.dispersion}, 0)

    body, options = list(source.r_code), priors.arguments()
    if design.y is None:
        names = ", ".join(map(quoted, source.outcome_columns))
        filler = 0 if model.outcome_law.counts else 1
        body += [
            f"planned <- !all(c({names}) %in% names(data))",
            'if (planned) message("The data have no outcomes, so this samples from the prior.")',
            f"if (planned) data[c({names})] <- {filler}  # brms wants outcomes, and ignores these.",
        ]
        options += ',\n      sample_prior = if (planned) "only" else "no"'
    right = " + ".join(summands).replace(" + -", " -")
    lines = [
        "library(brms)",
        "",
        f"formula <- bf({source.left} ~ {right}, family = {model.family}())",
        *priors.lines(),
        "",
        f"# data has the columns {commented(*dict.fromkeys(columns))}. The dots go to brm.",
        "fit_model <- function(data, ...) {",
        *indented([*body, f"brm(formula, data, {options}, ...)"], 2),
        "}",
    ]
    return "\n".join(lines) + "\n"


def _law(prior: Any) -> str:
    value = known_value(prior)
    return str(spell(prior, "brms")) if value is None else f"constant({literal(value)})"


def _needs_bounds(prior: Any, floor: float) -> bool:
    """Whether Stan's density would reach further than the prior does, without a bound."""
    if isinstance(prior, Flat):
        return False
    law = spell(prior, "brms")
    is_halved = law.function in ("normal", "student_t", "cauchy")
    return (law.cut or is_halved) and (law.low, law.high) != (floor, math.inf)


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
