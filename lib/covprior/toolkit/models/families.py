"""The families of outcome. Each is one record, and no other code tests a family's name."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy import special

from ...support.arguments import HUGE, Array

_LOG_LARGEST = 700.0  # exp overflows a little above this.


def exp(x: Any) -> Array:
    """The exponential function, stopped near the largest float."""
    return np.exp(np.minimum(x, _LOG_LARGEST))


def _log(x: Any) -> Array:
    with np.errstate(divide="ignore"):
        return np.log(np.maximum(x, 0))


class Link(NamedTuple):
    """A link, and its inverse as a function and in each system's code.

    Behind a link to a probability lies a latent variable, which is above zero with that
    probability. `latent` names the Generator's method for its noise, which has this `variance`.
    """

    name: str
    forward: Callable[[Any], Array]
    inverse: Callable[[Any], Array]
    code: Mapping[str, str] = {}
    latent: str = ""
    variance: float = math.nan


IDENTITY = Link("identity", np.asarray, np.asarray)
LOG = Link("log", _log, exp, {"stan": "exp", "pymc": "pm.math.exp", "numpyro": "jnp.exp"})
LOGIT = Link(
    "logit",
    special.logit,
    special.expit,
    {"stan": "inv_logit", "pymc": "pm.math.invlogit", "numpyro": "special.expit"},
    latent="logistic",
    variance=math.pi**2 / 3,
)
PROBIT = Link("probit", special.ndtri, special.ndtr, latent="normal", variance=1.0)
LINKS = {link.name: link for link in (IDENTITY, LOG, LOGIT, PROBIT)}


class Parameter(NamedTuple):
    """A family's parameter besides mu. It has a prior, or a formula and a `link`.

    `default` and `default_intercept` are brms's priors in those two cases, as R text. There
    `spread` is the outcomes' MAD and `min_Y` their least. A parameter whose default is a number
    is fixed unless it has a formula. One that only adds noise adds none at the value `quiet`.
    """

    name: str
    words: str
    link: Link
    default: str | float
    default_intercept: str
    quiet: float | None = None
    may_be_zero: bool = True
    low: float = 0.0
    high: float = math.inf
    below_outcomes: bool = False


class Outcome(NamedTuple):
    """The values that an outcome can take: those over `above`, and up to `most`.

    `trials` and `thresholds` say that those set the largest value. With `labels`, the data
    may name the values in place of numbering them.
    """

    words: str
    above: float = -math.inf
    most: float = math.inf
    whole: bool = False
    labels: bool = False
    trials: bool = False
    thresholds: bool = False

    @property
    def probability(self) -> bool:
        """Whether an audit judges the success probability, and not the outcome."""
        return self.trials or self.most == 1


class Likelihood(NamedTuple):
    """The outcome's distribution in each system.

    It is written in terms of mu, on the scale of its link, the other parameters, on their own
    scales, and `trials` or `thresholds`. With `stan_functions`, Stan takes one row at a time.
    In `python_functions`, xp stands for the array module.
    """

    stan: str
    pymc: str
    numpyro: str
    stan_functions: str = ""
    python_functions: str = ""


class Given(SimpleNamespace):
    """What outcomes depend on: `link`, and an array for each name that a `Likelihood` uses."""


def _inverse(given: Given) -> Array:
    return given.link.inverse(given.mu)


@dataclass(frozen=True, kw_only=True)
class Family:
    """How a linear predictor and a few parameters become an outcome.

    Attributes
    ----------
    name, title : str
        The name in brms, and as a paper spells it.
    likelihoods : mapping
        One for each link, under brms's name for it. The first is the default.
    draw, mean : callable
        A random outcome, and the expected one.
    typical : callable
        The value by which an audit compares groups.
    noise : callable
        The variance that is left within a group, on the link's scale.
    log_scale : bool
        Whether mu is a logarithm, though brms calls the link "identity".
    """

    name: str
    title: str
    outcome: Outcome
    likelihoods: Mapping[str, Likelihood] = field(hash=False)
    draw: Callable[[Given, np.random.Generator], Array]
    noise: Callable[[Given], Any]
    mean: Callable[[Given], Array] = _inverse
    typical: Callable[[Given], Array] = _inverse
    parameters: tuple[Parameter, ...] = ()
    log_scale: bool = False

    def parameter(self, name: str) -> Parameter:
        """Give the record of one of its parameters besides mu."""
        return next(one for one in self.parameters if one.name == name)


SIGMA = Parameter(
    "sigma",
    "residual SD",
    LOG,
    default="student_t(3, 0, spread)",
    default_intercept="student_t(3, 0, spread)",
    quiet=0.0,
)
SHAPE = Parameter(
    "shape",
    "negative binomial's shape",
    LOG,
    default="inv_gamma(0.4, 0.3)",
    default_intercept="student_t(3, 0, 2.5)",
    quiet=HUGE,
    may_be_zero=False,
)
ZI = Parameter(
    "zi",
    "probability of an extra zero",
    LOGIT,
    default="beta(1, 1)",
    default_intercept="logistic(0, 1)",
    high=1.0,
)
NDT = Parameter(
    "ndt",
    "shift (non-decision time)",
    LOG,
    default="uniform(0, min_Y)",
    default_intercept="",
    below_outcomes=True,
)
DISC = Parameter(
    "disc", "discrimination", LOG, default=1.0, default_intercept="normal(0, 1)", may_be_zero=False
)

REAL = Outcome("a number")
POSITIVE = Outcome("above 0", above=0)
COUNT = Outcome("a count", above=-1, whole=True)
BINARY = Outcome("0 or 1", above=-1, most=1, whole=True, labels=True)
SUCCESSES = Outcome("a count of successes, within the trials", above=-1, whole=True, trials=True)
RATING = Outcome(
    "a whole number from 1 to the number of categories",
    above=0,
    whole=True,
    labels=True,
    thresholds=True,
)


def _normal(g: Given, rng: Generator) -> Array:
    y = rng.standard_normal(g.mu.shape)
    y *= g.sigma
    y += g.mu
    return y


def _count(mu: Array, shape: Any, rng: Generator) -> Array:
    """A Poisson count or, given a shape, one whose rate is multiplied by a gamma with mean 1."""
    rate = exp(mu)
    if shape is not None:
        with np.errstate(over="ignore"):
            rate *= rng.standard_gamma(shape, mu.shape) / shape
    if rate.max(initial=0) <= 1e12:
        return rng.poisson(rate).astype(float)
    huge = rate > 1e12  # NumPy refuses such rates. There a normal is as good.
    counts = rng.poisson(np.where(huge, 0, rate)).astype(float)
    mean = np.minimum(rate[huge], exp(math.inf))
    counts[huge] = np.round(rng.normal(mean, np.sqrt(mean)))
    return counts


def _inflated(g: Given, shape: Any, rng: Generator) -> Array:
    """Counts are slow to draw, so draw none where an extra zero stands."""
    y, kept = np.zeros(g.mu.shape), np.flatnonzero(rng.random(g.mu.shape) >= g.zi)
    if shape is not None:
        shape = np.broadcast_to(shape, y.shape).ravel()[kept]
    y.ravel()[kept] = _count(g.mu.ravel()[kept], shape, rng)
    return y


def _count_noise(g: Given) -> Array:
    """The lognormal approximation of Nakagawa, Johnson and Schielzeth (2017)."""
    return np.log1p(exp(-g.mu) + 1 / getattr(g, "shape", math.inf))


def _rating(g: Given, rng: Generator) -> Array:
    """One more than the number of thresholds that a latent variable exceeds."""
    latent = getattr(rng, g.link.latent)(size=g.mu.shape) / g.disc + g.mu
    y = np.ones(g.mu.shape, dtype=np.int16)
    for threshold in g.thresholds:
        y += latent > threshold
    return y.astype(float)


def _mean_rating(g: Given) -> Any:
    return 1 + sum(g.link.inverse(g.disc * (g.mu - threshold)) for threshold in g.thresholds)


_STAN_SHIFTED = """\
real shifted_lognormal_lpdf(real y, real mu, real sigma, real ndt) {
  return y > ndt ? lognormal_lpdf(y - ndt | mu, sigma) : negative_infinity();
}
real shifted_lognormal_rng(real mu, real sigma, real ndt) {
  return ndt + lognormal_rng(mu, sigma);
}"""
_STAN_INFLATED = """\
real zero_inflated_lpmf(int y, real zi, {declared}) {{
  real counted = log1m(zi) + {law}_lpmf(y | {used});
  return y == 0 ? log_sum_exp(log(zi), counted) : counted;
}}
int zero_inflated_rng(real zi, {declared}) {{
  return bernoulli_rng(zi) ? 0 : {law}_rng({used});
}}"""
_STAN_RATING = """\
real rating_lpmf(int y, real mu, vector thresholds, real disc) {{
  return {law}_lpmf(y | disc * mu, disc * thresholds);
}}
int rating_rng(real mu, vector thresholds, real disc) {{
  return {law}_rng(disc * mu, disc * thresholds);
}}"""
_PYTHON_RATING = '''\
def chances(cdf, mu, thresholds, disc):
    """P(y = k) in each row, for k = 0, 1, 2, ... The ratings start at 1."""
    below = cdf(disc * (thresholds[:, None] - mu)).T
    zero = xp.zeros_like(below[:, :1])
    upper = xp.concatenate([zero, below, zero + 1], axis=1)
    return upper - xp.concatenate([zero, zero, below], axis=1)
'''
# The log odds of a probit's probability, which stay exact far out in its tails.
_PROBIT_LOGITS = "special.log_ndtr(mu) - special.log_ndtr(-mu)"

_FAMILIES = [
    Family(
        name="gaussian",
        title="Gaussian",
        outcome=REAL,
        parameters=(SIGMA,),
        draw=_normal,
        noise=lambda g: g.sigma**2,
        likelihoods={
            "identity": Likelihood(
                stan="normal(mu, sigma)",
                pymc="Normal(mu=mu, sigma=sigma)",
                numpyro="Normal(mu, sigma)",
            )
        },
    ),
    Family(
        name="lognormal",
        title="lognormal",
        outcome=POSITIVE,
        parameters=(SIGMA,),
        log_scale=True,
        draw=lambda g, rng: exp(_normal(g, rng)),
        mean=lambda g: exp(g.mu + g.sigma**2 / 2),
        noise=lambda g: g.sigma**2,
        likelihoods={
            "identity": Likelihood(
                stan="lognormal(mu, sigma)",
                pymc="LogNormal(mu=mu, sigma=sigma)",
                numpyro="LogNormal(mu, sigma)",
            )
        },
    ),
    Family(
        name="shifted_lognormal",
        title="shifted lognormal",
        outcome=POSITIVE,
        parameters=(SIGMA, NDT),
        log_scale=True,
        draw=lambda g, rng: g.ndt + exp(_normal(g, rng)),
        mean=lambda g: g.ndt + exp(g.mu + g.sigma**2 / 2),
        typical=lambda g: g.ndt + exp(g.mu),
        noise=lambda g: g.sigma**2,
        likelihoods={
            "identity": Likelihood(
                stan="shifted_lognormal(mu, sigma, ndt)",
                pymc="CustomDist(mu, sigma, ndt, "
                "dist=lambda m, s, shift, size: shift + pm.LogNormal.dist(m, s, size=size))",
                numpyro="TransformedDistribution("
                "dist.LogNormal(mu, sigma), dist.transforms.AffineTransform(ndt, 1.0))",
                stan_functions=_STAN_SHIFTED,
            )
        },
    ),
    Family(
        name="bernoulli",
        title="Bernoulli",
        outcome=BINARY,
        draw=lambda g, rng: 1.0 * (rng.random(g.mu.shape) < g.link.inverse(g.mu)),
        noise=lambda g: g.link.variance,
        likelihoods={
            "logit": Likelihood(
                stan="bernoulli_logit(mu)",
                pymc="Bernoulli(logit_p=mu)",
                numpyro="Bernoulli(logits=mu)",
            ),
            "probit": Likelihood(
                stan="bernoulli(Phi(mu))",
                pymc="Bernoulli(p=pm.math.invprobit(mu))",
                numpyro=f"Bernoulli(logits={_PROBIT_LOGITS})",
            ),
        },
    ),
    Family(
        name="binomial",
        title="binomial",
        outcome=SUCCESSES,
        draw=lambda g, rng: 1.0 * rng.binomial(g.trials, g.link.inverse(g.mu)),
        mean=lambda g: g.trials * g.link.inverse(g.mu),
        noise=lambda g: g.link.variance * np.mean(1 / np.maximum(g.trials, 1)),
        likelihoods={
            "logit": Likelihood(
                stan="binomial(trials, inv_logit(mu))",
                pymc="Binomial(n=trials, logit_p=mu)",
                numpyro="Binomial(trials, logits=mu)",
            ),
            "probit": Likelihood(
                stan="binomial(trials, Phi(mu))",
                pymc="Binomial(n=trials, p=pm.math.invprobit(mu))",
                numpyro=f"Binomial(trials, logits={_PROBIT_LOGITS})",
            ),
        },
    ),
    Family(
        name="poisson",
        title="Poisson",
        outcome=COUNT,
        draw=lambda g, rng: _count(g.mu, None, rng),
        noise=_count_noise,
        likelihoods={
            "log": Likelihood(
                stan="poisson_log(mu)",
                pymc="Poisson(mu=pm.math.exp(mu))",
                numpyro="Poisson(jnp.exp(mu))",
            )
        },
    ),
    Family(
        name="negbinomial",
        title="negative binomial",
        outcome=COUNT,
        parameters=(SHAPE,),
        draw=lambda g, rng: _count(g.mu, g.shape, rng),
        noise=_count_noise,
        likelihoods={
            "log": Likelihood(
                stan="neg_binomial_2_log(mu, shape)",
                pymc="NegativeBinomial(mu=pm.math.exp(mu), alpha=shape)",
                numpyro="NegativeBinomial2(jnp.exp(mu), shape)",
            )
        },
    ),
    Family(
        name="zero_inflated_poisson",
        title="zero-inflated Poisson",
        outcome=COUNT,
        parameters=(ZI,),
        draw=lambda g, rng: _inflated(g, None, rng),
        mean=lambda g: (1 - g.zi) * exp(g.mu),
        noise=_count_noise,
        likelihoods={
            "log": Likelihood(
                stan="zero_inflated(zi, mu)",
                pymc="ZeroInflatedPoisson(psi=1 - zi, mu=pm.math.exp(mu))",
                numpyro="ZeroInflatedDistribution(dist.Poisson(jnp.exp(mu)), gate=zi)",
                stan_functions=_STAN_INFLATED.format(
                    law="poisson_log", declared="real mu", used="mu"
                ),
            )
        },
    ),
    Family(
        name="zero_inflated_negbinomial",
        title="zero-inflated negative binomial",
        outcome=COUNT,
        parameters=(SHAPE, ZI),
        draw=lambda g, rng: _inflated(g, g.shape, rng),
        mean=lambda g: (1 - g.zi) * exp(g.mu),
        noise=_count_noise,
        likelihoods={
            "log": Likelihood(
                stan="zero_inflated(zi, mu, shape)",
                pymc="ZeroInflatedNegativeBinomial(psi=1 - zi, mu=pm.math.exp(mu), alpha=shape)",
                numpyro="ZeroInflatedDistribution("
                "dist.NegativeBinomial2(jnp.exp(mu), shape), gate=zi)",
                stan_functions=_STAN_INFLATED.format(
                    law="neg_binomial_2_log", declared="real mu, real shape", used="mu, shape"
                ),
            )
        },
    ),
    Family(
        name="cumulative",
        title="cumulative ordinal",
        outcome=RATING,
        parameters=(DISC,),
        draw=_rating,
        mean=_mean_rating,
        typical=_mean_rating,
        noise=lambda g: g.link.variance / np.maximum(g.disc, 1 / HUGE) ** 2,
        likelihoods={
            "logit": Likelihood(
                stan="rating(mu, thresholds, disc)",
                pymc="Categorical(p=chances(pm.math.invlogit, mu, thresholds, disc))",
                numpyro="Categorical(chances(special.expit, mu, thresholds, disc))",
                stan_functions=_STAN_RATING.format(law="ordered_logistic"),
                python_functions=_PYTHON_RATING,
            ),
            "probit": Likelihood(
                stan="rating(mu, thresholds, disc)",
                pymc="Categorical(p=chances(pm.math.invprobit, mu, thresholds, disc))",
                numpyro="Categorical(chances(special.ndtr, mu, thresholds, disc))",
                stan_functions=_STAN_RATING.format(law="ordered_probit"),
                python_functions=_PYTHON_RATING,
            ),
        },
    ),
]
FAMILIES = {family.name: family for family in _FAMILIES}
