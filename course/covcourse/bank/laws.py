"""Distributions that several questions use, with the words and the code that go with them."""

from dataclasses import dataclass
from math import asin, pi
from typing import Any

import numpy as np
from scipy import special

from covprior import Array

_LEVELS = (np.arange(120) + 0.5) / 120


@dataclass(frozen=True, eq=False)
class ScaleLaw:
    """A family of scale priors. Averaging over its evenly spaced `quantiles` gives a mean."""

    name: str
    wording: str
    sampler: str
    quantiles: Array

    def words(self, size: str) -> str:
        """Describe the prior whose size is the argument with this name."""
        return self.wording.format(size)

    def code(self, size: str) -> str:
        """Return the code for `n` draws from it."""
        return self.sampler.format(size)


HALF_NORMAL = ScaleLaw(
    "half-normal",
    "half-normal with $s$ = `{}`",
    "{} * np.abs(rng.standard_normal(n))",
    special.ndtri((1 + _LEVELS) / 2),
)
EXPONENTIAL = ScaleLaw(
    "exponential", "exponential with mean `{}`", "rng.exponential({}, n)", -np.log(1 - _LEVELS)
)
UNIFORM = ScaleLaw("uniform", "uniform between 0 and `{}`", "rng.uniform(0, {}, n)", _LEVELS)


def within(alpha: float, limit: float) -> float:
    r"""Return :math:`P(|\rho| < \text{limit})` when (rho + 1) / 2 is Beta(alpha, alpha)."""
    return float(special.betainc(0.5, alpha, limit**2))


def shape_for(limit: float, prob: float) -> float:
    """Return the alpha at which `within` gives this probability."""
    return float(special.btdtrib(0.5, prob, limit**2))


def half_normal_size(prior: Any) -> float:
    """Return the s of a half-normal prior."""
    return float(prior.median() / special.ndtri(0.75))


@dataclass(frozen=True)
class ByHand:
    r"""A density of rho that can be integrated on paper: `constant` times `curve`, in LaTeX."""

    alpha: float
    constant: float
    constant_text: str
    constant_code: str
    curve: str
    antiderivative: str
    antiderivative_code: str

    def integral(self, rho: float) -> float:
        """Return the area under the curve, without its constant, from 0 to rho."""
        if self.alpha == 0.5:
            return asin(rho)
        return rho - rho**3 / 3 if self.alpha == 2 else rho - 2 * rho**3 / 3 + rho**5 / 5

    def code(self, rho: float) -> str:
        """Return the code for `integral`."""
        return self.antiderivative_code.format(f"{rho:g}")


BY_HAND = {
    0.5: ByHand(
        0.5,
        1 / pi,
        r"\tfrac1\pi",
        "1 / np.pi",
        r"(1 - \rho^2)^{-1/2}",
        r"\arcsin\rho",
        "np.arcsin({0})",
    ),
    2: ByHand(
        2, 3 / 4, r"\tfrac34", "0.75", r"(1 - \rho^2)", r"\rho - \rho^3/3", "{0} - {0}**3 / 3"
    ),
    3: ByHand(
        3,
        15 / 16,
        r"\tfrac{15}{16}",
        "15 / 16",
        r"(1 - \rho^2)^2",
        r"\rho - 2\rho^3/3 + \rho^5/5",
        "{0} - 2 * {0}**3 / 3 + {0}**5 / 5",
    ),
}
