"""Programs for PyMC and NumPyro. They differ only in what `dialects` holds."""

import inspect
import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.pairwise import PairwisePrior
from ...support.distributions import known_value
from ..models.design import Column, ModelDesign, Variable
from ..models.specification import Flat, Specification
from ..models.terms import Term, names_of
from .dialects import NumPyro, PyMC
from .spellings import (
    Belief,
    beliefs,
    commented,
    has_correlations,
    identifiers,
    indented,
    joint_prior,
    literal,
    spell,
    spell_together,
    suffix,
    term_keys,
)


class Writer:
    """Writes for one library."""

    def __init__(self, dialect: PyMC | NumPyro) -> None:
        self.lib, self.target, self.xp = dialect, dialect.target, dialect.array

    def prior_code(self, prior: Any, group: str | None) -> str:
        """Write a function for one term's effects, to call inside a model."""
        prior = joint_prior(prior, self.target)
        (stem,) = identifiers([group or "random"])
        name = 'prefix + "{}"'.format
        scales = [name(f"tau_{k}") for k in range(prior.dim)]
        body = [
            '"""Call inside your model. Returns b, with one row for each group."""',
            *self.lib.taken,
            f"# Random effects, in order: {commented(*names_of(prior))}",
            *self._stacked("tau", scales, prior.scales),
            self.lib.saved(name("tau"), "tau"),
            *self._factor(prior, name, self.lib.own_lkj),
        ]
        if has_correlations(prior):
            body.append(self.lib.saved(name("R"), "L @ L.T"))
        body += [
            *self.lib.normals(name("u"), "J", prior.dim),
            f"return {self.lib.saved(name('b'), 'z @ (tau[:, None] * L).T')}  # non-centred",
        ]
        opening = f'def {stem}_effects(J, prefix="{f"{stem}_" if group else ""}"):'
        functions = ["\n".join([opening, *indented(body, 4)]) + "\n"]
        if group:
            functions.append(f"random_effects = {stem}_effects\n")
        return self._program([], functions)

    def model_code(self, model: Specification) -> str:
        """Write `prepare(df)` and the model."""
        design, body = model.whole, self._thresholds(model)
        for parameter in design.predictors:
            body += self._fixed_part(model, parameter)
        for term, key in zip(model.terms, term_keys(model), strict=True):
            body += ["", *self._term(term, key)]
        body += ["", f"""mu = {self.lib.saved('"mu"', "mu", '"row"')}  # the linear predictor"""]
        for name in list(design.predictors)[1:]:
            body.append(f"{name} = {design.link_of(name).code[self.target]}({name})")
        for name, prior in model.parameters.items():
            body.append(f"{name} = {self._unknown(commented(name), prior)}")
        if design.trials is not None:
            body.append('trials = data["trials"]')
        whole = "\n".join(self.lib.whole(body, getattr(design.likelihood, self.target))) + "\n"
        own = design.likelihood.python_functions.replace("xp.", f"{self.xp}.")
        first = [*_preparing_code(model), *([own] if own else [])]
        header = f"# {commented(model.formula)}, {model.family}\n"
        return header + self._program(first, [whole])

    def _program(self, first: list[str], last: list[str]) -> str:
        """Put the imports before all functions, and the helpers between the first and the last."""
        helpers = [code for name, code in self.lib.helpers.items() if f"{name}(" in "".join(last)]
        parts = [*first, *(code.replace("xp.", f"{self.xp}.") for code in helpers), *last]
        code = "".join(parts)
        used = [line for line in self.lib.imports if re.search(rf"\b{line.split()[-1]}\.", code)]
        return "\n\n".join(["\n".join(used) + "\n", *parts])

    def _thresholds(self, model: Specification) -> list[str]:
        found = model.of_kind("threshold")
        values = [known_value(one.prior) for one in found]
        if None not in values:
            known = [literal(value, self.target) for value in values if value is not None]
            return [f"thresholds = np.array([{', '.join(known)}])"] if known else []
        law, lines = spell_together([one.prior for one in found], self.target), []
        if "np.array" in law.arguments:
            lines.append(
                "# Forward sampling only sorts these. To see their prior exactly, use MCMC."
            )
        name = commented(found[0].sampled_name.partition("[")[0])
        in_order = self.lib.saved(name, f"{self.xp}.sort(thresholds)", '"threshold"')
        raw = self.lib.increasing('"internal_thresholds"', law, len(found))
        return [*lines, f"thresholds = {raw}", f"thresholds = {in_order}"]

    def _fixed_part(self, model: Specification, parameter: str) -> list[str]:
        predictor, s = model.whole.predictors[parameter], suffix(parameter)
        own = [one for one in model.of_kind("b") if one.parameter == parameter]
        lines, linear = [], f'{parameter} = data["offset{s}"]'
        if own:
            names = [ascii(one.sampled_name) for one in own]
            lines = self._stacked("beta", names, [one.prior for one in own])
            linear += f' + data["X{s}"] @ beta'
        shift = f'data["means{s}"] @ beta' if predictor.shifted else "0"
        if own and own[0].centred:
            saved = self.lib.saved(ascii(own[0].name), f"beta[0] - {shift}")
            lines.append(f"{saved}  # at predictors of 0")
        elif predictor.centred:
            lines.append(self.lib.saved('"b_Intercept"', f"thresholds + {shift}", '"threshold"'))
        return [*lines, linear]

    def _term(self, term: Term, key: str) -> list[str]:
        prior, q = joint_prior(term.prior, self.target), len(term.names)
        name = f'"{{}}_{key}"'.format
        effects = self.lib.saved(
            name("r"), "z @ (tau[:, None] * L).T", f'("{key}_level", "{key}_effect")'
        )
        lines = [
            *self._stacked("tau", [ascii(term.scale_name(k)) for k in range(q)], prior.scales),
            *self._factor(prior, name),
            *(
                self.lib.saved(ascii(cor), f"L[{i}] @ L[{j}]")
                for cor, (i, j) in term.correlation_names().items()
            ),
            *self.lib.normals(name("z"), f'data["J_{key}"]', q, key),
            f"r = {effects}  # non-centred",
            f'by_row = r[data["group_{key}"]] * data["Z_{key}"]',
        ]
        for parameter in dict.fromkeys(effect.parameter for effect in term.effects):
            places = term.places(parameter)
            some = "" if len(places) == q else f"[:, {places[0]}:{places[-1] + 1}]"
            lines.append(f"{parameter} = {parameter} + by_row{some}.sum(axis=1)")
        return lines

    def _unknown(self, name: str, prior: Any) -> str:
        value = known_value(prior)
        if value is not None:
            return literal(value, self.target)
        return self.lib.unknown(
            name, None if isinstance(prior, Flat) else spell(prior, self.target)
        )

    def _stacked(self, variable: str, names: Sequence[str], priors: Sequence[Any]) -> list[str]:
        entries = [f"{self._unknown(*pair)}," for pair in zip(names, priors, strict=True)]
        return [f"{variable} = {self.xp}.stack([", *indented(entries, 4), "])"]

    def _factor(self, prior: JointPrior, name: Callable[[str], str], own: str = "") -> list[str]:
        """The lines that give L, the Cholesky factor of R. `name` names a variable by its role."""
        corr, q = prior.corr, prior.dim
        lkj = own or f"lkj_cholesky({name('internal')}, {{q}}, eta={{eta}})"
        if not has_correlations(prior):
            return [f"L = {self.xp}.eye({q})  # no correlations"]
        if isinstance(corr, LKJ):
            return [f"L = {lkj.format(q=q, eta=literal(corr.eta, self.target))}"]
        assert isinstance(corr, PairwisePrior)
        if q == 2 and corr.pairs:
            (belief,) = beliefs(corr, self.target, edges=True)
            return self._one_correlation(belief, name("internal"))
        lines = [
            "# Flat over the valid matrices, times a density for each belief. Forward sampling",
            "# ignores those densities: to see this prior, run MCMC without outcomes.",
            f"L = {lkj.format(q=q, eta=1.0)}",
        ]
        for (i, j), law, stretched in beliefs(corr, self.target):
            value = f"(L[{i}] @ L[{j}] + 1) / 2" if stretched else f"L[{i}] @ L[{j}]"
            lines.append(self.lib.weight(name(f"belief_{i}_{j}"), law, value))
        return lines

    def _one_correlation(self, belief: Belief, name: str) -> list[str]:
        law, stack = belief.law, f"{self.xp}.stack"
        if belief.stretched:
            rho = f"2 * {self.lib.unknown(name, law)} - 1"
        else:
            if law.function == "Uniform":
                law = law._replace(arguments=f"{max(law.low, -1.0)}, {min(law.high, 1.0)}")
            elif law.low < -1 or law.high > 1:
                law = law._replace(low=max(law.low, -1.0), high=min(law.high, 1.0), cut=True)
            rho = self.lib.unknown(name, law)
        return [
            f"rho = {rho}",
            f"L = {stack}([{stack}([1.0, 0.0]), {stack}([rho, (1 - rho**2) ** 0.5])])",
        ]


