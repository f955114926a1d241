"""A fit's draws under brms's names, once it is clear that they belong to this model."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...support.arguments import Array
from ...support.distributions import known_value
from ...support.labels import listed
from ..export.names import stan_names
from ..models.families import FAMILIES
from ..models.specification import Specification
from ..models.unknowns import Unknown
from .columns import CHAINS, numbers, read_columns
from .marginals import Values, supports

LEAST_DRAWS = 100
MOST_RHAT = 1.05
_EXPORT = 'In R, save them with write.csv(as_draws_df(fit), "draws.csv"), and give that path.'
_FAMILY = {one.name for family in FAMILIES.values() for one in family.parameters} | {"nu", "phi"}


def read_draws(model: Specification, draws: Any) -> tuple[Values, Values]:
    """Return the draws of the model's unknowns, and of `lprior`, `.chain` and other numbers."""
    columns = _renamed(model, read_columns(draws))
    fixed = {name: low for name, (low, high) in supports(model).items() if low == high}
    wanted = [name for name in reported(model, columns) if name not in fixed]
    _require_names(model, columns, wanted, fixed)

    centred = [one.sampled_name for one in model.unknowns if one.centred]
    own = [name for name in [*wanted, *fixed, *centred, "lprior", ".chain"] if name in columns]
    found = {name: numbers(columns[name], name) for name in own}
    if len({len(values) for values in found.values()}) != 1:
        raise ValueError("The parameters have different numbers of draws.")
    filled = ~np.isnan(list(found.values())).all(axis=0)  # A spreadsheet can add blank rows.
    found = {name: values[filled] for name, values in found.items()}
    if filled.sum() < LEAST_DRAWS:
        raise ValueError(f"There are only {filled.sum()} draws. It takes {LEAST_DRAWS} or more.")
    for name, x in found.items():
        if not np.isfinite(x).all():
            raise ValueError(f"Draw {np.argmin(np.isfinite(x)) + 1} of {name} is missing.")

    rest: Values = {name: found.pop(name) for name in ("lprior", ".chain") if name in found}
    if model.design is None:  # Their priors are part of lprior, though we have not read them.
        others = [name for name in columns if name not in own and re.match(r"[A-Za-z]", name)]
        others = [name for name in others if not name.endswith("__") and ":" not in name]
        rest |= {name: numbers(columns[name], name)[filled] for name in others}
    _require_supports(model, found, fixed)
    values = {name: np.full(filled.sum(), value) for name, value in fixed.items()} | found
    _add_intercepts(model, values)
    if ".chain" in rest:
        _require_mixing({name: values[name] for name in wanted}, rest[".chain"])
    return values, rest


def reported(model: Specification, columns: Mapping[str, Any]) -> list[str]:
    """List brms's names: the fixed effects and correlations, which papers lead with, come first."""
    names = [one.name for one in model.of_kind("b", "threshold")]
    if model.design is None:
        names = [name for name in columns if name.startswith(("b_", "bs_", "bsp_"))]
    for term in model.terms:
        names += term.correlation_names()
    for term in model.terms:
        scaled = [k for k, name in enumerate(term.names) if name not in term.unscaled]
        names += map(term.scale_name, scaled)
    return [*names, *model.parameters]


def at_means(model: Specification, one: Unknown, values: Values) -> Array:
    """Move an intercept or a threshold to where the fixed predictors are at their means."""
    X = model.whole.predictors[one.parameter].X
    slopes = [b for b in model.of_kind("b") if b.parameter == one.parameter and b.name != one.name]
    shift = sum(X[:, b.place].mean() * values[b.name] for b in slopes)
    return values[one.name] + (-shift if one.kind == "threshold" else shift)


def largest_rhat(values: Values, chain: Array) -> tuple[float, str]:
    """Return the worst rank-normalised split R-hat, and whose it is."""
    from arviz_stats.base import array_stats

    rows = [np.flatnonzero(chain == label) for label in np.unique(chain)]
    length = min(map(len, rows))
    if len(rows) < 2 or length < 20:
        return 1.0, ""
    index = np.array([own[:length] for own in rows])
    return max((float(array_stats.rhat(x[index])), name) for name, x in values.items())


