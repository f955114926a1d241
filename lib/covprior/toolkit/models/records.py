"""What a family of outcomes is made of. The families themselves are in `families`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ...support.arguments import Array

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
