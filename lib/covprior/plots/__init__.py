"""Matplotlib pictures of priors, and a few helpers. Each picture takes an Axes and returns it."""

from .diagrams import cholesky_arrows, eigen_axes, valid_region
from .images import image_tag
from .panels import (
    RHO,
    bin_heights,
    cloud,
    density,
    ellipse,
    groups,
    histogram,
    lines,
    literal,
    marginal,
    plain_log_ticks,
    scale_against_rho,
    shortened,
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
    "RHO",
    "STYLE",
    "bin_heights",
    "cholesky_arrows",
    "cloud",
    "density",
    "eigen_axes",
    "ellipse",
    "groups",
    "histogram",
    "image_tag",
    "lines",
    "literal",
    "marginal",
    "plain_log_ticks",
    "scale_against_rho",
    "shortened",
    "valid_region",
    "valid_slice",
    "written_and_obtained",
]
