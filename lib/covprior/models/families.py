"""The families of outcome. Each is one record, and no other code tests a family's name."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ..support.arguments import Array

_LOG_LARGEST = 700.0  # exp overflows a little above this.


class Given(NamedTuple):
    """What an outcome depends on: the linear predictor, sigma or shape, and the trials."""

    linear: Array
    dispersion: Any = None
    trials: Any = None


class Likelihood(NamedTuple):
    """The outcome's distribution in each system, in terms of mu, sigma, shape and trials."""

    stan: str
    pymc: str
    numpyro: str


@dataclass(frozen=True)
class Family:
    """How a linear predictor becomes an outcome, with brms's default link.

    Attributes
    ----------
    title : str
        The name as a paper spells it.
    link : {"identity", "log", "logit"}
        For the lognormal, the link to its median.
    inverse : callable
        From the link scale to the outcome's own.
    mean, draw : callable
        The expected outcome, and a random one.
    noise : callable
        The variance that is left within a group, on the link scale. For a logit that is
        the logistic's pi^2 / 3. For counts it is the lognormal approximation of Nakagawa,
        Johnson and Schielzeth (2017), which needs the mean count.
    dispersion : str
        The name of the family's own parameter, if it has one.
    judged : (low, high)
        The range of what an audit judges: the outcome or, with a logit, its probability.
    """

    name: str
    title: str
    link: str
    inverse: Callable[[Array], Array]
    mean: Callable[[Given], Array]
    draw: Callable[[Given, np.random.Generator], Array]
    noise: Callable[[Given], Any]
    likelihood: Likelihood
    dispersion: str = ""
    judged: tuple[float, float] = (0, math.inf)
    counts: bool = False
    trials: bool = False

    @property
    def judges_probability(self) -> bool:
        """Whether an audit judges the success probability, and not the outcome."""
        return self.link == "logit"

    def __reduce__(self) -> tuple[Any, ...]:
        return find_family, (self.name,)


def _exp(x: Array) -> Array:
    capped = np.minimum(x, _LOG_LARGEST)
    return np.exp(capped, out=capped)


def _normal(given: Given, rng: np.random.Generator) -> Array:
    y = rng.standard_normal(given.linear.shape)
    y *= given.dispersion
    y += given.linear
    return y


def _poisson(rate: Array, rng: np.random.Generator) -> Array:
    """NumPy refuses huge rates. There a normal is as good."""
    huge = rate > 1e12
    counts = rng.poisson(np.where(huge, 0, rate)).astype(float)
    counts[huge] = np.round(rng.normal(rate[huge], np.sqrt(rate[huge])))
    return counts


def _negative_binomial(given: Given, rng: np.random.Generator) -> Array:
    """A Poisson whose rate is multiplied by a gamma variable with mean 1."""
    factor = rng.standard_gamma(given.dispersion, given.linear.shape) / given.dispersion
    with np.errstate(divide="ignore"):
        return _poisson(_exp(given.linear + np.log(factor)), rng)


_FAMILIES = [
    Family(
        "gaussian",
        title="Gaussian",
        link="identity",
        inverse=lambda linear: linear,
        mean=lambda g: g.linear,
        draw=_normal,
        noise=lambda g: g.dispersion**2,
        likelihood=Likelihood(
            "normal(mu, sigma)", "Normal(mu=mu, sigma=sigma)", "Normal(mu, sigma)"
        ),
        dispersion="sigma",
        judged=(-math.inf, math.inf),
    ),
    Family(
        "lognormal",
        title="lognormal",
        link="log",
        inverse=_exp,
        mean=lambda g: _exp(g.linear + g.dispersion**2 / 2),
        draw=lambda g, rng: _exp(_normal(g, rng)),
        noise=lambda g: g.dispersion**2,
        likelihood=Likelihood(
            "lognormal(mu, sigma)", "LogNormal(mu=mu, sigma=sigma)", "LogNormal(mu, sigma)"
        ),
        dispersion="sigma",
    ),
    Family(
        "bernoulli",
        title="Bernoulli",
        link="logit",
        inverse=special.expit,
        mean=lambda g: special.expit(g.linear),
        draw=lambda g, rng: 1.0 * (rng.random(g.linear.shape) < special.expit(g.linear)),
        noise=lambda g: math.pi**2 / 3,
        likelihood=Likelihood(
            "bernoulli_logit(mu)", "Bernoulli(logit_p=mu)", "Bernoulli(logits=mu)"
        ),
        judged=(0, 1),
        counts=True,
    ),
    Family(
        "binomial",
        title="binomial",
        link="logit",
        inverse=special.expit,
        mean=lambda g: g.trials * special.expit(g.linear),
        draw=lambda g, rng: 1.0 * rng.binomial(g.trials, special.expit(g.linear)),
        noise=lambda g: math.pi**2 / 3,
        likelihood=Likelihood(
            "binomial(trials, inv_logit(mu))",
            "Binomial(n=trials, logit_p=mu)",
            "Binomial(trials, logits=mu)",
        ),
        judged=(0, 1),
        counts=True,
        trials=True,
    ),
    Family(
        "poisson",
        title="Poisson",
        link="log",
        inverse=_exp,
        mean=lambda g: _exp(g.linear),
        draw=lambda g, rng: _poisson(_exp(g.linear), rng),
        noise=lambda g: np.log1p(_exp(-g.linear)),
        likelihood=Likelihood(
            "poisson_log(mu)", "Poisson(mu=pm.math.exp(mu))", "Poisson(jnp.exp(mu))"
        ),
        counts=True,
    ),
    Family(
        "negbinomial",
        title="negative binomial",
        link="log",
        inverse=_exp,
        mean=lambda g: _exp(g.linear),
        draw=_negative_binomial,
        noise=lambda g: np.log1p(_exp(-g.linear) + 1 / g.dispersion),
        likelihood=Likelihood(
            "neg_binomial_2_log(mu, shape)",
            "NegativeBinomial(mu=pm.math.exp(mu), alpha=shape)",
            "NegativeBinomial2(jnp.exp(mu), shape)",
        ),
        dispersion="shape",
        counts=True,
    ),
]
FAMILIES = {family.name: family for family in _FAMILIES}


def find_family(text: str) -> Family:
    """Return a family by its name, or by R's call such as ``bernoulli(link = "logit")``."""
    call = r"""(\w+)(?:\((?:(?:link=)?["']?(\w+)["']?)?\))?"""
    found = re.fullmatch(call, "".join(str(text).split()))
    if not found or found[1] not in FAMILIES:
        raise ValueError(f"family must be one of {', '.join(FAMILIES)}, not {text!r}.")
    family = FAMILIES[found[1]]
    # brms names the link to the normal's mean, for both families that have a sigma.
    default = "identity" if family.dispersion == "sigma" else family.link
    if found[2] not in (None, default):
        raise ValueError(f"The {family.name} family takes the {default} link only, not {found[2]}.")
    return family
