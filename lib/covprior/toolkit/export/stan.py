"""Stan programs, and the data for them."""

import math
import re
from collections.abc import Sequence
from typing import Any

from ...priors.alternatives import Decov, HuangWand, InverseWishart
from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.pairwise import PairwisePrior
from ...support.distributions import describe, known_value
from ..models.design import ModelDesign
from ..models.specification import Flat, Specification
from ..models.terms import Term, names_of
from .spellings import (
    Belief,
    beliefs,
    commented,
    indented,
    joint_prior,
    literal,
    spell,
    stan_names,
    suffix,
    term_keys,
)


class Program:
    """A header, and the lines of each block."""

    def __init__(self, *header: str) -> None:
        self.header = header
        self.blocks: dict[str, list[str]] = {
            "functions": [],
            "data": [],
            "transformed data": [],
            "parameters": [],
            "transformed parameters": [],
            "model": [],
            "generated quantities": [],
        }

    def add(self, block: str, *lines: str) -> None:
        """Add lines to the end of a block."""
        self.blocks[block] += lines

    def __str__(self) -> str:
        lines = [f"// {line}" for line in self.header]
        for name, body in self.blocks.items():
            if body:
                lines += [f"{name} {{", *indented(body, 2), "}"]
        return "\n".join(lines) + "\n"


def prior_code(prior: Any, group: str | None) -> str:
    """Write a program for one term's effects, to which a user adds the likelihood."""
    program = Program(f"Random effects, in order: {commented(*names_of(prior))}")
    program.add("data", "int<lower=1> J;  // number of groups")
    _effects(program, _factor(program, prior, ""), prior.dim, "", "u", "b")
    program.add("model", "// Add your likelihood here.")
    return str(program)


def model_code(model: Specification) -> str:
    """Write the whole program."""
    design, names = model.whole, stan_names(model)
    program = Program(
        f"{commented(model.formula)}, {model.family}",
        'Its data are in code.data, for code = cp.export(model, "stan"). Pass that to',
        "CmdStanPy, or save it with json.dump for any other interface.",
    )
    outcomes = "array[N_y] int<lower=0>" if design.family.outcome.whole else "vector[N_y]"
    program.add(
        "data",
        "int<lower=1> N;  // rows",
        "int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior",
        f"{outcomes} y;",
    )
    if design.trials is not None:
        program.add("data", "array[N] int<lower=0> trials;")
    thresholds = _thresholds(program, model)
    parts = {name: _fixed_part(program, model, name, names) for name in design.predictors}
    for term, key in zip(model.terms, term_keys(model), strict=True):
        _term(program, term, key, names)
        for name, own in parts.items():
            if places := term.places(name):
                some = ""
                if len(places) < len(term.names):  # A parameter's effects stand together.
                    some = f", {places[0] + 1}:{places[-1] + 1}"
                Z = f"Z_{key}[:{some}]" if some else f"Z_{key}"
                own.append(f"rows_dot_product({Z}, r_{key}[group_{key}{some}])")
    for name, prior in model.parameters.items():
        _scalar(program, name, prior)

    for name, own in parts.items():
        first, *rest = own or ["rep_vector(0, N)"]
        lines = [f"vector[N] {name} = {first};  // the linear predictor"]
        lines += [f"{name} += {part};" for part in rest]
        if name != "mu":
            lines.append(f"{name} = {design.link_of(name).code['stan']}({name});")
        program.add("transformed parameters", *lines)
    _likelihood(program, design, thresholds)
    return str(program)


