"""The pieces of a Stan program: its blocks, one unknown, and one term's covariance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...priors.alternatives import Decov, HuangWand, InverseWishart
from ...priors.lkj import LKJ
from ...priors.pairwise import PairwisePrior
from ...support.distributions import describe, known_value
from ..models.unknowns import Flat
from .spellings import Belief, beliefs, indented, joint_prior, literal, spell

_BLOCKS = (
    "functions",
    "data",
    "transformed data",
    "parameters",
    "transformed parameters",
    "model",
    "generated quantities",
)


@dataclass
class Program:
    """A header, and the lines of each block."""

    header: list[str]
    blocks: dict[str, list[str]] = field(default_factory=lambda: {name: [] for name in _BLOCKS})

    def add(self, block: str, *lines: str) -> None:
        """Add lines to the end of a block."""
        self.blocks[block] += lines

    def __str__(self) -> str:
        lines = [f"// {line}" for line in self.header]
        for name, body in self.blocks.items():
            if body:
                lines += [f"{name} {{", *indented(body, 2), "}"]
        return "\n".join(lines) + "\n"


def covariance_factor(program: Program, prior: Any, s: str, scales: Sequence[str] = ()) -> str:
    """Add a term's prior, and return the factor of its Sigma. Its names end in the suffix s.

    Its scales are single numbers with the names in `scales`, or else one vector, tau.
    """
    if isinstance(prior, InverseWishart | HuangWand | Decov):
        return _other_prior(program, prior, s)
    prior, tau = joint_prior(prior, "stan"), f"[{', '.join(scales)}]'"
    if scales:
        for name, scale in zip(scales, prior.scales, strict=True):
            scalar(program, name, scale)
    else:
        _vector(program, tau := f"tau{s}", prior.scales)
    if prior.dim == 1 or not isinstance(prior.corr, LKJ | PairwisePrior):
        return f"diag_matrix({tau})"
    _correlations(program, prior.corr, f"L{s}")
    return f"diag_pre_multiply({tau}, L{s})"


def scalar(program: Program, name: str, prior: Any) -> None:
    """Declare one number, with its prior or its known value."""
    value = known_value(prior)
    if value is None:
        program.add("parameters", f"real{_bounds_of(prior)} {name};")
        program.add("model", statement(name, prior))
    else:
        program.add("transformed data", f"real {name} = {literal(value, 'stan')};")


def statement(name: str, prior: Any) -> str:
    """Write a prior's line, and say in words what it is where Stan's name would mislead."""
    if isinstance(prior, Flat):
        return f"// {name} has a flat prior."
    law, words = str(spell(prior, "stan")), describe(prior)
    return f"{name} ~ {law};" + f"  // {words}" * (words != law)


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
        program.add("model", f"{L} ~ lkj_corr_cholesky({_number(corr.eta)});")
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
            f"s{s} ~ gamma({_number(prior.shape)}, {_number(1 / prior.scale)});  // shape, rate",
            f"share{s} ~ dirichlet(rep_vector({_number(prior.concentration)}, {q}));",
        )
        _correlations(program, LKJ(dim=q, eta=prior.regularization), f"L{s}")
        return f"diag_pre_multiply(s{s} * sqrt({q} * share{s}), L{s})"

    program.add("parameters", f"cholesky_factor_cov[{q}] C{s};  // Sigma = C * C'")
    if isinstance(prior, InverseWishart):
        df, root = prior.df, f"cholesky_decompose({prior.scale.tolist()})"
    else:
        df, root = prior.nu + q - 1, f"diag_matrix(sqrt({_number(2 * prior.nu)} ./ a{s}))"
        program.add("parameters", f"vector<lower=0>[{q}] a{s};")
        program.add("model", f"a{s} ~ inv_gamma(0.5, inv_square({list(prior.scales)}'));")
    program.add("model", f"C{s} ~ inv_wishart_cholesky({_number(df)}, {root});")
    return f"C{s}"


def _vector(program: Program, name: str, priors: Sequence[Any]) -> None:
    """Declare one vector if its entries are all unknown and share their bounds."""
    bounds = {_bounds_of(prior) for prior in priors}
    if len(bounds) == 1 and None not in bounds:
        comment = "scales; the bound halves a symmetric prior"
        program.add("parameters", f"vector{bounds.pop()}[{len(priors)}] {name};  // {comment}")
        for k, prior in enumerate(priors, 1):
            program.add("model", statement(f"{name}[{k}]", prior))
        return
    entries = [f"entry{k}_{name}" for k in range(1, len(priors) + 1)]
    for entry, prior in zip(entries, priors, strict=True):
        scalar(program, entry, prior)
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


def _number(value: float) -> str:
    return literal(value, "stan")
