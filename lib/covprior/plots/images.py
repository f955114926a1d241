"""Figures as pictures in a web page."""

from __future__ import annotations

import base64
import io
from html import escape

from matplotlib.figure import Figure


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