def _preparing_code(model: Specification) -> list[str]:
    """Write `prepare(df)`, after the functions that it calls."""
    design = model.whole
    codings = [(name, reading.coding) for name, reading in design.readings.items()]
    body = [
        '"""Turn a data frame into arrays. With outcomes=False, the model is the prior."""',
        *(f"require_coding(df, {name!r}, {list(values)})" for name, values in codings if values),
        "ones = np.ones(len(df))",
        *_dict("x = {", design.variables, "}"),
        'data = {"y": None, "coords": {"row": range(len(df))}}',
    ]
    for name, predictor in design.predictors.items():
        s = suffix(name)
        body.append(f'data["offset{s}"] = {predictor.offset.code or "0 * ones"}')
        if predictor.offset.code:
            body.append(f'require(np.isfinite(data["offset{s}"]), "An offset is not finite.")')
        body += _dict(f'data["X{s}"] = matrix({{', {one.name: one for one in predictor.columns})
        if predictor.shifted:
            kept = ""
            if 0 not in predictor.shifted:  # The intercept's column stays as it is.
                kept = f" * (np.arange({len(predictor.columns)}) > 0)"
            body += [
                f'data["means{s}"] = data["X{s}"].mean(axis=0){kept}',
                f'data["X{s}"] -= data["means{s}"]  # centred, as in brms',
            ]
    for term, key in zip(model.terms, term_keys(model), strict=True):
        body += [
            *_dict(f'data["Z_{key}"] = matrix({{', {one.name: one.column for one in term.effects}),
            f'data["group_{key}"], found = groups(df, {", ".join(map(repr, term.keys))})',
            f'data["J_{key}"] = len(found)',
            f'data["coords"] |= {{"{key}_level": found, "{key}_effect": {list(term.names)!r}}}',
        ]
    body += [*_outcome(design), "return data"]
    function = "\n".join(["def prepare(df, outcomes=True):", *indented(body, 4)]) + "\n"
    return [*_called_by(function), function]


