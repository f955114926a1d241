"""Choose and word the call that shows a function to be wrong."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import typos


def call(name: str, arguments: Sequence[Any]) -> str:
    """Write a call as code."""
    return f"{name}({', '.join('rng' if isinstance(a, dict) else text(a) for a in arguments)})"


def awkwardness(call: Sequence[Any]) -> tuple[bool, bool, int]:
    """Order examples: small ones first, but a size of 1 or two equal sizes can hide a fault."""
    arrays = [arg for arg in call if isinstance(arg, np.ndarray)]
    sizes = {size for array in arrays for size in array.shape}
    return 1 in sizes, len(sizes) == 1, sum(array.size for array in arrays)


def advice(error: str, call: Sequence[Any]) -> str:
    """Put one of NumPy's or Python's common complaints into plain words."""
    if "matmul" in error or "broadcast" in error or "not aligned" in error:
        shapes = ", ".join(str(np.shape(arg)) for arg in call if isinstance(arg, list))
        return f"Two shapes do not fit together. The arrays that I passed have shapes {shapes}."
    if "truth value of an array" in error:
        return "`if`, `and` and `or` need one True or False. For an array, use np.all, & and |."
    if "scale < 0" in error:
        return "An SD is negative. A half-normal draw is the absolute value of a normal one."
    return typos.explain(error.partition("Your line: ")[2], "")


def text(value: Any) -> str:
    """Write a number, or the start of a list of them."""
    if isinstance(value, list):
        items = [text(item) for item in value[:6]]
        if len(value) > 6:
            items.append("...")
        return f"[{', '.join(items)}]"
    return f"{value:.4g}" if isinstance(value, float) else str(value)
