"""The machinery that all explorers share."""

from .base import Explorer, Result, Try
from .canvas import Canvas, strands
from .controls import Control, Menu, Refused, Slider, between

__all__ = [
    "Canvas",
    "Control",
    "Explorer",
    "Menu",
    "Refused",
    "Result",
    "Slider",
    "Try",
    "between",
    "strands",
]