def model_data(model: Specification) -> dict[str, Any]:
    """Return the data block's contents, as plain lists and numbers."""
    design, y = model.whole, []
    if design.response.y is not None:
        y = design.response.y.astype(int if design.family.outcome.whole else float).tolist()
    data: dict[str, Any] = {"N": design.rows, "N_y": len(y), "y": y}
    if design.trials is not None:
        data["trials"] = design.trials.tolist()
    for name, predictor in design.predictors.items():
        if predictor.offset.code:
            data[f"known{suffix(name)}"] = predictor.offset.values.tolist()
        if predictor.columns:
            data[f"X{suffix(name)}"] = predictor.X.tolist()
    for term, key in zip(model.terms, term_keys(model), strict=True):
        data[f"J_{key}"] = len(term.labels)
        data[f"group_{key}"] = (term.index + 1).tolist()
        data[f"Z_{key}"] = term.Z.tolist()
    return data


def _thresholds(program: Program, model: Specification) -> str:
    """Declare any thresholds, and return the name of their vector."""
    found = model.of_kind("threshold")
    if not found:
        return ""
    name = found[0].sampled_name.partition("[")[0]
    values = [known_value(one.prior) for one in found]
    if known := [literal(value) for value in values if value is not None]:
        program.add("transformed data", f"vector[{len(found)}] {name} = [{', '.join(known)}]';")
    else:
        program.add("parameters", f"ordered[{len(found)}] {name};  // the thresholds")
        program.add("model", *(_statement(one.sampled_name, one.prior) for one in found))
    return name


def _fixed_part(
    program: Program, model: Specification, parameter: str, names: dict[str, str]
) -> list[str]:
    """Declare one formula's coefficients, and return the summands of its linear predictor."""
    predictor, s, parts = model.whole.predictors[parameter], suffix(parameter), []
    own = [one for one in model.of_kind("b") if one.parameter == parameter]
    if predictor.offset.code:
        program.add("data", f"vector[N] known{s};  // the offset")
        parts.append(f"known{s}")
    for one in own:
        _scalar(program, names[one.sampled_name], one.prior)
    p, X, shift = len(own), f"X{s}", ""
    beta = f"[{', '.join(names[one.sampled_name] for one in own)}]'"
    if own:
        columns = commented(*(column.name for column in predictor.columns))
        program.add("data", f"matrix[N, {p}] {X};  // columns: {columns}")
    if predictor.shifted:
        program.add(
            "transformed data",
            f"row_vector[{p}] means{s} = rep_row_vector(0, {p});",
            f"for (k in {predictor.shifted[0] + 1}:{p}) means{s}[k] = mean({X}[:, k]);",
            f"matrix[N, {p}] Xc{s} = {X} - rep_matrix(means{s}, N);  // centred, as in brms",
        )
        X, shift = f"Xc{s}", f"means{s} * {beta}"
    if own and own[0].centred:
        intercept = f"{names[own[0].name]} = {names[own[0].sampled_name]}"
        if shift:
            intercept += f" - {shift}"
        program.add("generated quantities", f"real {intercept};  // at predictors of 0")
    elif predictor.centred:
        count = model.whole.response.thresholds
        program.add(
            "generated quantities", f"vector[{count}] b_Intercept = Intercept + {shift or 0};"
        )
    return [*parts, f"{X} * {beta}"] if own else parts


def _term(program: Program, term: Term, key: str, names: dict[str, str]) -> None:
    q, Sigma = len(term.names), f"Sigma_{key}"
    program.add(
        "data",
        f"int<lower=1> J_{key};  // number of groups",
        f"array[N] int<lower=1, upper=J_{key}> group_{key};  // each row's group",
        f"matrix[N, {q}] Z_{key};  // columns: {commented(*term.names)}",
    )
    scales = [names[term.scale_name(k)] for k in range(q)]
    factor = _factor(program, term.prior, f"_{key}", scales)
    _effects(program, factor, q, f"_{key}", "z", "r")
    if not isinstance(term.prior, JointPrior):
        for k, name in enumerate(scales, 1):
            program.add("generated quantities", f"real {name} = sqrt({Sigma}[{k}, {k}]);")
    for name, (i, j) in term.correlation_names().items():
        value = f"{Sigma}[{i + 1}, {j + 1}] / ({scales[i]} * {scales[j]})"
        program.add("generated quantities", f"real {names[name]} = {value};")


