"""One figure, redrawn only where it changes."""

import io
from typing import Any, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike
from PIL import Image

from covprior.plots import BLUE, cloud

from ...display import figure

A = TypeVar("A", bound=Artist)


class Canvas:
    """A row of axes. Live artists are drawn on each move, and all else once."""

    def __init__(self, panels: int) -> None:
        self.figure, axes = figure(panels)
        self.axes: list[Axes] = list(np.atleast_1d(axes))
        self._agg = FigureCanvasAgg(self.figure)
        self._live: list[Artist] = []
        self._background: Any = None

    def live(self, artist: A) -> A:
        """Mark an artist as one that `draw` changes."""
        artist.set_animated(True)
        artist.set_in_layout(False)
        self._live.append(artist)
        return artist

    def curve(self, ax: Axes, color: str = BLUE, linestyle: str = "-", **style: Any) -> Line2D:
        """Add an empty live line."""
        return self.live(ax.plot([], [], color=color, linestyle=linestyle, **style)[0])

    def dots(self, ax: Axes, **style: Any) -> Line2D:
        """Add an empty live cloud of points."""
        return self.live(cloud(ax, [], [], **style).lines[-1])

    def axes_changed(self) -> None:
        """Ask for the background to be drawn again, after changing limits or labels."""
        self._background = None
        for ax in self.figure.axes:  # The layout is iterative: start it from the same place.
            if place := ax.get_subplotspec():
                ax.set_subplotspec(place)

    def image(self) -> Image.Image:
        """Return the picture as the artists now stand."""
        if self._background is None:
            self._agg.draw()
            self._background = self._agg.copy_from_bbox(self.figure.bbox)
        self._agg.restore_region(self._background)
        for artist in self._live:
            self.figure.draw_artist(artist)
        return Image.fromarray(np.asarray(self._agg.buffer_rgba())).convert("RGB")

    def jpeg(self) -> bytes:
        """Return the picture as JPEG data, for a move: that takes a fifth of PNG's time."""
        self.image().save(data := io.BytesIO(), format="jpeg", quality=95, subsampling=0)
        return data.getvalue()


def strands(x: ArrayLike, y: ArrayLike) -> np.ndarray:
    """Join the rows of y into the data of one line, which draws faster than many."""
    points = np.array(np.broadcast_arrays(x, y), dtype=float)
    return np.pad(points, [(0, 0), (0, 0), (0, 1)], constant_values=np.nan).reshape(2, -1)
