"""Covariance and correlation matrices: how they are built, and which ones exist.

The functions for users are in `covprior`. The names here are for code that draws pictures.
"""

from . import geometry
from .covariance import rescale

__all__ = ["geometry", "rescale"]