def _effects(program: Program, factor: str, q: int, s: str, u: str, b: str) -> None:
    """Add non-centred effects b, from standard normals u. Each name ends in the suffix s."""
    program.add(
        "parameters", f"matrix[{q}, J{s}] {u}{s};  // one standardised column for each group"
    )
    program.add(
        "transformed parameters",
        f"matrix[J{s}, {q}] {b}{s} = ({factor} * {u}{s})';  // row j: the effects of group j",
    )
    program.add("model", f"to_vector({u}{s}) ~ std_normal();")
    program.add("generated quantities", f"matrix[{q}, {q}] Sigma{s} = tcrossprod({factor});")


def _likelihood(program: Program, design: ModelDesign, thresholds: str) -> None:
    law = design.likelihood.stan.replace("thresholds", thresholds)
    kind = "int" if design.family.outcome.whole else "real"
    if not design.likelihood.stan_functions:
        program.add("model", f"if (N_y > 0) y ~ {law};")
        program.add(
            "generated quantities", f"array[N] {kind} y_sim = {law.replace('(', '_rng(', 1)};"
        )
        return
    law = re.sub(rf"\b({'|'.join([*design.predictors, 'trials'])})\b", r"\1[n]", law)
    program.add("functions", *design.likelihood.stan_functions.splitlines())
    program.add("model", f"for (n in 1:N_y) y[n] ~ {law};")
    program.add(
        "generated quantities",
        f"array[N] {kind} y_sim;",
        f"for (n in 1:N) y_sim[n] = {law.replace('(', '_rng(', 1)};",
    )


def _factor(program: Program, prior: Any, s: str, scales: Sequence[str] = ()) -> str:
    """Add a term's prior, and return the factor of its Sigma. Its names end in the suffix s.

    Its scales are single numbers with the names in `scales`, or else one vector, tau.
    """
    if isinstance(prior, InverseWishart | HuangWand | Decov):
        return _other_prior(program, prior, s)
    prior = joint_prior(prior, "stan")
    tau = f"[{', '.join(scales)}]'" if scales else f"tau{s}"
    if scales:
        for name, scale in zip(scales, prior.scales, strict=True):
            _scalar(program, name, scale)
    else:
        _vector(program, tau, prior.scales)
    if prior.dim == 1 or not isinstance(prior.corr, LKJ | PairwisePrior):
        return f"diag_matrix({tau})"
    _correlations(program, prior.corr, f"L{s}")
    return f"diag_pre_multiply({tau}, L{s})"


def _scalar(program: Program, name: str, prior: Any) -> None:
    """Declare one number, with its prior or its known value."""
    value = known_value(prior)
    if value is None:
        program.add("parameters", f"real{_bounds_of(prior)} {name};")
        program.add("model", _statement(name, prior))
    else:
        program.add("transformed data", f"real {name} = {literal(value)};")


def _statement(name: str, prior: Any) -> str:
    """Write a prior's line, and say in words what it is where Stan's name would mislead."""
    if isinstance(prior, Flat):
        return f"// {name} has a flat prior."
    law, words = str(spell(prior, "stan")), describe(prior)
    return f"{name} ~ {law};" if words == law else f"{name} ~ {law};  // {words}"


def log_density(belief: Belief, factor: str) -> str:
    """Write one belief's log density at the correlation that a Cholesky factor implies."""
    i, j = belief.pair
    rho = f"dot_product({factor}[{i + 1}], {factor}[{j + 1}])"
    if belief.stretched:
        rho = f"({rho} + 1) / 2"
    return f"{belief.law.function}_lpdf({rho} | {belief.law.arguments})"


