"""The code that each target receives."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from ..priors.alternatives import Decov, HuangWand, InverseWishart
from ..support.arguments import Distribution
from ..support.distributions import describe
from .spellings import literal, spell


class Spec(NamedTuple):
    """Independent scale priors and an LKJ prior."""

    names: tuple[str, ...]
    scales: Sequence[Distribution]
    eta: float
    group: str


_STAN = """\
// Random effects, in order: {names}
data {{
  int<lower=1> J;  // number of groups
}}
parameters {{
{parameters}
  matrix[{q}, J] u;  // one standardised column for each group
}}
transformed parameters {{
  matrix[J, {q}] b = ({factor} * u)';  // row j: the effects of group j
}}
model {{
{priors}
  to_vector(u) ~ std_normal();
  // Add your likelihood here.
}}
generated quantities {{
  matrix[{q}, {q}] Sigma = tcrossprod({factor});
}}
"""

_PYMC = '''\
import pymc as pm


def random_effects(J):
    """Call inside `with pm.Model():`. Returns b, with one row for each group."""
    # Random effects, in order: {names}
    tau = pm.Deterministic("tau", pm.math.stack([
{scales}
    ]))
    # LKJCholeskyCov means the same in PyMC 5 and 6; LKJCorr does not. It insists on
    # scales of its own, which we divide out again: they do not affect b.
    chol, R, chol_sd = pm.LKJCholeskyCov(
        "chol", n={q}, eta={eta}, sd_dist=pm.LogNormal.dist(0, 0.5, shape={q})
    )
    L = chol / chol_sd[:, None]  # Cholesky factor of R
    pm.Deterministic("R", R)
    u = pm.Normal("u", 0, 1, shape=(J, {q}))
    return pm.Deterministic("b", u @ (tau[:, None] * L).T)  # non-centred
'''

_NUMPYRO = '''\
import jax.numpy as jnp
import numpyro
import numpyro.distributions as dist


def random_effects(J):
    """Call inside your model. Returns b, with one row for each group."""
    # Random effects, in order: {names}
    tau = numpyro.deterministic("tau", jnp.stack([
{scales}
    ]))
    L = numpyro.sample("L", dist.LKJCholesky({q}, concentration={eta}))
    numpyro.deterministic("R", L @ L.T)
    u = numpyro.sample("u", dist.Normal(0, 1).expand([J, {q}]).to_event(2))
    return numpyro.deterministic("b", u @ (tau[:, None] * L).T)  # non-centred
'''

_BRMS = """\
# coef and group must match the names that get_prior() lists for your formula.
# brms keeps each sd positive, and builds the non-centred effects itself.
priors <- c(
{scales}
  set_prior("lkj({eta})", class = "cor", group = {group})
)
# Then: brm(formula, data, prior = priors)
"""


def stan(spec: Spec) -> str:
    """Write a Stan program."""
    q = len(spec.names)
    scales = [
        f"tau[{k}] ~ {spell(scale, 'stan')};  // {describe(scale)}"
        for k, scale in enumerate(spec.scales, 1)
    ]
    parameters = [
        f"vector<lower=0>[{q}] tau;  // scales; the bound halves a symmetric prior",
        f"cholesky_factor_corr[{q}] L;  // R = L * L'",
    ]
    priors = [*scales, f"L ~ lkj_corr_cholesky({literal(spec.eta)});"]
    return _stan_program(spec.names, parameters, "diag_pre_multiply(tau, L)", priors)


def stan_alternative(prior: InverseWishart | HuangWand | Decov) -> str:
    """Write a Stan program for a prior that has no separate scale priors."""
    q, factor = prior.dim, "C"
    parameters = [f"cholesky_factor_cov[{q}] C;  // Sigma = C * C'"]
    if isinstance(prior, InverseWishart):
        df, scale = literal(prior.df), prior.scale.tolist()
        priors = [f"C ~ inv_wishart_cholesky({df}, cholesky_decompose({scale}));"]
    elif isinstance(prior, HuangWand):
        parameters.append(f"vector<lower=0>[{q}] a;")
        root = f"diag_matrix(sqrt({literal(2 * prior.nu)} ./ a))"
        priors = [
            f"a ~ inv_gamma(0.5, inv_square({list(prior.scales)}'));",
            f"C ~ inv_wishart_cholesky({literal(prior.nu + q - 1)}, {root});",
        ]
    else:
        factor = f"diag_pre_multiply(s * sqrt({q} * share), L)"
        parameters = [
            "real<lower=0> s;  // overall scale",
            f"simplex[{q}] share;  // each effect's share of the variance",
            f"cholesky_factor_corr[{q}] L;  // R = L * L'",
        ]
        priors = [
            f"s ~ gamma({literal(prior.shape)}, {literal(1 / prior.scale)});  // shape, rate",
            f"share ~ dirichlet(rep_vector({literal(prior.concentration)}, {q}));",
            f"L ~ lkj_corr_cholesky({literal(prior.regularization)});",
        ]
    return _stan_program(prior.names or (), parameters, factor, priors)


def brms(spec: Spec) -> str:
    """Write R code that defines the priors."""
    group = _r_string(spec.group)
    coefs = ["Intercept" if name.lower() == "intercept" else name for name in spec.names]
    lines = [
        f'set_prior("{spell(scale, "brms")}", class = "sd", '
        f"coef = {_r_string(coef)}, group = {group}),"
        for coef, scale in zip(coefs, spec.scales, strict=True)
    ]
    return _BRMS.format(scales=_indent(lines, 2), eta=literal(spec.eta), group=group)


def pymc(spec: Spec) -> str:
    """Write a PyMC function."""
    calls = (spell(scale, "pymc") for scale in spec.scales)
    lines = ["pm." + call.replace("(", f'("tau_{k}", ', 1) + "," for k, call in enumerate(calls)]
    return _python(_PYMC, spec, lines)


def numpyro(spec: Spec) -> str:
    """Write a NumPyro function."""
    calls = (spell(scale, "numpyro") for scale in spec.scales)
    lines = [f'numpyro.sample("tau_{k}", dist.{call}),' for k, call in enumerate(calls)]
    return _python(_NUMPYRO, spec, lines)


def _python(template: str, spec: Spec, scales: list[str]) -> str:
    names, eta = _listed(spec.names), literal(spec.eta)
    return template.format(names=names, scales=_indent(scales, 8), q=len(scales), eta=eta)


def _stan_program(
    names: Sequence[str], parameters: list[str], factor: str, priors: list[str]
) -> str:
    return _STAN.format(
        names=_listed(names),
        q=len(names),
        parameters=_indent(parameters, 2),
        factor=factor,
        priors=_indent(priors, 2),
    )


def _listed(names: Sequence[str]) -> str:
    """Quote names for a comment. JSON's escapes keep them on one ASCII line."""
    return ", ".join(map(json.dumps, names))


def _r_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # R reads the same escapes.


def _indent(lines: list[str], spaces: int) -> str:
    return "\n".join(" " * spaces + line for line in lines)
