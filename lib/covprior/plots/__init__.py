"""Matplotlib pictures of priors. Each function takes an Axes and returns it."""

from .diagrams import cholesky_arrows, eigen_axes, valid_region
from .panels import (
    cloud,
    density,
    ellipse,
    groups,
    histogram,
    lines,
    marginal,
    scale_against_rho,
    valid_slice,
    written_and_obtained,
)
from .style import BLUE, GREEN, GREY, PALE, RED, STYLE

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "PALE",
    "RED",
    "STYLE",
    "cholesky_arrows",
    "cloud",
    "density",
    "eigen_axes",
    "ellipse",
    "groups",
    "histogram",
    "lines",
    "marginal",
    "scale_against_rho",
    "valid_region",
    "valid_slice",
    "written_and_obtained",
]
