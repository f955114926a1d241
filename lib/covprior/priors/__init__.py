"""Priors on scales, on correlations, and on both together.

The priors themselves are in `covprior`. The names here are for code that handles any prior.
"""

from ..numerics.laws import correlation_law
from ..support.catalogue import CATALOGUE
from ..support.distributions import is_frozen, parameters, require_scale
from .draws import Prior
from .pair_grid import balanced_studies
from .scales import by_name, scaled
from .sliders import lkj_factors, one_pair_factors, rho_likelihood, rho_posterior

__all__ = [
    "CATALOGUE",
    "Prior",
    "balanced_studies",
    "by_name",
    "correlation_law",
    "is_frozen",
    "lkj_factors",
    "one_pair_factors",
    "parameters",
    "require_scale",
    "rho_likelihood",
    "rho_posterior",
    "scaled",
]
