"""How each target spells a distribution, a number and a name."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..priors.joint import JointPrior
from ..priors.pairwise import PairwisePrior
from ..support.arguments import Distribution
from ..support.distributions import describe, is_frozen, parameters
from ..support.truncated import uncut

# SciPy's name: the spelling in Stan and brms, in PyMC, and in NumPyro. Stan cuts a
# symmetric prior at 0 through the bound on the parameter. No target takes a variance.
_FROM_ZERO = {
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
    "weibull_min": (
        "weibull({c}, {scale})",
        "Weibull(alpha={c}, beta={scale})",
        "Weibull({scale}, {c})",
    ),
}
_SYMMETRIC = {
    "norm": ("normal({loc}, {scale})", "Normal(mu={loc}, sigma={scale})", "Normal({loc}, {scale})"),
    "t": (
        "student_t({df}, {loc}, {scale})",
        "StudentT(nu={df}, mu={loc}, sigma={scale})",
        "StudentT({df}, {loc}, {scale})",
    ),
    "cauchy": (
        "cauchy({loc}, {scale})",
        "Cauchy(alpha={loc}, beta={scale})",
        "Cauchy({loc}, {scale})",
    ),
    "logistic": (
        "logistic({loc}, {scale})",
        "Logistic(mu={loc}, s={scale})",
        "Logistic({loc}, {scale})",
    ),
    "laplace": (
        "double_exponential({loc}, {scale})",
        "Laplace(mu={loc}, b={scale})",
        "Laplace({loc}, {scale})",
    ),
}
_UNIFORM = ("uniform({loc}, {top})", "Uniform(lower={loc}, upper={top})", "Uniform({loc}, {top})")
_BETA = ("beta({a}, {b})", "Beta(alpha={a}, beta={b})", "Beta({a}, {b})")
_COLUMN = {"stan": 0, "brms": 0, "pymc": 1, "numpyro": 2}


class Law(NamedTuple):
    """A target's call, and the bounds of its parameter. `cut` says whether they cut the law."""

    function: str
    arguments: str
    low: float
    high: float
    cut: bool

    def __str__(self) -> str:
        return f"{self.function}({self.arguments})"


class Belief(NamedTuple):
    """The law of one correlation or, if it is `stretched`, of (rho + 1) / 2."""

    pair: tuple[int, int]
    law: Law
    stretched: bool


def spell(dist: Distribution, target: str) -> Law:
    """Return the target's form of a prior, or refuse if it has no exact one."""
    whole = uncut(dist)
    family, given, cut = whole.dist.name, parameters(whole), whole is not dist
    if family in _SYMMETRIC:
        templates = _SYMMETRIC[family]
    elif family == "uniform":
        templates, cut = _UNIFORM, False
        given = {"loc": dist.support()[0], "scale": dist.support()[1] - dist.support()[0]}
    elif family == "beta" and (given["loc"], given["scale"]) == (0, 1):
        templates = _BETA
    elif family in _FROM_ZERO and given["loc"] == 0:
        templates = _FROM_ZERO[family]
    else:
        raise ValueError(
            f"Cannot express the prior {describe(dist)} in {target}. export knows the normal, "
            "Student t, Cauchy, logistic, Laplace and uniform; and, with loc=0, the three half "
            "families, exponential, gamma, inverse gamma, lognormal, Weibull and beta."
        )
    if cut and target == "numpyro" and family not in _SYMMETRIC:
        raise ValueError(f"Cannot express {describe(dist)} in numpyro, which cannot cut it off.")
    scale = given["scale"]
    given |= {"rate": 1 / scale, "mu": math.log(scale), "top": given["loc"] + scale}
    call = templates[_COLUMN[target]].format_map({k: literal(v) for k, v in given.items()})
    function, _, arguments = call[:-1].partition("(")
    low, high = (float(literal(end)) for end in dist.support())
    return Law(function, arguments, low, high, cut)


def known_value(prior: Any) -> float | None:
    """Return the value of a parameter that is fixed, as a number or as a one-point prior."""
    if isinstance(prior, float):
        return prior
    if is_frozen(prior) and prior.support()[0] == prior.support()[1]:
        return float(prior.support()[0])
    return None


def beliefs(corr: PairwisePrior, target: str, edges: bool = False) -> list[Belief]:
    """Spell each belief. With `edges` it may rule values out, as uniform(0, 1) does."""
    found = []
    for pair, dist in corr.pairs.items():
        given = parameters(dist)
        stretched = dist.dist.name == "beta" and (given["loc"], given["scale"]) == (-1, 2)
        law = spell(dist.dist(given["a"], given["b"]) if stretched else dist, target)
        if not stretched and not edges and (law.low > -1 or law.high < 1):
            raise ValueError(
                f"Cannot express the belief {describe(dist)} in {target}: its sampler cannot "
                "respect that hard edge. Use a smooth belief, such as correlation_between gives."
            )
        found.append(Belief(pair, law, stretched))
    return found


def joint_prior(prior: Any, target: str) -> JointPrior:
    """Return a prior that has separate, independent parts; refuse any other."""
    if not isinstance(prior, JointPrior):
        raise ValueError(
            f"Cannot express {type(prior).__name__} in {target}. Export it to stan instead."
        )
    if not prior.independent:
        raise ValueError(
            f"Cannot express scale_dependence or corr_dependence in {target}: its separate "
            "prior statements are independent of each other."
        )
    return prior


def literal(value: float) -> str:
    """Write a number as a real literal, with 12 digits: further ones can differ by system."""
    return repr(float(f"{value:.12g}") + 0.0)


def identifiers(names: Iterable[str]) -> list[str]:
    """Return a different ASCII identifier for each of the user's names."""
    found: list[str] = []
    for name in names:
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        stem = "_".join(re.findall("[A-Za-z0-9]+", plain))
        if not stem[:1].isalpha():
            stem = f"g{stem}"
        word, count = stem, 1
        while word in found:
            count += 1
            word = f"{stem}{count}"
        found.append(word)
    return found


def commented(*texts: str) -> str:
    """Quote users' text for a comment. JSON's escapes keep it on one ASCII line."""
    return ", ".join(map(json.dumps, texts))


def indented(lines: Sequence[str], spaces: int) -> list[str]:
    """Indent the lines that are not empty."""
    return [" " * spaces + line if line else line for line in lines]