def _renamed(model: Specification, columns: dict[str, Any]) -> dict[str, Any]:
    """Undo the spelling that fits best: that of Stan, of its CSV files, or of R's read.csv."""
    names = [*reported(model, {}), *(one.sampled_name for one in model.unknowns if one.centred)]
    stan = stan_names(model)
    spellings = [
        {name: name for name in names},
        {stan.get(name, name): name for name in names},
        {stan.get(name, name).replace("[", ".").rstrip("]"): name for name in names},
        {re.sub(r"\W", ".", name): name for name in names},
    ]
    best = max(spellings, key=lambda spelling: len(spelling.keys() & columns.keys()))
    best |= dict.fromkeys(CHAINS, ".chain")
    return {best.get(name, name): column for name, column in columns.items()}


def _require_names(
    model: Specification, columns: Mapping[str, Any], wanted: list[str], fixed: Mapping[str, float]
) -> None:
    starts = ("b_", "bs_", "bsp_", "sd_", "sds_", "cor_", "rescor_")
    theirs = [name for name in columns if name.startswith(starts) or name in _FAMILY]
    if not columns.keys() & wanted:
        if {"Estimate", "Est.Error", "rhat", "Rhat", "r_hat", "R_hat"} & columns.keys():
            raise ValueError(f"This is a summary of a fit, and not its draws. {_EXPORT}")
        if len(columns) == 1 and re.search("[;\t]", next(iter(columns))):
            raise ValueError("The file was read as one column. Give its path as draws instead.")
        if not theirs:
            raise ValueError(
                f"These are not draws of this model: it needs {listed(wanted, 4)}, and the "
                f"columns are {listed([name[:30] for name in columns], 6)}. {_EXPORT}"
            )
    if model.design is None:
        theirs = [name for name in theirs if name.startswith(("sd_", "cor_", "rescor_"))]
    missing = [name for name in wanted if name not in columns]
    extra = [name for name in theirs if name not in wanted and name not in fixed]
    if missing or extra:
        faults = [f"they lack {listed(missing, 6)}"] * bool(missing)
        faults += [f"they have {listed(extra, 6)}, which it has not"] * bool(extra)
        raise ValueError(
            f"These are draws of another model: {', and '.join(faults)}. Check the formula, the "
            "family, and each factor's reference level."
        )


def _require_supports(model: Specification, found: Values, fixed: Mapping[str, float]) -> None:
    for name, (low, high) in supports(model).items():
        if (values := found.get(name)) is None:
            continue
        slack = 1e-4 * abs(values).max()  # For the rounding in a file.
        outside = values[(values < low - slack) | (values > high + slack)]
        if len(outside):
            allowed = f"is fixed at {low:g}" if name in fixed else f"lies from {low:g} to {high:g}"
            raise ValueError(
                f"These draws were made under another prior: {name} {allowed} in this model, "
                f"and one draw is {outside[0]:g}."
            )
        if name not in fixed and np.ptp(values) == 0:
            raise ValueError(f"{name} is {values[0]:g} in every draw, but the model estimates it.")
        found[name] = values.clip(np.nextafter(low, high), np.nextafter(high, low))


def _add_intercepts(model: Specification, values: Values) -> None:
    """Older brms does not save a centred intercept. Where it does, it shows the data's means."""
    for one in model.unknowns:
        if not one.centred:
            continue
        ours = at_means(model, one, values)
        theirs = values.setdefault(one.sampled_name, ours)
        slack = 0.1 * ours.std() + 1e-4 * abs(values[one.name]).max()
        is_free = known_value(one.prior) is None
        if is_free and model.whole.response.y is not None and abs(ours - theirs).mean() > slack:
            raise ValueError(
                f"These draws come from other data: their {one.sampled_name} and {one.name} imply "
                "other means for the predictors. Give the model the rows and the coding that "
                "were fitted."
            )


def _require_mixing(values: Values, chain: Array) -> None:
    rhat, name = largest_rhat(values, chain)
    if rhat > MOST_RHAT:
        raise ValueError(
            f"The chains have not converged: R-hat is {rhat:.2f} for {name}. Run them for "
            "longer, and leave out the warm-up draws."
        )
