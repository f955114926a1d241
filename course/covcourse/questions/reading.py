"""Read collected plain data as the kind of answer that a question asks for."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

import covprior as cp
from covprior import Array
from covprior.priors import CATALOGUE, by_name, require_scale

from .collect import BLANK

# A prior is rebuilt outside the sandbox, so only families that are always quick will do.
_FAMILIES = (
    *CATALOGUE,
    *("chi", "chi2", "fisk", "foldcauchy", "foldnorm", "halflogistic", "loguniform"),
    *("lomax", "rayleigh", "triang", "truncnorm"),
)
_MOST_EFFECTS = 50


class Unanswered(Exception):
    """The answer is still the `...` that the sheet came with."""


class Unreadable(Exception):
    """The answer has the wrong form. The message says how, for the learner."""


def numbers(value: Any, shape: tuple[int, ...]) -> Array:
    """Return the answer as an array of the given shape."""
    _require_something(value)
    if isinstance(value, str):
        raise Unreadable(
            "That is text. Write a number such as 0.25, with a decimal point, with no quotes "
            "around it, and not as a percentage."
        )
    leaves = np.array(value, dtype=object).ravel().tolist()
    if leaves and all(leaf == BLANK for leaf in leaves):
        raise Unanswered
    for leaf in leaves:
        if isinstance(leaf, list):
            raise Unreadable("The rows of your answer have different lengths.")
        if not isinstance(leaf, int | float):
            raise Unreadable(f"I need numbers here, but I found {_kind(leaf)}.")
    array = np.array(value, dtype=float)
    if shape == () and array.shape == (2,) and _is_digits(value[1]):
        raise Unreadable(
            "That is two numbers. Python reads a decimal comma, as in 0,5, as a pair: write 0.5."
        )
    if array.shape != shape and not (shape == () and array.size == 1):
        raise Unreadable(
            f"I need {_shaped(shape)}, but this is {_shaped(array.shape)}.{_cause(array, shape)}"
        )
    if np.isnan(array).any():
        raise Unreadable(
            "That has a NaN (not a number). Look for 0/0, or the root or log of a negative number."
        )
    return array.reshape(shape)


def letter(value: Any, options: str) -> str:
    """Return the chosen option as one capital letter."""
    _require_something(value)
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    chosen = value.strip().strip("().:").strip().upper() if isinstance(value, str) else ""
    if len(chosen) != 1 or chosen not in options:
        raise Unreadable(f"Give one letter, in quotes, from {options[0]} to {options[-1]}.")
    return chosen


def design(value: Any, kind: str) -> Any:
    """Rebuild an answer of one of the kinds in `READERS`."""
    _require_something(value)
    reader = READERS[kind]
    found = value.get("type") if isinstance(value, dict) else type(value).__name__
    if found != kind:
        raise Unreadable(f"I need {reader.words}. I found {_kind(value)}.")
    try:
        return reader.rebuild(value)
    except (TypeError, ValueError) as error:
        raise Unreadable(f"I cannot use that. {error}") from None


def _lkj(value: dict[str, Any]) -> cp.LKJ:
    return cp.LKJ(dim=value["dim"], eta=value["eta"])


def _scale(value: dict[str, Any]) -> Any:
    return require_scale(_remembered(json.dumps(value)), "The prior")


@lru_cache(maxsize=64)  # SciPy takes a millisecond to make one, and a class repeats them.
def _remembered(text: str) -> Any:
    return _distribution(json.loads(text))


def _joint_prior(value: dict[str, Any]) -> cp.JointPrior:
    return cp.JointPrior(
        [design(scale, "scale") for scale in value["scales"][:_MOST_EFFECTS]],
        design(value["corr"], "LKJ"),
        scale_dependence=value["scale_dependence"],
        corr_dependence=value["corr_dependence"],
        tied_pair=(int(value["tied_pair"][0]), int(value["tied_pair"][1])),
    )


class StatedModel(NamedTuple):
    """The priors of a `covprior.Model`. `terms` has each group with its effects, sorted."""

    family: str
    centred: bool
    beta: dict[str, Any]
    terms: list[tuple[str, list[str]]]
    scales: dict[tuple[str, str], Any]
    etas: dict[str, float]
    sigma: Any


def _model(value: dict[str, Any]) -> StatedModel:
    terms = value["terms"]
    if len(value["beta"]) + sum(len(term["scales"]) + 1 for term in terms) > _MOST_EFFECTS:
        raise ValueError("The model is much larger than the question's.")
    return StatedModel(
        value["family"],
        value["centred"],
        {name: _number_or_prior(prior) for name, prior in value["beta"].items()},
        sorted((term["group"], list(term["scales"])) for term in terms),
        {(t["group"], name): _scale(prior) for t in terms for name, prior in t["scales"].items()},
        {term["group"]: term["eta"] for term in terms if term["eta"] is not None},
        _number_or_prior(value["sigma"]),
    )


def _number_or_prior(value: Any) -> Any:
    is_prior = isinstance(value, dict) and value["type"] == "scale"
    return _remembered(json.dumps(value)) if is_prior else value


class Reader(NamedTuple):
    """How to speak of one kind of answer, and how to rebuild it from plain data."""

    words: str
    rebuild: Callable[[Any], Any]


READERS = {
    "LKJ": Reader("an LKJ prior, as made by cp.LKJ(dim=..., eta=...)", _lkj),
    "JointPrior": Reader("a joint prior, as made by cp.JointPrior(...)", _joint_prior),
    "scale": Reader("a scale prior, as made by cp.half_normal(...) and the like", _scale),
    "Model": Reader("a whole model, as made by cp.Model(...)", _model),
    "str": Reader("text, in quotes", str),
    "float": Reader("one number, without quotes", float),
    "list": Reader("a list of numbers", lambda value: numbers(value, (len(value),))),
}


def _distribution(value: dict[str, Any]) -> Any:
    family, given, (points, probs) = value["family"], value["given"], value["points"]
    if points:
        return cp.discrete(np.add(points, given["loc"]), probs)
    if family not in _FAMILIES:
        raise ValueError(f"Use one of these families: {', '.join(_FAMILIES)}.")
    return by_name(family, **given)


def _require_something(value: Any) -> None:
    if value == BLANK:
        raise Unanswered
    if value is None:
        raise Unreadable("That is None. Is a `return` missing, or did you use `print`?")


def _is_digits(value: Any) -> bool:
    return isinstance(value, float) and value >= 0 and value.is_integer()


def _cause(array: Array, shape: tuple[int, ...]) -> str:
    """Say what commonly gives this wrong shape."""
    if len(shape) == 2 and array.shape == shape[::-1]:
        return " Its rows and columns are swapped."
    if array.ndim > len(shape) and array.size == np.prod(shape):
        return " It has one pair of brackets too many."
    if len(shape) == array.ndim == 1 and array.size > shape[0] and (array % 1 == 0).all():
        return " Python reads a decimal comma, as in 0,5, as two numbers: write 0.5."
    return ""


def _shaped(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single value"


def _kind(value: Any) -> str:
    if not isinstance(value, dict):
        kinds = {str: "text", list: "a list", float: "a number", bool: "True or False"}
        return kinds.get(type(value), "None")
    if value["type"] in READERS:
        return READERS[value["type"]].words
    if value == BLANK:
        return "a `...` that is still to be filled in"
    return f"this kind of object: {value.get('name')}"
