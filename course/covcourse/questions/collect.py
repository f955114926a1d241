"""Turn a learner's answer into plain data that JSON can carry. No right answer lives here."""

import contextlib
import os
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from types import FrameType
from typing import Any

import numpy as np

import covprior as cp
from covprior.priors import is_frozen, parameters

BLANK = {"type": "blank"}
MAX_SIZE = 10_000
# Watching for calls to covprior slows a long loop severalfold, and its first turns show them.
_WATCHED_CALLS = 20_000


def collect(
    namespace: Mapping[str, Any], name: str, calls: Sequence[Sequence[Any]] | None
) -> dict[str, Any]:
    """Return the value of `name` or, given `calls`, its results on those arguments."""
    answer = namespace.get(name, ...)
    if calls is None or not callable(answer):
        return {"value": plain(answer)}
    results: list[Any] = []
    used_library, watched = False, 0
    previous = sys.gettrace()

    def watch(frame: FrameType, event: str, arg: object) -> None:
        nonlocal used_library, watched
        used_library |= str(frame.f_globals.get("__name__")).startswith("covprior.")
        if (watched := watched + 1) > _WATCHED_CALLS:
            sys.settrace(previous)

    for call in calls:
        given, watched = arguments(call), 0
        try:
            with (
                open(os.devnull, "w", encoding="utf-8", errors="replace") as nowhere,
                contextlib.redirect_stdout(nowhere),
                warnings.catch_warnings(action="ignore"),
            ):
                sys.settrace(watch)
                try:
                    result = answer(*given)
                finally:
                    sys.settrace(previous)
        except (ValueError, IndexError) as error:
            # Shapes may fit on other inputs, and the results there tell which mistake it is.
            results.append({"type": "error", "text": _explain(error, answer)})
        except (Exception, SystemExit) as error:
            return {"results": results, "error": _explain(error, answer)}
        else:
            results.append(plain(result))
    return {"results": results, "library": used_library}


def arguments(call: Sequence[Any]) -> list[Any]:
    """Make fresh arguments: a list becomes an array, and {"seed": k} a generator."""
    return [
        np.random.default_rng(arg["seed"])
        if isinstance(arg, dict)
        else np.array(arg, dtype=float)
        if isinstance(arg, list)
        else arg
        for arg in call
    ]


def plain(value: Any, depth: int = 0) -> Any:
    """Return numbers, text, lists or a description of a prior."""
    if value is ...:
        return BLANK
    if value is None or isinstance(value, bool | np.bool_):
        return None if value is None else bool(value)
    if isinstance(value, str):
        return str(value[:MAX_SIZE])
    if isinstance(value, Real | Decimal):
        return float(value) if not isinstance(value, int) or abs(value) < 1e308 else float("inf")
    if isinstance(value, cp.Share):  # An audit's finding stands for its value.
        return value.value
    if isinstance(value, cp.LKJ):
        return {"type": "LKJ", "dim": value.dim, "eta": value.eta}
    if isinstance(value, cp.JointPrior):
        options = ("scales", "corr", "scale_dependence", "corr_dependence", "tied_pair")
        return {"type": "JointPrior"} | {key: plain(getattr(value, key)) for key in options}
    if isinstance(value, cp.Model):
        return _plain_model(value)
    if is_frozen(value):
        points = plain([getattr(value.dist, "xk", []), getattr(value.dist, "pk", [])])
        given = {key: plain(number) for key, number in parameters(value).items()}
        return {"type": "scale", "family": value.dist.name, "given": given, "points": points}
    if hasattr(value, "__array__") and not isinstance(value, type):
        if (size := np.size(value)) > MAX_SIZE:
            return {"type": "other", "name": f"array of {size:,} numbers"}
        return plain(np.asarray(value).tolist(), depth + 1) if depth < 6 else None
    if isinstance(value, list | tuple) and depth < 6 and len(value) <= MAX_SIZE:
        return [plain(item, depth + 1) for item in value]
    return {"type": "other", "name": type(value).__name__}


def _plain_model(model: cp.Model) -> dict[str, Any]:
    """A model's priors, without its data. `eta` is None unless a term has a plain LKJ prior."""
    terms = []
    for term in model.terms:
        prior, eta = term.prior, None
        if not isinstance(prior, cp.JointPrior):
            return {"type": "other", "name": f"Model with a {type(prior).__name__} prior"}
        if prior.dim > 1 and prior.independent and isinstance(prior.corr, cp.LKJ):
            eta = prior.corr.eta
        scales = dict(zip(term.names, map(plain, prior.scales), strict=True))
        terms.append({"group": term.group, "scales": scales, "eta": eta})
    return {
        "type": "Model",
        "family": model.family,
        "centred": model.centred,
        "beta": {name: plain(prior) for name, prior in model.beta.items()},
        "terms": terms,
        "sigma": plain(model.parameters.get("sigma")),
    }


def _explain(error: BaseException, function: Callable[..., Any]) -> str:
    """Name the error, and the last line of the learner's own code that it passed through."""
    own = getattr(function, "__globals__", None)
    frames = [pair for pair in traceback.walk_tb(error.__traceback__) if pair[0].f_globals is own]
    lines = [frame.line for frame in traceback.StackSummary.extract(iter(frames)) if frame.line]
    where = f"\nYour line: {lines[-1][:200]}" if lines else ""
    return f"{type(error).__name__}: {str(error)[:300]}{where}"
