"""Priors on scales, on correlations, and on both together.

The priors themselves are in `covprior`. The names here are for code that handles any prior.
"""

from ..numerics.marginal import correlation_law
from ..support.distributions import describe, is_frozen, parameters, require_scale
from .draws import Prior
from .smooth import lkj_factors

__all__ = [
    "Prior",
    "correlation_law",
    "describe",
    "is_frozen",
    "lkj_factors",
    "parameters",
    "require_scale",
]
