"""How each target spells a scale prior."""

import math

from ..support.arguments import Distribution
from ..support.distributions import describe, parameters

# SciPy's name: the spelling in Stan and brms, in PyMC, and in NumPyro. Stan cuts a
# symmetric prior at 0 through the bound on the parameter. No target takes a variance.
_SPELLINGS = {
    "halfnorm": ("normal(0, {scale})", "HalfNormal(sigma={scale})", "HalfNormal({scale})"),
    "half_t": (
        "student_t({df}, 0, {scale})",
        "HalfStudentT(nu={df}, sigma={scale})",
        "FoldedDistribution(dist.StudentT({df}, 0.0, {scale}))",
    ),
    "halfcauchy": ("cauchy(0, {scale})", "HalfCauchy(beta={scale})", "HalfCauchy({scale})"),
    "expon": ("exponential({rate})", "Exponential(lam={rate})", "Exponential(rate={rate})"),
    "gamma": ("gamma({a}, {rate})", "Gamma(alpha={a}, beta={rate})", "Gamma({a}, rate={rate})"),
    # What NumPyro calls the rate of an inverse gamma is everyone else's scale.
    "invgamma": (
        "inv_gamma({a}, {scale})",
        "InverseGamma(alpha={a}, beta={scale})",
        "InverseGamma({a}, {scale})",
    ),
    "lognorm": ("lognormal({mu}, {s})", "LogNormal(mu={mu}, sigma={s})", "LogNormal({mu}, {s})"),
}
_COLUMN = {"stan": 0, "brms": 0, "pymc": 1, "numpyro": 2}


def spell(dist: Distribution, target: str) -> str:
    """Return the target's call for a scale prior."""
    given = parameters(dist)
    if dist.dist.name not in _SPELLINGS or given["loc"] != 0:
        raise ValueError(
            f"Cannot express the scale prior {describe(dist)} in {target}. export knows the "
            "half-normal, half-t, half-Cauchy, exponential, gamma, inverse gamma and "
            "lognormal, each with loc=0."
        )
    given |= {"rate": 1 / given["scale"], "mu": math.log(given["scale"])}
    template = _SPELLINGS[dist.dist.name][_COLUMN[target]]
    return template.format_map({name: literal(value) for name, value in given.items()})


def literal(value: float) -> str:
    """Write a number as a real literal, with 15 significant digits."""
    return repr(float(f"{value:.15g}"))
