"""Stan programs, and the data for them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..models.specification import Specification
from ..models.terms import Flat
from ..priors.alternatives import Decov, HuangWand, InverseWishart
from ..priors.lkj import LKJ
from ..priors.naming import names_of
from ..priors.pairwise import PairwisePrior
from ..support.distributions import describe
from .spellings import (
    Belief,
    beliefs,
    commented,
    identifiers,
    indented,
    joint_prior,
    known_value,
    literal,
    spell,
)

_BLOCKS = (
    "data",
    "transformed data",
    "parameters",
    "transformed parameters",
    "model",
    "generated quantities",
)


@dataclass
class _Program:
    """A header, and the lines of each block."""

    header: list[str]
    blocks: dict[str, list[str]] = field(default_factory=lambda: {name: [] for name in _BLOCKS})

    def add(self, block: str, *lines: str) -> None:
        self.blocks[block] += lines

    def __str__(self) -> str:
        lines = [f"// {line}" for line in self.header]
        for name, body in self.blocks.items():
            if body:
                lines += [f"{name} {{", *indented(body, 2), "}"]
        return "\n".join(lines) + "\n"


def prior_code(prior: Any, group: str | None) -> str:
    """Write a program for one term's effects, to which a user adds the likelihood."""
    program = _Program([f"Random effects, in order: {commented(*names_of(prior))}"])
    program.add("data", "int<lower=1> J;  // number of groups")
    _effects(program, prior, "")
    program.add("model", "// Add your likelihood here.")
    return str(program)


def model_code(model: Specification) -> str:
    """Write the whole program."""
    family, design, p = model.outcome_law, model.design, len(model.beta)
    program = _Program(
        [
            f"{commented(model.formula)}, {model.family}",
            'Its data are in code.data, for code = cp.export(model, "stan"). Pass that to',
            "CmdStanPy, or save it with json.dump for any other interface.",
        ]
    )
    outcomes = "array[N_y] int<lower=0>" if family.counts else "vector[N_y]"
    program.add(
        "data",
        "int<lower=1> N;  // rows",
        "int<lower=0, upper=N> N_y;  // N, or 0 to draw from the prior",
        f"{outcomes} y;",
    )
    if family.trials:
        program.add("data", "array[N] int<lower=0> trials;")
    parts = []
    if design.offset.any():
        program.add("data", "vector[N] known;  // the offset")
        parts.append("known")
    if p:
        program.add("data", f"matrix[N, {p}] X;  // columns: {commented(*model.beta)}")
        _vector(program, "beta", list(model.beta.values()), "fixed effects")
        parts.append("X * beta")
    if model.centred and p > 1:
        program.add(
            "transformed data",
            f"matrix[N, {p}] Xc = X;  // centred: beta[1] is the intercept at the means",
            f"for (k in 2:{p}) Xc[:, k] -= mean(X[:, k]);",
        )
        parts[-1] = "Xc * beta"

    for term, name in zip(model.terms, identifiers(t.group for t in model.terms), strict=True):
        program.add(
            "data",
            f"int<lower=1> J_{name};  // number of groups",
            f"array[N] int<lower=1, upper=J_{name}> group_{name};  // each row's group",
            f"matrix[N, {len(term.names)}] Z_{name};  // columns: {commented(*term.names)}",
        )
        _effects(program, term.prior, f"_{name}")
        parts.append(f"rows_dot_product(Z_{name}, b_{name}[group_{name}])")
    if family.dispersion:
        _scalar(program, family.dispersion, model.dispersion)

    first, *rest = parts or ["rep_vector(0, N)"]
    program.add("transformed parameters", f"vector[N] mu = {first};  // the linear predictor")
    program.add("transformed parameters", *(f"mu += {part};" for part in rest))
    likelihood = family.likelihood.stan
    program.add("model", f"if (N_y > 0) y ~ {likelihood};")
    kind, draw = "int" if family.counts else "real", likelihood.replace("(", "_rng(", 1)
    program.add("generated quantities", f"array[N] {kind} y_sim = {draw};")
    return str(program)