def _outcome(design: ModelDesign) -> list[str]:
    response, outcome, lines = design.response, design.family.outcome, []
    conditions = ["np.isfinite(y)"]
    if outcome.above > -math.inf:
        conditions = [
            f"(y >= {outcome.above + 1:g})" if outcome.whole else f"(y > {outcome.above:g})"
        ]
    if outcome.whole:
        conditions.append("(y % 1 == 0)")
    if response.trials:
        lines += [
            f"trials = {response.trials.code}",
            'require((trials >= 0) & (trials % 1 == 0), "The trials must be counts.")',
            'data["trials"] = trials.astype(int)',
        ]
        conditions.append("(y <= trials)")
    elif design.judged[1] < math.inf:
        conditions.append(f"(y <= {design.judged[1]:g})")
    if response.thresholds:
        lines.append(f'data["coords"]["threshold"] = range(1, {response.thresholds + 1})')
    present = [f"has_outcome(df, {name!r})" for name in response.columns if response.y is None]
    problem = f"{response.text} must be {outcome.words}."
    return [
        *lines,
        f"if {' and '.join(['outcomes', *present])}:",
        f"    y = {response.code}",
        f"    require({' & '.join(conditions)}, {problem!r})",
        '    data["y"] = y.astype(int)' if outcome.whole else '    data["y"] = y',
    ]


def _dict(opening: str, codes: Mapping[str, Column | Variable], closing: str = "})") -> list[str]:
    lines = [f"    {name!r}: {one.code}," for name, one in codes.items()]
    return [opening, *lines, closing] if lines else []


def _called_by(code: str) -> list[str]:
    """The source of the functions that the code needs, which are those that read a Model's data."""
    from ..reading import portable

    sources = {
        name: inspect.getsource(function)
        for name, function in vars(portable).items()
        if inspect.isfunction(function)
    }
    needed: list[str] = []
    for name in reversed(sources):  # A function calls only those above it.
        if re.search(rf"(?<![\w.]){name}\(", "".join([code, *needed])):
            needed.append(sources[name])
    return needed[::-1]
