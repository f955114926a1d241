"""The one gate for draws: a converged, unweighted sample of this model, under brms's names."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ...support.distributions import known_value
from ...support.labels import listed
from ..export.spellings import stan_names, term_keys
from ..models.families import FAMILIES
from ..models.specification import Specification
from .columns import PARAMETERS, Saved, numbers, read_columns
from .densities import RECORDS, Values, at_means, supports

LEAST_DRAWS = 100
MOST_DIVERGENT, MOST_RHAT = 0.005, 1.05
STRICT_RHAT, STRICT_ESS = 1.01, 400
_FAMILY = {one.name for family in FAMILIES.values() for one in family.parameters} | {"nu", "phi"}
_ALIASES = {"chain__": ".chain", "chain": ".chain", "diverging": "divergent__"}
_APPROXIMATE = {"lp_approx__", "log_g__", "log_q__"}  # From Pathfinder, ADVI and Laplace.
# A group's label in r_g[label,effect], as brms, a file of CmdStan's and R's read.csv spell it.
_LEVEL = r"(?:\[(.*),[^,]*\]|\.(\d+)\.\d+|\.(.*)\.Intercept\.)"

_EXPORT = 'In R, save them with write.csv(as_draws_df(fit), "draws.csv"), and give that path.'
_CONTRASTS = (
    "Contrasts that were set on the data in R are not saved with them. If the fit had some for a "
    "factor f, give the data a column of numbers for each, named as in the draws, and write "
    "(f1 + f2) in place of f."
)
_IMPUTED = "If the draws pool fits to several imputed data sets, give one fit and its data."
_BAMBI = (
    "These are Bambi's names. Its group effects are uncorrelated, so write the model with || and "
    "with the priors that Bambi prints. Then give the draws as a dict under brms's names, such as "
    '{"b_x": fit.posterior["x"], "sd_g__x": fit.posterior["x|g_sigma"], ..., "diverging": '
    'fit.sample_stats["diverging"]}. This model needs '
)


class Sample(NamedTuple):
    """The draws of a model's unknowns, chain after chain, and of what was saved beside them."""

    values: Values
    rest: Values
    system: str


class Unconverged(ValueError):
    """Chains that do not stand for the posterior."""


def read_draws(model: Specification, draws: Any, strict: bool = False) -> Sample:
    """Read draws in any form, and refuse those that would give wrong intervals.

    Our own fits can simply be run for longer, so they are held to the `strict` limits.
    """
    saved = read_columns(draws)
    _require_plain_sample(saved)
    columns = _renamed(model, saved.columns)
    fixed = {name: low for name, (low, high) in supports(model).items() if low == high}
    wanted = [name for name in reported(model, columns) if name not in fixed]
    _require_some_names(columns, wanted)
    _require_same_names(model, columns, wanted, fixed)
    _require_same_groups(model, saved.names)

    centred = [one.sampled_name for one in model.unknowns if one.centred]
    own = [name for name in [*wanted, *fixed, *centred] if name in columns]
    records = [name for name in RECORDS if name in columns]
    unread = [] if model.design else _unread(columns, own + records)
    found = _in_order(columns, own + records, unread)
    rest = {name: found.pop(name) for name in records + unread}
    _require_supports(model, found, fixed)
    _require_convergence({name: found[name] for name in wanted}, rest, strict)
    n = len(found[wanted[0]])
    values = {name: np.full(n, value) for name, value in fixed.items()} | found
    _add_intercepts(model, values)
    return Sample(values, rest, saved.system)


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


def _require_plain_sample(saved: Saved) -> None:
    if ".log_weight" in saved.columns:
        raise ValueError("These draws have weights, in .log_weight. Give the fit's own draws.")
    if saved.unsampled or _APPROXIMATE & saved.columns.keys():
        raise ValueError(
            "These draws come from a variational or other approximation, whose intervals can be "
            "far too narrow. Fit the model by MCMC, and give all that the sampler returns."
        )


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
    best |= _ALIASES
    return {best.get(name, name): column for name, column in columns.items()}


def _is_parameter(name: str) -> bool:
    return name.startswith(PARAMETERS) or name in _FAMILY


def _require_some_names(columns: Mapping[str, Any], wanted: list[str]) -> None:
    """Refuse a table that does not hold draws under brms's names at all."""
    if set(wanted) - columns.keys() and any(re.search(r"\|.+_sigma", name) for name in columns):
        raise ValueError(f"{_BAMBI}{listed(wanted)}.")
    if len(columns) == 1 and re.search("[;\t]", next(iter(columns))):
        raise ValueError("The file was read as one column. Give its path as draws instead.")
    if any(map(_is_parameter, columns)):
        return
    if {"Estimate", "Est.Error", "rhat", "Rhat", "r_hat", "R_hat"} & columns.keys():
        raise ValueError(f"This is a summary of a fit, and not its draws. {_EXPORT}")
    raise ValueError(
        f"These are not draws of this model: it needs {listed(wanted, 4)}, and the "
        f"columns are {listed([name[:30] for name in columns], 6)}. {_EXPORT}"
    )