def model_data(model: Specification) -> dict[str, Any]:
    """Return the data block's contents, as plain lists and numbers."""
    design, y = model.design, []
    if design.y is not None:
        y = design.y.astype(int if model.outcome_law.counts else float).tolist()
    data: dict[str, Any] = {"N": design.rows, "N_y": len(y), "y": y}
    if design.trials is not None:
        data["trials"] = design.trials.tolist()
    if design.offset.any():
        data["known"] = design.offset.tolist()
    if model.beta:
        data["X"] = design.X.values.tolist()
    for term, name in zip(model.terms, identifiers(t.group for t in model.terms), strict=True):
        data[f"J_{name}"] = len(term.labels)
        data[f"group_{name}"] = (term.index + 1).tolist()
        data[f"Z_{name}"] = term.Z.tolist()
    return data


def log_density(belief: Belief, factor: str) -> str:
    """Write one belief's log density at the correlation that a Cholesky factor implies."""
    i, j = belief.pair
    rho = f"dot_product({factor}[{i + 1}], {factor}[{j + 1}])"
    if belief.stretched:
        rho = f"({rho} + 1) / 2"
    return f"{belief.law.function}_lpdf({rho} | {belief.law.arguments})"


def _effects(program: _Program, prior: Any, s: str) -> None:
    """Add one term's non-centred effects. Each of its names ends in the suffix s."""
    q = prior.dim
    if isinstance(prior, InverseWishart | HuangWand | Decov):
        factor = _other_prior(program, prior, s)
    else:
        prior = joint_prior(prior, "stan")
        _vector(program, f"tau{s}", prior.scales, "scales; the bound halves a symmetric prior")
        factor = f"diag_matrix(tau{s})"
        if q > 1 and isinstance(prior.corr, LKJ | PairwisePrior):
            _correlations(program, prior.corr, f"L{s}")
            factor = f"diag_pre_multiply(tau{s}, L{s})"
    program.add("parameters", f"matrix[{q}, J{s}] u{s};  // one standardised column for each group")
    program.add(
        "transformed parameters",
        f"matrix[J{s}, {q}] b{s} = ({factor} * u{s})';  // row j: the effects of group j",
    )
    program.add("model", f"to_vector(u{s}) ~ std_normal();")
    program.add("generated quantities", f"matrix[{q}, {q}] Sigma{s} = tcrossprod({factor});")


def _correlations(program: _Program, corr: LKJ | PairwisePrior, L: str) -> None:
    if isinstance(corr, PairwisePrior) and corr.dim == 2 and corr.pairs:
        ((_, law, stretched),) = beliefs(corr, "stan", edges=True)
        rho, low, high = f"rho{L[1:]}", max(law.low, -1.0), min(law.high, 1.0)
        if stretched:
            low = -1.0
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
    program.add("model", f"{L} ~ lkj_corr_cholesky(1.0);  // flat, times each belief:")
    program.add("model", *(f"target += {log_density(b, L)};" for b in beliefs(corr, "stan")))


def _other_prior(program: _Program, prior: InverseWishart | HuangWand | Decov, s: str) -> str:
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


def _vector(program: _Program, name: str, priors: Sequence[Any], comment: str) -> None:
    """Declare one vector if its entries are all unknown and share their bounds."""
    bounds = {_bounds_of(prior) for prior in priors}
    if len(bounds) == 1 and None not in bounds:
        program.add("parameters", f"vector{bounds.pop()}[{len(priors)}] {name};  // {comment}")
        for k, prior in enumerate(priors, 1):
            program.add("model", _statement(f"{name}[{k}]", prior))
        return
    entries = [f"entry{k}_{name}" for k in range(1, len(priors) + 1)]
    for entry, prior in zip(entries, priors, strict=True):
        _scalar(program, entry, prior)
    line = f"vector[{len(priors)}] {name} = [{', '.join(entries)}]';  // {comment}"
    program.add("transformed parameters", line)


def _scalar(program: _Program, name: str, prior: Any) -> None:
    value = known_value(prior)
    if value is None:
        program.add("parameters", f"real{_bounds_of(prior)} {name};")
        program.add("model", _statement(name, prior))
    else:
        program.add("transformed data", f"real {name} = {literal(value)};")


def _statement(name: str, prior: Any) -> str:
    if isinstance(prior, Flat):
        return f"// {name} has a flat prior."
    return f"{name} ~ {spell(prior, 'stan')};  // {describe(prior)}"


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
