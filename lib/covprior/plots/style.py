"""One look for every figure, and its way into a page.

The colours are Okabe and Ito's, safe for colour blindness.
"""

from __future__ import annotations

import base64
import io
from html import escape
from typing import Any

from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

BLUE, RED, GREEN, PURPLE, ORANGE = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"
# A prior is blue, and those beside it follow in order. Green is for a posterior, grey for data.
COLOURS = [BLUE, RED, PURPLE, ORANGE, GREEN]
GREY, PALE = "#555555", "#E6E6E6"

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(
        color=COLOURS, linestyle=["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1))]
    ),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 12,
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.06,
    "figure.constrained_layout.use": True,
    "figure.dpi": 100,
    "figure.facecolor": "white",
    "font.size": 11.5,
    "legend.fontsize": 10.5,
    "legend.frameon": False,
    "lines.linewidth": 2,
}


class Picture(Figure):
    """A figure that a notebook shows, with its `alt` text, whether or not pyplot is in use."""

    alt = ""

    def _repr_html_(self) -> str:
        return image_tag(self, self.alt)


def image_tag(picture: Figure | bytes, alt: str) -> str:
    """Return an HTML image, with alt text, of a figure or of PNG data."""
    if isinstance(picture, Figure):
        buffer = io.BytesIO()
        picture.savefig(buffer, format="png", metadata={"Software": None})
        picture = buffer.getvalue()
    data = base64.b64encode(picture).decode()
    return f'<img alt="{escape(alt)}" src="data:image/png;base64,{data}" style="max-width: 100%">'
