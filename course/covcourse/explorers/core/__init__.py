"""The machinery that all explorers share."""

from .base import Explorer
from .canvas import Canvas, strands
from .controls import Control, Menu, Refused, Slider, between
from .tries import Result, Sweep, Try

__all__ = [
    "Canvas",
    "Control",
    "Explorer",
    "Menu",
    "Refused",
    "Result",
    "Slider",
    "Sweep",
    "Try",
    "between",
    "strands",
]