def _correlations(program: Program, corr: LKJ | PairwisePrior, L: str) -> None:
    if isinstance(corr, PairwisePrior) and corr.dim == 2 and corr.pairs:
        ((_, law, stretched),) = beliefs(corr, "stan", edges=True)
        rho = f"rho{L[1:]}"
        low, high = (-1, 1) if stretched else (max(law.low, -1), min(law.high, 1))
        program.add("parameters", f"real{_bounds(low, high)} {rho};")
        program.add(
            "transformed parameters", f"matrix[2, 2] {L} = [[1, 0], [{rho}, sqrt(1 - {rho}^2)]];"
        )
        value = f"({rho} + 1) / 2" if stretched else rho
        program.add("model", f"target += {law.function}_lpdf({value} | {law.arguments});")
        return
    program.add("parameters", f"cholesky_factor_corr[{corr.dim}] {L};  // R = L * L'")
    if isinstance(corr, LKJ):
        program.add("model", f"{L} ~ lkj_corr_cholesky({literal(corr.eta)});")
        return
    program.add("model", f"{L} ~ lkj_corr_cholesky(1);  // flat, times each belief:")
    program.add("model", *(f"target += {log_density(b, L)};" for b in beliefs(corr, "stan")))


def _other_prior(program: Program, prior: InverseWishart | HuangWand | Decov, s: str) -> str:
    """Add a prior that has no separate scale priors, and return the factor of its Sigma."""
    q = prior.dim
    if isinstance(prior, Decov):
        program.add(
            "parameters",
            f"real<lower=0> s{s};  // overall scale",
            f"simplex[{q}] share{s};  // each effect's share of the variance",
        )
        program.add(
            "model",
            f"s{s} ~ gamma({literal(prior.shape)}, {literal(1 / prior.scale)});  // shape, rate",
            f"share{s} ~ dirichlet(rep_vector({literal(prior.concentration)}, {q}));",
        )
        _correlations(program, LKJ(dim=q, eta=prior.regularization), f"L{s}")
        return f"diag_pre_multiply(s{s} * sqrt({q} * share{s}), L{s})"

    program.add("parameters", f"cholesky_factor_cov[{q}] C{s};  // Sigma = C * C'")
    if isinstance(prior, InverseWishart):
        df, root = prior.df, f"cholesky_decompose({prior.scale.tolist()})"
    else:
        df, root = prior.nu + q - 1, f"diag_matrix(sqrt({literal(2 * prior.nu)} ./ a{s}))"
        program.add("parameters", f"vector<lower=0>[{q}] a{s};")
        program.add("model", f"a{s} ~ inv_gamma(0.5, inv_square({list(prior.scales)}'));")
    program.add("model", f"C{s} ~ inv_wishart_cholesky({literal(df)}, {root});")
    return f"C{s}"


def _vector(program: Program, name: str, priors: Sequence[Any]) -> None:
    """Declare one vector if its entries are all unknown and share their bounds."""
    bounds = {_bounds_of(prior) for prior in priors}
    if len(bounds) == 1 and None not in bounds:
        comment = "scales; the bound halves a symmetric prior"
        program.add("parameters", f"vector{bounds.pop()}[{len(priors)}] {name};  // {comment}")
        for k, prior in enumerate(priors, 1):
            program.add("model", _statement(f"{name}[{k}]", prior))
        return
    entries = [f"entry{k}_{name}" for k in range(1, len(priors) + 1)]
    for entry, prior in zip(entries, priors, strict=True):
        _scalar(program, entry, prior)
    program.add(
        "transformed parameters", f"vector[{len(priors)}] {name} = [{', '.join(entries)}]';"
    )


def _bounds_of(prior: Any) -> str | None:
    if known_value(prior) is not None:
        return None
    if isinstance(prior, Flat):
        return ""
    law = spell(prior, "stan")
    return _bounds(law.low, law.high)


def _bounds(low: float, high: float) -> str:
    ends = [f"{k}={v:.15g}" for k, v in (("lower", low), ("upper", high)) if math.isfinite(v)]
    return f"<{', '.join(ends)}>" if ends else ""