def _require_same_names(
    model: Specification, columns: Mapping[str, Any], wanted: list[str], fixed: Mapping[str, float]
) -> None:
    extra = [name for name in columns if _is_parameter(name) and name not in (*wanted, *fixed)]
    if model.design is None:
        extra = [name for name in extra if name.startswith(("sd_", "cor_", "rescor_"))]
    faults, advice = [], "Check the formula, the family, and each factor's reference level."
    if missing := [name for name in wanted if name not in columns]:
        faults.append(f"they lack {listed(missing, 6)}")
    if extra:
        faults.append(f"they have {listed(extra, 6)}, which it has not")
    if missing and any(re.search(r"(\D1|\.L)$", name) for name in extra):
        advice = f"{_CONTRASTS} {advice}"  # R numbers its contrasts, or calls the first .L.
    if faults:
        raise ValueError(f"The draws do not match the model: {', and '.join(faults)}. {advice}")


def _require_same_groups(model: Specification, names: list[str]) -> None:
    effects = [name for name in names if name.startswith("r_")]
    for term, key in zip(model.terms, term_keys(model), strict=True):
        column = re.compile(rf"r_(?:{re.escape(term.group)}|{key})(?:__\w+)?{_LEVEL}")
        levels = {"".join(found.groups("")) for found in map(column.fullmatch, effects) if found}
        if levels and len(levels) != len(term.labels):
            raise ValueError(
                f"The draws have effects for {len(levels):,} levels of {term.group}, and the "
                f"model's data have {len(term.labels):,}. Give the model the rows that were "
                "fitted, and keep either all of the columns r_... or none."
            )


def _unread(columns: Mapping[str, Any], read: list[str]) -> list[str]:
    """List the parameters whose priors are part of lprior, though we have not read them."""
    names = [name for name in columns if name not in read and re.match(r"[A-Za-z]", name)]
    return [name for name in names if not name.endswith("__") and ":" not in name]


def _in_order(columns: Mapping[str, Any], needed: list[str], others: list[str]) -> Values:
    """Return columns as numbers, one chain after another, and without a spreadsheet's blanks."""
    found = {name: numbers(columns[name], name) for name in needed + others}
    if len({len(values) for values in found.values()}) != 1:
        raise ValueError("The parameters have different numbers of draws.")
    gaps = ~np.isfinite([found[name] for name in needed])
    rows = np.flatnonzero(~gaps.all(axis=0))
    if len(rows) < LEAST_DRAWS:
        raise ValueError(f"There are only {len(rows)} draws. It takes {LEAST_DRAWS} or more.")
    if gaps[:, rows].any():
        column, row = np.argwhere(gaps[:, rows])[0]
        raise ValueError(f"Draw {row + 1} of {needed[column]} is missing.")
    if ".chain" in found:
        rows = rows[np.argsort(found[".chain"][rows], kind="stable")]
    return {name: values[rows] for name, values in found.items()}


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
                f"were fitted. {_CONTRASTS} {_IMPUTED}"
            )


def _unconverged(cause: str, advice: str) -> Unconverged:
    return Unconverged(f"The chains have not converged: {cause}. {advice}")


def _require_convergence(values: Values, rest: Values, strict: bool) -> None:
    """Check the start of each chain, the divergent steps, and rank-normalised split R-hat.

    Fewer than four chains are cut into four or more pieces. So are draws with no column for
    their chains, since those lie one after another.
    """
    from arviz_stats.base import array_stats

    n = len(next(iter(values.values())))
    starts = np.unique(rest.get(".chain", [0]), return_index=True)[1]
    if "lp__" in rest:  # R-hat can miss a warm-up, which soon arrives, but not where it set out.
        low, middle, high = np.quantile(rest["lp__"], [0.25, 0.5, 0.75])
        if rest["lp__"][starts].min() < middle - 10 * (high - low):
            cause = "their first draws are far less probable than the rest"
            raise _unconverged(cause, "Leave out the warm-up draws.")
    if (share := np.mean(rest.get("divergent__", 0))) > MOST_DIVERGENT:
        cause = f"{share:.1%} of the steps diverged, and the limit is {MOST_DIVERGENT:.1%}"
        raise _unconverged(cause, "Fit again with adapt_delta or target_accept nearer to 1.")
    pieces = max(2, min(len(starts) * math.ceil(4 / len(starts)), n // 100))
    advice = f"Run them for longer, and leave out any warm-up draws. {_IMPUTED}"
    for name, draws in values.items():
        x = draws[: n - n % pieces].reshape(pieces, -1)
        if not (rhat := float(array_stats.rhat(x))) <= (STRICT_RHAT if strict else MOST_RHAT):
            raise _unconverged(f"R-hat is {rhat:.3f} for {name}", advice)
        if strict and (ess := float(array_stats.ess(x))) < STRICT_ESS:
            raise _unconverged(f"the draws of {name} are worth {ess:.0f} independent ones", advice)
